"""Search: recall@10 of each mode, and its time beside the same search written by hand.

    python -m benchmarks.search [TENANTS]

Each tenant has 1,000 rows. Ten are indexed by the product, and the rest of the index is copied from them in SQL.

The search by hand embeds the text, and in one statement ranks by words and meaning, adds trigrams if no word matches,
fuses the lists, reads the ten rows and makes their snippets. It masks nothing and takes its index to be current.
The floor adds one committed insert, as the other benchmarks' floors do, since a call is logged before it is released.
"""

import sys
import tempfile
import time
from contextlib import contextmanager
from dataclasses import replace
from functools import cache, partial
from itertools import cycle, product, starmap
from pathlib import Path
from random import Random

import numpy as np
import psycopg

from benchmarks.harness import medians, report
from benchmarks.search_queries import ENGLISH, OTHER_NOTES, SPANISH
from tests.fixtures import installed
from underprompt import Embedder, Gate, Principal
from underprompt.gate.search import upkeep as search_upkeep
from underprompt.gate.search.ranks import MODES
from underprompt.gate.search.tool import SEARCH, Search, run_search
from underprompt.postgres.embedded import EmbeddedPostgres

ROWS = 1_000
INDEXED = 10
DIMENSIONS = 384
SCHEMA = """
CREATE TABLE organisation (id integer PRIMARY KEY);
CREATE TABLE contact (
  id integer PRIMARY KEY, organisation_id integer NOT NULL REFERENCES organisation,
  full_name text, email text, city text, notes text
);
"""
FILL = """
INSERT INTO contact SELECT n, n / %(rows)s + 1,
  (%(first)s::text[])[n %% 97 + 1] || ' ' || (%(last)s::text[])[n %% 89 + 1], 'c' || n || '@example.com',
  (ARRAY['Madrid', 'Leeds', 'Vigo', 'York', 'Bath'])[n %% 5 + 1],
  (%(notes)s::text[])[n %% 600 + 1] || '. ' || (%(notes)s::text[])[n * 7 %% 599 + 1] || '.'
    || CASE WHEN n %% 4 = 0 THEN ' Write to c' || n || '@example.com.' ELSE '' END
FROM generate_series(0, %(count)s - 1) n
"""
COPIES = f"generate_series({INDEXED + 1}, %(tenants)s) copy"
COPY_INDEX = (
    f"""INSERT INTO underprompt.search_documents
    SELECT copy, copy, record, key, ts_delete(words, '#' || index) || ('#' || copy)::tsvector, body, prose
    FROM {COPIES},
    LATERAL (SELECT * FROM underprompt.search_documents WHERE tenant = (copy %% {INDEXED} + 1)::text OFFSET 0) d""",
    f"""INSERT INTO underprompt.search_vectors SELECT copy, copy, record, model, embedding
    FROM {COPIES},
    LATERAL (SELECT * FROM underprompt.search_vectors WHERE tenant = (copy %% {INDEXED} + 1)::text OFFSET 0) v""",
    f"""INSERT INTO underprompt.search_vocabulary SELECT copy, copy, word, documents
    FROM {COPIES},
    LATERAL (SELECT * FROM underprompt.search_vocabulary WHERE tenant = (copy %% {INDEXED} + 1)::text OFFSET 0) w""",
)
BY_HAND_TABLE = """
CREATE UNLOGGED TABLE by_hand (tenant integer, id integer, body text, words tsvector, embedding vector);
ALTER TABLE by_hand ALTER embedding SET STORAGE MAIN;
INSERT INTO by_hand SELECT tenant::int, record::int, body, words, embedding
FROM underprompt.search_documents JOIN underprompt.search_vectors USING (tenant, index, record) ORDER BY 1, 2;
CREATE INDEX ON by_hand (tenant);
CREATE TABLE floor_log (id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY, at timestamptz DEFAULT now(), entry text);
"""
COPY_BY_HAND = f"""INSERT INTO by_hand SELECT copy, (copy - 1) * {ROWS} + id %% {ROWS}, body, words, embedding
FROM {COPIES}, LATERAL (SELECT * FROM by_hand WHERE tenant = copy %% {INDEXED} + 1 OFFSET 0) h"""
BY_HAND = """
WITH asked AS (
  SELECT to_tsquery('english', %(any)s) || to_tsquery('spanish', %(any)s) AS query
), words AS (
  SELECT id, row_number() OVER (ORDER BY ts_rank(words, query, 1) DESC) AS place
  FROM by_hand, (SELECT to_tsquery('english', %(any)s) || to_tsquery('spanish', %(any)s) AS query) q
  WHERE tenant = %(tenant)s AND words @@ query ORDER BY 2 LIMIT 11
), spelling AS (
  SELECT id, row_number() OVER (ORDER BY score DESC) AS place FROM (
    SELECT id, word_similarity(%(text)s, body) AS score FROM by_hand
    WHERE tenant = %(tenant)s AND NOT EXISTS (TABLE words) OFFSET 0) scored
  WHERE score > 0.4 ORDER BY 2 LIMIT 11
), meaning AS (
  SELECT id, row_number() OVER () AS place FROM (
    SELECT id FROM by_hand WHERE tenant = %(tenant)s ORDER BY embedding <#> %(vector)s::vector LIMIT 11) nearest
), fused AS (
  SELECT id, sum(1.0 / (10 + place)) AS score FROM (TABLE words UNION ALL TABLE spelling UNION ALL TABLE meaning) lists
  GROUP BY id ORDER BY 2 DESC LIMIT 10
)
SELECT contact.* {} FROM fused JOIN contact USING (id) ORDER BY score DESC
"""
SNIPPET = ", ts_headline('english', notes, (TABLE asked), 'MaxWords=30')"


