"""The `ner` extra: a local model that finds the names and addresses that the rules miss."""

import os
import re
from bisect import bisect
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from underprompt.core.errors import SetupError
from underprompt.core.kinds import Kind
from underprompt.detect.common import Hit
from underprompt.detect.hub import hub_folder
from underprompt.detect.people import find_people, hits_of
from underprompt.detect.people.addresses import is_known_place, whole_address
from underprompt.detect.people.bare_streets import street_at_place
from underprompt.detect.people.letters import flatten
from underprompt.detect.people.lexicon import CITY, EVERYDAY, FLAGS, PLACE_FLAGS, SPANISH
from underprompt.detect.people.phrases import (
    RUN,
    Phrase,
    Stretch,
    is_whole_text,
    roles_of,
    tail_at,
    word_after,
    word_before,
)
from underprompt.detect.people.settings import PREFIXED, setting_of
from underprompt.detect.people.words import word_set

if TYPE_CHECKING:
    from underprompt.detect.people.tagger import Entity, Tagger

MODEL = "dslim/bert-base-NER"
FOLDER_VARIABLE = "UNDERPROMPT_NER_MODEL"
_REVISION = "d1a3e8f13f8c3566299d95fcfc9a8d2382a9affc"
_FILES = ["config.json", "model.safetensors", "tokenizer_config.json", "vocab.txt"]

_SENTENCE = re.compile(r"[^\n\0]+?(?:(?<=[a-z]{4}[.!?]) |(?=[\n\0])|\Z)")
_BETWEEN_PARTS = re.compile(r"[^\w\0.]{1,8}")
_PLAIN = "wfOcTpI"  # in the letters of `people.roles`
# "Dile a Fran", "Dale un beso"
_AFTER_AN_ORDER = word_set("a al que un una el la")
# A dictionary word or a place is a name only if the model is this sure.
_SURE = 0.98


def _hub_folder() -> Path:
    return hub_folder(MODEL, _REVISION, _FILES)


@cache
def _tagger(folder: str) -> "Tagger":
    try:
        from underprompt.detect.people.tagger import Tagger

        return Tagger(Path(folder).expanduser() if folder else _hub_folder())
    except ImportError:
        raise SetupError("ner_missing", "The ner extra is not installed. Install underprompt[ner].") from None
    except Exception as error:  # The hub, the tokenizer and the weights' reader share no narrower type.
        cause = type(error).__name__
        message = (
            f"{FOLDER_VARIABLE} names {folder}, which holds no usable model ({cause})."
            f" It needs the {', '.join(_FILES)} of a BERT model with a PER label."
            if folder
            else f"Can't load {MODEL} from huggingface.co ({cause}). Allow that download,"
            f" or set {FOLDER_VARIABLE} to a folder that holds the model."
        )
        raise SetupError("ner_model_missing", message) from None


def _worth_reading(flat: str, start: int, end: int) -> bool:
    """The model is slow. It has nothing to add to a bare label, or where every capital is on a plain word."""
    return any(
        roles_of(run[0]).strip(_PLAIN) and not is_whole_text(flat, *run.span())
        for run in RUN.finditer(flat, start, end)
    )


def _names(flat: str, entity: "Entity") -> Iterator[Hit]:
    """The entity less its titles and plain words. The model takes many a Spanish word for a name."""
    for found in RUN.finditer(flat, entity.start, entity.end):
        phrase = Phrase(found[0])
        if tail_at(flat, found.end()) == "firm":
            continue
        first, last = len(phrase.roles) - len(phrase.roles.lstrip("wfOTp")), len(phrase.roles)
        last -= 2 * phrase.roles.endswith("pw")  # "Ana Ruiz de Sistemas"
        first += first < last and phrase.words[first] == "D"  # "Don"
        if first >= last or phrase.is_company(first, last):
            continue
        start, end = (found.start() + at for at in phrase.stretch(first, last))
        if last - first == 1 and not word_before(flat, start) and word_after(flat, end) in _AFTER_AN_ORDER:
            continue
        if last - first == 1 and setting_of(flat, start, end) == PREFIXED:
            continue
        if not set(phrase.roles).isdisjoint("GSU"):
            believed = entity.chance >= _SURE or not is_known_place(flat[start:end])
        else:
            spanish = FLAGS[phrase.words[first]] & SPANISH
            listed = phrase.roles[first] in "gshPI" and not spanish
            believed = listed and entity.chance >= _SURE and word_after(flat, end) != "the"
        if believed:
            yield start, end, Kind.NAME


def _is_large(place: str) -> bool:
    """A country, a region, a large city, or the code of one."""
    return len(place) <= 3 or bool(PLACE_FLAGS[place] & CITY)


def _could_be_place(flat: str, start: int, end: int) -> bool:
    """The model also tags a form's labels, and Spanish words that open a sentence."""
    words = flat[start:end]
    roles = roles_of(words)
    if tail_at(flat, end) == "label" or flat[end] == "-" or "f" in roles[1:]:
        return False
    is_plain = roles in f"{_PLAIN}r" or FLAGS[words] & EVERYDAY
    return len(roles) > 1 or not is_plain or is_known_place(words)


def _address_parts(flat: str, places: list["Entity"], addresses: list[Stretch]) -> list[Stretch]:
    """The addresses, grown by the places that are a street or go on from one, and by their towns."""
    ends = sorted(end for _, end in addresses)
    parts = list(addresses)
    reach = 0
    for start, end, label, _ in places:
        if index := bisect(ends, start):
            reach = max(reach, ends[index - 1])
        large = _is_large(flat[start:end])
        if not (large or _could_be_place(flat, start, end)):
            continue
        if reach and _BETWEEN_PARTS.fullmatch(flat, reach, start):
            parts += [] if large else [(start, end)]
            reach = end
        elif label == "LOC" and not large and (street := street_at_place(flat, start, end)):
            parts.append(street)
            reach = street[1]
    hidden: list[Stretch] = []
    for part in parts:
        rest, towns = whole_address(flat, *part)
        hidden += rest + [(start, end) for start, end in towns if not _is_large(flat[start:end])]
    return hidden


class Model:
    """Loads the model once a process, from the folder in `UNDERPROMPT_NER_MODEL` or else from the hub."""

    def __init__(self) -> None:
        self._tagger = _tagger(os.environ.get(FOLDER_VARIABLE, ""))

    def find(self, text: str) -> list[Hit]:
        """What `find_people` gives, and what the model adds: in order, apart, and never across a NUL."""
        flat = flatten(text)
        found = find_people(text)
        names = [hit for hit in found if hit[2] is Kind.NAME]
        addresses = [(start, end) for start, end, kind in found if kind is Kind.ADDRESS]
        sentences = [
            sentence.span() for sentence in _SENTENCE.finditer(flat) if _worth_reading(flat, *sentence.span())
        ]
        entities = sorted(self._tagger.tag(text, sentences))
        names += [name for entity in entities if entity.label == "PER" for name in _names(flat, entity)]
        addresses = _address_parts(flat, [entity for entity in entities if entity.label != "PER"], addresses)
        return hits_of(flat, names, addresses)
