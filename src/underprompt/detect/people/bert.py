"""Runs a BERT token classifier from its safetensors file. NumPy does it, so the extra needs no PyTorch."""

import json
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import numpy as safetensors

_Array = NDArray[np.floating[Any]]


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
        self.labels: list[str] = [config["id2label"][str(index)] for index in range(len(config["id2label"]))]
        self._layers: int = config["num_hidden_layers"]
        self._heads: int = config["num_attention_heads"]
        self._epsilon: float = config["layer_norm_eps"]
        stored: dict[str, _Array] = safetensors.load_file(folder / "model.safetensors")  # pyright: ignore
        self._weights = {name: array.astype(np.float32, copy=False) for name, array in stored.items()}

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

    def chances(self, sequences: list[list[int]]) -> list[list[list[float]]]:
        """Each label's chance for each token. Sequences lie end to end and never see each other."""
        bounds = list(pairwise(accumulate(map(len, sequences), initial=0)))
        tokens = [token for sequence in sequences for token in sequence]
        positions = [position for sequence in sequences for position in range(len(sequence))]
        x = self._normal(
            "bert.embeddings",
            self._weights["bert.embeddings.word_embeddings.weight"][tokens]
            + self._weights["bert.embeddings.position_embeddings.weight"][positions]
            + self._weights["bert.embeddings.token_type_embeddings.weight"][0],
        )
        for number in range(self._layers):
            layer = f"bert.encoder.layer.{number}"
            attended = self._attention(f"{layer}.attention.self", x, bounds)
            x = self._normal(
                f"{layer}.attention.output", x + self._linear(f"{layer}.attention.output.dense", attended)
            )
            widened = _gelu(self._linear(f"{layer}.intermediate.dense", x))
            x = self._normal(f"{layer}.output", x + self._linear(f"{layer}.output.dense", widened))
        chances = _softmax(self._linear("classifier", x))
        return [chances[start:end].tolist() for start, end in bounds]
