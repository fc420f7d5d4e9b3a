"""Answers a search request."""

import time
from dataclasses import dataclass
from pathlib import Path

from labsite.model.notebook import Notebook
from labsite.model.records import JsonObject
from labsite.search import cautions
from labsite.search.owner.index import consult
from labsite.search.owner.records import records_by_session
from labsite.search.owner.replies import coverage, hit
from labsite.search.query import Query
from labsite.search.ranking import Ranking, rank
from labsite.search.records import Record, oldest_first
from labsite.search.request import Request


@dataclass(frozen=True, slots=True)
class Recall:
    reply: JsonObject
    records: list[Record]  # Those of its hits.
    query: Query  # As it was searched.
    notes: list[str]  # About the search as a whole. The reply has them among its warnings.


def recall(notebook: Notebook, index_folder: Path, request: Request) -> Recall:
    sessions = records_by_session(notebook)
    if request.query:
        records, ranking = consult(
            index_folder, sessions, lambda index: (index.records, rank(request.query, index))
        )
    else:
        records = oldest_first(record for own in sessions.values() for record in own)
        ranking = Ranking(list(reversed(range(len(records)))), Query([], []), [])
    candidates = [
        record
        for record in map(records.__getitem__, ranking.numbers)
        if request.type in (None, record.type)
        and (request.include_superseded or not record.is_replaced)
    ]
    matches = [record for record in candidates if request.outcome in (None, record.outcome)]
    notes = [cautions.respelt(*change) for change in ranking.respelt]
    if request.outcome:
        notes.append(cautions.unlabelled(sum(record.outcome is None for record in candidates)))
    if not matches:
        notes.append(cautions.NO_MATCH)
    shown, by_key = matches[: request.limit], {record.key: record for record in records}
    reply = {
        "projectId": notebook.project.id,
        "query": request.query,
        "hits": [hit(record, ranking.query, notebook.project.id, by_key) for record in shown],
        "totalMatches": len(matches),
        "checkedAt": time.time_ns() // 10**6,
        "coverage": coverage(notebook, len(records), notes),
    }
    return Recall(reply, shown, ranking.query, notes)
