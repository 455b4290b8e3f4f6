import io
import logging
import subprocess
import sys

import pytest

from underprompt.integrations.logging import MaskingFilter
from underprompt.masking.output import WITHHELD

EMAIL, TOKEN = "ana.ruiz@example.com", "customer_k4q7s2zjm3cl6vp2"


class Output(logging.StreamHandler):
    def emit(self, record):
        self.record = record
        super().emit(record)

    @property
    def text(self):
        return self.stream.getvalue().rstrip()


@pytest.fixture
def output():
    handler, parent = Output(io.StringIO()), logging.getLogger("shop")
    handler.addFilter(MaskingFilter())
    parent.addHandler(handler)
    yield handler
    parent.removeHandler(handler)


log = logging.getLogger("shop.orders")


@pytest.mark.parametrize(
    ("call", "expected"),
    [
        ((f"Sent to {EMAIL}",), "Sent to [email]"),
        (("Sent %d to %s", 3, EMAIL), "Sent 3 to [email]"),
        (("Sent to %s@%s", "ana.ruiz", "example.com"), "Sent to [email]"),
        (("password=%s", "harbour-pebble"), "password=[secret]"),
        (("Tried %(password)s, %(n)d times", {"password": "harbour", "n": 2}), "Tried [secret], 2 times"),
        (("%(password)s, %(pin)04d", {"password": "harbour", "pin": 1234}), "[secret], [secret]"),
        (("Card %d", 4111111111111111), "Card [card]"),
        (("GET /?q=%s", f"%22{TOKEN}%22"), "GET /?q=%22customer_[token]%22"),
        (({"event": "sent", "first_name": "Zed"},), "{'event': 'sent', 'first_name': '[name]'}"),
        ((ValueError(EMAIL),), "[email]"),
        (("100% of invoice 98",), "100% of invoice 98"),
        (("Two %s %s", EMAIL), WITHHELD),
    ],
)
def test_a_child_logger_s_message_is_masked(output, call, expected):
    log.warning(*call)
    assert output.text == expected
    assert "ana.ruiz" not in repr(vars(output.record))


def test_arguments_stay_for_formatters_that_unpack_them(output):
    log.warning('%s "%s %s" %d', "10.1.2.3", "GET", f"/?to={EMAIL}", 200)
    assert output.record.args == ("[IP address]", "GET", "/?to=[email]", 200)


def test_extra_fields_are_masked_by_key_and_content_in_a_copy(output):
    class Hostile:
        def __str__(self):
            raise RuntimeError(EMAIL)

    order = {"id": 98, "lines": [{"note": f"for {EMAIL}"}], EMAIL: 1, "pin": 1234}
    loop = []
    loop.append(loop)
    log.warning("Saved", extra={"order": order, "surname": "Zed", "odd": Hostile(), "loop": loop})
    record = output.record
    MaskingFilter().filter(record)  # as a second handler would
    assert record.order == {"id": 98, "lines": [{"note": "for [email]"}], "[email]": 1, "pin": "[secret]"}
    assert (record.surname, record.odd, record.loop) == ("[name]", WITHHELD, WITHHELD)
    assert order["pin"] == 1234


def test_exceptions_are_masked_with_their_chains_groups_notes_and_stack(output):
    error = ExceptionGroup("Two failed", [KeyError(TOKEN)])
    error.__cause__ = ValueError(f"No contact {EMAIL}")
    error.add_note("Call +34 655 501 011")
    log.error("Failed for ana.ruiz@example.com", exc_info=error, stack_info=True)
    for text in (output.text, logging.Formatter().formatException(output.record.exc_info)):
        assert all(
            part in text for part in ("No contact [email]", "Call [phone]", "KeyError: 'customer_[token]'")
        )
        assert EMAIL not in text
    assert "Stack (most recent call last)" in output.text
    assert EMAIL in str(error.__cause__)


def test_mask_logs_covers_handlers_and_loggers_that_come_later():
    program = f"""
import logging
from underprompt.integrations.logging import mask_logs
mask_logs()
logging.getLogger("early").warning("To {EMAIL}")
late = logging.getLogger("late.child")
late.propagate = False
late.addHandler(handler := logging.StreamHandler())
handler.setFormatter(logging.Formatter("%(message)s %(who)s"))
late.warning("To", extra={{"who": "{EMAIL}"}})
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert done.stderr == "To [email]\nTo [email]\n"
