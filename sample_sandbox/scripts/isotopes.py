"""Describe blood isotopes by species and season, and compare each male with his mate."""

import numpy as np
import pandas as pd
from nest_pairs import load_pairs
from penguin_data import SEED, SPECIES, load_birds, save_table
from plot_style import (
    COLOURS,
    D13C,
    D15N,
    INK,
    MARKERS,
    MUTED,
    label_rows,
    label_species,
    new_figure,
    save_figure,
)
from scipy import stats


def mate_gap(pairs: pd.DataFrame, isotope: str) -> dict[str, float]:
    """Paired t-test of male minus female, which cancels whatever a nest shares."""
    gaps = (pairs[f"{isotope}_male"] - pairs[f"{isotope}_female"]).dropna()
    test = stats.ttest_1samp(gaps, 0)
    low, high = test.confidence_interval()
    summary = {"pairs": len(gaps), "male_higher": gaps.gt(0).sum(), "gap": gaps.mean()}
    return summary | {"low": low, "high": high, "t": test.statistic, "p": test.pvalue}


def plot_niche(birds: pd.DataFrame) -> None:
    figure = new_figure(
        "Chinstraps sit highest in both isotopes",
        f"Blood of {len(birds)} adults, three seasons pooled",
    )
    axes = figure.subplots()
    for species, group in birds.groupby("species"):
        colour, marker = COLOURS[species], MARKERS[species]
        axes.scatter(group["d13c"], group["d15n"], s=24, c=colour, marker=marker, alpha=0.6, lw=0)
    label_species(
        axes, {"Adélie": (-26.95, 9.4), "Chinstrap": (-24.2, 8.55), "Gentoo": (-25.05, 7.75)}
    )
    axes.set(xlabel=f"{D13C} (‰)", ylabel=f"{D15N} (‰)", xlim=(-27.15, -23.55))
    save_figure(figure, "isotope_niche.png")


def plot_gaps(pairs: pd.DataFrame, table: pd.DataFrame) -> None:
    rng = np.random.default_rng(SEED)
    figure = new_figure(
        "Males tend to carry more ¹⁵N than their mates",
        "One point per nest; means with 95% intervals in black",
    )
    axes = figure.subplots()
    means = table[table["isotope"] == "d15n"].set_index("species")
    for y, species in enumerate(SPECIES):
        group, mean = pairs[pairs["species"] == species], means.loc[species]
        gaps = group["d15n_male"] - group["d15n_female"]
        jitter = y - 0.1 + rng.uniform(-0.17, 0.17, len(gaps))
        axes.scatter(
            gaps, jitter, s=24, c=COLOURS[species], marker=MARKERS[species], alpha=0.6, lw=0
        )
        axes.hlines(y + 0.24, mean["low"], mean["high"], color=INK, lw=2)
        axes.plot(mean["gap"], y + 0.24, "o", color=INK, ms=6)
    label_rows(axes, SPECIES)
    axes.axvline(0, color=MUTED, lw=1, zorder=0)
    axes.set_xlabel(f"Male − female {D15N} (‰)")
    save_figure(figure, "nitrogen_gap.png")


def plot_seasons(birds: pd.DataFrame) -> None:
    figure = new_figure(
        f"{D13C} fell in 2008, except in Chinstraps", "Season means ± one standard deviation"
    )
    axes = figure.subplots()
    for offset, species in zip((-0.025, 0, 0.025), SPECIES, strict=True):
        carbon = birds[birds["species"] == species].groupby("season")["d13c"].agg(["mean", "std"])
        look = {"color": COLOURS[species], "marker": MARKERS[species], "ms": 7, "elinewidth": 1.2}
        axes.errorbar(carbon.index + offset, carbon["mean"], carbon["std"], lw=2.2, **look)
    label_species(
        axes, {"Adélie": (2009.1, -25.9), "Chinstrap": (2009.1, -24.47), "Gentoo": (2009.1, -26.2)}
    )
    axes.set(xlabel="Breeding season", ylabel=f"{D13C} (‰)", xlim=(2006.8, 2009.55))
    axes.set_xticks([2007, 2008, 2009])
    save_figure(figure, "carbon_by_season.svg")


def main() -> None:
    birds, pairs = load_birds().dropna(subset=["d15n", "d13c"]), load_pairs()
    columns = {"n": ("bird", "size"), "d15n": ("d15n", "mean"), "d13c": ("d13c", "mean")}
    save_table(birds.groupby("species").agg(**columns).reset_index(), "isotopes_by_species")
    save_table(
        birds.groupby(["species", "season"]).agg(**columns).reset_index(), "isotopes_by_season"
    )
    gaps = pd.DataFrame(
        {"isotope": isotope, "species": species, **mate_gap(group, isotope)}
        for isotope in ("d15n", "d13c")
        for species, group in [*pairs.groupby("species"), ("All", pairs)]
    )
    save_table(gaps, "isotope_mate_gaps")
    plot_niche(birds)
    plot_gaps(pairs, gaps)
    plot_seasons(birds)


if __name__ == "__main__":
    main()
