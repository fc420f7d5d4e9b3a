"""Sets a lexer's tokens as HTML. Most have no colour, and a tag for each would double a page."""

from collections.abc import Iterable
from functools import cache

from markupsafe import escape
from pygments.token import STANDARD_TYPES, _TokenType

# code.css has a colour for the first of each group of Pygments' short names.
_GROUPS = (
    "k kc kd kn kp kr kt ow nt",
    "s s1 s2 sa sb sc sd se sh si sr ss sx gi",
    "m mb mf mh mi mo il nv no",
    "nf fm nc nb nd na bp gh gu",
    "c c1 ch cm cp cpf cs gp go",
    "gd gr",
)
_COLOURS = {name: group.split()[0] for group in _GROUPS for name in group.split()}


def coloured(tokens: Iterable[tuple[_TokenType, str]]) -> str:
    runs: list[tuple[str, str]] = []
    pieces: list[str] = []
    for kind, text in tokens:
        tags = _tags(kind)
        if not runs or tags != runs[-1]:
            runs.append(tags)
            pieces.append("\0")  # No text that is shown has a NUL.
        pieces.append(text)
    # Escaping it all at once is far quicker. The last newline is one that a lexer adds.
    _, *texts = str.split(escape("".join(pieces).removesuffix("\n")), "\0")
    return "".join([start + text + end for (start, end), text in zip(runs, texts, strict=True)])


@cache
def _tags(kind: _TokenType) -> tuple[str, str]:
    from labsite.render.templates import macros  # Its templates use this module.

    while kind not in STANDARD_TYPES and kind.parent is not None:
        kind = kind.parent
    colour, html = _COLOURS.get(STANDARD_TYPES[kind]), macros("body.html")
    return (str(html.token_start(colour)), str(html.tag_end("span"))) if colour else ("", "")
