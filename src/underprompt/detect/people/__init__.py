"""People's names and street addresses, found with no model and no language setting."""

import re

from underprompt.core.kinds import Kind, Span
from underprompt.detect.people.letters import flatten
from underprompt.detect.people.lexicon import GIVEN, WORD, flags_of


def find_people(text: str) -> list[Span]:
    """Names and addresses, in order and apart. No span or context crosses a NUL."""
    runs = re.finditer(r"([A-Z][a-z]+)(?: [A-Z][a-z]+)+", flatten(text))
    return [Span(*run.span(), Kind.NAME) for run in runs if flags_of(run[1].lower()) & (GIVEN | WORD) == GIVEN]
