"""Writes so that a crash, or another writer, costs nothing that was there."""

import os
import secrets
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from labsite.errors import LabsiteError
from labsite.model.copies import SIDE_FILE
from labsite.model.records import SESSION_ID
from labsite.sources.kady.layout import Layout

_LONGEST_SESSION_ID = 200
_SECONDS_TO_WAIT = 60


def check_writable(layout: Layout, session_id: str) -> None:
    if layout.is_export or (layout.notebook / SIDE_FILE).exists():
        raise LabsiteError(
            "this is an export, and can only be read. Write to the original notebook."
        )
    if not SESSION_ID.fullmatch(session_id) or len(session_id) > _LONGEST_SESSION_ID:
        raise LabsiteError(
            f'"{session_id}" can\'t be a session\'s id. Use letters, digits, ".", "_" and "-",'
            " starting with a letter or a digit."
        )


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Among labsite's writers; Kady takes no lock. The system frees it when its holder dies."""
    folder.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(folder / ".labsite.lock", timeout=_SECONDS_TO_WAIT):
            yield
    except Timeout as error:
        raise LabsiteError(
            f"another labsite has been writing to {folder} for {_SECONDS_TO_WAIT} seconds."
            " Is it suspended? Nothing was written; try again."
        ) from error


def append_line(path: Path, line: str) -> None:
    """In one write, and on a line of its own even if the last one was torn."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a+b", buffering=0) as stream:
        size = stream.seek(0, os.SEEK_END)
        stream.seek(max(size - 1, 0))
        data = (b"" if stream.read(1) in (b"", b"\n") else b"\n") + f"{line}\n".encode()
        if stream.write(data) != len(data):
            raise LabsiteError(f"{path}: the row was only partly written. Is the disk full?")
        os.fsync(stream.fileno())


def replace_file(
    path: Path, data: bytes, is_still_wanted: Callable[[], bool] = lambda: True
) -> bool:
    """In one step. `is_still_wanted` is asked at the last moment."""
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".labsite-{secrets.token_hex(6)}.tmp")
    try:
        with scratch.open("xb") as stream:
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())
        if path.exists():
            shutil.copymode(path, scratch)
        if is_wanted := is_still_wanted():
            scratch.replace(path)
        return is_wanted
    finally:
        scratch.unlink(missing_ok=True)
