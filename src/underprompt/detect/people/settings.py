"""What the words on either side say of a possible name. Each setting is one bit, so that a set of them is a mask."""

import re

from underprompt.detect.people.lexicon import FLAGS, PLACE, PLACE_FLAGS, SPANISH, TOWN
from underprompt.detect.people.phrases import is_whole_text, word_after, word_before
from underprompt.detect.people.words import FUNCTION_WORDS, PARTICLES, word_set

CALLED = 1  # "Dear X", "X says"
PERSON = 2  # "with X", "X moved"
SPEAKER = 4  # A transcript's "X: What they said", which a form's label looks like too.
LISTED = 8  # "Ana Ruiz and X"
ARTICLE = 16  # "the X"
LOCATED = 32  # "in X", "City: X"
TOPIC = 64  # "from X"
PAUSE = 128  # In a sentence, with no noun after it,
APART = 256  # the same after a comma,
INSIDE = 512  # or with any other word after it.
SUBJECT = 1024  # "X is"
ORDER = 2048  # It opens a sentence, before an article,
OPENING = 4096  # or before anything else.
ALONE = 8192  # It is the whole text.
PREFIXED = 16384  # "San X"

ANYWHERE = 2 * PREFIXED - 1
PERSONAL = CALLED | PERSON
IN_SENTENCE = ARTICLE | LOCATED | TOPIC | PAUSE | INSIDE
# For words that could as well be a product's label.
DOUBTFUL = PERSONAL | LISTED | SUBJECT | IN_SENTENCE
# The word before decides these, whatever follows.
_SETTLED = CALLED | SPEAKER | ARTICLE | PREFIXED

_ARTICLES = word_set("the an our your their its each every many which el los las un una unos del al")
_PLACE_PREFIXES = word_set("""
    san santa santo sant sao saint st fort port puerto lake mount cape new nueva nuevo north south east west
    northern southern upper lower costa ciudad isla villa rio
""")
_PLACE_LABELS = word_set("city town country ciudad localidad poblacion provincia municipio pais")
_FAMILY = word_set("""
    son daughter wife husband brother sister mother father friend colleague hijo hija esposa esposo marido
    mujer hermano hermana madre padre amigo amiga companero companera tio tia abuelo abuela
""")
_RELATIONS = _FAMILY | word_set(
    "partner customer client patient nurse kid child cliente clienta paciente vecino vecina tecnico"
)
_MEETINGS = word_set(
    "said says told asked call called named phoned emailed met meet contact with con dijo dice"
)
_GREETINGS = word_set(
    "hi hello hey dear thanks tell ask remind cc attn hola gracias estimado estimada querido querida"
)
_DEEDS = word_set("""
    calls signed lives lived works worked spent moved left confirmed requested paid had who
    escribe llama vive trabaja firmo confirmo confirma vino viene
""")
_SPEECH = word_set("""
    said says wrote writes asked asks called phoned rang told tells wants wanted replied answered emailed
    thinks thought agreed complained complains mentioned explained explains prefers shouted
    dijo dice escribio llamo pide pidio pregunta pregunto quiere solicita comenta comento reclama explica
    prefiere necesita informa
""")
_BEFORE = {
    **dict.fromkeys(word_set("at on of for from use uses using via about de para desde sobre"), TOPIC),
    **dict.fromkeys(_ARTICLES, ARTICLE),
    **dict.fromkeys(_PLACE_PREFIXES, PREFIXED),
    **dict.fromkeys(word_set("near hacia"), LOCATED),
    **dict.fromkeys(_RELATIONS | _MEETINGS, PERSON),
    **dict.fromkeys(_GREETINGS, CALLED),
}
_AFTER = {
    **dict.fromkeys(word_set("is was has will can and es ha esta tiene"), SUBJECT),
    **dict.fromkeys(_ARTICLES | {"this", "that"}, ORDER),
    **dict.fromkeys(_DEEDS, PERSON),
    **dict.fromkeys(_SPEECH, CALLED),
}
# Verbs that are nouns too, with what shows them to be verbs: "April reports that", but "April reports are due".
_reports = re.compile(
    r" (?:report|note|state|claim|request|need|confirm|advise|promise|suggest)(?:s|e?d)"
    r" (?:that|s?he|his|her|an?|no|to be)\b(?! (?:are|were|have)\b)"
    r"| (?:will|would|can't|won't) [a-z]{2,12} (?:us|me|you|back)\b"
).match
_speaks = re.compile(r": [A-Z][a-z']* [a-z]").match
# A chat's export: "[12/3/26, 18:04] Name: what they said".
_chat_time = re.compile(r"\d:\d\d(?: ?[APap][Mm])?(?:\]| -) \Z").search
# Spanish puts "a" before a person.
_BEFORE_A = word_set("""
    llama llamar llame llamo avisa avisar avise dile di decir pregunta preguntar escribe escribir contactar
    saluda autorizo autoriza
""")
_PARTICIPLES = ("ado", "ada", "ados", "adas", "ido", "ida", "idos", "idas")
_BEFORE_POR = word_set("hecho escrito pregunta preguntar pregunte")
_WORKS = word_set("track tracks song songs album albums music")
# After these, "in" and "en" point at no place.
_TRUST = word_set("""
    trust trusts trusted faith confidence belief believe believes believed confide confided interest interested
    pride disappointed confiar confio confia confias confiamos confian confiaba confianza fe creer creo cree
    creemos pensar pienso piensa pensamos pense penso pensado pensando delegar delego delega fijate apoyate
""")
_TALK = word_set("""
    speak speaks spoke spoken speaking talk talks talked talking chat chatted meet met meeting lunch
    hablar hable hablo habla hablamos hablado hablando reunion quedar quede quedado
""")
_PLAINLY_PERSONAL = _FAMILY | _GREETINGS | word_set("told asked phoned emailed")
_counts = re.compile(r" \d").match  # "emailed April 3"
_NO_NOUNS = FUNCTION_WORDS | PARTICLES | {"", "a", "e", "i", "o"}


