"""Reads a host's database and drafts its catalog."""

from underprompt.postgres.discovery.columns import Classifier
from underprompt.postgres.discovery.draft import Draft, draft_catalog
from underprompt.postgres.discovery.samples import sample_table
from underprompt.postgres.discovery.schema import Schema, Table, TableId, inspect_schema
from underprompt.postgres.discovery.tables import why_never_an_entity
from underprompt.postgres.discovery.verdict import Verdict

__all__ = [
    "Classifier",
    "Draft",
    "Schema",
    "Table",
    "TableId",
    "Verdict",
    "draft_catalog",
    "inspect_schema",
    "sample_table",
    "why_never_an_entity",
]
