"""IPv6 addresses. IPv4 ones are plain numbers, and are found with those."""

import re

from underprompt.detect.common import IP, Hit, lazy

_HEX_AND_COLON = "0123456789abcdefABCDEF:"
_LONGEST = 45

# Either "::" or more colons than a time or a MAC address has.
_SIGN = re.compile(r":(?::|[0-9a-fA-F]{1,4}+:(?:[0-9a-fA-F]{1,4}:){5})")
_ADDRESS = lazy(
    r"(?:::)?(?:[0-9a-f]{1,4}::?){1,8}(?:\d{1,3}(?:\.\d{1,3}){3}|[0-9a-f]{1,5})?(?!\w)", re.I | re.A
)


def find_ipv6(text: str, hits: list[Hit]) -> None:
    done = 0
    while sign := _SIGN.search(text, done):
        at, done = sign.span()
        window = text[max(at - _LONGEST, 0) : at]
        start = at - len(window) + len(window.rstrip(_HEX_AND_COLON))
        if text[start - 1].isalnum():  # the end of a word, as in "source:2001:db8::1"
            start = text.index(":", start) + 1
        match = _ADDRESS().match(text, start)
        if not match:
            continue
        address = match[0] if match[0].endswith("::") else match[0].rstrip(":")
        # Code has its own "a::b" and "[1::2]", and a fingerprint is all pairs.
        if len(address) > 6 and max(map(len, address.split(":"))) > 2 and any(map(str.isdigit, address)):
            hits.append((start, start + len(address), IP))
            done = max(done, start + len(address))
