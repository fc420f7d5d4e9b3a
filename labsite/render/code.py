"""Syntax highlighting."""

from functools import cache, lru_cache

from markupsafe import Markup, escape
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexer import Lexer
from pygments.lexers import get_all_lexers, get_lexer_by_name

from labsite.render.limits import LimitError

MAX_CODE_LENGTH = 32_000
MAX_CODE_LINE = 500

_FORMATTER: "HtmlFormatter[str]" = HtmlFormatter(nowrap=True)


# The page and the PDF ask for the same snippets, one soon after the other.
@lru_cache(maxsize=1024)
def highlighted(source: str, language: str) -> Markup:
    lexer = _lexer(language.strip("{} ").lower())
    if lexer is None:
        return escape(source)
    # Some lexers take quadratic time over an unclosed string.
    if len(source) > MAX_CODE_LENGTH:
        raise LimitError(f"is longer than {MAX_CODE_LENGTH:,} characters")
    if any(len(line) > MAX_CODE_LINE for line in source.split("\n")):
        raise LimitError(f"has a line of more than {MAX_CODE_LINE} characters")
    return Markup(highlight(source, lexer, _FORMATTER).removesuffix("\n"))


@cache
def _lexer(language: str) -> Lexer | None:
    # Asking Pygments for a name that it lacks makes it search every installed package.
    known = any(language in aliases for _, aliases, _, _ in get_all_lexers(plugins=False))
    if not known or language in ("text", "raw"):
        return None
    return get_lexer_by_name(language, stripnl=False)
