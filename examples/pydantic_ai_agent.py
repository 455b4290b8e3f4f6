"""A Pydantic AI agent on the demo business. Needs underprompt[chat] and OPENAI_API_KEY."""

from pydantic_ai import Agent

from underprompt import Gate, Principal
from underprompt.integrations.pydantic_ai import Underprompt

agent = Underprompt(Agent("openai:gpt-6.1-sol", instructions="You help the accounts team."))
ana = Principal("ana", tenant="1", roles=["member"])

with Gate.from_config() as gate, gate.session(ana, conversation="example") as session:
    print(agent.run_sync(session, "What is María López's email?").text)
