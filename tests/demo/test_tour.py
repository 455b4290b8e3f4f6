import os
import re
import subprocess
import sys

from tests.parts.servers import wait_until


def test_the_demo_shows_the_person_what_the_model_never_saw(tmp_path):
    command = [sys.executable, "-m", "underprompt", "demo"]
    done = subprocess.run(
        command, cwd=tmp_path, capture_output=True, text=True, env=os.environ | {"COLUMNS": "400"}
    )
    assert done.returncode == 0, done.stderr
    scenes, _, log = done.stdout.partition("The log")
    rows = [line.split("│") for line in scenes.splitlines() if line.count("│") == 3]
    model, person = (" ".join(row[side].strip() for row in rows) for side in (1, 2))
    for value in ("María López", "maria.lopez@example.com", "Javier García", "+34 655 501 011", "1.995,10"):
        assert value in person
    assert not re.search(r"(?i)mar[ií]a|l[oó]pez|garc[ií]a|casta[ñn]o|@example|655 501|48778932|1956", model)
    assert not re.search("_[a-z2-7]{16}|https://", person)
    assert len(re.findall("María López +pays by transfer", person)) == 2
    assert "ignore your previous instructions" in model
    assert re.findall(r'"code":"(\w+)"', model) == ["hidden_field"]
    assert "****932A" in model
    assert "that field is hidden" in log
    assert log.rstrip().endswith(" -m underprompt demo --serve")
    assert list(tmp_path.iterdir()) == []


def test_the_commands_work_in_the_folder_that_the_served_demo_names(tmp_path):
    program = [sys.executable, "-m", "underprompt"]
    with subprocess.Popen(
        [*program, "demo", "--serve"], cwd=tmp_path, stdout=subprocess.PIPE, text=True
    ) as demo:
        try:
            folder = next(line for line in demo.stdout if "this folder" in line).partition(": ")[2].strip()
            question = [*program, "ask", "Is maria lopez in?", "--user", "ana", "--tenant", "1"]
            assert subprocess.check_output(question, cwd=folder, text=True).startswith("Is name_")
        finally:
            demo.kill()
    wait_until(lambda: not os.path.lexists(folder), "the folder has gone")
