"""Masking the host's OpenTelemetry spans. It happens at the exporter, so the order of processors can't matter."""

from collections.abc import Sequence
from typing import Any, cast

from opentelemetry.sdk.trace import Event, ReadableSpan
from opentelemetry.sdk.trace.export import BatchSpanProcessor, SpanExporter, SpanExportResult
from opentelemetry.trace import Link, Status
from opentelemetry.util.types import Attributes

from underprompt.masking.masker import Masker
from underprompt.masking.output import WITHHELD, OutputMasker

# In the semantic conventions these are hosts, not streets.
_HOSTS = frozenset(
    f"{end}.address" for end in ("server", "client", "source", "destination", "network.peer", "network.local")
)


class MaskingSpanExporter(SpanExporter):
    """Gives `exporter` masked copies of the spans."""

    def __init__(self, exporter: SpanExporter, masker: Masker | None = None) -> None:
        self._exporter = exporter
        self._masker = OutputMasker(masker)

    def export(self, spans: Sequence[ReadableSpan]) -> SpanExportResult:
        return self._exporter.export([self._span(span) for span in spans])

    def force_flush(self, timeout_millis: int = 30_000) -> bool:
        return self._exporter.force_flush(timeout_millis)

    def shutdown(self) -> None:
        self._exporter.shutdown()

    def _span(self, span: ReadableSpan) -> ReadableSpan:
        masker = self._masker
        try:
            content: dict[str, Any] = {
                "name": masker.name(span.name),
                "attributes": self._attributes(span.attributes),
                "events": [
                    Event(masker.name(event.name), self._attributes(event.attributes), event.timestamp)
                    for event in span.events
                ],
                "links": [Link(link.context, self._attributes(link.attributes)) for link in span.links],
                "status": Status(span.status.status_code, masker.value(span.status.description)),
            }
        except Exception:
            content = {"name": WITHHELD, "attributes": {}, "status": Status(span.status.status_code)}
        return ReadableSpan(
            context=span.context,
            parent=span.parent,
            resource=span.resource,
            kind=span.kind,
            start_time=span.start_time,
            end_time=span.end_time,
            instrumentation_scope=span.instrumentation_scope,
            **content,
        )

    def _attributes(self, attributes: Attributes) -> dict[str, Any]:
        return {
            self._masker.name(key): _of_one_type(self._masker.value(value, None if key in _HOSTS else key))
            for key, value in (attributes or {}).items()
        }


def _of_one_type(value: Any) -> Any:
    """An attribute's items must share a type, and a masked number is a string."""
    if not isinstance(value, list):
        return value
    items = cast(list[object], value)
    is_mixed = len({type(item) for item in items if item is not None}) > 1
    return tuple(map(str, items) if is_mixed else items)


class MaskingSpanProcessor(BatchSpanProcessor):
    """A `BatchSpanProcessor` that masks, on its own thread, what it sends to `exporter`."""

    def __init__(self, exporter: SpanExporter, masker: Masker | None = None, **batching: Any) -> None:
        super().__init__(MaskingSpanExporter(exporter, masker), **batching)
