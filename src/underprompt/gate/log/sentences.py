"""A log entry as a sentence that an owner can read, in English or Spanish."""

import re
from collections.abc import Mapping
from typing import Any

from underprompt.core import audit
from underprompt.core.messages import is_spanish
from underprompt.postgres.discovery.words import singular, split

# Each is English, then Spanish. {records} is like "1 invoice and 2 customers".
_WITH_RECORDS = {
    "query": ("Read {records}", "Leyó {records}"),
    "read": ("Read {records}", "Leyó {records}"),
    "search": ("Searched and found {records}", "Buscó y encontró {records}"),
    "protect": ("Gave the assistant {records}, masked", "Dio al asistente {records}, con datos ocultos"),
    "reveal": ("Saw the real values of {records}", "Vio los datos reales de {records}"),
    "show": ("Saw the real values of {records}", "Vio los datos reales de {records}"),
    "expose": (
        "Asked to give a model the real values of {records}",
        "Pidió dar a un modelo los datos reales de {records}",
    ),
    "list_memory": ("Saw their memories of {records}", "Vio sus recuerdos de {records}"),
    "export": ("Exported {records}", "Exportó {records}"),
    audit.VIEW: ("Saw the names of {records} in the log", "Vio en el registro los nombres de {records}"),
}
# What was done, and what was asked for if it was refused.
_DEEDS = {
    "request": ("Used the assistant", "Usó el asistente", "use the assistant", "usar el asistente"),
    "query": ("Queried {subject}", "Consultó {subject}", "query {subject}", "consultar {subject}"),
    "read": ("Read a record", "Leyó un registro", "read a record", "leer un registro"),
    "search": ("Searched and found nothing", "Buscó y no encontró nada", "search", "buscar"),
    "describe": (
        "Looked up which data there is",
        "Consultó qué datos hay",
        "list the data",
        "ver qué datos hay",
    ),
    "mask": (
        "Sent a message, masked",
        "Envió un mensaje, con datos ocultos",
        "send a message",
        "enviar un mensaje",
    ),
    "protect": (
        "Gave the assistant masked data",
        "Dio al asistente datos ocultos",
        "pass on data",
        "pasar datos",
    ),
    "reveal": ("Got an answer", "Recibió una respuesta", "see an answer", "ver una respuesta"),
    "show": ("Got an answer", "Recibió una respuesta", "see an answer", "ver una respuesta"),
    "export": ("Exported a table", "Exportó una tabla", "export a table", "exportar una tabla"),
    "remember": ("Saved a memory", "Guardó un recuerdo", "save a memory", "guardar un recuerdo"),
    "memories": ("Read their memories", "Leyó sus recuerdos", "read their memories", "leer sus recuerdos"),
    "recall": (
        "Searched past messages",
        "Buscó en mensajes anteriores",
        "search messages",
        "buscar mensajes",
    ),
    "history": (
        "Sent the conversation, masked",
        "Envió la conversación, con datos ocultos",
        "send the conversation",
        "enviar la conversación",
    ),
    "read_document": (
        "Sent a document, masked",
        "Envió un documento, con datos ocultos",
        "send a document",
        "enviar un documento",
    ),
    "choose": (
        "Chose between records",
        "Eligió entre varios registros",
        "choose a record",
        "elegir un registro",
    ),
    "model_card": (
        "Looked at what the assistant saw",
        "Miró lo que vio el asistente",
        "see what the assistant saw",
        "ver lo que vio el asistente",
    ),
    "approval": ("Looked at a proposal", "Miró una propuesta", "see a proposal", "ver una propuesta"),
    "approve": ("Approved {action}", "Aprobó {action}", "approve {action}", "aprobar {action}"),
    "decline": ("Declined {action}", "Rechazó {action}", "decline {action}", "rechazar {action}"),
    "action_result": ("Ran {action}", "Ejecutó {action}", "run {action}", "ejecutar {action}"),
    "expose": (
        "Asked to give a model real values",
        "Pidió dar datos reales a un modelo",
        "give a model real values",
        "dar datos reales a un modelo",
    ),
    "check_break_glass": (
        "Asked for emergency access",
        "Pidió acceso de emergencia",
        "get emergency access",
        "obtener acceso de emergencia",
    ),
    "break_glass": (
        "Took emergency access",
        "Obtuvo acceso de emergencia",
        "get emergency access",
        "obtener acceso de emergencia",
    ),
    "list_memory": (
        "Looked at their memories",
        "Miró sus recuerdos",
        "see their memories",
        "ver sus recuerdos",
    ),
    "sign_in": ("Signed in to the console", "Entró en la consola", "sign in", "entrar"),
    "link": (
        "Got a link to an answer",
        "Recibió un enlace a una respuesta",
        "get a link",
        "recibir un enlace",
    ),
    "forget": ("Deleted memories", "Borró recuerdos", "delete memories", "borrar recuerdos"),
    "context": (
        "Gave the assistant their profile",
        "Dio su perfil al asistente",
        "pass on their profile",
        "pasar su perfil",
    ),
    "policy": (
        "Changed the privacy settings",
        "Cambió los ajustes de privacidad",
        "change the privacy settings",
        "cambiar los ajustes de privacidad",
    ),
    audit.VIEW: ("Read the log", "Leyó el registro", "read the log", "leer el registro"),
    audit.EXPORT: ("Exported the log", "Exportó el registro", "export the log", "exportar el registro"),
}
_OTHER = ("Used {tool}", "Usó {tool}", "use {tool}", "usar {tool}")
_UPKEEP = {
    audit.PRUNE: (
        "Removed entries older than {days} days: {entries}",
        "Quitó entradas de más de {days} días: {entries}",
    ),
    audit.ERASE: ("Erased {one} from every store", "Borró {one} de todos los almacenes"),
    audit.ERASE_USER: ("Erased a user of the assistant", "Borró a un usuario del asistente"),
    audit.ROTATE: ("Rotated the keys", "Renovó las claves"),
    audit.DESTROY: (
        "Destroyed the keys and all stored data",
        "Destruyó las claves y todos los datos guardados",
    ),
    audit.REOPEN: ("Reopened the account with new keys", "Reabrió la cuenta con claves nuevas"),
}
_REASONS = {
    "hidden_field": ("that field is hidden", "ese campo está oculto"),
    "forbidden": ("not allowed for this account", "no permitido para esta cuenta"),
    "unknown_token": (
        "a reference was unknown or had expired",
        "una referencia era desconocida o había caducado",
    ),
    "unknown_entity": ("that data isn't available", "esos datos no están disponibles"),
    "unknown_field": ("there is no such field", "ese campo no existe"),
    "unknown_tool": ("there is no such tool", "esa herramienta no existe"),
    "not_found": ("the record is no longer available", "el registro ya no está disponible"),
    "budget_exceeded": ("the request had reached its limit", "la petición había alcanzado su límite"),
    "too_large": ("it was too large", "era demasiado grande"),
    "failed": ("it failed", "falló"),
    "changed": ("its text had changed", "su texto había cambiado"),
    "unknown_approval": ("it was already decided or had expired", "ya estaba decidida o había caducado"),
    "timeout": ("it took too long", "tardó demasiado"),
    "no_key": ("the key was out of reach", "la clave no estaba disponible"),
    "unavailable": ("a service was down", "un servicio no respondía"),
}
_INVALID = ("the request was malformed", "la petición estaba mal formada")
_REFUSED = ("Could not {deed}: {reason}", "No pudo {deed}: {reason}")
_DENIED = (" (values withheld: {})", " (datos denegados: {})")
_PLURALS = (("person$", "people"), ("child$", "children"), ("(?<![aeiou])y$", "ies"))
_TAKES_ES = re.compile(r"(s|x|z|ch|sh|cion|[ae]dor|dad|tud)$")


