"""Keep a CSV cell from running as a formula."""

import re

_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]")


def inert(cell: str) -> str:
    """A leading apostrophe makes a spreadsheet read the cell as text."""
    return f"'{cell}" if _FORMULA.match(cell) else cell
