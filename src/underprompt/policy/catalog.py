"""The catalog: the entities of the host's database, as `underprompt.toml` lists them."""

from __future__ import annotations

from enum import StrEnum
from functools import cached_property
from typing import Literal, NamedTuple, Self

from pydantic import Field as Setting
from pydantic import field_validator, model_validator

from underprompt.core.countries import country_code
from underprompt.core.kinds import Kind
from underprompt.core.validation import Closed
from underprompt.policy.roles import Role

# The key under which every row carries its own token.
REF = "ref"
# PostgreSQL cuts a longer name short.
MAX_NAME_BYTES = 63


class FieldType(StrEnum):
    TEXT = "text"
    LABEL = "label"
    INTEGER = "integer"
    DECIMAL = "decimal"
    FLOAT = "float"
    BOOLEAN = "boolean"
    DATE = "date"
    TIMESTAMP = "timestamp"
    TIMESTAMPTZ = "timestamptz"
    TIME = "time"
    INTERVAL = "interval"
    UUID = "uuid"
    # JSON and arrays alike.
    JSON = "json"


STRINGS = frozenset({FieldType.TEXT, FieldType.LABEL})
NUMBERS = frozenset({FieldType.INTEGER, FieldType.DECIMAL, FieldType.FLOAT})
DATES = frozenset({FieldType.DATE, FieldType.TIMESTAMP, FieldType.TIMESTAMPTZ})


class Money(Closed):
    # The column holds the amount times 10^scale: 2 for cents.
    scale: int = Setting(default=0, ge=0, le=9)
    currency: str | None = Setting(default=None, pattern="^[A-Z]{3}$")
    # Or the field that holds each row's currency: `currency`, or `invoice.currency`.
    currency_field: str | None = None


class Field(Closed):
    """A column, a computed value, or a path inside a JSON field (named `profile.phone`)."""

    type: FieldType = FieldType.TEXT
    kind: Kind | None = None
    # The column, where the field can't have its name: one with a dot, or `ref`.
    column: str | None = None
    description: str | None = None
    # A `timestamp` that holds UTC, as Rails and Prisma write it.
    utc: bool = False
    public: bool = False
    # A value that is wholly a place's name is public, and any other is scanned.
    place: bool = False
    visible: bool = False
    last_four: bool | None = None
    money: Money | None = None
    sql: str | None = None
    uses: tuple[str, ...] = ()

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if self.public and self.kind not in (None, Kind.COMPANY_TAX_ID):
            raise ValueError("a field with a kind can't be public; remove one of the two")
        if self.place and (self.kind or self.type not in STRINGS):
            raise ValueError('place needs a string with no kind; remove it, or set type = "label"')
        if self.money and self.type not in NUMBERS:
            raise ValueError('money needs a number; set type = "decimal" or "integer"')
        if self.sql and not self.uses:
            raise ValueError("a computed field needs `uses`, the columns that its sql reads")
        return self

    @property
    def is_cut(self) -> bool:
        """Whether the reader's view holds only the last four characters."""
        return self.kind is Kind.CARD if self.last_four is None else self.last_four


class Relation(Closed):
    """A foreign key. `references` defaults to the other entity's key."""

    to: str
    columns: tuple[str, ...] = Setting(min_length=1)
    references: tuple[str, ...] = ()


class Entity(Closed):
    """A table or view. Its route to a tenant is one of the three `tenant_` settings, or it is `shared`."""

    table: str | None = None
    schema_name: str = Setting(default="public", alias="schema")
    description: str | None = None
    person: bool = False
    key: tuple[str, ...] = ()
    where: str | None = None
    tenant_column: str | None = None
    # A to-one relation: a row belongs to the tenant of the row that it points at.
    tenant_via: str | None = None
    # `entity.relation`s: a row belongs to the tenants of the rows that point at it.
    tenant_from: tuple[str, ...] = ()
    shared: bool = False
    # A to-one relation whose target's `where` hides this row too, as the route's does: a deleted invoice's lines.
    part_of: str | None = None
    # A trigger queues its writes, so that an index needn't scan a large table to find them.
    count_writes: bool = False
    fields: dict[str, Field] = {}
    relations: dict[str, Relation] = {}
    # Columns that were reviewed and stay invisible.
    left_out: tuple[str, ...] = ()

    def json_root(self, field: str) -> str | None:
        """The JSON field that `field` is a path into, if it is one."""
        root, dot, _ = field.partition(".")
        return root if dot and root in self.fields and self.fields[root].type is FieldType.JSON else None

    def is_secret(self, field: str) -> bool:
        """Whether it is a secret, or a path into one."""
        return Kind.SECRET in (self.fields[field].kind, self.fields[self.json_root(field) or field].kind)


