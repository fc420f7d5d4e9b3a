"""The records of a notebook, as they were written."""

import re
from dataclasses import dataclass, field
from enum import StrEnum
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from labsite.model.labnote.standing import Experiment

JsonObject = dict[str, Any]

ENTRY_TYPES = ("hypothesis", "method", "observation", "decision", "note")
EXPERIMENT_TYPE = "experiment"  # A labbook's card.
OUTCOMES = ("signal", "null", "inconclusive", "technical-failure")
LEAD_ROLE = "agent"
USER_ROLE = "you"
SESSION_ID = re.compile(r"[A-Za-z0-9][A-Za-z0-9._-]*")
SIDECAR_SUFFIX = ".annotations.json"


def without_unset(**fields: object) -> JsonObject:
    return {name: value for name, value in fields.items() if value}


class RecordKind(StrEnum):
    ENTRY = "notebook"
    USER_NOTE = "user-note"
    PLAN_EVENT = "plan-event"
    LABNOTE = "labnote"


class Relation(StrEnum):
    SUPPORTS = "supports"
    CHALLENGES = "challenges"
    INCONCLUSIVE = "inconclusive"
    CONTEXT = "context"
    AMENDS = "amends"


class RecordKey(NamedTuple):  # Not a dataclass, whose hash is ten times slower.
    """A record's identity. Ids are unique within a session only, and not always there."""

    session_id: str
    entry_id: str
    kind: RecordKind = RecordKind.ENTRY
    event_id: str | None = None
    occurrence: int = 1

    @property
    def file_name(self) -> str:
        """Of an entry, a note or a labbook's card."""
        if self.kind is RecordKind.LABNOTE:
            return f"{self.session_id}/{self.entry_id}.md"
        return self.session_id + (".jsonl" if self.kind is RecordKind.ENTRY else SIDECAR_SUFFIX)

    def as_source(self) -> JsonObject:
        source = {"kind": str(self.kind), "sessionId": self.session_id, "entryId": self.entry_id}
        return source if self.event_id is None else source | {"eventId": self.event_id}

    def as_record(self) -> JsonObject:
        later = {"occurrence": self.occurrence} if self.occurrence > 1 else {}
        return {"source": self.as_source(), **later}


# Stands for the far end of a link, when that is not published.
WITHHELD = RecordKey("", "")


def source_key(record: Any) -> RecordKey:
    """The inverse of `RecordKey.as_record`."""
    match record:
        case {"source": {"kind": kind, "sessionId": str(session), "entryId": str(entry), **rest}}:
            event, occurrence = rest.get("eventId"), record.get("occurrence", 1)
            if isinstance(event, str | None) and isinstance(occurrence, int):
                return RecordKey(session, entry, RecordKind(kind), event, occurrence)
    raise ValueError('a record has no valid "source"')


@dataclass(frozen=True, slots=True)
class Code:
    source: str
    language: str = ""


@dataclass(frozen=True, slots=True)
class Snapshot:
    """A file's identity when it was cited."""

    path: str
    sha256: str | None
    timing: str
    captured_at: float | None = None
    size: int | None = None
    reason: str = ""  # Why it has no hash.


@dataclass(frozen=True, slots=True)
class DeclaredLink:
    target: RecordKey
    relation: Relation
    rationale: str = ""


@dataclass(frozen=True, slots=True)
class Execution:
    status: str
    evidence: str


@dataclass(frozen=True, slots=True)
class ResultReference:
    tool_call_id: str
    session_id: str
    child_local: bool
    sha256: str | None


@dataclass(frozen=True, slots=True)
class Entry:
    """A row of the notebook, or a user's note standing in the timeline."""

    key: RecordKey
    digest: str
    row: JsonObject = field(repr=False)
    line: int
    type: str
    title: str
    timestamp: float | None
    role: str
    body: str = ""
    run_id: str = ""
    code: Code | None = None
    confidence: str | None = None
    tags: tuple[str, ...] = ()
    artifacts: tuple[str, ...] = ()
    snapshots: tuple[Snapshot, ...] = ()
    links: tuple[DeclaredLink, ...] = ()
    supersedes: str = ""
    outcome: str | None = None
    limitations: tuple[str, ...] = ()
    scope: str = ""
    revisit_when: str = ""
    execution: Execution | None = None
    results: tuple[ResultReference, ...] = ()
    is_proposal: bool = False
    drafts: JsonObject = field(default_factory=dict)
    other_fields: JsonObject = field(default_factory=dict)
    text: str = field(default="", repr=False)  # The row as written, if it was a line of its own.
    experiment: "Experiment | None" = None

    @property
    def id(self) -> str:
        return self.key.entry_id

    @property
    def known_type(self) -> str:
        return self.type if self.type in ENTRY_TYPES or self.experiment else "note"


@dataclass(frozen=True, slots=True)
class Annotation:
    """A pin, a comment or a note from a session's sidecar."""

    id: str
    kind: str
    entry_id: str
    title: str
    body: str
    created_at: float | None
    row: JsonObject = field(repr=False)
    line: int


@dataclass(frozen=True, slots=True)
class Project:
    id: str
    name: str = ""
    description: str = ""
