"""Take links, HTML, tokens and control characters out of text.

No rule looks across whitespace, so a stream may be defused a word at a time.
"""

import re
from collections.abc import Iterator

from underprompt.core.kinds import Kind
from underprompt.core.messages import is_spanish, message, one_of_kind
from underprompt.core.normalise import fold
from underprompt.core.tokens import RESULT_PREFIX, TOKEN_LETTERS

# Holds a value's place in the model's text while that is parsed.
SLOT = "\ufffc"

_LINE_BREAK = re.compile("\r\n?|[\v\f\x85\u2028\u2029]")
# Terminal controls, bidi controls, lone surrogates and invisible marks. Joiners stay: scripts need them.
_UNPRINTABLE = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\xad\u061c\u200b\u200e\u200f\u2028-\u202e\u2060-\u206f"
    "\ud800-\udfff\ufeff\ufff9-\ufffb]"
)

# Characters that vanish when Markdown is rendered, and so can't keep two others apart.
_MARKUP = "*_~\\\u200c\u200d"
_LETTER = r"[^\x00-@\[-`{-\xbf\s\u2000-\u206f\u20a0-\u20cf\u3000-\u303f\ufffc]"
_OCTET = r"(?:25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)"
# Endings that are common in prose and are no top-level domain.
_NO_DOMAIN = r"(?:pdf|csv|xlsx?|docx?|txt|png|jpe?g|json|xml|uu)(?![^\s.,;:!?)\"'*])"
_IN_DOMAIN = "(?<=[a-z0-9].)(?=[a-z]{2})"
# Each branch opens with a literal, which lets `re` skip the rest of a text quickly.
_LINK_JOINT = re.compile(
    rf"""
      :// | //
    | @(?=\S)
    | \.(?:(?<=[^\s.]\.)(?=[*_~]*+(?!{_NO_DOMAIN}){_LETTER}{_LETTER}) | (?<=www\.))
    | 。{_IN_DOMAIN} | ．{_IN_DOMAIN} | ｡{_IN_DOMAIN}
    | \.(?<=\d\.)(?={_OCTET}\.{_OCTET}\.{_OCTET}(?!\d) | \d{{1,3}}\.\d{{1,3}}\.\d{{1,3}}[/:?\#]\S)
    | :(?:(?<=mailto:)|(?<=xmpp:)|(?<=\bsms:)|(?<=\b(?-i:tel):)|(?<=magnet:))(?=[^\s*_\ufffc])
    """,
    re.VERBOSE | re.IGNORECASE,
)
_JOINED_WORD = re.compile(r"(?<!\S)[^\s./@:。．｡]*+[./@:。．｡]\S*")
# What opens a Markdown link, a link definition or a tag, and a whole character reference.
_SYNTAX = re.compile(r"\](?=[(:])|<(?=[A-Za-z/!?\ufffc])|&#?[A-Za-z0-9]{1,32}(?=;)")
_WITHOUT_MARKUP = str.maketrans("", "", _MARKUP)

# Wider than a real token: letters stuck to its end must not let it through.
_TOKEN_TAIL = re.compile(rf"_[a-z2-7]{{{TOKEN_LETTERS}}}")
_WITHOUT_EMPHASIS = str.maketrans("", "", "*~\\")
_UNDERSCORES = re.compile("[_＿︳︴﹍﹎﹏]")
_WORD = re.compile(r"\S+")
_KINDS = {kind.value: kind for kind in Kind}


def printable(text: str) -> str:
    """The text with nothing that moves a terminal's cursor or reorders its neighbours."""
    if text.replace("\n", "").isprintable():
        return text
    return _UNPRINTABLE.sub("", _LINE_BREAK.sub("\n", text))


def plain_prose(text: str) -> str:
    """The model's text with no code spans, which would swallow the values that stand between two parts."""
    return printable(text.replace("\r", "").replace("`", "").replace(SLOT, ""))


def could_link(text: str) -> bool:
    """Whether some chat client may make a link of a part of this text."""
    return _LINK_JOINT.search(text) is not None


def linked_words(text: str) -> Iterator[tuple[int, int]]:
    """Where each run between two spaces stands that `could_link`."""
    end = 0
    while joint := _LINK_JOINT.search(text, end):
        start, end = text.rfind(" ", 0, joint.start()) + 1, text.find(" ", joint.end())
        end = len(text) if end < 0 else end
        yield start, end


def without_markup(text: str) -> str:
    return text.translate(_WITHOUT_MARKUP)


def _bracketed(word: re.Match[str]) -> str:
    """A word loses its markup when that hides a joint, as in example.**com**."""
    marked = _LINK_JOINT.sub(r"[\g<0>]", word[0])
    bare = _LINK_JOINT.sub(r"[\g<0>]", without_markup(word[0]))
    return marked if without_markup(marked) == bare else bare


def without_links(prose: str) -> str:
    """Bracket the joints of each address, as in example[.]com. Escapes won't do: clients link after them."""
    return _SYNTAX.sub(r"\g<0> ", _JOINED_WORD.sub(_bracketed, prose))


def _undisguised(text: str) -> str:
    return fold(text).translate(_WITHOUT_EMPHASIS)


def holds_token(text: str) -> bool:
    """Sees through case, invisible marks and Markdown."""
    if not _UNDERSCORES.search(text):
        return False
    return _TOKEN_TAIL.search(_undisguised(plain_prose(text))) is not None


def _spoken(prefix: str, locale: str) -> str:
    if prefix in _KINDS:
        return one_of_kind(_KINDS[prefix], locale)
    if prefix == RESULT_PREFIX:
        return message("a_result", locale)
    # An entity's name has no known gender in Spanish.
    if is_spanish(locale) or not prefix.replace("_", "").isalpha():
        return message("a_record", locale)
    article = "an" if re.match("[aeio]|u(?!s|ni)", prefix) else "a"
    return f"{article} {prefix.replace('_', ' ')}"


def _word_without_tokens(word: str, locale: str) -> str:
    if not holds_token(word):
        return word
    pieces = [_undisguised(character) for character in word]
    origin = [index for index, piece in enumerate(pieces) for _ in piece]
    kept: list[str] = []
    done = 0
    # A leading underscore may be a token's own, when the model left its prefix out.
    for identifier in re.finditer(r"[a-z0-9_]+", "".join(pieces)):
        if tail := _TOKEN_TAIL.search(name := identifier[0]):
            prefix = name[: tail.start()].lstrip("_")
            start = identifier.start() + tail.start() - len(prefix)
            end = identifier.start() + len(name.rstrip("_"))
            kept += word[done : origin[start]], _spoken(prefix, locale)
            done = origin[end - 1] + 1
    return "".join(kept) + word[done:]


def without_tokens(prose: str, locale: str) -> str:
    """Each token reads as words: "a customer"."""
    if not _UNDERSCORES.search(prose):
        return prose
    return _WORD.sub(lambda word: _word_without_tokens(word[0], locale), prose)
