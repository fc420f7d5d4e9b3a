"""Writes a seeded notebook of any size."""

import json
import random
from itertools import accumulate
from pathlib import Path

_SYLLABLES = [a + b for a in "bcdfghklmnprstvz" for b in ("a", "e", "i", "o", "u", "en", "or")]
_TYPES = {"hypothesis": 1, "method": 2, "observation": 4, "decision": 1, "note": 2}
_ROLES = {"agent": 8, "statistician": 1, "reviewer": 1}
_START = 1_790_000_000_000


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


def write_notebook(sandbox: Path, sessions: int, entries: int, seed: int = 1) -> Words:
    chance = random.Random(seed)
    words = Words(chance)
    folder = sandbox / ".kady" / "notebook"
    folder.mkdir(parents=True)
    for session in range(sessions):
        rows: list[dict] = []
        for number in range(entries):
            time = _START + session * 86_400_000 + number * 120_000
            rows.append(_entry(number, time, rows, words, chance))
        lines = (json.dumps(row, separators=(",", ":")) + "\n" for row in rows)
        (folder / f"session-{session}.jsonl").write_text("".join(lines), "utf-8")
        pin = {"id": "pin", "kind": "pin", "entryId": chance.choice(rows)["id"], "createdAt": time}
        sidecar = json.dumps({"version": 1, "annotations": [pin]})
        (folder / f"session-{session}.annotations.json").write_text(sidecar, "utf-8")
    return words


def _entry(
    number: int, time: int, earlier: list[dict], words: Words, chance: random.Random
) -> dict:
    row = {
        "id": f"call_{number}",
        "timestamp": time,
        "runId": f"run-{number // 12}",
        "type": chance.choices(list(_TYPES), list(_TYPES.values()))[0],
        "role": chance.choices(list(_ROLES), list(_ROLES.values()))[0],
        "title": words.sentence(7),
        "body": "\n\n".join(f"{words.sentence(20)}. {words.sentence(20)}." for _ in range(3)),
        "tags": chance.sample(words.by_frequency[:60], 2),
    }
    if chance.random() < 0.4:
        lines = ("{} = {}({}, n=3)".format(*words.take(3)) for _ in range(15))
        row["code"] = {"source": "\n".join(lines), "lang": "python"}
    if chance.random() < 0.1:
        row["body"] += "\n\nSo $\\hat\\beta = (X^TX)^{-1}X^Ty$.\n\n|a|b|\n|-|-|\n|1|2|"
    hypotheses = [other for other in earlier[-30:] if other["type"] == "hypothesis"]
    if hypotheses and row["type"] == "observation":
        row["relatesTo"] = chance.choice(hypotheses)["id"]
        row["stance"] = chance.choice(["supports", "supports", "refutes", "neutral"])
    return row
