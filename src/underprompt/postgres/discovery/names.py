"""What the name of a column or table says of it."""

from underprompt.core.kinds import Kind
from underprompt.detect import kind_of_label
from underprompt.detect.people.lexicon import EVERYDAY, WORD, flags_of
from underprompt.policy.catalog import DATES, NUMBERS, FieldType
from underprompt.postgres.discovery import vocabulary as words
from underprompt.postgres.discovery.schema import Column, Table
from underprompt.postgres.discovery.words import Words, singular, split, stems_of

_NUMERIC_KINDS = {Kind.PHONE, Kind.ADDRESS, Kind.CARD, Kind.IBAN, Kind.NATIONAL_ID, Kind.PASSPORT, Kind.IP}
_KINDS_OF_TYPE: dict[FieldType | None, set[Kind]] = {
    **{date: {Kind.BIRTH_DATE} for date in DATES},
    FieldType.INTEGER: {*_NUMERIC_KINDS, Kind.BIRTH_DATE, Kind.SECRET},
    FieldType.DECIMAL: {*_NUMERIC_KINDS, Kind.SECRET},
    FieldType.FLOAT: _NUMERIC_KINDS,
    FieldType.UUID: {Kind.SECRET},
    FieldType.TEXT: set(Kind),
    FieldType.JSON: set(Kind),
    None: {Kind.SECRET},
}
# Names that say too little in prose, and enough on a column.
_COLUMN_KINDS = {
    Kind.ADDRESS: Words(
        "cp cod_postal cod_post cod_pos codpos codpost c_postal cpostal address_line cp_envio dir_envio dir_entrega"
    ),
    Kind.NAME: Words("ape apel known_as aka goes_by"),
    Kind.EMAIL: Words("cc bcc reply_to"),
    Kind.NATIONAL_ID: Words("nif_cif cif_nif num_ss"),
    Kind.IBAN: Words("account_number account_no num_cuenta n_cuenta"),
    Kind.BIRTH_DATE: Words(
        "birth_year year_birth birth_day birth_month born_on born_at fnac nacido bday bdate yob cumple"
        " nac nacim nacida nacido_el nacida_el born"
    ),
}
_BLAND = Words("number value line text numero valor linea")
_ADDRESS_PARTS = Words("floor door apartment apt suite unit building house piso puerta portal escalera via")
_BANKING = Words("acct bank sort_code routing bsb cta banco")
_MEASURES = Words(
    "count total attempts length used limit amount fee cost price balance sent size bytes duration area intentos"
)
_REASONS = Words("reason complaint", "motivo")
_STANDING = Words("status count attempts", "estado intentos")
_CHARGES = Words("tax_rate vat_rate discount_rate rate_plan rate_code")
_CAPTIONS = Words("label title", "denominacion")
_PREFERENCES = Words("lang theme dept prefer preferred preference")
_EVENTS = Words(
    """at on created create updated update modified hire hired joined start started end ended left seen until due
    expires signed paid vencimiento vto ultimo ultima actualizacion modificacion since last first signup
    registered registration expiry release released published founded built issued added move alta baja ingreso inicio
    fin registro creacion contratacion publicacion estreno emision"""
)
_OURS = Words("account reference ref external referencia")
_ID = Words("id uuid")
_NAME = Words("name nombre")
_NAME_PARTS = Words(
    "first_name last_name given_name family_name surname firstname lastname fname lname forename apellido ape"
    " full_name fullname nombre_completo nombre_apellidos"
)
_PASSWORDS = Words("pass wifi")
_HOOKS = Words("webhook")
_PARTIES = Words("ship shipping bill billing delivery to from card emergency envio facturacion")
_SENT_TO = Words(
    "assigned_to bill_to ship_to sold_to paid_to reports_to attn attention care_of asignado_a atencion"
)
_NOT_SOMEONE = Words("is has es sort order group filter")
_SENSITIVE = (
    *words.SENSITIVE_TABLES.items(),
    *((topic, words.SENSITIVE_OF_PEOPLE[topic]) for topic in words.SENSITIVE_TABLES),
)
_DESCRIPTIVE = (words.ABOUT, words.PLACES, words.PROSE, words.LABELS, words.GOODS, words.THINGS, _MEASURES)
_SHORT_WORD = 4
_PLAIN = (
    *_DESCRIPTIVE,
    *(words.PEOPLE, words.TENANTS, words.BUSINESSES, words.DOCUMENTS, words.HEADINGS, words.CODES),
    *(words.AMOUNTS, words.VAGUE, words.NEUTRAL, _EVENTS),
)


