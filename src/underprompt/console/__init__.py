"""The web pages: privacy settings, the log, a person's answers, approvals and memories, and a playground."""

from underprompt.console.app import console_app
from underprompt.console.model import Model
from underprompt.console.sign_in import link_url

__all__ = ["Model", "console_app", "link_url"]
