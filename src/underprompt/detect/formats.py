"""How each kind of number is written. In a shape, "0" stands for any digit."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from underprompt.core.kinds import Kind
from underprompt.detect import checksums
from underprompt.detect.common import CARD, IBAN, IP, NATIONAL_ID, PASSPORT, PHONE


@dataclass(frozen=True)
class Format:
    kind: Kind
    shape: str
    # What the bare digits must start with, or be.
    digits: str = ""
    checksum: Callable[[bytes], bool] | None = None
    # A sure format counts even after "invoice" or "order".
    sure: bool = False
    # Formats that ordinary numbers share count only in their own countries.
    regions: str = ""

    @cached_property
    def has_shape(self) -> Callable[[bytes], object]:
        return re.compile(self.shape.encode()).fullmatch

    @cached_property
    def has_digits(self) -> Callable[[bytes], object]:
        return re.compile(self.digits.encode()).match


_ISSUER = "[3-6]|2[2-7]|1800|2131"
_GAP = "(?: ?[./-] ?| {1,2})"


def _count(fewest: int, most: int) -> str:
    """A shape's lookahead for the number of its digits."""
    return f"(?=(?:[^0]*0){{{fewest},{most}}}[^0]*$)"


# The first that fits decides.
FORMATS = (
    Format(
        PHONE,
        rf"{_count(8, 15)}(?!\+0{{1,3}}(?:\.0{{1,8}}|(?:\.000){{1,2}})$)\(?\+.*",
        "[1-9]|00",
        sure=True,
    ),
    Format(PHONE, r"(?:0[ -]?)?\(000\) ?000[ .-]0000", sure=True),
    Format(CARD, rf"0000(?:{_GAP}0000){{3}}(?:{_GAP}000)?", _ISSUER, checksums.luhn, sure=True),
    Format(CARD, rf"0000{_GAP}000000{_GAP}00000?", _ISSUER, checksums.luhn, sure=True),
    Format(CARD, rf"0000(?:{_GAP}0000){{2}}{_GAP}0{{1,3}}", "[34]", checksums.luhn),
    # Ungrouped, only the length that its network issues is sure. An IMEI has 15 digits and passes Luhn too.
    Format(CARD, "0{16}|0{8} 0{8}", "4|5[1-5]|2[2-7]|35|6[0245]", checksums.luhn, sure=True),
    Format(CARD, "0{15}", "3[47]", checksums.luhn, sure=True),
    Format(CARD, "0{14}", "3[068]", checksums.luhn, sure=True),
    Format(CARD, "0{19}", "4|6[0257]", checksums.luhn, sure=True),
    Format(CARD, "0{14,19}|0{8} 0{8}", _ISSUER, checksums.luhn),
    Format(CARD, "0{13}", "4", checksums.luhn),
    Format(CARD, "0{12,13}", "50[1-3]|5[68]|63[09]|67[56]", checksums.luhn),  # Maestro
    # Four fours from a card network read as a card even with a slip in them.
    Format(CARD, "0000([ -])0000(?:[ -]0000){2}", "4|5[1-5]|35|6[025]"),
    Format(IP, r"0{1,3}(?:\.0{1,3}){3}"),
    Format(
        IBAN,
        "0000[ -]?0000[ -]?00[ -]?0{10}|0000(?: 0000){4}",
        "",
        checksums.spanish_bank_account,
        sure=True,
    ),
    Format(NATIONAL_ID, "000-00-0000", sure=True),  # US
    Format(NATIONAL_ID, r"000 00 0000|000\.00\.0000"),
    Format(
        NATIONAL_ID, "00[ /-]0{8}[ /-]?00|00[ /-]0{10}", "[0-6]", checksums.spanish_social_security, sure=True
    ),
    Format(NATIONAL_ID, "0{12}", "[0-5]", checksums.spanish_social_security),
    Format(NATIONAL_ID, "0 ?00 ?00 ?00 ?000 ?000 ?00", "[12]", checksums.french_nir, sure=True),
    Format(NATIONAL_ID, r"000\.000\.000-00", sure=True),  # Brazil
    Format(NATIONAL_ID, r"00\.00\.00-000\.00", sure=True),  # Belgium
    Format(NATIONAL_ID, r"000\.0000\.0000\.00", "756", sure=True),  # Switzerland
    Format(NATIONAL_ID, "00-0{8}-0", "2[0347]"),  # Argentina
    Format(NATIONAL_ID, "0{9}-?00", "", checksums.brazilian_cpf),
    Format(NATIONAL_ID, "00 000 000 000", "[1-9]", checksums.german_tax_id),
    Format(NATIONAL_ID, "0{11}", "[1-9]", checksums.german_tax_id, regions="DE"),
    Format(NATIONAL_ID, "0{11}", r"..[0-3]\d[0-3]", checksums.polish_pesel, regions="PL"),
    Format(NATIONAL_ID, r"0{9}|0000\.00\.000", "", checksums.dutch_bsn, regions="NL"),
    Format(NATIONAL_ID, "0000[ -]0000[ -]0000", "[2-9]", checksums.verhoeff),  # India
    Format(NATIONAL_ID, "0{12}", "[2-9]", checksums.verhoeff, regions="IN"),
    Format(NATIONAL_ID, "0{6}-0000", r"..[01]\d[0-3]", checksums.luhn),  # Sweden
    Format(PHONE, r"(?:0{1,3}[ .-]?)?(?:\(000\) ?-?|000[ .-])000[ .-]0000|000-0{7}"),  # North America
    Format(PHONE, rf"{_count(8, 13)}(?:0{{1,3}} ?)?\(0{{1,5}}\)[0 .-]+", r"(?!19\d\d|20[0-3]\d)|...[2-9]"),
    Format(PHONE, rf"{_count(11, 17)}0{{2,5}}[ .(-].*", "00[1-9]|011[1-9]"),  # dialled from abroad
    Format(PHONE, "0{13,14}", "00(?:3[1-49]|4[149]|5[1-7])"),
    Format(
        PHONE, rf"{_count(9, 12)}(?!00[.-]00[.-]00 )0{{2,5}}(?:{_GAP}0{{2,8}})+", "0[1-9]"
    ),  # with a trunk prefix
    Format(PHONE, "0{10,11}", "0[1-9]"),
    Format(PHONE, rf"{_count(9, 9)}0{{2,3}}(?:{_GAP}0{{2,7}})+", "[6-9](?!..000)"),  # Spain
    Format(PHONE, "0{9}", "(?:6|7[1-4]|9[1-8])(?!.*00000)"),
    Format(PHONE, "00[ -]?000[ -]?0{6}|00 000 000 000|00 000 00 00 00", "34[679]"),
    Format(PHONE, "0{10}", "[2-9]..[2-9](?!.*00000)"),
    Format(PHONE, r"000([ -])000\1(?:000)", "(?!.*000$)"),
    Format(PHONE, r"00([ .-])00(?:\1(?:00)){2,3}|000[ -]000[ -]00[ -]00|00 000 00 00"),
    Format(PHONE, "00[ -]00000?[ -]0000|000[ -]0000[ -]0000|00000 00000|000 0{7}", "[1-9]"),
    Format(PHONE, "0{8}|0000[ -]0000", "[2-9]", regions="CR DK GT HK NO PA SG UY"),
    Format(PHONE, "0{9}", "[2-9]", regions="CL CZ ES PE PL PT"),
    Format(PHONE, "0{10}", "[1-9]", regions="AR BR CO IN IT MX"),
    Format(PHONE, "0{11}", "[1-9]", regions="BR CA CN US"),
)

# How many digits a number may have for a label alone to make it count.
LABELLED_DIGITS = {
    PHONE: range(7, 18),
    CARD: range(12, 20),
    IBAN: range(8, 35),
    NATIONAL_ID: range(6, 19),
    PASSPORT: range(6, 13),
}
