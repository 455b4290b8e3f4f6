"""The views that indexes follow: the reader's fields, each row's bucket and version, and digests of what it can't see."""

from collections.abc import Iterator

from underprompt.policy.catalog import Catalog, Entity
from underprompt.postgres.connections.connect import Connection
from underprompt.postgres.feeds.write_queue import BUCKETS, PLAIN_TYPES, bucket_sql, trigger_statements
from underprompt.postgres.names import quoted, view_name
from underprompt.postgres.setup.views import HostColumns, Views, table_alias, table_name

# A withheld value gives this many letters to a digest of two bytes, which says where in a text to try it.
WITHHELD_HEAD = 4

_HAS_XMIN = "SELECT relkind IN ('r', 'm', 'p') FROM pg_class WHERE oid = %s::regclass"
# These three spell a value as `core.normalise.squeeze` does.
_ASCII_SEPARATORS = r"\x01-\x2f\x3a-\x60\x7b-\x7f"
_OTHER_SEPARATORS = r"\x80-\xbf\u0300-\u036f\u2000-\u2bff"
_PLAIN_LETTERS = "replace(translate({}, 'øłđðı', 'olddi'), 'ß', 'ss')"


def change_view(entity: str) -> str:
    return view_name("reader", f"#{entity}")


def is_withheld(entity: Entity, name: str) -> bool:
    """Whether the reader's view lacks the field's whole value."""
    return entity.is_secret(name) or entity.fields[name].is_cut


def key_column(place: int) -> str:
    """A part of the key, in a type that the host's index serves."""
    return quoted(f"#key {place}")


def digests_column(entity: Entity, name: str) -> str:
    return quoted(f"#digests {list(entity.fields).index(name)}")


def change_view_statements(connection: Connection, catalog: Catalog, columns: HostColumns) -> Iterator[str]:
    """They go in the reader's schema, and share its grants and its scope."""
    views = Views(catalog, columns)
    is_unicode = connection.info.parameter_status("server_encoding") == "UTF8"
    for name, entity in catalog.entities.items():
        values = dict(_values(views, name, entity, is_unicode))
        content = f"hashtextextended(ROW({', '.join(values.values())})::text, 0)"
        hashed = [
            quoted(column) + ("" if columns[name][column].base_type in PLAIN_TYPES else "::text")
            for column in entity.key
        ]
        (has_xmin,) = connection.execute(_HAS_XMIN, [table_name(name, entity)]).fetchone() or (False,)
        xmin = f"{table_alias(name, entity)}.xmin" if has_xmin and hashed else None
        key = [f"{quoted(column)}::text" for column in entity.key] or [f"{content}::text"]
        values |= {
            '"#key"': f"ARRAY[{', '.join(key)}]",
            '"#bucket"': bucket_sql(hashed) if hashed else f"({content} & {BUCKETS - 1})::int",
            '"#xmin"': xmin or "NULL::xid",
            '"#version"': f"hash_record_extended(ROW({', '.join([*hashed, xmin or content])}), 0)",
        }
        values |= {key_column(place): sql for place, sql in enumerate(hashed)}
        selected = ", ".join(f"{sql} AS {column}" for column, sql in values.items())
        view = f"CREATE VIEW {change_view(name)} AS SELECT {selected}\n{views.scoped_rows(name)}"
        triggers = trigger_statements(connection, catalog, columns, name) if entity.count_writes else ()
        yield ";\n".join((view, *triggers))


def _values(views: Views, name: str, entity: Entity, is_unicode: bool) -> Iterator[tuple[str, str]]:
    for field in entity.fields:
        if not entity.is_secret(field):
            yield quoted(field), views.field(name, field, cut=True)
        if is_withheld(entity, field):
            yield digests_column(entity, field), _digests(views.field(name, field, cut=False), is_unicode)


def _digests(value: str, is_unicode: bool) -> str:
    """For each string or number in the value: its length, two bytes for its head, and its keyed digest."""
    text = "(\"#leaf\" #>> '{}')"
    if is_unicode:
        folded, separators = _PLAIN_LETTERS.format(f"lower(normalize({text}, NFKD))"), _OTHER_SEPARATORS
    else:
        folded, separators = f"lower({text})", ""
    keyed = "sha256((SELECT key FROM underprompt.digest_key) || convert_to({}, 'UTF8'))"
    head = keyed.format(f"left(letters, {WITHHELD_HEAD})")
    return f"""ARRAY(
  SELECT int4send(length(letters)) || substr({head}, 1, 2) || {keyed.format("letters")} FROM (
    SELECT regexp_replace({folded}, '[{_ASCII_SEPARATORS}{separators}]', '', 'g') AS letters
    FROM jsonb_path_query(to_jsonb({value}), 'strict $.**') AS "#leaf"
    WHERE jsonb_typeof("#leaf") IN ('string', 'number') OFFSET 0
  ) leaves WHERE length(letters) >= {WITHHELD_HEAD})"""
