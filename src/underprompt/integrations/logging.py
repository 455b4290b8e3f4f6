"""Masking the host's `logging` output."""

import logging
import re
import traceback
from collections.abc import Mapping
from functools import lru_cache
from typing import Any, cast

from underprompt.masking.masker import Masker
from underprompt.masking.output import WITHHELD, OutputMasker

_STANDARD = {*vars(logging.LogRecord("", 0, "", 0, "", (), None)), "asctime", "message"}
_NAMES = ("name", "threadName", "taskName")
# A number that is hidden becomes a string.
_NAMED_NUMBER = re.compile(r"(%\([^)]*\))[-#+ \d.]*[diouxXeEfFgG]")


class MaskingFilter(logging.Filter):
    """Masks each record in place. Add it to a handler: a logger's filters never see its children's records."""

    def __init__(self, masker: Masker | None = None) -> None:
        super().__init__()
        self._masker = OutputMasker(masker)

    def filter(self, record: logging.LogRecord) -> bool:
        fields = vars(record)
        try:
            self._message(record)
        except Exception:
            record.msg, record.args = WITHHELD, ()
        if "message" in fields:
            record.message = record.getMessage()
        if record.exc_info or record.exc_text:
            try:
                self._exception(record)
            except Exception:
                record.exc_info, record.exc_text = None, WITHHELD
        if record.stack_info:
            record.stack_info = self._masker.value(record.stack_info)
        for key in _NAMES:
            if isinstance(name := fields.get(key), str):
                fields[key] = self._name(name)
        for key in fields.keys() - _STANDARD:
            name = self._name(str(key))
            fields[name] = self._masker.value(fields.pop(key), str(key))
        return True

    def _name(self, name: str) -> str:
        try:
            return self._masker.name(name)
        except Exception:
            return WITHHELD

    def _message(self, record: logging.LogRecord) -> None:
        masker, template, arguments = self._masker, cast(Any, record.msg), record.args
        if isinstance(template, Mapping) and not arguments:
            # structlog and JSON formatters read it as data.
            record.msg = masker.value(template)
            return
        written = record.getMessage()
        if isinstance(arguments, Mapping) and "%(" in (template := str(record.msg)):
            # The key of "%(password)s" says what its value is, and is gone from the finished message.
            hidden = masker.value(arguments)
            written = _formatted(template, hidden) or _NAMED_NUMBER.sub(r"\1s", template) % hidden
        record.msg, record.args = (message := masker.text(written)), ()
        if isinstance(template, str) and isinstance(arguments, tuple) and arguments:
            # Some formatters unpack the arguments (uvicorn's does), and error trackers group by template.
            # Both are kept if, masked one by one, they still give the masked message.
            parts = masker.name(template), tuple(masker.value(argument) for argument in arguments)
            if _formatted(*parts) == message:
                record.msg, record.args = parts

    def _exception(self, record: logging.LogRecord) -> None:
        kind, error, frames = record.exc_info or (None, None, None)
        written = record.exc_text or "".join(traceback.format_exception(kind, error, frames)).rstrip("\n")
        record.exc_text = text = self._masker.text(written)
        # The host still holds the real exception, so it can't be changed, and its frames hold variables.
        stand_in = _namesake(kind.__name__, kind.__module__) if kind else None
        record.exc_info = (stand_in, stand_in(text), None) if stand_in else None


def _formatted(template: str, arguments: Any) -> str | None:
    try:
        return template % arguments
    except (TypeError, ValueError, LookupError):
        return None


@lru_cache(maxsize=512)
def _namesake(name: str, module: str) -> type[Exception]:
    return type(name, (Exception,), {"__module__": module})


def mask_logs(masker: Masker | None = None) -> None:
    """Masks every record of this process before any handler gets it, whichever logger made it and whenever."""
    mask, call_handlers = MaskingFilter(masker).filter, logging.Logger.callHandlers

    # `logging` has no hook for this: a record factory runs before `extra` is added.
    def mask_then_call_handlers(self: logging.Logger, record: logging.LogRecord) -> None:
        mask(record)
        call_handlers(self, record)

    logging.Logger.callHandlers = mask_then_call_handlers
