"""Remembers what was read from files that have not changed, for a process that reads again."""

import os
from collections.abc import Callable, Hashable
from pathlib import Path
from typing import Any, TypeVar, cast

from labsite.sources.json_files import TextFiles

Stamp = tuple[int, int, int, int] | None

_Value = TypeVar("_Value")


def stamp(path: Path | str) -> Stamp:
    try:
        return stamp_of(os.stat(path))  # noqa: PTH116
    except (OSError, ValueError):
        return None


def stamp_of(found: os.stat_result) -> Stamp:
    return found.st_mtime_ns, found.st_ctime_ns, found.st_size, found.st_ino


class Memo:
    def __init__(self) -> None:
        self._known: dict[Hashable, tuple[Hashable, Any]] = {}

    def get(self, key: Hashable, state: Hashable, read: Callable[[], _Value]) -> _Value:
        """`state` must be taken before reading, so that a change meanwhile shows next time."""
        known = self._known.get(key)
        if known is None or known[0] != state:
            known = self._known[key] = (state, read())
        return cast(_Value, known[1])

    def clear(self) -> None:
        self._known.clear()

    def last(self, key: Hashable) -> Any:
        return self._known.get(key, (None, None))[1]

    def keep(self, key: Hashable, value: object) -> None:
        """For a reader that itself tells whether `last` still holds."""
        self._known[key] = (None, value)

    def reading(
        self, key: Hashable, state: Hashable, files: TextFiles, read: Callable[[TextFiles], _Value]
    ) -> _Value:
        """The same, for a reader whose problems and tally must be given each time."""

        def read_apart() -> tuple[_Value, TextFiles]:
            own = TextFiles()
            return read(own), own

        value, own = self.get(key, state, read_apart)
        files.add(own)
        return value
