"""Ordinary words, and the small grammar around a name. Every word here is folded."""

from collections.abc import Iterator
from itertools import product

from underprompt.detect.people.lexicon import CAPITALISED, GIVEN, SPANISH, SURNAME, WORD, flags_of


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


TITLES = word_set("""
    mr mrs ms miss mx mister dr doctor prof professor sir dame madam rev reverend capt sgt
    sr sra srta sres senor senora senorita don dona dna dra doctora lic licenciado licenciada ing
    herr frau monsieur madame mme mlle signor signora sig dott dhr mevr senhor senhora
""")
PARTICLES = word_set(
    "de del la las los y da das do dos di della du le van von der den ter ten al el bin ibn ben"
)
CALENDAR_WORDS = word_set("""
    january february march april may june july august september october november december
    jan feb mar apr jun jul aug sep sept oct nov dec
    monday tuesday wednesday thursday friday saturday sunday mon tue tues wed thu thur thurs fri sat sun
    enero febrero marzo abril mayo junio julio agosto septiembre setiembre octubre noviembre diciembre
    ene abr ago dic lunes martes miercoles jueves viernes sabado domingo
""")
LEGAL_FORMS = word_set(
    "inc llc llp ltd plc corp co gmbh ag sl slu sa sau sas sarl srl spa bv nv ltda pty oy sons"
)
# Closed classes, irregular verbs and greetings. Some list holds many of them as a name.
FUNCTION_WORDS = word_set("""
    the an and or but nor if so as at by for from in into of off on onto out over per to up via with without
    about after before between under upon than then this that these those there here it its he she we you
    they me him her us them my his our your their who whom whose what which when where why how is am are was
    were be been has have had does did can could shall should would must not no yes all any each every some
    both also just only very please thanks thank dear hi hello hey regards sincerely re fw fwd cc bcc attn
    ok un una unos unas lo les se te nos mi mis tu tus su sus nuestro nuestra yo ella ellos usted ustedes
    este esta estos estas ese esa eso esto en con sin por para sobre entre desde hasta hacia segun ante tras
    que quien como cuando donde cual cuanto pero porque pues ni si ya muy tambien hoy ayer manana es son era
    fue fueron sera sea soy estoy ha han he hay habia tengo tenga tuvo hizo hago haz dijo dice digo dime
    dame debera puso pudo quiso va voy vamos hola gracias buenos buenas saludos atentamente estimado estimada
    estimados fdo atte
""")

_PRONOUNS = ("", "melo", "selo", "sela", "nos", "los", "las", "les", "me", "te", "se", "lo", "la", "le")
# What follows each sort of stem. The future and the conditional are built on the whole infinitive.
_AR, _ER, _IR, _INFINITIVE = 1, 2, 4, 8
_CONJUGATIONS = {
    _AR: "o a as an amos ais e es en emos aste aron aba abas aban abamos ado ada ados adas ando ad",
    _ER: "o e es en emos eis a as an amos i io iste imos ieron ia ias ian ido ida idos idas iendo ed",
    _IR: "o e es en imos a as an amos i io iste ieron ia ias ian ido ida idos idas iendo id",
    _INFINITIVE: " e a as an emos ia ias ian iamos",
}
_STEM_CHANGES = (("e", "ie"), ("o", "ue"), ("c", "qu"), ("g", "gu"), ("c", "zc"), ("e", "i"))
_NOUN_ENDINGS = {"s": "", "es": "", "ces": "z", "a": "o", "as": "o", "ora": "or", "amente": "o"}
_LONGEST_ENDING = len("abamosmelo")
_LISTED = WORD | GIVEN | SURNAME | CAPITALISED
_LEMMA = SPANISH | WORD


def _verb_endings() -> dict[str, int]:
    sorts: dict[str, int] = {}
    for sort, endings in _CONJUGATIONS.items():
        for ending in map("".join, product(endings.split(" "), _PRONOUNS)):
            sorts[ending] = sorts.get(ending, 0) | sort
    return sorts


_VERB_ENDINGS = _verb_endings()


def verb_stems(word: str, flags: int) -> Iterator[tuple[str, int]]:
    """The stems of a listed word, each with its sort, if it is a Spanish verb: "pens" and "piens" of "pensar"."""
    if flags & _LEMMA == _LEMMA and (sort := {"ar": _AR, "er": _ER, "ir": _IR}.get(word[-2:])):
        yield word, _INFINITIVE
        yield (stem := word[:-2]), sort
        for regular, changed in _STEM_CHANGES:
            if regular in stem:
                yield changed.join(stem.rsplit(regular, 1)), sort


def describe(folded: str) -> int:
    """The word's `lexicon` flags, with those that a Spanish inflection takes from its lemma."""
    return inflected(folded, flags_of(folded))


def inflected(folded: str, flags: int) -> int:
    if flags & _LISTED or len(folded) < 4 or folded[-1] not in "aeiosnrd":
        return flags
    for cut in range(max(len(folded) - _LONGEST_ENDING, 2), len(folded)):
        ending = folded[cut:]
        if ending in _VERB_ENDINGS and cut > 2 and flags_of(f"{folded[:cut]}+") & _VERB_ENDINGS[ending]:
            return flags | WORD
        if ending in _NOUN_ENDINGS and flags_of(folded[:cut] + _NOUN_ENDINGS[ending]) & _LEMMA == _LEMMA:
            return flags | WORD
    return flags


def is_common_word(folded: str) -> bool:
    """Whether a lower-case English or Spanish dictionary holds the word."""
    return folded in FUNCTION_WORDS or bool(describe(folded) & WORD)
