"""A made-up record and note under a policy that isn't saved. It reads no record, and its tokens stand for nothing."""

from copy import copy
from typing import Any, NamedTuple

from underprompt.core.kinds import Kind
from underprompt.core.messages import is_spanish
from underprompt.gate.instructions import instructions
from underprompt.gate.request import Request
from underprompt.masking.batch import Batch
from underprompt.masking.nets.seen import SeenValues
from underprompt.masking.protect import Protector
from underprompt.masking.text import TextMasker
from underprompt.policy.catalog import FieldType
from underprompt.policy.patterns import plain
from underprompt.policy.rulebook import Rulebook, RuledField
from underprompt.postgres.stores.vault import StoredVault
from underprompt.query.sight import Sight
from underprompt.vault.keys import Keyring
from underprompt.vault.vault import Scope, Vault

_OF_KIND = {
    Kind.NAME: "Elena Navarro",
    Kind.EMAIL: "elena@example.com",
    Kind.PHONE: "+34 655 010 203",
    Kind.ADDRESS: "Calle del Olmo 12",
    Kind.IBAN: "ES91 2100 0418 4502 0005 1332",
    Kind.CARD: "4111 1111 1111 1111",
    Kind.NATIONAL_ID: "12345678Z",
    Kind.PASSPORT: "PAA123456",
    Kind.BIRTH_DATE: "1984-05-17",
    Kind.IP: "203.0.113.7",
    Kind.SECRET: "correct-horse",
    Kind.COMPANY_TAX_ID: "B12345674",
}
# Where a field's name says more than its kind or type.
_OF_NAME = {
    "firstname": "Elena",
    "lastname": "Navarro",
    "postalcode": "46001",
    "city": "Valencia",
    "country": "ES",
    "currency": "EUR",
}
_OF_TYPE: dict[FieldType, Any] = {
    FieldType.INTEGER: 42,
    FieldType.DECIMAL: "120.50",
    FieldType.FLOAT: 1.5,
    FieldType.BOOLEAN: True,
    FieldType.DATE: "2026-03-14",
    FieldType.TIMESTAMP: "2026-03-14T09:30:00",
    FieldType.TIMESTAMPTZ: "2026-03-14T09:30:00+00:00",
    FieldType.TIME: "09:30:00",
    FieldType.INTERVAL: "P2D",
    FieldType.UUID: "3f2b8c1e-5a4d-4e6f-9b7a-0c1d2e3f4a5b",
}
# Each is English, then Spanish.
_WORD = ("example", "ejemplo")
_NOTE = (
    "Call Elena Navarro on {phone} or write to {email}. She pays from {iban}. Date of birth: 17/05/1984.",
    "Llamar a Elena Navarro al {phone} o escribir a {email}. Paga desde {iban}. Fecha de nacimiento: 17/05/1984.",
)


class Preview(NamedTuple):
    record: dict[str, Any]
    # None if the entity is excluded. A dropped field has no key.
    masked_record: dict[str, Any] | None
    note: str
    masked_note: str
    # What this person's model would be told.
    instructions: str


def preview(request: Request, rulebook: Rulebook, entity: str) -> Preview:
    request.require("edit_policy")
    services, principal = request.services, request.principal
    vault = Vault(Scope(principal, "preview", None, 0), StoredVault(services.database.keeper, request.tenant))
    vault.use(Keyring.generate(), stable_pseudonyms=False)
    # With no known values, so that a sample can't tell who is a customer.
    text = TextMasker(
        rulebook, services.scanner(rulebook.policy), vault, principal.locale, SeenValues(), None
    )
    spanish, owner = is_spanish(principal.locale), rulebook.catalog.entities[entity]
    record = {
        name: _sample(field, _WORD[spanish])
        for name, field in rulebook.fields(entity).items()
        if not (field.is_ref_only or owner.json_root(name))
    }
    protector = Protector(Batch(text, request.zone), lambda _: False, request.event("preview"))
    masked = None if entity in rulebook.excluded else protector.protect(record, entity)
    note = _NOTE[spanish].format(**_OF_KIND)
    under_draft = copy(request)
    under_draft.sight = Sight(rulebook, request.access)
    return Preview(record, masked, note, text.mask_many([note])[0], instructions([under_draft]))


def _sample(field: RuledField, word: str) -> Any:
    if field.spec.type is FieldType.JSON:
        return {"email": _OF_KIND[Kind.EMAIL]}
    return _OF_NAME.get(plain(field.name)) or _OF_KIND.get(field.kind) or _OF_TYPE.get(field.spec.type, word)
