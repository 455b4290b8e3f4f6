"""Schemas in the style of Django, Rails and Prisma, and a Spanish one, drafted with no edits."""

import re
import tomllib
from pathlib import Path

import pytest

from underprompt.policy.catalog import Catalog, Money
from underprompt.policy.catalog_writer import to_toml
from underprompt.policy.config import checked
from underprompt.postgres.discovery import draft_catalog

NAMES = ["django", "rails", "prisma", "spanish"]

# Every personal field of each schema, so a field that is hidden for no reason fails too.
KINDS = {
    "django": {
        "name": "auth_user.first_name auth_user.last_name clinics_patient.name"
        " clinics_patient.extra.emergency.name",
        "email": "auth_user.email clinics_patient.email",
        "phone": "accounts_profile.mobile clinics_patient.extra.emergency.phone",
        "address": "geo_address.line1 geo_address.line2 geo_address.postcode",
        "birth_date": "clinics_patient.date_of_birth",
        "national_id": "clinics_patient.ssn",
        "ip": "clinics_patient.last_ip",
        "secret": "auth_user.password clinics_patient.extra.smoker",
    },
    "rails": {
        "name": "customers.first_name customers.last_name users.name orders.ship_name orders.misc",
        "email": "customers.email customers.other_emails customers.info users.email",
        "phone": "customers.phone_e164",
        "address": "orders.ship_address",
        "ip": "users.current_sign_in_ip",
        "secret": "accounts.webhook_secret users.encrypted_password users.reset_password_token"
        " users.otp_backup_codes",
    },
    "prisma": {
        "name": "Booking.name Booking.bookedBy Contact.fullName Contact.profile.children.name User.name",
        "email": "Contact.profile.alt Invite.email User.email",
        "phone": "Contact.phoneNumbers Contact.profile.phone",
        "address": "Contact.profile.home.street",
        "secret": "Contact.profile.salary Invite.token User.passwordHash",
    },
    "spanish": {
        "name": "clientes.nombre clientes.apellidos contactos_empresa.nombre empleados.nombre"
        " ventas_facturas.nombre_cliente",
        "email": "clientes.avisos",
        "phone": "clientes.Teléfono",
        "address": "clientes.dirección clientes.cp",
        "iban": "clientes.cuenta",
        "card": "cobros.tarjeta",
        "national_id": "clientes.dni empleados.nif",
        "birth_date": "clientes.fecha_nacimiento",
        "company_tax_id": "empresas.cif",
        "secret": "empleados.contraseña",
    },
}
# Names that no list need hold: each is either hidden or left out.
EITHER_WAY = {"shipments.received", "plantilla.quien"}

LEFT_OUT = {
    "django": """accounts_profile.avatar accounts_profile.hourly_rate auth_user.username billing_invoice.pdf
        clinics_appointment.notes clinics_patient.gender clinics_patient.allergies clinics_patient.weight_kg
        geo_address.latitude geo_address.longitude billing_invoiceline.description""",
    "rails": """accounts.stripe_customer_id comments.commentable_id comments.commentable_type customers.d1
        products.search settings.value users.salary_cents""",
    "prisma": "Order.metadata User.image",
    "spanish": "empleados.sueldo empleados.foto empleados.ubicacion plantilla.anual",
}


@pytest.mark.parametrize("name", NAMES)
def test_the_personal_fields_and_no_others_have_kinds(sample, name):
    entities = sample(name).catalog.entities
    fields = {f"{e}.{f}": field for e, entity in entities.items() for f, field in entity.fields.items()}
    expected = {path: kind for kind, paths in KINDS[name].items() for path in paths.split()}
    assert {p: f.kind for p, f in fields.items() if f.kind and p not in EITHER_WAY} == expected
    assert all(fields[path].kind == "name" for path in EITHER_WAY & fields.keys())


@pytest.mark.parametrize("name", NAMES)
def test_what_cannot_be_classified_is_left_out(sample, name):
    entities = sample(name).catalog.entities
    left_out = {f"{e}.{column}" for e, entity in entities.items() for column in entity.left_out}
    assert left_out - EITHER_WAY == set(LEFT_OUT[name].split())


@pytest.mark.parametrize("name", NAMES)
def test_the_file_loads_back_and_holds_no_sampled_value(sample, name):
    draft = sample(name)
    text = to_toml(draft.catalog, draft.left_out_tables, draft.left_out_columns)
    assert checked(Catalog.model_validate(tomllib.loads(text))).model_dump() == draft.catalog.model_dump()
    script = (Path(__file__).parents[2] / "schemas" / f"{name}.sql").read_text("utf-8")
    values = re.findall(
        r"'([^'{]*[ @$][^'{]*)'", "".join(re.findall(r"(?ms)^INSERT.*?\);$", script)).replace("''", "")
    )
    values = [value for value in values if len(value) > 8]
    assert len(values) > 10
    assert [value for value in values if value in text + repr(draft)] == []


