"""Secrets that give themselves away by a label, by their place in a URL or a command, or by a private key's armour."""

import re

from underprompt.detect.common import SECRET, Hit, lazy
from underprompt.detect.secret_values import value_after

# A stem needs four bytes, so "pwd", "cvv" and "cvc" come with what may follow them, as in pwdHash.
STEMS = (
    "pass|contrase|clave |secret|token |key |pin |pincode|otp |bearer|auth|cookie |credential|begin "
    "|security | pw |curl |mysql|verification code|access code|recovery code|login code|time code|codigo "
    "|session" + "".join(f"|{label}{after}" for label in ("pwd", "cvv", "cvc") for after in " bchknv")
)

# Matched at a stem, on the lower-case text. The group that matches says what sort of value to expect.
_LABEL = lazy(
    r"""(?:
      (?P<password> pass(?:word|wd|phrase|code)s? | security[ _]answer | pwd | _pw(?=[ ]?[:=]) | [ ]pw(?=:|[ ]is[ ])
        | contrase(?:n|ny|nh)as? | (?<![a-z])pass(?=[ ]?[:=])
        | clave[ ](?:de[ ]acceso|secreta|wifi|temporal|nueva) | (?<![a-z][ ])(?<![a-z])clave(?=[ ]?:) )
    | (?P<digits> pin(?:code)? | cv[vc]2? | otp | [a-z]{4,12}[ _-]code
        | codigo[ ](?:de[ ](?:seguridad|verificacion|acceso)|secreto) )
    | (?P<key> credentials? | session[ _-]?id | secret[oa]? | token
        | (?<![a-z])clave | bearer | authorization(?=["']?:[ ]?["']?basic[ ]) )
    | (?P<any_key> key | auth )
    | (?P<cookies> cookie(?=:[ ][\w.-]{1,64}=) )
    ) (?:[_-]?(?:key|hash|base|value|confirmation|\d)|[ _-]?(?:number|code)){0,2} (?![a-z])""",
    re.VERBOSE,
)
_KEY_OWNERS = tuple("api access secret private auth license licence account encryption signing".split())  # noqa: SIM905
_NOT_CREDENTIALS = ("page", "next", "idempotency", "public", "palabra", "palabras")
_COOKIES = lazy(r": ([\w.-]+=[^\s\0;\"'\\]*+(?>; ?[\w.-]{1,64}=[^\s\0;\"'\\]*+)*+)")
# A colon with only digits after it opens a port, not a password.
_URL_CREDENTIALS = lazy(
    r"://([^\s\0:/@]{0,128}+:(?!\d{1,5}[/?#\s\0])[^\s\0\"<>]{1,256}|[\w-]{20,256})@(?=[\w\[])"
)
_IN_COMMAND = lazy(
    r"""curl (?:[^\n\0]|(?<=\\)\n){0,300}?(?<= )(?:-u|--user) ["']?([^\s\0:]{1,128}:(?!\$)[^\s\0"']++)"""
    r"""|mysql(?:dump|admin)? [^\n\0|;&]{0,200}?(?<= )-p["']?(?!\$)([^\s\0"']++)"""
)
# A key that was cut short has no last line, and is hidden all the same.
_PRIVATE_KEY = lazy(
    r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----"
    r"(?>[\s>]*+(?:(?:Proc-Type|DEK-Info|Version|Comment): [^\n\0]*+|[A-Za-z0-9+/=]{16,}+))*+"
    r"(?:[\s>A-Za-z0-9+/=.]{0,40}-----END [A-Z ]{0,40}-----|\s{1,2}[A-Za-z0-9+/=]{1,15}(?![^\r\n\0]))?"
)


def read_secret(text: str, lower: str, at: int, hits: list[Hit]) -> int:
    label = _LABEL().match(lower, at)
    if not label:
        if text[at - 1] == "-" and (key := _PRIVATE_KEY().match(text, at - len("-----"))):
            hits.append((*key.span(), SECRET))
            return key.end()
        if text[at] in "cm" and (command := _IN_COMMAND().match(text, at)):
            hits.append((*command.span(command.lastindex or 1), SECRET))
            return command.end()
        return at
    sort = label.lastgroup or ""
    word_before_ends = at - (lower[at - 1] in " _-")
    if sort == "any_key" and lower.endswith(_KEY_OWNERS, 0, word_before_ends):
        sort = "key"
    # "pin" ends "spin", but opens a word in "cardPin".
    inside_a_word = sort in ("digits", "any_key") and lower[at - 1].isalpha() and text[at].islower()
    if inside_a_word or lower.endswith(_NOT_CREDENTIALS, 0, word_before_ends):
        return at
    if sort == "cookies":
        cookies = _COOKIES().match(text, label.end())
        start, end = cookies.span(1) if cookies else (at, at)
    else:
        start, end = value_after(text, label.end(), sort)
    if start < end:
        hits.append((start, end, SECRET))
    return end


def find_url_credentials(text: str, hits: list[Hit]) -> None:
    hits += [(*match.span(1), SECRET) for match in _URL_CREDENTIALS().finditer(text)]
