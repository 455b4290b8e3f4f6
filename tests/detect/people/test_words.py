import os
import subprocess
import sys

import pytest

from underprompt.core.normalise import fold
from underprompt.detect.people.words import is_common_word


@pytest.mark.parametrize(
    "word",
    [
        "invoice",
        "colour",
        "Brown",
        "the",
        "Facturas",
        "envíame",
        "quiero",
        "Señal",
        "devuélvemelo",
        "facturarían",
    ],
)
def test_dictionary_words_in_any_inflection(word):
    assert is_common_word(fold(word))


@pytest.mark.parametrize("word", ["John", "García", "Kulkarni", "Edmonton", "xqzzy", "", "李"])
def test_names_and_noise_are_not_common_words(word):
    assert not is_common_word(fold(word))


def finds_a_name(cache):
    code = "from underprompt.detect import Scanner; print(len(Scanner().find('Ask Laura Bennett')))"
    environment = {**os.environ, "XDG_CACHE_HOME": str(cache)}
    return subprocess.check_output([sys.executable, "-c", code], env=environment, text=True) == "1\n"


def test_the_index_is_kept_and_a_damaged_one_is_built_again(tmp_path):
    assert finds_a_name(tmp_path)
    [index] = (tmp_path / "underprompt").iterdir()
    whole, written = index.read_bytes(), index.stat().st_mtime_ns
    assert finds_a_name(tmp_path)
    assert index.stat().st_mtime_ns == written
    index.write_bytes(whole[: len(whole) // 2])
    assert finds_a_name(tmp_path)
    assert index.stat().st_size == len(whole)


def test_names_are_found_with_no_cache_folder(tmp_path):
    (tmp_path / "file").touch()
    assert finds_a_name(tmp_path / "file")
