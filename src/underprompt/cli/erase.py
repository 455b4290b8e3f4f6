"""`underprompt erase`."""

from typing import Annotated

from typer import Argument, BadParameter, Option

from underprompt.gate.gate import Gate
from underprompt.gate.log.sentences import records_phrase


def erase(
    entity: Annotated[str | None, Argument(help="Such as customer.")] = None,
    key: Annotated[
        list[str] | None, Argument(help="The record's key: a value for each of its columns.")
    ] = None,
    user: Annotated[
        str | None, Option(help="Erase this user of the assistant, in place of a record.")
    ] = None,
    tenant: Annotated[str | None, Option(help="Default: every tenant.")] = None,
) -> None:
    """Remove a person from all that Underprompt stores. Your own tables aren't changed."""
    if not ((entity and key and user is None) or (user and not entity)):
        raise BadParameter("give either ENTITY KEY, or --user ID.")
    with Gate.from_config() as gate:
        erased = gate.erase(entity, key, tenant=tenant) if entity else gate.erase_user(user, tenant=tenant)
    if not any(erased.stores.values()):
        print("Nothing was stored about them. If you expected something, check the id and the tenant.")
    else:
        print(f"Erased what was stored about {records_phrase(erased.records) if entity else 'the user'}:")
        print(*(f"  {store}: {count:,}" for store, count in erased.stores.items()), sep="\n")
    if erased.is_still_in_host:
        print(
            "Your table still has the row, so the assistant can read it again. Delete it, then run this once more."
        )
    if user:
        print("The log keeps what they did, under their id, until it is pruned.")
