import pickle
import re
from dataclasses import replace

import pytest

from underprompt import Kind, Principal
from underprompt.vault.keys import Keyring
from underprompt.vault.vault import Scope, Vault

KEYRING = Keyring.generate()
ANA = Principal("ana", session="s1")


class Store:
    def __init__(self):
        self.stored = []

    def batches(self, holder, hints):
        return [batch.sealed for batch in reversed(self.stored) if batch.holder == holder]


def vault(store=None, principal=ANA, purpose="support", conversation="c1", keyring=KEYRING, stable=False):
    made = Vault(Scope(principal, purpose, conversation, 60), store or Store())
    made.use(keyring, stable_pseudonyms=stable)
    return made


def stored_ref(store):
    issuing = vault(store)
    (token,) = issuing.refs("customer", [("maria@example.com",)])
    store.stored.append(issuing.sealed())
    return token


def test_a_token_is_a_prefix_and_sixteen_base32_letters():
    assert re.fullmatch("line_item_[a-z2-7]{16}", vault().refs("Line-Item", [("1",)])[0])


@pytest.mark.parametrize(
    ("kind", "spellings", "other"),
    [
        (Kind.NAME, ["María López", "maria lopez", "MARÍA  LÓPEZ", "Mari\u0301a López"], "Mario López"),
        (Kind.PHONE, ["+34 655 20 47 93", "655204793", "0034-655-204-793"], "655204794"),
        (Kind.PHONE, ["+44 (0)20 7946 0018", "020 7946 0018"], "020 7946 0019"),
        (Kind.PHONE, ["+1 (312) 555-0147", "312.555.0147", "1-312-555-0147"], "212-555-0147"),
        (Kind.EMAIL, ["Ana.B@Example.com", " ana.b@example.com"], "anab@example.com"),
    ],
)
def test_one_value_in_any_spelling_has_one_token(kind, spellings, other):
    *same, different = vault().pseudonyms_of(kind, [*spellings, other])
    assert len(set(same)) == 1
    assert different not in same


def test_tokens_differ_between_scopes_unless_pseudonyms_are_stable():
    def token(**scope):
        return vault(**scope).pseudonyms_of(Kind.NAME, ["María"])[0]

    others = [
        {"conversation": "c2"},
        {"conversation": None},
        {"conversation": None},
        {"principal": Principal("luis")},
    ]
    assert (
        len({token(), token(), token(keyring=Keyring.generate()), *(token(**scope) for scope in others)}) == 6
    )
    assert len({token(stable=True, **scope) for scope in others}) == 1


def test_another_worker_resolves_a_conversations_token_from_a_sealed_batch():
    token = stored_ref(store := Store())
    (entry,) = vault(store).look_up([token])[token]
    assert (entry.entity, entry.key) == ("customer", ("maria@example.com",))
    assert "maria" not in repr(store.stored) + repr(entry)
    assert token not in repr(store.stored)


@pytest.mark.parametrize(
    "other",
    [
        {"principal": replace(ANA, user="luis")},
        {"principal": replace(ANA, session="s2")},
        {"purpose": "marketing"},
        {"conversation": "c2"},
        {"conversation": None},
        {"keyring": Keyring.generate()},
    ],
)
def test_nobody_else_does(other):
    token = stored_ref(store := Store())
    assert vault(store, **other).look_up([token]) == {}


def test_a_ref_is_read_from_its_newest_batch_alone_and_a_pseudonym_from_all():
    store = Store()
    for key in "123":
        issuing = vault(store)
        [ref], [name] = issuing.refs("customer", [("1",)]), issuing.pseudonyms_of(Kind.NAME, ["María"])
        issuing.issue_column([name], "customer", "name", [(key,)])
        store.stored.append(issuing.sealed())
    assert len(vault(store).look_up([ref])[ref]) == 1
    assert [entry.key for entry in vault(store).look_up([ref, name])[name]] == [("1",), ("2",), ("3",)]


def test_a_changed_batch_opens_nothing():
    token = stored_ref(store := Store())
    store.stored = [
        batch._replace(sealed=batch.sealed[:-1] + bytes([batch.sealed[-1] ^ 1])) for batch in store.stored
    ]
    assert vault(store).look_up([token]) == {}


def test_a_request_keeps_only_what_was_released_and_only_until_it_ends():
    request = vault(conversation=None)
    (refused,) = request.refs("customer", [("1",)])
    request.end_step(released=False)
    (released,) = request.refs("customer", [("2",)])
    request.end_step(released=True)
    assert list(request.look_up([refused, released])) == [released]
    request.close()
    assert request.look_up([released]) == {}


def test_keys_cannot_be_pickled():
    with pytest.raises(TypeError):
        pickle.dumps(KEYRING)