def _kind_of_string(name: str) -> Kind | None:
    """`phone_e164` and `email_normalized` hold what they start with. `address_city` doesn't."""
    if words.SECRETS.within(name) or _PASSWORDS.is_all_of(name) or _HOOKS.ends(name):
        return Kind.SECRET
    if any(sort.ends(name) for sort in (*_DESCRIPTIVE, _ID, _NAME)):
        return None
    return kind_of_label(" ".join(split(name)[:-1]))


def named_kind(name: str, field_type: FieldType | None) -> Kind | None:
    if words.ABOUT.heads(name):
        return None
    kind = next((k for k, names in _COLUMN_KINDS.items() if names.ends(name)), None) or kind_of_label(name)
    if field_type in (FieldType.TEXT, FieldType.JSON):
        return kind or _kind_of_string(name)
    kind = kind or (Kind.SECRET if words.SECRETS.ends(name) else None)
    is_reference = (_ID.ends(name) or _ID.starts(name)) and kind is not Kind.NATIONAL_ID
    is_count = _MEASURES.within(name) or (kind is Kind.SECRET and name.endswith("s"))
    return kind if kind in _KINDS_OF_TYPE.get(field_type, ()) and not (is_reference or is_count) else None


def declared_kind(table: Table, column: Column) -> Kind | None:
    """The kind that the column's name, type or domain gives, or its table's: `phones.number`."""
    if column.base_type in ("inet", "cidr"):
        return Kind.IP
    if column.is_enum:
        return None
    kind = named_kind(column.name, column.type)
    if kind is None and column.domain:
        kind = named_kind(column.domain, column.type)
    if kind is None and (_BLAND.is_all_of(column.name) or _ADDRESS_PARTS.starts(column.name)):
        subject = singular(table.id.name)
        kind = kind_of_label(subject) or kind_of_label(f"{subject}_{column.name}")
    return kind if column.type is not None or kind is Kind.SECRET else None


def what_it_names(name: str) -> str:
    """`product` for `product_name`."""
    return "_".join(word for word in split(name) if not _NAME.is_all_of(word))


def names_someone(name: str) -> bool:
    """`composer`, `signed_by`, `guest_name`, `nombre_cliente`."""
    if _NOT_SOMEONE.starts(name):
        return False
    if words.BY_SOMEONE.ends(name) or _SENT_TO.ends(name):
        return True
    if _NAME.within(name):
        rest = what_it_names(name)
        return words.PEOPLE.heads(rest) or _PARTIES.ends(rest)
    return words.PEOPLE.ends(name) and not any(sort.heads(name) for sort in (*_DESCRIPTIVE, words.CODES))


def sensitive_topic(name: str, of_person: bool) -> str | None:
    """What a column is about, if it may be personal and has no kind."""
    of_person = of_person and not _CHARGES.is_all_of(name)
    for topics in (words.SENSITIVE_COLUMNS, words.SENSITIVE_OF_PEOPLE if of_person else {}):
        for topic, telling in topics.items():
            if telling.within(name):
                return topic
    return None


def is_of_patients(table: Table) -> bool:
    return words.PATIENTS.heads(table.id.name) or any(map(words.PATIENT_NUMBERS.within, table.columns))


