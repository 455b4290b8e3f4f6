"""`underprompt keys`."""

import os
from pathlib import Path
from typing import Annotated

from typer import BadParameter, Option, Typer, confirm

from underprompt.cli._person import Tenant
from underprompt.core.errors import SetupError
from underprompt.core.results import to_json
from underprompt.core.validation import read_toml, settings_from
from underprompt.gate.gate import Gate
from underprompt.policy.review import as_data, check_exclusions
from underprompt.policy.rules import Policy
from underprompt.postgres import rotation
from underprompt.postgres.credentials import FOLDER, ROOT_KEY, Credentials
from underprompt.postgres.installed import INSTALL_CONTEXT
from underprompt.postgres.tenants import all_tenants, existing_tenant
from underprompt.vault.keys import RootKey, new_root_key
from underprompt.vault.root_keys import is_reference, parse_root_keys

app = Typer(help="Rotate or destroy encryption keys.", no_args_is_help=True)


@app.command()
def new() -> None:
    """Print a fresh root key, for your secret store."""
    print(new_root_key())


@app.command()
def rotate(
    tenant: Annotated[str | None, Option(help="Default: every tenant.")] = None,
    root: Annotated[bool, Option("--root", help="Replace the root key, in place of the data keys.")] = False,
    to: Annotated[
        str | None, Option(help="With --root: aws-kms:KEY or file:PATH. Default: a fresh key.")
    ] = None,
) -> None:
    """Seal all stored data under new keys. Workers keep running, and it is safe to run again."""
    if root and tenant:
        raise BadParameter("the root key is the whole install's. Leave out --tenant.", param_hint="--root")
    if to and not (root and is_reference(to)):
        raise BadParameter("write --root --to aws-kms:KEY, or --root --to file:PATH.", param_hint="--to")
    with Gate.from_config() as gate:
        database = gate.services.database
        if root:
            count = rotation.rotate_root_key(database, lambda: _next_root_key(to))
            print(
                f"Every keyring is under the new root key. Tenants: {count:,}.\n"
                f"Remove the older keys from {ROOT_KEY} once no backup that you keep needs them."
            )
            return
        tenants = [tenant] if tenant else all_tenants(database)
        count = sum(rotation.rotate_data_key(database, each) for each in tenants)
    print(
        f"Rotated the data keys. Tenants: {len(tenants):,}. Values sealed again: {count:,}.\n"
        "`underprompt worker` drops the old keys in an hour."
    )


def _next_root_key(to: str | None) -> RootKey:
    """A setting in the secrets file gains the new key. One that is kept elsewhere must list it first already."""
    credentials = Credentials(Path())
    setting = credentials.require(ROOT_KEY)
    if not os.environ.get(ROOT_KEY) and (to or not is_reference(setting)):
        text = to or new_root_key()
        key = parse_root_keys(text)[0]
        # A key that doesn't work must not reach the setting.
        key.wrap(b"", INSTALL_CONTEXT)
        credentials.replace(ROOT_KEY, ",".join(dict.fromkeys((text, *setting.split(",")))))
        return key
    first, *older = parse_root_keys(setting)
    if to or not older:
        raise SetupError(
            "no_new_key",
            f"The root key is kept outside {FOLDER}/, so add the new one yourself: set {ROOT_KEY} to NEW,OLD here "
            "and on every worker, then run this with no --to. `underprompt keys new` prints a key.",
        )
    return first


def _named(gate: Gate, tenant: str | None) -> str:
    if gate.catalog.tenant and not tenant:
        raise BadParameter(f"name the tenant: a value of {gate.catalog.tenant}.", param_hint="--tenant")
    database = gate.services.database
    return existing_tenant(database, database.keeper.run, tenant or "").tenant


@app.command()
def destroy(tenant: Tenant = None, yes: Annotated[bool, Option("--yes", help="Don't ask.")] = False) -> None:
    """Make all that is stored for a tenant unreadable, for good, and refuse its calls. Its log stays."""
    with Gate.from_config() as gate:
        name = _named(gate, tenant)
        if not yes:
            whose = f"tenant {name}" if name else "this install"
            confirm(
                f"The policy, tokens, memories, messages, indexes and logged record keys of {whose} will be lost "
                "for good. Destroy its keys?",
                abort=True,
            )
        rotation.destroy_keys(gate.services.database, name)
    print(
        "Destroyed. Its calls are refused until `underprompt keys reopen`.\n"
        "Earlier backups still hold its keys, until you rotate the root key and discard the old one."
    )


@app.command()
def reopen(
    policy: Annotated[Path, Option(help="Its policy, as TOML. An empty file chooses the defaults.")],
    tenant: Tenant = None,
) -> None:
    """Serve a tenant again after `destroy`, with new keys and nothing stored."""
    chosen = settings_from(Policy, read_toml(policy, "invalid_policy"), "invalid_policy", str(policy))
    with Gate.from_config() as gate:
        check_exclusions(gate.catalog, chosen.exclude)
        gate.services.scanner(chosen)
        rotation.reopen(gate.services.database, _named(gate, tenant), to_json(as_data(chosen)))
    print("Reopened.")
