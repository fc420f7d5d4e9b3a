"""The results, as a Markdown table."""

import platform
import re
from contextlib import suppress
from pathlib import Path
from statistics import median
from typing import NamedTuple

import psutil
from timing import Run

HEADER = "| Measure | labsite | Against | Ratio (range) | Must | Aim |\n|---|---|---|---|---|---|"
_MIB = 2**20


class Goal(NamedTuple):
    ratio: float
    mebibytes: int | None = None


class Row(NamedTuple):
    name: str
    ours: list[Run]
    theirs: list[Run]
    must: Goal | None = None
    aim: Goal | None = None

    def markdown(self) -> str:
        ratios = [a.seconds / b.seconds for a, b in zip(self.ours, self.theirs, strict=True)]
        ratio = median(ratios)
        cells = [
            self.name,
            *(_figures(runs) for runs in (self.ours, self.theirs)),
            f"**{ratio:.3g}×** ({min(ratios):.3g}–{max(ratios):.3g})",
            *(_verdict(goal, ratio, _peak(self.ours)) for goal in (self.must, self.aim)),
        ]
        return f"| {' | '.join(cells)} |"


def hardware() -> str:
    processor = platform.processor() or platform.machine()
    with suppress(OSError, IndexError):
        processor = re.findall(r"model name\s*: (.+)", Path("/proc/cpuinfo").read_text())[0]
    return (
        f"{processor}, {psutil.cpu_count()} logical cores ({psutil.cpu_count(logical=False)}"
        f" physical), {psutil.virtual_memory().total / 2**30:.0f} GiB, {platform.system()},"
        f" Python {platform.python_version()}"
    )


def _figures(runs: list[Run]) -> str:
    return f"{median(run.seconds for run in runs):.2f} s, {_peak(runs):.0f} MiB"


def _peak(runs: list[Run]) -> float:
    return max(run.memory for run in runs) / _MIB


def _verdict(goal: Goal | None, ratio: float, peak: float) -> str:
    if goal is None:
        return ""
    limits = [(f"{goal.ratio:g}×", ratio <= goal.ratio)]
    if goal.mebibytes:
        limits.append((f"{goal.mebibytes} MiB", peak < goal.mebibytes))
    return "; ".join(f"{limit}: {'met' if is_met else '**missed**'}" for limit, is_met in limits)