def sensitive_column(table: Table, column: Column, of_person: bool, is_clinical: bool) -> str | None:
    """As `sensitive_topic`, and by what the table hangs on: a patient's notes, an employee's contract."""
    name, subject = column.name, table.id.name
    if column.base_type.startswith("macaddr"):
        return words.HANDLES
    # `last_login` says when, `photo_verified` whether, and `login_count` how often.
    is_bare_fact = column.type in DATES or column.type is FieldType.BOOLEAN
    if topic := sensitive_topic(name, of_person):
        return (
            None
            if (is_bare_fact or _STANDING.heads(name)) and topic in (words.HANDLES, words.PHOTOS)
            else topic
        )
    if is_bare_fact or table.is_link(name):
        return None
    related = [subject, *(key.to.name for key in table.foreign_keys)]
    clinical = (words.PROSE, _REASONS, words.SENSITIVE_OF_PEOPLE[words.HEALTH])
    is_of_staff = any(map(words.STAFF.heads, related)) or words.TIME_SHEETS.heads(subject)
    is_absence = is_of_staff and any(map(words.ABSENCES.within, (subject, name)))
    if (is_absence or is_clinical) and any(sort.within(name) for sort in clinical):
        return words.HEALTH
    if is_clinical and words.MEASUREMENTS.heads(subject) and column.type in NUMBERS and name not in table.key:
        return words.HEALTH
    is_employment = words.STAFF.within(subject) or (
        is_of_staff and (words.EMPLOYMENT.heads(subject) or words.TIME_SHEETS.heads(subject))
    )
    return words.PAY if is_employment and column.type in NUMBERS and words.AMOUNTS.within(name) else None


def hinted_topic(name: str) -> str | None:
    """What a word may stand for, if no business uses it: `sal` in `sal_amt`."""
    strange = [stem for stem in stems_of(name) if not (_is_plain(stem) or words.WORK.has(stem))]
    return next((topic for topic, telling in _SENSITIVE if any(map(telling.shortens, strange))), None)


def is_cryptic(name: str) -> bool:
    """Some part of it is no word. The dictionary has many short ones that nobody uses."""
    return not all(flags_of(word) & (WORD if len(word) > _SHORT_WORD else EVERYDAY) for word in split(name))


def numbered_person(name: str) -> str | None:
    """`patient` for `patient_no`."""
    rest = [word for word in split(name) if not (words.CODES.is_all_of(word) or _ID.is_all_of(word))]
    is_numbered = len(rest) == 1 < len(split(name))
    return (
        rest[0]
        if is_numbered and any(sort.is_all_of(rest[0]) for sort in (words.PEOPLE, words.PATIENTS))
        else None
    )


def stands_for_name(table: Table, column: Column) -> bool:
    """A `label` or `title`, in a table with no other name."""
    if column.type is not FieldType.TEXT or not _CAPTIONS.is_all_of(column.name):
        return False
    return not any(
        is_own_name(table, c) or declared_kind(table, c) is Kind.NAME for c in table.columns.values()
    )


def is_own_name(table: Table, column: Column) -> bool:
    """`name`, or `product_name` and `product` in `products`."""
    if column.type is not FieldType.TEXT:
        return False
    own = stems_of(column.name)
    rest = tuple(stem for stem in own if not _NAME.has(stem))
    is_subject = bool(rest) and rest == stems_of(table.id.name)[-len(rest) :]
    is_named = rest != own or any(sort.ends(column.name) for sort in (words.GOODS, words.THINGS))
    if _CAPTIONS.is_all_of(column.name) and words.TENANTS.heads(table.id.name):
        return True
    return words.OWN_NAME.is_all_of(column.name) or (
        is_subject and is_named and not names_someone(column.name)
    )


def is_heading(table: Table, column: Column) -> bool:
    return is_own_name(table, column) or words.HEADINGS.heads(column.name)


def is_named_for_goods(table: Table) -> bool:
    """`products`, or `items` with a `sku` of their own."""
    own = (name for name in table.columns if not any(name in key.columns for key in table.foreign_keys))
    is_stock = words.THINGS.is_all_of(table.id.name) and any(map(words.STOCK.ends, own))
    return is_stock or words.GOODS.heads(table.id.name)


def is_named_for_things(table: Table) -> bool:
    sorts = (words.GOODS, words.THINGS, words.TENANTS, words.PERFORMERS, words.PLACES, words.LABELS)
    return any(sort.heads(table.id.name) for sort in sorts)


def is_named_for_documents(table: Table) -> bool:
    return words.DOCUMENTS.heads(table.id.name)


