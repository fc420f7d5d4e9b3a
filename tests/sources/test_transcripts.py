import pytest
from support.notebooks import entry, result_message

from labsite.model.digests import canonical_digest

CARD = {"schemaVersion": 1, "kind": "table", "title": "Counts"}
OTHER = CARD | {"title": "Other counts"}
PINNED = {"resultSnapshots": [{"toolCallId": "r", "sha256": canonical_digest(CARD)}]}


def only_result(sandbox):
    ((result,),) = sandbox.load().sessions[0].results.values()
    return result.status, result.card


@pytest.mark.parametrize(
    ("fields", "messages", "expected"),
    [
        (PINNED, [result_message("r", CARD)] * 2, ("verified", CARD)),
        ({}, [result_message("r", CARD)], ("unverified", CARD)),
        (PINNED, [result_message("r", OTHER)], ("changed", None)),
        (PINNED, [result_message("r", CARD), result_message("r", OTHER)], ("ambiguous", None)),
        ({}, [result_message("r", CARD, isError=True)], ("unavailable", None)),
        (
            {"results": [{"toolCallId": "r", "childLocal": True}]},
            [result_message("r", CARD)],
            ("unavailable", None),
        ),
    ],
)
def test_a_result_card_is_shown_only_if_it_is_the_cited_one(sandbox, fields, messages, expected):
    sandbox.session("s", entry("a", results=[{"toolCallId": "r"}]) | fields)
    sandbox.chat("s", *messages)
    assert only_result(sandbox) == expected


def test_two_chats_of_one_session_are_ambiguous(sandbox):
    sandbox.session("s", entry("a", results=[{"toolCallId": "r"}]))
    for time in ("2026-01-01", "2026-01-02"):
        sandbox.chat("s", result_message("r", CARD), time=time)
    assert only_result(sandbox) == ("ambiguous", None)
