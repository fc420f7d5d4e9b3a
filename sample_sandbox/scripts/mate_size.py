"""Test whether mates resemble each other in size, by shuffling partners within strata."""

import argparse

import numpy as np
import pandas as pd
from nest_pairs import load_pairs
from penguin_data import SEED, TRAITS, save_table
from plot_style import INK, MUTED, label_rows, new_figure, save_figure
from statsmodels.stats.multitest import multipletests

SHUFFLES = 9_999
STRATA = {"species": ["species"], "season": ["species", "season"]}


def mate_correlation(pairs: pd.DataFrame, trait: str, strata: list[str]) -> dict[str, float]:
    """Correlate mates after centring on stratum means; the interval is Fisher's."""
    rng = np.random.default_rng(SEED)
    groups = pairs.groupby(strata)
    male, female = (
        (pairs[column] - groups[column].transform("mean")).to_numpy()
        for column in (f"{trait}_male", f"{trait}_female")
    )
    shuffled = np.tile(female, (SHUFFLES, 1))
    for members in groups.indices.values():
        shuffled[:, members] = rng.permuted(shuffled[:, members], axis=1)
    norm = np.linalg.norm(male) * np.linalg.norm(female)
    r, null = male @ female / norm, shuffled @ male / norm
    p = (1 + np.sum(np.abs(null) >= abs(r))) / (1 + SHUFFLES)
    margin = 1.96 / np.sqrt(len(pairs) - groups.ngroups - 2)
    low, high = np.tanh(np.arctanh(r) + np.array([-margin, margin]))
    return {"pairs": len(pairs), "r": r, "low": low, "high": high, "p": p}


def plot(tables: dict[str, pd.DataFrame]) -> None:
    figure = new_figure(
        "Within a season, mates do not match in size",
        f"{tables['season']['pairs'].iloc[0]} pairs; correlations with 95% intervals",
    )
    axes = figure.subplots()
    for name, label, offset, colour, fill in (
        ("species", "Within species", -0.14, "#9AA5B1", "white"),
        ("season", "Within species and season", 0.14, INK, INK),
    ):
        table = tables[name]
        y = np.arange(len(table)) + offset
        axes.hlines(y, table["low"], table["high"], color=colour, lw=2)
        axes.plot(table["r"], y, "o", color=colour, mfc=fill, mew=1.6, ms=7, label=label)
    label_rows(axes, list(TRAITS.values()))
    axes.axvline(0, color=MUTED, lw=1, zorder=1)
    axes.grid(axis="x")
    axes.set_xlabel("Correlation between mates (r)")
    axes.legend(
        loc="lower left", bbox_to_anchor=(-0.04, 0.98), ncols=2, borderpad=0, columnspacing=1
    )
    save_figure(figure, "mate_size.png")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("strata", choices=STRATA, help="`season` means species and season")
    chosen = parser.parse_args().strata
    pairs = load_pairs()
    tables = {}
    for name in dict.fromkeys(["species", chosen]):
        table = pd.DataFrame(
            {"trait": t, **mate_correlation(pairs, t, STRATA[name])} for t in TRAITS
        )
        tables[name] = table.assign(p_holm=multipletests(table["p"], method="holm")[1])
    save_table(tables[chosen], f"mate_size_within_{chosen}")
    if chosen == "season":
        plot(tables)


if __name__ == "__main__":
    main()
