"""Columns whose names say too little, or mislead."""

import pytest

from tests.fixtures import installed
from tests.parts.servers import fetch_value
from underprompt import Principal

ID = "id int PRIMARY KEY"
OWNERS = f"CREATE TABLE customers ({ID}); CREATE TABLE employees ({ID});"


def fate(draft, table, column):
    field = draft.catalog.entities[table].fields.get(column)
    return "left out" if field is None else field.kind or ("public" if field.public else field.type)


@pytest.mark.parametrize(
    ("table", "columns", "rows", "expected"),
    [
        ("projects", "name text", "('Spring Launch'), ('Blue Roof')", "label"),
        ("genres", "name text", "('Jazz'), ('Heavy Metal')", "public"),
        ("artists", "name text", "('Nina Simone'), ('Miles Davis')", "label"),
        ("sommeliers", "name text", "('Xiomara Etxeberria'), ('Paul Novak')", "name"),
        ("customer_orders", "customer_name text", "('x')", "name"),
        ("payment_methods", "name text, customer_id int REFERENCES customers", "('Main', NULL)", "label"),
        ("products", "name text", "('Mug'), ('Cap'), ('Pen'), ('Gift for ana@example.org')", "label"),
        ("phones", "number text", "('x')", "phone"),
        ("parties", "label text", "('Globex')", "name"),
        ("parties", "col4 bigint", "(34612345678)", ("phone", "left out")),
        ("users", "pw text", "('x')", "secret"),
        ("users", "h text", "('5f4dcc3b5aa765d61d8327deb882cf99')", ("secret", "left out")),
        ("users", "email_status text", "('bounced')", "label"),
        ("users", "address text", "('ana@example.org')", "email"),
        ("visits", "spot text", "('41.6488, -0.8891')", "left out"),
        ("visits", "outcome text", "('Qorvath Zelnik'), ('Ulmo Vantreb')", ("name", "left out")),
        ("visits", "data jsonb", """('{"ana@example.org": 1}')""", "left out"),
        (
            "visits",
            "data jsonb",
            """('{"Kwame": "k@example.org"}'), ('{"Ann": "a@example.org"}')""",
            "left out",
        ),
        ("visits", "data jsonb", """('{"logins": [{"password": "x"}], "n": 1}')""", "left out"),
        ("users", "visa_no text", "('V-1200345')", "left out"),
        ("users", "aux1 text", "(NULL)", "left out"),
        ("alumnos", "ape1 text", "('x')", "name"),
        ("familias", "cod_post text", "('28733')", "address"),
        ("shoppers", "field1 text", "('12/05/1982'), ('04/03/1976')", "birth_date"),
        ("films", "released text", "('1982-05-12')", "label"),
        ("pt", "policy text, dob date, ssn text", "('XG44539463', NULL, NULL)", "left out"),
        ("orders", "cc_exp text", "('11/29')", "left out"),
        ("files", "url text", "('https://example.org/a?X-Amz-Signature=bf2756309f1943789bdd')", "left out"),
        ("flats", "alarm_code int", "(5576)", "secret"),
        ("flats", "x float", "(51.565344)", "left out"),
        ("widgets", "x float", "(12.5)", "float"),
        ("flats", "spot text", "('POINT(-0.52817 51.85585)')", "left out"),
        ("abonados", "peso numeric, nombre_completo text", "(77, NULL)", "left out"),
        ("mediciones", "peso numeric, customer_id int REFERENCES customers", "(77, NULL)", "left out"),
        ("entries", "d1 date", "('1951-03-02'), ('1990-07-09')", "left out"),
        ("orders", "d1 date", "('1996-07-04'), ('1998-05-06')", "date"),
        ("cars", "make text", ", ".join(["('Mercedes')", "('Ford')"] * 3), "public"),
        ("cars", "colour text", "('Amber'), ('like the last one')", "label"),
        ("mailers", "pass text", "('x')", "secret"),
        ("bills", "mail_to text", "('1418 Juniper Ave'), ('77 Alder St')", "address"),
        ("cats", "name text", "('Winter Coats'), ('Running Shoes')", "label"),
        ("articles", "section text", "('Account Basics'), ('Advanced Topics')", "label"),
        ("users", "extra text", "('Kidney Failure'), ('Heart Murmur')", "left out"),
        ("bills", "payer text", ", ".join(["('Self Pay')", "('Medicare')"] * 3), "label"),
        ("items", "name text, sku text", "('Chelsea Boot', 'A1'), ('Harper Tote', 'A2')", "public"),
        ("users", "user_number text", "('U-1200345')", "label"),
        ("reviews", "name text", "('Zed'), ('Q. R.')", "name"),
        ("visits", "who text", "('Jennifer'), ('Carlos'), ('Emily')", "name"),
        ("messages", "sender text", ", ".join(["('system')", "('user')"] * 3), "label"),
        ("parcels", "weight numeric", "(2)", "decimal"),
        ("contracts", "annual_amount numeric, employee_id int REFERENCES employees", "(1, NULL)", "left out"),
        ("users", "yearly int", "(41000)", "left out"),
        ("users", "coeliac bool", "(true)", "left out"),
        ("users", "custody text", "('shared')", "left out"),
        ("users", "is_active bool", "(true)", "boolean"),
        ("users", "loyalty_points int", "(120)", "integer"),
        ("users", "tier text", "('gold')", "label"),
        ("users", "bank text", "('20-45-77'), ('30-96-12')", "iban"),
        ("users", "d2 date", "('2012-03-02'), ('2021-07-09')", "left out"),
        (
            "fitters",
            "ote int, a text, b text, c text",
            "(9, 'Ana Ruiz', 'a@example.org', '+34612345678')",
            "left out",
        ),
        ("checks", "doc_no text", "('KP4401923'), ('LM7710458')", "left out"),
        ("invoices", "doc_no text", "('F-20240017'), ('F-20240018')", "public"),
        ("parcels", "tracking_number text", "('JD0002231'), ('JD0002232')", "public"),
        ("calls", "cli bigint", "(447700900123), (447700900456)", ("phone", "left out")),
        ("calls", "started_at bigint", "(1767225600), (1767225660)", "integer"),
        ("calls", "audio text", "('calls/17.mp3'), ('calls/18.mp3')", "left out"),
        ("punches", "terminal text", "('3c:22:fb:01:9a:7e')", "left out"),
        ("punches", "n float, w float", "(40.41678, -3.70379), (40.45306, -3.68835)", "left out"),
        ("trials", "p float, q float", "(0.41678, 0.70379), (0.45306, 0.68835)", "float"),
        ("charges", "pan text", "('4548 81** **** 1234')", ("card", "left out")),
        ("flats", "house_no int, postcode text", "(12, NULL)", "address"),
        ("edits", "was text, col text, dob date", "('x1', 'dob', NULL), ('x2', 'dob', NULL)", "left out"),
        ("users", "num_children int", "(2)", "left out"),
        ("clients", "cli_no text", "('C0000171'), ('C0000172')", "label"),
        (
            "cars",
            "reg text, customer_id int REFERENCES customers",
            "('AB12 CDE', NULL), ('XY68 KLM', NULL)",
            "left out",
        ),
        ("cars", "mileage int, customer_id int REFERENCES customers", "(52000, NULL)", "integer"),
        ("timesheets", "gross numeric", "(640)", "left out"),
        ("extras", "flag bool, customer_id int UNIQUE REFERENCES customers", "(true, NULL)", "left out"),
        ("lines", "unit text, unit_weight int", "('box', 2)", "label"),
        ("orders", "created_via text, ship_address text", "('web', NULL)", "label"),
        ("users", "badge_id text", "('V-1200345')", "left out"),
        ("users", "gov_id bigint", "(9900000017)", ("phone", "national_id", "left out")),
        ("absences", "reason text, employee_id int REFERENCES employees", "('flu', NULL)", "left out"),
    ],
)
def test_a_column_is_judged_by_its_table_and_its_values(drafted, table, columns, rows, expected):
    draft = drafted(f"{OWNERS} CREATE TABLE {table} ({columns}); INSERT INTO {table} VALUES {rows}")
    assert fate(draft, table, columns.split()[0]) in (
        expected if isinstance(expected, tuple) else (expected,)
    )


