"""Names and addresses in vCards and calendar invitations, whose fields have short keys and a fixed order."""

from itertools import compress

from underprompt.core.kinds import Kind
from underprompt.detect.common import Hit, lazy
from underprompt.detect.fields import add_labelled

_OPENING = lazy(r"BEGIN:V[^\0]*+")
# A line goes on after a break and a space.
_PROPERTY = lazy(
    r"\n(?:\w{1,20}\.)?(?P<key>N|FN|NICKNAME|ADR|ATTENDEE|ORGANIZER)(?=[;:])"
    r"""(?P<options>(?>[^:"\n\0]|"[^"\n\0]*+"|\n )*+):(?P<value>(?>[^\n\0]|\n )*+)"""
)
_COMMON_NAME = lazy(r';CN=(?:"([^"]*)|([^;]*))')
_PART = lazy(r"((?>[^;\\]|\\.)*+);?")
# Which parts are hidden. A name's last two are titles, and an address's city, region and country stay.
_NAME_PARTS = (1, 1, 1)
_ADDRESS_PARTS = (1, 1, 1, 0, 0, 1)


def find_vcard_fields(text: str, hits: list[Hit]) -> None:
    for opening in _OPENING().finditer(text):
        for field in _PROPERTY().finditer(text, *opening.span()):
            if field["key"] in ("ATTENDEE", "ORGANIZER"):
                if name := _COMMON_NAME().search(text, *field.span("options")):
                    add_labelled(text, *name.span(name.lastindex or 1), Kind.NAME, hits)
                continue
            kind, hidden = (
                (Kind.ADDRESS, _ADDRESS_PARTS) if field["key"] == "ADR" else (Kind.NAME, _NAME_PARTS)
            )
            for part in compress(_PART().finditer(text, *field.span("value")), hidden):
                add_labelled(text, *part.span(1), kind, hits)
