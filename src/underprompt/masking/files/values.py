"""Masking a file's many small values in few scans."""

from collections.abc import Sequence
from typing import TypeAlias

from underprompt.masking.masker import Masker

# A cell, string or number, and the header or key that it stands under if that names a kind.
Labelled: TypeAlias = tuple[str, str | None]


def mask_values(values: Sequence[Labelled], masker: Masker) -> list[str]:
    distinct = dict.fromkeys(values)
    plain = [value for value in distinct if value[1] is None]
    masked = dict(zip(plain, masker.mask_many([text for text, _ in plain]), strict=True))
    masked.update((value, masker.mask(*value)) for value in distinct if value[1] is not None)
    return list(map(masked.__getitem__, values))
