"""Long unbroken words: keys of a well-known shape, JWTs, and Base64 that holds something to hide."""

import binascii
import re
from collections.abc import Callable

from underprompt.core.kinds import Span
from underprompt.detect.common import SECRET, Hit, byte_table, lazy
from underprompt.detect.spans import leading_kind

_Scan = Callable[[str], list[Span]]

_SHORTEST = b"w" * 12
_SHORTEST_KEY = 20
_NARROWEST_WRAP = 60


def _part(char: str) -> str:
    """A key may have other parts around its long word, as in SG.xxx.yyy, and Base64 may hold a slash."""
    return "w" if char.isascii() and (char.isalnum() or char in "+=_-") else "." if char in "/.$:" else " "


_PARTS = byte_table(_part)
_STANDARD_ALPHABET = bytes.maketrans(b"-_", b"+/")

_KEY = lazy(
    r"(?<![A-Za-z0-9_-])(?:eyJ[\w-]{8,}+\.[\w-]*+(?:\.[\w-]++){1,3}|eyJ[\w-]{8,}+\.eyJ[\w-]++"  # a JWT
    r"|(?:A[KS]IA|ABIA|ACCA)[A-Z0-9]{16}|AIza[\w-]{30,}|ya29\.[\w.-]{20,}|GOCSPX-[\w-]{20,}"
    r"|(?:[sr]k_(?:live|test)|whsec|gh[pousr]|github_pat|npm|hf|gsk|shp(?:at|ss|ca)|do[por]_v1|lin_api|sbp)_\w{16,}"
    r"|(?:sk|xox[abeprs]|xapp|glpat|pypi|xai|xkeysib|sq0atp|sq0csp)-(?=[\w-]{0,40}[\dA-Z])[\w-]{16,}"
    r"|SG\.[\w-]{16,}\.[\w-]{16,}|SK[\da-f]{32}|key-[\da-f]{32}|AGE-SECRET-KEY-1\w{50,}|\d{8,10}:AA[\w-]{30,}"
    r"|\$2[aby]\$\d\d\$[\w./]{53}"
    r"|(?<=hooks\.slack\.com/services/)[\w/]{20,}|(?<=discord\.com/api/webhooks/)[\w/-]{20,})",
    re.A,
)
_BASE64 = lazy(r"[\w+/-]{11,}+={0,2}", re.A)
# Mail wraps Base64 at 76 characters, and other tools at 60 or 64.
_WRAPPED = lazy(r"(?>(?:[\w+/-]{4}){15,19}\r?\n(?=(?>[\w+/=-]{4})++[\r\n\0]))++[\w+/-]++={0,2}", re.A)
_SEGMENT = lazy(r"[A-Za-z0-9+]{11,}+={0,2}")


def find_long_words(text: str, raw: bytes, scan: _Scan, hits: list[Hit]) -> None:
    parts = raw.translate(_PARTS)
    end = 0
    while (start := parts.find(_SHORTEST, end)) >= 0:
        end = parts.find(b" ", start)
        rest = raw[start + 1 : end]
        if end - start < _SHORTEST_KEY and (rest.islower() or rest.upper() == rest):
            continue  # Base64 of a text mixes the two cases.
        start = parts.rfind(b" ", 0, start) + 1
        if end - start >= _SHORTEST_KEY:
            for key in _KEY().finditer(text, start, end):
                hits.append((*key.span(), SECRET))
        stretch = raw[start:end]
        if not (stretch.islower() or stretch.upper() == stretch):
            end = _read_base64(text, start, end, scan, hits)


def _read_base64(text: str, start: int, end: int, scan: _Scan, hits: list[Hit]) -> int:
    """Returns how far it has read, which is past `end` if the Base64 goes on for more lines."""
    for run in _BASE64().finditer(text, start, end):
        encoded = (
            len(run[0]) >= _NARROWEST_WRAP and run.end() == end and _WRAPPED().match(text, run.start())
        ) or run
        if not _look_inside(encoded, scan, hits) and not encoded[0].isalnum():
            for segment in _SEGMENT().finditer(text, *encoded.span()):  # of a path, or a line
                if len(segment[0]) < len(encoded[0]):
                    _look_inside(segment, scan, hits)
        end = max(end, encoded.end())
    return end


def _look_inside(encoded: re.Match[str], scan: _Scan, hits: list[Hit]) -> bool:
    """Whether this is the Base64 of a text. All of it is hidden if any of that text would be."""
    try:
        inside = binascii.a2b_base64(encoded[0].encode().translate(_STANDARD_ALPHABET) + b"==").decode()
    except ValueError:
        return False
    if found := scan(inside):
        hits.append((*encoded.span(), leading_kind(kind for _, _, kind in found)))
    return True