def _after_preposition(flat: str, start: int, before: str) -> int:
    """After a preposition that the word before it explains."""
    verb = word_before(flat, start - len(before) - 1)
    if before in ("in", "en"):
        return TOPIC if verb in _TRUST else LOCATED
    if before == "a":
        return CALLED if verb in _BEFORE_A else PAUSE if FLAGS[verb] & SPANISH else TOPIC
    if before == "by":
        return TOPIC if verb in _WORKS else PERSON
    return PERSON if not verb or verb.endswith(_PARTICIPLES) or verb in _BEFORE_POR else 0


def is_met(flat: str, start: int, end: int) -> bool:
    """Words so plainly about a person that they outweigh a dictionary: "my wife April", "spoke with Rob"."""
    if not (before := word_before(flat, start)):
        return flat[end] == ":" and bool(_chat_time(flat, start - 12, start))
    if before in ("with", "to", "con"):
        return word_before(flat, start - len(before) - 1) in _TALK and not _counts(flat, end)
    return before in _PLAINLY_PERSONAL and not _counts(flat, end)


def _after_mark(flat: str, start: int, end: int) -> int:
    mark = flat[start - 2 : start]
    if mark == ": " and word_before(flat, start - 1, ":") in _PLACE_LABELS:
        return LOCATED
    if mark == ", " and word_before(flat, start - 1, ",") in _RELATIONS:
        return PERSON  # "su esposa, Fina"
    if mark == ". " and flat[start - 3] == "t" and PLACE_FLAGS[flat[start - 4 : end]] & (PLACE | TOWN):
        return PREFIXED  # "St. Louis"
    if flat[end] == ":" and flat[end + 1] == " ":
        return CALLED if _chat_time(flat, start - 12, start) else SPEAKER if _speaks(flat, end) else 0
    return 0


def setting_of(flat: str, start: int, end: int) -> int:
    if is_whole_text(flat, start, end):
        return ALONE
    if not (before := word_before(flat, start)):
        setting = _after_mark(flat, start, end)
    else:
        setting = (
            _after_preposition(flat, start, before)
            if before in {"a", "by", "por", "in", "en"}
            else _BEFORE.get(before, 0)
        )
    if setting & _SETTLED:
        return setting
    after = word_after(flat, end)
    verb = CALLED if after and _reports(flat, end) else _AFTER.get(after, 0)
    if verb & PERSONAL and setting != LOCATED:
        return PERSON if setting else verb
    if setting:
        return setting
    acts = verb == SUBJECT or flat.startswith("'s ", end)
    if before or flat[start - 2 : start] == ", ":
        return PAUSE | SUBJECT if acts else INSIDE if after not in _NO_NOUNS else PAUSE if before else APART
    return SUBJECT if acts else verb or OPENING
