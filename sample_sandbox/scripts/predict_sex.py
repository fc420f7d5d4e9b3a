"""Ask how well a linear discriminant on the four measurements recovers sex."""

import argparse

import numpy as np
import pandas as pd
from penguin_data import TRAITS, load_birds, save_table


def predict_male(known: pd.DataFrame, unknown: pd.DataFrame) -> np.ndarray:
    """Classify `unknown` by Fisher's discriminant, with equal priors."""
    traits = list(TRAITS)
    means = known.groupby("sex")[traits].mean()
    within = known[traits] - known.groupby("sex")[traits].transform("mean")
    weights = np.linalg.solve(within.cov(), means.loc["male"] - means.loc["female"])
    return (unknown[traits] - means.mean()).to_numpy() @ weights > 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--guess", action="store_true", help="also classify the unsexed birds")
    guess = parser.parse_args().guess
    scores, guesses = [], []
    for species, group in load_birds().dropna(subset=list(TRAITS)).groupby("species"):
        known, unknown = group[group["sex"].notna()], group[group["sex"].isna()]
        held_out = [predict_male(known.drop(i), known.loc[[i]])[0] for i in known.index]
        correct = (known["sex"].eq("male") == held_out).sum()
        scores.append((species, len(known), correct, correct / len(known)))
        guesses.append(
            unknown[["species", "island", "season", "bird"]].assign(
                male=predict_male(known, unknown)
            )
        )
    save_table(
        pd.DataFrame(scores, columns=["species", "n", "correct", "accuracy"]), "sex_accuracy"
    )
    if guess:
        save_table(pd.concat(guesses), "guessed_sex")


if __name__ == "__main__":
    main()
