from underprompt.postgres.credentials import FOLDER, ROOT_KEY, Credentials


def test_writing_a_secret_keeps_the_files_link_and_its_other_lines(tmp_path):
    (kept := tmp_path / "kept.env").write_text(f"# Clave raíz\n{ROOT_KEY} = old\nOTHER=1\n", "utf-8")
    (tmp_path / FOLDER).mkdir()
    (tmp_path / FOLDER / "secrets.env").symlink_to(kept)
    Credentials(tmp_path).replace(ROOT_KEY, "new")
    assert kept.read_text("utf-8") == f"# Clave raíz\nOTHER=1\n{ROOT_KEY}=new\n"
    assert Credentials(tmp_path).get(ROOT_KEY) == "new"
