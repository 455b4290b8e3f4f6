"""The process that opens files. It reads a line of JSON and a file's bytes, and answers with a line of JSON."""

import contextlib
import json
import sys
from collections.abc import Iterator
from typing import Any

from underprompt.core.errors import SetupError, UnderpromptError
from underprompt.documents import limits
from underprompt.documents.findings import examine
from underprompt.documents.layout import Part

# A PDF's header may follow a little rubbish.
_HEADER_BYTES = 1024


def _parts(data: bytes, program: str | None) -> Iterator[Part]:
    if b"%PDF-" in data[:_HEADER_BYTES]:
        from underprompt.documents.pdf import read_pdf

        yield from read_pdf(data, program)
    else:
        from underprompt.documents.pictures import frames
        from underprompt.documents.tesseract import read_picture

        for number, frame in enumerate(frames(data), 1):
            yield Part(number, True, read_picture(frame, program))


def _answer(data: bytes, program: str | None) -> dict[str, Any]:
    try:
        return {"parts": examine(list(_parts(data, program)))}
    except UnderpromptError as raised:
        error = raised
    except ImportError:
        error = SetupError("missing_extra", "Reading documents needs the `documents` extra. Install it.")
    except MemoryError:
        error = limits.too_large("unpacks to more than the memory allowed")
    except Exception:
        # Decoders raise errors of every class, and their messages may quote the file.
        error = limits.broken()
    return {"error": [error.code, error.message], "is_setup": isinstance(error, SetupError)}


def _limit_memory() -> None:
    # Windows has no such limit, and macOS refuses it.
    with contextlib.suppress(ImportError, ValueError):
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_DATA, (limits.MAX_MEMORY, limits.MAX_MEMORY))


def main() -> None:
    _limit_memory()
    while line := sys.stdin.buffer.readline():
        size, program = json.loads(line)
        print(json.dumps(_answer(sys.stdin.buffer.read(size), program)), flush=True)


if __name__ == "__main__":
    main()
