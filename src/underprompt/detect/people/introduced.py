"""Names that a title, a label or a phrase introduces, and names typed in lower case."""

import re

from underprompt.detect.people import lexicon
from underprompt.detect.people.lexicon import FLAGS, PLACE_FLAGS
from underprompt.detect.people.names import is_addressed
from underprompt.detect.people.phrases import (
    FIELD_GAP,
    RUN,
    Phrase,
    Stretch,
    is_company,
    is_label,
    word_after,
    word_before,
)
from underprompt.detect.people.roles import ROLES
from underprompt.detect.people.words import TITLES, word_set

# After these, anything capitalised is a name.
_NAME_LABELS = word_set("""
    surname firstname lastname fullname forename apellido apellidos fdo firmado nachname vorname cognome
    prenom nombres
""")
# After these comes a person or a thing, so the words must look like a name.
_ROLE_LABELS = word_set("""
    name nombre nom nome naam customer client patient employee applicant contact holder cardholder beneficiary
    tenant guest passenger owner author signed signature attn attention from cc cliente paciente titular
    empleado empleada trabajador trabajadora solicitante contacto beneficiario beneficiaria asegurado
    asegurada arrendatario arrendador remitente destinatario firma responsable alumno alumna
    ordenante payee payer witness testigo avalista fiador comprador vendedor inquilino propietario conyuge
    representante autorizado interesado interesada declarante tomador conductor tutor padre madre remite
""")
_INTRODUCTIONS = word_set("llamo llama soy dear estimado estimada")
_SIGN_OFFS = word_set(
    "regards sincerely faithfully truly cheers saludo saludos atentamente abrazo cordialmente"
)
NAME_CUES = TITLES | _NAME_LABELS | _ROLE_LABELS | _INTRODUCTIONS | _SIGN_OFFS

_AFTER_TITLE = re.compile(r"(?:\.?\^|/[A-Za-z]{1,3}\^?)?(?:\. ?| )(?=[A-Za-z])")
# What stands between a label and its value in a form, JSON, XML, or a table in Markdown or HTML.
_AFTER_LABEL = re.compile(
    r"(?i:[ _](?:completo|is|es|was|del? \w{1,15}|[12]\^?)|/(?:a|es|as)|\((?:s|es|a)\))?"
    rf"(?:(?P<cell> {{0,20}}\||</t[hd]>\s{{0,9}}<td>|\r?\n|\t)[\s\\\"'*]{{0,12}}|{FIELD_GAP}"
    r"|(?<=s) |(?<=do)\.? )"  # "name is", "firmado."
)
_AFTER_SIGN_OFF = re.compile(r"[,.!]?\s{1,6}")
# After a title or a label: the given name of "Roca Vidal, Pilar", and the last surname of "Bravo y Luna".
_GOES_ON = re.compile(r"(?:(,)| [yi]) ([A-Z][A-Za-z]+(?: [A-Z][A-Za-z]+)?)(?![\w:]| [A-Z])")
_PERSONAL = re.compile(
    r"(?i)(?<![a-z])(?:first|last|full|given|family|middle|maiden|my|his|her|mi|su)[ _-]\Z"
)
_SURE = re.compile(r"(T*)((?:p{0,3}[GgShsUAPIrwc])(?:p{0,3}[GgShsUAPI]|[rc]|w$){0,5})")
_LIKELY = re.compile(r"(T*)((?:[GgSU]|[hscAP](?=p{0,3}[GgShsUA]|$)|I+(?=.))(?:p{0,3}[GgShsUAPIr]){0,5})")
# Titles that are also words or abbreviations: "miss", "ms", "Sr. Engineer".
_DOUBTFUL_TITLES = word_set("miss ms dna mx dr")
_NOUN_TITLES = word_set("doctor professor dame rev sig ing lic madam sir")

_LOWER_WORDS = re.compile(
    r"[a-z][a-z'-]{0,30}(?<!'s)(?:\.?(?<=\b[a-z]\.) [a-z]+| [a-z][a-z'-]{0,30}(?<!'s)){0,5}(?![\w@])"
)
_LOWER_NAME = re.compile(r"[GgSsUh](?:I?p{0,2}[GSU]|(?<=[GSU])I?p{0,2}[gsP]){0,4}")
_LOWER_OPENERS = " \n\t\x00\"'(:,;"


def _lower_case(flat: str, start: int) -> tuple[Stretch, str] | None:
    if not (found := _LOWER_WORDS.match(flat, start)):
        return None
    phrase = Phrase(flat, *found.span())
    if not (name := _LOWER_NAME.match(phrase.roles)):
        return None
    return phrase.stretch(0, name.end()), name[0]


