"""Where the secret after a label starts and ends, and whether there is one at all."""

from underprompt.detect.common import lazy

_MOST_WORDS_BETWEEN = 6
_LONGEST_WORD = 60
_SHORTEST = {"password": 5, "any_key": 16}
_SYMBOLS = frozenset("!@#$%^&*+=~")

_ASSIGNMENT = lazy(
    r"""[*"'`\]]{0,3}(?: ?\([^)\n\0]{1,30}\))?[ \t]{0,20}(?:=>|:=|[:=|]|>(?!<)|</t[hd]>\s{0,20}<td>)"""
    r"""(?:\*\*(?=\s))?[ \t]{0,40}(?:\r?\n[ \t]{0,8}){0,2}(?P<scheme>"?(?i:bearer|basic) )?"""
)
_DIGIT = lazy(r"[\d¹²³]")
_NESTING = lazy(r"""[\[{]\s{0,40}["']""")
_QUOTED = lazy(r"""(?:["'`“«‘]|\*\*)([^\n\0]{1,400}?)(?:["'`”»’]|\*\*)(?=[\s\0,;.:)}\]<>/"?!])""")
# An unquoted value runs to a space, or to whatever closes the JSON or markup that holds it.
_CLOSERS = r"""</|\\[nrt"]|"[,:}\]]"""
_UNQUOTED = rf"(?>[A-Za-z0-9]++|\\\\|(?!{_CLOSERS})[^\s\0])++"
_BARE = lazy(_UNQUOTED)
# After "=", it also ends at the next pair of a query or a connection string.
_PAIRED = lazy(rf"(?>[A-Za-z0-9]++|\\\\|(?!{_CLOSERS}|&\w{{1,40}}=|[;,][A-Za-z][\w ]{{0,30}}=)[^\s\0])++")
_GROUPED_DIGITS = lazy(r"\d{1,4}(?: \d{1,4}){1,5}\b")
# Any plain words, which can't be a secret, then a gap and the next word.
_NEXT_WORD = lazy(
    rf"((?> [A-Za-zÀ-ÿ]{{1,19}}+(?= )){{0,{_MOST_WORDS_BETWEEN + 1}}}+)"
    rf"((?>[ \t]{{0,4}}(?:\r?\n[ \t]{{0,8}}){{1,2}}|[ \t]{{1,8}}))({_UNQUOTED})"
)
_REST_OF_PHRASE = lazy(r"(?: [^\W\d_]{2,20}){1,7}(?=[ \t]*[\r\n\0])")
_PLACEHOLDER = lazy(
    r"(?i:null|none|nil|true|false|n/a|undefined|x+)|[*•_\\.?|—-]+|\[[A-Za-z _]*\]?|<[A-Za-z _-]*>?"
    r"|\$?\{+[A-Za-z_.]*\}*|\$[A-Z_]+|[a-z_]++(?:\.[a-z_]++)+[(\[].*|\w++\(\)"
)
# Codes, dates, links, emails, quantities, versions, UUIDs and the names of algorithms.
_ORDINARY = lazy(
    r"[A-Z]{1,5}-[\d-]+|[\d./:,TZ+-]+|\w+://.*|www\..*|[\w.+-]+@[\w-]+(?:\.[a-z]+)+|\d+-[a-z-]+|v\d[\d.]*"
    r"|[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|(?i:aes|sha|rsa|oauth|base|utf|iso)-?\d[^\s:]*"
)

_COPULAS = frozenset(("is", "was", "to", "of", "es", "era", "será"))
_GRAMMAR = frozenset(
    """a an the and or but not no to for of in on at is are was be has have will must should can may please
    your our their this that it you we if use enter see same as minimum el la los las un una y o que de del
    en es por para con su tu se debe mínimo""".split()  # noqa: SIM905
)
_REMARKS = _GRAMMAR | frozenset(
    """wrong correct incorrect invalid valid weak strong safe secure long short new old ok fine reset sent set
    lost unknown empty blank mandatory optional temporary private confidential different below above correcta
    incorrecta válida inválida segura débil nueva antigua obligatoria temporal personal secreta siguiente
    errónea distinta""".split()  # noqa: SIM905
)


def is_placeholder(value: str) -> bool:
    """Whether a value only marks where one would go, such as null, **** or ${TOKEN}."""
    return len(value) < _LONGEST_WORD and bool(_PLACEHOLDER().fullmatch(value))


