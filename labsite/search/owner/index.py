"""The Whoosh index. It holds private text and pickles, so it lives in the cache only."""

import shutil
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from filelock import FileLock
from whoosh import fields, formats
from whoosh.analysis import SpaceSeparatedTokenizer
from whoosh.filedb.filestore import FileStorage, RamStorage

from labsite.model.digests import text_digest
from labsite.search.records import Record, frequencies, oldest_first, running_parts
from labsite.version import VERSION

Sessions = Mapping[str, Sequence[Record]]

_ANALYSIS = "3"  # Raise it when the same record would give other terms.
_Result = TypeVar("_Result")


class WhooshIndex:
    """Whoosh stores the postings. Its own scoring counts deleted records and rounds lengths."""

    def __init__(self, reader: Any, sessions: Sessions) -> None:
        self._reader = reader
        self.records = oldest_first(record for own in sessions.values() for record in own)
        self.lengths = [0] * len(self.records)
        numbers = {record.key: number for number, record in enumerate(self.records)}
        self._numbers = {}
        for document, stored in reader.iter_docs():
            number = numbers[sessions[stored["session"]][stored["position"]].key]
            self._numbers[document], self.lengths[number] = number, stored["length"]
        self._postings = cache(self._read_postings)

    def postings(self, term: str) -> Mapping[int, int]:
        return self._postings(term)

    def starting_with(self, prefix: str) -> Iterable[str]:
        return (term.decode() for term in self._reader.expand_prefix("text", prefix))

    def texts(self, number: int) -> Mapping[str, str]:
        return self.records[number].texts

    def has_phrase(self, number: int, parts: Sequence[str]) -> bool:
        return (
            f" {' '.join(parts)} " in f" {' '.join(running_parts(self.records[number].fields()))} "
        )

    def _read_postings(self, term: str) -> dict[int, int]:
        found = {}
        if ("text", term) in self._reader:
            matcher = self._reader.postings("text", term)
            while matcher.is_active():
                found[self._numbers[matcher.id()]] = round(matcher.weight())
                matcher.next()
        return found


def update_index(folder: Path, sessions: Sessions) -> None:
    _in_cache(folder, lambda index: _refresh(index, sessions), otherwise=lambda: None)


def consult(folder: Path, sessions: Sessions, ask: Callable[[WhooshIndex], _Result]) -> _Result:
    """Bring the index up to date, and ask it while no other process can change it."""

    def refreshed(index: Any) -> _Result:
        _refresh(index, sessions)
        with index.reader() as reader:
            return ask(WhooshIndex(reader, sessions))

    # Without a cache that can be written, search is only slower.
    return _in_cache(folder, refreshed, lambda: refreshed(RamStorage().create_index(_schema())))


def _in_cache(
    folder: Path, use: Callable[[Any], _Result], otherwise: Callable[[], _Result]
) -> _Result:
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with FileLock(folder / "lock"):
            try:
                return use(_stored(folder / "whoosh"))
            except Exception:  # Damaged pickles raise anything.
                shutil.rmtree(folder / "whoosh", ignore_errors=True)
                return use(_stored(folder / "whoosh"))
    except OSError:
        return otherwise()


def _schema() -> Any:
    # Were it not scorable, Whoosh would look for a file of lengths once for every posting.
    text = fields.FieldType(formats.Frequency(), SpaceSeparatedTokenizer(), scorable=True)
    stored = dict.fromkeys(("session", "position", "length"), fields.STORED)
    return fields.Schema(version=fields.ID(stored=True), text=text, **stored)


def _stored(folder: Path) -> Any:
    storage = FileStorage(str(folder), supports_mmap=False).create()
    return storage.open_index() if storage.index_exists() else storage.create_index(_schema())


def _refresh(index: Any, sessions: Sessions) -> None:
    """Each document carries the version of its session, so only changed sessions are redone."""
    versions = {
        text_digest(" ".join([VERSION, _ANALYSIS, name, *(r.digest for r in records)])): name
        for name, records in sessions.items()
        if records
    }
    with index.reader() as reader:
        indexed = {stored["version"] for _, stored in reader.iter_docs()}
    if indexed == versions.keys():
        return
    with index.writer(limitmb=256, compound=False) as writer:
        for version in indexed - versions.keys():
            writer.delete_by_term("version", version)
        for version, session_id in versions.items():
            for position, record in enumerate(() if version in indexed else sessions[session_id]):
                counts, length = frequencies(record.fields())
                place = {"session": session_id, "position": position, "length": length}
                writer.add_document(version=version, text=list(counts.elements()), **place)
