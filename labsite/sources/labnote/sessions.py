"""Reads the labbooks below a folder as sessions of the notebook."""

import os
import posixpath
import re
from collections.abc import Iterator
from pathlib import Path

from labsite.model.labnote import labbook as names
from labsite.model.labnote.entries import card_entry
from labsite.model.labnote.labbook import Labbook, StoredCard, unverified
from labsite.model.labnote.locks import CONFIG, LockState, what_changed
from labsite.model.labnote.overview import (
    TALLY,
    Overview,
    parse_curves,
    parse_dead_ends,
    parse_journal,
    parse_tree,
    without_title,
)
from labsite.model.labnote.standing import Experiment, Standing
from labsite.model.notebook import Session
from labsite.model.problems import Problem, Severity
from labsite.model.records import Entry, RecordKey, RecordKind
from labsite.model.times import parse_timestamp
from labsite.sources.json_files import TextFiles
from labsite.sources.labnote.discovery import find_labbooks
from labsite.sources.labnote.folder import ExperimentFolder
from labsite.sources.labnote.reader import read_labbook
from labsite.sources.memo import Memo, Stamp, stamp

_RESTORE = "Restore it as labbook/locks/ has it, and append a new card for new terms."


def read_sessions(
    root: Path, sandbox: Path, files: TextFiles, stamps: dict[str, Stamp], memo: Memo
) -> Iterator[Session]:
    """`stamps` gets every file and folder that they depend on."""
    for labbook_id, path in find_labbooks(root, stamps).items():
        key = (labbook_id, path)
        last = memo.last(key)
        if last is None or any(stamp(name) != was for name, was in last[1].stamps.items()):
            folder, place = ExperimentFolder(path), Path(os.path.relpath(path, sandbox)).as_posix()
            memo.keep(key, (_session(labbook_id, folder, place), folder))
        session, folder = memo.last(key)
        files.add(folder.files)
        stamps |= folder.stamps
        yield session


def _session(labbook_id: str, folder: ExperimentFolder, place: str) -> Session:
    book, session_id = read_labbook(folder, labbook_id), names.SESSION_PREFIX + labbook_id
    standings = [book.standing(card) for card in book.cards]
    folder.files.problems += _problems(book, standings, folder.path)
    return Session(
        id=session_id,
        file=str(folder.path),
        name=folder.path.name,
        entries=tuple(
            _entry(session_id, book, card, Experiment(card.text, standing, place))
            for card, standing in zip(book.cards, standings, strict=True)
        ),
        labbook=_overview(book, folder, place),
    )


def _entry(session_id: str, book: Labbook, card: StoredCard, experiment: Experiment) -> Entry:
    def in_sandbox(path: str) -> str:
        is_relative = not (path.startswith(("/", f"{experiment.folder}/")) or ":" in path)
        return posixpath.normpath(posixpath.join(experiment.folder, path)) if is_relative else path

    run = book.shown_run(card)
    # The summary is overwritten by each run, so it is evidence only while it is this card's.
    own = [run.source] if run and run.source != names.report_file(card.id) else []
    cited = [path.replace("\\", "/") for path in card.text.evidence_files]
    others = [p for p in cited if not in_sandbox(p).endswith(names.SUMMARY_FILES)]
    recorded = card.snapshot_record.get("evidence")
    hashes = [
        {"path": in_sandbox(path), "sha256": sha256, "timing": "entry"}
        for path, sha256 in (recorded.items() if isinstance(recorded, dict) else ())
    ]
    key = RecordKey(session_id, card.id, RecordKind.LABNOTE)
    return card_entry(key, experiment, list(map(in_sandbox, [*own, *others])), hashes)


def _overview(book: Labbook, folder: ExperimentFolder, place: str) -> Overview:
    findings = without_title(folder.text(names.FINDINGS_FILE) or "")
    findings = re.sub(r"\A_Updated: \S+_", "", findings).strip()
    claims = "\n".join("" if TALLY.fullmatch(line) else line for line in findings.split("\n"))
    curve_files = (f"metrics/{name}" for name in folder.names("metrics", r"curves.*\.json"))
    return Overview(
        folder=place,
        hypothesis=book.config.hypothesis,
        goal=tuple(box.text for box in book.goal),
        main_bar=str(book.main_bar or ""),
        thread=book.config.thread,
        notes=book.config.notes,
        locked_at=parse_timestamp(book.config.locked_at),
        lock=book.config_lock.state,
        edited=book.config_lock.edited,
        curves=tuple(c for file in curve_files for c in parse_curves(file, folder.json(file))),
        tree=parse_tree(folder.object(names.TREE_FILE)),
        dead_ends=parse_dead_ends(folder.text(names.DEAD_ENDS_FILE) or ""),
        findings=findings,
        unverified=unverified(book.registry.check(claims)[1]),
        parking_lot=_parked(without_title(folder.text(names.PARKING_FILE) or "")),
        journal=parse_journal(folder.text(names.JOURNAL_FILE) or ""),
    )


def _parked(text: str) -> str:
    """The original starts the file with a line that is no idea."""
    return text.removeprefix("Ideas deferred for later.").strip()


def _problems(book: Labbook, standings: list[Standing], path: Path) -> Iterator[Problem]:
    if book.config_lock.state is LockState.BROKEN:
        cause = what_changed(book.config_lock.edited)
        yield Problem(str(path / names.CONFIG_FILE), 1, cause, _RESTORE)
    for name in sorted(book.lock_records.keys() - {CONFIG, *(card.id for card in book.cards)}):
        fix = f"Restore it. To withdraw it for good, delete {names.lock_file(name)} too."
        yield Problem(str(path / names.card_file(name)), None, "this locked card is gone", fix)
    for card, standing in zip(book.cards, standings, strict=True):
        file, line = (
            str(path / names.card_file(card.id)),
            min((b.line for b in card.text.boxes), default=1),
        )
        doubts = list(standing.doubts())
        if standing.lock is LockState.BROKEN:
            yield Problem(file, line, doubts.pop(0), _RESTORE)
        if standing.is_snapshot_altered:
            yield Problem(file, line, doubts.pop(0), f"Restore {names.snapshot_file(card.id)}.")
        if standing.is_overridden:
            doubts.append("its status or verdict is not the one that it was given")
        fix = f"The site says so. Run `labsite labnote --action verify --entry {card.id}`."
        yield from (Problem(file, line, doubt, fix, Severity.CAUTION) for doubt in doubts)
        if standing.unverified:
            first = book.number_failures(card)[1][0].number
            cause = "its finding reports a number that was not measured"
            fix = "It is marked. `labsite number-verify` gives the nearest true value."
            yield Problem(file, first.line, cause, fix, Severity.CAUTION)
