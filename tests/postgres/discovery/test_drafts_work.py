"""Each sample schema goes from `init` through `apply` to the model, with no edits."""

import subprocess
import sys
from pathlib import Path

import pytest

from underprompt import Gate, Principal
from underprompt.core.tokens import TOKEN
from underprompt.policy.catalog_writer import to_toml


@pytest.mark.parametrize(
    ("name", "tenant", "seen", "unseen"),
    [
        (
            "django",
            "1",
            "N-2025-002",
            "Brandt Okafor hokafor Greta Larkspur penicillin pbkdf2 1961- Harbour H-2025",
        ),
        ("rails", "1", "54.00", "Gallagher Imogen Pellow 2079460 1979- whsec horse Fenwick Kettle York"),
        ("prisma", "ckw1north", "1250.00", "Rourke Darya Alder 91000 argon2 newcomer cku1 South LOST"),
        (
            "spanish",
            "1",
            "Neumáticos",
            "Urrutia Gorka 612345601 Tejar 12345678Z 41111111 29400 Viveros Olivo",
        ),
    ],
)
def test_every_entity_reads_with_nothing_personal_and_no_other_tenant(
    sample, sample_dsns, tmp_path, name, tenant, seen, unseen
):
    catalog = sample(name).catalog
    (tmp_path / "underprompt.toml").write_text(to_toml(catalog), "utf-8")
    apply = [Path(sys.executable).with_name("underprompt"), "apply", "--dsn", sample_dsns[name]]
    subprocess.run(apply, cwd=tmp_path, check=True, capture_output=True)
    gate = Gate.from_config(tmp_path / "underprompt.toml")
    try:
        with gate.session(Principal("ana", tenant=tenant, roles=["member"])) as session:
            results = [session.call("query", {"entity": entity}) for entity in catalog.entities]
    finally:
        gate.close()
    assert [result for result in results if "error" in result] == []
    output = "".join(map(str, results))
    assert seen in output
    # A token's random letters could spell a short word.
    output = TOKEN.sub("", output)
    assert [word for word in unseen.split() if word in output] == []
