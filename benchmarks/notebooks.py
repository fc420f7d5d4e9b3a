"""Writes a seeded notebook of any size."""

import json
import random
from pathlib import Path

from contents import body, code
from words import Words

_TYPES = {"hypothesis": 1, "method": 2, "observation": 4, "decision": 1, "note": 2}
_ROLES = {"agent": 8, "statistician": 1, "reviewer": 1}
_START = 1_790_000_000_000


def write_notebook(sandbox: Path, sessions: int, entries: int, seed: int = 1) -> Words:
    chance = random.Random(seed)
    words = Words(chance)
    folder = sandbox / ".kady" / "notebook"
    folder.mkdir(parents=True)
    for session in range(sessions):
        rows: list[dict] = []
        for number in range(entries):
            time = _START + session * 86_400_000 + number * 120_000
            rows.append(_entry(time, rows, words, chance))
            if session and chance.random() < 0.02:
                rows[-1]["evidence"] = [_link(chance.randrange(session), entries, words, chance)]
        (folder / f"session-{session}.jsonl").write_text("".join(map(_line, rows)), "utf-8")
        pin = {"id": "pin", "kind": "pin", "entryId": chance.choice(rows)["id"], "createdAt": time}
        sidecar = json.dumps({"version": 1, "annotations": [pin]})
        (folder / f"session-{session}.annotations.json").write_text(sidecar, "utf-8")
    return words


def read_sessions(sandbox: Path) -> dict[str, list[dict]]:
    return {log.stem: _rows(log) for log in _logs(sandbox)}


def append_entry(sandbox: Path) -> None:
    """To the newest session, and a different one each time."""
    log = _logs(sandbox)[-1]
    rows = _rows(log)
    words, chance = Words(random.Random(1)), random.Random(len(rows))
    words.take(1000 * len(rows))  # The notebook's vocabulary, but not the last entry's draws.
    with log.open("a", encoding="utf-8") as stream:
        stream.write(_line(_entry(rows[-1]["timestamp"] + 120_000, rows, words, chance)))


def _logs(sandbox: Path) -> list[Path]:
    logs = sandbox.glob(".kady/notebook/*.jsonl")
    return sorted(logs, key=lambda log: int(log.stem.removeprefix("session-")))


def _rows(log: Path) -> list[dict]:
    return list(map(json.loads, log.read_text("utf-8").splitlines()))


def _line(row: dict) -> str:
    return json.dumps(row, separators=(",", ":")) + "\n"


def _entry(time: int, earlier: list[dict], words: Words, chance: random.Random) -> dict:
    row = {
        "id": f"call_{len(earlier)}",
        "timestamp": time,
        "runId": f"run-{len(earlier) // 12}",
        "type": chance.choices(list(_TYPES), list(_TYPES.values()))[0],
        "role": chance.choices(list(_ROLES), list(_ROLES.values()))[0],
        "title": words.sentence(7),
        "body": body(words, chance),
        "tags": chance.sample(words.by_frequency[:60], 2),
    }
    if chance.random() < 0.4:
        row["code"] = code(words, chance)
    hypotheses = [other for other in earlier[-30:] if other["type"] == "hypothesis"]
    if hypotheses and row["type"] == "observation":
        row["relatesTo"] = chance.choice(hypotheses)["id"]
        row["stance"] = chance.choice(["supports", "supports", "refutes", "neutral"])
    return row


def _link(session: int, entries: int, words: Words, chance: random.Random) -> dict:
    return {
        "sessionId": f"session-{session}",
        "entryId": f"call_{chance.randrange(entries)}",
        "relation": "context",
        "rationale": words.sentence(8),
    }
