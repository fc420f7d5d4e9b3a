"""The opening of a body, for a summary. It keeps its math and raised text: 10⁻³ is not 103."""

from collections.abc import Iterator
from contextlib import suppress

from markdown_it.token import Token
from markupsafe import Markup, escape

from labsite.markup.parser import Document
from labsite.render.limits import LimitError
from labsite.render.math import mathml
from labsite.render.templates import macros

EXCERPT_LENGTH = 180

_SHORTEST_PIECE = 15  # With less room than this, nothing new is begun.
_KEPT_TAGS = ("sub", "sup", "em", "i", "s", "del")
_RUNNING_TEXT = ("paragraph", "inline", "bullet_list", "ordered_list", "list_item", "blockquote")


def excerpt(document: Document) -> Markup:
    if document.exceeded:
        return escape(_shortened(" ".join(document.text[: 4 * EXCERPT_LENGTH].split()), 0))
    html = macros("body.html")
    parts: list[str] = []
    unclosed: list[str] = []
    length = 0
    for token in _opening(document):
        if token.content and length >= EXCERPT_LENGTH - _SHORTEST_PIECE:
            parts.append("" if Markup("".join(parts)).striptags().endswith("…") else " …")
            break
        if token.tag in _KEPT_TAGS and token.nesting == 1:
            unclosed.append(token.tag)
            parts.append(html.tag_start(token.tag))
        elif token.nesting == -1 and token.tag in unclosed[-1:]:
            parts.append(html.tag_end(unclosed.pop()))
        elif token.type == "math":
            parts.append(_formula(token))
        elif token.type in ("text", "code_inline"):
            text = _shortened(token.content, length)
            parts.append(html.inline_code(text) if token.type == "code_inline" else escape(text))
        elif token.type != "image" and token.tag not in ("strong", "b", "a", "span", "code"):
            parts.append(" ")
        length += len(token.content) if token.type != "image" else 0
    return Markup("".join([*parts, *map(html.tag_end, reversed(unclosed))]).strip())


def _opening(document: Document) -> Iterator[Token]:
    """The first stretch of running text, which a heading, a table or some code ends."""
    started, before = False, ""
    for block in document.tokens:
        if block.type == "inline" and before == "paragraph_open":
            started = True
            yield from block.children or ()
        elif block.type == "list_item_open" and started:
            yield Token("text", "", 0, content=" • ")
        elif block.type == "paragraph_open" and started:
            yield Token("softbreak", "", 0)
        elif started and not block.type.startswith(_RUNNING_TEXT):
            yield Token("text", "", 0, content=" …")
            return
        before = block.type


def _shortened(text: str, used: int) -> str:
    """Cut between words, so that no number loses digits."""
    room = EXCERPT_LENGTH - used
    if len(text) <= room:
        return text
    words, space, _ = text[: room + 1].rpartition(" ")
    return (words if space or text[:room].isascii() else text[:room]) + " …"


def _formula(token: Token) -> str:
    with suppress(LimitError):
        if formula := mathml(token.content, display=False):
            return formula
    return str(macros("body.html").inline_code(_shortened(token.markup, 0)))
