"""Cases are written as they should come out: [a name] and {an address}."""

import re

from underprompt.core.kinds import Kind
from underprompt.detect.common import EDGE


def plain(case):
    return re.sub(r"[\[\]{}]", "", case)


def hits_in(text, find):
    return [(start - len(EDGE), end - len(EDGE), kind) for start, end, kind in find(EDGE + text + EDGE)]


def marked(text, find):
    for start, end, kind in reversed(hits_in(text, find)):
        opening, closing = "[]" if kind is Kind.NAME else "{}"
        text = f"{text[:start]}{opening}{text[start:end]}{closing}{text[end:]}"
    return text
