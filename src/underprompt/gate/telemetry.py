"""A span, a count and a duration for each step, if the host uses OpenTelemetry. None holds a value or a token."""

import sys
import time
from collections.abc import Callable
from functools import cache, wraps
from typing import TYPE_CHECKING, TypeVar

from underprompt.core.errors import UnderpromptError

if TYPE_CHECKING:
    from opentelemetry.metrics import Counter, Histogram
    from opentelemetry.trace import Tracer

Owner = TypeVar("Owner")
Work = TypeVar("Work")
T = TypeVar("T")

# The default buckets are made for milliseconds.
_SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10)


@cache
def _instruments() -> "tuple[Tracer, Counter, Histogram]":
    """Proxies, which follow a provider that the host sets later."""
    from opentelemetry import metrics, trace

    meter = metrics.get_meter("underprompt")
    return (
        trace.get_tracer("underprompt"),
        meter.create_counter("underprompt.steps", "{step}", "Steps, by tool and outcome."),
        meter.create_histogram(
            "underprompt.step.duration",
            "s",
            "How long a step took.",
            explicit_bucket_boundaries_advisory=_SECONDS,
        ),
    )


def observed(step: Callable[[Owner, str, Work], T]) -> Callable[[Owner, str, Work], T]:
    @wraps(step)
    def run(owner: Owner, tool: str, work: Work) -> T:
        if "opentelemetry.trace" not in sys.modules:
            return step(owner, tool, work)
        tracer, steps, duration = _instruments()
        started, outcome = time.perf_counter(), "error"
        # An exception from the host's own code may hold anything, so only our codes are recorded.
        with tracer.start_as_current_span(
            f"underprompt {tool}", record_exception=False, set_status_on_exception=False
        ) as span:
            try:
                result = step(owner, tool, work)
                outcome = "ok"
                return result
            except UnderpromptError as error:
                outcome = error.code
                raise
            finally:
                attributes = {"underprompt.tool": tool, "underprompt.outcome": outcome}
                span.set_attributes(attributes)
                if outcome != "ok":
                    from opentelemetry.trace import StatusCode

                    span.set_status(StatusCode.ERROR, outcome)
                steps.add(1, attributes)
                duration.record(time.perf_counter() - started, attributes)

    return run
