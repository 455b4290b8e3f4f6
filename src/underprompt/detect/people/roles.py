"""The part that a word can play in a name, as one letter, so that a phrase can be matched as a pattern.

G  a given name              g  a usual given name that is also a word (Mark, Rosa)
S  a surname                 h  any other given name that is also a word
U  a word that no list has   s  a surname that is also a word (Brown, Romero)
A  the same, in capitals     r  a rare word            w  an everyday word
I  an initial                p  a particle             T  a title
P  a place or a brand        c  a month or a weekday   f  a word that no name holds
O  a word that names an organisation or a thing (Ltd, Hospital, Award)
"""

import re
from functools import cache

from underprompt.detect.common import Memo
from underprompt.detect.people import lexicon
from underprompt.detect.people.words import (
    CALENDAR_WORDS,
    FUNCTION_WORDS,
    LEGAL_FORMS,
    PARTICLES,
    TITLES,
    inflected,
    word_set,
)

MAX_WORD = 40
_ORGANISATIONS = word_set("""
    company corporation incorporated limited group holdings bank partners associates industries solutions
    systems technologies enterprises consulting insurance foundation institute university college
    clinic museum airport airlines restaurant stadium county award hospital hotel
    grupo banco fundacion instituto universidad colegio clinica museo aeropuerto restaurante ayuntamiento
""")
# Business words that some list holds as a name, or that no dictionary holds yet.
_BUSINESS_WORDS = word_set("""
    best cheers kind warm iban swift sepa bic iva irpf nif cif dni nie visa mastercard amex paypal bizum
    email mail tel fax info admin app api url http https pdf faq ceo cfo cto min pro plus mini ultra
    total subtotal ref num dept qty order status account client cliente pedido factura fecha nombre
    first last middle name names concepto importe nacim aadhaar rut curp tfno tlf telf int ext
    digitalmente electronicamente dia ilma ilmo excma excmo christmas halloween afil billing safari thai
""")
# Orders that a person's name follows. Some are names too, and would join one name but not another.
_ORDERS = word_set("ask tell call phone meet remind invite send write ping find show give pay see let get")
_FIXED = {
    **dict.fromkeys(_BUSINESS_WORDS | _ORDERS, "w"),
    **dict.fromkeys(FUNCTION_WORDS, "f"),
    **dict.fromkeys(_ORGANISATIONS | LEGAL_FORMS, "O"),
    **dict.fromkeys(CALENDAR_WORDS, "c"),
    **dict.fromkeys(PARTICLES, "p"),
    **dict.fromkeys(TITLES, "T"),
    **dict.fromkeys(("ben", "ng", "li", "wu", "xu"), "G"),
    "max": "h",
    "dale": "g",
}
_SURNAME_ENDINGS = tuple(
    word_set("""
    son sen dottir ez ov ova ev eva ski ska sky vic vich wicz enko escu poulos oglu mann berg stein strom qvist
    nen shvili yan
""")
)
_NOUN_ENDINGS = tuple(
    word_set(
        "cion ciones miento mientos idad ador adora dores doras ismo ental ional able ible tion tions ology ware"
    )
)
_CLAN = re.compile(r"(?:Ma?c|Fitz|D[aeiu]|L[ae]|Van)[A-Z][a-z]+|[ODLdl]'[A-Z][A-Za-z]+|M[cC][A-Za-z]{3,}")
_CONTRACTIONS = ("'m", "'t", "'ve", "'ll", "'re", "'d")


def _dictionary_role(flags: int) -> str:
    everyday = flags & lexicon.EVERYDAY
    if flags & lexicon.USUAL_GIVEN:
        rather_a_name = flags & (lexicon.CAPITALISED | lexicon.VERY_COMMON) == lexicon.CAPITALISED
        return "G" if rather_a_name or not everyday else "g"
    if flags & lexicon.USUAL_SURNAME:
        return "S" if flags & lexicon.CAPITALISED and not everyday else "s"
    if flags & lexicon.GIVEN:
        return "h"
    if flags & lexicon.SURNAME:
        return "s"
    return "w" if everyday else "r"


@cache
def _listed_role(flags: int) -> str:
    if flags & lexicon.WORD:
        return _dictionary_role(flags)
    if flags & lexicon.USUAL_SURNAME and not flags & lexicon.USUAL_GIVEN:
        return "S"
    if flags & lexicon.GIVEN:
        return "G"
    return "P" if flags & lexicon.PLACE else "S" if flags & lexicon.SURNAME else ""


def _unlisted_role(lower: str, flags: int) -> str:
    if lower.endswith(_NOUN_ENDINGS):
        return "r"
    if len(lower) > 5 and lower.endswith(_SURNAME_ENDINGS):
        return "S"
    return "P" if flags & lexicon.CAPITALISED else "U"


def _compound_role(parts: str) -> str:
    if parts[0] in "Ggp" and parts[1] in "GgU":
        return "G"
    if not parts.strip("GgSsUPhp"):
        return "S" if "S" in parts or "G" in parts else "U" if "U" in parts else "s"
    return "U" if "S" in parts or "G" in parts else "w"


def _irregular_role(word: str, lower: str) -> str:
    """For a word with a mark or a capital inside it. Nothing, if the lists must decide."""
    if lower.endswith(_CONTRACTIONS):
        return "f"
    if "-" in word.strip("-"):
        if lexicon.PLACE_FLAGS[word] & (lexicon.PLACE | lexicon.GIVEN) == lexicon.PLACE:
            return "P"
        return _compound_role("".join(_role(part) for part in word.split("-") if part))
    if _CLAN.fullmatch(word):
        return "S"
    return "" if word.isupper() or word[1:].islower() else "w"  # CamelCase is a brand or an identifier.


def _role(word: str) -> str:
    if not 1 < len(word) <= MAX_WORD:
        return "I" if len(word) == 1 else "f"
    if (lower := word.lower()) in _FIXED:
        return _FIXED[lower]
    capitals = word.isupper()
    is_regular = word.isalpha() and (word.istitle() or capitals or word == lower) and "mc" not in lower
    if not is_regular and (role := _irregular_role(word, lower)):
        return role
    flags = lexicon.FLAGS[word]
    role = _listed_role(inflected(lower, flags)) or _unlisted_role(lower, flags)
    if capitals and role == "U":
        return "A"
    if len(word) < (5 if capitals else 3) and role in "GSU":
        usual = flags & (lexicon.USUAL_GIVEN | lexicon.USUAL_SURNAME)
        return "A" if not usual else role if len(word) > 2 else role.lower()
    return role


ROLES = Memo(_role, most=50_000, longest=MAX_WORD)
