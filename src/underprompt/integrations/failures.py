"""What a server may say of an error."""

import logging

from underprompt.core.errors import Unavailable, UnderpromptError


def safe_error(error: Exception, what: str) -> UnderpromptError:
    """A web framework would log or send the text of any exception, and that can hold a value."""
    if isinstance(error, UnderpromptError):
        return error
    logging.getLogger("underprompt").error("%s failed with %s.", what, type(error).__name__)
    return Unavailable("unavailable", "The request failed. Try again later.")
