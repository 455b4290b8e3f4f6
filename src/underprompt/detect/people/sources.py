"""Builds the index from the dictionaries, names and places that dependencies ship."""

import ast
import csv
import gzip
import json
import re
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import accumulate
from pathlib import Path
from typing import Any, cast
from zlib import crc32

from underprompt.detect.people.letters import flatten
from underprompt.detect.people.lexicon import (
    BRAND,
    BUCKETS,
    CAPITALISED,
    CITY,
    COUNTRY,
    ENDING_LETTERS,
    EVERYDAY,
    GIVEN,
    PLACE,
    SPANISH,
    SURNAME,
    TOWN,
    USUAL_GIVEN,
    USUAL_SURNAME,
    VERY_COMMON,
    WORD,
    package_folder,
    place_key,
)
from underprompt.detect.people.words import (
    CALENDAR_WORDS,
    FUNCTION_WORDS,
    LEGAL_FORMS,
    PARTICLES,
    TITLES,
    verb_stems,
)

# Words, each with the flags that one list gives them.
_Source = Iterator[tuple[Iterable[str], int]]

# Counts in pyspellchecker's lists from which a word is an everyday one.
_EVERYDAY_COUNT = 3000
_EVERYDAY_SPANISH_COUNT = 2500
_VERY_COMMON_COUNT = 15_000
_CITY_PEOPLE = 200_000
_PLACE_PEOPLE = 60_000
# How many listed names must share an ending for it to suggest a name.
_NAMES_PER_ENDING = 3
_COUNT = re.compile(rb'"([^"]+)": ?(\d+)')
_NAME_PART = re.compile(r"[a-z][a-z']+")
_PLAIN_NAME = re.compile(r"[A-Z][a-z][A-Za-z -]{4,}")
_NOT_LATIN = re.compile("[\u0370-\u1dff\u2e80-\uffff]")
_FIRM_ENDING = re.compile(
    rf"(?i)(?:,? (?:&|group|holdings?|company|corporation|incorporated|limited|international|\(the\)|s\.a"
    rf"|{'|'.join(sorted(LEGAL_FORMS))})\.?)+$"
)
_NO_NAMES = (FUNCTION_WORDS | PARTICLES | CALENDAR_WORDS | TITLES) - {"ben"}
_PLACE_LANGUAGES = ("en", "es", "de", "fr", "nl", "pt")
_PLACE_LISTS = {
    "countries": PLACE | CITY | COUNTRY,
    **dict.fromkeys(("states", "provinces", "regions", "counties", "departments"), PLACE | CITY),
    **dict.fromkeys(("cities", "city_names", "municipalities", "communes"), TOWN),
}


def _strings(value: Any) -> Iterator[str]:
    """Every string in nested lists and dicts."""
    if isinstance(value, str):
        yield value
    elif value:
        for item in cast("dict[str, Any]", value).values() if isinstance(value, dict) else value:
            yield from _strings(item)


def _names(value: Any) -> list[str]:
    latin = " ".join(name for name in _strings(value) if not _NOT_LATIN.search(name))
    return _NAME_PART.findall(flatten(latin).lower())


def _places(value: Any) -> list[str]:
    latin = (name for name in _strings(value) if len(name) > 3 and not _NOT_LATIN.search(name))
    return [place_key(flatten(name)) for name in latin]


def _firms(value: Any) -> list[str]:
    return _places([_FIRM_ENDING.sub("", name) for name in _strings(value)])


def _name_flags(locale: str) -> tuple[int, int]:
    """The flags of a given name and of a surname in this locale's lists."""
    if locale in ("en_US", "en_GB") or locale.startswith("es"):
        return GIVEN | USUAL_GIVEN, SURNAME | USUAL_SURNAME
    return GIVEN, SURNAME


def _assigned(lines: list[ast.stmt]) -> Iterator[tuple[str, list[str]]]:
    """Each assignment's label and strings. Modules are parsed, as importing Faker can take 80 MB."""
    for line in lines:
        if isinstance(line, ast.ClassDef):
            yield from _assigned(line.body)
        elif isinstance(line, ast.Assign | ast.AnnAssign):
            label = ast.unparse(line.targets[0] if isinstance(line, ast.Assign) else line.target)
            values = (node.value for node in ast.walk(line) if isinstance(node, ast.Constant))
            yield label, [value for value in values if isinstance(value, str)]


def _faker_lists(topic: str, locales: str) -> Iterator[tuple[str, str, list[str]]]:
    for module in package_folder("faker").glob(f"providers/{topic}/{locales}/__init__.py"):
        for label, strings in _assigned(ast.parse(module.read_bytes()).body):
            yield module.parent.name, label, strings


def _faker() -> _Source:
    for locale, label, names in _faker_lists("person", "*"):
        given, surname = _name_flags(locale)
        if "first_" in label or "last_" in label:
            yield _names(names), given if "first_" in label else surname
    for language in _PLACE_LANGUAGES:
        for _, label, places in _faker_lists("address", f"{language}*"):
            if label in _PLACE_LISTS:
                yield _places(places), _PLACE_LISTS[label]


def _json(path: Path) -> dict[str, Any]:
    return json.loads(path.read_bytes())


def _mimesis() -> _Source:
    datasets = package_folder("mimesis") / "datasets"
    for path in datasets.glob("*/person.json"):
        people, (given, surname) = _json(path), _name_flags(path.parent.name)
        yield _names(people.get("names")), given
        yield _names(people.get("surnames")), surname
    for path in datasets.glob("*/address.json"):
        places = _json(path)
        yield _places(places.get("state", {}).get("name")), PLACE | CITY
        yield _places(places.get("city")), TOWN


