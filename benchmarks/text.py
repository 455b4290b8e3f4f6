"""The text scanner beside Presidio and datafog's Rust core: speed, start-up, and growth on hostile input.

    python benchmarks/text.py [TEXTS.jsonl]

Each line of the optional file is {"text": ...}; without it, the text is generated. It needs
presidio-analyzer, the spaCy model en_core_web_lg and datafog[rust]. It exits with 1 if a target is missed.
"""

import json
import os
import random
import subprocess
import sys
import time
from pathlib import Path

from underprompt.core.kinds import Kind
from underprompt.detect import Scanner

# Characters in a text, and how many different texts of that size are timed.
SIZES = {"200 B": (200, 100), "2 KB": (2_000, 20), "100 KB": (100_000, 1)}
SHARED_KINDS = {Kind.EMAIL, Kind.PHONE, Kind.CARD, Kind.NATIONAL_ID, Kind.IP, Kind.SECRET, Kind.BIRTH_DATE}
HOSTILE = {
    "digits": "7",
    "spaced digits": "4111 ",
    "dotted digits": "1.",
    "@": "@",
    "a@": "a@",
    "capitals": "A",
    "capitalised words": "Ana ",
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


def verdict(met):
    return "ok" if met else "MISSED"


def speed(corpus):
    os.environ["TLDEXTRACT_PUBLIC_SUFFIX_LIST_URLS"] = ""
    import datafog_core
    from presidio_analyzer import AnalyzerEngine

    engine = AnalyzerEngine()
    engine.analyze(FIRST_CALL, "en")
    quick = {"all": Scanner().find, "shared": Scanner(kinds=SHARED_KINDS).find, "datafog": datafog_core.scan}
    print(f"{'µs a text':10}{'ours':>9}{'Presidio':>11}{' ≥300×':13}{'shared':>15}{'datafog':>9}{'≥2×':>7}")
    for label, (size, count) in SIZES.items():
        texts = [corpus[start : start + size] for start in range(0, size * count, size)]
        rounds = [{name: seconds(scan, texts) for name, scan in quick.items()} for _ in range(15)]
        best = {name: min(one[name] for one in rounds) * 1e6 for name in quick}
        presidio = min(seconds(lambda text: engine.analyze(text, "en"), texts) for _ in range(2)) * 1e6
        first, second = presidio / best["all"], best["datafog"] / best["shared"]
        print(
            f"{label:10}{best['all']:9.0f}{presidio:11.0f}{first:5.0f}× {verdict(first >= 300):6}"
            f"{best['shared']:15.1f}{best['datafog']:9.1f}{second:5.1f}× {verdict(second >= 2)}"
        )
        yield first >= 300 and second >= 2


def start_up():
    figures = {}
    for name, code in START_UP.items():
        runs = [
            subprocess.check_output([sys.executable, "-c", f"{code}; {REPORT}"]).split() for _ in range(2)
        ]
        figures[name] = min((float(cpu), int(kilobytes) / 1024) for cpu, kilobytes in runs)
        print(f"Import and first call, {name}: {figures[name][0]:.2f} s, {figures[name][1]:.0f} MB")
    share = figures["underprompt"][0] / figures["presidio"][0]
    met = share < 0.1 and figures["underprompt"][1] < 100
    print(f"{share:.3f} of Presidio's time (under 0.1, and under 100 MB): {verdict(met)}")
    yield met


def growth():
    scan = Scanner().find
    print(f"{'A run of':20}{'ms for 200 KB':>14}   against 20 KB (≤12×)")
    for name, unit in HOSTILE.items():
        small, large = (unit * (size // len(unit)) for size in (20_000, 200_000))
        rounds = [(seconds(scan, [small] * 10), seconds(scan, [large])) for _ in range(3)]
        short, long = map(min, zip(*rounds, strict=True))
        print(f"{name:20}{long * 1e3:14.1f}{long / short:8.1f}× {verdict(long / short <= 12)}")
        yield long / short <= 12


if __name__ == "__main__":
    corpus = read(sys.argv[1]) if len(sys.argv) > 1 else generated(100_000)
    sys.exit(not all([*growth(), *speed(corpus), *start_up()]))
