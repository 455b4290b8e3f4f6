"""`underprompt login`."""

from underprompt.cli import _web as web
from underprompt.cli._groups import with_groups
from underprompt.cli._person import Person


@with_groups
def login(person: Person, url: web.Url = None) -> None:
    """Print a link that signs a person in to the console, once."""
    principal = person.principal()
    with web.needs_extra("serve"), web.load_gate(None) as gate:
        web.print_link(gate, principal, url or f"http://{web.DEFAULT_HOST}:{web.DEFAULT_PORT}")
