"""A worker with one defect for each check of the load run, each in a tenant of its own."""

import itertools

from underprompt import Unavailable
from underprompt.gate.request import Request
from underprompt.gate.session import Session
from underprompt.postgres.database import Database
from underprompt.postgres.log import ledger

CROSSED, UNMASKED, STALE, UNLOGGED, FORGED, STUCK = "123456"


def sabotage():
    read, mask, commit, start = Database.read, Session.mask, ledger.commit, Request.start
    turns, leaked = itertools.count(), []

    def crossed_read(database, viewer, tenant, statement, **options):
        return read(database, viewer, UNMASKED if tenant == CROSSED else tenant, statement, **options)

    def forgetful_mask(session, text):
        masked = mask(session, text)
        return text if session.request().tenant == UNMASKED else masked

    def careless_commit(run, premise, event, *released):
        leaked.append(b"x" * 300_000)
        state = premise.state
        if state.tenant == UNLOGGED and event.tool == "reveal":
            return True
        if state.tenant == STALE:
            premise = premise._replace(state=state._replace(revision=None))
        if state.tenant == FORGED:
            premise = premise._replace(state=state._replace(keyring=state.keyring.generate()))
        return commit(run, premise, event, *released)

    def stuck_start(request, tool=None):
        if request.tenant == STUCK and next(turns) > 20:
            raise Unavailable("stuck", "This worker needs a restart.")
        start(request, tool)

    Database.read, Session.mask, ledger.commit, Request.start = (
        crossed_read,
        forgetful_mask,
        careless_commit,
        stuck_start,
    )