def lower_case_name(flat: str, start: int, end: int) -> Stretch | None:
    """The name that starts with this listed given name, which has no capital."""
    role = ROLES[flat[start:end]]
    if start and flat[start - 1] not in _LOWER_OPENERS:
        return None
    if not (found := _lower_case(flat, start)):
        return None
    (_, end), roles = found
    if flat[end : end + 1] in (".", "-", "/", "=") and flat[end + 1 : end + 2].isalnum():
        return None
    flags = FLAGS[flat[start:end].partition(" ")[0]]
    if len(roles) == 1:
        if role != "G" or not flags & lexicon.USUAL_GIVEN:
            return None
        plain = not flags & (lexicon.WORD | lexicon.CITY) or is_addressed(flat, start)
        return (start, end) if plain else None
    if PLACE_FLAGS[flat[start:end]] & lexicon.PLACE:
        return None
    if role == "G" and flags & lexicon.USUAL_GIVEN:
        return start, end
    return (start, end) if "S" in roles and end - start > 8 else None


def _belongs(more: re.Match[str], roles: str) -> bool:
    flags = FLAGS[more[2].partition(" ")[0]]
    if more[1]:
        return bool(flags & lexicon.USUAL_GIVEN) and roles[0] in "SsU"
    is_surname = flags & lexicon.USUAL_SURNAME or ROLES[more[2]] == "U"
    return bool(is_surname) and " " not in more[2] and (len(roles) > 1 or more[0][1] == "i")


def _name_at(flat: str, start: int, sure: bool, *, titled: bool = False) -> Stretch | None:
    if not (run := RUN.match(flat, start, start + 120)):
        found = _lower_case(flat, start)
        return found[0] if found and (found[1][0] in "GS" or (sure and found[1][0] in "Ugs")) else None
    phrase = Phrase(flat, *run.span())
    if not (name := (_SURE if sure else _LIKELY).match(phrase.roles)):
        return None
    first, last = name.span(2)
    alone = titled and last - first == 1
    if last == len(phrase.roles) and is_label(flat, phrase.end) and phrase.roles[-1] in "rws" and not alone:
        last -= 1  # The next field's label.
    while (
        last > first
        and phrase.roles[last - 1] in "pI"
        and not flat.startswith(".", phrase.starts[last - 1] + 1)
    ):
        last -= 1
    if last == first:
        return None
    start, end = phrase.stretch(first, last)
    if phrase.words[last - 1].lower() in _ROLE_LABELS:
        return None
    if (more := _GOES_ON.match(flat, end)) and _belongs(more, phrase.roles[first:last]):
        end = more.end()
    if sure:
        return start, end
    if name[2] == "A" or is_company(flat, phrase, first, last):
        return None
    if last - first == 1 and (last < len(phrase.roles) or FLAGS[flat[start:end]] & lexicon.CITY):
        return None
    return start, end


def introduced_name(flat: str, start: int, end: int, cue: str) -> Stretch | None:
    """The name after one of `NAME_CUES`."""
    if cue in TITLES:
        gap = _AFTER_TITLE.match(flat, end)
        if not gap:
            return None
        capitalised = flat[start].isupper() and flat[start + 1].islower()
        sure = cue not in _NOUN_TITLES and (capitalised or cue not in _DOUBTFUL_TITLES)
        if cue in ("don", "dona"):  # In lower case they are verbs too.
            sure = flat[gap.end()].isupper()
        elif cue == "sr":  # "Señor" or "Senior"
            sure = bool(lexicon.flags_of(word_after(flat, gap.end() - 1)) & lexicon.SPANISH)
        return _name_at(
            flat, gap.end(), sure and flat[gap.end()].isupper() >= flat[start].isupper(), titled=True
        )
    if cue in _SIGN_OFFS:
        gap = _AFTER_SIGN_OFF.match(flat, end)
        return _name_at(flat, gap.end(), False) if gap else None
    if cue in _INTRODUCTIONS:
        named = cue == "llamo" and word_before(flat, start) == "me"
        return _name_at(flat, end + 1, named) if flat.startswith(" ", end) else None
    if not (gap := _AFTER_LABEL.match(flat, end)):
        return None
    if gap["cell"] or "\n" in gap[0]:
        # The next cell or line may hold the next label.
        name = _name_at(flat, gap.end(), False)
        return name if name and ROLES[flat[name[0] : name[1]].partition(" ")[0]] in "GgSU" else None
    if cue in ("name", "nombre"):
        if "completo" in gap[0].lower() or _PERSONAL.search(flat, max(start - 10, 0), start):
            return _name_at(flat, gap.end(), flat[gap.end() : gap.end() + 1].isupper() or gap[0][-2:] == "s ")
        if (owner := word_before(flat, start)) and owner not in _ROLE_LABELS:
            return None
    return _name_at(flat, gap.end(), cue in _NAME_LABELS)