def labelled(lines):
    return [[part.strip() for part in line.split("|")] for line in lines.strip().splitlines()]


CASES = {"English": labelled(ENGLISH), "Spanish": labelled(SPANISH)}
NOTES = [note for cases in CASES.values() for note, *_ in cases]
NOTES += [" ".join(parts) for language in OTHER_NOTES for parts in product(*language)]

SEARCHES = {
    name: list(zip(cycle(range(1, INDEXED + 1)), (case[column] for each in CASES.values() for case in each)))
    for column, name in ((1, "well spelt"), (2, "misspelt"))
}


@contextmanager
def project_of(server, fill):
    with (
        tempfile.TemporaryDirectory() as folder,
        installed(server, Path(folder), SCHEMA, before=fill) as project,
    ):
        yield project


def index(gate, tenant):
    """Records a second, for the words and for the vectors."""
    rates = []
    for work in (search_upkeep.catch_up, search_upkeep.embed):
        started = time.perf_counter()
        rates.append(sum(work(gate.operator(str(tenant)))) / (time.perf_counter() - started))
    return rates


def hits(gate, tenant, text, tool="search"):
    with gate.session(Principal("ana", tenant=str(tenant), roles=["member"])) as session:
        return session.call(tool, {"text": text})["hits"]


def only(mode):
    return replace(
        SEARCH, name=mode, run=lambda call, arguments: run_search(call, Search(**arguments), [mode])
    )


def recall(server):
    def fill(dsn):
        with psycopg.connect(dsn) as connection:
            connection.execute("INSERT INTO organisation VALUES (1)")
            rows = (
                "SELECT n, 1, NULL, NULL, NULL, note FROM unnest(%s::text[]) WITH ORDINALITY notes(note, n)"
            )
            connection.execute(f"INSERT INTO contact {rows}", [Random(1).sample(NOTES, len(NOTES))])

    with project_of(server, fill) as project:
        project.gate.tools |= {mode: only(mode) for mode in MODES}
        print(f"The local model embeds {index(project.gate, 1)[1]:.0f} notes a second.")
        print(f"recall@10 among {len(NOTES)} notes, 20 searches a cell: words, spelling, meaning, fused")
        for (language, cases), (column, kind) in product(
            CASES.items(), enumerate(("forms", "typos", "meaning"), 1)
        ):
            shares = [
                np.mean(
                    [
                        any(hit["snippet"] == case[0] for hit in hits(project.gate, 1, case[column], tool))
                        for case in cases
                    ]
                )
                for tool in (*MODES, "search")
            ]
            print(f"  {language:8}{kind:8}", *(f"{share:5.0%}" for share in shares), flush=True)


