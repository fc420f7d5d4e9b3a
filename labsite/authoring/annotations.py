"""Edits a session's sidecar. The agent's log is never touched."""

import json
import time
import uuid
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from labsite.authoring.files import check_writable, locked, replace_file
from labsite.errors import LabsiteError, unknown_session
from labsite.model.digests import readable_json
from labsite.model.records import SIDECAR_SUFFIX, JsonObject, without_unset
from labsite.model.text import did_you_mean
from labsite.sources.json_files import TextFiles
from labsite.sources.kady.layout import Layout, session_ids
from labsite.sources.kady.logs import read_log
from labsite.sources.memo import Memo

_MOST_TRIES = 20

_Edit = Callable[[list[Any]], list[Any]]


class Sidecar:
    """Each method that adds an annotation gives its id."""

    def __init__(self, layout: Layout, session_id: str) -> None:
        check_writable(layout, session_id)
        self._layout = layout
        self._session_id = session_id
        self._path = layout.notebook / f"{session_id}{SIDECAR_SUFFIX}"

    def pin(self, entry_id: str) -> str:
        self._check_target(entry_id)
        pin = _new("pin", entryId=entry_id)
        rows = self._edit(lambda rows: rows if _pins(rows, entry_id) else [*rows, pin])
        return str(_pins(rows, entry_id)[0].get("id"))

    def unpin(self, entry_id: str) -> None:
        if not _pins(self._rows(), entry_id):  # A pin whose entry is gone can still be taken out.
            self._check_target(entry_id)
        self._edit(lambda rows: [row for row in rows if not _pins([row], entry_id)])

    def comment(self, entry_id: str, body: str) -> str:
        self._check_target(entry_id)
        return self._add(_new("comment", entryId=entry_id, body=_said(body, "comment")))

    def note(self, body: str, title: str = "") -> str:
        return self._add(_new("note", title=title.strip(), body=_said(body, "note")))

    def delete(self, annotation_id: str) -> None:
        named = [row for row in self._rows() if row.get("id") == annotation_id]
        if any(row != named[0] for row in named):
            raise LabsiteError(
                f'{self._path}: several annotations have the id "{annotation_id}", so none was'
                " deleted. Give each its own."
            )
        if not named:
            raise LabsiteError(
                f'the session "{self._session_id}" has no annotation "{annotation_id}".'
            )
        self._edit(
            lambda rows: [
                r for r in rows if not (isinstance(r, dict) and r.get("id") == annotation_id)
            ]
        )

    def _add(self, annotation: JsonObject) -> str:
        self._edit(lambda rows: [*rows, annotation])
        return str(annotation["id"])

    def _check_target(self, entry_id: str) -> None:
        known = session_ids(self._layout.notebook)
        if self._session_id not in known:
            raise unknown_session(self._session_id, known)
        path = self._layout.notebook / f"{self._session_id}.jsonl"
        ids = [entry.id for entry in read_log(path, self._session_id, TextFiles(), Memo()).entries]
        ids += [str(row.get("id")) for row in self._rows() if row.get("kind") == "note"]
        if entry_id not in ids:
            hint = did_you_mean(entry_id, ids)
            raise LabsiteError(f'the session "{self._session_id}" has no entry "{entry_id}".{hint}')

    def _rows(self) -> list[JsonObject]:
        return [
            row for row in _parsed(self._path, self._text())["annotations"] if isinstance(row, dict)
        ]

    def _text(self) -> str:
        text = TextFiles().read(self._path) if self._path.exists() else ""
        if text is None:
            raise LabsiteError(f"{self._path} can't be read. Check its permissions.")
        return text

    def _still_has(self, text: str) -> bool:
        return self._text() == text

    def _edit(self, edit: _Edit) -> list[Any]:
        with locked(self._layout.notebook):
            for _ in range(_MOST_TRIES):
                text = self._text()
                sidecar = _parsed(self._path, text)
                rows = edit(sidecar["annotations"])
                data = readable_json(sidecar | {"annotations": rows}).encode()
                # Kady takes no lock, and may have replaced it meanwhile.
                is_unchanged = partial(self._still_has, text)
                if rows == sidecar["annotations"] or replace_file(self._path, data, is_unchanged):
                    return rows
        raise LabsiteError(f"{self._path} keeps changing, so nothing was written. Try again.")


def _new(kind: str, **fields: str) -> JsonObject:
    stamp = {"createdAt": time.time_ns() // 10**6}
    return {"id": str(uuid.uuid4()), "kind": kind, **without_unset(**fields), **stamp}


def _said(body: str, kind: str) -> str:
    if not body.strip():
        raise LabsiteError(f"a {kind} needs some text.")
    return body.rstrip()


def _pins(rows: list[Any], entry_id: str) -> list[JsonObject]:
    found = (row for row in rows if isinstance(row, dict))
    return [row for row in found if row.get("kind") == "pin" and row.get("entryId") == entry_id]


def _parsed(path: Path, text: str) -> JsonObject:
    """What can't be understood in full is never written over."""

    def refusal(line: int, cause: str) -> LabsiteError:
        return LabsiteError(
            f"{path}:{line}: {cause}, so it was left as it is. Repair it, and try again."
        )

    try:
        sidecar = json.loads(text.strip() and text or "{}")
        json.dumps(sidecar, allow_nan=False)  # Python would write back what Kady can't read.
    except (ValueError, RecursionError) as error:
        raise refusal(getattr(error, "lineno", 1), "this is not valid JSON") from error
    match sidecar:
        case list(rows):
            return {"version": 1, "annotations": rows}
        case {"annotations": list(), **rest} if rest.get("version", 1) == 1:
            return {"version": 1, **sidecar}
        case dict() if not sidecar:
            return {"version": 1, "annotations": []}
    raise refusal(1, 'this is not version 1 of a sidecar, with a list of "annotations"')
