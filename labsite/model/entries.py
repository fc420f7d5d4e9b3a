"""Turns a notebook row into an Entry."""

from sys import intern
from typing import Any

from labsite.model.digests import stringify
from labsite.model.fields import FieldReader, Flaw
from labsite.model.records import (
    ENTRY_TYPES,
    LEAD_ROLE,
    OUTCOMES,
    SESSION_ID,
    Code,
    DeclaredLink,
    Entry,
    Execution,
    JsonObject,
    RecordKey,
    Relation,
    ResultReference,
    Snapshot,
)
from labsite.model.times import parse_timestamp

# Kady adds these when it exports; stored values are never trusted.
DERIVED_FIELDS = ("artifactHealth", "artifactHealthTruncated", "planHistory", "planHistoryError")
MAX_EVIDENCE = 32

DRAFT_FIELDS = (
    "analysisPlan",
    "robustness",
    "nextExperiments",
    "nextExperimentBinding",
    "nextExperimentDecision",
)
_KNOWN_KEYS = {
    "code": {"source", "lang"},
    "execution": {"status", "evidence"},
    "evidence": {"entryId", "relation", "sessionId", "rationale", "withheld"},
    "artifactSnapshots": {"path", "capturedAt", "timing", "sha256", "size", "reason"},
}
_PROPOSAL_FIELDS = ("proposalOnly", "nextExperiments", "nextExperimentDecision")
CONFIDENCES = ("low", "medium", "high")
EVIDENCE_RELATIONS = ("supports", "challenges", "inconclusive", "context")
_STANCES = {
    "supports": Relation.SUPPORTS,
    "refutes": Relation.CHALLENGES,
    "neutral": Relation.CONTEXT,
}
EXECUTION_STATUSES = ("planned", "attempted", "completed", "unverified")


def entry_id(row: Any) -> str | None:
    """The id of a row that is an entry. A chat row has an id too, but nothing else of an entry."""
    if not isinstance(row, dict) or ("title" not in row and row.get("type") not in ENTRY_TYPES):
        return None
    value = row.get("id")
    if isinstance(value, int) and not isinstance(value, bool):
        return stringify(value)
    return value if isinstance(value, str) and value.strip() else None


def without_derived(row: JsonObject) -> JsonObject:
    """The names are interned, or every row would keep its own copy of each."""
    return {intern(name): value for name, value in row.items() if name not in DERIVED_FIELDS}


def parse_entry(
    row: JsonObject, key: RecordKey, digest: str, line: int, text: str = ""
) -> tuple[Entry, list[Flaw]]:
    row = without_derived(row)
    fields = FieldReader(row)
    fields.text("id")
    entry = Entry(
        key=key,
        digest=digest,
        row=row,
        line=line,
        type=_type(fields),
        title=_required_text(fields, "title", "Untitled"),
        timestamp=fields.timestamp("timestamp"),
        role=fields.text("role").strip() or LEAD_ROLE,
        body=fields.text("body"),
        run_id=fields.text("runId"),
        code=_code(fields),
        confidence=fields.choice("confidence", CONFIDENCES),
        tags=fields.texts("tags"),
        artifacts=fields.texts("artifacts"),
        snapshots=_snapshots(fields),
        links=(*_evidence(fields, key.session_id), *_relates_to(fields, key.session_id)),
        supersedes=fields.text("supersedes"),
        outcome=fields.choice("outcome", OUTCOMES),
        limitations=fields.texts("limitations"),
        scope=fields.text("scope"),
        revisit_when=fields.text("revisitWhen"),
        execution=_execution(fields),
        results=_results(fields, key.session_id),
        is_proposal=_is_proposal(fields),
        drafts={
            name: value for name in DRAFT_FIELDS if name in row and (value := fields.take(name))
        },
        other_fields=fields.rest | _with_unknown_keys(row),
        text=text,
    )
    return entry, fields.flaws


