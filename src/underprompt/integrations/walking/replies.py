"""What the model wrote, read from a response: whole, or as its events arrive."""

from collections import defaultdict
from contextlib import suppress
from typing import Any

import orjson

from underprompt.gate.history.messages import as_own_name
from underprompt.integrations.walking.words import plain_words

Json = dict[str, Any]


class Reply:
    """A response that it can't read goes to the SDK all the same, and its text is later masked as anyone's."""

    def __init__(self) -> None:
        # By what a text is ("text", "name" or "other") and where it stands.
        self._pieces: defaultdict[tuple[Any, ...], list[str]] = defaultdict(list)
        self._line: list[bytes] = []
        self._taken: set[str] = set()

    def whole(self, body: Json) -> None:
        raise NotImplementedError

    def event(self, event: Json) -> bool:
        """True if the model's turn ends with it."""
        raise NotImplementedError

    def add(self, piece: object, *place: object) -> None:
        if isinstance(piece, str):
            self._pieces[place].append(piece)

    def read(self, content: bytes) -> None:
        with suppress(ValueError, LookupError, TypeError, AttributeError):
            self.whole(orjson.loads(content))

    def feed(self, chunk: bytes) -> bool:
        """True if the model's turn ends in this part of an event stream."""
        has_ended = False
        for piece in chunk.splitlines(keepends=True):
            self._line.append(piece)
            if piece.endswith((b"\n", b"\r")):
                line, self._line = b"".join(self._line), []
                if line.startswith(b"data:"):
                    try:
                        has_ended |= self.event(orjson.loads(line[5:]))
                    except (ValueError, LookupError, TypeError, AttributeError):
                        continue
        return has_ended

    def take(self) -> list[str]:
        """The texts that haven't been taken yet."""
        written = [(place[0], "".join(pieces)) for place, pieces in self._pieces.items()]
        texts = [text for kind, text in written if kind != "name"]
        texts += [as_own_name(text) for kind, text in written if kind == "name" and text not in plain_words()]
        # Hosts often keep a turn's text blocks joined.
        texts.append("".join(text for kind, text in written if kind == "text"))
        new = [text for text in dict.fromkeys(texts) if text and text not in self._taken]
        self._taken.update(new)
        return new


class ChatReply(Reply):
    def whole(self, body: Json) -> None:
        for index, choice in enumerate(body["choices"]):
            self._message(choice["message"], index)

    def event(self, event: Json) -> bool:
        has_ended = False
        for choice in event["choices"]:
            self._message(choice.get("delta") or {}, choice.get("index"))
            has_ended |= bool(choice.get("finish_reason"))
        return has_ended

    def _message(self, message: Json, choice: object) -> None:
        for key in message.keys() & {"content", "refusal", "reasoning", "reasoning_content"}:
            self.add(message[key], "other", choice, key)
        calls: list[Json] = message.get("tool_calls") or [{"function": message.get("function_call")}]
        for position, call in enumerate(calls):
            if called := call.get("function") or call.get("custom"):
                place = choice, call.get("index", position)
                self.add(called.get("name"), "name", *place)
                self.add(called.get("arguments", called.get("input")), "other", *place)


class ResponsesReply(Reply):
    def whole(self, body: Json) -> None:
        items: list[Json] = body["output"]
        if items:
            self._pieces.clear()
        for index, item in enumerate(items):
            self._item(item, index)

    def event(self, event: Json) -> bool:
        match event["type"]:
            case "response.output_text.delta":
                self.add(event["delta"], "text", event.get("output_index"), event.get("content_index"))
            case "response.output_item.done":
                self._item(event["item"], event.get("output_index"))
            case "response.completed" | "response.incomplete" | "response.failed":
                self.whole(event["response"])
                return True
            case _:
                pass
        return False

    def _item(self, item: Json, index: object) -> None:
        self.add(item.get("name"), "name", index)
        self.add(item.get("arguments", item.get("input")), "other", index)
        if not item.get("encrypted_content"):
            parts: list[Json] = [*(item.get("content") or ()), *(item.get("summary") or ())]
            for position, part in enumerate(parts):
                place = "text" if part.get("type") == "output_text" else "other", index, position
                self._pieces.pop(place, None)
                self.add(part.get("text", part.get("refusal")), *place)


class MessagesReply(Reply):
    def whole(self, body: Json) -> None:
        for index, block in enumerate(body["content"]):
            self._block(block, index)

    def event(self, event: Json) -> bool:
        if part := event.get("content_block") or event.get("delta"):
            self._block(part, event.get("index"))
        return event["type"] in ("message_delta", "message_stop")

    def _block(self, block: Json, index: object) -> None:
        self.add(block.get("text"), "text", index)
        self.add(block.get("name"), "name", index)
        self.add(block.get("partial_json"), "other", index)
        self.add(block.get("thinking"), "other", index)
        if block.get("signature"):
            self._pieces.pop(("other", index), None)
        if block.get("input"):
            self.add(orjson.dumps(block["input"]).decode(), "other", index)
