import pytest
from support.notebooks import cases, entry

import labsite


@pytest.mark.parametrize("case", cases("threads"), ids=lambda case: case["name"])
def test_threads_agree_with_kady(sandbox, case):
    for session_id, rows in case["sessions"].items():
        sandbox.session(session_id, *rows)
    for session in labsite.load(sandbox.path).sessions:
        for found in session.entries:
            reading = {
                "status": found.status,
                "evidenceStatus": found.evidence_status,
                "supersededBy": found.superseded_by,
                "unresolvedLinks": found.unresolved_links,
            }
            expected = case["expected"].get(session.id, {}).get(found.id, {})
            assert {name: value for name, value in reading.items() if value} == expected


def test_a_duplicate_takes_no_part(sandbox):
    sandbox.session(
        "s",
        entry("h", "hypothesis"),
        entry("o", at=2, relatesTo="h", stance="supports"),
        entry("o", at=3, relatesTo="h", stance="refutes"),
    )
    hypothesis, first, second = labsite.load(sandbox.path).sessions[0].entries
    assert (hypothesis.status, hypothesis.evidence_status) == ("supported", "supported")
    assert (first.occurrence, second.occurrence) == (1, 2)


def test_only_the_first_32_evidence_items_count(sandbox):
    filler = [{"entryId": "h", "relation": "context"}] * 32
    evidence = [*filler, {"entryId": "h", "relation": "supports"}]
    sandbox.session("s", entry("h", "hypothesis"), entry("o", at=1, evidence=evidence))
    notebook = labsite.load(sandbox.path)
    assert notebook.sessions[0].entries[0].status == "open"
    assert "at most 32" in notebook.problems[0].cause
