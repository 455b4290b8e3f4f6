"""What the model wrote, read from a response: whole, or as its events arrive."""

import re
from collections import defaultdict
from contextlib import suppress
from typing import Any, ClassVar

import orjson

from underprompt.integrations.walking.shapes import as_own_name
from underprompt.integrations.walking.words import plain_words

Json = dict[str, Any]

_UNREADABLE = (ValueError, LookupError, TypeError, AttributeError)
_CHAT_TEXTS = frozenset({"content", "refusal", "reasoning", "reasoning_content"})
_BLOCK_TEXTS = {"text": "text", "name": "name", "partial_json": "other", "thinking": "other"}


class ReplyReader:
    """A response that it can't read goes to the SDK all the same, and its text is later masked as anyone's."""

    # Any event that ends the model's turn holds this. The others wait, and are read together.
    ENDING: ClassVar[re.Pattern[bytes]]

    def __init__(self) -> None:
        # By what a text is ("text", "name" or "other") and where it stands.
        self._pieces: defaultdict[tuple[Any, ...], list[str]] = defaultdict(list)
        self._unread: list[bytes] = []
        self._is_mid_line = False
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
        with suppress(*_UNREADABLE):
            self.whole(orjson.loads(content))

    def feed(self, chunk: bytes) -> bool:
        """True if the model's turn ends in this part of an event stream."""
        self._unread.append(chunk)
        was_mid_line, self._is_mid_line = self._is_mid_line, chunk[-1:] != b"\n"
        if was_mid_line or self._is_mid_line:
            return (b"\n" in chunk or b"\r" in chunk) and self._catch_up()
        return self.ENDING.search(chunk) is not None and self._catch_up()

    def _catch_up(self) -> bool:
        *lines, rest = b"".join(self._unread).replace(b"\r", b"\n").split(b"\n")
        self._unread = [rest] if rest else []
        return self.events([line[5:] for line in lines if line[:5] == b"data:"])

    def events(self, written: list[bytes]) -> bool:
        has_ended = False
        for each in written:
            try:
                has_ended |= self.event(orjson.loads(each))
            except _UNREADABLE:
                continue
        return has_ended

    def take(self) -> list[str]:
        """The texts that haven't been taken yet."""
        if self._unread:
            self._catch_up()
        written = [(place[0], "".join(pieces)) for place, pieces in self._pieces.items()]
        texts = [text for kind, text in written if kind != "name"]
        texts += [as_own_name(text) for kind, text in written if kind == "name" and text not in plain_words()]
        # Hosts often keep a turn's text blocks joined.
        texts.append("".join(text for kind, text in written if kind == "text"))
        new = [text for text in dict.fromkeys(texts) if text and text not in self._taken]
        self._taken.update(new)
        return new


class ChatReader(ReplyReader):
    ENDING = re.compile(rb'finish_reason"\s*:\s*"')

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
        for key, value in message.items():
            if key in _CHAT_TEXTS:
                self.add(value, "other", choice, key)
            elif value and key == "tool_calls":
                self._calls(value, choice)
            elif value and key == "function_call":
                self._calls([{"function": value}], choice)

    def _calls(self, calls: list[Json], choice: object) -> None:
        for position, call in enumerate(calls):
            if called := call.get("function") or call.get("custom"):
                place = choice, call.get("index", position)
                self.add(called.get("name"), "name", *place)
                self.add(called.get("arguments", called.get("input")), "other", *place)


class ResponsesReader(ReplyReader):
    ENDING = re.compile(rb'"response\.(?:completed|incomplete|failed)"')

    def events(self, written: list[bytes]) -> bool:
        """The last event of a turn has all of it again."""
        with suppress(*_UNREADABLE):
            if (last := orjson.loads(written[-1]))["response"]["output"] and self.event(last):
                return True
        return super().events(written)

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


class MessagesReader(ReplyReader):
    ENDING = re.compile(rb'"message_(?:delta|stop)"')

    def whole(self, body: Json) -> None:
        for index, block in enumerate(body["content"]):
            self._block(block, index)

    def event(self, event: Json) -> bool:
        if part := event.get("content_block") or event.get("delta"):
            self._block(part, event.get("index"))
        return event["type"] in ("message_delta", "message_stop")

    def _block(self, block: Json, index: object) -> None:
        for key, value in block.items():
            if key in _BLOCK_TEXTS:
                self.add(value, _BLOCK_TEXTS[key], index)
            elif key == "input" and value:
                self.add(orjson.dumps(value).decode(), "other", index)
        if block.get("signature"):
            self._pieces.pop(("other", index), None)
