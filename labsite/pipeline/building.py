"""Builds a site."""

from dataclasses import dataclass
from pathlib import Path

from labsite.model.problems import Problem
from labsite.outputs.progress import Progress, no_progress
from labsite.outputs.site.content import SiteContent
from labsite.outputs.site.mkdocs_shell import build_site, own_files
from labsite.pipeline.history import changes_since
from labsite.pipeline.inputs import Survey, inputs_of
from labsite.pipeline.leak_check import refuse_leaks
from labsite.pipeline.loading import Source, enforce, load_source
from labsite.pipeline.staging import check_output, set_aside_foreign_files, staged
from labsite.render.urls import HOME_PAGE
from labsite.search.owner.indexing import KnownAnalyses, none_known
from labsite.search.owner.recall import prepare_recall
from labsite.settings import Settings


@dataclass(frozen=True, slots=True)
class BuildResult:
    home_page: Path
    sessions: int
    entries: int
    files: int
    pdfs: int
    own_files: int
    problems: tuple[Problem, ...]
    chats: int
    zips: int
    uninspected: tuple[str, ...]


def build(
    settings: Settings,
    output: Path,
    *,
    strict: bool = False,
    previous: str | None = None,
    allow_first_build: bool = False,
    progress: Progress = no_progress,
) -> BuildResult:
    progress("Reading the notebook", 0, 1)
    source = load_source(settings.source)
    output = output.resolve()
    check_output(output, source.layout)
    published = source.publish(settings, for_site=True)
    publication, problems = published.publication, published.problems
    refuse_leaks(publication, settings, own_files(settings) if settings.file else ())
    enforce(problems, strict=strict)
    changes = None
    if previous is not None:
        changes, notes = changes_since(
            previous, source.notebook, published, settings, may_be_absent=allow_first_build
        )
        problems += map(published.messages.fit_for_log, notes)
    content = SiteContent(publication, settings, changes, progress)
    with staged(output) as stage:
        build_site(content, settings, stage)
        problems += content.problems
        enforce(problems, strict=strict)
        progress("Indexing for search", 0, 1)
        index_source(source)
        problems += set_aside_foreign_files(output)
    return BuildResult(
        home_page=output / HOME_PAGE,
        sessions=len(publication.sessions),
        entries=len(publication.cards),
        files=len(publication.stored_files),
        pdfs=sum("pdf" in exports for exports in content.exports.values()),
        own_files=len(content.own_files),
        problems=tuple(dict.fromkeys(problems)),
        chats=sum(bool(session.chat) for session in publication.sessions),
        zips=sum("zip" in exports for exports in content.exports.values()),
        uninspected=tuple(publication.binary_files),
    )


def index_source(
    source: Source, before: Survey | None = None, known: KnownAnalyses = none_known
) -> None:
    """With a survey from before the source was read, the next search need not read it again."""
    inputs = before and inputs_of(before, source.notebook, source.sandbox.stamps)
    prepare_recall(source.notebook, source.index_folder, inputs, known)
