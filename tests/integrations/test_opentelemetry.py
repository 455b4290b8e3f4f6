import json
import subprocess
import sys

from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter
from opentelemetry.trace import Link, StatusCode

from underprompt import Masker
from underprompt.integrations.opentelemetry import MaskingSpanExporter, MaskingSpanProcessor
from underprompt.masking.output import WITHHELD

EMAIL, TOKEN = "ana.ruiz@example.com", "customer_k4q7s2zjm3cl6vp2"


def traced(*processors):
    provider = TracerProvider()
    for processor in processors:
        provider.add_span_processor(processor)
    tracer = provider.get_tracer("shop")
    link = Link(tracer.start_span("earlier").get_span_context(), {"to": EMAIL})
    attributes = {
        "user.full_name": "Zed",
        "gen_ai.prompt": [f"read {TOKEN}", "hello"],
        "numbers": [4111111111111111, 2],
        "server.address": "db.internal",
        "gen_ai.usage.input_tokens": 120,
        "http.response.status_code": 200,
    }
    with tracer.start_as_current_span(f"GET /people/{EMAIL}", links=[link], attributes=attributes) as span:
        span.add_event(f"mailed {EMAIL}", {"password": "harbour"})
        span.record_exception(ValueError(EMAIL))
        span.set_status(StatusCode.ERROR, f"No {EMAIL}")
    provider.shutdown()


def test_every_part_of_a_span_is_masked_whichever_processor_comes_first():
    first, last = InMemorySpanExporter(), InMemorySpanExporter()
    traced(SimpleSpanProcessor(MaskingSpanExporter(first)), MaskingSpanProcessor(last))
    [span], [same] = first.get_finished_spans(), last.get_finished_spans()
    assert span.to_json() == same.to_json()
    assert not any(value in span.to_json() for value in ("ana.ruiz", TOKEN, "harbour"))
    assert span.name.startswith("GET /") and span.status.description == "No [email]"
    assert span.attributes == {
        "user.full_name": "[name]",
        "gen_ai.prompt": ("read customer_[token]", "hello"),
        "numbers": ("[card]", "2"),
        "server.address": "db.internal",
        "gen_ai.usage.input_tokens": 120,
        "http.response.status_code": 200,
    }
    assert [event.name for event in span.events] == ["mailed [email]", "exception"]
    assert span.links[0].attributes == {"to": "[email]"}


def test_a_span_that_cannot_be_masked_keeps_only_its_place_in_the_trace():
    class Failing(Masker):
        def mask(self, text, label=None):
            assert EMAIL not in text
            return text

    exporter = InMemorySpanExporter()
    traced(MaskingSpanProcessor(exporter, Failing()))
    [span] = exporter.get_finished_spans()
    assert (span.name, dict(span.attributes), span.events) == (WITHHELD, {}, ())


# In a process of its own, since OpenTelemetry's providers can be set only once.
HOST = """
import json, sys
from underprompt import Gate, Principal

with Gate.from_config() as gate, gate.session(Principal("ana", "1", ["member"])) as session:
    session.mask("Hello")
    assert "opentelemetry" not in sys.modules

    from opentelemetry import metrics, trace
    from opentelemetry.sdk.metrics import MeterProvider
    from opentelemetry.sdk.metrics.export import InMemoryMetricReader
    from opentelemetry.sdk.trace import TracerProvider
    from opentelemetry.sdk.trace.export import SimpleSpanProcessor
    from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter

    trace.set_tracer_provider(provider := TracerProvider())
    provider.add_span_processor(SimpleSpanProcessor(spans := InMemorySpanExporter()))
    metrics.set_meter_provider(MeterProvider([reader := InMemoryMetricReader()]))
    session.mask("Write to ana.ruiz@example.com")
    session.call("ana.ruiz@example.com")
    print(json.dumps({
        "spans": [[span.name, dict(span.attributes), len(span.events)] for span in spans.get_finished_spans()],
        "metrics": {
            metric.name: [dict(point.attributes) for point in metric.data.data_points]
            for scope in reader.get_metrics_data().resource_metrics[0].scope_metrics for metric in scope.metrics
        },
    }))
"""


def test_our_own_spans_and_metrics_hold_only_a_tool_and_an_outcome(shared_business):
    done = subprocess.run(
        [sys.executable, "-c", HOST], cwd=shared_business.folder, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    masked = {"underprompt.tool": "mask", "underprompt.outcome": "ok"}
    refused = {"underprompt.tool": "unknown", "underprompt.outcome": "unknown_tool"}
    assert json.loads(done.stdout) == {
        "spans": [["underprompt mask", masked, 0], ["underprompt unknown", refused, 0]],
        "metrics": {"underprompt.steps": [masked, refused], "underprompt.step.duration": [masked, refused]},
    }
