"""Find measurements that tell a bird's sex. It drives labsite's loop: propose, judge or run."""

import json
import sys
from pathlib import Path

import numpy as np
import pandas as pd
from penguin_data import SEED, TRAITS, load_birds

IDEAS = [
    ("Body mass alone", ["body_mass"], False),
    ("Body mass and species", ["body_mass"], True),
    ("Flipper length and species", ["flipper_length"], True),
    ("All four measurements and species", list(TRAITS), True),
]
BIRDS = load_birds().dropna(subset=[*TRAITS, "sex"])


def is_right(known: pd.DataFrame, bird: pd.Series, traits: list[str], by_species: bool) -> bool:
    """By Fisher's discriminant, with equal priors."""
    known = known[known["species"] == bird["species"]] if by_species else known
    values, male = known[traits].to_numpy(), known["sex"].eq("male").to_numpy()
    high, low = values[male].mean(0), values[~male].mean(0)
    within = np.atleast_2d(np.cov((values - np.where(male[:, None], high, low)).T))
    score = (bird[traits].to_numpy(float) - (high + low) / 2) @ np.linalg.solve(within, high - low)
    return (score > 0) == (bird["sex"] == "male")


def propose(_: dict) -> dict:
    return {
        "candidates": [
            {
                "title": title,
                "hypothesis": f"Nine birds in ten can be sexed from {title.lower()}.",
                "change": "model",
                "settings": {"traits": traits, "by_species": by_species},
            }
            for title, traits, by_species in IDEAS
        ]
    }


def judge(request: dict) -> dict:
    """Handling a bird stresses it, so whatever needs fewer measurements goes first."""
    extra = [len(request[side]["settings"]["traits"]) for side in ("champion", "challenger")]
    winner = "challenger" if extra[1] < extra[0] else "champion"
    return {"winner": winner, "confidence": 0.5 if extra[0] == extra[1] else 0.9}


def run(request: dict) -> dict:
    settings = request["candidate"]["settings"]
    right = pd.Series([is_right(BIRDS.drop(i), b, **settings) for i, b in BIRDS.iterrows()])
    by_species = right.groupby(BIRDS["species"].to_numpy()).mean()
    shuffled, sizes = BIRDS.sample(frac=1, random_state=SEED), list(range(60, 241, 30))
    held_out = [bird for _, bird in shuffled[240:].iterrows()]
    values = [np.mean([is_right(shuffled[:n], b, **settings) for b in held_out]) for n in sizes]
    curve = {"Held-out accuracy": {"steps": sizes, "values": np.round(values, 3).tolist()}}
    path = Path(request["exp_dir"], "metrics", f"curves_{request['plan_id']}.json")
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps(curve) + "\n")
    metrics = {"accuracy": round(right.mean(), 3), "worst_species": round(by_species.min(), 3)}
    return {"metrics": metrics, "split": "leave-one-out", "birds": len(BIRDS)}


if __name__ == "__main__":
    role = {"propose": propose, "judge": judge, "run": run}[sys.argv[1]]
    print(json.dumps(role(json.load(sys.stdin))))
