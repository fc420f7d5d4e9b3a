"""What a generated entry says: its body and its code."""

import random
from functools import cache
from pathlib import Path
from string import Template

from words import Words

_LANGUAGES = {"python": 8, "r": 1, "bash": 1}
_LINES_OF_CODE = 15
_FORMULAS = (
    r"\hat\beta_{$n} = (X^TX + $x I)^{-1}X^Ty",
    r"\frac{1}{$n} \sum_{i=1}^{$n} (y_i - $x)^2",
    r"\sigma_\text{$a} = \sqrt{$x / $n}",
    r"P(k \mid \lambda = $x) = \frac{\lambda^k e^{-\lambda}}{k!}",
)


def body(words: Words, chance: random.Random) -> str:
    """About 120 words. One in ten has a table, one in ten math, and one in five a link."""
    blocks = [f"{words.sentence(20)}. {words.sentence(19)}." for _ in range(3)]
    blocks[0] += " {} **{}** `{}`.".format(words.sentence(1), *words.take(2))
    if chance.random() < 0.2:
        blocks[1] += " See [{} {}](https://example.org/{}).".format(*words.take(3))
    if chance.random() < 0.1:
        inline, display = (_filled(text, words, chance) for text in chance.sample(_FORMULAS, 2))
        blocks += [f"With ${inline}$:", f"$$\n{display}\n$$"]
    if chance.random() < 0.1:
        blocks.append(_table(words, chance))
    return "\n\n".join(blocks)


def code(words: Words, chance: random.Random) -> dict[str, str]:
    (language,) = chance.choices(list(_LANGUAGES), list(_LANGUAGES.values()))
    lines: list[str] = []
    while room := _LINES_OF_CODE - len(lines):
        fitting = [snippet for snippet in _snippets(language) if snippet.count("\n") < room]
        lines += _filled(chance.choice(fitting), words, chance).splitlines()
    return {"source": "\n".join(lines), "lang": language}


def _table(words: Words, chance: random.Random) -> str:
    rows = [words.take(4), ["---"] * 4]
    rows += [[name, *(f"{chance.gauss(5, 2):.2f}" for _ in range(3))] for name in words.take(4)]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _filled(text: str, words: Words, chance: random.Random) -> str:
    return Template(text).substitute(
        dict(zip("abcdef", words.take(6), strict=True)),
        words=words.sentence(6),
        Name=words.sentence(1),
        n=chance.randint(2, 99),
        x=round(chance.uniform(0, 10), 2),
    )


@cache
def _snippets(language: str) -> list[str]:
    path = Path(__file__).parent / "snippets" / f"{language}.txt"
    return path.read_text("utf-8").strip().split("\n---\n")
