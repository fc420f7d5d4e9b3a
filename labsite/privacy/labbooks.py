"""Rewrites a labbook for publication. Its verdicts stay those of the original."""

from dataclasses import fields, is_dataclass, replace
from enum import Enum
from typing import Any, TypeVar, cast

from labsite.model.labnote import labbook as names
from labsite.model.labnote.cards import parse_card
from labsite.model.labnote.entries import card_entry
from labsite.model.labnote.numbers import reported_numbers
from labsite.model.labnote.overview import Curve, Overview
from labsite.model.labnote.standing import Experiment, Unverified
from labsite.model.records import Entry
from labsite.privacy.file_choice import FileChoice
from labsite.privacy.redaction import Redactor, Spellings, respelled

_Record = TypeVar("_Record")
_STATUSES = ("open", "verified", "refuted", "inconclusive", "deferred")
_SOURCES = {
    "tree": names.TREE_FILE,
    "dead_ends": names.DEAD_ENDS_FILE,
    "findings": names.FINDINGS_FILE,
    "parking_lot": names.PARKING_FILE,
    "journal": names.JOURNAL_FILE,
}


def publish_card(
    entry: Entry, experiment: Experiment, spellings: Spellings, redactor: Redactor
) -> Entry:
    """The entry itself if nothing in it had to change. All its text comes from the one, whole."""
    session_id = entry.key.session_id
    card = parse_card(redactor.markdown(experiment.card.text))
    texts = experiment.card.finding, card.finding
    standing = replace(
        _scrubbed(replace(experiment.standing, unverified=()), redactor),
        unverified=_followed(experiment.standing.unverified, *texts, session_id, redactor),
    )
    cited = {name: entry.row[name] for name in ("artifacts", "artifactSnapshots")}
    published = card_entry(
        redactor.key(entry.key),
        Experiment(card, standing, redactor.text(experiment.folder)),
        *redactor.json(respelled(cited, spellings), session_id).values(),
    )
    return entry if published == entry else published


def publish_overview(
    overview: Overview, session_id: str, redactor: Redactor, files: FileChoice
) -> Overview:
    def is_held_back(name: str) -> bool:
        return is_partial or files.excludes(f"{overview.folder}/{name}")

    is_partial = overview.is_partial or session_id in redactor.choice.partial_sessions
    emptied: dict[str, Any] = {
        part: type(getattr(overview, part))()
        for part, name in _SOURCES.items()
        if is_held_back(name)
    }
    emptied |= {"missing": (), "damaged": ()} if is_partial else {}
    shown = _scrubbed(replace(overview, curves=(), unverified=(), **emptied), redactor)
    numbers = overview.unverified if shown.findings else ()
    return replace(
        shown,
        curves=tuple(_curve(c, redactor) for c in overview.curves if not is_held_back(c.file)),
        unverified=_followed(numbers, overview.findings, shown.findings, session_id, redactor),
        is_partial=is_partial,
    )


def _scrubbed(record: _Record, redactor: Redactor) -> _Record:
    def clean(value: Any, name: str = "") -> Any:
        if is_dataclass(value) and not isinstance(value, type):
            members = {f.name: clean(getattr(value, f.name), f.name) for f in fields(value)}
            return replace(value, **members)
        if isinstance(value, tuple):
            return tuple(clean(item, name) for item in value)
        is_text = isinstance(value, str) and not isinstance(value, Enum)
        is_ours = name in ("mark", "edited") or (name == "status" and value in _STATUSES)
        return redactor.markdown(value) if is_text and not is_ours else value

    return cast(_Record, clean(record))


def _curve(curve: Curve, redactor: Redactor) -> Curve:
    def is_kept(point: tuple[float, float]) -> bool:
        written = " ".join(str(number).removesuffix(".0") for number in point)
        return redactor.text(written) == written

    return replace(_scrubbed(curve, redactor), points=tuple(filter(is_kept, curve.points)))


def _followed(
    numbers: tuple[Unverified, ...], before: str, after: str, session_id: str, redactor: Redactor
) -> tuple[Unverified, ...]:
    """Each as the published text has it. One that was redacted still counts, with no digits."""
    if not numbers:
        return ()
    was, now = _readings(before), _readings(after)
    # The nearest true value may be a hidden card's, or an excluded file's.
    may_be_hidden = session_id in redactor.choice.partial_sessions or redactor.choice.hides_files
    followed = []
    for number in numbers:
        own = replace(number, nearest="")
        # Redaction may have changed the words around it.
        moved = (n for n in now if n.written == number.written and n not in was)
        found = own if own in now else next(moved, None)
        nearest = "" if may_be_hidden else redactor.text(number.nearest)
        followed.append(replace(found, nearest=nearest) if found else Unverified("", "", False))
    return tuple(followed)


def _readings(text: str) -> dict[Unverified, None]:
    found = reported_numbers(text)
    return dict.fromkeys(Unverified(n.written, n.word_before, n.is_stated_as_bar) for n in found)