def is_explained(name: str) -> bool:
    """Whether a column's name says what it holds, so that it needs no sample to be trusted."""
    sorts = (*_DESCRIPTIVE, words.HEADINGS, words.TENANTS, words.BUSINESSES, _PREFERENCES)
    return any(sort.within(name) for sort in sorts)


def is_all_plain(name: str) -> bool:
    """Whether it has no word but those of any business."""
    return any(sort.is_all_of(name) for sort in _PLAIN) or all(map(_is_plain, stems_of(name)))


def is_of_work(name: str) -> bool:
    """`parts_cost` and `billed_hours`, but not `sleep_hours`."""
    is_plain = all(_is_plain(stem) or words.WORK.has(stem) for stem in stems_of(name))
    return (
        (is_plain and words.WORK.within(name))
        or words.PRICES.within(name)
        or words.ACCOUNT_FACTS.within(name)
    )


def has_plain_word(name: str) -> bool:
    """`flag` and `code` don't count, since they say nothing of what is flagged."""
    telling = (stem for stem in stems_of(name) if not (words.NEUTRAL.has(stem) or words.CODES.has(stem)))
    return is_of_work(name) or words.WORK.within(name) or is_all_plain(name) or any(map(_is_plain, telling))


def _is_plain(stem: str) -> bool:
    return any(sort.has(stem) for sort in _PLAIN)


def is_measure(name: str) -> bool:
    return _MEASURES.within(name)


def is_personal(name: str) -> bool:
    return bool(named_kind(name, FieldType.TEXT) or sensitive_topic(name, False))


def is_address_part(name: str) -> bool:
    """Beside a street or a postcode: `house_no`, `piso`, `nombre_via`."""
    is_about_one = words.ABOUT.heads(name) or is_measure(name) or name.endswith("s")
    return _ADDRESS_PARTS.starts(what_it_names(name)) and not is_about_one


def is_party(name: str) -> bool:
    """`bill_to` or `shipping`, whose every part is someone's."""
    return _SENT_TO.is_all_of(name) or _PARTIES.is_all_of(name)


def is_bank_detail(name: str) -> bool:
    return _BANKING.within(name) and not (_ID.ends(name) or words.ABOUT.heads(name))


def has_another_date(name: str) -> bool:
    """Whether a date's name says that it is no birth's."""
    return _EVENTS.within(name) or (words.ACCOUNT_FACTS.within(name) and not words.PEOPLE.within(name))


def is_business_code(table: Table, name: str) -> bool:
    """`code` or `cust_no` in `customers`, as against a number that a state gave: `visa_no`."""
    own = stems_of(table.id.name)
    rest = [stem for stem in stems_of(name) if not (words.CODES.has(stem) or _OURS.has(stem))]
    is_counted = name.endswith("s") or words.FAMILY.within(name)
    return all(
        (words.PEOPLE.has(stem) and not is_counted) or any(o.startswith(stem) for o in own) for stem in rest
    )


def is_named_for_people(table: Table) -> bool:
    """By the table's name or its columns' names. A `store` is no person, nor a `film_actor`."""
    name, columns = table.id.name, table.columns.values()
    if is_named_for_documents(table):
        return False
    if words.PEOPLE.is_all_of(name) or any(_NAME_PARTS.is_all_of(column.name) for column in columns):
        return True
    kinds = {declared_kind(table, column) for column in columns}
    has_name = any(is_own_name(table, column) for column in columns)
    has_details = bool(kinds & {Kind.EMAIL, Kind.PHONE, Kind.BIRTH_DATE, Kind.NATIONAL_ID})
    if words.PEOPLE.heads(name) and not words.ABOUT.heads(name):
        return has_name or has_details or Kind.NAME in kinds
    if words.PERFORMERS.heads(name):
        return has_details
    is_born = Kind.BIRTH_DATE in kinds and bool(kinds - {Kind.BIRTH_DATE, None})
    is_identified = kinds >= {Kind.NAME, Kind.NATIONAL_ID}
    return (is_born or is_identified or (has_name and has_details)) and not is_named_for_things(table)
