"""Sets a lexer's tokens as HTML. Most have no colour, and a tag for each would double a page."""

from collections.abc import Iterable
from functools import cache
from itertools import groupby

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
    pieces: list[str] = []
    for (start, end), run in groupby(tokens, lambda token: _tags(token[0])):
        pieces += start, "".join([text for _, text in run]), end
    if pieces:
        pieces[-2] = pieces[-2].removesuffix("\n")  # The one that a lexer adds.
    # Escaping it all at once is far quicker. No text that is shown has a NUL.
    pieces[1::3] = str.split(escape("\0".join(pieces[1::3])), "\0") if pieces else ()
    return "".join(pieces)


@cache
def _tags(kind: _TokenType) -> tuple[str, str]:
    from labsite.render.templates import macros  # Its templates use this module.

    while kind not in STANDARD_TYPES and kind.parent is not None:
        kind = kind.parent
    colour, html = _COLOURS.get(STANDARD_TYPES[kind]), macros("body.html")
    return (str(html.token_start(colour)), str(html.tag_end("span"))) if colour else ("", "")
