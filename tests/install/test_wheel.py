"""The built wheel, in a new environment and an empty folder."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

import pytest

from tests.fixtures import BUSINESS
from tests.parts import drop_database, new_database

ROOT = Path(__file__).parent.parent.parent
PACKAGE = ROOT / "src" / "underprompt"
WEB = {"fastapi", "starlette", "uvicorn", "flask", "django", "mcp"}
MODELS = {"numpy", "torch", "spacy", "onnxruntime", "tokenizers", "huggingface-hub"}
SERVERS = {"py-rattler", "pgserver"}
ANA = "--user", "ana", "--tenant", "1"
BEARER = "--issuer", "http://127.0.0.1", "--audience", "a", "--jwks-url", "http://127.0.0.1/keys"


def uv(*arguments):
    program = shutil.which("uv", path=os.pathsep.join([str(ROOT / ".tools" / "bin"), *os.get_exec_path()]))
    assert program, "uv is missing: run make install"
    settings = {"UV_COMPILE_BYTECODE": "false", "UV_SYSTEM_CERTS": "true"}
    done = subprocess.run([program, *arguments], capture_output=True, text=True, env=os.environ | settings)
    assert done.returncode == 0, done.stderr
    return done.stdout


class Environment:
    def __init__(self, place, requirement):
        self.folder, self._bin = place / "empty", place / "venv" / "bin"
        self.folder.mkdir()
        uv("venv", "--python", sys.executable, place / "venv")
        self.pip("install", "--constraints", ROOT / "requirements-dev.txt", requirement)

    def pip(self, *arguments):
        return uv("pip", *arguments, "--python", self._bin / "python")

    def run(self, *arguments, stdin=""):
        """With none of the settings that the tests give themselves."""
        kept = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(("UNDERPROMPT_", "PYTHON"))
        }
        kept |= {
            name: os.environ[name]
            for name in ("UNDERPROMPT_CACHE", "UNDERPROMPT_POSTGRES_BIN")
            if name in os.environ
        }
        command = [self._bin / "underprompt", *arguments]
        return subprocess.run(command, cwd=self.folder, input=stdin, capture_output=True, text=True, env=kept)

    def output(self, *arguments, stdin=""):
        done = self.run(*arguments, stdin=stdin)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    """Built from the source distribution, as a release is."""
    folder = tmp_path_factory.mktemp("dist")
    uv("build", "--python", sys.executable, "--out-dir", folder, ROOT)
    return next(folder.glob("*.whl"))


@pytest.fixture(scope="module")
def base(wheel, postgres, tmp_path_factory):
    """With no extra, after `init` and `apply`."""
    environment, dsn = Environment(tmp_path_factory.mktemp("base"), wheel), new_database(postgres, BUSINESS)
    environment.output("init", "--dsn", dsn, "--tenant", "contact.organisation_id")
    environment.output("apply", "--dsn", dsn)
    yield environment
    drop_database(postgres, dsn)


def test_the_wheel_holds_every_file_of_the_package(wheel):
    files = (path for path in PACKAGE.rglob("*") if path.is_file() and "__pycache__" not in path.parts)
    expected = {path.relative_to(PACKAGE.parent).as_posix() for path in files}
    with ZipFile(wheel) as archive:
        held = {name for name in archive.namelist() if ".dist-info/" not in name}
    assert held == expected
    assert {".sql", ".html", ".css", ".typed"} <= {Path(name).suffix for name in held}


def test_the_base_install_pulls_no_web_framework_model_or_server(base):
    names = {line.partition("==")[0] for line in base.pip("list", "--format=freeze").split()}
    assert {"underprompt", "psycopg"} <= names
    assert names & (WEB | MODELS | SERVERS) == set()


def test_the_base_install_calls_searches_and_masks(base):
    assert "demo" in base.output("--help")
    rows = base.output("call", "query", '{"entity": "contact", "limit": 1}', *ANA)
    assert "email_" in rows and "maria" not in rows
    assert '"ref"' in base.output("call", "search", '{"text": "factura"}', *ANA)
    assert base.output("mask", stdin="Write to ana@example.com today") == "Write to [email] today"


@pytest.mark.parametrize(
    ("extra", "arguments"),
    [("demo", ()), ("mcp", ANA), ("mcp", ("--http", *BEARER)), ("serve", BEARER)],
)
def test_a_command_that_needs_an_extra_says_so_in_one_line(base, extra, arguments):
    done = base.run(extra, *arguments)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)
    assert f"underprompt[{extra}]" in done.stderr


def test_the_demo_extra_runs_the_demo(wheel, tmp_path):
    environment = Environment(tmp_path, f"{wheel}[demo]")
    output = environment.output("demo")
    assert "María López" in output and "The log" in output
    assert list(environment.folder.iterdir()) == []