def sentence(
    tool: str, outcome: str, arguments: Mapping[str, Any], counts: Mapping[str, int], denied: int, locale: str
) -> str:
    spanish = is_spanish(locale)
    entity = arguments.get("entity")
    subject = _plural(_noun(entity)) if isinstance(entity, str) else ("records", "registros")[spanish]
    action = arguments.get("action") or ("a proposal", "una propuesta")[spanish]
    if tool == "action_result" and (arguments.get("failed") or not arguments.get("ran", True)):
        outcome = "failed" if arguments.get("failed") else "forbidden"
    deeds = [deed.format(subject=subject, tool=tool, action=action) for deed in _DEEDS.get(tool, _OTHER)]
    if outcome != "ok":
        other = _INVALID if outcome.startswith("invalid") else (outcome.replace("_", " "),) * 2
        return _REFUSED[spanish].format(deed=deeds[2 + spanish], reason=_REASONS.get(outcome, other)[spanish])
    if tool in _UPKEEP:
        days, entries = arguments.get("days"), arguments.get("entries")
        return _UPKEEP[tool][spanish].format(days=days, entries=entries, one=_counted(str(entity), 1))
    text = deeds[spanish]
    if counts:
        records = records_phrase(counts, locale)
        known = _WITH_RECORDS.get(tool)
        text = known[spanish].format(records=records) if known else f"{text}: {records}"
    return text + (_DENIED[spanish].format(denied) if denied else "")


def records_phrase(counts: Mapping[str, int], locale: str = "en") -> str:
    *others, last = (_counted(entity, count) for entity, count in counts.items())
    return f"{', '.join(others)} {'y' if is_spanish(locale) else 'and'} {last}" if others else last


def _counted(entity: str, count: int) -> str:
    return f"{count} {_noun(entity) if count == 1 else _plural(_noun(entity))}"


def _noun(entity: str) -> str:
    """Entities keep their tables' names, in whichever language those are."""
    noun = singular(" ".join(split(entity)) or entity)
    return re.sub("([ae]dor|dad|tud|[cs]h|x)e$", r"\1", noun).replace("people", "person")


def _plural(noun: str) -> str:
    for ending, plural in _PLURALS:
        if re.search(ending, noun):
            return re.sub(ending, plural, noun)
    return noun + ("es" if _TAKES_ES.search(noun) else "s")
