"""Strings in a request that come from a provider or from this package, and so hold nobody's data.

They never meet known values, or a tenant with a customer called Max or Claude could send nothing.
"""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any, cast

from underprompt.gate.tools import BUILT_IN_TOOLS

_PROTOCOL = """
type mode ttl name function custom tool tools allowed_tools auto any none required text format schema strict
json_schema json_object grammar syntax definition lark regex effort summary verbosity minimal low medium high
xhigh max concise detailed default flex scale priority fast standard standard_only ephemeral explicit implicit
enabled disabled adaptive budget_tokens display summarized omitted include_usage include_obfuscation float base64
in_progress completed incomplete commentary final_answer direct content disable_parallel_tool_use
object array string integer number boolean null properties items anyOf enum const description title
additionalProperties minimum maximum minLength maxLength minItems maxItems pattern $ref $defs input_schema
"""

# Some servers number their calls at random, and such a number reads as a phone's.
PROVIDER_ID = re.compile(
    r"""(?:call|toolu|fc)_[A-Za-z_-]*\d[\w-]*
    | [a-z]+(?:[_-][a-z]+)?[_-](?=[A-Z\d]*[a-z])(?=[A-Za-z]*\d)[A-Za-z\d]{20,}  # a prefix and a long random run
    | [\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}""",
    re.ASCII | re.VERBOSE,
)
# It has a version, and no long number but a date: gpt-5.2, claude-opus-4-5-20251101, google/gemma-3-27b.
MODEL = re.compile(r"(?=.*\d)(?!.*\d{9})(?!.*(?<!\d)(?!20\d{6})\d{5})[a-z][\w./:-]{0,99}", re.ASCII)

_STORED = "state kept by the provider"
# What we know of and can't mask. An error may name these, as it may name nothing else from a request.
UNMASKABLE = {
    **dict.fromkeys(("image", "image_url", "input_image"), "an image"),
    **dict.fromkeys(("audio", "input_audio"), "audio"),
    **dict.fromkeys(("file", "input_file", "document", "container_upload"), "a file"),
    **dict.fromkeys(("token_ids", "logit_bias"), "token ids"),
    **dict.fromkeys(("previous_response_id", "conversation", "item_reference", "prompt"), _STORED),
    **dict.fromkeys(("container", "thread", "background"), _STORED),
    **dict.fromkeys(("reasoning_details", "extra_content"), "another provider's signed blocks"),
    **dict.fromkeys(("annotations", "citations"), "quoted sources"),
    **dict.fromkeys(
        ("web_search", "web_search_options", "file_search", "mcp", "mcp_servers"), "a hosted tool"
    ),
}


def strings_in(data: Any) -> Iterator[str]:
    """Keys too."""
    if isinstance(data, str):
        yield data
    elif isinstance(data, dict):
        for key, value in cast(dict[str, Any], data).items():
            yield key
            yield from strings_in(value)
    elif isinstance(data, list):
        for value in cast(list[Any], data):
            yield from strings_in(value)


@cache
def plain_words() -> frozenset[str]:
    ours = [tool.definition(names_tenant=True) for tool in BUILT_IN_TOOLS]
    return frozenset(["", *_PROTOCOL.split(), *strings_in(ours)])
