import copy

import pytest
import tomlkit

from tests.catalogs import SHOP
from underprompt import SetupError
from underprompt.policy.config import load_catalog


def load(tmp_path, path, value):
    data = node = copy.deepcopy(SHOP)
    *steps, last = path.split("/")
    for step in steps:
        node = node[step]
    node[last] = value
    (tmp_path / "underprompt.toml").write_text(tomlkit.dumps(data))
    return load_catalog(tmp_path / "underprompt.toml")


@pytest.mark.parametrize(
    ("path", "value", "cause"),
    [
        ("entities/customer/fields/email/knid", "email", "fields.email.knid: unknown key"),
        ("entities/customer/fields/email/kind", "mail", "fields.email.kind"),
        ("entities/customer/fields/email/public", True, "can't be public"),
        ("entities/customer/fields/ref", {}, 'column = "ref"'),
        ("entities/customer/fields/city.name", {}, "no path into a json field"),
        ("entities/customer/fields/domain/uses", ["salary"], "isn't a listed field"),
        ("entities/customer/fields/domain/uses", ["pin"], "computed, secret or cut"),
        ("entities/customer/key", ["pin"], "can't be a key"),
        ("entities/customer/shared", True, "exactly one of"),
        ("entities/invoice/tenant_via", "client", "isn't one of its relations"),
        ("entities/invoice/relations/customer/to", "client", "isn't listed"),
        ("entities/invoice/relations/customer/to", "invoice", "go in a circle"),
        ("text", {"region": "Spain"}, "text.region: must be a country's ISO code"),
        ("roles/member/read", ["client"], "roles.member names the entity client"),
    ],
)
def test_a_wrong_catalog_gets_one_line_that_names_the_cause(tmp_path, path, value, cause):
    with pytest.raises(SetupError) as raised:
        load(tmp_path, path, value)
    assert cause in str(raised.value)
    assert "\n" not in str(raised.value)


def test_a_catalog_saved_by_notepad_reads_the_same(tmp_path):
    clean = load(tmp_path, "format", 1)
    path = tmp_path / "underprompt.toml"
    path.write_bytes(path.read_text().replace("\n", "\r\n").encode("utf-8-sig"))
    assert load_catalog(path) == clean


def test_a_missing_catalog_points_at_init(tmp_path):
    with pytest.raises(SetupError, match="underprompt init"):
        load_catalog(tmp_path / "underprompt.toml")
