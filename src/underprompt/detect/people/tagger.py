"""The people and places that a BERT model tags in sentences."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from tokenizers.implementations.bert_wordpiece import BertWordPieceTokenizer

from underprompt.detect.bert import Bert
from underprompt.detect.people.phrases import Stretch

_WINDOW_TOKENS = 192
_OVERLAP_TOKENS = 24
_BATCH_TOKENS = 1024


class Entity(NamedTuple):
    start: int
    end: int
    label: str
    chance: float


class Tagger:
    def __init__(self, folder: Path) -> None:
        self._bert = Bert(folder)
        settings = json.loads((folder / "tokenizer_config.json").read_bytes())
        self._tokenizer: Any = BertWordPieceTokenizer(
            str(folder / "vocab.txt"), lowercase=settings.get("do_lower_case", True)
        )
        self._tokenizer.enable_truncation(_WINDOW_TOKENS, stride=_OVERLAP_TOKENS)
        self._labels = [label.rpartition("-")[2] for label in self._bert.labels]
        if "PER" not in self._labels:
            raise ValueError("no label for people")

    def _batches(self, text: str, sentences: list[Stretch]) -> Iterator[list[tuple[int, Any]]]:
        batch: list[tuple[int, Any]] = []
        tokens = 0
        for start, end in sentences:
            # A lone surrogate can't be encoded, and one "?" for it keeps the offsets.
            first = self._tokenizer.encode(text[start:end].encode(errors="replace").decode())
            for window in (first, *first.overflowing):
                batch.append((start, window))
                if (tokens := tokens + len(window)) >= _BATCH_TOKENS:
                    yield batch
                    batch, tokens = [], 0
        if batch:
            yield batch

    def _entities(self, text: str, base: int, window: Any, chances: list[list[float]]) -> list[Entity]:
        """A word takes the label of its first token, and neighbours with one label are one entity."""
        entities: list[Entity] = []
        previous, label = None, "O"
        for word, (start, end), row in zip(window.word_ids, window.offsets, chances, strict=True):
            if word is None:
                continue
            start, end, chance = base + start, base + end, 0.0
            if word != previous:
                label = self._labels[row.index(max(row))]
                chance = sum(part for name, part in zip(self._labels, row, strict=True) if name == label)
            previous = word
            if label == "O":
                continue
            if (
                entities
                and (last := entities[-1]).label == label
                and text[last.end : start] in ("", " ", "-")
            ):
                entities[-1] = Entity(last.start, end, label, max(last.chance, chance))
            else:
                entities.append(Entity(start, end, label, chance))
        return entities

    def tag(self, text: str, sentences: list[Stretch]) -> Iterator[Entity]:
        """The windows of a long sentence overlap, so an entity may come twice."""
        for batch in self._batches(text, sentences):
            results = self._bert.chances([window.ids for _, window in batch])
            for (base, window), chances in zip(batch, results, strict=True):
                yield from self._entities(text, base, window, chances)
