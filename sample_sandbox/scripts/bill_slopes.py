"""Regress bill depth on bill length: pooled, by species, or by species and sex."""

import argparse

import numpy as np
import pandas as pd
import statsmodels.formula.api as smf
from matplotlib.axes import Axes
from penguin_data import SPECIES, load_birds, save_table
from plot_style import COLOURS, INK, MARKERS, MUTED, label_species, new_figure, save_figure


def fit_slope(birds: pd.DataFrame, formula: str = "bill_depth ~ bill_length") -> dict[str, float]:
    """Return millimetres of depth per millimetre of length, with a 95% interval."""
    fit = smf.ols(formula, birds).fit()
    low, high = fit.conf_int().loc["bill_length"]
    slope, p = fit.params["bill_length"], fit.pvalues["bill_length"]
    return {"n": int(fit.nobs), "slope": slope, "low": low, "high": high, "p": p}


def draw_fit(axes: Axes, birds: pd.DataFrame, colour: str, style: str = "-") -> None:
    line = np.polyfit(birds["bill_length"], birds["bill_depth"], 1)
    ends = birds["bill_length"].agg(["min", "max"])
    axes.plot(ends, np.polyval(line, ends), style, color=colour, lw=2.4 if style == "-" else 1.4)
    axes.set(xlabel="Bill length (mm)", ylabel="Bill depth (mm)", xlim=(31, 61), ylim=(12.5, 22.3))


def pooled(birds: pd.DataFrame) -> None:
    save_table(pd.DataFrame([fit_slope(birds)]), "bill_slope_pooled")
    figure = new_figure(
        "Pooled, longer bills look shallower", f"{len(birds)} adults and one least-squares line"
    )
    axes = figure.subplots()
    axes.scatter(birds["bill_length"], birds["bill_depth"], s=22, c=MUTED, alpha=0.5, lw=0)
    draw_fit(axes, birds, INK)
    save_figure(figure, "bill_pooled.png")


def by_species(birds: pd.DataFrame) -> None:
    rows = [{"species": name, **fit_slope(group)} for name, group in birds.groupby("species")]
    save_table(pd.DataFrame(rows), "bill_slopes_by_species")
    figure = new_figure(
        "Within each species, longer bills are deeper",
        "The same birds by species; the dashed line is the pooled fit",
    )
    axes = figure.subplots()
    draw_fit(axes, birds, MUTED, "--")
    for species in SPECIES:
        group, colour = birds[birds["species"] == species], COLOURS[species]
        x, y = group["bill_length"], group["bill_depth"]
        axes.scatter(x, y, s=22, c=colour, marker=MARKERS[species], alpha=0.5, lw=0)
        draw_fit(axes, group, colour)
    label_species(axes, {"Adélie": (31.7, 20.4), "Chinstrap": (54.5, 21.6), "Gentoo": (52, 14.3)})
    save_figure(figure, "bill_by_species.png")


def by_sex(birds: pd.DataFrame) -> None:
    rows = [
        {"species": name, **fit_slope(group, "bill_depth ~ bill_length + sex")}
        for name, group in birds.dropna(subset="sex").groupby("species")
    ]
    save_table(pd.DataFrame(rows), "bill_slopes_given_sex")


def main() -> None:
    levels = {"pooled": pooled, "species": by_species, "sex": by_sex}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("level", choices=levels)
    levels[parser.parse_args().level](load_birds().dropna(subset=["bill_length", "bill_depth"]))


if __name__ == "__main__":
    main()
