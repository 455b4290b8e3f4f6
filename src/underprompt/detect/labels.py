"""Reading a label: a key, header or column name, or the words that lead up to a value."""

import re
from functools import cache, lru_cache

from underprompt.core.kinds import Kind
from underprompt.core.normalise import fold
from underprompt.detect import vocabulary
from underprompt.detect.common import LOWER, PHONE, Memo, byte_table
from underprompt.detect.vocabulary import FILLERS, JOINERS, PEOPLE, QUALIFIERS, SPOILERS

# What `label_before` gives for an invoice number, an amount and the like.
# It shares a kind with company tax IDs, as both mean that the value stays.
BUSINESS = Kind.COMPANY_TAX_ID
# And what it gives for a version or a section.
VERSION = Kind.VALUE

# The label of a name that is known to be a person's.
OWN_NAME = "first name"
# Keys and headers that leave it to a neighbour to say what they hold.
VALUE_KEYS = ("value", "valor")
# That neighbour's key: {"name": "password", "value": …}.
NAMING_KEYS = frozenset({"name", "Name", "key", "Key", "field", "Field", "label", "nombre", "campo", "Campo"})
# The key of a table's rows, where its titles stand beside them.
ROW_KEYS = ("data", "rows", "values")

_LONGEST_LABEL = 120
_MOST_SPACES_IN_TITLE = 6
_LOOK_BACK = 64
# What fills the gap between a label and its value on a form.
_LEADERS = b" ._"
_LONGEST_LEADER = 200
_MOST_WORDS_BETWEEN = 4
_SKIPPED = FILLERS | JOINERS

# The capital that opens a word inside another. `re` skips quickly to one, and slowly to a lookbehind.
_HUMP = re.compile(r"[A-Z](?:(?<=[a-z].)|(?<=[A-Z].)(?=[a-z]{2}))")
_NUMBER_SIGN = re.compile(r"[Nn]\.?[º°]")
# What a cell may hold and a title doesn't. A title may have a year in it.
is_figure = re.compile(r"@|\d{5}|\d[ ./-]\d|^\s*\d{1,3}\s*$").search
_SURNAME = re.compile("apellido|surname|last|family")
_KEY_WORD = re.compile(rb"ipv[46]|[a-z]+")
_WORDS = LOWER.translate(byte_table(lambda char: char if char.isalnum() or char in ",\n" else " "))
_CASES = byte_table(lambda char: "A" if char.isupper() else "a" if char.islower() else char)
_has_stop_or_hump = re.compile(rb"A(?:(?<=aA)|(?<=aaaaa\. A)a)").search


class _Phrases(dict[bytes, "_Phrases"]):
    """A trie of phrases that is read from the last word to the first."""

    kind: Kind | None = None

    def longest(self, words: list[bytes]) -> tuple[Kind | None, int]:
        """The kind of the longest phrase that goes on backwards through `words`, and how many it leaves."""
        node, kind = self, self.kind
        left = at = len(words)
        while at and node:
            at -= 1
            if words[at] in node:
                node = node[words[at]]
                if node.kind:
                    kind, left = node.kind, at
            elif words[at] not in JOINERS:
                break
        return kind, left


def _index(*listings: dict[Kind, tuple[str, ...]]) -> _Phrases:
    root = _Phrases()
    for kind, phrases in (entry for listing in listings for entry in listing.items()):
        for phrase in phrases:
            glued = phrase.replace(" ", "")
            spellings = {phrase, glued, f"{glued}number", f"{glued}no"}
            if len(glued) == 3:
                spellings.add(" ".join(glued))  # D.N.I.
            for spelling in spellings:
                node = root
                for word in reversed(spelling.encode().split()):
                    node = node.setdefault(word, _Phrases())
                node.kind = node.kind or kind
    return root


@cache
def _key_phrases() -> _Phrases:
    return _index(vocabulary.LABELS)


@cache
def _prose_phrases() -> _Phrases:
    return _index(
        vocabulary.LABELS, vocabulary.CUES, {BUSINESS: vocabulary.BUSINESS, VERSION: vocabulary.VERSIONS}
    )


def kind_of_label(label: str) -> Kind | None:
    """The kind that a key, header or column name stands for, in English or Spanish and in any casing."""
    return _KINDS_OF_KEYS[label[-_LONGEST_LABEL:]]


def _unhumped(text: str) -> str:
    return _HUMP.sub(lambda capital: f" {capital[0]}", text)


def _words_of_key(key: str) -> list[bytes]:
    spaced = fold(_unhumped(_NUMBER_SIGN.sub("numero ", key).replace("IPv", "ipv")))
    return [word for word in _KEY_WORD.findall(spaced.encode("ascii", "replace")) if word not in JOINERS]


def _may_end_label(piece: str) -> bool:
    words = _words_of_key(piece)
    return not words or words[-1] in _key_phrases() or words[-1] in QUALIFIERS or words[-1] == b"nombre"


_MAY_END_LABEL = Memo(_may_end_label)


