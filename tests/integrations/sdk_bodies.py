"""A request to each endpoint, with every place that can hold text."""

_SCHEMA = {
    "type": "object",
    "title": "Parcel",
    "properties": {
        "carrier": {"type": "string", "enum": ["post", "van"], "description": "Who carries it."},
        "weight": {"type": "integer", "maximum": 2147483647, "default": 1, "examples": [2]},
    },
    "required": ["carrier"],
}
_TOOL = {"name": "track_parcel", "description": "Finds a parcel."}
_FORMAT = {"name": "parcel", "description": "A parcel.", "schema": _SCHEMA}
_OPENAI = {
    "model": "gpt-5",
    "temperature": 0.2,
    "user": "u1",
    "safety_identifier": "u1",
    "prompt_cache_key": "help",
    "metadata": {"topic": "parcels"},
    "service_tier": "auto",
}


def _parts(kind="text"):
    return [{"type": kind, "text": "Where is it?"}]


BODIES = {
    "/v1/chat/completions": _OPENAI
    | {
        "messages": [
            {"role": "system", "content": "Be brief."},
            {"role": "developer", "content": _parts()},
            {"role": "user", "content": "Hello"},
            {
                "role": "assistant",
                "content": [{"type": "refusal", "refusal": "No."}],
                "reasoning_content": "A parcel.",
                "tool_calls": [
                    {
                        "id": "call_1",
                        "type": "function",
                        "function": {"name": "track_parcel", "arguments": "{}"},
                    },
                    {"id": "call_2", "type": "custom", "custom": {"name": "note", "input": "late"}},
                ],
            },
            {"role": "tool", "tool_call_id": "call_1", "content": '{"state":"late"}'},
            {"role": "function", "name": "note", "content": "Done"},
        ],
        "tools": [{"type": "function", "function": _TOOL | {"parameters": _SCHEMA}}],
        "tool_choice": {"type": "function", "function": {"name": "track_parcel"}},
        "response_format": {"type": "json_schema", "json_schema": _FORMAT},
        "prediction": {"type": "content", "content": _parts()},
        "stop": ["END"],
        "seed": 123456789,
    },
    "/v1/responses": _OPENAI
    | {
        "instructions": "Be brief.",
        "input": [
            {"role": "user", "content": _parts("input_text")},
            {"type": "reasoning", "id": "rs_1", "summary": _parts("summary_text")},
            {"type": "message", "role": "assistant", "status": "completed", "content": _parts("output_text")},
            {"type": "function_call", "call_id": "call_1", "name": "track_parcel", "arguments": "{}"},
            {"type": "function_call_output", "call_id": "call_1", "output": _parts("input_text")},
            {"type": "custom_tool_call", "call_id": "call_2", "name": "note", "input": "late"},
            {"type": "custom_tool_call_output", "call_id": "call_2", "output": "Done"},
        ],
        "tools": [{"type": "function", **_TOOL, "parameters": _SCHEMA}],
        "text": {"format": {"type": "json_schema", **_FORMAT}},
        "reasoning": {"effort": "low"},
        "include": ["reasoning.encrypted_content"],
    },
    "/v1/embeddings": {
        "model": "text-embedding-3-small",
        "input": ["One", "Two"],
        "user": "u1",
        "dimensions": 8,
    },
    "/v1/messages": {
        "model": "claude-haiku-4-5-20251001",
        "max_tokens": 100,
        "system": [{"type": "text", "text": "Be brief.", "cache_control": {"type": "ephemeral"}}],
        "messages": [
            {"role": "user", "content": "Hello"},
            {
                "role": "assistant",
                "content": [
                    *_parts(),
                    {"type": "thinking", "thinking": "A parcel."},
                    {
                        "type": "tool_use",
                        "id": "toolu_1",
                        "name": "track_parcel",
                        "input": {"by": ["van", 3]},
                    },
                ],
            },
            {
                "role": "user",
                "content": [{"type": "tool_result", "tool_use_id": "toolu_1", "content": _parts()}],
            },
        ],
        "tools": [_TOOL | {"input_schema": _SCHEMA, "input_examples": [{"carrier": "van"}]}],
        "tool_choice": {"type": "tool", "name": "track_parcel"},
        "output_config": {"format": {"type": "json_schema", "schema": _SCHEMA}},
        "thinking": {"type": "enabled", "budget_tokens": 1024},
        "stop_sequences": ["END"],
        "metadata": {"user_id": "u1"},
    },
}
