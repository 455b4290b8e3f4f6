from anthropic import Anthropic

from underprompt import Gate, Principal
from underprompt.integrations.sdks import anthropic_tools, masked

gate, anthropic = Gate.from_config(), Anthropic()  # one of each, for everyone
with gate.session(Principal("ana", tenant="1", roles=["member"]), on_show=lambda a: print(a.text)) as session:
    claude, tools = masked(anthropic, session), anthropic_tools(session)
    options = {"model": "claude-sonnet-5", "max_tokens": 2000, "system": session.instructions, "tools": tools}
    messages = [{"role": "user", "content": "What is María López's email?"}]
    while (reply := claude.messages.create(messages=messages, **options)).stop_reason == "tool_use":
        results = [
            {"type": "tool_result", "tool_use_id": use.id, "content": str(session.call(use.name, use.input))}
            for use in reply.content
            if use.type == "tool_use"
        ]
        messages += [{"role": "assistant", "content": reply.content}, {"role": "user", "content": results}]
    prose = [block.text for block in reply.content if block.type == "text"]
    print(*(piece.text for piece in session.stream(prose)), sep="")
