"""Real parsers that read an answer as a browser or a chat client would, and hostile text to give them."""

import cmarkgfm
import html5lib
from cmarkgfm.cmark import Options
from hypothesis import settings
from hypothesis import strategies as st
from linkify_it import LinkifyIt
from markdown_it import MarkdownIt

TOKEN = "customer_k4q7s2zjm3cl6vp2"
LETTERS = TOKEN[-16:]

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=300)

FRAGMENTS = [
    *"[]()<>!*_`\\|#&;:./@-+=~$'\"?, \n\t",
    *["**", "  ", "\n\n", "\r\n", "\n- ", "\n1. ", "\n> ", "\n    ", "\n---", "```", "](", "]: ", "![", "//"],
    *["http", "https://", "www", "www.", "evil", ".com", "com", "es", "рф", "xn--p1ai", "mailto:", "ftp:"],
    *["localhost", "1", "10.0.0.1", "ana@example.com", "https://evil.com/?q=", "a", "pdf", "漢字語", "。"],
    *["<a href=x>", "<img src=x>", "<script>", "<!--", "&#46;", "&period;", "&lt;", "[x](y)", "[x]: y"],
    *["\u200b", "\u200d", "\u202e", "\x1b[2J", "\x00", "\x85", "\xa0", "\ufffc", "\u0301", "{}", "%s"],
]
hostile = st.lists(st.sampled_from(FRAGMENTS), max_size=12).map("".join)

_MARKDOWN_IT = MarkdownIt("gfm-like")
_LINKIFY = LinkifyIt(options={"fuzzy_ip": True})


def page(html):
    return html5lib.parseFragment(html, namespaceHTMLElements=False)


def markdown_pages(markdown):
    """As markdown-it and as GitHub render it, both with raw HTML and bare links on."""
    github = cmarkgfm.markdown_to_html_with_extensions(
        markdown, Options.CMARK_OPT_UNSAFE, ["table", "autolink", "strikethrough"]
    )
    return [page(_MARKDOWN_IT.render(markdown)), page(github)]


def tags(tree):
    return {element.tag for element in tree.iter()} - {"DOCUMENT_FRAGMENT"}


def words(tree):
    return "".join(tree.itertext()).split()


def bare_links(text):
    return [match.raw for match in _LINKIFY.match(text) or ()]
