import json
import subprocess
import sys

from tests.fixtures import BUSINESS
from tests.parts import new_database

ANA = ("--user", "ana", "--tenant", "1", "--conversation", "c1")
TOP = {
    "entity": "invoice",
    "group_by": [{"field": "contact"}],
    "measures": [{"fn": "sum", "field": "total"}],
    "order_by": [{"field": "sum_total", "dir": "desc"}],
    "limit": 1,
}


def test_a_new_user_goes_from_init_to_a_revealed_answer(postgres, tmp_path):
    def run(*arguments, code=0):
        done = subprocess.run(
            [sys.executable, "-m", "underprompt", *arguments], cwd=tmp_path, capture_output=True, text=True
        )
        assert done.returncode == code, done.stderr
        return done.stdout

    dsn = new_database(postgres, BUSINESS + "; UPDATE invoice SET total = 99999 WHERE contact_id = 1")
    run("init", "--dsn", dsn, "--tenant", "contact.organisation_id")
    run("apply", "--dsn", dsn)
    assert "María" not in run("ask", "What does María López owe?", *ANA)
    ref = json.loads(run("call", "query", json.dumps(TOP), *ANA))["rows"][0]["contact"]
    plan = json.dumps({"parts": [{"type": "value", "refs": [ref], "fields": ["first_name", "email"]}]})
    assert run("reveal", plan, *ANA) == "María maria.lopez@example.com\n"
    for other in (("--user", "luis"), ("--tenant", "2"), ("--conversation", "c2")):
        assert json.loads(run("reveal", plan, *ANA, *other, code=1))["error"]["code"] == "unknown_token"
    by_phone = json.dumps({"entity": "contact", "order_by": [{"field": "phone"}]})
    assert json.loads(run("call", "query", by_phone, *ANA, code=1))["error"]["code"] == "hidden_field"


def test_policy_show_prints_what_policy_set_takes(business):
    file = business.folder / "policy.toml"
    file.write_text(
        'disable_defaults = ["phone"]\n[[rules]]\npattern = "kind:phone"\nstrategy = "mask_partial"\nkeep = 3'
    )
    assert business.run("policy", "set", "policy.toml", "--tenant", "1", "--user", "ana").returncode == 1
    assert "version 1" in business.run("policy", "set", "policy.toml", "--tenant", "1").stdout
    file.write_text(business.run("policy", "show", "--tenant", "1").stdout)
    assert "version 2" in business.run("policy", "set", "policy.toml", "--tenant", "1").stdout
    assert (
        '"phone":"****011"' in business.run("call", "query", '{"entity": "contact", "limit": 1}', *ANA).stdout
    )


def test_a_wrong_policy_gets_one_line(shared_business, tmp_path):
    (tmp_path / "policy.toml").write_text('[[rules]]\npattern = "phone"\nstrategy = "hide"')
    done = shared_business.run("policy", "set", str(tmp_path / "policy.toml"), "--tenant", "1")
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert "rules.0.strategy" in done.stderr


def test_importing_the_package_and_masking_load_no_driver():
    code = "import sys, underprompt; underprompt.Masker().mask('a@b.es'); sys.exit('psycopg' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_an_empty_file_does_not_reset_the_policy(shared_business, tmp_path):
    (tmp_path / "policy.toml").touch()
    done = shared_business.run("policy", "set", str(tmp_path / "policy.toml"), "--tenant", "1")
    assert done.returncode == 1 and "no settings" in done.stderr


def test_output_is_utf8_in_any_locale(shared_business):
    done = shared_business.run("ask", "¿Qué día?", *ANA, PYTHONIOENCODING="ascii")
    assert done.stdout == "¿Qué día?\n"


def test_standard_input_is_utf8_in_any_locale(shared_business):
    plain = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    plan = '\ufeff{"parts": [{"type": "text", "text": "¿Qué más?"}]}'
    assert shared_business.run("reveal", "-", *ANA, stdin=plan, **plain).stdout == "¿Qué más?\n"
