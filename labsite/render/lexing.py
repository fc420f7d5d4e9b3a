"""Runs a Pygments lexer, trying only the rules that can start with the character at hand.

Pygments tries every rule at every position. This is the one module that reads its internals.
"""

from collections.abc import Iterable
from functools import cache
from typing import Any

from pygments.lexer import Lexer, RegexLexer
from pygments.token import Error, Whitespace, _TokenType

from labsite.render.first_characters import COMMON, first_characters

_Token = tuple[_TokenType, str]
_Rule = tuple[Any, Any, Any]  # A regex's `match`, a token type or a callback, and a state change.


def tokens_of(source: str, lexer: Lexer) -> Iterable[_Token]:
    """The same as `lexer.get_tokens(source)`."""
    return _run(source, lexer) if _has_stock_driver(lexer) else lexer.get_tokens(source)


class _RulesByCharacter(dict[str, list[_Rule]]):
    def __init__(self, rules: list[_Rule]) -> None:
        self._rules = rules

    def __missing__(self, character: str) -> list[_Rule]:
        if character not in COMMON:
            return self._rules
        self[character] = [r for r in self._rules if character in first_characters(r[0].__self__)]
        return self[character]


@cache
def _has_stock_driver(lexer: Any) -> bool:
    return (
        type(lexer).get_tokens_unprocessed is RegexLexer.get_tokens_unprocessed
        and type(lexer).get_tokens is Lexer.get_tokens
        and not lexer.filters
        and all(hasattr(r[0], "__self__") for rules in lexer._tokens.values() for r in rules)
    )


@cache
def _states(lexer: Any) -> dict[str, _RulesByCharacter]:
    return {name: _RulesByCharacter(rules) for name, rules in lexer._tokens.items()}


def _run(source: str, lexer: Any) -> list[_Token]:
    text, states = lexer._preprocess_lexer_input(source), _states(lexer)
    tokens: list[_Token] = []
    position, stack, rules = 0, ["root"], states["root"]
    while True:
        character = text[position : position + 1]
        for match_at, action, change in rules[character]:
            if match := match_at(text, position):
                if type(action) is _TokenType:
                    tokens.append((action, match[0]))
                elif action is not None:
                    tokens += [(kind, value) for _, kind, value in action(lexer, match)]
                position = match.end()
                if change is not None:
                    _change_state(stack, change)
                    rules = states[stack[-1]]
                break
        else:
            if not character:
                return tokens
            if character == "\n":
                stack, rules = ["root"], states["root"]
            tokens.append((Whitespace if character == "\n" else Error, character))
            position += 1


def _change_state(stack: list[str], change: int | str | tuple[str, ...]) -> None:
    if isinstance(change, int):
        del stack[1 if abs(change) >= len(stack) else change :]
        return
    for state in (change,) if isinstance(change, str) else change:
        if state != "#pop":
            stack.append(stack[-1] if state == "#push" else state)
        elif len(stack) > 1:
            stack.pop()
