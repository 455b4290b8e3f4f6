"""What is known of a conversation's texts: who wrote each, and how it was masked. Any worker can rebuild it."""

import threading
from collections import OrderedDict
from collections.abc import Hashable
from typing import Any, TypedDict

from underprompt.gate.history.rendered import Mark, Marks

_CACHED_BYTES = 64_000_000
_EMPTY_BYTES = 2_000

# What to do with a text of ours once the policy has changed: ["text"], ["data"], ["keep"], ["withhold"], or
# ["call", tenant, tool, arguments].
Source = list[Any]


class Note(TypedDict, total=False):
    """What one step adds to a conversation. It is sealed as a whole."""

    at: float
    # What it was masked under: a digest of the policy and permissions, then the holder.
    view: str
    # A digest of the purpose and login, to which tokens are bound.
    holder: str
    # The vault entries of its tokens.
    entries: list[Any]
    # Every earlier token of this holder was issued again.
    renewed: bool
    # Texts that we made, by digest.
    produced: dict[str, Source]
    # Turns that we masked. None is one that needed no change.
    masked: dict[str, str | None]
    # Assistant turns by their wording: with None the model's own, and with a plan its rendering.
    claims: list[tuple[str, str | None]]
    marks: list[Mark]
    # Masked messages, by role, for `recall`.
    said: list[tuple[str, str]]
    # Strings that the model gave to the host's tools, each with the words that may be a personal value.
    arguments: dict[str, list[str]]


class Transcript:
    """It keeps masked text, the model's own words and digests only."""

    def __init__(self) -> None:
        self.lock = threading.RLock()
        self.clear()

    def clear(self) -> None:
        self.produced: dict[str, dict[str, Source]] = {}
        self.masked: dict[tuple[str, str], str | None] = {}
        self.claims: dict[str, list[str | None]] = {}
        # Wordings that are one turn's own and another's rendering, or two plans' rendering.
        self.contested: set[str] = set()
        # Wordings that were masked as unverified.
        self.unclaimed: set[str] = set()
        self.marks = Marks()
        self.arguments: dict[str, list[str]] = {}
        # Notes were deleted, so an answer may have been shown that `marks` doesn't know.
        self.has_gaps = False
        # By tenant: the count of notes read, and the last one's id.
        self.read: dict[str, tuple[int, int]] = {}
        self.size = _EMPTY_BYTES
        # By view, then by the `hash` of a turn: what it was masked to, or None if it is unchanged.
        self.settled: dict[str, dict[int, str | None]] = {}
        # By tenant and holder: when the oldest of their tokens was last issued.
        self.issued_at: dict[tuple[str, str], float] = {}

    def add(self, tenant: str, note: Note) -> None:
        view = note.get("view", "")
        for key, source in note.get("produced", {}).items():
            self.produced.setdefault(key, {})[view] = source
        for key, text in note.get("masked", {}).items():
            self.masked.setdefault((view, key), text)
        for wording, plan in note.get("claims", ()):
            claims = self.claims.setdefault(wording, [])
            claims.append(plan)
            if plan != claims[0]:
                self.contested.add(wording)
            if plan != claims[0] or wording in self.unclaimed:
                self.settled.clear()
        self.marks.add(note.get("marks", ()))
        self.arguments |= note.get("arguments", {})
        holder = tenant, note.get("holder", "")
        if note.get("renewed") or (note.get("entries") and holder not in self.issued_at):
            self.issued_at[holder] = note.get("at", 0)


class Transcripts:
    """The conversations that this worker served last."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._kept: OrderedDict[Hashable, tuple[Transcript, int]] = OrderedDict()
        self._size = 0

    def of(self, conversation: Hashable) -> Transcript:
        with self._lock:
            transcript, counted = self._kept.pop(conversation, None) or (Transcript(), 0)
            self._size += transcript.size - counted
            while self._size > _CACHED_BYTES and self._kept:
                self._size -= self._kept.popitem(last=False)[1][1]
            self._kept[conversation] = transcript, transcript.size
            return transcript
