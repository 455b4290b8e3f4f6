"""What a run of capitalised words can be, going by its words alone. Most runs need no second look."""

import re
from typing import NamedTuple

from underprompt.detect.common import Memo
from underprompt.detect.people import lexicon
from underprompt.detect.people.bare_streets import street_at_run
from underprompt.detect.people.names import can_hold_name, is_lone_name, names_in, repeated_names
from underprompt.detect.people.phrases import LEGAL_FORM, RUN, Phrase, Stretch
from underprompt.detect.people.roles import ROLES

# A full name that no word before it can turn into something else.
_PLAIN_NAME = re.compile(
    r"([wfT]*)(?:G[GgSsUhI]{0,3}[GgSsUh]|G[GI]?[rw]|S[GgSsUh]{1,3}|[gSU][GgSsUh]{0,2}S[SsU]?)"
)
# What calls for the full rules after any name: the rest of an identifier, a label's colon, or a legal form.
_casts_doubt = re.compile(rf"[_@0-9:]|(?=[ ,]){LEGAL_FORM}", re.A).match
# And before given names: a list that they continue, or a surname.
_follows_name = re.compile(r'(?<=[,/"])|(?<=[,&] )|(?<= [yeo] )|(?<= or )|(?<= and )').match
_precedes_number = re.compile(r"\.?,? [^\d\n\0]{0,5}\d").match
_follows_number = re.compile(r"(?<=\d )|(?<=\d[,A-Za-z] )").match
_MOST_WORDS = 7
_DULL = "wrsfpOPThI"


class _Run(NamedTuple):
    roles: str
    # Where the name starts, if the run ends in a plain one.
    name_at: int | None
    # Whether that name could be the end of a longer one, or one of a list.
    is_partial: bool
    may_hold_name: bool
    may_be_street: bool
    # The last word, if it could repeat a part of a name.
    last_word: str


def _are_dull(words: list[str], roles: str) -> bool:
    """Whether no word could make a name: a month could only if it is a given name, capitals only if they are long."""
    if not (rest := roles.strip(_DULL)):
        return True
    return not rest.strip(f"{_DULL}cA") and not any(
        len(word) > 6 if role == "A" else role == "c" and lexicon.FLAGS[word] & lexicon.USUAL_GIVEN
        for word, role in zip(words, roles, strict=True)
    )


def _plain_name_at(run: str, words: list[str], roles: str) -> int | None:
    if len(roles) == 1:
        return 0 if roles in "GgSU" else None
    if len(roles) > _MOST_WORDS or not (plain := _PLAIN_NAME.fullmatch(roles)):
        return None
    if roles[-1] in "rw" and lexicon.FLAGS[words[plain.end(1)]] & lexicon.WORD:
        return None
    at = sum(len(word) + 1 for word in words[: plain.end(1)])
    flags = lexicon.PLACE_FLAGS[run] | lexicon.PLACE_FLAGS[run[at:]]
    return None if flags & (lexicon.PLACE | lexicon.TOWN) else at


def _judged(run: str) -> _Run | None:
    has_initials = "." in run or "^" in run
    words = (run.replace(".", " ").replace("^", " ") if has_initials else run).split()
    roles = "".join(map(ROLES.__getitem__, words))
    last_word = words[-1] if roles[-1] in "GgSsUPh" else ""
    if not has_initials and _are_dull(words, roles):
        return _Run(roles, None, False, False, False, last_word) if last_word else None
    name_at = _plain_name_at(run, words, roles)
    is_partial = len(roles) == 1 or not roles.strip("GgI")
    may_hold_name = name_at is not None or can_hold_name(roles)
    return _Run(roles, name_at, is_partial, may_hold_name, bool(roles.strip(f"{_DULL}c")), last_word)


_RUNS = Memo(_judged, most=10_000)


def read_runs(flat: str, names: list[Stretch], streets: list[Stretch]) -> None:
    name_end = 0
    last_words: list[tuple[str, int]] = []
    for match in RUN.finditer(flat):
        if not (run := _RUNS[match[0]]):
            continue
        roles, name_at, is_partial, may_hold_name, may_be_street, last_word = run
        if not (may_hold_name or may_be_street):
            last_words.append((last_word, match.end()))
            continue
        start, end = match.span()
        if (
            may_be_street
            and (_precedes_number(flat, end) or _follows_number(flat, start))
            and (street := street_at_run(flat, start, end, roles))
        ):
            streets.append(street)
        if name_at is not None and not (
            _casts_doubt(flat, end) or (is_partial and _follows_name(flat, start))
        ):
            if len(roles) > 1 or is_lone_name(flat, start, end, roles):
                names.append((start + name_at, name_end := end))
        elif may_hold_name:
            for name in names_in(flat, Phrase(flat, start, end), name_end):
                names.append(name)
                name_end = name[1]
        if last_word and name_end != end:
            last_words.append((last_word, end))
    if names and last_words:
        names += list(repeated_names(flat, names, last_words))
