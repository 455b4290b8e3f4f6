"""What a gate's requests share: the database, and caches that any worker can lose."""

from collections.abc import Collection
from functools import cached_property, lru_cache

from underprompt.core.kinds import Kind
from underprompt.detect import Scanner
from underprompt.gate.history.transcript import Transcripts
from underprompt.gate.host import Host
from underprompt.gate.search.model import Embedder, local_embedder
from underprompt.policy.rulebook import Rulebook
from underprompt.policy.rules import Policy, Tightening
from underprompt.postgres.database import Database
from underprompt.postgres.known.index import KnownIndexes
from underprompt.postgres.search.extensions import Extensions, find_extensions
from underprompt.postgres.tenants import TenantState, load_tenant

_CACHED_TENANTS = 10_000
_CACHED_POLICIES = 256


class Services:
    def __init__(self, database: Database) -> None:
        self.database = database
        self.catalog = database.catalog
        self.known = KnownIndexes(database)
        self.host = Host()
        self.transcripts = Transcripts()
        self._tenants: dict[str, TenantState] = {}
        self.rulebook = lru_cache(_CACHED_POLICIES)(self._rulebook)
        self._scanner = lru_cache(_CACHED_POLICIES)(self._new_scanner)
        if self.catalog.text.ner:
            # A model that is configured but missing must stop the start, not a later call.
            self.scanner(Policy()).find("start")

    @cached_property
    def embedder(self) -> Embedder | None:
        return local_embedder()

    @cached_property
    def extensions(self) -> Extensions:
        return find_extensions(self.database)

    def tenant(self, tenant: str) -> TenantState:
        """As last seen. The write that releases a result checks that it is still so."""
        state = self._tenants.get(tenant)
        return state if state and state.is_fresh else self.reload_tenant(tenant)

    def reload_tenant(self, tenant: str) -> TenantState:
        # If the load fails, keys that were destroyed or withdrawn must not stay in use.
        self._tenants.pop(tenant, None)
        if len(self._tenants) >= _CACHED_TENANTS:
            self._tenants.clear()
        state = self._tenants[tenant] = load_tenant(self.database, tenant)
        return state

    def scanner(
        self, policy: Policy, kinds: Collection[Kind] | None = None, *, trust_shape: bool = False
    ) -> Scanner:
        return self._scanner(policy.patterns, policy.allow, kinds and frozenset(kinds), trust_shape)

    def _new_scanner(
        self,
        patterns: tuple[str, ...],
        allow: tuple[str, ...],
        kinds: Collection[Kind] | None,
        trust_shape: bool,
    ) -> Scanner:
        text = self.catalog.text
        return Scanner(
            region=text.region,
            ner=text.ner,
            patterns=patterns,
            allow=allow,
            kinds=kinds,
            trust_shape=trust_shape,
        )

    def _rulebook(self, stored: str, tightenings: tuple[str, ...]) -> Rulebook:
        """Keyed by text, so that tenants with the same policy share one."""
        policy = Policy.model_construct() if stored == "{}" else Policy.model_validate_json(stored)
        for tightening in tightenings:
            policy = Tightening.model_validate_json(tightening).applied_to(policy)
        return Rulebook(self.catalog, policy)
