"""The sample invoicing business."""

from importlib.resources import files

from underprompt.postgres.embedded import run_script


def load(dsn: str) -> None:
    """Creates and fills its tables in an empty database, as one transaction."""
    run_script(dsn, files("underprompt.demo").joinpath("business.sql").read_text("utf-8"))
