"""The tools that every model gets."""

from underprompt.gate.memory.tools import MEMORIES, RECALL, REMEMBER
from underprompt.gate.reading.describe import DESCRIBE
from underprompt.gate.reading.querying import QUERY, READ
from underprompt.gate.reveal.show import SHOW
from underprompt.gate.search.tool import SEARCH

BUILT_IN_TOOLS = (DESCRIBE, QUERY, READ, SEARCH, REMEMBER, MEMORIES, RECALL, SHOW)