def kind_of_title(title: str) -> Kind | None:
    """The same for what may be a column's title, but is more often a clause or a value."""
    if not _MAY_END_LABEL[title.rstrip().rpartition(" ")[2]] or title.count(" ") > _MOST_SPACES_IN_TITLE:
        return None
    kind = kind_of_label(title)
    return kind if kind and sum(map(str.isdigit, title)) < 3 else None


def _kind_of_key(key: str) -> Kind | None:
    words = _words_of_key(key)
    for end in range(len(words), 0, -1):
        word = words[end - 1]
        kind, start = _key_phrases().get(word, _Phrases()).longest(words[: end - 1])
        # street_name is an address, but card_name and token_name aren't a card and a token.
        if kind and (words[-1] != b"name" or kind in (Kind.NAME, Kind.ADDRESS)):
            return kind if SPOILERS.isdisjoint(words[:start]) else None
        if word in (b"name", b"nombre"):
            owner = [other for other in words[: end - 1] if other != b"s"][-1:] + words[end:]
            if not PEOPLE.isdisjoint(owner):
                return Kind.NAME
        if word not in QUALIFIERS:
            return None
    return None


_KINDS_OF_KEYS = Memo(_kind_of_key, most=4096, longest=_LONGEST_LABEL)


@lru_cache(maxsize=4096)
def marks_a_person(label: str) -> bool:
    """Whether a record with this field is a person's, so that a bare "name" beside it is theirs."""
    kind = kind_of_label(label)
    return kind is Kind.BIRTH_DATE or (kind is Kind.NAME and bool(_SURNAME.search(fold(label))))


def is_bare_name(label: str) -> bool:
    return label.strip().lower() in ("name", "nombre")


def with_people_named(titles: list[str]) -> list[str]:
    """A table's titles, where a bare "name" beside a surname or a birth date is a person's."""
    if any(map(is_bare_name, titles)) and any(map(marks_a_person, titles)):
        return [OWN_NAME if is_bare_name(title) else title for title in titles]
    return titles


def header_labels(titles: list[str]) -> list[str | None]:
    """Each column's label, for a first row that nothing marks as a header. Empty if it doesn't read as one."""
    if not any(map(kind_of_title, titles)) or any(map(is_figure, titles)):
        return []
    if len(titles) == 2 and not kind_of_title(titles[1]):
        left, right = (title.strip() for title in titles)
        if left[:1].isupper() != right[:1].isupper() or not is_wording(right):
            return []  # A label and its value: ["last_name", "Stone"].
    return [title if kind_of_title(title) else None for title in with_people_named(titles)]


def is_wording(cell: str) -> bool:
    return cell.replace("_", "").replace(" ", "").strip().isalpha()


def telling(label: str) -> str | None:
    """The label, if it names a kind."""
    return label if kind_of_label(label) else None


@lru_cache(maxsize=4096)
def label_of_member(parent: str | None, key: str) -> str | None:
    """A key that says little is read with its parent: customer.name, password.value, name.first."""
    if parent is None or telling(key):
        return telling(key)
    if key.lower() in VALUE_KEYS:
        return telling(parent)
    readings = [f"{parent} {key}", f"{parent.removesuffix('s')} {key}"]
    readings += [f"{key} {parent}"] if parent.lower() == "name" else []
    return next(filter(telling, readings), None)


@lru_cache(maxsize=4096)
def label_of_letters(letters: bytes) -> Kind | None:
    """The kind that the letters of a code name, as in "DNI12345678Z" or "INV-20260412"."""
    return label_before(letters, len(letters))


def label_before(raw: bytes, at: int) -> Kind | None:
    """The kind named by the nearest label ahead of `at`, in the same sentence or on the line above."""
    if raw[at - 3] in _LEADERS and not raw[at - 8 : at].strip(_LEADERS):
        far = max(at - _LONGEST_LEADER, 0)
        at = far + len(raw[far:at].rstrip(_LEADERS))
    window = raw[at - _LOOK_BACK if at > _LOOK_BACK else 0 : at]
    if 0 in window:
        window = window.rpartition(b"\0")[2]
    if _has_stop_or_hump(cases := window.translate(_CASES)):
        # A full stop after a short word may only close an abbreviation.
        if (stop := cases.rfind(b"aaaaa. Aa")) >= 0:
            window = window[stop + 6 :]
        if cases.find(b"aA") >= 0:
            window = _unhumped(window.decode("latin-1")).encode("latin-1")
    words = window.translate(_WORDS).replace(b",", b" , ").replace(b"\n", b" ; ").split()
    phrases = _prose_phrases()
    between = 0
    an_id = False
    while words:
        word = words.pop()
        if word in phrases and (kind := phrases[word].longest(words)[0]):
            if an_id and kind is PHONE:
                return BUSINESS  # message id, contact id
            return None if between and (kind is BUSINESS or kind is VERSION) else kind
        if word in _SKIPPED:
            if word == b"id" and not between:
                an_id = True
        elif word == b";":
            # A speaker's name may stand between a question and its answer.
            if between > (b"?\n" in window or b"?\r" in window):
                break
        elif an_id or between == _MOST_WORDS_BETWEEN or not (word.isalpha() or len(word) < 3):
            break  # An earlier value has taken any label that stands farther back.
        else:
            between += 1
    return BUSINESS if an_id else None
