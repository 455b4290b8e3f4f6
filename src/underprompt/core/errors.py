"""Every error that Underprompt raises. None holds a personal value, a token or a key."""


class UnderpromptError(Exception):
    """A stable `code`, and one line that names the cause and the fix."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return self.message

    def as_result(self) -> dict[str, dict[str, str]]:
        return {"error": {"code": self.code, "message": self.message}}


class Refusal(UnderpromptError):
    """The request was wrong or not allowed. The message is safe to give to the model."""


class SetupError(UnderpromptError):
    """The DSN, catalog, policy, keys or install is wrong. The message is for the developer."""


class Unavailable(UnderpromptError):
    """Something that the door needs is down, so nothing moved."""


def unknown_token() -> Refusal:
    """The one answer to every bad token, so that the reason can't be probed."""
    return Refusal(
        "unknown_token",
        "A token is unknown or has expired. Copy tokens exactly from results in this conversation.",
    )
