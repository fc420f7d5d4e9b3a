"""One look for every figure: 1200 px wide, Okabe-Ito colours, a marker per species."""

import matplotlib as mpl
from font_source_sans_pro import font_files_ttf
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from penguin_data import SANDBOX

COLOURS = {"Adélie": "#D55E00", "Chinstrap": "#0072B2", "Gentoo": "#009E73"}
MARKERS = {"Adélie": "o", "Chinstrap": "^", "Gentoo": "s"}
INK, MUTED, FAINT = "#1F2933", "#616E7C", "#E4E7EB"
D13C, D15N = "δ¹³C", "δ¹⁵N"

STYLE = {
    "font.family": "Source Sans Pro",
    "font.size": 13,
    "text.color": INK,
    "axes.axisbelow": True,
    "axes.edgecolor": "#9AA5B1",
    "axes.labelcolor": INK,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "grid.color": FAINT,
    "legend.frameon": False,
    "legend.handletextpad": 0.1,
    "lines.solid_capstyle": "round",
    "svg.hashsalt": "penguins",
    "xtick.color": MUTED,
    "xtick.labelcolor": INK,
    "ytick.color": MUTED,
    "ytick.labelcolor": INK,
}


def new_figure(title: str, subtitle: str) -> Figure:
    """Return a figure headed by its finding and a line on how to read it."""
    for face in ("SourceSansPro", "SourceSansProSemibold"):
        font_manager.fontManager.addfont(font_files_ttf[face])
    mpl.rcParams.update(STYLE)
    figure = Figure(figsize=(6, 4.2), dpi=200, facecolor="white")
    figure.set_layout_engine("constrained", rect=(0.015, 0.01, 0.96, 0.83))
    figure.text(0.025, 0.925, title, size=16.5, weight=600)
    figure.text(0.025, 0.865, subtitle, size=12.5, color=MUTED)
    return figure


def label_species(axes: Axes, positions: dict[str, tuple[float, float]]) -> None:
    """Name each species on the plot itself, in place of a legend."""
    for species, (x, y) in positions.items():
        axes.text(x, y, species, color=COLOURS[species], size=14, weight=600, va="center")


def label_rows(axes: Axes, labels: list[str]) -> None:
    """Turn the y axis into a list of categories, first on top."""
    axes.set_yticks(range(len(labels)), labels)
    axes.set_ylim(len(labels) - 0.5, -0.5)
    axes.tick_params(axis="y", length=0)
    axes.spines["left"].set_visible(False)


def save_figure(figure: Figure, name: str) -> None:
    """Write `figures/<name>` without a date, so that a rerun gives the same bytes."""
    figure.savefig(SANDBOX / "figures" / name, metadata={"Date": None})
