"""The stems of a question's words, by PostgreSQL's English and Spanish dictionaries."""

from collections.abc import Iterable
from os.path import commonprefix

from underprompt.postgres.connections.pool import Pool

_STEMS = "SELECT word, ts_lexize('english_stem', word), ts_lexize('spanish_stem', word) FROM unnest($1::text[]) word"
_MIN_LETTERS = 3


def beginnings(pool: Pool, words: Iterable[str]) -> set[str]:
    """What each word's other forms begin with. A stop word of either language has none."""
    return {
        max(commonprefix([word, *english, *spanish]), word[:_MIN_LETTERS], key=len)  # noqa: RUF071
        for word, english, spanish in pool.run(_STEMS, [list(words)])
        if english and spanish
    }
