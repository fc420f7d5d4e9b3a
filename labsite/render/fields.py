"""Lays out structured values (plans, result cards, unknown fields) so that none is dropped."""

import re
from dataclasses import dataclass
from typing import Any, ClassVar

from labsite.model.digests import stringify
from labsite.model.plans import PlanEvent
from labsite.model.records import Entry, JsonObject

_MAX_DEPTH = 5
_MAX_COLUMNS = 6
_MAX_INLINE_FIELDS = 2
_MAX_CELL_LENGTH = 60
_CAMEL_CASE = re.compile(r"[a-z]+(?:[A-Z][a-z]+)*")
_LABELS = {
    "adjustedPValue": "Adjusted p",
    "analysisPlan": "Draft analysis plan",
    "inchi": "InChI",
    "pValue": "p",
    "qc": "Quality control",
    "robustness": "Draft robustness checks",
    "smiles": "SMILES",
    "url": "URL",
}
_CARD_HEADER = ("schemaVersion", "kind", "title", "summary")
# A plan event's bookkeeping, which the JSON export has.
_EVENT_PLUMBING = frozenset(
    {"version", "id", "kind", "sequence", "previousDigest", "digest", "source", "actor"}
    | {"recordedAt", "revision", "sourceDigest", "previewId", "plan", "planId", "corrects"}
    | {"datasets"}
)


@dataclass(frozen=True, slots=True)
class Text:
    shape: ClassVar[str] = "text"
    text: str


@dataclass(frozen=True, slots=True)
class Items:
    shape: ClassVar[str] = "items"
    items: "list[Value]"


@dataclass(frozen=True, slots=True)
class Group:
    shape: ClassVar[str] = "group"
    members: "list[tuple[str, Value]]"


@dataclass(frozen=True, slots=True)
class Table:
    shape: ClassVar[str] = "table"
    header: list[str]
    rows: list[list[str]]


Value = Text | Items | Group | Table


def entry_facts(entry: Entry) -> Group:
    facts: JsonObject = {
        "scope": entry.scope,
        "limitations": list(entry.limitations),
        "revisitWhen": entry.revisit_when,
    }
    if execution := entry.execution:
        evidence = f": {execution.evidence}" if execution.evidence else ""
        facts["execution"] = execution.status.capitalize() + evidence
    return _group({name: value for name, value in facts.items() if value})


def drafts(entry: Entry) -> Group:
    return _group(entry.drafts)


def other_fields(entry: Entry) -> Group:
    """Under the names that they were logged with."""
    return Group([(name, Text(_text(value))) for name, value in entry.other_fields.items()])


def plan_event(event: PlanEvent) -> Group:
    shown = {name: value for name, value in event.row.items() if name not in _EVENT_PLUMBING}
    shown = {name: value for name, value in shown.items() if value not in ("", False)}
    return _group(shown | event.plan)


def result_card(card: JsonObject) -> Group:
    rest = {name: value for name, value in card.items() if name not in _CARD_HEADER}
    match rest:
        case {"columns": list(columns), "rows": list(rows), **more} if all(
            isinstance(row, list) and len(row) == len(columns) for row in rows
        ):
            cells = [["" if cell is None else _text(cell) for cell in row] for row in rows]
            return Group([("", Table(list(map(_column, columns)), cells)), *_group(more).members])
    return _group(rest)


def _column(column: Any) -> str:
    if not isinstance(column, dict):
        return _text(column)
    label = _text(column.get("label") or column.get("key") or "")
    return f"{label} ({_text(column['unit'])})" if column.get("unit") else label


def _group(members: JsonObject, depth: int = 0) -> Group:
    return Group([(_label(name), _value(value, depth + 1)) for name, value in members.items()])


def _value(value: Any, depth: int) -> Value:
    if isinstance(value, bool):
        return Text("Yes" if value else "No")
    if value in ([], {}):
        return Text("None")
    if not isinstance(value, dict | list) or _is_numbers(value) or depth > _MAX_DEPTH:
        return Text(_text(value))
    if isinstance(value, dict):
        if len(value) <= _MAX_INLINE_FIELDS and all(isinstance(v, str) for v in value.values()):
            return Text("; ".join(f"{_label(name)}: {text}" for name, text in value.items()))
        return _group(value, depth)
    if len(value) == 1:
        return _value(value[0], depth + 1)
    return _table(value) or Items([_value(item, depth + 1) for item in value])


def _table(items: list[Any]) -> Table | None:
    if not all(isinstance(item, dict) for item in items):
        return None
    names = list(dict.fromkeys(name for item in items for name in item))
    if not names or min(len(names), len(items) + 1) > _MAX_COLUMNS:
        return None
    rows = [[_text(item.get(name, "")) for name in names] for item in items]
    if any(len(cell) > _MAX_CELL_LENGTH for row in rows for cell in row):
        return None
    lines = [list(map(_label, names)), *rows]
    if len(names) > _MAX_COLUMNS:  # A few items with many fields read better side by side.
        lines = [list(line) for line in zip(*lines, strict=True)]
    return Table(lines[0], lines[1:])


def _label(name: str) -> str:
    if name in _LABELS or not _CAMEL_CASE.fullmatch(name):
        return _LABELS.get(name, name)
    return re.sub(r"(?=[A-Z])", " ", name).capitalize()


def _is_numbers(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(item, int | float) for item in value)


def _text(value: Any) -> str:
    if _is_numbers(value):
        return "[" + ", ".join(map(stringify, value)) + "]"
    return value if isinstance(value, str) else stringify(value)
