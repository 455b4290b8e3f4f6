"""What masking a history costs as the conversation grows, a request for each turn."""

import statistics
import time
from itertools import count

from benchmarks.harness import contacts, report
from underprompt import Principal

TURNS = 50
CONVERSATIONS = 5
ANA = Principal("ana", tenant="1", roles=["member"])
_names = count()


def converse(gate):
    """The seconds that each turn's `mask_history` took. A turn adds a question, a call, five rows and a reply."""
    conversation, messages, seconds = f"c{next(_names)}", [], []
    for turn in range(TURNS):
        with gate.session(ANA, conversation=conversation) as session:
            messages.append(
                {"role": "user", "content": f"Has Laura Ortega paid order {turn}? Mail l{turn}@example.org."}
            )
            started = time.perf_counter()
            session.mask_history(messages)
            seconds.append(time.perf_counter() - started)
            arguments = f'{{"entity": "contact", "limit": 5, "offset": {turn}}}'
            call = {
                "id": f"c{turn}",
                "type": "function",
                "function": {"name": "query", "arguments": arguments},
            }
            reply = {"role": "assistant", "content": f"Order {turn} is still open, and a reminder is due."}
            messages += [
                {"role": "assistant", "content": None, "tool_calls": [call]},
                {
                    "role": "tool",
                    "tool_call_id": call["id"],
                    "content": str(session.call("query", arguments)),
                },
                reply,
            ]
            session.record_model_turn(reply)
    return seconds


def main():
    with contacts() as project:
        converse(project.gate)
        runs = [converse(project.gate) for _ in range(CONVERSATIONS)]
    second, last = (statistics.median(run[turn] for run in runs) for turn in (1, TURNS - 1))
    return report(f"Masking turn {TURNS} of a history", last, "turn 2", second, at_most=2)


if __name__ == "__main__":
    main()