def value_after(text: str, at: int, sort: str) -> tuple[int, int]:
    """The secret that the label ending at `at` leads to. With none, an empty stretch past what was read."""
    assignment = _ASSIGNMENT().match(text, at)
    if not assignment:
        return _in_prose(text, at, sort)
    if text[at] in "\"'" and _NESTING().match(text, assignment.end()):
        return at, at  # `fields` reads what is inside.
    paired = "=" in assignment[0]
    start, end, quoted = _word(text, assignment.end(), paired=paired)
    value = text[start:end]
    if not value or is_placeholder(value) or ("\n" in assignment[0] and value.endswith(":")):
        return at, at
    if sort == "digits" and (grouped := _GROUPED_DIGITS().match(text, start)):
        return grouped.span()
    explicit = quoted or paired or bool(assignment["scheme"])
    if sort == "password" and (explicit or value.lower() not in _GRAMMAR):
        rest = not explicit and value.isalpha() and _REST_OF_PHRASE().match(text, end)
        return start, rest.end() if rest and rest[0].split()[0] not in _GRAMMAR else end
    if _looks_secret(value, sort, stated=True) or (explicit and sort == "key" and len(value) > 3):
        return start, end
    return (end, end) if len(value) > _LONGEST_WORD else _in_prose(text, start - 1, sort)


def _in_prose(text: str, label_end: int, sort: str) -> tuple[int, int]:
    at = label_end
    while text[at] in "*\"'),:" and at < label_end + 4:
        at += 1
    left = 1 if sort == "any_key" and text[at : at + 4] != " is " else _MOST_WORDS_BETWEEN + 1
    previous = ""
    while found := _NEXT_WORD().match(text, at):
        plain, gap, word = found.groups()
        if plain:
            previous = plain.rpartition(" ")[2].lower()
        left -= plain.count(" ") + 1
        if left < 0 or ("\n" in gap and previous and previous[-1] != ":"):
            break
        introduced = previous in _COPULAS or previous.endswith(":")
        may_be_plain = introduced and sort == "password"
        if may_be_plain or len(word) >= 20 or not word.rstrip(".,;:").isalpha():
            start, end, quoted = _word(text, found.start(3), paired=False)
            value = text[start:end]
            stated = introduced or not previous
            if quoted and text[end + 1] == ":" and text[label_end + 1] == ",":
                break  # The label was a value, and this is the next key.
            if _looks_secret(value, sort, stated=stated) and not is_placeholder(value):
                return start, end
            # A plain word is a password only in quotes, or as in "my password is sunshine."
            closing = (
                may_be_plain and previous not in ("to", "of") and text[end] in ".,\r\n\0" and len(value) > 3
            )
            if (closing or (quoted and stated and sort == "password")) and not _is_remark(value):
                return start, end
        if len(word) > _LONGEST_WORD or (word[-1] in ".!?" and len(word) > 3):
            break
        previous, at = word.lower(), found.end()
    return label_end, label_end


def _is_remark(value: str) -> bool:
    return value.lower() in _REMARKS or value.endswith(("ed", "ing")) or is_placeholder(value)


def _word(text: str, at: int, *, paired: bool) -> tuple[int, int, bool]:
    """The value that opens at `at`, and whether it was in quotes."""
    if text.startswith(('""', "''"), at):
        return at, at, False
    if quoted := _QUOTED().match(text, at):
        return *quoted.span(1), True
    bare = (_PAIRED if paired else _BARE)().match(text, at)
    value = bare[0].rstrip(".,;\"'") if bare else ""
    for opener, closer in ("()", "{}", "[]") if value.endswith((")", "}", "]")) else ():
        if value.endswith(closer) and opener not in value:
            value = value[:-1].rstrip(".,;\"'")
    return at + value.startswith(("'", '"')), at + len(value), False


def _looks_secret(value: str, sort: str, *, stated: bool) -> bool:
    """`stated` is for a value that follows its label, a colon or "is" directly."""
    if value.replace(" ", "").replace("-", "", 1).isdigit():
        if sort == "digits":
            return (3 if stated else 4) <= len(value) <= 12
        return stated and sort != "any_key" and len(value) > 3
    shortest = _SHORTEST.get(sort, 6 if stated else 12)
    if len(value) < shortest or '="' in value or (sort == "digits" and not stated):
        return False
    if not (
        _DIGIT().search(value)
        or not _SYMBOLS.isdisjoint(value.strip("*")[:-1])
        or (len(value) >= 20 and " " not in value and sum(map(str.isupper, value)) > 4)
    ):
        return False
    return (stated and sort != "any_key") or len(value) >= 100 or not _ORDINARY().fullmatch(value)
