"""Keeps the parts of the last site, each under a digest of all that it was made from.

It holds only what was published, and nothing that is run, so CI may keep it.
"""

import hashlib
import json
import os
import shutil
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock

from labsite.integrity.checksums import sha256_of
from labsite.integrity.tools import tools_digest
from labsite.model.digests import text_digest
from labsite.model.problems import Problem, Severity
from labsite.model.records import JsonObject
from labsite.outputs.folder import Folder
from labsite.settings import cache_folder

_RECORD, _OF_THE_SITE = "part.json", "site"
_CHUNK_SIZE = 1 << 20


class DamagedPartError(Exception):
    """A kept file is not what its part lists."""


class Draft(Folder):
    """A part that is being made. Its root stands for the site's."""

    def __init__(self, folder: Path) -> None:
        super().__init__(folder / _OF_THE_SITE)
        self.beside = Folder(folder)  # For what later steps need, and the site does not.
        self.facts: JsonObject = {}
        self.problems: list[Problem] = []


@dataclass(frozen=True, slots=True)
class Part:
    folder: Path
    digests: dict[str, str]
    facts: JsonObject
    problems: list[Problem]

    def read(self, name: str) -> bytes:
        return b"".join(self._chunks(name))

    def place(self, site: Folder) -> dict[str, str]:
        """Copies its files of the site there, and gives their digests."""
        placed = {}
        for name, digest in self.digests.items():
            top, _, path = name.partition("/")
            if top == _OF_THE_SITE:
                site.write(path, self._chunks(name))
                placed[path] = digest
        return placed

    def _chunks(self, name: str) -> Iterator[bytes]:
        digest = hashlib.sha256()
        with suppress(OSError), open(os.path.join(self.folder, name), "rb") as stream:  # noqa: PTH118, PTH123
            while chunk := stream.read(_CHUNK_SIZE):
                digest.update(chunk)
                yield chunk
        if digest.hexdigest() != self.digests.get(name):
            raise DamagedPartError(name)


def made(folder: Path, make: Callable[..., None], *arguments: Any) -> Part:
    """In any process. The part counts only once its record is written."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    draft = Draft(folder)
    make(draft, *arguments)
    files = sorted(Path(top, name) for top, _, names in os.walk(folder) for name in names)
    digests = {file.relative_to(folder).as_posix(): sha256_of(file) for file in files}
    problems = list(dict.fromkeys(draft.problems))
    record = json.dumps([digests, draft.facts, list(map(asdict, problems))]).encode()
    (folder / _RECORD).write_bytes(sha256_of(record).encode() + record)
    return _part(folder, record)


class Store:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._used: set[str] = set()

    def folder_for(self, *inputs: object) -> Path:
        """Their `repr` must say all that the part depends on."""
        return self._folder / text_digest(repr((tools_digest(), inputs)))[:32]

    def has(self, folder: Path) -> bool:
        return _kept(folder) is not None

    def take(self, folder: Path) -> Part | None:
        """The part, if it was kept. Either way, its folder outlasts this build."""
        self._used.add(folder.name)
        return _kept(folder)

    def forget_the_rest(self) -> None:
        self._forget(path for path in self._folder.iterdir() if path.name not in self._used)

    def forget_all(self) -> None:
        self._forget(self._folder.iterdir())

    def _forget(self, folders: Iterable[Path]) -> None:
        for folder in list(folders):
            shutil.rmtree(folder, ignore_errors=True)


def published_cache(project_name: str) -> Path:
    """Not named by a path, which another checkout would not share."""
    return cache_folder() / "published" / text_digest(project_name)[:16]


@contextmanager
def opened_store(project_name: str) -> Iterator[Store]:
    """One build has it at a time. Any other, and one that can't write there, has its own."""
    with ExitStack() as stack:
        folder = published_cache(project_name) / "parts"
        try:
            folder.mkdir(parents=True, exist_ok=True)
            stack.enter_context(FileLock(folder.with_suffix(".lock"), timeout=0))
            tempfile.TemporaryFile(dir=folder).close()
        except OSError:
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        store = Store(folder)
        yield store
        store.forget_the_rest()


def _kept(folder: Path) -> Part | None:
    with suppress(OSError, ValueError, TypeError, KeyError, AttributeError):
        data = (folder / _RECORD).read_bytes()
        if sha256_of(data[64:]).encode() == data[:64]:
            part = _part(folder, data[64:])
            steps = (step for name in part.digests for step in name.replace("\\", "/").split("/"))
            return None if any(step in ("", "..") or ":" in step for step in steps) else part
    return None


def _part(folder: Path, record: bytes) -> Part:
    digests, facts, problems = json.loads(record)
    found = [Problem(**said | {"severity": Severity(said["severity"])}) for said in problems]
    return Part(folder, digests, facts, found)
