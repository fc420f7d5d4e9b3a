"""Tells LaTeX from prices, R columns and shell variables."""

import re

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline

_MAX_BLOCK_LINES = 100
_BLOCK_CLOSERS = {"$$": "$$", "\\[": "\\]"}
_SPAN = r"((?:\\.|[^\\`$]){1,4000}?)"
_DOLLAR = re.compile(rf"\$(?!\s){_SPAN}(?<!\s)\$", re.DOTALL)
_DOUBLE_DOLLAR = re.compile(r"\$\$((?:\\.|[^\\`]){1,4000}?)\$\$", re.DOTALL)
_BRACKETED = {
    "\\(": re.compile(r"\\\(((?:\\[^(]|[^\\`]){1,4000}?)\\\)"),
    "\\[": re.compile(r"\\\[((?:\\[^\[]|[^\\`]){1,4000}?)\\\]"),
}
_SURELY_LATEX = re.compile(r"[\\^]|^_")
_LIKELY_LATEX = re.compile(r"[\\^_=]")


def add_math(parser: MarkdownIt) -> None:
    parser.inline.ruler.before("escape", "math", _inline_math)
    interrupts = ["paragraph", "reference", "blockquote", "list"]
    parser.block.ruler.before("table", "math", _block_math, {"alt": interrupts})


def _inline_math(state: StateInline, silent: bool) -> bool:
    if state.src[state.pos] not in "$\\":
        return False
    opener = state.src[state.pos : state.pos + 2]
    if opener == "$$":
        match = _DOUBLE_DOLLAR.match(state.src, state.pos, state.posMax)
    elif opener[0] == "$":
        match = _single_dollars(state)
    elif opener in _BRACKETED:
        match = _BRACKETED[opener].match(state.src, state.pos, state.posMax)
        # "\[1\]" is a citation with its brackets escaped.
        if match and opener == "\\[" and not _LIKELY_LATEX.search(match[1]):
            return False
    else:
        return False
    if match is None:
        return False
    if not silent:
        token = state.push("math", "math", 0)
        token.content, token.markup = match[1], match[0]
        token.meta["display"] = opener in _BLOCK_CLOSERS
    state.pos = match.end()
    return True


def _single_dollars(state: StateInline) -> re.Match[str] | None:
    match = _DOLLAR.match(state.src, state.pos, state.posMax)
    if match is None:
        return None
    before, after = state.src[state.pos - 1 : state.pos], state.src[match.end() : match.end() + 1]
    touches_word = any(character.isascii() and character.isalnum() for character in before + after)
    # `df$age$x` touches a word and is not math; `CO$_2$`, `$\mu$m` and `$n$th` are.
    lone_symbol = len(match[1]) == 1 and not before.isalnum()
    return match if not touches_word or lone_symbol or _SURELY_LATEX.search(match[1]) else None


def _block_math(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    def text_of(line: int) -> str:
        return state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]].rstrip()

    opener = text_of(start)[:2]
    if opener not in _BLOCK_CLOSERS or state.is_code_block(start):
        return False
    closer = _BLOCK_CLOSERS[opener]
    lines = []
    for line in range(start, min(end, start + _MAX_BLOCK_LINES)):
        text = text_of(line)[2:] if line == start else text_of(line)
        latex, closed, rest = text.partition(closer)
        lines.append(latex)
        if rest or (line > start and not text) or text.startswith(("```", "\\[")):
            return False
        if closed:
            break
    else:
        return False
    if not silent:
        token = state.push("math", "math", 0)
        token.content = "\n".join(lines)
        token.markup = opener + token.content + closer
        token.meta["display"] = True
        state.line = line + 1
    return True
