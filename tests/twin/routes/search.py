"""Search, by the model's guesses, by its tokens, and by meaning."""

import re
from zlib import crc32

from tests.twin.harness import once, route
from underprompt import Embedder


def _letter_groups(texts):
    """Unlike a real model's, this vector moves a long way with any one word, hidden or not."""
    vectors = [[1.0] + [0.0] * 15 for _ in texts]
    for vector, text in zip(vectors, texts, strict=True):
        for word in text.lower().split():
            vector[crc32(word.encode()) % 16] += 1
    return vectors


@once
def embed_with_the_hosts_function(project):
    project.gate.services.embedder = Embedder("words", _letter_groups, min_similarity=0.3)


def _search(turn, text):
    entity, limit = turn.random.choice([None, None, "customer", "expense"]), turn.random.choice([1, 3, 10])
    return turn.session.call("search", {"text": text, "entity": entity, "limit": limit})


@route()
def guess(turn):
    words = [str(turn.guess()) for _ in range(turn.random.randint(1, 3))]
    return _search(turn, " ".join([*words, turn.random.choice(["", "call", "paid late", "llamar mañana"])]))


@route()
def part_of_a_guess(turn):
    word = turn.random.choice(re.findall(r"\w+", str(turn.guess())) or ["note"])
    return _search(turn, word[: turn.random.choice([-1, None])] or word)


@route()
def token(turn):
    found = turn.token("name", "email", "phone", "address", "value")
    return _search(turn, turn.random.choice([found, f"{found} {turn.guess()}"]))
