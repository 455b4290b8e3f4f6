"""A span, a count and a duration for each step, if the host uses OpenTelemetry. None holds a value or a token."""

import sys
import time
from collections.abc import Callable
from functools import cache, wraps
from typing import Any, TypeVar

from underprompt.core.errors import UnderpromptError

Owner = TypeVar("Owner")
Work = TypeVar("Work")
T = TypeVar("T")

# The default buckets are made for milliseconds.
_SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10)


def observed(step: Callable[[Owner, str, Work], T]) -> Callable[[Owner, str, Work], T]:
    @wraps(step)
    def run(owner: Owner, tool: str, work: Work) -> T:
        if "opentelemetry.trace" not in sys.modules:
            return step(owner, tool, work)
        return _observer()(tool, lambda: step(owner, tool, work))

    return run


@cache
def _observer() -> Callable[[str, Callable[[], Any]], Any]:
    """Its instruments are proxies, which follow a provider that the host sets later."""
    from opentelemetry import context, metrics, trace

    tracer, meter = trace.get_tracer("underprompt"), metrics.get_meter("underprompt")
    steps = meter.create_counter("underprompt.steps", "{step}", "Steps, by tool and outcome.")
    duration = meter.create_histogram(
        "underprompt.step.duration",
        "s",
        "How long a step took.",
        explicit_bucket_boundaries_advisory=_SECONDS,
    )

    def observe(tool: str, step: Callable[[], T]) -> T:
        # Not `start_as_current_span`, which records an exception's text and is slow even with no provider.
        started, outcome, span = time.perf_counter(), "error", tracer.start_span(f"underprompt {tool}")
        attached = context.attach(trace.set_span_in_context(span))
        try:
            result, outcome = step(), "ok"
            return result
        except UnderpromptError as error:
            outcome = error.code
            raise
        finally:
            context.detach(attached)
            attributes = {"underprompt.tool": tool, "underprompt.outcome": outcome}
            span.set_attributes(attributes)
            if outcome != "ok":
                span.set_status(trace.StatusCode.ERROR, outcome)
            span.end()
            steps.add(1, attributes)
            duration.record(time.perf_counter() - started, attributes)

    return observe
