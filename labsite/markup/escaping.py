"""Writes plain text into Markdown so that it stays plain."""

import re

from labsite.model.text import displayable, one_line

_SPECIAL = re.compile(
    r"[\\`*\[\]<$|~]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)|^[#>+=-]|#(?=#*$)|(?<=^\d)[.)](?= |$)"
)


def plain(text: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", one_line(text))


def code_span(text: str) -> str:
    text = one_line(text)
    return f"{_fence(text, 1)} {text} {_fence(text, 1)}" if "`" in text else f"`{text}`"


def code_block(source: str, language: str = "") -> str:
    source = displayable(source).rstrip("\n")
    fence = _fence(source, 3)
    return f"{fence}{one_line(language.replace('`', ''))}\n{source}\n{fence}"


def _fence(text: str, shortest: int) -> str:
    return "`" * max([shortest, *(len(run) + 1 for run in re.findall("`+", text))])
