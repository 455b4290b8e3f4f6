"""A typed function as an action: its schema for the model, and its arguments once they are swapped."""

import inspect
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from copy import deepcopy
from types import NoneType, UnionType
from typing import Annotated, Any, NoReturn, Union, get_args, get_origin, get_type_hints

from pydantic import ConfigDict, Field, PydanticUserError, TypeAdapter, create_model
from pydantic_core import to_jsonable_python

from underprompt.answer import PLAN_SCHEMA, Answer
from underprompt.core.arguments import parse_arguments, schema_of
from underprompt.core.errors import SetupError
from underprompt.core.kinds import Kind
from underprompt.core.validation import Closed
from underprompt.core.words import Words
from underprompt.gate.actions.markers import Draft, Marker, NestedMarker, Ref, Token
from underprompt.policy.catalog import Catalog

MAX_MINUTES = 7 * 24 * 60
MAX_TOKENS = 200
_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_]{0,63}")


class _Base(Closed):
    # A parameter may be called `json` or `model_name`, so the fields have names of their own.
    model_config = ConfigDict(populate_by_name=False, allow_inf_nan=False)


class Action:
    def __init__(
        self,
        function: Callable[..., Any],
        catalog: Catalog,
        *,
        approval: bool = True,
        roles: Iterable[str] | None = None,
        minutes: float = 60,
        share_result: bool = False,
    ) -> None:
        self.function = function
        self.name: str = getattr(function, "__name__", "")
        self.description = inspect.getdoc(function) or self.name.replace("_", " ").capitalize()
        self.approval = approval
        self.roles = None if roles is None else [roles] if isinstance(roles, str) else list(roles)
        self.minutes = minutes
        self.share_result = share_result
        # Whether it ran tells the model's own guess from a real value. So the person must decide, and the model not hear.
        self.takes_one_offs = approval and not share_result
        self.markers: dict[str, Marker] = {}
        self._catalog = catalog
        self._types: dict[str, Any] = {}
        if not _NAME.fullmatch(self.name):
            self._fail("its name must be 1 to 64 letters, digits and underscores")
        if not 0 < minutes <= MAX_MINUTES:
            self._fail(f"minutes must be over 0 and at most {MAX_MINUTES:,}")
        if unknown := set(self.roles or ()) - set(catalog.roles):
            self._fail(f"the catalog has no role {min(unknown)}")
        try:
            hints = get_type_hints(function, include_extras=True)
            parameters = inspect.signature(function).parameters.values()
            fields: dict[str, Any] = {
                f"field{at}": self._field(each, hints) for at, each in enumerate(parameters)
            }
            self._model = create_model(self.name, __base__=_Base, **fields)
            self._schema = self._strict(schema_of(self._model))
        except (NameError, PydanticUserError, RecursionError):
            self._fail("a parameter's type is undefined, recursive or not JSON; use plain types")
        except NestedMarker:
            self._fail("a Token, Ref or Draft stands inside a model; make it a parameter")
        self._check_drafts()
        # What the host itself tells the model.
        self.words = set(Words(f"{self.name} {self.description} {self._schema}").words)

    def schema(self) -> dict[str, Any]:
        return deepcopy(self._schema)

    def checked(self, arguments: Mapping[str, Any]) -> dict[str, Any]:
        """The model's arguments as JSON, defaults and all, so that the person sees every one."""
        return parse_arguments(self._model, arguments).model_dump(mode="json", by_alias=True)

    def bound(self, arguments: Mapping[str, Any], swapped: Mapping[str, Any]) -> dict[str, Any]:
        """What the function is called with."""
        parsed = parse_arguments(self._model, arguments)
        values = {str(field.alias): getattr(parsed, name) for name, field in self._model.model_fields.items()}
        for name, value in swapped.items():
            if isinstance(value, Answer):
                values[name] = value if self._types[name] is Answer else value.text
            else:
                # Through JSON, so that a date or a number may be taken as a `str`.
                adapter = TypeAdapter[Any](self._types[name], config=ConfigDict(coerce_numbers_to_str=True))
                values[name] = adapter.validate_python(to_jsonable_python(value))
        return values

    def _fail(self, fault: str) -> NoReturn:
        raise SetupError("invalid_action", f"The action {self.name}: {fault}.")

    def _field(self, parameter: inspect.Parameter, hints: dict[str, Any]) -> tuple[Any, Any]:
        name, hint = parameter.name, hints.get(parameter.name)
        if hint is None or parameter.kind not in (parameter.POSITIONAL_OR_KEYWORD, parameter.KEYWORD_ONLY):
            self._fail(f"{name} must be a named parameter with a type")
        if name == "tenant":
            self._fail("`tenant` is the gate's own argument; rename it")
        default = ... if parameter.default is parameter.empty else parameter.default
        markers, hint_parts = list(_markers(hint)), list(_bare(hint))
        if not markers:
            is_nullable = default is ... and NoneType in hint_parts
            return hint, Field(None if is_nullable else default, alias=name)
        (type_, *others), marker = (each for each in hint_parts if each is not NoneType), markers[0]
        if markers[1:] or others or default not in (..., None):
            self._fail(f"{name} takes one marker and one type, and no default but None")
        self.markers[name], self._types[name] = marker, type_
        taken, description = self._taken(name, marker, type_)
        if default is None or NoneType in hint_parts:
            return taken | None, Field(None, alias=name, description=description)
        return taken, Field(alias=name, description=description)

    def _taken(self, name: str, marker: Marker, type_: Any) -> tuple[Any, str]:
        """The type that the model sends, and how it is described."""
        if isinstance(marker, Draft):
            if type_ not in (str, Answer):
                self._fail(f"{name} is a Draft, so its type is str or Answer")
            return list[dict[str, Any]], (
                f"The message, as parts of a plan. They may name only the own records of `{marker.recipient}`."
            )
        if isinstance(marker, Token):
            if not set(marker.kinds) <= set(Kind) - {Kind.SECRET}:
                self._fail(
                    f"{name} names an unknown kind; use one of: {', '.join(sorted(set(Kind) - {Kind.SECRET}))}"
                )
            description = f"A pseudonym ({' or '.join(f'{kind}_…' for kind in marker.kinds)})"
            description += ", or a value_… that stands for one" * self.takes_one_offs
        else:
            entity = self._catalog.entities.get(marker.entity)
            if not entity or not entity.key:
                self._fail(f"{name} names {marker.entity}, which is no entity with a key")
            if marker.field and (
                marker.field not in entity.fields or entity.fields[marker.field].kind is Kind.SECRET
            ):
                self._fail(f"{name} names {marker.field}, which is a secret or no field of {marker.entity}")
            description = f"A ref of {marker.entity}"
        many = Annotated[list[str], Field(max_length=MAX_TOKENS)]
        is_list = (get_origin(type_) or type_) is list
        return many if is_list else str, f"{description}, copied exactly from a result."

    def _check_drafts(self) -> None:
        for name, marker in self.markers.items():
            if isinstance(marker, Draft):
                to = self._schema["properties"].get(marker.recipient, {})
                if to.get("type") != "string" or marker.recipient not in self.markers:
                    self._fail(f"the recipient of {name} must be a required Token or Ref, and not a list")
                if not self.markers.keys() >= set(marker.exempt):
                    self._fail(f"exempt, in {name}, must list names of Token or Ref parameters")
                parts = self._schema["properties"][name]
                (parts.get("anyOf") or [parts])[0]["items"] = deepcopy(
                    PLAN_SCHEMA["properties"]["parts"]["items"]
                )

    def _strict(self, node: dict[str, Any]) -> dict[str, Any]:
        """As strict modes want it: every object closed, and every key required, with null for one left out."""
        for name, child in node.get("properties", {}).items():
            is_draft = isinstance(self.markers.get(name), Draft)
            child = child if is_draft else self._strict(child)
            if name not in node.get("required", ()):
                described = {"description": child.pop("description")} if "description" in child else {}
                child = {"anyOf": [*child.get("anyOf", [child]), {"type": "null"}], **described}
            node["properties"][name] = child
        for child in (*node.get("anyOf", ()), *([node["items"]] if "items" in node else ())):
            self._strict(child)
        if "properties" in node:
            node.update(required=list(node["properties"]), additionalProperties=False)
        elif node.get("type") == "array" and "items" not in node:
            self._fail("a strict schema has no tuple of fixed length; use a list or a model")
        elif node.get("type") == "object" or not (node.keys() & {"type", "anyOf", "enum"}):
            self._fail("a strict schema has no dict or Any; give each key a parameter")
        return node


def _markers(hint: Any) -> Iterator[Marker]:
    for each in get_args(hint):
        yield from [each] if isinstance(each, Token | Ref | Draft) else _markers(each)


def _bare(hint: Any) -> Iterator[Any]:
    """The types that a hint allows, with no annotations around them."""
    if get_origin(hint) is Annotated:
        yield from _bare(get_args(hint)[0])
    elif get_origin(hint) in (Union, UnionType):
        for option in get_args(hint):
            yield from _bare(option)
    else:
        yield hint
