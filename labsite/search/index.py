"""The Whoosh index. It holds private text and pickles, so it lives in the cache only."""

import shutil
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import Any

from filelock import FileLock
from whoosh import fields, formats, query, scoring
from whoosh.analysis import SpaceSeparatedTokenizer
from whoosh.filedb.filestore import FileStorage, RamStorage

from labsite.model.digests import text_digest
from labsite.search.analysis import terms
from labsite.search.records import FIELD_WEIGHTS, Record
from labsite.version import VERSION

Sessions = Mapping[str, Sequence[Record]]


def update_index(folder: Path, sessions: Sessions) -> None:
    scored(folder, sessions, ())


def scored(folder: Path, sessions: Sessions, wanted: Collection[str]) -> list[tuple[float, Record]]:
    """Bring the index up to date, then score every record that has one of the terms."""
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with FileLock(folder / "lock"):
            try:
                return _search(_stored(folder / "whoosh"), sessions, wanted)
            except Exception:  # Damaged pickles raise anything.
                shutil.rmtree(folder / "whoosh", ignore_errors=True)
                return _search(_stored(folder / "whoosh"), sessions, wanted)
    except OSError:  # Without a cache that can be written, search is only slower.
        return _search(RamStorage().create_index(_schema()), sessions, wanted) if wanted else []


def _schema() -> Any:
    text = fields.FieldType(formats.Frequency(), SpaceSeparatedTokenizer(), scorable=True)
    return fields.Schema(
        version=fields.ID(stored=True), session=fields.STORED, position=fields.STORED, text=text
    )


def _stored(folder: Path) -> Any:
    storage = FileStorage(str(folder), supports_mmap=False).create()
    return storage.open_index() if storage.index_exists() else storage.create_index(_schema())


def _search(index: Any, sessions: Sessions, wanted: Collection[str]) -> list[tuple[float, Record]]:
    _refresh(index, sessions)
    with index.searcher(weighting=scoring.BM25F(K1=2.0)) as searcher:
        found = searcher.search(query.Or([query.Term("text", t) for t in wanted]), limit=None)
        return [(hit.score, sessions[hit["session"]][hit["position"]]) for hit in found]


def _refresh(index: Any, sessions: Sessions) -> None:
    """Each document carries the version of its session, so only changed sessions are redone."""
    versions = {
        text_digest(" ".join([VERSION, session_id, *(r.digest for r in records)])): session_id
        for session_id, records in sessions.items()
        if records
    }
    with index.reader() as reader:
        indexed = {stored["version"] for stored in reader.all_stored_fields()}
    if indexed == versions.keys():
        return
    with index.writer(limitmb=256, compound=False) as writer:
        for version in indexed - versions.keys():
            writer.delete_by_term("version", version)
        for version, session_id in versions.items():
            for position, record in enumerate(() if version in indexed else sessions[session_id]):
                writer.add_document(
                    version=version, session=session_id, position=position, text=_weighted(record)
                )


def _weighted(record: Record) -> list[str]:
    return [
        term for name, text in record.texts.items() for term in terms(text) * FIELD_WEIGHTS[name]
    ]
