"""The first promise: the model gets the same from twin databases, up to renaming tokens."""

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from tests.query.catalogs import installed_as_written
from tests.twin import harness, policies
from underprompt.masking.echoes import Echoes
from underprompt.masking.text import TextMasker
from underprompt.policy.catalog import FieldType
from underprompt.query import visible

harness.load_routes()


@pytest.fixture(scope="module")
def twins(postgres, tmp_path_factory):
    schema, catalog = ((harness.HERE / name).read_text() for name in ("schema.sql", "catalog.toml"))
    with installed_as_written(postgres, tmp_path_factory.mktemp("twin"), schema, catalog) as project:
        found = harness.Twins(project)
        yield found
        found.close()


def check_twins(twins, examples):
    outputs = []

    # A failure names its step, and shrinking would replay whole databases for minutes.
    @settings(max_examples=examples, phases=[Phase.generate], report_multiple_bugs=False)
    @given(policies.settings, st.integers(0, 2**32), harness.steps(40))
    def twins_look_alike(setting, seed, steps):
        outputs.extend(twins.check(setting, seed, steps))

    twins_look_alike()
    return outputs


def assert_told_apart(twins):
    with pytest.raises(AssertionError, match="tells the twins apart"):
        check_twins(twins, 40)


def test_the_model_cannot_tell_twins_apart(twins):
    outputs = check_twins(twins, 60)
    # Refusals, outages and empty results would look alike too.
    assert sum('"rows":[{' in output.replace(" ", "") for output in outputs) > len(outputs) / 10
    assert not [output for output in outputs if '"unavailable"' in output]


def test_it_fails_without_the_guard(twins, monkeypatch):
    guard = visible.require_visible

    def for_json_only(checked, column, *rest):
        # JSON has no comparison, so without its refusal a query would crash before it could leak.
        if column.field and column.field.spec.type is FieldType.JSON:
            guard(checked, column, *rest)

    monkeypatch.setattr(visible, "require_visible", for_json_only)
    assert_told_apart(twins)


def test_it_fails_without_the_text_net(twins, monkeypatch):
    monkeypatch.setattr(TextMasker, "find_many", lambda _, texts, **__: [[] for _ in texts])
    assert_told_apart(twins)


def test_it_fails_without_known_values(twins, monkeypatch):
    build = TextMasker.__init__

    def without_known_values(masker, *arguments, **options):
        build(masker, *arguments, **options)
        masker.nets = [masker.seen]

    monkeypatch.setattr(TextMasker, "__init__", without_known_values)
    assert_told_apart(twins)


def test_it_fails_without_noting_guesses(twins, monkeypatch):
    monkeypatch.setattr("underprompt.gate.history.own_calls.guesses_in", lambda *_: [])
    assert_told_apart(twins)


def test_it_fails_if_only_what_overlaps_a_guess_gets_a_one_off_token(twins, monkeypatch):
    one_off = Echoes.one_off

    def narrowed(echoes, value, kinds, vault):
        is_guess = echoes.may_be(value)
        return one_off(echoes, value, kinds, vault) if is_guess else vault.pseudonyms_of(*kinds, [value])[0]

    monkeypatch.setattr(Echoes, "one_off", narrowed)
    assert_told_apart(twins)


def test_it_fails_if_an_action_that_shares_its_result_takes_one_off_tokens(twins, monkeypatch):
    monkeypatch.setattr(twins.project.gate.services.host.actions["enrol"], "takes_one_offs", True)
    assert_told_apart(twins)


def test_it_fails_without_the_scope(twins):
    project = twins.project
    view = 'underprompt_reader."invoice"'
    [(definition,)] = project.sql("SELECT pg_get_viewdef(%s::regclass)", view)
    project.sql(
        f"CREATE OR REPLACE VIEW {view} AS {definition.rpartition('WHERE')[0]} WHERE deleted_at IS NULL"
    )
    try:
        assert_told_apart(twins)
    finally:
        project.sql(f"CREATE OR REPLACE VIEW {view} AS {definition}")
