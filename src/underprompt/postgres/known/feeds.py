"""From a rulebook to the feeds that known values need, and from a feed's page to its postings."""

from typing import Self

import orjson

from underprompt.core.audit import Key
from underprompt.core.kinds import Kind
from underprompt.core.normalise import speller
from underprompt.masking.nets.known import filed
from underprompt.masking.nets.known_fields import Part, RowReader, fields_of, hidden_sites, parts_of, site_of
from underprompt.policy.catalog import Catalog
from underprompt.policy.rulebook import Rulebook
from underprompt.policy.rules import Policy, Rule
from underprompt.postgres.connections.pool import Run
from underprompt.postgres.feeds.changes import Page
from underprompt.postgres.feeds.feed import Feed
from underprompt.postgres.feeds.views import is_withheld
from underprompt.postgres.known.store import CHECK_ONLY, Digests, KnownStore, Posting

ALWAYS = "known"
# Followed by the part's field and rules, so that any worker can keep the feed without knowing whose rule it was.
BY_RULE = "known by rule "
# Raise it when values are filed in another way, and every index is written again.
_FORMAT = 1


def check_term(kind: Kind, value: str) -> str | None:
    """Tells apart the values that differ only in their separators, for the kinds in which those matter."""
    return f"={speller(kind)(value)}" if kind in (Kind.EMAIL, Kind.IP) else None


class KnownFeed:
    def __init__(self, catalog: Catalog, part: Part) -> None:
        rulebook, entity = (
            Rulebook(catalog, Policy.model_construct(rules=part.rules)),
            catalog.entities[part.entity],
        )
        fields = fields_of(rulebook, part)
        plain = [field for field in fields if not is_withheld(entity, field.name)]
        withheld = tuple(field.name for field in fields if is_withheld(entity, field.name))
        rules = [rule.model_dump() for rule in part.rules]
        name = BY_RULE + orjson.dumps([part.field, rules]).decode() if part.field else ALWAYS
        edition = (
            f"{_FORMAT} {[(each, field.kind.value) for each, field in rulebook.fields(part.entity).items()]}"
        )
        self.feed = Feed(name, part.entity, tuple(field.name for field in plain), withheld, edition)
        self._reader = RowReader(rulebook, part, plain)

    @classmethod
    def named(cls, catalog: Catalog, entity: str, name: str) -> Self | None:
        """A stored feed, unless the catalog has lost its field."""
        field, rules = orjson.loads(name.removeprefix(BY_RULE))
        if entity not in catalog.entities or field not in catalog.entities[entity].fields:
            return None
        return cls(catalog, Part(entity, field, tuple(map(Rule.model_validate, rules))))

    def store(self, store: KnownStore, digests: Digests, run: Run, page: Page) -> bool:
        feed, feed_id, of_text = self.feed, self.feed.id, digests.of_text
        postings_of: dict[Key, list[Posting]] = {key: [] for key in page.removed}
        heads: set[tuple[str, int]] = set()
        signposts: set[Posting] = set()
        for key, row in page.written.items():
            values = list(self._reader.values(row))
            terms, more_heads = filed(values)
            heads |= more_heads
            terms.update(
                (check, CHECK_ONLY) for _, kind, value in values if (check := check_term(kind, value))
            )
            postings = postings_of[key] = [(of_text(term), site) for term, site in terms]
            for name, hashed in zip(feed.withheld, row[len(feed.fields) :], strict=True):
                for digest, signpost in map(digests.withheld, set(hashed)):
                    postings.append((digest, site_of(feed.entity, name)))
                    signposts.add(signpost)
        signposts.update((digests.signpost(head), length) for head, length in heads)
        records = {digests.record(feed_id, key): (key, postings) for key, postings in postings_of.items()}
        return store.write(run, feed_id, records, signposts)


class KnownPlan:
    """What one rulebook needs followed, and what it hides."""

    def __init__(self, rulebook: Rulebook) -> None:
        known = (KnownFeed(rulebook.catalog, part) for part in parts_of(rulebook))
        self.feeds = {each.feed: each for each in known}
        self.hidden = hidden_sites(rulebook)
        self.has_withheld = any(feed.withheld for feed in self.feeds)
