"""What the word lists say of a word. The index is built once and kept in the user's cache folder."""

import contextlib
import os
import threading
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from zlib import crc32

from underprompt.core.errors import SetupError
from underprompt.detect.common import Memo

WORD = 1  # A lower-case dictionary holds it.
EVERYDAY = 2  # It is frequent as that word.
SPANISH = 4  # The Spanish dictionary holds it, as a word or as a name.
CAPITALISED = 8  # The English dictionary holds it with a capital.
GIVEN = 16
SURNAME = 32
USUAL_GIVEN = 64  # Usual where English or Spanish is spoken.
USUAL_SURNAME = 128
PLACE = 256  # A country, region or city.
TOWN = 512
CITY = 1024  # A place so well known that its name alone means the place.
COUNTRY = 2048
VERY_COMMON = 4096
BRAND = 8192  # A firm, a car or a dish.

ENDING_LETTERS = 4

_PACKAGES = ("airportsdata", "babel", "faker", "geotext", "mimesis", "simplemma", "spellchecker")
# The index is a hash table in one string: where each bucket starts, the buckets, and then the given names.
# An entry is b" word:" and two bytes of flags. "-word" stands for a name's ending, and "word+" for a verb's stem.
BUCKETS = 1 << 16
_NOT_LETTERS = bytes(code for code in range(256) if not bytes([code]).isalpha())
_LOWER = bytes(range(256)).lower()
_STALE_SECONDS = 7 * 24 * 3600
_building = threading.Lock()


def place_key(flat: str) -> str:
    """One spelling for "St. John's" and "ST JOHNS"."""
    return flat.encode().translate(_LOWER, _NOT_LETTERS).decode()


def package_folder(name: str) -> Path:
    """Where a package is, without importing it."""
    spec = find_spec(name)
    if spec is None or spec.origin is None:
        raise SetupError("missing_word_list", f"The {name} package is missing. Reinstall underprompt.")
    return Path(spec.origin).parent


def _cache_file() -> Path:
    """Named after everything that it is made from, so an upgrade makes a new one."""
    from platformdirs import user_cache_path

    makers = ("letters.py", "lexicon.py", "sources.py", "words.py")
    stamp = crc32(b"".join(Path(__file__).with_name(name).read_bytes() for name in makers))
    installed = [(package_folder(name) / "__init__.py").stat().st_mtime_ns for name in _PACKAGES]
    return user_cache_path("underprompt") / f"words-{crc32(repr(installed).encode(), stamp):08x}"


def _checksum(index: bytes) -> bytes:
    return b"%08x" % crc32(index)


def _load(path: Path) -> bytes:
    # A damaged index would miss names in silence, so it is checked and built again.
    with contextlib.suppress(OSError):
        saved = path.read_bytes()
        if (index := saved[8:]) and saved[:8] == _checksum(index):
            return index
    from underprompt.detect.people.sources import build_index

    index = build_index()
    draft = path.with_suffix(f".{os.getpid()}")
    with contextlib.suppress(OSError):
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        try:
            draft.write_bytes(_checksum(index) + index)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
        # Another install may still use a recent one.
        for other in path.parent.glob("words-*"):
            if other.stat().st_mtime < path.stat().st_mtime - _STALE_SECONDS:
                other.unlink()
    return index


@cache
def _index() -> tuple[bytes, memoryview]:
    with _building:
        index = _load(_cache_file())
    return index, memoryview(index)[: 4 * (BUCKETS + 1)].cast("I")


def flags_of(word: str) -> int:
    """The flags of a flattened word or a `place_key`; 0 if no list holds it."""
    key = f" {word}:".lower().encode("utf-8", "replace")
    index, starts = _index()
    bucket = crc32(key) % BUCKETS
    rest = index[starts[bucket] : starts[bucket + 1]].partition(key)[2]
    return rest[0] << 8 | rest[1] if rest else 0


# The same, remembered, by a word or a place's name as it stands in flattened text.
FLAGS = Memo(flags_of, most=50_000)
PLACE_FLAGS = Memo(lambda words: flags_of(place_key(words)))


def is_usual_name(word: str) -> bool:
    return bool(FLAGS[word] & (USUAL_GIVEN | USUAL_SURNAME)) and not FLAGS[word] & VERY_COMMON


def ends_like_a_name(word: str) -> bool:
    return bool(FLAGS["-" + word[-ENDING_LETTERS:]])


def given_names() -> list[bytes]:
    """The given names worth looking for in lower case, each between two spaces."""
    index, starts = _index()
    return index[starts[BUCKETS] :].split(b",")
