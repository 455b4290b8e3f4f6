"""Cases are written as they should come out: [a name] and {an address}."""

import re

from underprompt.core.kinds import Kind


def plain(case):
    return re.sub(r"[\[\]{}]", "", case)


def marked(text, find):
    for start, end, kind in reversed(find(text)):
        opening, closing = "[]" if kind is Kind.NAME else "{}"
        text = f"{text[:start]}{opening}{text[start:end]}{closing}{text[end:]}"
    return text
