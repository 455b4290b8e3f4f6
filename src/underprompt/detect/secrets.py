"""Secrets that give themselves away by a label, by their place in a URL, or by a private key's armour."""

from underprompt.core.kinds import Kind
from underprompt.detect.common import Hit, lazy, places

_STEMS = (
    "pass",
    "pwd",
    "contrase",
    "clave",
    "secret",
    "token",
    "key",
    "pin",
    "cv",
    "otp",
    "bearer",
    "authoriz",
    "cookie",
    " code",
    "codigo",
)
_NOT_CREDENTIALS = ("page", "page_", "next", "next_", "idempotency_", "idempotency-", "public_", "public ")
_MOST_WORDS_BETWEEN = 6

# Matched at a stem, on the lower-case text. The group that matches says what kind of value to expect.
_LABEL = lazy(
    r"(?:(?P<password>pass(?:word|wd|phrase|code)s?|pwd|contrasen[ay]a?s?|(?<![a-z])pass(?= ?[:=])"
    r"|(?<![a-z])(?<!palabra )(?<!palabras )clave(?: (?:de acceso|secreta|wifi|temporal|nueva))|(?<![a-z])(?<=[\n\0 ])(?<![a-z] )clave(?= ?:))"
    r"|(?P<digits>pin|cv[vc]2?|otp|(?:(?<=security)|(?<=verification)|(?<=access)|(?<=2fa)|(?<=login)|(?<=time)|(?<=door)"
    r"|(?<=recovery)|(?<=authentication)) code|codigo (?:de (?:seguridad|verificacion|acceso)|secreto))"
    r"|(?P<key>secret[oa]?|token|(?:(?<=api)|(?<=api.)|(?<=access.)|(?<=secret)|(?<=secret.)|(?<=private.)|(?<=auth.)"
    r"|(?<=license.)|(?<=licence.)|(?<=account)|(?<=encryption.)|(?<=signing.))key|clave|bearer"
    r"|authorization[\"']?: ?[\"']?(?:basic|digest))|(?P<long>key)|(?P<line>cookie(?=: [\w.-]+=)))"
    r"(?:[_-]?(?:key|hash|base|value|confirmation|number|code|\d))?(?![a-z])"
)
_ASSIGNMENT = lazy(
    r"""[*"'`\]]{0,3}(?: ?\([^)\n\0]{1,30}\))?[ \t]{0,20}(?:=>|:=|[:=|]|>(?!<)|</t[hd]>\s{0,20}<td>)(?:\*\*(?=\s))?"""
    r"""[ \t]{0,40}(?:\r?\n[ \t]{0,8}){0,2}(?:(?i:bearer|basic) )?"""
)
_QUOTED = lazy(
    r"""(?:"|'|`|“|«|‘|\*\*)([^\n\0]{1,400}?)(?:(?<=[^\\])(?:(?<=.)["'`”»’]|\*\*))(?=[\s\0,;.:)}\]<>/"?!]|$)"""
)
# An unquoted value runs to a space, or to whatever closes the JSON, markup or query that holds it.
_BARE = lazy(r"""(?:(?!</|\\[nrt"]|"[,:}\]]|&\w{1,40}=|[;,][A-Za-z][\w ]{0,30}=)[^\s\0])++""")
_GAP = lazy(r"[ \t]{1,8}|[ \t]{0,4}(?:\r?\n[ \t]{0,8}){1,2}")
_PLACEHOLDER = lazy(
    r"(?i:null|none|nil|true|false|n/a|undefined|x+)|[\W_]+|\[.*|<.*>|\$?\{.*|\$[A-Z_]+|\w+(?:\.\w+)*[(\[].*[\])]"
)
_NOT_SECRET = lazy(
    r"[A-Z]{1,5}-?[\d-]+|[\d./:,TZ+-]+|\w+://.*|www\..*|[\w.+-]+@[\w-]+(?:\.[a-z]+)+|\d+-?[a-z]+(?:-[a-z]+)*|v\d[\d.]*"
    r"|[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|(?i:aes|sha|rsa|oauth|base|utf|iso)-?\d+\S*"
)
_MORE_WORDS = lazy(r"(?: [^\W\d_]{2,20}){1,7}(?=[ \t]*[\r\n\0])")
_COOKIES = lazy(r"[\w.-]+=[^\s\0;\"'\\]*+(?:; ?[\w.-]{1,64}=[^\s\0;\"'\\]*+)*+")
_URL_CREDENTIALS = lazy(
    r"://([^\s\0:/@]{0,128}:(?!\d{1,5}(?:[/?#\s\0]|$))[^\s\0\"<>]{1,256}|[\w-]{20,256})@(?=[\w\[])"
)
_PRIVATE_KEY = lazy(
    r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?:\s*+(?:(?:Proc-Type|DEK-Info|Version|Comment): [^\n\0]*+|[A-Za-z0-9+/=]{16,}+))*+"
    r"(?:[\sA-Za-z0-9+/=.]{0,40}-----END [A-Z ]{0,40}-----|\s{1,2}[A-Za-z0-9+/=]{1,15}(?![^\r\n\0]))?"
)

