"""Turning the detectors' hits into spans that don't overlap and that spare our own tokens."""

import re
from collections.abc import Iterable

from underprompt.core.kinds import Kind
from underprompt.core.tokens import TOKEN, TOKEN_LETTERS
from underprompt.detect.common import Hit
from underprompt.detect.labels import kind_of_label

# Where hits overlap, the earliest of these names the whole.
_PRECEDENCE = (
    Kind.SECRET,
    Kind.EMAIL,
    Kind.IBAN,
    Kind.CARD,
    Kind.NATIONAL_ID,
    Kind.PASSPORT,
    Kind.IP,
    Kind.PHONE,
    Kind.BIRTH_DATE,
    Kind.VALUE,
    Kind.ADDRESS,
    Kind.NAME,
)
_LONGEST_TOKEN = 80
_PUNCTUATION = " \t\r\n,;:.()[]<>\"'"
# A quick test: it finds every token, and a few other things.
has_token = re.compile(f"_[a-z2-7]{{{TOKEN_LETTERS}}}").search
_NEUTRAL_TAIL = "2".center(TOKEN_LETTERS, "q")
_ASSIGNED = re.compile(r"""["']? ?[:=]""")


def with_neutral_tokens(text: str) -> str:
    """Gives every token the same letters. Random ones can spell a cue, as "…4mr" and "…2pin" do."""

    def neutral(token: re.Match[str]) -> str:
        tail = token[0][-TOKEN_LETTERS:]
        # A key such as db_databasepassword has a token's shape, and must go on labelling its value.
        is_key = tail.isalpha() and (_ASSIGNED.match(text, token.end()) or kind_of_label(tail))
        return token[0] if is_key else f"{token[1]}_{_NEUTRAL_TAIL}"

    return TOKEN.sub(neutral, text)


def leading_kind(kinds: Iterable[Kind]) -> Kind:
    return min(kinds, key=_PRECEDENCE.index)


def merged(hits: list[Hit]) -> list[Hit]:
    hits.sort()
    result: list[Hit] = []
    reach = -1
    for hit in hits:
        if hit[0] >= reach:
            result.append(hit)
            reach = hit[1]
        else:
            start, _, kind = result[-1]
            reach = max(reach, hit[1])
            result[-1] = (start, reach, leading_kind((kind, hit[2])))
    return result


def blanked(text: str, hits: list[Hit]) -> str:
    """The text with a mark that no value holds in place of each character of the hits."""
    pieces: list[str] = []
    done = 0
    for start, end, _ in merged(hits):
        pieces += text[done:start], "~" * (end - start)
        done = end
    return "".join([*pieces, text[done:]])


def around_tokens(text: str, hits: list[Hit]) -> list[Hit]:
    """The hits with our tokens cut out. What only looks like one, inside an email or a secret, stays in."""
    result: list[Hit] = []
    for start, end, kind in hits:
        first, last = max(start - _LONGEST_TOKEN, 0), end + _LONGEST_TOKEN
        pieces: list[tuple[int, int]] = []
        if text.find("_", first, last) >= 0:
            for token in TOKEN.finditer(text, first, last):
                if token.start() < end and token.end() > start:
                    before, after = text[start : token.start()], text[token.end() : min(end, token.end() + 2)]
                    glued = before[-1:].strip(_PUNCTUATION) or (
                        after[:1].strip() and after.strip(_PUNCTUATION)
                    )
                    if not (glued and kind in (Kind.EMAIL, Kind.SECRET)):
                        pieces.append((start, token.start()))
                        start = token.end()
        if not pieces:
            result.append((start, end, kind))
            continue
        for left, right in [*pieces, (start, end)]:
            piece = text[left:right]
            if any(map(str.isalnum, piece)):
                right = left + len(piece.rstrip(_PUNCTUATION))
                result.append((left + len(piece) - len(piece.lstrip(_PUNCTUATION)), right, kind))
    return result
