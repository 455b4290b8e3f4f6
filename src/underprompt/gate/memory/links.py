"""What a stored text's tokens stood for, and the tokens that those things have today."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any, NamedTuple

from underprompt.core.errors import Refusal, unknown_token
from underprompt.core.kinds import Kind
from underprompt.core.messages import placeholder
from underprompt.core.normalise import speller
from underprompt.core.tokens import prefix_of
from underprompt.gate.memory.owners import Owner, owners_of
from underprompt.gate.request import Request
from underprompt.gate.reveal.pseudonyms import rows_now, value_in, values_of
from underprompt.policy.treatment import PSEUDONYMIZE, strictest
from underprompt.vault.vault import Entry, Origin

_MAX_ORIGINS = 5
# A value that more records share points at none of them.
_MAX_OWNERS = 50


class Link(NamedTuple):
    """A record, or with a `kind` a value, which is known again by its `fingerprint`."""

    kind: Kind | None
    fingerprint: str
    origins: Sequence[Entry]
    # Whose it was, if it is kept as text. Only erasure asks, when their row may be gone.
    owners: Sequence[Owner] = ()

    def stored(self) -> list[Any]:
        origins = [(each.entity, each.field, each.key, each.held) for each in self.origins]
        return [self.kind, self.fingerprint, origins, self.owners]

    @classmethod
    def restored(cls, stored: Sequence[Any]) -> "Link":
        kind, fingerprint, origins, owners = stored
        sort = "pseudonym" if kind else "ref"
        entries = [
            Entry(sort, entity, field, key and tuple(key), held) for entity, field, key, held in origins
        ]
        return cls(
            kind and Kind(kind), fingerprint, entries, [(entity, tuple(key)) for entity, key in owners]
        )


def fingerprint(request: Request, kind: Kind, value: str) -> str:
    return request.state.keyring.derive("memory value", kind, speller(kind)(value))[:16].hex()


def links_of(request: Request, tokens: Collection[str]) -> dict[str, Link]:
    found = request.look_up(tokens)
    if any(entries[0].sort == "result" for entries in found.values()):
        raise Refusal("invalid_arguments", "A result token can't be kept. Use words, refs and pseudonyms.")
    values = values_of(request, {token: each for token, each in found.items() if each[0].sort == "pseudonym"})
    links: dict[str, Link] = {}
    for token in tokens:
        entries = found.get(token)
        if entries and (first := entries[0]).sort == "ref":
            links[token] = Link(None, repr((first.entity, first.key)), [first])
        elif entries and token in values:
            kind = Kind(prefix_of(token))
            # Where a record has the value, the value itself needn't be kept.
            in_records = {(each.entity, each.field, each.key): each for each in entries if each.key}
            origins = list(in_records.values())[:_MAX_ORIGINS] or entries[:1]
            is_text = any(isinstance(origin.held, str) for origin in origins)
            owners = list(owners_of(request, kind, values[token])) if is_text else []
            owners = owners if len(owners) <= _MAX_OWNERS else []
            links[token] = Link(kind, fingerprint(request, kind, values[token]), origins, owners)
        else:
            raise unknown_token()
    return links


class Today:
    """Links as they stand now, read in one statement for each entity."""

    def __init__(self, request: Request, links: Iterable[Link]) -> None:
        self._request = request
        self._rows = rows_now(request, (origin for link in links for origin in link.origins))

    def _readable(self, link: Link) -> list[Entry]:
        return [
            origin
            for origin in link.origins
            if (origin.entity, origin.key) in self._rows
            or (origin.key is None and (origin.entity is None or self._request.sight.sees(origin.entity)))
        ]

    def reaches(self, link: Link) -> bool:
        """False once its records are deleted, excluded or not this person's to read."""
        return not link.origins or bool(self._readable(link))

    def held(self, link: Link) -> list[tuple[Entry, str]]:
        """The origins that still have a link's value, each with its spelling of it."""
        found: list[tuple[Entry, str]] = []
        for origin in self._readable(link):
            value = value_in(origin, self._rows.get((origin.entity, origin.key), {}).get(origin.field))
            if link.kind and fingerprint(self._request, link.kind, value) == link.fingerprint:
                found.append((origin, value))
        return found

    def for_model(self, link: Link) -> str:
        """A fresh token, or a placeholder for a value that has changed or is now hidden more."""
        vault, kind = self._request.vault, link.kind
        if kind is None:
            return vault.refs(link.origins[0].entity or "", [link.origins[0].key or ()])[0]
        token = placeholder(kind, self._request.principal.locale)
        for origin, value in self.held(link):
            if self._has_pseudonyms(kind, origin):
                token = vault.pseudonyms_of(kind, [value])[0]
                place = Origin(origin.entity, origin.field or "", origin.key) if origin.entity else None
                if place and origin.key and origin.held is None:
                    vault.issue_column([token], place.entity, place.field, [origin.key])
                else:
                    vault.issue(token, place, origin.held)
        return token

    def _has_pseudonyms(self, kind: Kind, origin: Entry) -> bool:
        rulebook = self._request.sight.rulebook
        rules = [PSEUDONYMIZE, None if origin.held is None else rulebook.for_kind(kind)]
        if origin.entity and origin.field:
            fields = self._request.sight.fields(origin.entity)
            if not (field := fields.get(origin.field) or fields.get(origin.field.partition(".")[0])):
                return False
            rules += field.treatment, rulebook.at(origin.entity, origin.field, None)
        return strictest(rules) == PSEUDONYMIZE
