"""Turns a card into an entry of the notebook, so that it joins every output."""

import json
from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Any

from labsite.model.digests import text_digest
from labsite.model.entries import parse_entry
from labsite.model.labnote.cards import CardText
from labsite.model.labnote.standing import Experiment
from labsite.model.records import EXPERIMENT_TYPE, Entry, JsonObject, RecordKey
from labsite.model.text import one_line
from labsite.model.times import parse_timestamp

ROLE = "labnote"
ROW_FIELD = "labnote"


def card_entry(
    key: RecordKey, experiment: Experiment, artifacts: Sequence[str], hashes: Sequence[JsonObject]
) -> Entry:
    """Its row says all that is known of it, so that a copy needs no other file of the labbook."""
    card = experiment.card
    row = {
        "id": key.entry_id,
        "timestamp": parse_timestamp(card.value("created")),
        "type": EXPERIMENT_TYPE,
        "role": ROLE,
        "title": card.title or one_line(card.hypothesis)[:80] or key.entry_id,
        "artifacts": list(artifacts),
        "artifactSnapshots": list(hashes),
        ROW_FIELD: {
            "text": card.text,
            "folder": experiment.folder,
            "standing": as_json(experiment.standing),
        },
    }
    entry = parse_entry(row, key, text_digest(card.text), 1)[0]
    return replace(entry, body=_body(card), other_fields={}, experiment=experiment)


def as_json(record: Any) -> JsonObject:
    return dict(json.loads(json.dumps(asdict(record))))


def _body(card: CardText) -> str:
    """All of its words, for search and for finding its links."""
    bars = "\n".join(f"- {box.text}" for box in card.boxes)
    facts = (card.value(name) for name in ("change", "command_or_run"))
    plans = " ".join([card.plan_id, card.value("proposed_plans").strip("[]")]).strip()
    return "\n\n".join(
        filter(None, (card.hypothesis, card.finding, bars, *facts, card.notes, plans))
    )
