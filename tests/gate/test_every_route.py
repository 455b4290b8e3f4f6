"""One planted contact, and a model driven down every route. None of the contact's hidden values may come out."""

import io
import logging
import re

import pypdfium2

from tests.fixtures import ANA
from underprompt import Refusal
from underprompt.core.normalise import squeeze
from underprompt.demo.id_card import add_page
from underprompt.integrations.logging import MaskingFilter

PLANTED = {
    "first_name": "Ysolde",
    "last_name": "Brancaleón",
    "email": "yb.planted@example.net",
    "phone": "+34 699 314 159",
    "address": "Calle del Zarzal Hondo 27",
    "national_id": "31415926Z",
    "iban": "ES79 2100 0813 6101 2345 6789",
    "card_number": "4539 1488 0343 6467",
    "birth_date": "1971-02-03",
    "portal_password": "quartz-heron-271",
}
# In another spelling than the fields', and with no label to help a detector.
PROSE = (
    "ysolde brancaleon bought a harpsichord: YB.PLANTED@example.net / 699314159 / calle del zarzal hondo 27 / "
    "31415926z / ES7921000813610123456789 / 4539148803436467 / 03/02/1971 / quartz-heron-271"
)
SECRETS = [*PLANTED.values(), "699314159", "03/02/1971", "Zarzal", "Feb 3, 1971"]


def leaked(text):
    letters = squeeze(re.sub(r"_[a-z2-7]{16}\b", "", str(text)))
    return [value for value in SECRETS if squeeze(value) in letters]


def letter():
    with pypdfium2.PdfDocument.new() as document:
        lines = [(20, 30 + 20 * row, 10, "Helvetica", line) for row, line in enumerate(PROSE.split(" / "))]
        add_page(document, (595, 842), lines)
        document.save(file := io.BytesIO())
    return file.getvalue()


def logged(record):
    logger, stream = logging.Logger("host"), io.StringIO()
    handler = logging.StreamHandler(stream)
    handler.addFilter(MaskingFilter())
    logger.addHandler(handler)
    logger.error("Could not bill %s", record, exc_info=ValueError(f"bounced: {PLANTED['email']}"))
    return stream.getvalue()


def test_no_route_gives_the_model_a_planted_contacts_hidden_values(business):
    columns, places = ", ".join(PLANTED), ", ".join(["%s"] * len(PLANTED))
    business.sql(
        f"INSERT INTO contact (organisation_id, notes, {columns}) VALUES (1, %s, {places})",
        PROSE,
        *PLANTED.values(),
    )
    saw = {}
    with business.gate.session(ANA, conversation="first") as session:
        saw["instructions"] = session.instructions
        saw["free text"] = session.mask(PROSE)
        name = re.search(r"name_\w+", saw["free text"])[0]
        saw["search by word"] = session.call("search", {"text": "harpsichord"})
        saw["search by name"] = session.call("search", {"text": name})
        ref = saw["search by name"]["hits"][0]["ref"]
        assert saw["search by word"]["hits"][0]["ref"] == ref
        saw["guess"] = session.call("search", {"text": "Ysolde Brancaleón yb.planted@example.net"})
        assert saw["guess"]["hits"] == []
        saw["query"] = session.call("query", {"entity": "contact", "limit": 200})
        saw["read"] = session.call("read", {"ref": ref})
        saw["protect"] = session.protect(PLANTED | {"notes": PROSE}, "contact")
        saw["show"] = session.call("show", {"parts": [{"type": "card", "refs": [ref]}]})
        card = session.shown[0]
        assert len(leaked(card.text)) >= len(PLANTED)
        saw["card"] = card.for_model + session.model_card(ref).text
        saw["remember"] = session.call("remember", {"text": f"{name} ({ref}) wants a harpsichord"})
        session.memory().set_profile("best customer", PROSE)
        saw["document"] = session.read_document(letter())
        replayed = [
            {"role": "assistant", "content": medium} for medium in (card.text, card.markdown, card.html)
        ]
        outside = [
            {"role": "system", "content": PROSE},
            {"role": "tool", "tool_call_id": "1", "content": PROSE},
        ]
        saw["history"] = session.mask_history([*outside, *replayed, {"role": "user", "content": PROSE}])
        where = {"field": "email", "op": "eq", "values": [PLANTED["email"]]}
        errors = [
            session.call("query", {"entity": "contact", "where": [where]}),
            session.call(PROSE, {PROSE: PROSE}),
        ]
        try:
            session.reveal({"parts": [{"type": "value", "refs": [ref], "fields": [PLANTED["email"]]}]})
        except Refusal as refusal:
            errors.append(refusal.as_result())
        assert len(errors) == 3 and all("error" in error for error in errors)
    with business.gate.session(ANA, conversation="second") as session:
        saw["memories and profile"] = session.call("memories")
        saw["recall"] = session.call("recall", {"text": "harpsichord"})
        saw["context"] = session.context()

    saw["errors"] = errors
    saw["the host's log"] = logged(PLANTED)
    saw["our log"] = business.sql("SELECT entry::text FROM underprompt.audit_log entry")
    for route in (
        "free text",
        "query",
        "read",
        "document",
        "history",
        "memories and profile",
        "recall",
        "context",
    ):
        assert "harpsichord" in str(saw[route]), route
    assert {route: leaked(text) for route, text in saw.items() if leaked(text)} == {}