@pytest.mark.parametrize(
    ("column", "value", "shows"),
    [
        ("housing_status", "'rented'", False),
        ("faith_group", "'none'", False),
        ("tipo_custodia", "'materna'", False),
        ("universal_credit", "true", False),
        ("anxiety_score", "7", False),
        ("birth_country", "'Peru'", False),
        ("account_status", "'good'", True),
        ("stripe_status", "'pending'", True),
        ("store_credit", "7", True),
        ("billing_cycle", "'annual'", True),
        ("open_tickets", "7", True),
        ("login_count", "7", True),
        ("discount_rate", "7", True),
        ("days_late", "7", True),
        ("renewal_date", "make_date(2010 + n, 1, 1)", True),
    ],
)
def test_a_vague_word_is_no_reason_to_show_a_persons_column(drafted, column, value, shows):
    draft = drafted(f"CREATE TABLE members AS SELECT {value} AS {column} FROM generate_series(1, 12) n")
    assert (fate(draft, "members", column) != "left out") == shows


CHAIN = """CREATE TABLE orders (id int PRIMARY KEY, customer_id int REFERENCES customers);
    CREATE TABLE enrolments (id int PRIMARY KEY, customer_id int REFERENCES customers);
    CREATE TABLE projects (id int PRIMARY KEY, customer_id int REFERENCES customers);
    CREATE TABLE patients (id int PRIMARY KEY); CREATE TABLE stays (id int PRIMARY KEY, of int REFERENCES patients);
    CREATE TABLE emp_mstr (id int PRIMARY KEY, surname text);
    CREATE TABLE lodgers (id int PRIMARY KEY, nm text); INSERT INTO lodgers VALUES (1, 'Xiomara Etxeberria');"""


