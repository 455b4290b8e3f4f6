"""What gives a text its meaning: the host's own function, or the local model of the `search` extra."""

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from math import hypot, isfinite
from pathlib import Path
from typing import Any

from underprompt.core.errors import Unavailable
from underprompt.detect.hub import hub_folder

MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
MODEL_VARIABLE = "UNDERPROMPT_SEARCH_MODEL"
_REVISION = "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
_FILES = ["config.json", "model.safetensors", "tokenizer.json"]
_EXTRA = ("huggingface_hub", "numpy", "pgvector", "safetensors", "tokenizers")
_MAX_TOKENS = 128
_BATCH_TOKENS = 512


@dataclass(frozen=True)
class Embedder:
    """`embed` gets masked texts and gives a vector for each. Change `name` whenever its vectors change.

    A record is near a text when their cosine is at least `min_similarity`, which differs between models.
    """

    name: str
    embed: Callable[[list[str]], Sequence[Sequence[float]]]
    min_similarity: float = 0.4

    def unit_vectors(self, texts: Sequence[str]) -> list[list[float]]:
        distinct = list(dict.fromkeys(texts))
        try:
            found = dict(zip(distinct, map(_unit, self.embed(distinct)), strict=True))
        except Unavailable:
            raise
        except Exception as error:
            # The host's function may raise anything, and its message may quote a text.
            raise Unavailable(
                "embedding_failed",
                f"The embedding function failed ({type(error).__name__}). It must give one vector for each text.",
            ) from None
        return [found[text] for text in texts]


def _unit(vector: Sequence[float]) -> list[float]:
    if not isfinite(length := hypot(*vector)):
        raise ValueError
    return [float(part) / length for part in vector]


def local_embedder() -> Embedder | None:
    """None without the extra, or where the variable says "none". The model is loaded at its first use."""
    name = os.environ.get(MODEL_VARIABLE) or MODEL
    if name == "none" or not all(map(find_spec, _EXTRA)):
        return None

    def embed(texts: list[str]) -> list[list[float]]:
        if isinstance(model := _loaded(name), str):
            raise Unavailable("embedding_failed", model)
        return model.embed(texts)

    return Embedder(name, embed)


class _LocalModel:
    def __init__(self, folder: Path) -> None:
        import tokenizers

        from underprompt.detect.bert import Bert

        self._bert = Bert(folder)
        self._tokenizer: Any = tokenizers.Tokenizer.from_file(str(folder / "tokenizer.json"))  # pyright: ignore
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(_MAX_TOKENS)

    def embed(self, texts: list[str]) -> list[list[float]]:
        return [vector for batch in self._batches(texts) for vector in self._bert.meanings(batch)]

    def _batches(self, texts: list[str]) -> Iterator[list[list[int]]]:
        batch: list[list[int]] = []
        for text in texts:
            batch.append(self._tokenizer.encode(text).ids)
            if sum(map(len, batch)) >= _BATCH_TOKENS:
                yield batch
                batch = []
        if batch:
            yield batch


@cache
def _loaded(name: str) -> _LocalModel | str:
    """The model, or why it can't be had. A failure is kept too, so that no later search waits for the hub."""
    folder = Path(name).expanduser()
    try:
        revision = _REVISION if name == MODEL else None
        return _LocalModel(folder if folder.is_dir() else hub_folder(name, revision, _FILES))
    except Exception as error:  # The hub, the tokenizer and the weights' reader share no narrower type.
        return (
            f"Can't load the search model {name} ({type(error).__name__}). Allow its download from huggingface.co,"
            f" or set {MODEL_VARIABLE} to a folder with the {', '.join(_FILES)} of a BERT model."
        )
