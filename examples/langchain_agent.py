"""A LangChain agent on the demo business. Needs underprompt[langchain], langchain-openai and OPENAI_API_KEY."""

from underprompt import Gate, Principal
from underprompt.integrations.langchain import Underprompt

# In place of create_agent.
agent = Underprompt("openai:gpt-6.1-sol", system_prompt="You help the accounts team.")
ana = Principal("ana", tenant="1", roles=["member"])

with Gate.from_config() as gate, gate.session(ana, conversation="example") as session:
    for piece in agent.stream(session, "What is María López's email?"):
        print(piece.text, end="", flush=True)
