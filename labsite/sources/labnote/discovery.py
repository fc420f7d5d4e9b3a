"""Finds the experiments that have a labbook."""

import os
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from labsite.sources.memo import Stamp, stamp

MAX_DEPTH = 8

_NEVER_SEARCHED = ("node_modules", "__pycache__", "site-packages")


def has_labbook(folder: Path) -> bool:
    """Another tool has a folder of that name too."""
    book = folder / "labbook"
    return os.path.isfile(book / "config.md") or any(book.glob("entries/E[0-9]*.md"))  # noqa: PTH113


def find_labbooks(root: Path, stamps: dict[str, Stamp]) -> dict[str, Path]:
    """Their folders by id. `stamps` gets each folder that was searched."""
    ids: dict[str, Path] = {}
    seen: Counter[str] = Counter()
    for folder in sorted(_below(root, 0, stamps), key=lambda path: (len(path.parts), path)):
        seen[folder.name] += 1
        is_first = seen[folder.name] == 1
        ids[folder.name if is_first else ":".join((".", *folder.relative_to(root).parts))] = folder
    return ids


def _below(folder: Path, depth: int, stamps: dict[str, Stamp]) -> Iterator[Path]:
    state = stamp(folder)
    try:
        with os.scandir(folder) as found:
            names = {item.name: item.is_dir(follow_symlinks=False) for item in found}
    except OSError:
        return
    is_a_site = "manifest.json" in names and (folder / "assets" / "labsite").is_dir()
    if depth and (is_a_site or "pyvenv.cfg" in names or "conda-meta" in names):
        return
    stamps[str(folder)] = state
    if names.get("labbook") and has_labbook(folder):
        yield folder
    for name, is_folder in names.items() if depth < MAX_DEPTH else ():
        if is_folder and not name.startswith(".") and name not in _NEVER_SEARCHED:
            yield from _below(folder / name, depth + 1, stamps)