@cache
def word_vector(word):
    return np.random.default_rng(list(word.encode())).standard_normal(DIMENSIONS)


def synthetic(texts):
    return [sum(map(word_vector, text.lower().replace(".", " ").split())).tolist() for text in texts]


def speed(server, tenants):
    from faker import Faker

    def fill(dsn):
        fake = Faker(["es_ES", "en_GB"])
        fake.seed_instance(3)
        names = {
            "first": [fake.first_name() for _ in range(97)],
            "last": [fake.last_name() for _ in range(89)],
        }
        with psycopg.connect(dsn) as connection:
            connection.execute("INSERT INTO organisation SELECT generate_series(1, %s)", [tenants])
            connection.execute(FILL, {"rows": ROWS, "count": ROWS * tenants, "notes": NOTES, **names})
            connection.execute("CREATE INDEX ON contact (organisation_id, id); ANALYZE")

    embedder = Embedder("synthetic", synthetic, min_similarity=0.1)
    with (
        project_of(server, fill) as project,
        Gate.from_config(project.config, embedder=embedder) as gate,
        psycopg.connect(project.dsn, autocommit=True) as owner,
    ):
        rates = [index(gate, tenant)[0] for tenant in range(1, INDEXED + 1)]
        print(f"Indexing, known values included: {np.median(rates):,.0f} records a second.", flush=True)

        def snippets():
            found = (hits(gate, *search) for each in SEARCHES.values() for search in each)
            return [
                [hit["fields"]["city"] + hit["snippet"].partition("Write")[0] for hit in each]
                for each in found
            ]

        alone = snippets()
        owner.execute(
            "SET session_replication_role = replica; SET maintenance_work_mem = '1GB'; SET jit = off"
        )
        [(name, definition)] = owner.execute(
            "SELECT indexname, indexdef FROM pg_indexes WHERE tablename = 'search_documents' AND indexdef LIKE '%gin%'"
        )
        owner.execute(f"DROP INDEX underprompt.{name}")
        owner.execute("ANALYZE")
        owner.execute(BY_HAND_TABLE)
        for statement in (*COPY_INDEX, COPY_BY_HAND):
            owner.execute(statement, {"tenants": tenants})
        for statement in (definition, "CREATE INDEX ON by_hand USING gin (words)", "ANALYZE", "CHECKPOINT"):
            owner.execute(statement)
        same = sum(before == after for before, after in zip(alone, snippets(), strict=True))
        print(
            f"Among {tenants * ROWS:,} rows, {same} of {len(alone)} searches find the same as among {INDEXED * ROWS:,}."
        )
        compare(gate, owner)


def compare(gate, owner):
    def by_hand(tenant, text, snippet=SNIPPET):
        values = {"tenant": tenant, "text": text, "any": " | ".join(text.split())}
        return owner.execute(
            BY_HAND.format(snippet), values | {"vector": str(synthetic([text])[0])}
        ).fetchall()

    def floor(tenant, text):
        by_hand(tenant, text)
        owner.execute("INSERT INTO floor_log (entry) VALUES (%s)", ["search"])

    baselines = {
        "the same by hand, and one committed insert": floor,
        "the same by hand": by_hand,
        "the same by hand, with no snippets": partial(by_hand, snippet=""),
    }
    for (name, searches), (against, baseline) in product(SEARCHES.items(), baselines.items()):
        jobs = (partial(next, starmap(job, cycle(searches))) for job in (partial(hits, gate), baseline))
        ours, theirs = medians(*jobs, rounds=160, warm_up=40)
        report(f"search, {name}", ours, against, theirs, at_most=2)


def main(tenants=1_000):
    with EmbeddedPostgres(
        settings={"max_wal_size": "8GB", "autovacuum": "off", "shared_buffers": "1GB"}
    ) as server:
        recall(server)
        speed(server, tenants)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
