"""A whole notebook, read and resolved. It is private: outputs never see it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import PurePath

from labsite.model.annotations import user_notes
from labsite.model.copies import Copy
from labsite.model.health import Citation
from labsite.model.labnote.labbook import card_file
from labsite.model.labnote.overview import Overview
from labsite.model.plans import Plan
from labsite.model.problems import Problem
from labsite.model.records import Annotation, Entry, Project, RecordKey
from labsite.model.results import Result
from labsite.model.threads import Thread
from labsite.model.times import in_time_order

_NO_THREAD = Thread()


@dataclass(frozen=True, slots=True)
class Session:
    id: str
    file: str
    name: str = ""
    entries: tuple[Entry, ...] = ()  # In file order.
    annotations: tuple[Annotation, ...] = ()
    plans: tuple[Plan, ...] = ()
    results: Mapping[RecordKey, tuple[Result, ...]] = field(default_factory=dict)
    skipped_rows: int = 0
    is_mid_row: bool = False  # The last of the skipped rows may still be being written.
    has_damaged_sidecar: bool = False
    draft_outlives_entry: bool = False  # An entry has left the log since the draft was written.
    draft_path: str = ""  # Where its Methods draft is, if it has one.
    labbook: Overview | None = None  # Then `file` is its experiment's folder.

    def file_of(self, entry: Entry) -> str:
        is_a_card = entry.experiment and not self.file.endswith((".json", ".jsonl"))
        return str(PurePath(self.file, card_file(entry.id))) if is_a_card else self.file

    @property
    def title(self) -> str:
        """Its name, else its first entry's title. Never chat text."""
        if self.name:
            return self.name
        timeline = in_time_order(self.entries or user_notes(self.id, self.annotations))
        return timeline[0].title if timeline else self.id


@dataclass(frozen=True, slots=True)
class Notebook:
    project: Project
    sessions: tuple[Session, ...]  # By id.
    threads: Mapping[RecordKey, Thread]
    citations: Mapping[RecordKey, tuple[Citation, ...]]
    needs_review: frozenset[RecordKey]
    problems: tuple[Problem, ...]
    scanned_files: int
    scanned_bytes: int
    copy: Copy

    def thread(self, entry: Entry) -> Thread:
        return self.threads.get(entry.key, _NO_THREAD)
