"""Long unbroken words: keys of a well-known shape, JWTs, and Base64 that holds something to hide."""

import binascii
import re
from collections.abc import Callable

from underprompt.core.kinds import Kind
from underprompt.detect.common import Hit, byte_table, lazy
from underprompt.detect.spans import leading_kind

_SHORTEST = b"w" * 12
_SHORTEST_KEY = 20
_IN_WORD = byte_table(lambda char: "w" if char.isascii() and (char.isalnum() or char in "+=_-") else " ")
# A key may have other parts around its long word, as in SG.xxx.yyy, and Base64 may hold a slash.
_IN_STRETCH = byte_table(lambda char: "w" if _IN_WORD[ord(char)] == ord("w") or char in "/.$:" else " ")
_STANDARD_ALPHABET = bytes.maketrans(b"-_", b"+/")

_KEY = lazy(
    r"(?<![A-Za-z0-9_-])(?:eyJ[\w-]{8,}+\.[\w-]*+(?:\.[\w-]++){1,3}|eyJ[\w-]{8,}+\.eyJ[\w-]++"  # a JWT
    r"|(?:A[KS]IA|ABIA|ACCA)[A-Z0-9]{16}|AIza[\w-]{30,}|ya29\.[\w.-]{20,}|GOCSPX-[\w-]{20,}"
    r"|(?:[sr]k_(?:live|test)|whsec|gh[pousr]|github_pat|npm|hf|gsk|shp(?:at|ss|ca)|do[por]_v1|lin_api|sbp)_\w{16,}"
    r"|(?:sk|xox[abeprs]|xapp|glpat|pypi|xai|xkeysib|sq0atp|sq0csp)-(?=[\w-]{0,40}[\dA-Z])[\w-]{16,}"
    r"|SG\.[\w-]{16,}\.[\w-]{16,}|SK[\da-f]{32}|key-[\da-f]{32}|AGE-SECRET-KEY-1\w{50,}|\d{8,10}:AA[\w-]{30,}"
    r"|\$2[aby]\$\d\d\$[\w./]{53})"
    r"|(?<=hooks\.slack\.com/services/)[\w/]{20,}|(?<=discord\.com/api/webhooks/)[\w/-]{20,}",
    re.A,
)
_BASE64 = lazy(r"[\w+/-]{11,}+={0,2}", re.A)
# Mail wraps Base64 at 76 characters, and other tools at 60 or 64.
_WRAPPED = lazy(r"(?:(?:[\w+/-]{4}){15,19}\r?\n(?=(?:[\w+/=-]{4})++[\r\n\0]))++[\w+/-]++={0,2}", re.A)
_SEGMENT = lazy(r"[A-Za-z0-9+]{11,}+={0,2}")


def find_long_words(text: str, raw: bytes, scan: Callable[[str], list[Hit]], hits: list[Hit]) -> None:
    words = raw.translate(_IN_WORD)
    stretches = b""
    end = 0
    while (start := words.find(_SHORTEST, end)) >= 0:
        end = words.find(b" ", start)
        rest = raw[start + 1 : end]
        if end - start < _SHORTEST_KEY and (rest.islower() or rest.upper() == rest) and text[end] != "/":
            continue  # Base64 of a text mixes the two cases.
        stretches = stretches or raw.translate(_IN_STRETCH)
        start, end = stretches.rfind(b" ", 0, start) + 1, stretches.find(b" ", end)
        for key in _KEY().finditer(text, start, end) if end - start >= _SHORTEST_KEY else ():
            hits.append((*key.span(), Kind.SECRET))
        stretch = raw[start:end]
        if stretch.islower() or stretch.upper() == stretch:
            continue
        while run := _BASE64().search(text, start, end):
            encoded = (run.end() == end and _WRAPPED().match(text, run.start())) or run
            start = encoded.end()
            if not _look_inside(encoded, scan, hits) and not encoded[0].isalnum():
                for segment in _SEGMENT().finditer(text, *encoded.span()):  # of a path, or a line
                    if len(segment[0]) < len(encoded[0]):
                        _look_inside(segment, scan, hits)
        end = max(end, start)


def _look_inside(encoded: re.Match[str], scan: Callable[[str], list[Hit]], hits: list[Hit]) -> bool:
    """Whether this is the Base64 of a text. All of it is hidden if any of that text would be."""
    try:
        inside = binascii.a2b_base64(encoded[0].encode().translate(_STANDARD_ALPHABET) + b"==").decode()
    except ValueError:
        return False
    if found := scan(inside):
        hits.append((*encoded.span(), leading_kind(kind for _, _, kind in found)))
    return True
