"""Result cards. Numbers are shown as they were logged, never rounded."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any
from urllib.parse import quote

from labsite.markup.destinations import web_address
from labsite.model.paths import normalise_path
from labsite.model.records import JsonObject
from labsite.model.results import Result
from labsite.model.text import counted
from labsite.privacy.publication import Attachment, Card
from labsite.render.layouts import generic
from labsite.render.layouts.generic import objects, take
from labsite.render.layouts.shapes import Figure, Group, Items, Table, Text, Value

_CHECK_TONES = {"pass": "good", "warn": "caution", "fail": "bad"}
_AFTER_INTERVAL = ("effectSize", "statistic", "degreesOfFreedom", "pValue", "adjustedPValue")
# How each registry's identifier may be written, and where it resolves.
_REGISTRIES = {
    "doi": (r"(?:doi:\s*|https?://(?:dx\.)?doi\.org/)?(10\.\d+/\S+)", "https://doi.org/"),
    "arxiv": (r"(?:arxiv:\s*)?((?:\d{4}\.|[a-z.-]+/)\d+(?:v\d+)?)", "https://arxiv.org/abs/"),
    "pubmed": (r"(?:pmid:?\s*)?(\d+)", "https://pubmed.ncbi.nlm.nih.gov/"),
}


@dataclass(frozen=True, slots=True)
class ResultLayout:
    status: str
    kind: str = ""
    title: str = ""
    summary: str = ""
    content: Group | None = None  # None if the card is not shown.
    pictured: frozenset[str] = frozenset()  # The paths of the figures that it shows.


class _Card:
    """A card's fields. A layout takes those that it knows, or gives them a shape in place."""

    def __init__(self, card: JsonObject, attachments: Iterable[Attachment]) -> None:
        self.rest = {name: value for name, value in card.items() if name != "schemaVersion"}
        self._files = {attachment.path: attachment for attachment in attachments}

    def take_rows(self, name: str) -> list[JsonObject]:
        rows = objects(self.rest.get(name))
        if rows:
            del self.rest[name]
        return rows

    def file(self, path: str, label: str = "") -> Text:
        attachment = self._files.get(normalise_path(path))
        return Text(label or path, note=path if label else "", file=attachment)


def of_card(card: Card) -> list[ResultLayout]:
    return [_layout(result, card.attachments) for result in card.results]


def _layout(result: Result, attachments: Iterable[Attachment]) -> ResultLayout:
    if result.card is None:
        return ResultLayout(result.status)
    fields = _Card(result.card, attachments)
    kind, title, summary = (take(fields.rest, name) for name in ("kind", "title", "summary"))
    label, arrange = _KINDS.get(kind, (generic.words(kind), lambda _: []))
    parts = arrange(fields)
    if isinstance(fields.rest.get("path"), str):
        fields.rest["path"] = fields.file(fields.rest["path"])
    if files := fields.take_rows("artifacts"):
        fields.rest["files"] = _file_list(fields, files)
    members = [*(("", part) for part in parts), *generic.group(fields.rest).members]
    pictured = frozenset(part.file.path for part in parts if isinstance(part, Figure))
    return ResultLayout(result.status, label, title, summary, Group(members), pictured)


def _table(card: _Card) -> list[Value]:
    match card.rest:
        case {"columns": list(columns), "rows": list(rows)} if all(
            isinstance(row, list) for row in rows
        ):
            del card.rest["columns"], card.rest["rows"]
        case _:
            return []
    width = max(map(len, [columns, *rows]))
    header = [*map(_column, columns), *[""] * (width - len(columns))]
    cells = [[*map(generic.cell, row), *[Text("")] * (width - len(row))] for row in rows]
    total = card.rest.pop("totalRows") if isinstance(card.rest.get("totalRows"), int) else 0
    shown = counted(len(rows), "row")
    if card.rest.pop("truncated", False) or total > len(rows):
        whole = f"{total:,}" if total > len(rows) else "a longer table"
        return [Table(header, cells), Text("", note=f"The first {shown} of {whole}.")]
    return [Table(header, cells)]


def _column(column: Any) -> str:
    if not isinstance(column, dict):
        return generic.text(column)
    rest = dict(column)
    label, key, unit = (take(rest, name) for name in ("label", "key", "unit"))
    notes = "; ".join(filter(None, [unit, *_named_values(rest)]))
    return f"{label or key} ({notes})" if notes else label or key


def _named_values(fields: JsonObject) -> list[str]:
    return [f"{generic.label(name)}: {generic.text(value)}" for name, value in fields.items()]


