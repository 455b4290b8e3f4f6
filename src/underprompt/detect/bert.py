"""Runs a BERT model from its safetensors file. NumPy does it, so no extra needs PyTorch."""

import json
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any

import numpy as np
import safetensors
from numpy.typing import NDArray

_Array = NDArray[np.floating[Any]]
_WORDS = "embeddings.word_embeddings.weight"


def _softmax(scores: _Array) -> _Array:
    raised = np.exp(scores - scores.max(-1, keepdims=True))
    return raised / raised.sum(-1, keepdims=True)


def _gelu(x: _Array) -> _Array:
    return 0.5 * x * (1 + np.tanh(0.7978845608 * x * (1 + 0.044715 * x * x)))


class Bert:
    def __init__(self, folder: Path) -> None:
        config = json.loads((folder / "config.json").read_bytes())
        if config["model_type"] != "bert":
            raise ValueError("not a BERT model")
        labels = config.get("id2label", {})
        self.labels: list[str] = [labels[str(index)] for index in range(len(labels))]
        self._layers: int = config["num_hidden_layers"]
        self._heads: int = config["num_attention_heads"]
        self._epsilon: float = config["layer_norm_eps"]
        file: Any = safetensors.safe_open(folder / "model.safetensors", "numpy")  # pyright: ignore
        # A model with a head keeps the rest under "bert.".
        names: dict[str, str] = {name.removeprefix("bert."): name for name in file.keys()}  # noqa: SIM118
        # This table is most of a multilingual model, so it stays on disk and is read a row at a time.
        self._words = file.get_slice(names.pop(_WORDS))
        self._weights: dict[str, _Array] = {
            name: file.get_tensor(stored).astype(np.float32, copy=False) for name, stored in names.items()
        }

    def _linear(self, name: str, x: _Array) -> _Array:
        return x @ self._weights[f"{name}.weight"].T + self._weights[f"{name}.bias"]

    def _normal(self, name: str, x: _Array) -> _Array:
        x = (x - x.mean(-1, keepdims=True)) / np.sqrt(x.var(-1, keepdims=True) + self._epsilon)
        return x * self._weights[f"{name}.LayerNorm.weight"] + self._weights[f"{name}.LayerNorm.bias"]

    def _attention(self, name: str, x: _Array, bounds: list[tuple[int, int]]) -> _Array:
        query, key, value = (
            self._linear(f"{name}.{part}", x).reshape(len(x), self._heads, -1).transpose(1, 0, 2)
            for part in ("query", "key", "value")
        )
        query = query / query.shape[-1] ** 0.5
        mixed = [_softmax(query[:, a:b] @ key[:, a:b].transpose(0, 2, 1)) @ value[:, a:b] for a, b in bounds]
        return np.concatenate(mixed, axis=1).transpose(1, 0, 2).reshape(x.shape)

    def _states(self, sequences: list[list[int]]) -> list[_Array]:
        """The last layer's state for each token. Sequences lie end to end and never see each other."""
        bounds = list(pairwise(accumulate(map(len, sequences), initial=0)))
        tokens = [token for sequence in sequences for token in sequence]
        positions = [position for sequence in sequences for position in range(len(sequence))]
        x = self._normal(
            "embeddings",
            np.concatenate([self._words[token : token + 1] for token in tokens])
            + self._weights["embeddings.position_embeddings.weight"][positions]
            + self._weights["embeddings.token_type_embeddings.weight"][0],
        )
        for number in range(self._layers):
            layer = f"encoder.layer.{number}"
            attended = self._attention(f"{layer}.attention.self", x, bounds)
            x = self._normal(
                f"{layer}.attention.output", x + self._linear(f"{layer}.attention.output.dense", attended)
            )
            widened = _gelu(self._linear(f"{layer}.intermediate.dense", x))
            x = self._normal(f"{layer}.output", x + self._linear(f"{layer}.output.dense", widened))
        return [x[start:end] for start, end in bounds]

    def chances(self, sequences: list[list[int]]) -> list[list[list[float]]]:
        """Each label's chance for each token."""
        return [_softmax(self._linear("classifier", states)).tolist() for states in self._states(sequences)]

    def meanings(self, sequences: list[list[int]]) -> list[list[float]]:
        """One vector for each sequence: the mean of its tokens' states."""
        return [states.mean(0).tolist() for states in self._states(sequences)]
