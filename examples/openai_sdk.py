from openai import OpenAI

from underprompt import Gate, Principal
from underprompt.integrations.sdks import chat_tools, masked

gate, openai = Gate.from_config(), OpenAI()  # one of each, for everyone
with gate.session(Principal("ana", tenant="1", roles=["member"]), on_show=lambda a: print(a.text)) as session:
    chat, tools = masked(openai, session).chat.completions, chat_tools(session)
    messages = [
        {"role": "system", "content": session.instructions},
        {"role": "user", "content": "What is María López's email?"},
    ]
    while (reply := chat.create(model="gpt-5", messages=messages, tools=tools).choices[0].message).tool_calls:
        messages.append(reply)
        for call in reply.tool_calls:
            result = session.call(call.function.name, call.function.arguments)
            messages.append({"role": "tool", "tool_call_id": call.id, "content": str(result)})
    print(*(piece.text for piece in session.stream([reply.content])), sep="")
