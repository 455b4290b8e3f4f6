"""Identifiers that mix letters with digits: IBANs, most national IDs, and passports."""

import re

from underprompt.core.kinds import Kind
from underprompt.detect import checksums
from underprompt.detect.common import IBAN, LETTER, NATIONAL_ID, PASSPORT, Hit, has_two_digits, lazy
from underprompt.detect.ibans import LENGTHS, iban_end, loose_iban_end
from underprompt.detect.labels import BUSINESS, label_of_letters
from underprompt.detect.surroundings import label_for

DOCUMENTS = (NATIONAL_ID, PASSPORT)

_IBAN_OPENINGS = {label + country for label in (b"", b"iban") for country in LENGTHS}
_MOST_LETTERS = 12
_UNMISTAKABLE_LENGTH = 16
_NIE_DIGIT = bytes.maketrans(b"xyz", b"012")

_DNI = re.compile(rb"(\d\d?([. ]?)\d{3}\2\d{3})([ .-]?)([A-Za-z])(?![A-Za-z0-9\xc0-\xff])")
_PRINTED_DNI = re.compile(
    rb"(?<![\w#])(?<!\w[/.-])(?:[XYZ]-?\d|\d\d)\.?\d{3}\.?\d{3}-?[A-HJ-NP-TV-Z](?![\w/]|[.-]\w)"
)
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
    r"(?:[A-Z]{1,3}[ -](?=\d))?[A-Za-z\d]+"
    r"(?>[./-][A-Za-z\d]+| \d{2,}+(?![.,/:-]\d)| (?![IY] [a-z])[A-Z](?![\w'’/.-]\w|\w))*+",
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
    digits, grouping, gap, letter = match.groups()
    if grouping:
        digits = digits.replace(grouping, b"")
    start = digits_start
    if len(digits) == 7 and (prefix := _NIE_LETTER.search(raw, digits_start - 2, digits_start)):
        start = prefix.start()
        digits = prefix[1].lower().translate(_NIE_DIGIT, b"klm") + digits
    elif gap == b" " and letter in b"ayeo":
        return None  # In "12.345.678 y pico" the letter is a word.
    by_shape = not check and len(digits) == 8 and (letter.isupper() or not gap)
    return (
        (start, match.end(), NATIONAL_ID)
        if by_shape or checksums.dni_letter(digits) == letter.lower()
        else None
    )


def mistyped_spanish_id(raw: bytes, digits_start: int) -> Hit | None:
    """A DNI or NIE with the wrong check letter is still someone's, unless it is part of a business code."""
    found = spanish_id(raw, digits_start, check=False)
    return found if found and _PRINTED_DNI.match(raw, found[0]) else None


def code_before(
    text: str, raw: bytes, shapes: bytes, digits_start: int, hits: list[Hit], *, check: bool
) -> Hit | None:
    """The identifier, if any, that opens with the letters ahead of a run of digits."""
    glued = shapes[digits_start - 1] == LETTER
    letters_end = digits_start if glued else digits_start - 1
    far = letters_end - _MOST_LETTERS if letters_end > _MOST_LETTERS else 0
    start = far + len(shapes[far:letters_end].rstrip(b"a0" if glued else b"a"))
    letters, length = raw[start:letters_end], letters_end - start
    if length >= (_MOST_LETTERS if glued else 5) or not (glued or length == 1 or letters.isupper()):
        return None
    could_be_iban = letters.lower() in _IBAN_OPENINGS
    if could_be_iban and (end := iban_end(raw, letters_end - 2, check=check)):
        return letters_end - 2, end, IBAN
    found = spanish_id(raw, digits_start, check=check)
    if found and (not glued or found[0] < digits_start or letters.lower() == b"es"):
        return found
    letters_are_label = length > 1 and not could_be_iban and label_of_letters(letters)
    if letters_are_label and (found or not glued or letters_are_label in DOCUMENTS):
        return found
    label = label_for(text, raw, start, hits)
    if (
        letters in (b"X", b"Y", b"Z")
        and label not in (BUSINESS, PASSPORT)
        and (found := mistyped_spanish_id(raw, digits_start))
    ):
        return found
    # A passport's own letters may spell a label by chance.
    if letters_are_label and label not in DOCUMENTS:
        return None
    by_shape = _BY_SHAPE().match(text, start)
    if by_shape and (label is not BUSINESS or len(by_shape[0]) >= _UNMISTAKABLE_LENGTH):
        return start, by_shape.end(), PASSPORT if label is PASSPORT else NATIONAL_ID
    if label is BUSINESS:
        return None
    if label and label in DOCUMENTS:
        return labelled_document(text, start, label)
    if length == 2 and (label is IBAN or (could_be_iban and letters.isupper())):
        # A mistyped IBAN is still someone's account.
        end = iban_end(raw, start, check=False) or (loose_iban_end(raw, start) if label is IBAN else 0)
        return (start, end, IBAN) if end else None
    return None


def labelled_document(text: str, start: int, kind: Kind) -> Hit | None:
    """A passport or ID number that has nothing but its label to show for it."""
    match = _LABELLED().match(text, start, start + 64)
    if not match or len(match[0]) < 6 or not has_two_digits(match[0]):
        return None
    # The digits of B-64910284 are met without their letter too.
    with_letter = text[start - 2 : match.end()] if not text[start - 3].isalnum() else ""
    if kind is NATIONAL_ID and (is_company_tax_id(match[0]) or is_company_tax_id(with_letter)):
        return None
    return start, match.end(), kind
