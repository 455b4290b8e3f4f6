"""Which tables are never entities, and which rows of the others are deleted."""

import re

from psycopg import sql

from underprompt.policy.catalog import DATES, FieldType
from underprompt.postgres.discovery import vocabulary as words
from underprompt.postgres.discovery.schema import Schema, Table
from underprompt.postgres.discovery.words import Words, stems_of

_FRAMEWORK_SCHEMAS = re.compile(
    r"supabase_.*|realtime|pgsodium.*|_timescaledb.*|hdb_.*|pgboss|graphile_worker|drizzle|hangfire|sqitch"
)
_FRAMEWORK_TABLES = re.compile(
    r"""(?ix) .*migrations?(_lock|_?history|_versions)? | alembic_version | flyway_schema_history
    | databasechangelog(lock)? | sequelizemeta | goose_db_version | ar_internal_metadata | typeorm_metadata
    | django_.* | auth_(group|permission|group_permissions) | .*_user_(groups|user_permissions)
    | (authtoken|oauth2?|socialaccount|social_auth|token_blacklist|celery|reversion|auditlog)_.*
    | (active_storage|action_mailbox|solid_queue|solid_cache|solid_cable|oban|que|qrtz|flipper)_.*
    | (delayed|good|failed)_jobs? | good_job_.* | cache(_locks)? | password_resets? | friendly_id_slugs
    | .*_(api|auth|access|refresh)(token|key)"""
)
_CREDENTIALS = Words("token api_key access_key credential secret otp authenticator passkey")
_SESSIONS = Words("session sesion")
_SESSION_COLUMNS = Words("token data payload sess expires expire expiry user_agent ip")
_RECORDS = Words("record history entry line item note result run detail")
_DELETED = Words(
    "deleted delete discarded removed trashed", "eliminado eliminada eliminacion borrado borrada"
)
_YES = "'y', 'yes', 's', 'si', 'sí', 't', 'true', '1'"
_DELETION_FILLERS = Words("at on is date time soft utc flag", "en el es esta fecha logico")
# OAuth accounts, and the change logs that copy every column of other tables.
_TELLING_COLUMNS = (
    {"provideraccountid"},
    {"item_type", "whodunnit"},
    {"audited_changes"},
    {"history_id", "history_type"},
)


def why_never_an_entity(table: Table) -> str | None:
    name = table.id.name
    columns = {column.lower() for column in table.columns}
    if not table.readable:
        return "this role can't read it"
    if table.runs_as_caller:
        return "a view with security_invoker, which can't work behind ours"
    is_named = _FRAMEWORK_SCHEMAS.fullmatch(table.id.schema) or _FRAMEWORK_TABLES.fullmatch(name)
    if is_named or any(telling <= columns for telling in _TELLING_COLUMNS):
        return "a framework's own table"
    if _CREDENTIALS.ends(name) or (_SESSIONS.ends(name) and any(map(_SESSION_COLUMNS.within, table.columns))):
        return "holds logins or tokens"
    for topic, telling in words.SENSITIVE_TABLES.items():
        if telling.heads(name) or (telling.starts(name) and _RECORDS.ends(name)):
            return f"may be personal: {topic}"
    return None


def writes_utc(schema: Schema) -> bool:
    """Rails, Prisma and Ecto keep UTC in `timestamp` columns."""
    return any(
        table.name in ("ar_internal_metadata", "schema_migrations", "_prisma_migrations") for table in schema
    )


def live_rows(table: Table) -> str | None:
    """The condition that leaves out soft-deleted rows."""
    conditions: list[str] = []
    for name, column in table.columns.items():
        telling = [word for word in stems_of(name) if not _DELETION_FILLERS.has(word)]
        if len(telling) != 1 or not _DELETED.has(telling[0]):
            continue
        quoted = name if re.fullmatch("[a-z_]+", name) else sql.Identifier(name).as_string()
        if column.type in DATES and not column.not_null:
            conditions.append(f"{quoted} IS NULL")
        elif column.type is FieldType.BOOLEAN:
            conditions.append(f"{quoted} IS NOT TRUE")
        elif column.type in (FieldType.TEXT, FieldType.LABEL):
            conditions.append(f"lower(coalesce({quoted}::text, '')) NOT IN ({_YES})")
        elif column.type is FieldType.INTEGER:
            conditions.append(f"coalesce({quoted}, 0) = 0")
    return " AND ".join(conditions) or None