class ToMany(NamedTuple):
    """The reverse of `entity`'s to-one `relation`."""

    entity: str
    relation: str


class Database(Closed):
    """Where the database is. A DSN here holds no user or password."""

    dsn: str = ""
    replica_dsn: str | None = None
    pool_size: int = Setting(default=8, ge=1, le=500)


class Limits(Closed):
    statement_seconds: float = Setting(default=5, gt=0, le=600)
    rows_per_request: int = Setting(default=2_000, ge=1)
    calls_per_request: int = Setting(default=100, ge=1)
    conversation_minutes: float = Setting(default=60, gt=0)
    export_rows: int = Setting(default=10_000, ge=1)
    history_days: float = Setting(default=30, gt=0, le=36_500)
    memory_days: float = Setting(default=365, gt=0, le=36_500)
    log_days: int = Setting(default=180, ge=7, le=36_500)


class Text(Closed):
    """How text is scanned. `region` is the country whose phone numbers are written without a prefix."""

    region: str | None = None
    ner: bool = False

    @field_validator("region")
    @classmethod
    def _is_a_country(cls, region: str | None) -> str | None:
        return region and country_code(region)


class Catalog(Closed):
    format: Literal[1] = 1
    database: Database = Database()
    # `table.column`, as given to `init`. None for a single-tenant database.
    tenant: str | None = None
    limits: Limits = Limits()
    text: Text = Text()
    entities: dict[str, Entity] = {}
    roles: dict[str, Role] = {}
    # Tables that were reviewed and stay invisible.
    left_out: tuple[str, ...] = ()

    def references(self, relation: Relation) -> tuple[str, ...]:
        return relation.references or self.entities[relation.to].key

    def owners(self, name: str) -> set[str]:
        """The entities whose rows decide whether a row of this one is in a tenant's view."""
        entity = self.entities[name]
        parents = {
            entity.relations[relation].to for relation in (entity.tenant_via, entity.part_of) if relation
        }
        return parents | {route.partition(".")[0] for route in entity.tenant_from}

    def used_field(self, entity: str, use: str) -> tuple[str, str] | None:
        """The entity and field that an entry of `uses` names: `total`, or `payment.amount`."""
        if use in self.entities[entity].fields:
            return entity, use
        other, _, field = use.partition(".")
        return (other, field) if other in self.entities and field in self.entities[other].fields else None

    @cached_property
    def link_columns(self) -> dict[str, list[str]]:
        """Each entity's columns that keys, relations and roles compare."""
        found = {name: set(entity.key) for name, entity in self.entities.items()}
        for name, entity in self.entities.items():
            for relation in entity.relations.values():
                found[name].update(relation.columns)
                found[relation.to].update(relation.references)
            for role in self.roles.values():
                found[name].update(role.rows.get(name, ()))
        return {name: sorted(columns) for name, columns in found.items()}

    @cached_property
    def to_many(self) -> dict[str, dict[str, ToMany]]:
        """Each entity's to-many relations: the other entity's name, or `film_by_language` if it has two."""
        found: dict[str, dict[str, ToMany]] = {name: {} for name in self.entities}
        for name, entity in self.entities.items():
            targets = [relation.to for relation in entity.relations.values()]
            for relation_name, relation in entity.relations.items():
                target = self.entities[relation.to]
                taken = targets.count(relation.to) > 1 or name in target.relations or name in target.fields
                found[relation.to][f"{name}_by_{relation_name}" if taken else name] = ToMany(
                    name, relation_name
                )
        return found