def _tests(card: _Card) -> list[Value]:
    tests = card.take_rows("tests")
    methods = {generic.text(test.get("method")) for test in tests}
    if len(tests) > 1 and len(methods) == 1 and tests[0].get("method"):
        card.rest["method"] = tests[0]["method"]  # Said once, below the table.
        tests = [{k: v for k, v in test.items() if k != "method"} for test in tests]
    readings: list[Value] = []
    intervals: list[str] = []
    for test in tests:
        name = take(test, "name")
        test["test"] = Text(name, note=take(test, "method"))
        if reading := take(test, "interpretation"):
            readings.append(Text(f"{name}: {reading}" if len(tests) > 1 else reading))
        if "confidenceInterval" in test:
            intervals.append(_interval_name(test.pop("confidenceLevel", None)))
            test[intervals[-1]] = test.pop("confidenceInterval")
    order = ("test", "estimate", *intervals, *_AFTER_INTERVAL, "sampleSize")
    return [generic.table(tests, order), *readings] if tests else []


def _interval_name(level: Any) -> str:
    """With no level logged, none is assumed."""
    if isinstance(level, int | float):
        return f"{level * 100 if level <= 1 else level:.10g}% CI"
    return "CI" if level is None else f"{generic.text(level)} CI"


def _plot(card: _Card) -> list[Value]:
    parts: list[Value] = []
    for image in card.take_rows("images"):
        path, alt, caption = (take(image, name) for name in ("path", "alt", "caption"))
        attachment = card.file(path).file
        parts.append(Figure(attachment, alt, caption) if attachment else Text(alt, note=caption))
        parts += [generic.group(image)] if image else []
    return parts


def _artifacts(card: _Card) -> list[Value]:
    items = card.take_rows("items")
    return [_file_list(card, items)] if items else []


def _file_list(card: _Card, items: list[JsonObject]) -> Value:
    for item in items:
        item["file"] = card.file(take(item, "path"), take(item, "label"))
    if any(len(item) > 1 for item in items):
        return generic.table(items, ("file", "role", "description"))
    return generic.value([item["file"] for item in items])


def _quality(card: _Card) -> list[Value]:
    checks = card.take_rows("checks")
    for check in checks:
        check["check"] = Text(take(check, "name"), note=take(check, "message"))
        check["status"] = _status(take(check, "status"))
        if path := take(check, "artifact"):
            check["file"] = card.file(path)
    if "overall" in card.rest:
        card.rest["overall"] = _status(take(card.rest, "overall"))
    if checks:
        card.rest["checks"] = generic.table(checks, ("check", "status", "value", "expected"))
    return []


def _status(status: str) -> Text:
    return Text(generic.words(status), tone=_CHECK_TONES.get(status, "plain") if status else "")


def _schema(card: _Card) -> list[Value]:
    if isinstance(shape := card.rest.get("shape"), list) and shape:
        card.rest["shape"] = " × ".join(map(generic.text, shape))
    dimensions = objects(card.rest.get("dimensions"))
    if dimensions and all(row.keys() == {"name", "size"} for row in dimensions):
        sizes = (f"{take(row, 'name')} ({take(row, 'size')})" for row in dimensions)
        card.rest["dimensions"] = " × ".join(sizes)
    columns = card.take_rows("fields")
    for column in columns:
        column["field"] = Text(take(column, "name"), is_code=True)
    if columns:
        card.rest["fields"] = generic.table(columns, ("field", "dtype", "unit", "missing"))
    return []


def _citations(card: _Card) -> list[Value]:
    works = card.take_rows("entries")
    return [Items(list(map(_citation, works)))] if works else []


def _citation(work: JsonObject) -> Text:
    kind, identifier, url = (take(work, name) for name in ("kind", "identifier", "url"))
    address = web_address(url) or _resolved(kind, identifier.strip()) or web_address(identifier)
    if isinstance(work.get("authors"), list):
        work["authors"] = ", ".join(map(generic.text, work["authors"]))
    title = take(work, "title")
    registry = {"doi": "DOI", "arxiv": "arXiv", "pubmed": "PubMed"}.get(kind, "")
    named = f"{registry} {identifier}".strip()
    details = [take(work, "authors"), take(work, "year"), named if title else ""]
    details += [url if url not in (address, identifier) else ""]
    details += _named_values(work)
    note = " · ".join(filter(None, details))
    return Text(title or named or url, note=note, address=address or "")


def _resolved(kind: str, identifier: str) -> str | None:
    pattern, resolver = _REGISTRIES.get(kind, ("", ""))
    found = re.fullmatch(pattern, identifier, re.IGNORECASE) if pattern else None
    return found and resolver + quote(found[1], errors="replace")


def _molecule(card: _Card) -> list[Value]:
    for name in card.rest.keys() & {"smiles", "inchi"}:
        card.rest[name] = replace(generic.cell(card.rest[name]), is_code=True)
    if properties := card.take_rows("properties"):
        card.rest["properties"] = generic.table(properties, ("name", "value", "unit"))
    return []


_KINDS: dict[str, tuple[str, Callable[[_Card], list[Value]]]] = {
    "table": ("Table", _table),
    "statistical-test": ("Statistical test", _tests),
    "plot": ("Plot", _plot),
    "artifact-list": ("Files", _artifacts),
    "qc-report": ("Quality control", _quality),
    "dataset-schema": ("Dataset", _schema),
    "citation-list": ("Citations", _citations),
    "molecule": ("Molecule", _molecule),
}
