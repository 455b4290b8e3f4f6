"""The manual: its Python examples run on the sample business, its TOML parses and its links lead somewhere."""

import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page, "python")], ids=lambda page: page.name
)
def test_python_examples_run(page, business, monkeypatch):
    monkeypatch.chdir(business.folder)
    namespace = {"__name__": "example"}
    try:
        for block in blocks(page, "python"):
            exec(compile(block, page.name, "exec"), namespace)
    finally:
        if "gate" in namespace:
            namespace["gate"].close()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_toml_parses_and_links_lead_somewhere(page):
    for block in blocks(page, "toml"):
        assert tomllib.loads(block)
    prose = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", page.read_text("utf-8"))
    links = re.findall(r"\]\((?!https?:|#)([^)#]+)", prose)
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_every_error_code_is_in_the_catalogue():
    source = "".join(path.read_text("utf-8") for path in (ROOT / "src").rglob("*.py"))
    raised = set(re.findall(r'(?:Refusal|SetupError|Unavailable)\(\s*"(\w+)"', source))
    assert "hidden_field" in raised
    assert raised - set(re.findall(r"`(\w+)`", (ROOT / "docs" / "errors.md").read_text("utf-8"))) == set()


def test_the_manual_builds_with_every_page(tmp_path):
    shutil.copytree(ROOT / "docs", tmp_path / "docs")
    navigation = Path(shutil.copy(ROOT / "mkdocs.yml", tmp_path)).read_text()
    command = [Path(sys.executable).with_name("zensical"), "build", "--strict"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "Threat model" in (tmp_path / "site" / "threat-model" / "index.html").read_text("utf-8")
    assert [page.name for page in PAGES[1:] if page.name not in navigation] == []
