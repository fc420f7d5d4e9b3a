"""Reads all the parts of a Kady notebook into sessions."""

from dataclasses import dataclass, replace
from pathlib import Path

from labsite.errors import LabsiteError
from labsite.model.notebook import Session
from labsite.model.records import Entry, Project
from labsite.model.results import Result, resolve_result
from labsite.sources.json_files import JsonError, TextFiles, parse_json
from labsite.sources.kady.journals import read_plans
from labsite.sources.kady.json_export import read_export
from labsite.sources.kady.layout import Layout, session_ids
from labsite.sources.kady.rows import read_entries, split_rows
from labsite.sources.kady.sidecars import SIDECAR_SUFFIX, read_sidecar
from labsite.sources.kady.transcripts import Transcripts


@dataclass(frozen=True, slots=True)
class Reading:
    project: Project
    sessions: tuple[Session, ...]
    transcripts: Transcripts
    files: TextFiles


def read_notebook(layout: Layout) -> Reading:
    files = TextFiles()
    project = _read_project(layout, files)
    known_ids = session_ids(layout.notebook)
    if layout.only_file is None:
        sessions = [_read_session(layout.notebook / f"{name}.jsonl", files) for name in known_ids]
    elif layout.is_export:
        name, sessions = read_export(layout.only_file, files)
        project = replace(project, name=name or project.name)
    else:
        sessions = [_read_session(layout.only_file, files)]
    if layout.only_file and not _is_notebook(sessions):
        raise LabsiteError(
            f"no notebook in {layout.only_file}. Looked for entries, one a line or in an"
            ' "entries" list, each with an "id", a "timestamp", a "type" and a "title".'
        )

    chats = Transcripts(
        layout.sandbox / ".pi" / "sessions", {*known_ids, *(s.id for s in sessions)}, files
    )
    plans = read_plans(
        layout.notebook / "plans", sessions, files, whole_notebook=layout.only_file is None
    )
    completed = tuple(
        replace(
            session,
            name=session.name or (chat.name if (chat := chats.of(session.id)) else ""),
            plans=tuple(plan for plan in plans if plan.hypothesis.session_id == session.id),
            results={e.key: _results(e, chats) for e in session.entries if e.results},
        )
        for session in sessions
    )
    return Reading(project, completed, chats, files)


def _is_notebook(sessions: list[Session]) -> bool:
    """An export of a session that is still empty is one; a file of other JSON is not."""
    if any(session.entries or session.annotations for session in sessions):
        return True
    return bool(sessions) and not any(session.skipped_rows for session in sessions)


def _read_session(path: Path, files: TextFiles) -> Session:
    text = files.read(path) if path.exists() or path.is_symlink() else ""
    entries, skipped = read_entries(path.stem, split_rows(text or ""), path, files)
    sidecar = path.with_name(path.stem + SIDECAR_SUFFIX)
    annotations = read_sidecar(sidecar, files) if sidecar.exists() else ()
    return Session(
        path.stem, str(path), entries=entries, annotations=annotations, skipped_rows=skipped
    )


def _results(entry: Entry, chats: Transcripts) -> tuple[Result, ...]:
    results = []
    for reference in entry.results:
        chat = chats.of(reference.session_id)
        candidates = chat.cards.get(reference.tool_call_id, []) if chat else None
        results.append(resolve_result(reference, candidates))
    return tuple(results)


def _read_project(layout: Layout, files: TextFiles) -> Project:
    """Kady keeps project.json beside the sandbox. A sandbox that travels alone may hold it."""
    for path in dict.fromkeys(folder / "project.json" for folder in (layout.home, layout.sandbox)):
        if not path.is_file():
            continue
        try:
            match parse_json(files.read(path) or "{}"):
                case {"name": str(name), **rest} if "id" in rest or layout.home != layout.sandbox:
                    description = rest.get("description")
                    return Project(
                        str(rest.get("id") or layout.home.name),
                        name.strip(),
                        description if isinstance(description, str) else "",
                    )
        except JsonError as error:
            cause = f"it is not valid JSON ({error}), so the project's name is not used"
            files.report(path, error.line, cause, "Repair the JSON.")
    if layout.only_file and layout.sandbox == layout.notebook:
        return Project(layout.only_file.stem)
    # A home folder's name is its owner's.
    is_a_home = layout.home.parent.name in ("home", "Users")
    return Project("Lab notebook" if is_a_home else layout.home.name)
