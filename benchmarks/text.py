"""The text scanner beside Presidio and datafog's Rust core: speed, start-up, and growth on hostile input.

    python -m benchmarks.text [TEXTS.jsonl]

Each line of the optional file is {"text": ...}; without it, the text is generated. Times are CPU time, at
the best of several rounds, so every engine's caches are warm. The peers are those of benchmarks/peers.txt.
"""

import json
import os
import random
import subprocess
import sys
import time
from functools import partial
from importlib.util import find_spec
from pathlib import Path

from benchmarks.harness import report
from underprompt.core.kinds import Kind
from underprompt.detect import Scanner

PEERS = ("presidio_analyzer", "en_core_web_lg", "datafog", "datafog_core")
# Characters in a text, and how many different texts of that size are timed.
SIZES = {"200 B": (200, 100), "2 KB": (2_000, 20), "100 KB": (100_000, 1)}
# Of the core's default entities, SSN is a national ID; DATE is what datafog calls DOB; and API_KEY, BEARER_TOKEN,
# CREDENTIAL_URI, JWT and PRIVATE_KEY are secrets. It finds no IBAN or passport unless given a German locale.
SHARED_KINDS = {Kind.EMAIL, Kind.PHONE, Kind.CARD, Kind.NATIONAL_ID, Kind.IP, Kind.SECRET, Kind.BIRTH_DATE}
HOSTILE = {
    "digits": "7",
    "spaced digits": "4111 ",
    "dotted digits": "1.",
    "@": "@",
    "a@": "a@",
    "capitals": "A",
    "capitalised words": "Ana ",
    "hyphenated names": "Ana-",
    "labels": "password: dob tel ",
    "escapes": "%41\\u200b",
    "Base64": "QUJD",
    "table": "phone,dni\n1,2\n",
    "colons": "a1:",
}
FIRST_CALL = "Write to Ana López at ana@example.com."
START_UP = {
    "underprompt": f"from underprompt.detect import Scanner; Scanner().find({FIRST_CALL!r})",
    "presidio": f"import presidio_analyzer as p; p.AnalyzerEngine().analyze({FIRST_CALL!r}, 'en')",
}
# The peak is read from /proc because a child's ru_maxrss starts at its parent's.
REPORT = (
    "import time; print(time.process_time(), open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"
)

SENTENCES = (
    "Thanks for getting back to us so quickly about the delayed shipment.",
    "The replacement part left the warehouse this morning and should arrive within three working days.",
    "We have checked the account and can see no further charges since the last statement.",
    "Please let us know whether the new schedule works for your team.",
    "They would like a quote for the annual plan before the end of the quarter.",
    "Invoice INV-{n:04} for {n}.50 EUR fell due on 2026-03-{day:02} and is still open.",
    "{name} asked us to send the receipt to {user}@example.com instead.",
    "Left a voicemail for {name} on (312) 555-{n:04}, and will try again tomorrow.",
    "The deposit was charged to card 4111 1111 1111 1111 and later refunded in full.",
    "Deliver to {day} Orchard Road, Flat 2, after the office has opened.\n",
    "Gracias por su paciencia mientras revisamos la incidencia con el transportista.",
    "El cliente prefiere recibir las facturas a final de mes y pagar por transferencia.",
    "Quedamos a la espera de su respuesta para cerrar el pedido {n}.\n\n",
    "{name}, con DNI 12345678Z, pide que la llamemos al 612 34{day:02} {day:02}5.",
    "Domiciliar el recibo en ES91 2100 0418 4502 0005 1332 a partir del próximo trimestre.",
)
NAMES = (
    "Marta Ibáñez",
    "Owen Fairclough",
    "Priya Raman",
    "José Luis Ortega",
    "Hannah Weiss",
    "Tomás Quiroga",
)


def generated(length):
    rng = random.Random(7)
    sentences = []
    while length > 0:
        name = rng.choice(NAMES)
        values = {
            "name": name,
            "user": name.split()[0].lower(),
            "n": rng.randrange(9999),
            "day": rng.randint(1, 28),
        }
        sentences.append(rng.choice(SENTENCES).format(**values))
        length -= len(sentences[-1])
    return " ".join(sentences)


def read(path):
    texts = [
        json.loads(line)["text"] for line in Path(path).read_text("utf-8-sig").split("\n") if line.strip()
    ]
    random.Random(7).shuffle(texts)
    corpus = "\n\n".join(texts)
    return corpus * (100_000 // len(corpus) + 1)


def seconds(scan, texts):
    """CPU time for one text."""
    start = time.process_time()
    for text in texts:
        scan(text)
    return (time.process_time() - start) / len(texts)


def best(scans, texts, rounds):
    """Each scan's least time for a text. They take turns, so that a busy moment slows them all."""
    return map(min, zip(*([seconds(scan, texts) for scan in scans] for _ in range(rounds)), strict=True))


def speed(corpus):
    import datafog
    import datafog_core
    from presidio_analyzer import AnalyzerEngine

    presidio = partial(AnalyzerEngine().analyze, language="en")
    presidio(FIRST_CALL)
    scans = (
        Scanner().find,
        Scanner(kinds=SHARED_KINDS).find,
        datafog_core.scan,
        partial(datafog.scan, backend="rust"),
    )
    for label, (size, count) in SIZES.items():
        texts = [corpus[start : start + size] for start in range(0, size * count, size)]
        everything, identifiers, core, wrapped = best(scans, texts, rounds=15)
        (theirs,) = best([presidio], texts, rounds=2)
        yield report(f"masking text, all detectors, {label}", everything, "Presidio", theirs, faster=300)
        yield report(f"masking identifiers, {label}", identifiers, "datafog's Rust core", core, faster=2)
        yield report(
            f"masking identifiers, {label}", identifiers, "that core's public Python call", wrapped, faster=2
        )


def start_up():
    figures = []
    for code in START_UP.values():
        runs = [
            subprocess.check_output([sys.executable, "-c", f"{code}; {REPORT}"]).split() for _ in range(2)
        ]
        figures.append(min((float(cpu), int(kilobytes) / 1024) for cpu, kilobytes in runs))
    (ours, megabytes), (theirs, _) = figures
    yield report("import and first call", ours, "Presidio's", theirs, at_most=0.1)
    yield report("memory after the first call", megabytes, "100 MB", 100, at_most=1, unit="kB")


def growth():
    scan = Scanner().find
    for name, unit in HOSTILE.items():
        small, large = (unit * (size // len(unit)) for size in (20_000, 200_000))
        rounds = [(seconds(scan, [small] * 10), seconds(scan, [large])) for _ in range(3)]
        short, long = map(min, zip(*rounds, strict=True))
        yield report(f"200 KB of {name}", long, "20 KB", short, at_most=12)


def main():
    if missing := [peer for peer in PEERS if not find_spec(peer)]:
        sys.exit(f"These peers are missing: {', '.join(missing)}. `make bench BENCH=text` installs them.")
    os.environ["TLDEXTRACT_PUBLIC_SUFFIX_LIST_URLS"] = ""  # Keeps Presidio off the network.
    corpus = read(sys.argv[1]) if len(sys.argv) > 1 else generated(100_000)
    return all([*growth(), *speed(corpus), *start_up()])


if __name__ == "__main__":
    sys.exit(not main())
