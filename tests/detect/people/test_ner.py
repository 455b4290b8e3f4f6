import subprocess
import sys

import pytest

from tests.detect.people.marked import marked, plain
from underprompt.core.errors import SetupError
from underprompt.detect import ner
from underprompt.detect.common import EDGE
from underprompt.detect.people import find_people

ONLY_THE_MODEL = [
    "On Monday [Baker] informed the board that he would resign.",
    "[Dzhambek] is from our Leeds office.",
    "She lives at {12 Oak Road}, {Kidderminster}.",
]


@pytest.fixture(scope="module")
def model():
    return ner.Model()


@pytest.mark.parametrize("case", ONLY_THE_MODEL)
def test_the_model_finds_what_the_rules_miss(model, case):
    assert marked(plain(case), find_people) != case
    assert marked(plain(case), model.find) == case


@pytest.mark.parametrize(
    "case",
    [
        "Dr. [Ana de la Cruz] moved to {42 Oak Road}, London, United Kingdom.",
        "Bill the client for August",
        "Pendiente de Pago",
        "Total facturado por Talleres Martínez S.L. este año",
        "\ud800 Ask [Laura Bennett] 🎉",
        "",
    ],
)
def test_titles_cities_and_ordinary_words_stay_visible(model, case):
    assert marked(plain(case), model.find) == case


def test_a_name_is_found_past_the_models_window(model):
    case = "the report was long and " * 110 + "then [Baker] informed the board that he would resign"
    assert marked(plain(case), model.find) == case


def test_batched_texts_are_read_apart(model):
    case = EDGE.join(ONLY_THE_MODEL)
    assert marked(plain(case), model.find) == case


def test_a_model_is_read_from_a_folder_of_ones_own(model, tmp_path, monkeypatch):
    for file in ner._hub_folder().iterdir():
        (tmp_path / file.name).symlink_to(file)
    monkeypatch.setenv(ner.FOLDER_VARIABLE, str(tmp_path))
    assert marked(plain(ONLY_THE_MODEL[0]), ner.Model().find) == ONLY_THE_MODEL[0]


@pytest.mark.parametrize("config", [None, "{", '{"model_type": "gpt2"}'])
def test_a_folder_with_no_usable_model_is_an_error(tmp_path, monkeypatch, config):
    if config:
        (tmp_path / "config.json").write_text(config)
    monkeypatch.setenv(ner.FOLDER_VARIABLE, str(tmp_path))
    with pytest.raises(SetupError, match="holds no usable model"):
        ner.Model()


def error_of(preamble):
    code = f"import os, sys; {preamble}; from underprompt.detect.ner import Model; Model()"
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stderr


def test_a_missing_extra_is_an_error():
    assert "SetupError: The ner extra is not installed" in error_of("sys.modules['tokenizers'] = None")


def test_a_model_that_cannot_be_fetched_is_an_error(tmp_path):
    offline = f"os.environ.update(HF_HUB_OFFLINE='1', HF_HUB_CACHE={str(tmp_path)!r})"
    assert "SetupError: Can't load dslim/bert-base-NER" in error_of(offline)
