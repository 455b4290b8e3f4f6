"""Installing a schema under a catalog that was written by hand."""

import tomllib
from contextlib import contextmanager

from tests.fixtures import installed
from underprompt.policy.catalog import Catalog
from underprompt.policy.catalog_writer import to_toml


@contextmanager
def installed_as_written(server, folder, sql, toml):
    written = tomllib.loads(toml)
    with installed(server, folder, sql, written.get("tenant")) as project:
        catalog = Catalog.model_validate(written | {"database": project.gate.catalog.database})
        project.config.write_text(to_toml(catalog))
        project.apply()
        yield project
