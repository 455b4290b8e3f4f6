"""Text on its way to the person. A kind that they may not see stays masked in it."""

from collections.abc import Callable, Collection, Sequence
from typing import Any, cast

from underprompt.core.kinds import Kind
from underprompt.detect import Scanner, kind_of_label
from underprompt.masking.hits import Hit, merged
from underprompt.masking.nested import as_container
from underprompt.masking.nets.passage import Net
from underprompt.masking.replace import with_placeholders
from underprompt.policy.treatment import REDACT


class ShownTextMasker:
    """`scanner` finds the `denied` kinds only."""

    def __init__(self, denied: Collection[Kind], scanner: Scanner, nets: Sequence[Net], locale: str) -> None:
        self._denied = denied
        self._scanner = scanner
        self._nets = nets
        self._locale = locale

    def texts(self, values: Sequence[str | None]) -> Sequence[str | None]:
        texts = list(set(filter(None, values)))
        found = [[Hit(*span, REDACT) for span in spans] for spans in self._scanner.find_many(texts)]
        for net in self._nets:
            for hits, more in zip(found, net.find_many(texts), strict=True):
                hits += (hit for hit in more if hit.kind in self._denied)
        masked = {
            text: with_placeholders(text, merged(text, hits), self._locale)
            for text, hits in zip(texts, found, strict=True)
            if hits
        }
        return [masked.get(value, value) if value else value for value in values] if masked else values

    def json(
        self, value: Any, path: str, may_show: Callable[[str, Kind | None], bool], depth: int = 0
    ) -> Any:
        """`may_show` is asked about each path inside the value, with the kind that its key suggests."""
        container = as_container(value, depth)
        if isinstance(container, list):
            return [self.json(item, path, may_show, depth + 1) for item in container]
        if container is None:
            return self.texts([value])[0] if isinstance(value, str) else value
        return {
            self.texts([key])[0]: self.json(item, f"{path}.{key}", may_show, depth + 1)
            for key, item in cast(dict[str, Any], container).items()
            if may_show(f"{path}.{key}", kind_of_label(key))
        }
