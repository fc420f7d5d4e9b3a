"""Writes files below one folder, by their paths in the site."""

import hashlib
from collections.abc import Iterable
from pathlib import Path


class Folder:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.digests: dict[str, str] = {}  # Of what was given to `write` whole.

    def place(self, path: str) -> Path:
        """Where a file goes, with its parent folders made."""
        target = self.root / path
        target.parent.mkdir(parents=True, exist_ok=True)
        return target

    def write(self, path: str, data: bytes | Iterable[bytes]) -> None:
        if isinstance(data, bytes):
            self.digests[path], data = hashlib.sha256(data).hexdigest(), [data]
        try:
            stream = open(f"{self.root}/{path}", "wb")  # noqa: PTH123, SIM115
        except FileNotFoundError:
            stream = self.place(path).open("wb")
        with stream:
            stream.writelines(data)
