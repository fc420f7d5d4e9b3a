"""Two places where CommonMark's asterisks misread scientific text."""

import unicodedata

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline, emphasis


def adjust_emphasis(parser: MarkdownIt) -> None:
    parser.inline.ruler.at("emphasis", _emphasis)


def _emphasis(state: StateInline, silent: bool) -> bool:
    start = state.pos
    if not emphasis.tokenize(state, silent):
        return False
    before = state.src[start - 1 : start] or " "
    after = state.src[state.pos : state.pos + 1] or " "
    run = state.delimiters[start - state.pos :]
    if (before + after).isascii() and (before + after).isalnum():
        # CYP2D6*4 and 2**10 are a star allele and a power, not emphasis.
        if len(run) == 1 or after.isdigit():
            for delimiter in run:
                delimiter.open = delimiter.close = False
    elif state.src[start] == "*" and (_is_wide(before) or _is_wide(after)):
        # Chinese and Japanese put no space between punctuation and the next word.
        for delimiter in run:
            delimiter.open, delimiter.close = not after.isspace(), not before.isspace()
    return True


def _is_wide(character: str) -> bool:
    return unicodedata.east_asian_width(character) in ("W", "F")
