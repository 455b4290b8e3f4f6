"""Toledo and St. Louis are people's names too, but not in a column of cities."""

from functools import lru_cache

from underprompt.core.normalise import fold
from underprompt.detect.people.lexicon import PLACE, TOWN, flags_of, place_key
from underprompt.policy.catalog import Field

_LONGEST_PLACE = 60
_PUNCTUATION = str.maketrans("", "", " .'-")


@lru_cache(maxsize=16_384)
def _is_place(text: str) -> bool:
    folded = fold(text).replace("’", "'")
    # A key keeps only the letters, so anything else in the text would pass unseen.
    letters = folded.translate(_PUNCTUATION)
    return letters.isascii() and letters.isalpha() and bool(flags_of(place_key(folded)) & (PLACE | TOWN))


def is_public(field: Field, text: str) -> bool:
    """Whether this value of a visible field goes out with no scan."""
    return field.public or (field.place and len(text) <= _LONGEST_PLACE and _is_place(text))
