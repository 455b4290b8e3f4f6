"""Leaks, withholding and time on made-up documents, and the log filter's time for each record.

Run from the project's root: python -m benchmarks.documents [--people 10] [--seed 1000] [--show]
"""

import argparse
import io
import logging
import os
import statistics
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from pathlib import Path

from tests.documents import pages
from tests.fixtures import ANA, installed
from tests.parts import quick_postgres, tesseract
from underprompt import Refusal
from underprompt.integrations.logging import MaskingFilter

WEARS = ("text", *pages.WEAR, "photo")


def read(gate, data):
    started = time.perf_counter()
    with gate.session(ANA) as session:
        try:
            result = session.read_document(data)
        except Refusal:
            result = None
    return result, time.perf_counter() - started


def documents(gate, options):
    print("wear    documents  withheld  useful  values given away  median seconds")
    for place, wear in enumerate(WEARS):
        if options.wear not in (None, wear):
            continue
        samples, files = [], []
        for number, (_, sort, language) in enumerate(
            product(range(options.people), pages.SORTS, ("en", "es"))
        ):
            seed = options.seed + place * 10_000 + number
            samples.append(sample := sort(pages.Person(language, seed)))
            files.append(
                pages.pdf(sample.lines, size=sample.size)
                if wear == "text"
                else pages.photographed(sample, seed)
                if wear == "photo"
                else pages.worn(sample, wear, seed)
            )
        with ThreadPoolExecutor(options.threads) as threads:
            results = list(threads.map(read, [gate] * len(files), files))
        count = Counter()
        for sample, (result, _) in zip(samples, results, strict=True):
            leaked = pages.leaks(sample, result) if result else []
            is_useful = sample.useful in str(result)
            count.update(
                withheld=not result,
                useful=is_useful,
                leaked=len(leaked),
                values=len(sample.hidden) * bool(result),
            )
            if options.show and (leaked or not is_useful):
                print(" ", leaked, sample.lines[0][-1], sample.useful, result)
        seconds = statistics.median(seconds for _, seconds in results)
        print(
            f"{wear:8}{len(files):9}{count['withheld']:10}{count['useful']:8}"
            f"{count['leaked']:11} of {count['values']:<4}{seconds:16.3f}",
            flush=True,
        )


def logs():
    records = {
        "plain": ("Cache warmed and ready for requests", (), None),
        "arguments": ('%s "%s %s" %d', ("10.1.2.3", "GET", "/invoices?email=ana@example.com", 200), None),
        "extra": ("Invoice sent", (), {"email": "ana@example.com", "invoice": 98, "route": "/send"}),
    }
    print("record     µs without  µs with the filter")
    for name, (message, arguments, extra) in records.items():
        times = []
        for filters in ([], [MaskingFilter()]):
            logger, handler = logging.Logger(name), logging.StreamHandler(io.StringIO())
            handler.filters = filters
            logger.addHandler(handler)
            started = time.process_time()
            for _ in range(5000):
                logger.warning(message, *arguments, extra=extra)
            times.append((time.process_time() - started) / 5000 * 1e6)
        print(f"{name:11}{times[0]:10.1f}{times[1]:20.1f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--people", type=int, default=10, help="for each sort, language and wear")
    parser.add_argument("--seed", type=int, default=1000)
    parser.add_argument("--wear", choices=WEARS, help="only this one")
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--show", action="store_true", help="print each leak and each useless reading")
    options = parser.parse_args()
    os.environ["UNDERPROMPT_TESSERACT"] = str(tesseract())
    logs()
    with (
        quick_postgres() as server,
        tempfile.TemporaryDirectory() as folder,
        installed(server, Path(folder)) as project,
    ):
        documents(project.gate, options)


if __name__ == "__main__":
    main()
