"""Exports a session or a whole project as one file."""

import os
import tempfile
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from labsite.errors import LabsiteError
from labsite.model.problems import Problem
from labsite.outputs.bundles.archive import write_zip
from labsite.outputs.bundles.json_export import json_export
from labsite.outputs.bundles.markdown import markdown_export
from labsite.outputs.figures import make_pictures
from labsite.outputs.folder import Folder
from labsite.pipeline.loading import Source, enforce, load_source
from labsite.privacy.publication import Publication
from labsite.render.urls import as_url
from labsite.settings import Settings
from labsite.sources.kady.sidecars import SIDECAR_SUFFIX


def export(
    settings: Settings, target: Path, file_format: str | None, *, strict: bool = False
) -> tuple[Publication, list[Problem]]:
    write = _WRITERS.get(file_format or target.suffix.lower().removeprefix("."))
    if write is None:
        raise LabsiteError(
            f"can't tell the format from the name {target.name}. End it in"
            f" .{', .'.join(_WRITERS)}, or give --format."
        )
    source = load_source(settings.source)
    publication, problems = source.publish(replace(settings, transcripts=False))
    target = target.resolve()
    _check_target(target, source, publication)
    enforce(problems, strict=strict)
    target.parent.mkdir(parents=True, exist_ok=True)
    partial = target.with_name(f".labsite-{os.getpid()}.partial")
    try:
        problems += write(publication, settings, partial) or ()
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)
    return publication, problems


def _check_target(target: Path, source: Source, publication: Publication) -> None:
    if target.exists() and not target.is_file():
        raise LabsiteError(f"{target} is not a file. Name a file for the export.")
    layout = source.layout
    inputs = {layout.only_file, layout.home / "project.json"}
    inputs |= {(layout.sandbox / file.path).resolve() for file in publication.files}
    inputs |= {*layout.notebook.glob("*.jsonl"), *layout.notebook.glob(f"*{SIDECAR_SUFFIX}")}
    if target in inputs:
        raise LabsiteError(f"{target} is part of the notebook. Export to another file.")


def _markdown(publication: Publication, settings: Settings, target: Path) -> None:
    target.write_bytes(markdown_export(publication, lambda file: as_url(file.path)).encode())


def _json(publication: Publication, settings: Settings, target: Path) -> None:
    target.write_bytes(json_export(publication).encode())


def _zip(publication: Publication, settings: Settings, target: Path) -> None:
    write_zip(publication, target)


def _pdf(publication: Publication, settings: Settings, target: Path) -> list[Problem]:
    # Imported here because Playwright and pikepdf are slow to load.
    from labsite.outputs.pdf.document import write_pdf
    from labsite.outputs.pdf.printer import Printer

    with Printer(settings.chromium) as printer, tempfile.TemporaryDirectory() as scratch:
        pictures, problems = make_pictures(publication, Folder(Path(scratch)))
        return problems + write_pdf(publication, pictures, Path(scratch), printer, target)


_WRITERS: dict[str, Callable[[Publication, Settings, Path], list[Problem] | None]] = {
    "md": _markdown,
    "json": _json,
    "zip": _zip,
    "pdf": _pdf,
}
