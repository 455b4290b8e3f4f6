"""Ordinary words, and the small grammar around a name. Every word here is folded."""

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

_PRONOUNS = ("melo", "selo", "sela", "nos", "los", "las", "les", "me", "te", "se", "lo", "la", "le")
_VERB_ENDINGS = {
    "ar": "o a as an amos ais e es en emos aste aron aba abas aban abamos ado ada ados adas ando ad",
    "er": "o e es en emos eis a as an amos i io iste imos ieron ia ias ian ido ida idos idas iendo ed",
    "ir": "o e es en imos a as an amos i io iste ieron ia ias ian ido ida idos idas iendo id",
    "": "e a as an emos ia ias ian iamos",
}
_VERBS_BY_ENDING = {
    ending: [verb for verb, endings in _VERB_ENDINGS.items() if ending in endings.split()]
    for ending in " ".join(_VERB_ENDINGS.values()).split()
}
_LONGEST_ENDING = max(map(len, _VERBS_BY_ENDING))
_STEM_CHANGES = (("ie", "e"), ("ue", "o"), ("qu", "c"), ("gu", "g"), ("zc", "c"), ("i", "e"))
_NOUN_ENDINGS = (("s", ""), ("es", ""), ("ces", "z"), ("a", "o"), ("as", "o"), ("ora", "or"), ("amente", "o"))
_INFINITIVE = ("ar", "er", "ir")
_LISTED = WORD | GIVEN | SURNAME | CAPITALISED


def _infinitives(word: str) -> list[str]:
    forms = [word]
    for cut in range(max(len(word) - _LONGEST_ENDING, 3), len(word)):
        if verbs := _VERBS_BY_ENDING.get(word[cut:]):
            stems = [stem := word[:cut]]
            stems += [
                regular.join(stem.rsplit(changed, 1)) for changed, regular in _STEM_CHANGES if changed in stem
            ]
            forms += [stem + verb for verb in verbs for stem in stems]
    return forms


def _spanish_lemmas(word: str) -> set[str]:
    """What the word would be listed under, were it an inflected Spanish word."""
    verbs = _infinitives(word)
    for pronoun in filter(word.endswith, _PRONOUNS) if word.endswith(_PRONOUNS) else ():
        verbs += _infinitives(word.removesuffix(pronoun))
    nouns = {word.removesuffix(ending) + base for ending, base in _NOUN_ENDINGS if word.endswith(ending)}
    return nouns.union([verb for verb in verbs if verb.endswith(_INFINITIVE)])


def describe(folded: str) -> int:
    """The word's `lexicon` flags, with those that a Spanish inflection takes from its lemma."""
    return inflected(folded, flags_of(folded))


def inflected(folded: str, flags: int) -> int:
    if flags & _LISTED or len(folded) < 4 or folded[-1] not in "aeiosnrd":
        return flags
    for lemma in _spanish_lemmas(folded):
        if flags_of(lemma) & (SPANISH | WORD) == SPANISH | WORD:
            return flags | WORD
    return flags


def is_common_word(folded: str) -> bool:
    """Whether a lower-case English or Spanish dictionary holds the word."""
    return folded in FUNCTION_WORDS or bool(describe(folded) & WORD)
