"""Closed, frozen models, and their errors as one line that never echoes the input."""

import tomllib
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from underprompt.core.errors import SetupError

MAX_SETTINGS_BYTES = 8_000_000


class Closed(BaseModel):
    # A schema is built at first use, so a command pays only for the models that it needs.
    model_config = ConfigDict(
        frozen=True, extra="forbid", hide_input_in_errors=True, defer_build=True, populate_by_name=True
    )


Model = TypeVar("Model", bound=BaseModel)


def first_problem(error: ValidationError, *, name_unknown_keys: bool = False) -> str:
    """Where the first fault is and what is wrong. An unknown key is input too, so it is named on request."""
    problem = error.errors(include_input=False, include_url=False)[0]
    place = [str(step) for step in problem["loc"]]
    message = (
        problem["msg"].removeprefix("Value error, ").replace("a valid tuple", "a list, in square brackets")
    )
    if problem["type"] == "extra_forbidden":
        message = "unknown key; remove it or correct its spelling"
        place = place if name_unknown_keys else place[:-1]
    return f"{'.'.join(place)}: {message}" if place else message


def settings_from(model: type[Model], data: Any, code: str, source: str) -> Model:
    try:
        return model.model_validate(data)
    except ValidationError as error:
        raise SetupError(code, f"{source}: {first_problem(error, name_unknown_keys=True)}") from None


def read_toml(path: Path, code: str) -> dict[str, Any]:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_SETTINGS_BYTES + 1)
        if len(content) > MAX_SETTINGS_BYTES:
            raise SetupError(code, f"{path} is over {MAX_SETTINGS_BYTES:,} bytes. Is it the right file?")
        return tomllib.loads(content.decode("utf-8-sig"))
    except OSError as error:
        raise SetupError(code, f"Can't read {path}: {error.strerror}. Check the path.") from None
    except UnicodeDecodeError:
        raise SetupError(code, f"{path} is not UTF-8. Save it as UTF-8.") from None
    except RecursionError:
        raise SetupError(code, f"{path} is nested too deeply. Is it the right file?") from None
    except tomllib.TOMLDecodeError as error:
        raise SetupError(code, f"{path} is not valid TOML: {error}. Correct that line.") from None
