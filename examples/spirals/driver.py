"""Tunes the network for `labsite labnote --action loop`: python driver.py propose|judge|run"""

import json
import sys
from pathlib import Path
from typing import Any

from network import Network, spirals

Json = dict[str, Any]

EPOCHS = 60


def candidate(width: int, rate: float) -> Json:
    return {
        "title": f"Width {width}, learning rate {rate:g}",
        "hypothesis": f"A hidden layer of width {width}, at rate {rate:g}, separates the spirals",
        "change": "model",
        "settings": {"width": width, "rate": rate},
    }


def propose(request: Json) -> Json:
    """Start small, then vary the best run so far. The loop drops what has been tried."""
    research = request["research"]
    best = [c for c in research["cards"] if c["entry_id"] == research["labnote_status"]["best"]]
    if not best:
        return {"candidates": [candidate(1, 0.03), candidate(2, 0.03)]}
    width, rate = best[0]["metrics"]["settings"].values()
    steps = ((3, 1), (2, 1), (1, 3), (1, 1 / 3))
    return {"candidates": [candidate(width * w, round(rate * r, 4)) for w, r in steps]}


def judge(request: Json) -> Json:
    """By a short trial of each. The wider the gap between their losses, the surer the verdict."""
    losses = {
        side: train(**request[side]["settings"], epochs=5)["loss"][-1]
        for side in ("champion", "challenger")
    }
    gap = abs(losses["champion"] - losses["challenger"]) / max(losses.values())
    winner = min(losses, key=losses.__getitem__)
    return {"winner": winner, "confidence": round(min(0.5 + 2 * gap, 1), 2)}


def run(request: Json) -> Json:
    settings = request["candidate"]["settings"]
    history = train(**settings, epochs=EPOCHS)
    curves = {n: {"steps": list(range(1, EPOCHS + 1)), "values": v} for n, v in history.items()}
    name = f"metrics/curves_{request['plan_id']}.json"
    path = Path(request["exp_dir"], name)
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps(curves))
    metrics = {metric: values[-1] for metric, values in history.items()}
    return {
        "metrics": metrics,
        "split": "validation",
        "settings": settings,
        "evidence_files": [name],
    }


def train(width: int, rate: float, epochs: int) -> dict[str, list[float]]:
    """Gives the scores on the validation points after each epoch."""
    network, training, validation = Network(width, seed=0), spirals(300, 1), spirals(200, 2)
    history: dict[str, list[float]] = {"loss": [], "accuracy": []}
    for _ in range(epochs):
        for point in training:
            network.learn(point, rate)
        for name, score in network.scores(validation).items():
            history[name].append(score)
    return history


if __name__ == "__main__":
    role = {"propose": propose, "judge": judge, "run": run}[sys.argv[1]]
    print(json.dumps(role(json.load(sys.stdin))))
