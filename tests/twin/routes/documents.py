"""Documents, as PDFs with text, which need no OCR."""

from tests.documents.pages import column, pdf
from tests.twin.harness import route


@route()
def read_document(turn):
    first = column([turn.outside_text(), "TOTAL 12.50", turn.outside_text()], points=6)
    return turn.session.read_document(pdf(first, column([turn.outside_text()], points=6)))
