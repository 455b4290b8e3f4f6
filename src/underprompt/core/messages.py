"""The words that a person reads, in English and Spanish."""

from underprompt.core.kinds import Kind

# Each entry is (English, Spanish).
_MESSAGES = {
    "not_available": ("not available to this account", "no disponible para esta cuenta"),
    "hidden_from_assistant": ("Hidden from the assistant", "Oculto para el asistente"),
    "yes": ("Yes", "Sí"),
    "no": ("No", "No"),
    "no_rows": ("No rows.", "No hay filas."),
    "more_rows": ("Rows shown: {count}. There are more.", "Filas mostradas: {count}. Hay más."),
    "choose": ("Which one do you mean?", "¿A cuál te refieres?"),
    "a_record": ("a record", "un registro"),
    "a_result": ("a result", "un resultado"),
}

# Each entry is ((English noun, Spanish noun), (English article, Spanish article)).
_KINDS = {
    Kind.NAME: (("name", "nombre"), ("a", "un")),
    Kind.EMAIL: (("email", "correo"), ("an", "un")),
    Kind.PHONE: (("phone", "teléfono"), ("a", "un")),
    Kind.ADDRESS: (("address", "dirección"), ("an", "una")),
    Kind.IBAN: (("IBAN", "IBAN"), ("an", "un")),
    Kind.CARD: (("card", "tarjeta"), ("a", "una")),
    Kind.NATIONAL_ID: (("national ID", "documento de identidad"), ("a", "un")),
    Kind.PASSPORT: (("passport", "pasaporte"), ("a", "un")),
    Kind.BIRTH_DATE: (("birth date", "fecha de nacimiento"), ("a", "una")),
    Kind.IP: (("IP address", "dirección IP"), ("an", "una")),
    Kind.SECRET: (("secret", "secreto"), ("a", "un")),
    Kind.COMPANY_TAX_ID: (("tax ID", "identificador fiscal"), ("a", "un")),
    Kind.VALUE: (("hidden value", "valor oculto"), ("a", "un")),
}


def is_spanish(locale: str) -> bool:
    return locale[:2].lower() == "es" and not locale[2:3].isalpha()


def message(key: str, locale: str, **values: object) -> str:
    """`locale` is like "es", "es-ES" or "en_GB". Any other language gets English."""
    return _MESSAGES[key][is_spanish(locale)].format(**values)


def placeholder(kind: Kind, locale: str) -> str:
    """What stands for a redacted value: "[birth date]"."""
    nouns = ("hidden", "oculto") if kind is Kind.VALUE else _KINDS[kind][0]
    return f"[{nouns[is_spanish(locale)]}]"


def one_of_kind(kind: Kind, locale: str) -> str:
    """A value spoken of without giving it: "an email"."""
    nouns, articles = _KINDS[kind]
    spanish = is_spanish(locale)
    return f"{articles[spanish]} {nouns[spanish]}"
