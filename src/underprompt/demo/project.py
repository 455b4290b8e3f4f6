"""The sample business as a user would set it up: a server, `init`, then `apply`."""

from collections.abc import Generator
from contextlib import contextmanager
from importlib.resources import files
from pathlib import Path
from typing import Annotated

from underprompt.core.principal import Principal
from underprompt.demo import scripted
from underprompt.gate.actions.markers import Draft, Ref, Token
from underprompt.gate.gate import Gate
from underprompt.policy.catalog_writer import to_toml
from underprompt.policy.config import CONFIG_NAME
from underprompt.postgres.credentials import Credentials
from underprompt.postgres.discovery import draft_catalog
from underprompt.postgres.embedded import EmbeddedPostgres, run_script
from underprompt.postgres.embedded.process import scratch_folder
from underprompt.postgres.setup import install

BUSINESS = files("underprompt.demo") / "business.sql"
TENANT = "contact.organisation_id"
OWNER = Principal("luis", tenant="1", roles=["owner"], timezone="Europe/Madrid")
_MEMBER = Principal("ana", tenant="1", roles=["member"])
_MORNING = (
    (_MEMBER, "Who owes us the most?"),
    (_MEMBER, "Whose phone starts with 655?"),
    (_MEMBER, "What does María López owe?"),
    (OWNER, "Remember that María López pays by transfer."),
    (OWNER, "Send María López a reminder."),
)


def send_reminder(
    to: Annotated[str, Token("email")],
    invoice: Annotated[int, Ref("invoice")],
    body: Annotated[str, Draft(recipient="to")],
) -> None:
    """Mails a customer about an unpaid invoice."""
    print(f"Approved: a reminder of {len(body)} characters about invoice {invoice}. The demo sends no mail.")


def start_the_day(gate: Gate) -> None:
    """A few questions, so that the log, the approvals and the memories have something to show."""
    for number, (person, question) in enumerate(_MORNING):
        with gate.session(person, conversation=f"morning {number}", channel="demo") as session:
            scripted.take_turn(session, question)


@contextmanager
def demo_gate() -> Generator[tuple[Gate, Path]]:
    """With the folder of its catalog and secrets. Nothing is left behind but the download of PostgreSQL."""
    with EmbeddedPostgres() as server, scratch_folder() as (folder, _):
        dsn = server.dsn()
        run_script(dsn, BUSINESS.read_text("utf-8"))
        catalog = draft_catalog(dsn, TENANT).catalog
        (folder / CONFIG_NAME).write_text(to_toml(catalog), "utf-8")
        install.apply(dsn, catalog, Credentials(folder), rls=True)
        with Gate.from_config(folder / CONFIG_NAME) as gate:
            gate.action(minutes=24 * 60)(send_reminder)
            yield gate, folder
