"""Names that a title, a label or a phrase introduces, and names typed in lower case."""

import re

from underprompt.detect.common import Memo
from underprompt.detect.people import lexicon
from underprompt.detect.people.lexicon import FLAGS, PLACE_FLAGS, is_usual_name
from underprompt.detect.people.names import IF_MET
from underprompt.detect.people.phrases import (
    FIELD_GAP,
    RUN,
    Phrase,
    Stretch,
    as_meant,
    tail_at,
    word_after,
    word_before,
)
from underprompt.detect.people.roles import ROLES
from underprompt.detect.people.settings import (
    ANYWHERE,
    ARTICLE,
    CALLED,
    PERSONAL,
    PREFIXED,
    is_met,
    setting_of,
)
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
    agent agente reclamante denunciante deudor pasajero huesped borrower insured claimant driver
    attendees apologies organizer organiser assignee asistentes invitados organizador
""")
_INTRODUCTIONS = word_set("llamo llama soy dear estimado estimada")
_SIGN_OFFS = word_set(
    "regards sincerely faithfully truly cheers saludo saludos atentamente abrazo cordialmente thanks gracias wishes besos"
)

_AFTER_TITLE = re.compile(r"(?:\.?\^|/[A-Za-z]{1,3}\^?)?(?:\. ?| )(?=[A-Za-z])")
# What stands between a label and its value in a form, JSON, XML, or a table in Markdown or HTML.
_AFTER_LABEL = re.compile(
    r"(?i:[ _](?:completo|is|es|was|del? \w{1,15}|[12]\^?)|/(?:a|es|as)|\((?:s|es|a)\))?"
    rf"(?:(?P<cell> {{0,20}}\||</t[hd]>\s{{0,9}}<td>|\r?\n|\t)[\s\\\"'*]{{0,12}}|{FIELD_GAP}"
    r"|(?<=s) |(?<=do)\.? )"  # "name is", "firmado."
)
_AFTER_SIGN_OFF = re.compile(r"(?:,|[.!](?= ?[\r\n]))?\s{1,6}")
# After a title or a label: the given name of "Roca Vidal, Pilar", and the last surname of "Bravo y Luna".
_GOES_ON = re.compile(r"(?:(,)| [yi]) ([A-Z][A-Za-z]+(?: [A-Z][A-Za-z]+)?)(?![\w:]| [A-Z])")
_PERSONAL = word_set("first last full given family middle maiden my his her mi su")
_SURE = re.compile(r"(T*)((?:p{0,3}[GgShsUAPIrwc])(?:p{0,3}[GgShsUAPI]|[rc]|w$){0,5})")
_LIKELY = re.compile(
    r"(T*)((?:[GgSU]|[hscAP](?=p{0,3}[GgShsUA]|$)|I+(?=.))(?:p{0,3}[GgShsUAPIr]|(?<=^G)w$){0,5})"
)
# Titles that are also words or abbreviations: "miss", "ms", "Sr. Engineer".
_DOUBTFUL_TITLES = word_set("miss ms dna mx dr")
_RANKS = word_set("officer nurse judge detective inspector constable sergeant juez jueza")
_NOUN_TITLES = _RANKS | word_set("doctor professor dame rev sig ing lic madam sir")

_LOWER_WORDS = re.compile(
    r"[a-z][a-z'-]{0,30}(?<!'s)(?:\.?(?<=\b[a-z]\.) [a-z]+| [a-z][a-z'-]{0,30}(?<!'s)){0,5}(?![\w@])"
)
_FIRST_WORD = re.compile(r"[a-z][a-z'-]{0,30}").match
_LOWER_NAME = re.compile(r"[GgSsUh](?:I?p{0,2}[GSU]|(?<=[GSU])I?p{0,2}[gsP]){0,4}")
# A word that is no part of an email, a path or an identifier.
_stands_free = re.compile(r"""(?:(?<![^ \n\t\0"'(:,;])|(?<=[ \n\0]@))[a-z]++(?![\w@]|[./=]\w)""").match

# Listed as usual given names, but in lower case far more often words: "importe neto", "aceite de oliva".
_RATHER_WORDS = word_set("""
    alameda almendra ambar azahar benigna benigno custodio esmeralda frescura gallego jazmin mora navarro neto oliva
    primitiva prudencia purificacion silvestre tecla urbano vasco violeta
""")


def _lower_case(flat: str, start: int) -> tuple[Stretch, str] | None:
    # Most words that follow a cue are no name, as in "Thanks for", and one look-up says so.
    first = _FIRST_WORD(flat, start)
    if not first or ROLES[first[0]] not in "GgSsUh" or not (found := _LOWER_WORDS.match(flat, start)):
        return None
    phrase = Phrase(found[0])
    name = _LOWER_NAME.match(phrase.roles)
    return name and ((start, start + phrase.stretch(0, name.end())[1]), name[0])


def _lower_case_settings(word: str) -> int:
    """Where a given name with no capital and no surname is a name."""
    flags = FLAGS[word]
    if ROLES[word] != "G":
        return 0
    if not flags & lexicon.USUAL_GIVEN:
        return 0 if flags & lexicon.CITY else IF_MET
    if word in _RATHER_WORDS:
        return CALLED
    if flags & (lexicon.WORD | lexicon.CITY):
        return PERSONAL
    may_be_noun = flags & (lexicon.SPANISH | lexicon.CAPITALISED) == lexicon.SPANISH  # "al amparo de"
    return ~(PREFIXED | ARTICLE) if may_be_noun else ~PREFIXED


_LOWER_CASE_SETTINGS = Memo(_lower_case_settings)


def lower_case_name(flat: str, start: int, end: int) -> Stretch | None:
    """The name that starts with this listed given name, which has no capital."""
    if not _stands_free(flat, start) or ROLES[word := flat[start:end]] not in "Gg":
        return None
    if (settings := _LOWER_CASE_SETTINGS[word]) == IF_MET:
        settings = ANYWHERE if is_met(flat, start, end) else 0
    if not settings and flat[end] == " " and ROLES[word_after(flat, end) or "the"] in "wrfOT":
        return None
    if not (found := _lower_case(flat, start)):
        return None
    (_, end), roles = found
    if flat[end] in (".", "-", "/", "=") and flat[end + 1].isalnum():
        return None
    if len(roles) == 1:
        return (start, end) if end - start == len(word) and settings & setting_of(flat, start, end) else None
    if PLACE_FLAGS[flat[start:end]] & lexicon.PLACE:
        return None
    has_surname = "S" in roles or (roles == "Gs" and is_usual_name(flat[start:end].rpartition(" ")[2]))
    return (start, end) if settings or (has_surname and end - start > 8) else None


def _belongs(more: re.Match[str], roles: str) -> bool:
    flags = FLAGS[more[2].partition(" ")[0]]
    if more[1]:
        return bool(flags & lexicon.USUAL_GIVEN) and roles[0] in "SsU"
    is_surname = flags & lexicon.USUAL_SURNAME or ROLES[more[2]] == "U"
    return bool(is_surname) and " " not in more[2] and (len(roles) > 1 or more[0][1] == "i")


def _opening_name(text: str, *, sure: bool) -> tuple[int, int, str] | None:
    """The stretch and roles of the name that a run starts with."""
    phrase = Phrase(text)
    roles = phrase.roles
    if not (name := (_SURE if sure else _LIKELY).match(roles)):
        return None
    first, last = name.span(2)
    first += phrase.is_don(first, last)
    while last > first and (
        roles[last - 1] == "p" or (roles[last - 1] == "I" and not phrase.has_dot(last - 1))
    ):
        last -= 1
    if last == first or phrase.words[last - 1].lower() in _ROLE_LABELS:
        return None
    if not sure:
        lone = last - first == 1 and (last < len(roles) or FLAGS[phrase.words[first]] & lexicon.CITY)
        if lone or name[2] == "A" or phrase.is_company(first, last):
            return None
    return *phrase.stretch(first, last), roles[first:last]


_SURE_NAMES = Memo(lambda text: _opening_name(text, sure=True), most=5_000)
_LIKELY_NAMES = Memo(lambda text: _opening_name(text, sure=False), most=5_000)


def _name_at(flat: str, start: int, sure: bool, *, titled: bool = False) -> Stretch | None:
    if not (run := RUN.match(flat, start, start + 120)):
        found = _lower_case(flat, start)
        return found[0] if found and (found[1][0] in "GS" or (sure and found[1][0] in "Ugsh")) else None
    text = run[0]
    if (tail := tail_at(flat, run.end())) and tail != "number":
        # The last word may be the next field's label, but not in "Sr. Cabeza: le informamos".
        text = as_meant(text, tail, "" if titled and " " not in text else "rws")
    if not (name := (_SURE_NAMES if sure else _LIKELY_NAMES)[text]):
        return None
    first, last, roles = name
    if (more := _GOES_ON.match(flat, start + last)) and _belongs(more, roles):
        return start + first, more.end()
    return start + first, start + last


def _after_title(flat: str, start: int, end: int, cue: str) -> Stretch | None:
    if not (gap := _AFTER_TITLE.match(flat, end)):
        return None
    at, capital = gap.end(), flat[start].isupper()
    if cue in ("don", "dona"):  # In lower case they are verbs too.
        sure = flat[at].isupper()
    elif cue == "sr":  # "Señor" or "Senior"
        sure = bool(FLAGS[word_after(flat, at - 1)] & lexicon.SPANISH)
    else:
        is_title_case = capital and flat[start + 1].islower()
        sure = cue not in _NOUN_TITLES and (is_title_case or cue not in _DOUBTFUL_TITLES)
    return _name_at(flat, at, sure and flat[at].isupper() >= capital, titled=True)


def _after_sign_off(flat: str, _start: int, end: int, _cue: str) -> Stretch | None:
    return _name_at(flat, gap.end(), False) if (gap := _AFTER_SIGN_OFF.match(flat, end)) else None


def _after_introduction(flat: str, start: int, end: int, cue: str) -> Stretch | None:
    named = cue == "llamo" and word_before(flat, start) == "me"
    return _name_at(flat, end + 1, named) if flat[end] == " " else None


def _after_label(flat: str, start: int, end: int, cue: str) -> Stretch | None:
    if not (gap := _AFTER_LABEL.match(flat, end)):
        return None
    if gap["cell"] or "\n" in gap[0]:
        # The next cell or line may hold the next label.
        name = _name_at(flat, gap.end(), False)
        return name if name and ROLES[flat[name[0] : name[1]].partition(" ")[0]] in "GgSU" else None
    if cue in ("name", "nombre"):
        is_personal = (mark := flat[start - 1]) in " _-" and word_before(flat, start, mark) in _PERSONAL
        if is_personal or "completo" in gap[0].lower():
            return _name_at(flat, gap.end(), flat[gap.end()].isupper() or gap[0][-2:] == "s " or mark == "_")
        if (owner := word_before(flat, start)) and owner not in _ROLE_LABELS:
            return None
    return _name_at(flat, gap.end(), cue in _NAME_LABELS)


# For each word that may introduce a name, the way to read on from it.
NAME_READERS = {
    **dict.fromkeys(_NAME_LABELS | _ROLE_LABELS, _after_label),
    **dict.fromkeys(_INTRODUCTIONS, _after_introduction),
    **dict.fromkeys(_SIGN_OFFS, _after_sign_off),
    **dict.fromkeys(TITLES | _RANKS, _after_title),
}
