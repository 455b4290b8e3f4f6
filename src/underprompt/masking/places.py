"""Toledo and St. Louis are people's names too, but not in a column of cities."""

import re

from underprompt.core.normalise import fold
from underprompt.detect.people.lexicon import PLACE, TOWN, flags_of, place_key
from underprompt.policy.catalog import Field

_LONGEST_PLACE = 60
_ONLY_WORDS = re.compile(r"[ .'-]*+[A-Za-z][A-Za-z .'-]*+")
# Only the gazetteer's places are remembered: any other text may be a person's.
_places: set[str] = set()
_MOST_PLACES = 16_384


def _is_place(text: str) -> bool:
    if text in _places:
        return True
    folded = fold(text).replace("’", "'")
    # A key keeps only the letters, so anything else in the text would pass unseen.
    if not (_ONLY_WORDS.fullmatch(folded) and flags_of(place_key(folded)) & (PLACE | TOWN)):
        return False
    if len(_places) < _MOST_PLACES:
        _places.add(text)
    return True


def is_public(field: Field, text: str) -> bool:
    """Whether this value of a visible field goes out with no scan."""
    return field.public or (field.place and len(text) <= _LONGEST_PLACE and _is_place(text))
