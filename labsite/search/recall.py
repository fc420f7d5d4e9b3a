"""Answers a request in the shape of Kady's research memory."""

import time
from collections.abc import Iterator, Mapping
from pathlib import Path
from urllib.parse import quote, urlencode

from labsite.model.digests import stringify
from labsite.model.health import REVIEW_REASON
from labsite.model.notebook import Notebook
from labsite.model.records import JsonObject, RecordKey, RecordKind
from labsite.model.text import one_line
from labsite.search.analysis import prepared, terms, words
from labsite.search.index import scored
from labsite.search.records import Record, records_by_session
from labsite.search.request import Request

_EXCERPT_LENGTH = 280
_LEAD_IN = 60
_OUTCOME_CAUTIONS = {
    "null": "A null result does not show that there is no effect.",
    "inconclusive": "An inconclusive result neither supports nor refutes.",
    "technical-failure": "A technical failure says nothing about the hypothesis.",
}


def recall(notebook: Notebook, index_folder: Path, request: Request) -> JsonObject:
    sessions = records_by_session(notebook)
    records = {record.key: record for session in sessions.values() for record in session}
    wanted = set(terms(request.query))
    if request.query:
        candidates = scored(index_folder, sessions, sorted(wanted))
    else:
        candidates = [(0.0, record) for record in records.values()]
    candidates.sort(key=lambda pair: (-pair[0], -(pair[1].timestamp or 0), pair[1].digest))
    matches = [record for _, record in candidates if _passes(record, request)]
    damage = [str(problem) for problem in notebook.problems if problem.fails_strict]
    return {
        "projectId": notebook.project.id,
        "query": request.query,
        "hits": [_hit(record, wanted, notebook, records) for record in matches[: request.limit]],
        "totalMatches": len(matches),
        "checkedAt": time.time_ns() // 10**6,
        "coverage": {
            "complete": not damage,
            "scannedFiles": notebook.scanned_files,
            "scannedBytes": notebook.scanned_bytes,
            "indexedRecords": len(records),
            "skippedRecords": sum(session.skipped_rows for session in notebook.sessions),
            "warnings": damage,
        },
    }


def _passes(record: Record, request: Request) -> bool:
    return (
        request.type in (None, record.type)
        and request.outcome in (None, record.outcome)
        and (request.include_superseded or record.status == "active")
    )


def _hit(
    record: Record, wanted: set[str], notebook: Notebook, records: Mapping[RecordKey, Record]
) -> JsonObject:
    entry, thread = record.entry, notebook.threads.get(record.key)
    matched = [name for name, text in record.texts.items() if wanted.intersection(terms(text))]
    excerpt, truncated = _excerpt(record, matched, wanted)
    optional = {
        "outcome": record.outcome,
        "scope": entry and entry.scope,
        "revisitWhen": entry and entry.revisit_when,
        "evidenceStatus": thread and thread.verdict and thread.verdict.evidence_status,
    }
    return {
        "source": record.key.as_source(),
        "sourceUri": _source_uri(record, notebook.project.id),
        "digest": record.digest,
        "type": record.type,
        "title": record.texts["title"],
        "timestamp": record.timestamp,
        "author": record.role,
        **{name: value for name, value in optional.items() if value},
        "limitations": list(entry.limitations) if entry else [],
        "tags": list(entry.tags) if entry else [],
        "excerpt": excerpt,
        "excerptTruncated": truncated,
        "matchedFields": matched,
        "recordStatus": record.status,
        "qualifiers": list(_cautions(record, notebook)),
        "artifactHealth": [
            {"path": citation.probe.path, "status": citation.health}
            for citation in notebook.citations.get(record.key, ())
        ],
        "artifactsUnchecked": 0,
        "related": [
            {
                "source": key.as_source(),
                "title": records[key].texts["title"],
                "relation": relation,
                "digest": records[key].digest,
            }
            for relation, key in _related(record, notebook)
            if key in records
        ],
    }


def _source_uri(record: Record, project_id: str) -> str:
    parameters = {"source": stringify(record.key.as_source()), "expectedDigest": record.digest}
    project = quote(one_line(project_id), safe="")
    return f"/projects/{project}/notebook/memory/record?{urlencode(parameters, quote_via=quote)}"


def _excerpt(record: Record, matched: list[str], wanted: set[str]) -> tuple[str, bool]:
    field = next((name for name in matched if name not in ("title", "tags")), "body")
    text = prepared(one_line(record.texts[field]))
    first = next((start for start, _, found in words(text) if wanted.intersection(found)), 0)
    start = text.find(" ", first - _LEAD_IN, first) + 1 or first if first > _LEAD_IN else 0
    end = start + _EXCERPT_LENGTH
    excerpt = "…" * (start > 0) + text[start:end] + "…" * (end < len(text))
    return excerpt, start > 0 or end < len(text)


def _cautions(record: Record, notebook: Notebook) -> Iterator[str]:
    if record.status != "active":
        yield "A later record replaces this one; read that first."
    if record.outcome in _OUTCOME_CAUTIONS:
        yield _OUTCOME_CAUTIONS[record.outcome]
    if record.entry is None or record.entry.is_proposal:
        yield "This records an intention, not work that was done."
    if record.key in notebook.needs_review:
        yield REVIEW_REASON


def _related(record: Record, notebook: Notebook) -> Iterator[tuple[str, RecordKey]]:
    if record.replaced_by:
        yield "superseded by", record.replaced_by
    if record.key.kind is RecordKind.PLAN_EVENT:
        yield "hypothesis", RecordKey(record.key.session_id, record.key.entry_id)
    if thread := notebook.threads.get(record.key):
        yield from ((link.relation, link.target) for link in thread.outgoing if link.resolved)
        for link in thread.incoming:
            if link.is_evidence:
                yield f"incoming {link.relation}", link.source
