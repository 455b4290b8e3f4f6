"""A catalog as TOML that a person can review: one line a field, with no defaults."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any, cast

from underprompt.policy.catalog import Catalog

_BARE_KEY = re.compile(r"[A-Za-z0-9_-]+")
_LINE_WIDTH = 100
_HEADER = """\
# The catalog: all that the model may reach. A table or column that isn't listed is invisible.
# A field with a `kind` is hidden. Any other string is scanned, unless it is `public`.
# After an edit, run `underprompt apply`."""


def _string(text: str) -> str:
    # JSON's escapes are TOML's, but JSON leaves DEL as it is.
    return json.dumps(text, ensure_ascii=False).replace("\x7f", "\\u007f")


def _key(name: str) -> str:
    return name if _BARE_KEY.fullmatch(name) else _string(name)


def _inline(value: Any) -> str:
    if isinstance(value, dict):
        pairs = ", ".join(f"{_key(k)} = {_inline(v)}" for k, v in cast("dict[str, Any]", value).items())
        return f"{{ {pairs} }}" if pairs else "{}"
    if isinstance(value, list):
        return f"[{', '.join(map(_inline, cast('list[Any]', value)))}]"
    return _string(value) if isinstance(value, str) else json.dumps(value)


def _settings(settings: Mapping[str, Any], reasons: Mapping[str, str] | None = None) -> Iterator[str]:
    for name, value in settings.items():
        line = f"{_key(name)} = {_inline(value)}"
        notes = (reasons or {}) if name == "left_out" else {}
        if isinstance(value, list) and (notes or len(line) > _LINE_WIDTH):
            yield f"{_key(name)} = ["
            for item in cast("list[str]", value):
                note = f"  # {_string(notes[item])[1:-1]}" if item in notes else ""
                yield f"  {_inline(item)},{note}"
            yield "]"
        else:
            yield line


def _entity(name: str, entity: dict[str, Any], reasons: Mapping[str, str] | None) -> Iterator[str]:
    sections = {section: entity.pop(section, None) for section in ("fields", "relations")}
    yield f"\n[entities.{_key(name)}]"
    yield from _settings(entity, reasons)
    for section, members in sections.items():
        if members:
            yield f"[entities.{_key(name)}.{section}]"
            yield from _settings(members)


def to_toml(
    catalog: Catalog,
    left_out_tables: Mapping[str, str] | None = None,
    left_out_columns: Mapping[str, Mapping[str, str]] | None = None,
) -> str:
    """The two mappings give reasons, which are written as comments."""
    data = catalog.model_dump(mode="json", by_alias=True, exclude_defaults=True)
    entities, roles = data.pop("entities", {}), data.pop("roles", {})
    sections = {name: data.pop(name) for name in list(data) if isinstance(data[name], dict)}
    lines = [_HEADER, *_settings({"format": catalog.format, **data}, left_out_tables)]
    for name, settings in sections.items():
        lines += [f"\n[{name}]", *_settings(settings)]
    for name, role in roles.items():
        lines += [f"\n[roles.{_key(name)}]", *_settings(role)]
    for name, entity in entities.items():
        for field in entity.get("fields", {}).values():
            if "kind" not in field:
                field.setdefault("type", "text")  # `notes = {}` would say too little.
        lines += _entity(name, entity, (left_out_columns or {}).get(name))
    return "\n".join(lines) + "\n"
