"""Our check digits against python-stdnum's, on every ending of seeded random numbers."""

import random

import pytest
from stdnum import iban, luhn, verhoeff
from stdnum.br import cpf
from stdnum.de import idnr
from stdnum.es import ccc, cif, dni, nie
from stdnum.fr import nir
from stdnum.nl import bsn
from stdnum.pl import pesel

from underprompt.core.kinds import Kind
from underprompt.detect import Scanner, checksums
from underprompt.detect.codes import is_company_tax_id
from underprompt.detect.ibans import LENGTHS


def digits(rng, count):
    return "".join(rng.choices("0123456789", k=count))


@pytest.mark.parametrize(
    ("ours", "theirs", "length"),
    [
        (checksums.luhn, luhn.is_valid, 16),
        (checksums.luhn, luhn.is_valid, 15),
        (checksums.verhoeff, verhoeff.is_valid, 12),
        (checksums.brazilian_cpf, cpf.is_valid, 11),
        (checksums.german_tax_id, idnr.is_valid, 11),
        (checksums.french_nir, nir.is_valid, 15),
        (checksums.dutch_bsn, bsn.is_valid, 9),
        (checksums.spanish_bank_account, ccc.is_valid, 20),
        (checksums.polish_pesel, lambda number: pesel.calc_check_digit(number[:-1]) == number[-1], 11),
    ],
)
def test_agrees_with_stdnum(ours, theirs, length):
    rng = random.Random(length)
    stems = [rng.choice("12") + digits(rng, length - 3) for _ in range(100)]
    numbers = [f"{stem}{ending:02}" for stem in stems for ending in range(100)]
    valid = set(filter(theirs, numbers))
    assert valid
    assert {number for number in numbers if ours(number.encode())} == valid


@pytest.mark.parametrize(("prefixes", "theirs"), [("0123456789", dni), ("XYZ", nie)])
def test_dni_and_nie(prefixes, theirs):
    rng, scanner = random.Random(1), Scanner(kinds=[Kind.NATIONAL_ID])
    for _ in range(50):
        stem = rng.choice(prefixes) + digits(rng, 7)
        for number in (stem + letter for letter in "ABCDEFGHJKLMNPQRSTVWXYZ"):
            # After "order", only the check letter tells it from a business code.
            assert bool(scanner.find(f"order {number}")) == theirs.is_valid(number)


def test_cif():
    rng = random.Random(2)
    for number in (f"G{digits(rng, 7)}{control}" for _ in range(50) for control in "0123456789ABCDEFGHIJ"):
        assert is_company_tax_id(number) == cif.is_valid(number)


def test_spanish_social_security():
    # stdnum has no module for it. 2812345678 mod 97 is 40, and 281234567 mod 97 is 42.
    assert checksums.spanish_social_security(b"281234567840")
    assert checksums.spanish_social_security(b"280123456742")
    assert not checksums.spanish_social_security(b"281234567841")


@pytest.mark.parametrize("country", LENGTHS)
def test_ibans_of_every_country(country):
    code = country.decode().upper()
    layout = iban._ibandb.info(code)[0][1]["bban"]
    rng = random.Random(code)
    alphabets = {"n": "0123456789", "a": "ABCDEFGHIJKLMNOPQRSTUVWXYZ", "c": "0123456789" * 9 + "ABCXYZ"}
    account = "".join(
        "".join(rng.choices(alphabets[sort], k=int(count))) for count, sort in iban._struct_re.findall(layout)
    )
    check = iban.calc_check_digits(f"{code}00{account}")
    number = f"{code}{check}{account}"
    assert not checksums.iban(f"{code}{(int(check) + 1) % 97:02}{account}".lower().encode())
    for written in (number, number.lower(), iban.format(number)):
        assert Scanner().find(f"to {written} then") == [(3, 3 + len(written), Kind.IBAN)]
