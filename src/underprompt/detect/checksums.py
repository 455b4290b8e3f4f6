"""Check digits. Each function takes the bare ASCII digits, or for an IBAN the lower-case characters."""

from binascii import unhexlify
from operator import mul

# What two digits, packed in a byte, add to a Luhn sum.
_LUHN_PAIRS = bytes(sum(divmod(2 * (pair >> 4), 10)) + (pair & 15) for pair in range(256))
# Bytes that read in hexadecimal as a character's value in decimal, with "f" for a digit's missing tens.
_VALUES = bytes.maketrans(
    b"0123456789abcdefghijklmnopqrstuvwxyz", bytes.fromhex("".join(f"{value:f>2}" for value in range(36)))
)
_VERHOEFF_STEP = (1, 5, 7, 6, 2, 8, 3, 0, 9, 4)
_ZERO = ord("0")


def _weighted(digits: bytes, weights: range | tuple[int, ...]) -> int:
    return sum(map(mul, digits, weights)) - _ZERO * sum(weights)


def luhn(digits: bytes) -> bool:
    pairs = unhexlify(b"0" + digits if len(digits) % 2 else digits)
    return sum(pairs.translate(_LUHN_PAIRS)) % 10 == 0


def iban(characters: bytes) -> bool:
    return int((characters[4:] + characters[:4]).translate(_VALUES).hex().replace("f", "")) % 97 == 1


def dni_letter(digits: bytes) -> bytes:
    """The control letter of a DNI, or of an NIE whose X, Y or Z has become 0, 1 or 2."""
    place = int(digits) % 23
    return b"trwagmyfpdxbnjzsqvhlcke"[place : place + 1]


def spanish_social_security(digits: bytes) -> bool:
    province, number = int(digits[:2]), int(digits[2:10])
    # A number of seven digits is joined to its province without the leading zero.
    return (province * (10**7 if number < 10**7 else 10**8) + number) % 97 == int(digits[10:])


def spanish_bank_account(digits: bytes) -> bool:
    def check(part: bytes) -> int:
        rest = -_weighted(part, (1, 2, 4, 8, 5, 10, 9, 7, 3, 6)) % 11
        return _ZERO + (1 if rest == 10 else rest)

    return (check(b"00" + digits[:8]), check(digits[10:])) == (digits[8], digits[9])


def french_nir(digits: bytes) -> bool:
    return 97 - int(digits[:13]) % 97 == int(digits[13:])


def german_tax_id(digits: bytes) -> bool:
    product = 10
    for digit in digits[:10]:
        product = ((digit - _ZERO + product) % 10 or 10) * 2 % 11
    # Exactly one of the first ten digits repeats, twice or three times.
    repeats = [count for count in map(digits[:10].count, set(digits[:10])) if count > 1]
    return (11 - product) % 10 == digits[10] - _ZERO and repeats in ([2], [3])


def dutch_bsn(digits: bytes) -> bool:
    return _weighted(digits, (9, 8, 7, 6, 5, 4, 3, 2, -1)) % 11 == 0


def polish_pesel(digits: bytes) -> bool:
    return _weighted(digits, (1, 3, 7, 9, 1, 3, 7, 9, 1, 3, 1)) % 10 == 0


def brazilian_cpf(digits: bytes) -> bool:
    return all(
        _weighted(digits, range(length + 1, 1, -1)) * 10 % 11 % 10 == digits[length] - _ZERO
        for length in (9, 10)
    )


def verhoeff(digits: bytes) -> bool:
    check = 0
    for place, code in enumerate(reversed(digits)):
        digit = code - _ZERO
        for _ in range(place % 8):
            digit = _VERHOEFF_STEP[digit]
        # The product in the dihedral group of order ten: 0-4 are rotations and 5-9 reflections.
        turn = (check + digit if check < 5 else check - digit) % 5
        check = turn + 5 * ((check < 5) != (digit < 5))
    return check == 0
