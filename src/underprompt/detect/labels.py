"""Reading a label: a key, header or column name, or the words that lead up to a value."""

import re
from functools import cache, lru_cache

from underprompt.core.kinds import Kind
from underprompt.core.normalise import fold
from underprompt.detect import vocabulary
from underprompt.detect.common import LOWER, byte_table
from underprompt.detect.vocabulary import FILLERS, JOINERS, PEOPLE, QUALIFIERS, SPOILERS

# What `label_before` gives for an invoice number, an amount, a version and the like.
BUSINESS = Kind.COMPANY_TAX_ID

_LONGEST_LABEL = 120
_LOOK_BACK = 64
_MOST_WORDS_BETWEEN = 4

_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_KEY_WORD = re.compile(rb"ipv[46]|[a-z]+")
_WORDS = LOWER.translate(byte_table(lambda char: char if char.isalnum() or char in ",\n" else " "))
_CASES = byte_table(lambda char: "A" if char.isupper() else "a" if char.islower() else char)

# By last word: the words that must come before it, nearest first, and the kind. Longest phrases first.
_Phrases = dict[bytes, list[tuple[list[bytes], Kind]]]


def _index(*listings: dict[Kind, tuple[str, ...]]) -> _Phrases:
    index: _Phrases = {}
    for kind, phrases in (entry for listing in listings for entry in listing.items()):
        for phrase in phrases:
            glued = phrase.replace(" ", "")
            spellings = {phrase, glued, f"{glued}number", f"{glued}no"}
            if len(glued) == 3:
                spellings.add(" ".join(glued))  # D.N.I.
            for spelling in spellings:
                last, *earlier = reversed(spelling.encode().split())
                index.setdefault(last, []).append((earlier, kind))
    index[b"dateofbirth"] = index[b"fechadenacimiento"] = [([], Kind.BIRTH_DATE)]
    return {last: sorted(entries, key=lambda entry: -len(entry[0])) for last, entries in index.items()}


@cache
def _key_phrases() -> _Phrases:
    return _index(vocabulary.LABELS)


@cache
def _prose_phrases() -> _Phrases:
    return _index(vocabulary.LABELS, vocabulary.CUES, {BUSINESS: vocabulary.BUSINESS})


def kind_of_label(label: str) -> Kind | None:
    """The kind that a key, header or column name stands for, in English or Spanish and in any casing."""
    return _kind_of_key(label[-_LONGEST_LABEL:])


@lru_cache(maxsize=4096)
def _kind_of_key(key: str) -> Kind | None:
    spaced = fold(_HUMP.sub(" ", re.sub(r"(?i)ipv(?=[46])", "ipv", key)).replace("º", "umero "))
    words = [word for word in _KEY_WORD.findall(spaced.encode("ascii", "replace")) if word not in JOINERS]
    words = [b"numero" if word == b"umero" else word for word in words]
    for end in range(len(words), 0, -1):
        word = words[end - 1]
        for earlier, kind in _key_phrases().get(word, ()):
            start = end - 1 - len(earlier)
            if start >= 0 and words[start : end - 1] == earlier[::-1]:
                if not SPOILERS.isdisjoint(words[:start]):
                    return None
                # street_name is an address, but card_name and token_name aren't a card and a token.
                if words[-1] != b"name" or kind in (Kind.NAME, Kind.ADDRESS):
                    return kind
        if word in (b"name", b"nombre"):
            owner = [other for other in words[: end - 1] if other != b"s"][-1:] + words[end:]
            if not PEOPLE.isdisjoint(owner):
                return Kind.NAME
        if word not in QUALIFIERS:
            return None
    return None


def label_before(raw: bytes, at: int) -> Kind | None:
    """The kind named by the nearest label ahead of `at`, in the same sentence or on the line above."""
    window = raw[at - _LOOK_BACK if at > _LOOK_BACK else 0 : at].rpartition(b"\0")[2]
    cases = window.translate(_CASES)
    # A full stop after a short word may only close an abbreviation.
    if (stop := cases.rfind(b"aaaaa. Aa")) >= 0:
        window = window[stop + 6 :]
    if cases.find(b"aA") >= 0:
        window = _HUMP.sub(" ", window.decode("latin-1")).encode("latin-1")
    words = window.translate(_WORDS).replace(b",", b" , ").replace(b"\n", b" ; ").split()
    phrases = _prose_phrases()
    between = 0
    an_id = False
    while words:
        word = words.pop()
        if word in phrases:
            for earlier, kind in phrases[word]:
                if not earlier or _ends_with(words, earlier):
                    if an_id and kind is Kind.PHONE:
                        return BUSINESS  # message id, contact id
                    return None if between and kind is BUSINESS else kind
        if word in FILLERS or word in JOINERS:
            an_id = an_id or (word == b"id" and not between)
        elif word == b";":
            if between:
                break
        elif an_id or between == _MOST_WORDS_BETWEEN or (len(word) > 2 and not word.isalpha()):
            # An earlier value has taken any label that stands farther back.
            break
        else:
            between += 1
    return BUSINESS if an_id else None


def _ends_with(words: list[bytes], earlier: list[bytes]) -> bool:
    at = len(words) - 1
    for wanted in earlier:
        if at > 0 and words[at] in JOINERS:
            at -= 1
        if at < 0 or words[at] != wanted:
            return False
        at -= 1
    return True
