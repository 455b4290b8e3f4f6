import os
import pty
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

COMMAND = [sys.executable, "-c", "from underprompt.cli import main; main()", "mask"]


def run(*arguments, given=b""):
    return subprocess.run([*COMMAND, *map(str, arguments)], input=given, capture_output=True, check=False)


def test_a_pipe_keeps_its_bytes():
    result = run(given="\ufeffé ana@example.com\r\n".encode())
    assert (result.stdout, result.stderr) == ("\ufeffé [email]\r\n".encode(), b"")


def test_jsonl():
    result = run("--jsonl", "-", given=b'{"id": "a", "text": "\\ud800"}\n')
    assert result.stdout == b'{"id": "a", "text": "\\ud800", "spans": []}\n'


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_another_encoding_is_refused_until_it_is_named(tmp_path, encoding):
    file = tmp_path / "CLIENTES.CSV"
    file.write_text("teléfono\n5551\n", encoding)
    refused = run(file)
    assert (refused.returncode, refused.stdout) == (1, b"")
    assert b"--encoding" in refused.stderr
    assert run(file, "--encoding", encoding).stdout.decode(encoding) == "teléfono\n[phone]\n"


def test_a_missing_file_is_one_line(tmp_path):
    result = run(tmp_path / "none.txt")
    assert result.returncode == 1
    assert result.stderr.count(b"\n") == 1


def test_a_full_disk_is_one_line():
    with Path("/dev/full").open("wb") as full:
        result = subprocess.run(COMMAND, input=b"hi", stdout=full, stderr=subprocess.PIPE, check=False)
    assert (result.returncode, result.stderr.count(b"\n")) == (1, 1)


def test_a_region_that_is_no_code_is_refused():
    result = run("--region", "Denmark", given=b"try 22334455")
    assert result.stdout == b""
    assert b"ISO code" in result.stderr


def test_a_large_file_shows_progress_on_a_terminal(tmp_path):
    source, target = tmp_path / "large.txt", tmp_path / "masked.txt"
    source.write_text("so on and on\n" * 200_000)
    screen, terminal = pty.openpty()
    environment = {**os.environ, "TERM": "xterm"}
    with target.open("wb") as output:
        process = subprocess.Popen([*COMMAND, source], stdout=output, stderr=terminal, env=environment)
    os.close(terminal)
    drawn = b""
    with suppress(OSError), os.fdopen(screen, "rb", buffering=0) as reader:
        while piece := reader.read(4096):
            drawn += piece
    assert process.wait() == 0
    assert b"Masking" in drawn
    assert target.read_bytes() == source.read_bytes()


def test_no_database_driver_is_loaded():
    result = subprocess.run(
        [sys.executable, "-X", "importtime", *COMMAND[1:]], input=b"hi", capture_output=True, check=True
    )
    assert result.stdout == b"hi"
    assert b"psycopg" not in result.stderr