@pytest.mark.parametrize(
    ("table", "link", "column", "value", "shows"),
    [
        # Someone's records, however far from them and whatever they are called.
        ("extras", "of int REFERENCES enrolments", "bursary", "true", False),
        ("extras", "of int REFERENCES enrolments", "type", "'safeguarding'", False),
        ("extras", "of int REFERENCES enrolments", "score", "7", False),
        ("extras", "of int REFERENCES enrolments", "sleep_hours", "7", False),
        ("extras", "of int REFERENCES enrolments", "pens_amt", "7", False),
        ("extras", "of int REFERENCES lodgers", "evicted", "true", False),
        ("extras", "pupil_no int", "bursary", "true", False),
        ("extras", "of int REFERENCES emp_mstr", "amount", "7", False),
        ("extras", "of int REFERENCES emp_mstr", "remaining", "7", False),
        ("extras", "of int REFERENCES emp_mstr", "hours", "7", True),
        ("pregn", "of int REFERENCES enrolments", "weeks", "7", False),
        ("lab_orders", "of int REFERENCES customers", "panel", "'liver'", False),
        ("invoices", "of int REFERENCES stays", "procedure", "'biopsy'", False),
        ("readings", "of int REFERENCES enrolments", "falls", "2", False),
        ("extras", "of int REFERENCES enrolments", "type", "'email'", True),
        ("extras", "of int REFERENCES enrolments", "status", "'lapsed'", True),
        ("extras", "of int REFERENCES enrolments", "linen_fee", "7", True),
        ("extras", "of int REFERENCES enrolments", "nights", "2", True),
        ("extras", "of int REFERENCES enrolments", "ends", "current_date", True),
        ("invoices", "of int REFERENCES stays", "total", "7", True),
        # Their dealings.
        ("order_items", "of int REFERENCES orders", "wchr", "true", False),
        ("order_items", "of int REFERENCES orders", "request", "'wheelchair ramp'", False),
        ("flats", "postcode text", "shutter", "1000 + n * 613", False),
        ("order_items", "of int REFERENCES orders", "finish", "'matt'", True),
        ("builds", "of int REFERENCES projects", "compiler", "'fast'", True),
        ("kilns", "manager_id int REFERENCES emp_mstr", "glaze", "'matt'", True),
        # Nobody's.
        ("kilns", "created_by text", "wchr", "true", True),
    ],
)
def test_the_nearer_a_table_is_to_someone_the_better_a_reason_its_column_needs(
    drafted, table, link, column, value, shows
):
    draft = drafted(f"""{OWNERS} {CHAIN} CREATE TABLE {table} AS SELECT {value} AS {column} FROM generate_series(1, 12) n;
        ALTER TABLE {table} ADD {link}""")
    assert (fate(draft, table, column) != "left out") == shows


