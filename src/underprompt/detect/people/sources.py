"""Reads the dictionaries, names and places that dependencies ship. It is slow, so `lexicon` keeps the result."""

import csv
import gzip
import json
import re
from collections.abc import Iterable, Iterator
from importlib import import_module
from pathlib import Path
from typing import Any, cast

from underprompt.detect.people.letters import flatten
from underprompt.detect.people.lexicon import (
    CAPITALISED,
    CITY,
    EVERYDAY,
    GIVEN,
    PLACE,
    SPANISH,
    SURNAME,
    TOWN,
    USUAL_GIVEN,
    USUAL_SURNAME,
    WORD,
    package_folder,
    place_key,
)

# Counts in pyspellchecker's lists from which a word is an everyday one.
_EVERYDAY_COUNT = {"en": 3000, "es": 2500}
_NAME_PART = re.compile(r"[a-z][a-z']+")
_NOT_LATIN = re.compile("[\u0370-\u1dff\u2e80-\uffff]")
_REGION_LISTS = ("states", "provinces", "regions", "counties", "departments")
_TOWN_LISTS = ("cities", "city_names", "municipalities", "communes")


def _strings(value: Any) -> Iterator[str]:
    """Every string in nested lists and dicts. Faker keeps some names as keys, beside their weights."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict):
        for key, item in cast("dict[Any, Any]", value).items():
            yield from _strings(key if isinstance(item, int | float) else item)
    elif isinstance(value, list | tuple | set):
        for item in cast("Iterable[Any]", value):
            yield from _strings(item)


def _names(value: Any) -> list[str]:
    latin = " ".join(name for name in _strings(value) if not _NOT_LATIN.search(name))
    return _NAME_PART.findall(flatten(latin).lower())


def _places(value: Any) -> list[str]:
    return [
        place_key(flatten(name)) for name in _strings(value) if len(name) > 3 and not _NOT_LATIN.search(name)
    ]


def _name_flags(locale: str) -> tuple[int, int]:
    """The flags of a given name and of a surname in this locale's lists."""
    if locale in ("en_US", "en_GB") or locale.startswith("es"):
        return GIVEN | USUAL_GIVEN, SURNAME | USUAL_SURNAME
    return GIVEN, SURNAME


def _faker_providers(topic: str) -> Iterator[tuple[str, dict[str, Any]]]:
    for module in sorted(package_folder("faker").glob(f"providers/{topic}/*/__init__.py")):
        locale = module.parent.name
        yield locale, dict(vars(import_module(f"faker.providers.{topic}.{locale}").Provider))


def _faker() -> Iterator[tuple[Iterable[str], int]]:
    for locale, lists in _faker_providers("person"):
        given, surname = _name_flags(locale)
        for label, names in lists.items():
            if "first_" in label:
                yield _names(names), given
            elif "last_" in label:
                yield _names(names), surname
    for _, lists in _faker_providers("address"):
        yield _places([lists.get(label) for label in _REGION_LISTS]), PLACE | CITY
        yield _places([lists.get(label) for label in _TOWN_LISTS]), TOWN
    yield _places([place[2] for place in import_module("faker.providers.geo").Provider.land_coords]), PLACE


def _json(path: Path) -> dict[str, Any]:
    return json.loads(path.read_bytes())


def _mimesis() -> Iterator[tuple[Iterable[str], int]]:
    datasets = package_folder("mimesis") / "datasets"
    for path in datasets.glob("*/person.json"):
        people, (given, surname) = _json(path), _name_flags(path.parent.name)
        yield _names(people.get("names")), given
        yield _names(people.get("surnames")), surname
    for path in datasets.glob("*/address.json"):
        places = _json(path)
        yield _places(places.get("state", {}).get("name")), PLACE | CITY
        yield _places(places.get("city")), TOWN


def _world() -> Iterator[tuple[Iterable[str], int]]:
    from babel import Locale

    for language in ("en", "es"):
        locale = Locale(language)
        yield _places([*locale.territories.values()]), PLACE | CITY
        yield _places([zone.get("city") for zone in locale.time_zones.values()]), PLACE | CITY
    with (package_folder("airportsdata") / "airports.csv").open(encoding="utf-8", newline="") as file:
        served = [(row["city"], row["subd"]) for row in csv.DictReader(file) if row["iata"]]
    yield _places([city.split("/") for city, _ in served]), PLACE
    yield _places({region for _, region in served}), PLACE


def _counts(language: str) -> Iterator[tuple[str, int]]:
    # Line by line, as the whole list at once would double the process's peak memory.
    with gzip.open(
        package_folder("spellchecker") / f"resources/{language}.json.gz", "rt", encoding="utf-8"
    ) as file:
        for entry in re.finditer(r'"([^"\']+)": ?(\d+)', file.read()):
            yield flatten(entry[1]), int(entry[2])


def _english() -> Iterator[tuple[Iterable[str], int]]:
    from simplemma.strategies.dictionaries import DefaultDictionaryFactory

    lemmas = DefaultDictionaryFactory(cache_max_size=0).get_dictionary("en")
    yield (flatten(form) for form, lemma in lemmas.items() if form.islower() and lemma.islower()), WORD
    yield (flatten(form).lower() for form in lemmas if form.istitle()), CAPITALISED


def read_sources() -> dict[str, int]:
    """Each word or place, flattened and in lower case, with its `lexicon` flags."""
    flags: dict[str, int] = {}
    for source in (_english, _faker, _mimesis, _world):
        for words, flag in source():
            for word in words:
                flags[word] = flags.get(word, 0) | flag
    # These lists hold names too, in lower case, so an entry alone doesn't prove a word.
    for word, count in _counts("en"):
        if count >= _EVERYDAY_COUNT["en"] and flags.get(word, 0) & WORD:
            flags[word] |= EVERYDAY
    for word, count in _counts("es"):
        known = flags.get(word, 0)
        if count >= _EVERYDAY_COUNT["es"]:
            flags[word] = known | WORD | SPANISH | EVERYDAY
        elif not known & (USUAL_GIVEN | USUAL_SURNAME | CAPITALISED) and not (
            known & GIVEN and known & SURNAME
        ):
            flags[word] = known | WORD | SPANISH
    return flags
