"""A model provider on loopback. It records the bytes that it is sent, and plays a script.

    with Provider() as provider:
        provider.play(Reply(calls=[("query", {"entity": "invoice"})]), lambda sent: f"It is {sent.token('invoice')}.")
        OpenAI(base_url=provider.openai_url, api_key="none")  # Anthropic(base_url=provider.url, ...)

It speaks OpenAI's Chat Completions, Responses and embeddings and Anthropic's Messages, streamed or not.
"""

import json
import re
import threading
from collections import deque
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.parts import provider_formats as formats
from tests.parts.provider_formats import SIGNATURE, Reply

__all__ = ["SIGNATURE", "Provider", "Reply", "Sent"]


@dataclass(frozen=True)
class Sent:
    """One request."""

    path: str
    headers: dict
    raw: bytes

    @property
    def json(self):
        return json.loads(self.raw)

    @property
    def text(self):
        """The whole request with JSON's escapes undone at any depth, so that no escape hides a value from a search."""
        text = f"{self.path}\n{self.headers}\n{self.raw.decode(errors='replace')}"
        return re.sub(r"\\+u([0-9a-fA-F]{4})", lambda escape: chr(int(escape[1], 16)), text)

    def tokens(self, prefix):
        return re.findall(rf"{prefix}_[a-z2-7]{{16}}(?![a-z2-7])", self.text)

    def token(self, prefix):
        """The last token of this kind or entity that the model was sent."""
        return self.tokens(prefix)[-1]


class Provider:
    def __enter__(self):
        self.requests = []
        self._script = deque()
        self._faults = []
        provider = self

        class Handler(BaseHTTPRequestHandler):
            protocol_version = "HTTP/1.1"
            disable_nagle_algorithm = True

            def do_POST(self):
                raw = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                status, kind, body = provider._answer(Sent(self.path, dict(self.headers), raw))
                self.send_response(status)
                self.send_header("Content-Type", kind)
                self.send_header("Content-Length", str(len(body)))
                self.send_header("Connection", "close")
                self.end_headers()
                self.wfile.write(body)

            do_GET = do_PATCH = do_POST

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        self.openai_url = f"{self.url}/v1"
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()
        if self._faults:
            raise self._faults[0]

    def play(self, *steps):
        """Each model call takes one step: a `Reply`, its text, or a function from the `Sent` request to either."""
        self._script.extend(steps)

    @property
    def is_finished(self):
        return not self._script

    @property
    def wire(self):
        """All that was sent, to any path."""
        return "\n".join(sent.text for sent in self.requests)

    def _answer(self, sent):
        self.requests.append(sent)
        path = sent.path.partition("?")[0]
        if path.endswith("/embeddings"):
            return _json(formats.embeddings(sent.json))
        speak = next((each for ending, each in formats.MODEL_CALLS.items() if path.endswith(ending)), None)
        if not speak:
            # Such as an exporter of traces.
            return _json({})
        try:
            step = self._script.popleft()
            step = step(sent) if callable(step) else step
        except Exception as fault:
            self._faults.append(fault)
            # No SDK tries a 400 again.
            return _json({"error": {"type": "invalid_request_error", "message": repr(fault)}}, 400)
        whole, events = speak(Reply(step) if isinstance(step, str) else step, len(self.requests))
        if not sent.json.get("stream"):
            return _json(whole)
        return 200, "text/event-stream", "".join(map(_event, events)).encode()


def _json(data, status=200):
    return status, "application/json", json.dumps(data).encode()


def _event(data):
    if isinstance(data, str):
        return f"data: {data}\n\n"
    name = f"event: {data['type']}\n" if "type" in data else ""
    return f"{name}data: {json.dumps(data)}\n\n"
