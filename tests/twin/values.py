"""The values that fields draw from. Neighbours (0 and 1, 2 and 3) end alike, so a partial mask can't tell them apart."""

from stdnum import iban, luhn

ENDINGS = ("0412", "7731", "5208")


def _pairs(make, firsts, seconds, endings=ENDINGS):
    return [
        make(start, end) for *starts, end in zip(firsts, seconds, endings, strict=True) for start in starts
    ]


def _emails(domain):
    starts = ("zoe", "bo.k", "mika"), ("abel.r", "yun", "cris77")
    return _pairs(lambda start, end: f"{start}@{domain}{end}.es", *starts)


def _iban(start, end):
    account = f"99990418{start}0005{end}"
    return f"DE{iban.calc_check_digits('DE00' + account)}{account}"


def _card(start, end):
    return next(card for digit in range(10) if luhn.is_valid(card := f"4111{start}{digit}{end}"))


POOLS = {
    "agent.full_name": [
        *("Ximena Torralba", "Berta Villalba", "Ulises Quintero"),
        *("Dario Montero", "Nuria Zamorano", "Teo Arellano"),
    ],
    "customer.first_name": ["Valentina", "Agustina", "Bernardo", "Zorvardo", "Quelbrena", "Macarena"],
    "customer.last_name": [
        "Zubizarreta",
        "Amilibarreta",
        "Fernández",
        "Wexlondez",
        "Okhrimenko",
        "Brastenko",
    ],
    "customer.email": _emails("post"),
    "customer.profile.backup": _emails("spare"),
    "subscriber.email": _emails("news"),
    "customer.phone": _pairs(
        lambda start, end: f"+34 6{start}{end}", ("9912", "1155", "5550"), ("2234", "8871", "3309")
    ),
    "customer.iban": _pairs(_iban, ("91", "12", "55"), ("20", "87", "33")),
    "customer.card": _pairs(_card, ("9081003", "1152758", "5570217"), ("2069910", "8257735", "3300194")),
    "customer.birth_date": [
        "1991-11-07",
        "1956-11-07",
        "1967-01-16",
        "2001-01-16",
        "1979-09-19",
        "1984-09-19",
    ],
    "customer.password": [
        "kelp-834-x",
        "violet-834-x",
        "otter-171-y",
        "amber-171-y",
        "comet-009-z",
        "zinc-009-z",
    ],
    "customer.city": ["Vigo", "Leeds", "Toledo", "York", "Bath", "Girona"],
    "customer.credit": [0, 250, 10.5, 999, -3, 40],
    "invoice.total": [12.5, 100, 7, 0, 350.25, 99],
    "visit.ip": _pairs(
        lambda start, end: f"{start}.{end}",
        ("203.0.113", "192.0.2", "198.51.100"),
        ("192.0.2", "198.51.100", "203.0.113"),
        (114, 201, 187),
    ),
}
