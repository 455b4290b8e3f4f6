"""The plain OpenAI and Anthropic SDKs: tool definitions, and a transport that masks every request."""

from underprompt.integrations.sdks.client import masked
from underprompt.integrations.sdks.transport import AsyncMaskingTransport, MaskingTransport
from underprompt.integrations.strict_tools import anthropic_tools, chat_tools, responses_tools

__all__ = [
    "AsyncMaskingTransport",
    "MaskingTransport",
    "anthropic_tools",
    "chat_tools",
    "masked",
    "responses_tools",
]
