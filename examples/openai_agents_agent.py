"""An OpenAI Agents SDK agent on the demo business. Needs underprompt[openai-agents] and OPENAI_API_KEY."""

from agents import Agent

from underprompt import Gate, Principal
from underprompt.integrations.openai_agents import Underprompt

agent = Underprompt(Agent("Accounts", instructions="You help the accounts team.", model="gpt-6.1-sol"))
ana = Principal("ana", tenant="1", roles=["member"])

with Gate.from_config() as gate, gate.session(ana, conversation="example") as session:
    print(agent.run_sync(session, "What is María López's email?").text)
