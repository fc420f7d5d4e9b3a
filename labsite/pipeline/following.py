"""Follows a notebook as it is written, reading again only what changed."""

import os
import threading
from collections.abc import Iterator
from pathlib import Path

from labsite.pipeline.loading import Source, read_source
from labsite.sources.kady.layout import Layout
from labsite.sources.labnote.discovery import labbook_places
from labsite.sources.memo import Memo, Stamp, stamp


class Follower:
    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self._memo = Memo()
        self._lock = threading.Lock()
        self._source: Source | None = None
        self._records: dict[str, Stamp] = {}
        self._chats: dict[str, Stamp] = {}

    def source(self, *, look_at_files: bool = True) -> Source:
        """The same object as last time, if nothing has changed."""
        with self._lock:
            records, source = dict(self._record_stamps()), self._source
            if (
                source
                and records == self._records
                and not (look_at_files and self._files_changed(source))
            ):
                return source
            chats = self._chat_stamps()
            self._source = read_source(self.layout, self._memo)
            self._records, self._chats = records, chats
            return self._source

    def _record_stamps(self) -> Iterator[tuple[str, Stamp]]:
        yield from _stamps_in(self.layout.notebook)
        yield from _stamps_in(self.layout.notebook / "plans")  # A new event changes its folder's.

    def _chat_stamps(self) -> dict[str, Stamp]:
        """With those of the project's name, and of its labbooks."""
        others = (str(self.layout.home / "project.json"), *labbook_places(self.layout.root))
        chats = dict(_stamps_in(self.layout.sandbox / ".pi" / "sessions"))
        return chats | {path: stamp(path) for path in others}

    def _files_changed(self, source: Source) -> bool:
        looked_at = source.sandbox.stamps.copy()
        return self._chats != self._chat_stamps() or any(
            stamp(p) != was for p, was in looked_at.items()
        )


def _stamps_in(folder: Path) -> Iterator[tuple[str, Stamp]]:
    try:
        names = [found.path for found in os.scandir(folder) if not found.name.startswith(".")]
    except OSError:
        return
    yield from ((name, stamp(name)) for name in names)