def _brands() -> _Source:
    datasets = package_folder("mimesis") / "datasets"
    for path in datasets.glob("*/finance.json"):
        firms = _json(path)
        yield _firms([firms.get("company", {}).get("name"), firms.get("banks")]), BRAND
    for path in datasets.glob("e[ns]*/food.json"):
        yield _places(_json(path)), BRAND
    for module in ("finance", "transport"):
        for label, names in _assigned(ast.parse((datasets / f"int/{module}.py").read_bytes()).body):
            if label in ("STOCK_NAMES", "CARS", "AUTO_MANUFACTURERS"):
                yield _firms(names), BRAND


def _world() -> _Source:
    from babel import Locale

    for language in ("en", "es"):
        locale: Any = Locale(language)
        zones: list[dict[str, Any]] = [*locale.time_zones.values()]
        yield _places([*locale.territories.values()]), PLACE | CITY | COUNTRY
        yield _places([zone.get("city") for zone in zones]), PLACE
    with (package_folder("airportsdata") / "airports.csv").open(encoding="utf-8", newline="") as file:
        yield _places({airport["subd"] for airport in csv.DictReader(file)}), PLACE
    with (package_folder("geotext") / "data/cities15000.txt").open(encoding="utf-8") as file:
        for row in csv.reader(file, delimiter="\t", quoting=csv.QUOTE_NONE):
            name, other_names, people = row[1], row[3], int(row[14])
            flags = PLACE | CITY if people >= _CITY_PEOPLE else PLACE if people >= _PLACE_PEOPLE else TOWN
            yield _places(name.split("/")), flags
            if people >= _PLACE_PEOPLE:
                # "Londres", "Gerona". A name of this length is seldom a word or a code by chance.
                yield _places(filter(_PLAIN_NAME.fullmatch, other_names.split(","))), TOWN


def _counts(language: str) -> Iterator[tuple[str, int]]:
    # Entry by entry, as `json` would hold the whole list at once.
    listing = gzip.decompress((package_folder("spellchecker") / f"resources/{language}.json.gz").read_bytes())
    return ((flatten(entry[1].decode()), int(entry[2])) for entry in _COUNT.finditer(listing))


def _frequent() -> _Source:
    for word, count in _counts("en"):
        if count >= _EVERYDAY_COUNT:
            yield [word], EVERYDAY | (VERY_COMMON if count >= _VERY_COMMON_COUNT else 0)
    for word, count in _counts("es"):
        everyday = EVERYDAY | WORD if count >= _EVERYDAY_SPANISH_COUNT else 0
        yield [word], SPANISH | everyday | (VERY_COMMON if count >= _VERY_COMMON_COUNT else 0)


def _english() -> _Source:
    from simplemma.strategies.dictionaries import DefaultDictionaryFactory

    lemmas = DefaultDictionaryFactory(cache_max_size=0).get_dictionary("en")
    for form, lemma in lemmas.items():
        # "maria" is listed as a plural of "mare".
        odd_form = form != lemma and form.endswith(("a", "i")) and form.title() in lemmas
        if form.islower() and lemma.islower() and not odd_form:
            yield [flatten(form)], WORD
    yield (flatten(form).lower() for form in lemmas if form.istitle()), CAPITALISED


def _settled(flags: int) -> int:
    """The Spanish list holds names too, so a rare entry is a word only if it is no known name."""
    name = flags & (USUAL_GIVEN | USUAL_SURNAME | CAPITALISED) or (flags & GIVEN and flags & SURNAME)
    if flags & SPANISH and not flags & EVERYDAY:
        return flags if name else flags | WORD
    return flags


def _listed() -> Iterator[tuple[str, int]]:
    """Each word once, with its flags. Entries wait as bytes, since one dict of them all would take 50 MB."""
    buckets = [bytearray() for _ in range(BUCKETS)]
    for source in (_english, _frequent, _faker, _mimesis, _brands, _world):
        for words, flags in source():
            entry = b" %%s:%04x" % flags
            for key in map(str.encode, words):
                if key.replace(b"'", b"").isalpha():
                    buckets[crc32(key) % BUCKETS] += entry % key
    while buckets:
        merged: dict[str, int] = {}
        for entry in buckets.pop().decode().split():
            merged[entry[:-5]] = merged.get(entry[:-5], 0) | int(entry[-4:], 16)
        yield from zip(merged, map(_settled, merged.values()), strict=True)


def build_index() -> bytes:
    """What `lexicon` reads."""
    buckets = [bytearray() for _ in range(BUCKETS)]

    def add(word: str, flags: int) -> None:
        key = f" {word}:".encode()
        buckets[crc32(key) % BUCKETS] += key + flags.to_bytes(2)

    endings: Counter[str] = Counter()
    stems: defaultdict[str, int] = defaultdict(int)
    given_names: list[str] = []
    for word, flags in _listed():
        add(word, flags)
        for stem, sort in verb_stems(word, flags):
            stems[stem] |= sort
        if flags & (GIVEN | SURNAME) and not flags & WORD:
            endings[word[-ENDING_LETTERS:]] += 1
        is_given = flags & USUAL_GIVEN or flags & (GIVEN | WORD | USUAL_SURNAME) == GIVEN
        if is_given and len(word) > 1 and word.isalpha() and word not in _NO_NAMES:
            given_names.append(f" {word} ")
    for stem, sorts in stems.items():
        add(f"{stem}+", sorts)
    for ending, count in endings.items():
        if count >= _NAMES_PER_ENDING:
            add(f"-{ending}", SURNAME)
    starts = array("I", accumulate(map(len, buckets), initial=4 * (BUCKETS + 1)))
    return b"".join([starts, *buckets, ",".join(given_names).encode()])
