"""Plays one sequence of calls against each twin, and compares all that the model got.

To add a route into the model, drop a file into `routes/`:

    from tests.twin.harness import route

    @route(weight=2)
    def search_by_pseudonym(turn):
        return turn.session.call("search", {"text": turn.token("name")})

A route runs once in each twin, and returns whatever the model would get, as JSON-like data. A `Refusal` that it
raises counts as its output. Make every choice with `turn.random`, and never by looking at a row's values.

- The model's own words are the same in both twins: `turn.guess()`, `turn.token()`.
- Words from outside differ as the rows do: `turn.outside_text()`, `turn.world.customers`.
- `@before_play` marks a function of a `turn` that runs once the rows and the policy are written: to index, say.
- `@once` marks a function of the `Project` that runs after the install: to register an action, say.

Each play has a tenant of its own, so nothing that a route stores needs cleaning up.
"""

import importlib
import json
from itertools import count
from pathlib import Path
from random import Random

import psycopg
from hypothesis import strategies as st

from tests.twin.values import POOLS
from tests.twin.worlds import USER, World
from underprompt import Principal
from underprompt.core.errors import Refusal
from underprompt.core.results import to_json
from underprompt.core.tokens import TOKEN
from underprompt.gate.policy.saving import save_policy
from underprompt.policy.rules import Policy

HERE = Path(__file__).parent
ROUTES, _WEIGHTED, _BEFORE_PLAY, _ONCE = {}, [], [], []
_USUAL = "twin"
_tenants = count(7_000_001)


def route(weight=1):
    def register(function):
        name = f"{function.__module__.rpartition('.')[2]}.{function.__name__}"
        ROUTES[name] = function
        _WEIGHTED.extend([name] * weight)
        return function

    return register


def before_play(function):
    _BEFORE_PLAY.append(function)
    return function


def once(function):
    _ONCE.append(function)
    return function


def load_routes():
    for path in sorted(HERE.glob("routes/*.py")):
        importlib.import_module(f"tests.twin.routes.{path.stem}")


def steps(length):
    """Each is a route's name and the seed of its choices. Hypothesis picks few routes at a time, so a seed picks them."""
    step = st.integers(0, 2**32).map(lambda seed: (Random(seed).choice(_WEIGHTED), seed))
    return st.lists(step, min_size=length // 2, max_size=length, unique=True)


class Turn:
    """What a route works with: `session`, `random`, `world`, `principal` and `project`."""

    def __init__(self, project, world):
        self.project = project
        self.world = world
        self.principal = Principal(
            USER, tenant=str(world.tenant), roles=[world.setting.role], timezone="Europe/Madrid"
        )
        self.random = Random(0)
        self._names = {}
        self.conversation = _USUAL
        self.session = project.gate.session(self.principal, conversation=_USUAL)

    def next_request(self, conversation=_USUAL):
        """Ends this request and starts the next. Another conversation lasts until the end of the step."""
        self.session.close()
        self.conversation = conversation
        self.session = self.project.gate.session(self.principal, conversation=conversation)

    def token(self, *prefixes):
        """A token that the model has been given, with one of these prefixes if any are named. Else a made-up one."""
        held = [token for token in self._names if not prefixes or token.rpartition("_")[0] in prefixes]
        return self.random.choice(held or [f"{(*prefixes, 'name')[0]}_{'a' * 16}"])

    def guess(self, field=None):
        """A value that the field, such as `customer.email`, may well hold in one twin and not the other."""
        return self.random.choice(POOLS.get(field) or self.random.choice(list(POOLS.values())))

    def outside_text(self):
        return self.world.text(self.random)

    def take(self, name, seed):
        """A step's output, with tokens numbered as they first appear."""
        self.random = Random(f"{name} {seed}")
        try:
            output = ROUTES[name](self)
        except Refusal as refusal:
            output = refusal.as_result()
        if self.conversation != _USUAL:
            self.next_request()
        text = to_json(output).replace(str(self.world.tenant), "<tenant>")
        return TOKEN.sub(lambda m: self._names.setdefault(m[0], f"<{m[1]} {len(self._names)}>"), text)


class Twins:
    def __init__(self, project):
        self.project = project
        self._owner = psycopg.connect(project.dsn, autocommit=True)
        for function in _ONCE:
            function(project)

    def check(self, setting, seed, sequence):
        """Fails at the first step that tells the twins apart. Returns the outputs."""
        first, second = (self.play(World(setting, seed, side, next(_tenants)), sequence) for side in "ab")
        for step, ours, theirs in zip(sequence, first, second, strict=True):
            assert ours == theirs, f"{step} tells the twins apart:\n{ours}\n{theirs}"
        return first

    def play(self, world, sequence):
        self._write(world)
        save_policy(
            self.project.gate.operator(str(world.tenant)), Policy.model_validate(world.setting.policy())
        )
        turn = Turn(self.project, world)
        try:
            for function in _BEFORE_PLAY:
                function(turn)
            return [turn.take(*step) for step in sequence]
        finally:
            turn.session.close()

    def _write(self, world):
        with self._owner.transaction():
            for table, rows in world.rows.items():
                self._owner.execute(f"DELETE FROM {table}")
                self._owner.execute(
                    f"INSERT INTO {table} SELECT * FROM json_populate_recordset(NULL::public.{table}, %s)",
                    [json.dumps(rows)],
                )

    def close(self):
        self._owner.close()
