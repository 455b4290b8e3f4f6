"""Masking the host's own data, as records of an entity or by its keys alone."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

from underprompt.core.audit import AuditEvent, Key
from underprompt.core.kinds import Kind
from underprompt.masking.batch import Batch
from underprompt.masking.nested import NestedMasker, as_container, finish
from underprompt.policy.catalog import REF
from underprompt.policy.patterns import plain
from underprompt.vault.vault import Origin

# The same keys come in every record.
_plain = lru_cache(maxsize=4096)(plain)


class Protector:
    def __init__(self, batch: Batch, may_see: Callable[[str], bool], event: AuditEvent) -> None:
        self._batch = batch
        self._rulebook = batch.text.rulebook
        self._may_see = may_see
        self._event = event

    def protect(self, data: object, entity: str | None) -> Any:
        if entity is None:
            begun = NestedMasker(self._batch, "data", None).walk(data, "", Kind.VALUE, None)
        else:
            begun = self._records(data, entity, 0)
        self._batch.scan()
        return finish(self._batch, begun)

    def _records(self, data: object, entity: str, depth: int) -> Any:
        container = as_container(data, depth)
        if isinstance(container, list):
            return [self._records(item, entity, depth + 1) for item in container]
        if container is None:
            # A bare value where a record belongs is its key.
            return self._ref(entity, [data])
        given = {_plain(str(name)): (str(name), value) for name, value in container.items()}
        return self._record(given, entity, depth)

    def _record(self, given: dict[str, tuple[str, Any]], name: str, depth: int) -> dict[str, Any]:
        """Only what the catalog lists comes out, so an unknown key is invisible."""
        catalog = self._rulebook.catalog
        entity = catalog.entities[name]
        key_values = [given.get(_plain(column), ("", None))[1] for column in entity.key]
        ref, key = self._ref(name, key_values), _key(key_values)
        record: dict[str, Any] = {REF: ref} if ref else {}
        for field in self._rulebook.fields(name).values():
            if (
                not (found := given.get(_plain(field.name)))
                or field.is_ref_only
                or entity.json_root(field.name)
            ):
                continue
            masker = NestedMasker(self._batch, name, Origin(name, field.name, key))
            masked = masker.walk(found[1], field.name, field.kind, field.treatment, depth + 1)
            if not field.is_dropped:
                record[found[0]] = masked
        for relation_name, relation in self._rulebook.relations(name).items():
            if not self._may_see(relation.to):
                continue
            if _plain(relation_name) in given:
                spelling, value = given[_plain(relation_name)]
                record[spelling] = self._records(value, relation.to, depth + 1)
            elif not relation.references and all(_plain(column) in given for column in relation.columns):
                record[relation_name] = self._ref(
                    relation.to, [given[_plain(column)][1] for column in relation.columns]
                )
        for relation_name, (other, back) in catalog.to_many[name].items():
            if (
                _plain(relation_name) in given
                and self._may_see(other)
                and back in self._rulebook.relations(other)
            ):
                spelling, value = given[_plain(relation_name)]
                record[spelling] = self._records(value, other, depth + 1)
        return record

    def _ref(self, entity: str, values: list[Any]) -> str | None:
        key = _key(values)
        if key is None or len(key) != len(self._rulebook.catalog.entities[entity].key):
            return None
        self._event.saw(entity, [key])
        return self._batch.text.vault.refs(entity, [key])[0]


def _key(values: list[Any]) -> Key | None:
    return tuple(map(str, values)) if values and None not in values else None
