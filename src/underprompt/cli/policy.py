"""`underprompt policy`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from underprompt.cli._groups import with_groups
from underprompt.cli._person import Administrator
from underprompt.core.errors import SetupError
from underprompt.core.validation import read_toml, settings_from
from underprompt.gate.policy.saving import current_policy, save_policy
from underprompt.policy.review import as_toml
from underprompt.policy.rules import Policy

app = Typer(help="Show or set what a tenant's assistant never sees.", no_args_is_help=True)


@app.command()
@with_groups
def show(administrator: Administrator) -> None:
    """Print the tenant's policy as TOML."""
    with administrator.request() as request:
        version, policy = current_policy(request)
    print(
        f"# Version {version}. The defaults apply as well, less those that are disabled.\n{as_toml(policy)}",
        end="",
    )


@app.command("set")
@with_groups
def set_(
    file: Annotated[Path, Argument(help="A TOML file, as `policy show` prints.")],
    administrator: Administrator,
    new_tenant: Annotated[bool, Option("--new-tenant", help="The tenant has no rows yet.")] = False,
) -> None:
    """Replace the tenant's policy. It applies to the next call on every worker."""
    # A failed `policy show > FILE` leaves an empty file, which must not take every rule away.
    if not (settings := read_toml(file, "invalid_policy")):
        raise SetupError(
            "invalid_policy", f"{file} holds no settings. For the defaults alone, write: rules = []"
        )
    policy = settings_from(Policy, settings, "invalid_policy", str(file))
    with administrator.request() as request:
        request.start()
        # With a mistyped id, the real tenant would go on without the rules that it thinks it has.
        if not (new_tenant or request.services.database.has_rows(request.tenant)):
            raise SetupError(
                "unknown_tenant", "No row belongs to that tenant. Check its id, or pass --new-tenant."
            )
        saved = save_policy(request, policy)
    print(f"Saved as version {saved.version}.", *saved.remarks, sep="\n")
