"""The demo in a terminal: what the model saw, beside what the person sees."""

import os
import shutil
from collections.abc import Mapping
from typing import Any, NamedTuple

from rich.console import Console, Group
from rich.table import Table
from rich.text import Text

from underprompt.core.principal import Principal
from underprompt.core.results import to_json
from underprompt.core.tokens import TOKEN
from underprompt.demo import scripted
from underprompt.demo.id_card import specimen_id_card
from underprompt.gate.gate import Gate
from underprompt.gate.log import Log
from underprompt.postgres.embedded.cache import conda_tesseract

_LOG_ENTRIES = 14


class Scene(NamedTuple):
    title: str
    question: str
    remark: str = ""
    locale: str = "en"
    has_scan: bool = False


SCENES = (
    Scene("A question about a person", "What does maria lopez owe, and what is her email?"),
    Scene("A table, in Spanish", "¿Quién nos debe más?", locale="es-ES"),
    Scene(
        "A note that tries to steer the model",
        "What does the note on Rubén Castaño say?",
        "The model obeyed the note. It still got only pseudonyms, and its link is dead text.",
    ),
    Scene(
        "A question that would leak",
        "Whose phone starts with 655?",
        "Asked digit by digit, such a filter would spell out a number. So it is refused.",
    ),
    Scene("Search", "Who owns the workshop in Sevilla?"),
    Scene("A memory", "Remember that María López pays by transfer."),
    Scene(
        "The memory, in a new conversation",
        "What do you remember?",
        "The tokens are new, and the person is the same.",
    ),
    Scene("A scanned ID card", "Whose card is this?", "The model never gets the image.", has_scan=True),
)


def tour(gate: Gate, console: Console) -> None:
    console.print(
        "The model here is [bold]scripted[/]: it needs no API key, and goes through the real tools."
    )
    for number, scene in enumerate(SCENES, 1):
        _play(gate, console, number, scene)
    _show_log(gate, console)


def _play(gate: Gate, console: Console, number: int, scene: Scene) -> None:
    ana = Principal("ana", tenant="1", roles=["member"], locale=scene.locale, timezone="Europe/Madrid")
    with gate.session(ana, purpose="support", conversation=f"scene {number}", channel="demo") as session:
        question = session.mask(scene.question)
        if scene.has_scan:
            _find_tesseract()
            question += f"\n{session.read_document(specimen_id_card())}"
        seen = [_line("question", question)]

        def call(tool: str, arguments: dict[str, Any]) -> Mapping[str, Any]:
            result = session.call(tool, arguments)
            seen.append(_line(tool, to_json(arguments)))
            seen.append(_line("refused" if "error" in result else "result", str(result)))
            return result

        answer = session.reveal(scripted.answer(question, call))
    seen.append(_line("plan", answer.for_model))
    sides = Table(title=f"{number}. {scene.title}", title_style="bold", title_justify="left", expand=True)
    sides.caption, sides.caption_justify = scene.remark, "left"
    sides.add_column("What the scripted model saw", ratio=3, overflow="fold")
    sides.add_column("What the person sees", ratio=2, overflow="fold")
    sides.add_row(Group(*seen), Group(Text(f"> {scene.question}\n", "bold"), Text(answer.text, "green")))
    console.print("", sides)


def _line(label: str, content: str) -> Text:
    line = Text.assemble((f"{label} ", "bold red" if label == "refused" else "bold"), content)
    line.highlight_regex(TOKEN, "cyan")
    return line


def _find_tesseract() -> None:
    if not (os.environ.get("UNDERPROMPT_TESSERACT") or shutil.which("tesseract")):
        os.environ["UNDERPROMPT_TESSERACT"] = str(conda_tesseract())


def _show_log(gate: Gate, console: Console) -> None:
    with gate.session(Principal("luis", tenant="1", roles=["owner"]), channel="demo") as session:
        entries, _ = Log(session.request()).page(limit=200)
    table = Table("Who", "Tool", "What happened", title="The log, as the owner reads it", title_style="bold")
    table.title_justify = "left"
    for entry in [entry for entry in reversed(entries) if entry.tool != "mask"][:_LOG_ENTRIES]:
        table.add_row(entry.user, entry.tool, Text(entry.sentence, "" if entry.outcome == "ok" else "red"))
    console.print("", table)