def test_what_was_found_out_about_a_person_is_judged_as_their_own_row_is(drafted):
    draft = drafted(
        f"{OWNERS} CREATE TABLE screenings (of int REFERENCES customers, sanctioned bool, fee int)"
    )
    assert [fate(draft, "screenings", each) for each in ("sanctioned", "fee")] == ["left out", "integer"]


def test_a_persons_json_keys_and_arrays_need_a_reason_to_show_and_hide_no_everyday_word(postgres, tmp_path):
    sql = """CREATE TABLE users AS SELECT ARRAY['hoist'] AS needs, ARRAY['trade'] AS tags,
        '{"faith": "none"}'::jsonb AS more,
        '{"monthly": 2100, "coeliac": true, "theme": "dark", "newsletter": false}'::jsonb AS extra
        FROM generate_series(1, 3)"""
    question = "Is it true that none needs a hoist?"
    with (
        installed(postgres, tmp_path, sql, None) as project,
        project.gate.session(Principal("ana", None, ["member"])) as session,
    ):
        row = session.call("query", {"entity": "users"})["rows"][0]
        assert session.mask(question) == question
    assert row.keys() - {"extra.theme"} == {"tags", "extra"}
    assert row["extra"] == {"theme": "dark", "newsletter": False}


def test_what_hangs_on_a_patient_is_health_data_whatever_the_tables_are_called(drafted):
    draft = drafted(f"""CREATE TABLE folk ({ID}, mrn text); CREATE TABLE seen
        (folk_id int REFERENCES folk, dx text, drug text, soap text, state text);
        INSERT INTO seen VALUES (NULL, 'E11.9', 'x', 'has had trouble sleeping since the start of May', 'done')""")
    assert list(draft.catalog.entities["seen"].fields) == ["state"]


def test_user_names_made_from_surnames_are_hidden_under_any_column_name(drafted):
    draft = drafted("""CREATE TABLE users (last_name text); INSERT INTO users VALUES ('Delacroix'), ('Okafor');
        CREATE TABLE events (src text, action text);
        INSERT INTO events VALUES ('mdelacroix51', 'user.updated'), ('gokafor', 'user.created')""")
    assert [fate(draft, "events", column) for column in ("src", "action")] == ["name", "label"]


def test_lines_that_copy_the_names_of_goods_are_public(drafted):
    draft = drafted("""CREATE TABLE products (name text); INSERT INTO products VALUES ('Chelsea Boot');
        CREATE TABLE order_items AS SELECT name AS product_name, 'Ana Ruiz' AS engraving FROM products""")
    assert [fate(draft, "order_items", column) for column in ("product_name", "engraving")] == [
        "public",
        "name",
    ]


def test_string_keys_that_people_ask_by_are_visible(drafted):
    draft = drafted("""CREATE TABLE invoices (id text PRIMARY KEY); INSERT INTO invoices VALUES ('F-2024-17');
        CREATE TABLE marks (n int, term text, who text, PRIMARY KEY (n, term, who));
        INSERT INTO marks VALUES (1, 'First Term', 'qzelnik')""")
    entities = draft.catalog.entities
    assert entities["invoices"].fields["id"].visible
    assert [name for name, field in entities["marks"].fields.items() if field.visible] == ["n", "term"]


