"""Which fields hold known values, how a row gives them up, and what each gets under a rulebook."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from hashlib import blake2s
from typing import Any, NamedTuple, cast

from underprompt.core.kinds import Kind
from underprompt.detect import kind_of_label
from underprompt.masking.nested import MAX_DEPTH
from underprompt.masking.nets.known import Hidden
from underprompt.policy.catalog import STRINGS, FieldType
from underprompt.policy.patterns import parse_pattern, plain
from underprompt.policy.rulebook import Rulebook, RuledField
from underprompt.policy.rules import Rule
from underprompt.policy.treatment import PSEUDONYMIZE, Treatment, strictest

_HIDDEN_BY_RULE_ONLY = (Kind.VALUE, Kind.COMPANY_TAX_ID)


class Part(NamedTuple):
    """A part of the index. Each entity has one that no policy affects, and one for each `field` that rules hide.

    The `rules` are those that may hide a path in a JSON field.
    """

    entity: str
    field: str | None = None
    rules: tuple[Rule, ...] = ()


@lru_cache(maxsize=16_384)
def site_of(entity: str, field: str, labelled: Kind | None = None, ruled: Treatment | None = None) -> int:
    """Inside JSON, a value is also told apart by the kind that its key names and the rule on its path."""
    name = "\0".join(map(str, (entity, field, labelled, *(ruled or ()))))
    return int.from_bytes(blake2s(name.encode(), digest_size=7).digest()) + 1


def _is_text_key(rulebook: Rulebook, field: RuledField) -> bool:
    entity, column = rulebook.catalog.entities[field.entity], field.spec.column or field.name
    is_own = column in entity.key and not any(column in each.columns for each in entity.relations.values())
    return is_own and field.is_ref_only and field.spec.type in STRINGS and not field.spec.public


def _is_always_indexed(rulebook: Rulebook, field: RuledField) -> bool:
    spec = field.spec
    if spec.type is FieldType.JSON:
        return not spec.public
    if field.kind in _HIDDEN_BY_RULE_ONLY:
        return spec.is_cut or _is_text_key(rulebook, field)
    return spec.type in STRINGS or (spec.kind is not None and spec.type is not FieldType.BOOLEAN)


def fields_of(rulebook: Rulebook, part: Part) -> list[RuledField]:
    fields = rulebook.fields(part.entity)
    if part.field:
        return [fields[part.field]]
    return [field for field in fields.values() if _is_always_indexed(rulebook, field)]


def parts_of(rulebook: Rulebook) -> Iterator[Part]:
    for entity in rulebook.catalog.entities:
        if fields_of(rulebook, Part(entity)):
            yield Part(entity)
        for name, field in rulebook.fields(entity).items():
            if field.spec.type is FieldType.JSON:
                if rules := tuple(rule for rule in rulebook.policy.rules if _may_reach(rule, field)):
                    yield Part(entity, name, rules)
            elif field.treatment and field.spec.type in STRINGS and not _is_always_indexed(rulebook, field):
                yield Part(entity, name)


def _may_reach(rule: Rule, field: RuledField) -> bool:
    """Whether the rule could name this JSON field or a path in it. Keys come from the data, so it can't be sure."""
    if parse_pattern(rule.pattern).kind:
        return False
    fixed = plain(rule.pattern).replace("[]", "").partition("*")[0]
    path = plain(f"{field.entity}.{field.name}")
    return "." not in rule.pattern or path.startswith(fixed) or fixed.startswith(path)


def hidden_sites(rulebook: Rulebook) -> Hidden:
    by_rule = {None, *(rule.treatment for rule in rulebook.policy.rules)}
    found: dict[int, tuple[Kind, Treatment]] = {}
    for entity in rulebook.catalog.entities:
        for name, field in rulebook.fields(entity).items():
            own = field.treatment or (PSEUDONYMIZE if _is_text_key(rulebook, field) else None)
            is_json = field.spec.type is FieldType.JSON
            for labelled in (None, *Kind) if is_json else (None,):
                by_kind = rulebook.for_kind(labelled) if labelled else None
                for ruled in by_rule if is_json else (None,):
                    if treatment := strictest((own, ruled, by_kind)):
                        found[site_of(entity, name, labelled, ruled)] = labelled or field.kind, treatment
    return found


class RowReader:
    """Turns the values of `fields` into (site, kind, text). The rulebook holds the part's own rules and no others."""

    def __init__(self, rulebook: Rulebook, part: Part, fields: Sequence[RuledField]) -> None:
        self._rulebook = rulebook
        self._part = part
        self._fields = [(field, site_of(field.entity, field.name)) for field in fields]
        self._listed = rulebook.fields(part.entity)

    def values(self, row: Sequence[Any]) -> Iterator[tuple[int, Kind, str]]:
        for (field, site), value in zip(self._fields, row, strict=False):
            if field.spec.type is FieldType.JSON:
                yield from self._leaves(value, field.name, field, None, 0)
            elif value:
                yield site, field.kind, str(value)

    def _leaves(
        self, value: object, path: str, field: RuledField, labelled: Kind | None, depth: int
    ) -> Iterator[tuple[int, Kind, str]]:
        if depth > MAX_DEPTH or value is None or isinstance(value, bool):
            return
        if isinstance(value, list):
            for item in cast(list[object], value):
                yield from self._leaves(item, path, field, labelled, depth + 1)
        elif isinstance(value, dict):
            for key, item in cast(dict[str, object], value).items():
                if listed := self._listed.get(inner := f"{path}.{key}"):
                    yield from self._leaves(item, inner, listed, None, depth + 1)
                else:
                    yield from self._leaves(item, inner, field, kind_of_label(key) or labelled, depth + 1)
        else:
            kind = labelled or field.kind
            ruled = self._rulebook.at(field.entity, path, None) if self._part.rules else None
            if ruled or (not self._part.rules and kind is not Kind.VALUE):
                is_json = field.spec.type is FieldType.JSON
                parts = (labelled, ruled) if is_json else ()
                yield site_of(field.entity, field.name, *parts), kind, str(value)
