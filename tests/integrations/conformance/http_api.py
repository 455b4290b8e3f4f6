"""A host that knows only the HTTP API."""

import json
from contextlib import contextmanager

from starlette.testclient import TestClient

from tests.integrations.conformance import HOST_TOOLS, INSTRUCTIONS
from tests.integrations.conformance._completion import complete
from tests.parts.identity import AUDIENCE, IdentityProvider
from underprompt.integrations.api import api_app
from underprompt.integrations.bearer import Bearer

APIS = ("chat",)
OWN_TOOLS = {tool.__name__: tool for tool in HOST_TOOLS}
NUMBER = {"type": "object", "properties": {"number": {"type": "integer"}}}


@contextmanager
def chat(scene, api):
    def post(path, **body):
        return (
            http.post(f"/v1/{path}", json={"conversation": scene.conversation, **body})
            .raise_for_status()
            .json()
        )

    def run(name, arguments):
        if name not in OWN_TOOLS:
            return post("call", tool=name, arguments=arguments).values()
        try:
            return OWN_TOOLS[name](**json.loads(arguments)), []
        except LookupError as error:
            return {"error": str(error)}, []

    def say(words, stream):
        messages.append({"role": "user", "content": words})
        shown = []
        while True:
            message = complete(scene.provider, post("history", messages=messages)["messages"], tools, stream)
            shown.append(post("model-turn", message=message)["for_person"])
            messages.append(message)
            if not message.get("tool_calls"):
                return "\n".join(shown)
            for call in message["tool_calls"]:
                result, answers = run(call["function"]["name"], call["function"]["arguments"])
                messages.append({"role": "tool", "tool_call_id": call["id"], "content": json.dumps(result)})
                shown += [answer["text"] for answer in answers]

    with IdentityProvider() as issuer:
        app = api_app(scene.gate, Bearer(issuer=issuer.issuer, audience=AUDIENCE, jwks_url=issuer.jwks_url))
        with TestClient(app, headers=issuer.headers()) as http:
            offered = http.get("/v1/tools").json()
            tools = [*offered["tools"], *({"name": name, "parameters": NUMBER} for name in OWN_TOOLS)]
            messages = [{"role": "system", "content": f"{INSTRUCTIONS}\n\n{offered['instructions']}"}]
            yield say
