"""A small neural network, and two interlocked spirals for it to tell apart."""

import math
import random

Point = tuple[float, float, int]


def spirals(count: int, seed: int) -> list[Point]:
    chance, points = random.Random(seed), []
    for index in range(count):
        label, radius = index % 2, chance.uniform(0.15, 1)
        angle = 2.6 * math.pi * radius + math.pi * label + chance.gauss(0, 0.25)
        points.append((3 * radius * math.cos(angle), 3 * radius * math.sin(angle), label))
    return points


class Network:
    """One hidden layer of tanh units."""

    def __init__(self, width: int, seed: int) -> None:
        chance = random.Random(seed)
        self.inner = [[chance.gauss(0, 1) for _ in range(3)] for _ in range(width)]
        self.outer = [chance.gauss(0, 0.1) for _ in range(width + 1)]

    def forward(self, x: float, y: float) -> tuple[list[float], float]:
        hidden = [*(math.tanh(a * x + b * y + c) for a, b, c in self.inner), 1.0]
        score = sum(weight * unit for weight, unit in zip(self.outer, hidden, strict=True))
        return hidden, (1 + math.tanh(score / 2)) / 2

    def learn(self, point: Point, rate: float) -> None:
        x, y, label = point
        hidden, chance = self.forward(x, y)
        error = rate * (chance - label)
        for weights, outer, unit in zip(self.inner, self.outer, hidden, strict=False):
            step = error * outer * (1 - unit * unit)
            weights[:] = weights[0] - step * x, weights[1] - step * y, weights[2] - step
        self.outer = [w - error * unit for w, unit in zip(self.outer, hidden, strict=True)]

    def scores(self, points: list[Point]) -> dict[str, float]:
        right = [abs(1 - label - self.forward(x, y)[1]) for x, y, label in points]
        return {
            "accuracy": round(sum(chance > 0.5 for chance in right) / len(points), 4),
            "loss": round(-sum(math.log(max(chance, 1e-9)) for chance in right) / len(points), 4),
        }
