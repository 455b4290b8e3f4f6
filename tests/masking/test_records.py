import dataclasses
import json
import re
from datetime import date
from decimal import Decimal

import pytest

from tests.catalogs import batch, rule
from underprompt import Masker, Refusal
from underprompt.core.audit import AuditEvent
from underprompt.core.results import to_json
from underprompt.masking.protect import Protector
from underprompt.masking.replace import partly_shown

CUSTOMER = {
    "id": 7,
    "name": "Zorbina Quell",
    "email": "zq@example.com",
    "mobilePhone": "+34 655 20 47 93",
    "iban": "ES91 2100 0418 4502 0005 1332",
    "born_on": date(1980, 3, 4),
    "pin": "opensesame",
    "city": "Vigo",
    "salary": 52_000,
}


def protect(data, entity="customer", *rules, **policy):
    event = AuditEvent("1", "ana", "python", "protect", "support", 0)
    return Protector(batch(*rules, **policy), lambda _: True, event).protect(data, entity)


def shape(data):
    return json.loads(re.sub(r"_[a-z2-7]{16}\b", "_T", to_json(data)))


def test_a_record_gets_all_four_strategies_and_loses_unknown_keys():
    assert shape(protect(CUSTOMER)) == {
        "ref": "customer_T",
        "name": "name_T",
        "email": "email_T",
        "mobilePhone": "phone_T",
        "iban": "****1332",
        "born_on": "[birth date]",
        "city": "Vigo",
    }


def test_redact_hides_whether_there_is_a_value_and_speaks_spanish():
    assert protect({"born_on": None}, locale="es") == {"born_on": "[fecha de nacimiento]"}


@pytest.mark.parametrize(("value", "shown"), [("12345678", "****5678"), ("123456", "****456"), ("1", "****")])
def test_a_partial_value_never_shows_over_half(value, shown):
    assert partly_shown([value], 4) == [shown]


def test_a_value_in_a_note_gets_its_fields_token_in_any_spelling():
    masked = protect(CUSTOMER | {"notes": "ZORBINA-QUELL: 655204793, pin opensesame, 49.62 due"})
    assert masked["notes"].startswith(f"{masked['name']}: {masked['mobilePhone']}, pin [secret]")
    assert masked["notes"].endswith("49.62 due")


def test_a_rule_follows_its_field_into_nested_records():
    invoice = {"id": 98, "total": Decimal("10.50"), "customer": CUSTOMER}
    masked = protect([invoice], "invoice", rule("customer.city", "redact"))
    assert masked[0]["customer"]["city"] == "[hidden]"
    assert '"id":98,"total":10.50' in to_json(masked)


def test_json_is_masked_by_path_by_key_and_by_scanning():
    profile = {
        "alias": "Zed",
        "kin": [{"phone": 655111222, "town": "Lugo", "password": "x", "dob": "1999-01-01"}],
        "bob@example.org": {
            "card": {"note": "paid with 4111 1111 1111 1111"},
            "n": 4111111111111111,
            "qty": 3,
        },
    }
    masked = to_json(
        shape(protect({"profile": profile}, "customer", rule("customer.profile.kin.town", "drop")))
    )
    assert '"alias":"name_T","kin":[{"phone":"phone_T"}],"email_T":' in masked
    assert "4111 " not in masked
    assert '"n":"****1111","qty":3' in masked


def test_a_rule_on_an_object_hides_all_of_it():
    masked = protect({"profile": {"a": {"b": "c"}}}, "customer", rule("customer.profile", "pseudonymize"))
    assert shape(masked) == {"profile": "value_T"}


def test_data_of_no_entity_is_masked_by_its_keys():
    @dataclasses.dataclass
    class Ticket:
        last_name: str
        body: str

    assert shape(protect([Ticket("Quell", "Quell wrote from q@example.com")], None)) == [
        {"last_name": "name_T", "body": "name_T wrote from email_T"}
    ]


def test_an_unknown_shape_is_refused_whole():
    with pytest.raises(Refusal, match="bytes can't be masked"):
        protect({"notes": b"Zorbina"})
    loop = []
    loop.append(loop)
    with pytest.raises(Refusal, match="nested over"):
        protect(loop, None)


def test_a_decimal_that_a_float_would_round_keeps_its_digits():
    assert protect({"total": Decimal("12345678901234567.89")}, "invoice") == {"total": "12345678901234567.89"}


def test_the_models_own_text_gets_no_token_and_meets_no_seen_value():
    masking = batch()
    Protector(masking, lambda _: True, AuditEvent("1", "ana", "", "", "", 0)).protect(
        {"name": "zorb"}, "customer"
    )
    assert masking.text.mask_own("is it zorb, at zq@example.com?") == "is it zorb, at [email]?"


def test_masker_needs_no_database():
    text = "IBAN ES91 2100 0418 4502 0005 1332"
    assert Masker().mask(text) == "IBAN [IBAN]"
    assert Masker().find(text) == [(5, len(text), "iban")]
