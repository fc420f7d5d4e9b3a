"""Builds beside the output folder and swaps, so that the last good site is always whole."""

import ctypes
import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from labsite.errors import LabsiteError
from labsite.outputs.manifest import is_labsite_folder

# File managers leave these in a folder that looks empty, and so does a fresh clone.
_IGNORABLE = {".DS_Store", "Thumbs.db", "desktop.ini", ".git"}
_AT_FDCWD = -100
_EXCHANGE = 2  # RENAME_EXCHANGE on Linux, and RENAME_SWAP on macOS.


def refuse_if_holding(output: Path, source: Path) -> None:
    # Not by name, which may differ in case.
    if output.exists() and any(map(output.samefile, (source, *source.parents))):
        raise LabsiteError(
            f"{output} holds the notebook, and a build replaces all that its folder holds."
            " Choose another output folder."
        )


def check_output(output: Path, source: Path) -> None:
    refuse_if_holding(output, source)
    if not output.exists():
        return
    if not output.is_dir():
        raise LabsiteError(f"{output} is a file. Name a folder for the site.")
    if {path.name for path in output.iterdir()} - _IGNORABLE and not is_labsite_folder(output):
        raise LabsiteError(
            f"{output} is not empty, and labsite did not make it. Choose a new or empty folder."
        )
    if os.path.ismount(output) or Path.cwd().is_relative_to(output):
        raise LabsiteError(
            f"{output} is a mount point or holds the current folder, so it can't be replaced as"
            " a whole. Name a folder inside it, or build from elsewhere."
        )


@contextmanager
def staged(output: Path) -> Iterator[Path]:
    """Yield an empty folder, which takes the output's place if the block succeeds."""
    output.parent.mkdir(parents=True, exist_ok=True)
    stage, previous, lock = (
        output.with_name(f".{output.name}.labsite-{role}") for role in ("new", "old", "lock")
    )
    with FileLock(lock):
        try:
            _tidy(output, stage, previous)
            stage.mkdir()
            yield stage
            _swap(stage, output, previous)
        finally:
            _tidy(output, stage, previous)
            with suppress(OSError):  # Windows can't delete it while it is held.
                lock.unlink()


def _swap(stage: Path, output: Path, previous: Path) -> None:
    if not output.exists():
        stage.rename(output)
    elif not _exchange(stage, output):
        output.rename(previous)
        stage.rename(output)


def _exchange(first: Path, second: Path) -> bool:
    """Swap two folders in one step, where the system and the file system can."""
    if sys.platform == "win32":
        return False
    library, a, b = ctypes.CDLL(None), os.fsencode(first), os.fsencode(second)
    if hasattr(library, "renameat2"):
        return bool(library.renameat2(_AT_FDCWD, a, _AT_FDCWD, b, _EXCHANGE) == 0)
    return hasattr(library, "renamex_np") and library.renamex_np(a, b, _EXCHANGE) == 0


def _tidy(output: Path, stage: Path, previous: Path) -> None:
    """Finish or undo a swap, this build's or a killed one's."""
    if previous.exists() and not output.exists():
        previous.rename(output)
    for leftover in (stage, previous):
        # A site folder may be a checkout of the branch that is deployed.
        if (leftover / ".git").exists() and output.exists() and not (output / ".git").exists():
            (leftover / ".git").rename(output / ".git")
        if leftover.exists():
            shutil.rmtree(leftover)
