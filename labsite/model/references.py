"""The references to other records that proposals and drafts hold, at any depth."""

from collections.abc import Iterator
from typing import Any

from labsite.model.records import RecordKey, RecordKind


def referred_key(value: Any, session_id: str) -> RecordKey | None:
    """The record that `{entryId, sessionId?, kind?, eventId?}` names."""
    if not isinstance(value, dict):
        return None
    match {"sessionId": session_id, "kind": RecordKind.ENTRY, "eventId": ""} | value:
        case {"sessionId": str(owner), "entryId": str(entry), "eventId": str(event), "kind": kind}:
            if kind in list(RecordKind):
                return RecordKey(owner, entry, RecordKind(kind), event or None)
    return None


def referred_keys(value: Any, session_id: str) -> Iterator[RecordKey]:
    if key := referred_key(value, session_id):
        yield key
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from referred_keys(item, session_id)