@pytest.mark.parametrize(
    ("name", "likely"),
    [
        ("django", "clinics_patient.clinic_id"),
        ("rails", "customers.account_id"),
        ("prisma", "Contact.workspaceId"),
        ("spanish", "ventas.clientes.id_empresa"),
    ],
)
def test_with_no_tenant_nothing_is_routed_and_the_likely_column_is_named(sample_dsns, name, likely):
    draft = draft_catalog(sample_dsns[name], None)
    assert checked(draft.catalog).tenant is None
    assert draft.likely_tenant == likely


def test_django_users_belong_to_their_clinics_and_carry_nothing_between_them(sample):
    draft = sample("django")
    entities = draft.catalog.entities
    assert entities["auth_user"].tenant_from == ("clinics_appointment.doctor", "clinics_membership.user")
    assert entities["accounts_profile"].tenant_via == "user"
    assert entities["geo_address"].tenant_from == ("clinics_patient.address",)
    assert entities["billing_invoice"].tenant_via == "patient"
    assert {"accounts_notification", "notes_note", "django_session", "authtoken_token"} < set(
        draft.catalog.left_out
    )
    assert draft.left_out_tables["clinics_prescription"] == "may be personal: health"
    assert draft.lookup_tables == ["geo_country"]


def test_comments_become_descriptions(sample):
    invoice = sample("django").catalog.entities["billing_invoice"]
    assert invoice.description == "One bill to a patient."
    assert invoice.fields["total"].description == 'With tax, in "total_currency".'


def test_rails_ids_become_relations_only_where_the_data_agrees(sample):
    shipments = sample("rails").catalog.entities["shipments"]
    assert list(shipments.relations) == ["order"]
    assert shipments.tenant_via == "order"
    assert "product_id" in shipments.fields


def test_rails_soft_deletes_cents_and_utc(sample):
    entities = sample("rails").catalog.entities
    orders, lines = entities["orders"], entities["line_items"]
    assert (orders.where, lines.part_of) == ("deleted_at IS NULL", "order")
    assert orders.fields["total_cents"].money == Money(scale=2, currency_field="currency")
    assert lines.fields["price_cents"].money == Money(scale=2, currency_field="order.currency")
    assert lines.fields["quantity"].money is None
    assert orders.fields["created_at"].utc
    assert orders.fields["ref_value"].column == "ref"
    assert (orders.fields["id"].visible, entities["customers"].fields["id"].visible) == (True, False)
    assert entities["products"].fields["name"].public
    assert (orders.fields["note"].type, orders.fields["ship_city"].type) == ("text", "label")


def test_prisma_names_keys_and_enums(sample):
    entities = sample("prisma").catalog.entities
    order = entities["Order"]
    assert list(order.relations) == ["contact", "owner", "billTo"]
    assert order.fields["stage"].public
    assert (order.fields["createdAt"].utc, order.fields["closeDate"].utc) == (True, False)
    assert entities["Contact"].where == '"deletedAt" IS NULL'
    assert entities["Contact"].fields["profile.tier"].type == "label"
    assert entities["_ContactToTag"].key == ("A", "B")
    assert entities["User"].tenant_column is None
    assert {"Account", "Session", "VerificationToken"}.isdisjoint(entities)


def test_spanish_schemas_composite_keys_partitions_and_views(sample):
    draft = sample("spanish")
    entities = draft.catalog.entities
    assert (entities["archivo_facturas"].table, entities["archivo_facturas"].schema_name) == (
        "facturas",
        "archivo",
    )
    assert entities["ventas_facturas"].relations["cliente"].columns == ("id_empresa", "id_cliente")
    assert entities["lineas_factura"].fields["precio"].money.currency_field == "factura.moneda"
    assert (entities["cobros"].key, entities["cobros"].tenant_via) == ((), "nif_empleado")
    assert "cobros_2024" not in {*entities, *draft.left_out_tables}
    assert entities["resumen_mensual"].tenant_column == "id_empresa"
    assert {"ventas.ventas_globales", "ventas.pendiente", "rrhh.nominas"} < set(draft.left_out_tables)
    assert draft.rows_without_tenant == {"archivo_facturas": 1}


def test_shared_lookups_join_and_their_names_are_public(sample_dsns):
    catalog = draft_catalog(sample_dsns["django"], "clinics_patient.clinic_id", ["geo_country"]).catalog
    country = catalog.entities["geo_country"]
    assert country.shared
    assert (country.fields["name"].public, country.fields["code"].visible) == (True, True)
    assert catalog.entities["geo_address"].relations["country"].to == "geo_country"
