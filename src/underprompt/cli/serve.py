"""`underprompt serve`."""

from underprompt.cli import _web as web
from underprompt.cli._groups import with_groups


@with_groups
def serve(
    guest: web.Guest, server: web.Server, model: web.ModelName = None, base_url: web.BaseUrl = None
) -> None:
    """Serve the console and, with an issuer, the HTTP API. With --user, print a link that signs them in once."""
    with web.needs_extra("serve"):
        settings = web.Settings(server=server, model=model, base_url=base_url)
        web.run(settings, guest.principal() if guest.user else None)
