"""What an earlier build published."""

from collections.abc import Mapping
from dataclasses import dataclass

from labsite.model.records import RecordKey


@dataclass(frozen=True, slots=True)
class PastRecord:
    digest: str
    status: str
    evidence_status: str
    superseded: bool
    needs_review: bool
    redacted: bool
    verdict: str = ""  # Of a labbook's card, as is the next.
    terms_digest: str = ""


@dataclass(frozen=True, slots=True)
class Manifest:
    records: Mapping[RecordKey, PastRecord]
    artifacts: Mapping[str, object]  # Digests by sandbox path.
    is_intact: bool = True  # By its seal.


@dataclass(frozen=True, slots=True)
class Acknowledged:
    name: str  # As the settings have it: a session, or a session and an entry.
    reason: str
    records: int


@dataclass(frozen=True, slots=True)
class Changes:
    """Since that build. It names nothing that is not published now, unless the owner did."""

    new: list[RecordKey]
    restated: list[tuple[RecordKey, PastRecord]]  # Those whose status is not what it was.
    edited_notes: list[RecordKey]
    incomparable: list[RecordKey]  # They differ, but one of the two versions is redacted.
    removed: list[Acknowledged]
    rewritten: list[Acknowledged]
    new_files: list[str]
    changed_files: list[str]
    hidden: int  # Records that selection now leaves out.
    deleted_notes: int
    files_gone: int
