"""The numbers that prose may report: measured values, and locked thresholds stated as bars."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from decimal import Decimal

from labsite.model.labnote.bars import Bar
from labsite.model.labnote.metrics import Place
from labsite.model.labnote.numbers import Reported, reported_numbers
from labsite.model.patterns import lazy_pattern

_STEPS = ("steps", "step", "epoch", "epochs")
_IN_PERCENT = lazy_pattern(r"pct|percent|%", re.IGNORECASE)
_LEADS_TO_A_RESULT = lazy_pattern(
    r"|of|to|is|was|be|are|at|by|in|than|and|or|from|about|around|over|under|above|below|least|most"
    r"|(?:reach|exceed|get|hit|beat|give|score|achieve|gain|yield|take|top)(?:e?[sd])?"
)
_MULTIPLES = {"k": 3, "K": 3, "M": 6, "B": 9}


@dataclass(frozen=True, slots=True)
class Measured:
    value: Decimal
    place: Place
    source: str

    @property
    def name(self) -> str:
        return ".".join(part for part in self.place if part != "[]")


@dataclass(frozen=True, slots=True)
class Failure:
    number: Reported
    nearest: Measured | None
    is_a_threshold: bool


class Registry:
    def __init__(
        self, measured: Iterable[Measured], bars: Iterable[Bar], set_ups: Iterable[str]
    ) -> None:
        """`set_ups` are texts that name an experiment's settings, as "rank 16" does."""
        finite = [item for item in measured if item.value.is_finite()]
        self._steps = {item.value for item in finite if _is_step(item)}
        self.measured = sorted((m for m in finite if not _is_step(m)), key=lambda m: m.value)
        in_percent = [m for m in self.measured if abs(m.value) > 1 or _IN_PERCENT.search(m.name)]
        self._percentages = in_percent
        self._fractions = [item for item in self.measured if abs(item.value) <= 1]
        self._bars = set(bars)
        metrics = {part.casefold() for item in finite for part in item.place}
        metrics |= {bar.metric.casefold() for bar in self._bars}
        self._settings = {
            (number.word_before, number.written)
            for text in set_ups
            for number in reported_numbers(text)
            if number.written.isdigit() and _names_a_setting(number.word_before, metrics)
        }
        # The digits of a name, as in "top 5 accuracy on CIFAR 10".
        names = {name for bar in self._bars for name in (bar.metric, f"on {bar.split}")}
        named = (number for name in names for number in reported_numbers(name))
        self._settings |= {(n.word_before, n.written) for n in named if n.word_before}

    def check(self, text: str, *, is_latex: bool = False) -> tuple[int, list[Failure]]:
        """How many numbers the text reports, and those that fail."""
        found = reported_numbers(text, is_latex=is_latex)
        numbers = [n for n in found if (n.word_before, n.written) not in self._settings]
        return len(numbers), list(filter(None, map(self._failure, numbers)))

    def _failure(self, number: Reported) -> Failure | None:
        is_threshold = any(_states(number, bar) for bar in self._bars)
        if is_threshold and number.is_stated_as_bar:
            return None
        if number.counts_steps and number.value in self._steps:
            return None
        # A tie may be rounded either way.
        margin = Decimal("0.5").scaleb(int(number.value.as_tuple().exponent))
        near = [
            (abs(item.value.scaleb(shift) - number.value), item)
            for values, shift in self._readings(number)
            for item in _around(values, number.value.scaleb(-shift))
        ]
        distance, nearest = min(near, key=lambda pair: pair[0], default=(None, None))
        if distance is not None and distance <= margin:
            return None
        return Failure(number, nearest, is_threshold)

    def _readings(self, number: Reported) -> Iterator[tuple[list[Measured], int]]:
        """The values that it may stand for, and the power of ten that makes them comparable."""
        yield (self._percentages if number.unit == "%" else self.measured), 0
        # Tables give percentages without the sign. Below 1, that would excuse too much.
        if number.unit == "%" or (not number.unit and abs(number.value) >= 1):
            yield self._fractions, 2
        if number.unit in _MULTIPLES:
            yield self.measured, -_MULTIPLES[number.unit]


def _is_step(item: Measured) -> bool:
    return "[]" in item.place and item.name.rpartition(".")[2].lower() in _STEPS


def _names_a_setting(word: str, metrics: set[str]) -> bool:
    return not _LEADS_TO_A_RESULT.fullmatch(word) and not any(word in name for name in metrics)


def _states(number: Reported, bar: Bar) -> bool:
    fraction = bar.threshold / 100 if bar.unit == "%" else bar.threshold
    if number.unit == "%":
        return number.value == fraction * 100 or (abs(fraction) > 1 and number.value == fraction)
    return number.value in (bar.threshold, fraction, fraction * 100 if abs(fraction) <= 1 else None)


def _around(values: list[Measured], value: Decimal) -> list[Measured]:
    index = bisect_left(values, value, key=lambda item: item.value)
    return values[max(index - 1, 0) : index + 1]
