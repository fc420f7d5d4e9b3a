"""Ask whether heavier birds have higher d15N than others of their species, sex and season."""

import numpy as np
import pandas as pd
import statsmodels.formula.api as smf
from nest_pairs import NEST, load_pairs
from penguin_data import load_birds, save_table
from plot_style import COLOURS, D15N, INK, MARKERS, new_figure, save_figure

PEERS = ["species", "sex", "season"]


def fit_slope(birds: pd.DataFrame) -> dict[str, float]:
    """Return per mil per kilogram among peers, with errors clustered by nest."""
    birds = birds.assign(peers=birds.groupby(PEERS).ngroup())
    model = smf.ols("d15n ~ kg + C(peers)", birds)
    fit = model.fit(cov_type="cluster", cov_kwds={"groups": birds.groupby(NEST).ngroup()})
    low, high = fit.conf_int().loc["kg"]
    return {
        "n": len(birds),
        "slope": fit.params["kg"],
        "low": low,
        "high": high,
        "p": fit.pvalues["kg"],
    }


def implied_slope(pairs: pd.DataFrame) -> float:
    """Return the slope that mass would need, to explain the whole gap between mates."""
    nitrogen = pairs["d15n_male"] - pairs["d15n_female"]
    kilograms = (pairs["body_mass_male"] - pairs["body_mass_female"]) / 1000
    return float(nitrogen.mean() / kilograms.mean())


def plot(birds: pd.DataFrame, slope: float, implied: float) -> None:
    figure = new_figure(
        "Among peers, heavier birds carry less ¹⁵N",
        "Each bird against the mean of its species, sex and season",
    )
    axes = figure.subplots()
    centred = birds[["kg", "d15n"]] - birds.groupby(PEERS)[["kg", "d15n"]].transform("mean")
    for species, group in centred.groupby(birds["species"]):
        look = {"c": COLOURS[species], "marker": MARKERS[species], "label": species}
        axes.scatter(group["kg"], group["d15n"], s=22, alpha=0.5, lw=0, **look)
    ends = np.array([centred["kg"].min(), centred["kg"].max()])
    for value, style, label in (
        (slope, "-", "Observed"),
        (implied, "--", "If mass\nexplained\nthe sex gap"),
    ):
        axes.plot(ends, value * ends, style, color=INK, lw=2.2 if style == "-" else 1.4)
        align = "center" if style == "-" else "bottom"
        axes.text(
            ends[1] + 0.06, value * ends[1] - 0.02, label, size=12, va=align, linespacing=1.05
        )
    axes.set(xlabel="Relative body mass (kg)", ylabel=f"Relative {D15N} (‰)", xlim=(-1, 1.4))
    axes.set_xticks([-1, -0.5, 0, 0.5, 1])
    axes.set_ylim(-1.08, 1.08)
    axes.legend(
        loc="lower left",
        bbox_to_anchor=(0, 1),
        ncols=3,
        borderpad=0,
        markerscale=1.5,
        columnspacing=1,
    )
    save_figure(figure, "nitrogen_vs_mass.png")


def main() -> None:
    birds = load_birds().dropna(subset=["sex", "d15n"]).assign(kg=lambda b: b["body_mass"] / 1000)
    pairs = load_pairs().dropna(subset=["d15n_male", "d15n_female"])
    rows = [
        {
            "species": name,
            **fit_slope(group),
            "implied": implied_slope(pairs[pairs["species"] == name]),
        }
        for name, group in birds.groupby("species")
    ]
    overall, implied = fit_slope(birds), implied_slope(pairs)
    rows.append({"species": "All", **overall, "implied": implied})
    save_table(pd.DataFrame(rows), "nitrogen_vs_mass")
    plot(birds, overall["slope"], implied)


if __name__ == "__main__":
    main()
