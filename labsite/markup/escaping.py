"""Writes plain text into Markdown so that it stays plain, with few backslashes."""

import re

from labsite.model.text import displayable, one_line

_SPECIAL = re.compile(
    r"[\\`*$]|<(?![\s\d=])|&(?=#?\w+;)"
    r"|(?<![^\W_])_|_(?![^\W_])"  # An underscore inside a word is safe.
    r"|^[#>+=-](?![\d.])|^>|#$"
)
_SURELY_PLAIN = re.compile(r"[^\W\d_][^\\`*$<&_#~\[\]]*")
_HARMLESS_BRACKETS = re.compile(
    r"(?<!^)\[[^\[\]]*\](?![(\[:])|^\[[^\[\]]*\](?![(\[:]|$)"
)  # A colon may follow.
_LIST_NUMBER = re.compile(r"^(\d+)([.)](?: |$))")


def plain(text: str) -> str:
    text = one_line(text)
    return text if _SURELY_PLAIN.fullmatch(text) else _escaped(text)


def _escaped(text: str) -> str:
    text = _SPECIAL.sub(r"\\\g<0>", text)
    if text.count("~") > 1:
        text = text.replace("~", r"\~")
    if re.search(r"[\[\]]", _HARMLESS_BRACKETS.sub("", text)):
        # "\[" would open a formula.
        text = text.replace("[", "&#91;").replace("]", r"\]")
    return _LIST_NUMBER.sub(r"\1\\\2", text)


def code_span(text: str) -> str:
    text = one_line(text)
    return f"{_fence(text, 1)} {text} {_fence(text, 1)}" if "`" in text else f"`{text}`"


def code_block(source: str, language: str = "") -> str:
    source = displayable(source).rstrip("\n")
    fence = _fence(source, 3)
    return f"{fence}{one_line(language.replace('`', ''))}\n{source}\n{fence}"


def _fence(text: str, shortest: int) -> str:
    runs = re.findall("`+", text) if "`" in text else ()
    return "`" * max([shortest, *(len(run) + 1 for run in runs)])
