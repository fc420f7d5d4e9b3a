"""A seeded vocabulary."""

import random
from itertools import accumulate

_SYLLABLES = [a + b for a in "bcdfghklmnprstvz" for b in ("a", "e", "i", "o", "u", "en", "or")]


class Words:
    """40,000 made-up words, as unevenly frequent as real ones (Zipf's law)."""

    def __init__(self, chance: random.Random) -> None:
        self._chance = chance
        made = ("".join(chance.choices(_SYLLABLES, k=chance.randint(2, 4))) for _ in range(80_000))
        self.by_frequency = list(dict.fromkeys(made))[:40_000]
        self._weights = list(accumulate(1 / rank for rank in range(1, 40_001)))

    def take(self, number: int) -> list[str]:
        return self._chance.choices(self.by_frequency, cum_weights=self._weights, k=number)

    def sentence(self, length: int) -> str:
        return " ".join(self.take(length)).capitalize()
