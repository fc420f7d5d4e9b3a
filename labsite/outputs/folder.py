"""Writes files below one folder, by their paths in the site."""

from collections.abc import Iterable
from pathlib import Path


class Folder:
    def __init__(self, root: Path) -> None:
        self.root = root

    def place(self, path: str) -> Path:
        """Where a file goes, with its parent folders made."""
        target = self.root / path
        target.parent.mkdir(parents=True, exist_ok=True)
        return target

    def write(self, path: str, data: bytes | Iterable[bytes]) -> None:
        with self.place(path).open("wb") as stream:
            stream.writelines([data] if isinstance(data, bytes) else data)
