"""Email addresses, in any script, and those spelled out as "ana [at] example [dot] com"."""

import re

from underprompt.detect.common import EMAIL, Hit, lazy

STEMS = "arroba | dot "

_LONGEST_LOCAL_PART = 256

# The part before the @ is matched on the reversed text, so that no search has to try each start.
_LOCAL_BACKWARDS = re.compile(r"[\w.+%-]*\w(?:['’&*!#$~^][\w.+%-]*\w)*|\"[^\"\n\0@]{1,64}\"(?![^\s\0<(])")
_DOMAIN = re.compile(r"(?:[\w-]{1,63}+\.){1,12}(?:xn--[a-z0-9-]+|[^\W\d_]{2,63})|\[[\d.]{7,15}\]")
_IMAGE = re.compile(r"\dx\.(?:png|jpe?g|gif|webp|svg)")

# With a space beside it, an @ is as likely to open a handle, so the domain must end in a usual way.
_SPACED_DOMAIN = lazy(r"@ ?(?:[\w-]{1,63}+\.){1,4}(?:com|org|net|edu|gov|[a-z]{2})\b")
_BRACKETED_AT = {bracket: re.compile(rf"\{bracket}[Aa][Tt][\])]") for bracket in "(["}
_SPOKEN_AT = lazy(r"(?<= )at [\w-]+\Z")
_DOT = r"(?:\.| ?[\[(](?:dot|punto)[\])] ?| (?:dot|punto) )"
_SPELLED_DOMAIN = lazy(
    rf"(?:@|[\[(]\w+[\])]|arroba|at ) ?(?:[\w-]{{1,63}}+{_DOT}){{1,6}}[a-z]{{2,24}}\b", re.I
)
_SPELLED_LOCAL_BACKWARDS = lazy(r" ?[\w.+-]*\w(?: ?[\])](?:tod|otnup)[\[(] ?\w+| (?:tod|otnup) \w+)*", re.I)


def find_emails(text: str, hits: list[Hit]) -> None:
    at = 0
    while (at := text.find("@", at + 1)) >= 0:
        if domain := _DOMAIN.match(text, at + 1):
            local = _LOCAL_BACKWARDS.match(text[at - 1 : at - 48 if at > 48 else 0 : -1])
            if local and local.end() > 40:
                local = _LOCAL_BACKWARDS.match(text[at - 1 : max(at - _LONGEST_LOCAL_PART, 0) : -1])
            if local and not (text[at + 2] == "x" and _IMAGE.fullmatch(domain[0])):
                hits.append((at - local.end(), domain.end(), EMAIL))
        if (text[at - 1] == " " or text[at + 1] == " ") and _SPACED_DOMAIN().match(text, at):
            read_spelled_email(text, "", at, hits)


def find_bracketed_emails(text: str, bracket: str, hits: list[Hit]) -> None:
    done = 0
    while at := _BRACKETED_AT[bracket].search(text, done):
        read_spelled_email(text, "", at.start(), hits)
        done = at.end()


def read_spelled_email(text: str, lower: str, at: int, hits: list[Hit]) -> int:
    sign = at - (text[at - 1] in "[(")
    # A bare "at" counts only before a spoken dot: "ana at example dot com".
    if text[at] == " " and (spoken := _SPOKEN_AT().search(lower, max(at - 70, 0), at)):
        sign = spoken.start()
    if domain := _SPELLED_DOMAIN().match(text, sign):
        backwards = text[sign - 1 : max(sign - _LONGEST_LOCAL_PART, 0) : -1]
        if local := _SPELLED_LOCAL_BACKWARDS().match(backwards):
            hits.append((sign - local.end(), domain.end(), EMAIL))
    return at
