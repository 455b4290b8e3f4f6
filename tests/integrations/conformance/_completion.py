"""One Chat Completions call, for a host that has no framework."""

from openai import OpenAI


def complete(provider, messages, tools, stream):
    """The model's message, as a dict."""
    tools = [{"type": "function", "function": tool} for tool in tools]
    with OpenAI(base_url=provider.openai_url, api_key="none") as client:
        request = {"model": "gpt-6.1-sol", "messages": messages, "tools": tools}
        if stream:
            with client.chat.completions.stream(**request) as events:
                message = events.get_final_completion().choices[0].message
        else:
            message = client.chat.completions.create(**request).choices[0].message
    return message.model_dump(exclude_none=True)
