import pytest
from support.notebooks import deviation, entry, freeze


@pytest.fixture(autouse=True)
def hypothesis_entry(sandbox):
    sandbox.session("s", entry("h", "hypothesis"))


def assert_invalid(sandbox, cause):
    notebook = sandbox.load()
    (plan,), (problem,) = notebook.sessions[0].plans, notebook.problems
    assert plan.events == ()
    assert cause in plan.fault
    assert cause in problem.cause
    assert problem.file.endswith("000002.json")


def test_revisions_become_historical_and_corrected_deviations_superseded(sandbox):
    events = (freeze(1), freeze(2), deviation("v2"), deviation("v2", corrects="v3"))
    first = sandbox.journal("s", "h", *events)[0]
    first.with_name("000005.json.tmp").write_text("torn")
    notebook = sandbox.load()
    statuses = [event.status for event in notebook.sessions[0].plans[0].events]
    assert (statuses, notebook.problems) == (["historical", "active", "superseded", "active"], ())


@pytest.mark.parametrize(
    ("second", "cause"),
    [
        (freeze(3), "revision"),
        (deviation("nothing"), "no frozen plan"),
        ({"kind": "approval"}, "kind is unknown"),
        (freeze(2) | {"previousDigest": None}, "does not follow"),
        (freeze(2) | {"sequence": 7}, "sequence"),
        (freeze(2) | {"source": {"sessionId": "s", "entryId": "other"}}, "another hypothesis"),
    ],
)
def test_one_wrong_event_invalidates_the_journal(sandbox, second, cause):
    sandbox.journal("s", "h", freeze(1), second)
    assert_invalid(sandbox, cause)


def test_an_edited_event_invalidates_the_journal(sandbox):
    second = sandbox.journal("s", "h", freeze(1), freeze(2))[1]
    second.write_text(second.read_text().replace("treatment", "nothing"))
    assert_invalid(sandbox, "digest")


def test_a_gap_invalidates_the_journal(sandbox):
    sandbox.journal("s", "h", freeze(1), freeze(2), freeze(3))[1].unlink()
    assert_invalid(sandbox, "missing")
