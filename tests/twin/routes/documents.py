"""Documents, as PDFs with text, which need no OCR."""

from tests.documents.pages import column, pdf
from tests.twin.harness import route


@route()
def read_document(turn):
    # A PDF's line has no line break: it would be drawn as a letter, and join two words.
    texts = f"{turn.outside_text()}\nTOTAL 12.50\n{turn.outside_text()}", turn.outside_text()
    return turn.session.read_document(pdf(*(column(text.splitlines(), points=6) for text in texts)))