def _with_unknown_keys(row: JsonObject) -> JsonObject:
    """Known fields that have gained a key, which would otherwise be shown nowhere."""
    return {
        name: row[name]
        for name, known in _KNOWN_KEYS.items()
        if name in row
        for item in (row[name] if isinstance(row[name], list) else [row[name]])
        if isinstance(item, dict) and item.keys() - known
    }


def _is_proposal(fields: FieldReader) -> bool:
    return not fields.row.keys().isdisjoint(_PROPOSAL_FIELDS) and any(
        fields.take(name) not in (None, False, "") for name in _PROPOSAL_FIELDS
    )


def _required_text(fields: FieldReader, name: str, stand_in: str) -> str:
    text = fields.text(name)
    if text.strip():
        return text
    if name not in fields.rest:
        fields.missing(name, f'it is shown as "{stand_in}"')
    return stand_in


def _type(fields: FieldReader) -> str:
    written = _required_text(fields, "type", "note").strip()
    return written.lower() if written.lower() in ENTRY_TYPES else written


def _code(fields: FieldReader) -> Code | None:
    match fields.take("code"):
        case None:
            pass
        case str(source):
            fields.complain("code", "an object", "is read as the code's source")
            return Code(source)
        case {"source": str(source), **rest}:
            return Code(source, _string(rest.get("lang")))
        case _:
            fields.reject("code", 'an object with a "source"')
    return None


def _snapshots(fields: FieldReader) -> tuple[Snapshot, ...]:
    return tuple(
        Snapshot(
            path,
            sha256=_string(item.get("sha256")).lower() or None,
            timing=_string(item.get("timing")),
            captured_at=parse_timestamp(item.get("capturedAt")),
            size=item["size"] if isinstance(item.get("size"), int) else None,
            reason=_string(item.get("reason")),
        )
        for item in fields.objects("artifactSnapshots")
        if (path := _string(item.get("path")))
    )


def _evidence(fields: FieldReader, session_id: str) -> list[DeclaredLink]:
    if "evidence" not in fields.row:
        return []
    items = [item for item in fields.objects("evidence") if item.get("withheld") is not True]
    links = [
        DeclaredLink(
            RecordKey(item.get("sessionId") or session_id, item["entryId"].strip()),
            Relation(item["relation"]),
            _string(item.get("rationale")),
        )
        for item in items[:MAX_EVIDENCE]
        if _string(item.get("entryId")).strip()
        and item.get("relation") in EVIDENCE_RELATIONS
        and ("sessionId" not in item or SESSION_ID.fullmatch(_string(item["sessionId"])))
    ]
    if len(links) < len(items):
        expected = f'at most {MAX_EVIDENCE} links, each with an "entryId" and a known "relation"'
        fields.reject("evidence", expected, "is used only in part")
    return links


def _relates_to(fields: FieldReader, session_id: str) -> list[DeclaredLink]:
    target = fields.text("relatesTo")
    if not target.strip():
        return []
    stance = fields.choice("stance", _STANCES) or "neutral"
    return [DeclaredLink(RecordKey(session_id, target), _STANCES[stance])]


def _execution(fields: FieldReader) -> Execution | None:
    match fields.take("execution"):
        case None:
            pass
        case {"status": str(status), **rest} if status in EXECUTION_STATUSES:
            evidence = _string(rest.get("evidence")).strip()
            unproven = status == "completed" and not evidence
            return Execution("unverified" if unproven else status, evidence)
        case _:
            fields.reject("execution", 'an object with a known "status"')
    return None


def _results(fields: FieldReader, session_id: str) -> tuple[ResultReference, ...]:
    references: dict[tuple[str, str], ResultReference] = {}
    # Snapshots come last, so that a pinned reference replaces its bare twin.
    for item in (*fields.objects("results"), *fields.objects("resultSnapshots")):
        call, owner = _string(item.get("toolCallId")), _string(item.get("sessionId")) or session_id
        earlier = references.get((owner, call))
        child_local = bool(item.get("childLocal") or (earlier and earlier.child_local))
        references[owner, call] = ResultReference(
            call, owner, child_local, _string(item.get("sha256")) or None
        )
    return tuple(references.values())


def _string(value: Any) -> str:
    return value if isinstance(value, str) else ""
