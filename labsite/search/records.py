"""What is searched: entries, the user's notes, and the events of valid plan journals."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from labsite.model.annotations import user_notes
from labsite.model.notebook import Notebook, Session
from labsite.model.plans import PlanEvent
from labsite.model.records import USER_ROLE, Entry, RecordKey, RecordKind

FIELD_WEIGHTS = {
    "title": 3,
    "tags": 2,
    "body": 1,
    "scope": 1,
    "revisitWhen": 1,
    "limitations": 1,
    "proposal": 1,
    "artifacts": 1,
    "code": 1,
}
_EVENT_TEXT = ("revisionReason", "field", "planned", "actual", "reason")


@dataclass(frozen=True, slots=True)
class Record:
    key: RecordKey
    digest: str
    type: str
    timestamp: float | None
    role: str
    texts: dict[str, str]  # By the names in FIELD_WEIGHTS.
    status: str = "active"
    replaced_by: RecordKey | None = None
    entry: Entry | None = None

    @property
    def outcome(self) -> str | None:
        return self.entry.outcome if self.entry else None


def records_by_session(notebook: Notebook) -> dict[str, list[Record]]:
    return {session.id: list(_records(session, notebook)) for session in notebook.sessions}


def _records(session: Session, notebook: Notebook) -> Iterator[Record]:
    for entry in (*session.entries, *user_notes(session.id, session.annotations)):
        amendment = notebook.thread(entry).superseded_by
        texts = {
            "title": entry.title,
            "tags": ", ".join(entry.tags),
            "body": entry.body,
            "scope": entry.scope,
            "revisitWhen": entry.revisit_when,
            "limitations": "\n".join(entry.limitations),
            "proposal": "\n".join(_strings(entry.drafts)),
            "artifacts": "\n".join(entry.artifacts),
            "code": entry.code.source if entry.code else "",
        }
        yield Record(
            key=entry.key,
            digest=entry.digest,
            type="user-note" if entry.key.kind is RecordKind.USER_NOTE else entry.known_type,
            timestamp=entry.timestamp,
            role=entry.role,
            texts=texts,
            status="superseded" if amendment else "active",
            replaced_by=amendment,
            entry=entry,
        )
    for plan in session.plans:
        yield from map(_event_record, plan.events)


def _event_record(event: PlanEvent) -> Record:
    body = _strings([event.plan, *(event.row.get(name) for name in _EVENT_TEXT)])
    return Record(
        key=event.key,
        digest=event.digest,
        type="plan" if event.is_freeze else "deviation",
        timestamp=event.timestamp,
        role=USER_ROLE,
        texts={"title": event.title, "body": "\n".join(body)},
        status=event.status,
        replaced_by=event.replaced_by,
    )


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _strings(item)
