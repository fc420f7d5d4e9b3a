"""The leak check: looks for credentials in all that is about to be published."""

import json
import posixpath
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import asdict
from functools import lru_cache, partial
from itertools import islice
from typing import Any

from labsite.model.encodings import text_encoding
from labsite.model.entries import DERIVED_FIELDS
from labsite.model.labnote.labbook import card_file
from labsite.model.problems import Problem, Severity
from labsite.model.records import SIDECAR_SUFFIX
from labsite.privacy.credentials import credentials_in, fingerprint, mask, may_hold_credential
from labsite.privacy.file_contents import text_pieces
from labsite.privacy.named_credentials import with_its_name
from labsite.privacy.publication import LoggedCall, Publication, PublishedSession, Said
from labsite.privacy.spans import Span, find_spans

_MOST_IN_ONE_PLACE = 20
_REDACT = "Add --redact-credentials to publish it as [credential]"

_spans = partial(find_spans, find=credentials_in)
# Most fields are short, and many are the same in every row.
_spans_of_short_text = lru_cache(maxsize=1024)(_spans)


class LeakCheck:
    def __init__(self, allowed: Collection[str]) -> None:
        self._allowed = allowed

    def project(self, publication: Publication) -> Iterator[Problem]:
        return self.value(asdict(publication.project), "", None, "the project")

    def session(self, session: PublishedSession) -> list[Problem]:
        return list(self._session(session))

    def files(self, publication: Publication) -> Iterator[Problem]:
        for file in (file for file in publication.files if not file.is_too_large):
            advice = _REDACT if file.is_text else "Leave the file out with --exclude-file"
            yield from self.file(file.path, file.chunks, advice)

    def value(
        self, value: Any, file: str, line: int | None, owner: str, advice: str = _REDACT
    ) -> Iterator[Problem]:
        # No hint spans the ": " or the quotes that join a text to its name.
        if not may_hold_credential("\n".join(_strings(value))):
            return
        found = (
            ((field, text, start), span)
            for field, text, start in _texts(value, "", "")
            for span in (_spans_of_short_text if len(text) < 40 else _spans)(text)
        )
        for (field, text, start), span in self._not_allowed(found):
            place = f'the field "{field}" of {owner}' if field else owner
            yield _leak(span, file, line, place, advice, _position(text[start : span.start]))

    def file(
        self, name: str, chunks: Callable[[], Iterable[bytes]], advice: str
    ) -> Iterator[Problem]:
        """A binary file is searched too, though only for what it holds as plain text."""
        encoding = text_encoding(next(iter(chunks()), b""))

        def found() -> Iterator[tuple[int | None, Span]]:
            line = 1
            for piece in text_pieces(chunks(), encoding or "latin-1", credentials_in):
                position = 0
                for span in _spans(piece) if encoding else credentials_in(piece):
                    line, position = line + piece.count("\n", position, span.start), span.start
                    yield line if encoding else None, span
                line += piece.count("\n", position)

        for line, span in self._not_allowed(found()):
            yield _leak(span, name, line, "this file", advice)

    def _session(self, session: PublishedSession) -> Iterator[Problem]:
        log = f"{session.id}.jsonl"
        yield from self.value({"id": session.id, "name": session.name}, log, None, "the session")
        if session.labbook:
            yield from self.value(
                asdict(session.labbook), session.labbook.folder, None, "the labbook"
            )
        for card in session.rows:
            entry, owner = card.entry, f'the entry "{card.entry.id}"'
            if entry.experiment:
                file = posixpath.normpath(f"{entry.experiment.folder}/{card_file(entry.id)}")
                leaks = list(
                    self.file(file, partial(_encoded, entry.experiment.card.text), _REDACT)
                )
                yield from leaks or self.value(entry.row, file, None, owner)
                continue
            leaks = list(self.value(entry.row, log, entry.line, owner))
            yield from leaks or self.value(_shadowed(entry.text), log, entry.line, owner)
            for result in card.results:
                yield from self.value(result.card, log, entry.line, f"a result of {owner}")
        for annotation in session.annotations:
            owner = f'the {annotation.kind} "{annotation.id}"'
            yield from self.value(
                annotation.row, session.id + SIDECAR_SUFFIX, annotation.line, owner
            )
        for plan in session.plans:
            for event in plan.events:
                owner = f'event {event.row["sequence"]} in the plan of "{plan.hypothesis.entry_id}"'
                yield from self.value(event.row, log, None, owner)
        for message in session.chat:
            said = [
                asdict(part.call)
                if isinstance(part, LoggedCall)
                else part.body.text
                if isinstance(part, Said)
                else part.text
                for part in message.parts
            ]
            owner = f'line {message.about.line} of the chat of "{session.id}"'
            yield from self.value(said, "", None, owner)

    def _not_allowed(self, found: Iterable[tuple[Any, Span]]) -> Iterator[tuple[Any, Span]]:
        refused = (pair for pair in found if fingerprint(pair[1].value) not in self._allowed)
        return islice(refused, _MOST_IN_ONE_PLACE)


def _leak(
    span: Span, file: str, line: int | None, place: str, advice: str, position: str = ""
) -> Problem:
    cause = f"{place} has what looks like {span.kind} ({mask(span.value)}){position}"
    fix = f"{advice}, or --allow-credential {fingerprint(span.value)} if it is harmless."
    return Problem(file, line, cause, fix, Severity.LEAK)


def _encoded(text: str) -> list[bytes]:
    return [text.encode(errors="replace")]


def _position(before: str) -> str:
    lines = before.split("\n")
    return f" at its line {len(lines)}, column {len(lines[-1]) + 1}" if before else ""


def _shadowed(row_text: str) -> list[Any]:
    """What a published row holds under a repeated key, or in a field that is never read."""
    values: list[Any] = []

    def keep(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        last = dict(pairs)
        if len(last) < len(pairs) or not last.keys().isdisjoint(DERIVED_FIELDS):
            values.extend({n: v} for n, v in pairs if last[n] is not v or n in DERIVED_FIELDS)
        return last

    json.loads(row_text or "0", strict=False, object_pairs_hook=keep)
    return values


def _strings(value: Any) -> list[str]:
    """Keys and values, in any order."""
    strings, pending = [], [value]
    while pending:
        item = pending.pop()
        if isinstance(item, str):
            strings.append(item)
        elif isinstance(item, dict):
            strings += map(str, item)
            pending += item.values()
        elif isinstance(item, (list, tuple)):
            pending += item
    return strings


def _texts(value: Any, field: str, name: str) -> Iterator[tuple[str, str, int]]:
    """Each with its field's name in front, and where the text itself starts."""
    if isinstance(value, str):
        yield field, *with_its_name(name, value)
    elif isinstance(value, list | tuple):
        for index, item in enumerate(value):
            yield from _texts(item, f"{field}[{index}]" if field and len(value) > 1 else field, "")
    elif isinstance(value, dict):
        for key, item in value.items():
            inner = f"{field}.{key}" if field else key
            if not isinstance(item, str):
                yield inner, key, 0
            yield from _texts(item, inner, key)
