import pytest

from tests.parts import tesseract


@pytest.fixture(autouse=True)
def engine(monkeypatch):
    monkeypatch.setenv("UNDERPROMPT_TESSERACT", str(tesseract()))