def test_an_artist_is_public_on_an_album_and_a_person_with_a_phone(drafted):
    draft = drafted(f"""CREATE TABLE artist ({ID}, name text); INSERT INTO artist VALUES (1, 'Nina Simone');
        CREATE TABLE album ({ID}, artist_id int REFERENCES artist);
        CREATE TABLE tattoo_artist (name text, phone text); INSERT INTO tattoo_artist VALUES ('Ink', NULL)""")
    assert [fate(draft, table, "name") for table in ("artist", "tattoo_artist")] == ["public", "name"]


def test_a_landlords_tenants_are_not_offered_as_the_tenant(drafted):
    draft = drafted(f"""CREATE TABLE agency (code text PRIMARY KEY);
        CREATE TABLE tenant ({ID}, surname text, agency text REFERENCES agency);
        CREATE TABLE lease (tenant_id int REFERENCES tenant)""")
    assert draft.likely_tenant == "tenant.agency"


@pytest.mark.parametrize(("shared", "expected"), [(["track"], "public"), ([], "name")])
def test_the_credits_of_a_shared_catalogue_are_public(drafted, shared, expected):
    sql = """CREATE TABLE customer (org int); CREATE TABLE track (composer text);
        INSERT INTO track VALUES ('Nina Simone')"""
    assert fate(drafted(sql, "customer.org" if shared else None, shared), "track", "composer") == expected


def test_a_letter_can_mark_a_row_as_deleted(drafted, database):
    draft = drafted("CREATE TABLE t (borrado char(1)); INSERT INTO t VALUES ('S'), ('N'), ('y'), (NULL)")
    assert fetch_value(database, f"SELECT count(*) FROM t WHERE {draft.catalog.entities['t'].where}") == 2


def test_a_column_that_is_mostly_empty_is_still_sampled(drafted):
    draft = drafted("""CREATE TABLE t AS
        SELECT n, CASE WHEN n > 2990 THEN 'a' || n || '@example.org' END AS extra
        FROM generate_series(1, 3000) n""")
    assert fate(draft, "t", "extra") == "email"


def test_an_order_that_copies_a_name_is_no_person(drafted):
    orders = drafted(f"CREATE TABLE orders ({ID}, first_name text, email text)").catalog.entities["orders"]
    assert (orders.person, orders.fields["id"].visible, orders.fields["first_name"].kind) == (
        False,
        True,
        "name",
    )


def test_a_secret_is_no_key_and_joins_nothing(drafted):
    draft = drafted("CREATE TABLE invite (token text PRIMARY KEY); CREATE TABLE t (x text REFERENCES invite)")
    assert draft.catalog.entities["invite"].key == ()
    assert draft.catalog.entities["t"].relations == {}
    assert fate(draft, "t", "x") == "secret"


def test_a_view_cannot_rename_a_secret_into_sight(drafted):
    draft = drafted(f"""CREATE TABLE users ({ID}, password text);
        CREATE TABLE django_session (session_data text);
        CREATE VIEW inner_view AS SELECT password AS word FROM users;
        CREATE VIEW outer_view AS SELECT word AS other FROM inner_view;
        CREATE VIEW logins AS SELECT session_data AS x FROM django_session""")
    assert fate(draft, "inner_view", "word") == fate(draft, "outer_view", "other") == "left out"
    assert "logins" in draft.catalog.left_out


def test_awkward_names_are_kept_apart(drafted):
    draft = drafted('''CREATE TABLE "a.b" ("100%" int, "{x}" text, "say ""hi""" text, "line\nbreak" int);
        CREATE TABLE a_b (); CREATE TABLE "A_B" (id int)''')
    assert len(draft.catalog.entities) == 3
    assert {"100%", "{x}", 'say "hi"'} < {name for e in draft.catalog.entities.values() for name in e.fields}