_COPULAS = frozenset(("is", "was", "es", "era", "sera", "será", "to"))
_PROSE = frozenset(
    """a an the and or but not no to for of in on at is are was be has have will must should can may please your
    my our their this that it you we if use enter see same as too very still now also only being wrong correct
    incorrect invalid valid weak strong safe secure long short new old ok fine reset sent set lost unknown empty
    blank mandatory optional temporary private confidential different below above case minimum
    el la los las un una y o que de del en es por para con su tu mi se debe muy misma correcta incorrecta válida
    inválida segura débil nueva antigua obligatoria temporal personal secreta siguiente errónea distinta mínimo
    """.split()  # noqa: SIM905
)


def find_secrets(text: str, lower: str, hits: list[Hit]) -> None:
    for stem in filter(lower.__contains__, _STEMS):
        done = 0
        for at in places(lower, stem):
            if at >= done and (label := _LABEL().match(lower, at)):
                expected = label.lastgroup or ""
                # "pin" ends "spin", but opens a word in "cardPin".
                if expected in ("digits", "long") and lower[at - 1].isalpha() and text[at].islower():
                    continue
                if lower.endswith(_NOT_CREDENTIALS, 0, at):
                    continue
                start, done = _value_after(text, label.end(), expected)
                if start < done:
                    hits.append((start, done, Kind.SECRET))
    if "@" in text and "://" in text:
        hits.extend((*match.span(1), Kind.SECRET) for match in _URL_CREDENTIALS().finditer(text))
    if "-----BEGIN " in text:
        hits.extend((*match.span(), Kind.SECRET) for match in _PRIVATE_KEY().finditer(text))


def is_placeholder(value: str) -> bool:
    """Whether a value only marks where one would go, such as null, **** or ${TOKEN}."""
    return len(value) < 80 and bool(_PLACEHOLDER().fullmatch(value))


def _value_after(text: str, at: int, expected: str) -> tuple[int, int]:
    """The secret that a label leads to. With none, an empty stretch at the end of what was read."""
    if expected == "line":
        cookies = _COOKIES().match(text, at + 2)
        return cookies.span() if cookies else (at, at)
    if assignment := _ASSIGNMENT().match(text, at):
        start, end, quoted = _word(text, assignment.end())
        value = text[start:end]
        next_label = "\n" in assignment[0] and value.endswith(":")
        if not value or next_label or is_placeholder(value):
            return end, end
        explicit = quoted or "=" in assignment[0]
        if expected == "password" and (explicit or value.lower() not in _PROSE):
            more = not explicit and value.isalpha() and _MORE_WORDS().match(text, end)
            return start, more.end() if more and _PROSE.isdisjoint(more[0].split()[:1]) else end
        if _looks_secret(value, expected, assigned=True) or (
            explicit and expected == "key" and len(value) > 3
        ):
            return start, end
        if len(value) > 40:
            return end, end
        at = start - 1
    return _value_in_prose(text, at, expected)


def _value_in_prose(text: str, at: int, expected: str) -> tuple[int, int]:
    first = at
    previous = ""
    while text[at] in "*\"'),:" and at < first + 4:
        at += 1
    for count in range(_MOST_WORDS_BETWEEN + 1):
        gap = _GAP().match(text, at)
        if not gap or ("\n" in gap[0] and count and not previous.endswith(":")):
            break
        start, end, quoted = _word(text, gap.end())
        value = text[start:end]
        stated = previous.rstrip(":") in _COPULAS or previous.endswith(":")
        if _looks_secret(value, expected, assigned=stated or not count) and not is_placeholder(value):
            return start, end
        if (
            expected == "password"
            and (stated or not count)
            and value.lower() not in _PROSE
            and not is_placeholder(value)
        ):
            closes = text[end] in ".,\r\n\0" and previous != "to" and not value.endswith(("ed", "ing", "ada"))
            if quoted or (stated and closes and len(value) > 3):
                return start, end
        whole = _BARE().match(text, gap.end())
        if not whole or len(whole[0]) > 60 or (whole[0][-1] in ".!?" and len(whole[0]) > 3):
            break
        previous, at = whole[0].lower(), whole.end()
    return first, first


def _word(text: str, at: int) -> tuple[int, int, bool]:
    """The value that opens at `at`, and whether it was in quotes."""
    if text.startswith(('""', "''"), at):
        return at, at, False
    if quoted := _QUOTED().match(text, at):
        return *quoted.span(1), True
    bare = _BARE().match(text, at)
    if not bare:
        return at, at, False
    value = bare[0].rstrip(".,;\"'")
    for opener, closer in ("()", "{}", "[]"):
        if value.endswith(closer) and opener not in value:
            value = value[:-1].rstrip(".,;\"'")
    return at + (value[:1] in ("'", '"')), at + len(value), False


def _looks_secret(value: str, expected: str, *, assigned: bool) -> bool:
    if value.isalpha() and len(value) < 20:
        return False
    if value.replace(" ", "").replace("-", "", 1).isdigit():
        if expected == "digits":
            return 3 <= len(value) <= 12 and (assigned or len(value) > 3)
        return assigned and expected != "long" and len(value) > 3
    if len(value) < {"password": 5, "long": 16}.get(expected, 6 if assigned else 12) or (
        expected == "digits" and not assigned
    ):
        return False
    if '="' in value or (
        (not assigned or expected == "long") and len(value) < 100 and _NOT_SECRET().fullmatch(value)
    ):
        return False
    has_digit = any(map(str.isdigit, value))
    has_symbol = not set("!@#$%^&*+=~").isdisjoint(value.strip("*")[:-1])
    jumbled = (
        len(value) >= 20 and sum(map(str.isupper, value)) > 4 and " " not in value and not value.isupper()
    )
    return has_digit or has_symbol or jumbled
