"""Measure how much larger males are than females, by species and trait."""

import argparse

import numpy as np
import pandas as pd
from penguin_data import SEED, SPECIES, TRAITS, load_birds, save_table
from plot_style import COLOURS, MARKERS, MUTED, label_rows, new_figure, save_figure

RESAMPLES = 10_000
SCALES = {
    "percent": "Male excess over the female mean (%)",
    "d": "Male − female (pooled standard deviations)",
}


def effects(male: np.ndarray, female: np.ndarray) -> dict[str, np.ndarray]:
    """Return the percentage excess and Cohen's d along the last axis."""
    gap = male.mean(-1) - female.mean(-1)
    squares = male.var(-1) * male.shape[-1] + female.var(-1) * female.shape[-1]
    pooled_sd = np.sqrt(squares / (male.shape[-1] + female.shape[-1] - 2))
    return {"percent": 100 * gap / female.mean(-1), "d": gap / pooled_sd}


def summarise(birds: pd.DataFrame) -> pd.DataFrame:
    rng = np.random.default_rng(SEED)
    rows = []
    for species, group in birds.groupby("species"):
        for trait in TRAITS:
            samples = [group.loc[group["sex"] == s, trait].to_numpy() for s in ("male", "female")]
            resampled = effects(*(rng.choice(x, (RESAMPLES, len(x))) for x in samples))
            row = {"species": species, "trait": trait, "n": len(group)}
            for scale, estimate in effects(*samples).items():
                low, high = np.quantile(resampled[scale], [0.025, 0.975])
                row |= {scale: estimate, f"{scale}_low": low, f"{scale}_high": high}
            rows.append(row)
    return pd.DataFrame(rows)


def plot(table: pd.DataFrame, scale: str) -> None:
    figure = new_figure(
        "Males are larger in every trait and species", "Estimates with 95% bootstrap intervals"
    )
    axes = figure.subplots()
    for offset, species in zip((-0.22, 0, 0.22), SPECIES, strict=True):
        rows, colour = table[table["species"] == species], COLOURS[species]
        y = np.arange(len(rows)) + offset
        axes.hlines(y, rows[f"{scale}_low"], rows[f"{scale}_high"], color=colour, lw=2)
        axes.plot(rows[scale], y, MARKERS[species], color=colour, ms=7, label=species)
    label_rows(axes, list(TRAITS.values()))
    axes.axvline(0, color=MUTED, lw=1)
    axes.grid(axis="x")
    axes.set_xlabel(SCALES[scale])
    axes.legend(loc="lower right", frameon=True, edgecolor="white", framealpha=1, borderaxespad=0.2)
    axes.set_xlim(right=1.05 * table[f"{scale}_high"].max() + (1 if scale == "d" else 0))
    save_figure(figure, "dimorphism.png")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scale", choices=SCALES, default="percent", help="the figure's x axis")
    scale = parser.parse_args().scale
    table = summarise(load_birds().dropna(subset="sex"))
    save_table(table, "dimorphism")
    plot(table, scale)


if __name__ == "__main__":
    main()
