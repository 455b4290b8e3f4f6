"""A scene for each test of a host, and no SDK that calls home."""

import os

import pytest

from tests.fixtures import ANA, installed
from tests.integrations.conformance import Scene
from tests.parts.provider import Provider

os.environ |= {
    "PYDANTIC_AI_NO_VERSION_CHECK": "1",
    "OPENAI_AGENTS_DISABLE_TRACING": "1",
    "LANGSMITH_TRACING": "false",
    "LANGSMITH_TRACING_V2": "false",
}


@pytest.fixture(scope="session")
def hosted_business(postgres, tmp_path_factory):
    with installed(postgres, tmp_path_factory.mktemp("hosted")) as project:
        yield project


@pytest.fixture
def scene(hosted_business):
    with Provider() as provider:
        yield Scene(hosted_business, provider, hosted_business.gate)
    with hosted_business.gate.session(ANA) as session:
        for approval in session.approvals():
            session.decline(approval.id)
