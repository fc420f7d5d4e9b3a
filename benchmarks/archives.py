"""Peak memory and time of a project's PDF at 5,000 entries, and of a zip with a 5 GB file."""

import json
import os
import sys
from pathlib import Path

from notebooks import write_notebook
from sites import run_in_folder
from timing import timed


def measure(name: str, source: Path, target: Path) -> None:
    run = timed([sys.executable, "-m", "labsite", "export", source, "-o", target], target.parent)
    peak, size = run.memory / 1e6, target.stat().st_size / 1e6
    print(f"{name}: {run.seconds:.0f} s, peak {peak:.0f} MB, file {size:.1f} MB", flush=True)


def with_one_file(sandbox: Path, size: int) -> Path:
    (sandbox / ".kady" / "notebook").mkdir(parents=True)
    row = {"id": "a", "timestamp": 1, "type": "note", "title": "A", "artifacts": ["data.bin"]}
    (sandbox / ".kady" / "notebook" / "s.jsonl").write_text(json.dumps(row))
    (sandbox / "data.bin").touch()
    os.truncate(sandbox / "data.bin", size)
    return sandbox


def main(folder: Path) -> None:
    for sessions, entries in ((100, 50), (1, 5000)):
        sandbox = folder / f"{sessions}x{entries}"
        write_notebook(sandbox, sessions, entries)
        measure(f"PDF, {sandbox.name}", sandbox, folder / f"{sandbox.name}.pdf")
    for size in (5 * 10**6, 5 * 10**9):
        sandbox = with_one_file(folder / str(size), size)
        measure(f"Zip, one file of {size / 1e6:.0f} MB", sandbox, folder / f"{size}.zip")


if __name__ == "__main__":
    run_in_folder(main)
