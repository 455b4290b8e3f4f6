"""Identifiers that mix letters with digits: IBANs, most national IDs, and passports."""

import re

from underprompt.core.kinds import Kind
from underprompt.detect import checksums
from underprompt.detect.common import Hit, lazy
from underprompt.detect.ibans import LENGTHS, iban_end, loose_iban_end
from underprompt.detect.labels import BUSINESS, label_before

_DOCUMENTS = (Kind.NATIONAL_ID, Kind.PASSPORT)
_NIE_DIGIT = bytes.maketrans(b"xyz", b"012")

# The lookbehind is for the match to open at the first digit, as that is what the scanner finds.
_DNI = re.compile(rb"(\d\d?([. ]?)\d{3}\2\d{3})[ .-]?([A-Za-z])(?![A-Za-z0-9\xc0-\xff])")
_NIE_LETTER = re.compile(rb"(?:(?<![A-Za-z0-9])|(?<=NIE|NIF|nie|nif)|(?<=\bES))([XYZKLMxyzklm])[ .-]?\Z")
_BY_SHAPE = lazy(
    r"(?:(?![DFIQUV])[A-Z](?![DFIOQUV])[A-Z][ -]?\d\d[ -]?\d\d[ -]?\d\d[ -]?[A-D]"  # UK
    r"|[A-Z]{3} ?[A-Z]{3} ?\d\d[A-EHLMPRST][0-7]\d ?[A-Z][\dLMNP-V]{3}[A-Z]"  # Italy
    r"|[A-Z]{4}\d\d[01]\d[0-3]\d[HMX][A-Z]{5}[A-Z\d]\d"  # Mexico's CURP
    r"|[A-Z][AEIOUX][A-Z]{2}-?\d\d[01]\d[0-3]\d-?[A-Z\d]{2}[\dA]"  # and a person's RFC
    r"|[A-Z]{3}P[A-Z]\d{4}[A-Z]"  # India's PAN
    r")(?![A-Z\d])",
    re.I | re.A,
)
_LABELLED = lazy(
    r"(?:[A-Z]{1,3}[ -](?=\d))?[A-Za-z\d]+(?:[./-][A-Za-z\d]+|[ ](?:\d{2,}+(?![.,/:-]\d)|[A-Z](?![\w'’]| [a-z]{2})))*+",
    re.A,
)
_COMPANY = lazy(
    r"(?:ES[ -]?)?(?P<form>[A-HJNP-SUVW])[ -]?(?P<body>\d\d\.?\d{3}\.?\d\d)-?(?P<control>[\dA-J])"
    r"|\d\d-\d{7}|[A-Z]{3}\d{6}[A-Z\d]{3}"
    r"|(?:ATU|BE|DE|FR|GB|IT|NL|PL|PT) ?\d{8,12}(?:B\d\d)?",
    re.I | re.A,
)


def is_company_tax_id(value: str) -> bool:
    match = _COMPANY().fullmatch(value)
    if not match or not match["body"]:
        return bool(match)
    # Passports have a CIF's shape too. Most companies are an A or a B; the rest must pass the check.
    control = match["control"].upper()
    digits = match["body"].replace(".", "") + (
        control if control.isdigit() else str("JABCDEFGHI".index(control))
    )
    return match["form"] in "ABab" or checksums.luhn(digits.encode())


def spanish_id(raw: bytes, digits_start: int, *, check: bool) -> Hit | None:
    """The DNI or NIE whose digits open at `digits_start`."""
    match = _DNI.match(raw, digits_start)
    if not match:
        return None
    start, digits = digits_start, match[1].translate(None, b". ")
    if len(digits) == 7 and (prefix := _NIE_LETTER.search(raw, digits_start - 2, digits_start)):
        start = prefix.start()
        digits = prefix[1].lower().translate(_NIE_DIGIT, b"klm") + digits
    letter_apart = match.start(3) > match.end(1)
    # In "12.345.678 y pico" the letter is a word.
    if letter_apart and raw[match.end(1)] == ord(" ") and match[3] in b"ayeo" and start == digits_start:
        return None
    by_shape = not check and len(digits) == 8 and (match[3].isupper() or not letter_apart)
    if by_shape or checksums.dni_letter(digits) == match[3].lower():
        return start, match.end(), Kind.NATIONAL_ID
    return None


def code_at(text: str, raw: bytes, start: int, digits_start: int, *, check: bool) -> Hit | None:
    """The identifier that opens with the letters at `start`."""
    letters = raw[start:digits_start].rstrip(b" -")
    country_start = start + len(letters) - 2
    could_be_iban = letters[-2:].lower() in LENGTHS and (len(letters) == 2 or letters[:-2].lower() == b"iban")
    if could_be_iban and (end := iban_end(raw, country_start, check=check)):
        return country_start, end, Kind.IBAN
    if found := spanish_id(raw, digits_start, check=check):
        return found
    by_shape = _BY_SHAPE().match(text, start)
    label = label_before(raw, start)
    if by_shape and label is not BUSINESS:
        return start, by_shape.end(), label if label in _DOCUMENTS else Kind.NATIONAL_ID
    if len(letters) == 2 and (label is Kind.IBAN or (could_be_iban and label is not BUSINESS)):
        # A mistyped IBAN is still someone's account.
        end = iban_end(raw, start, check=False) if letters.isupper() or label is Kind.IBAN else 0
        end = end or (loose_iban_end(raw, start) if label is Kind.IBAN else 0)
        return (start, end, Kind.IBAN) if end else None
    return labelled_document(text, start, label) if label in _DOCUMENTS else None


def labelled_document(text: str, start: int, kind: Kind) -> Hit | None:
    """A passport or ID number that has nothing but its label to show for it."""
    match = _LABELLED().match(text, start, start + 64)
    if not match or len(match[0]) < 6 or sum(map(str.isdigit, match[0])) < 2:
        return None
    if kind is Kind.NATIONAL_ID and is_company_tax_id(match[0]):
        return None
    return start, match.end(), kind
