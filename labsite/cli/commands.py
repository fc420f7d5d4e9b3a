"""One function a command. Each imports its own machinery, so that none pays for the others'."""

import time
from argparse import Namespace
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path

from labsite.cli import reports
from labsite.cli.console import Console, short_path
from labsite.errors import LabsiteError
from labsite.model.digests import readable_json
from labsite.model.text import counted, file_size
from labsite.search.request import Request
from labsite.settings import Settings, find_settings


def build(arguments: Namespace, console: Console) -> int:
    return _build(_settings(arguments, console), arguments.output, arguments.strict, console)


def demo(arguments: Namespace, console: Console) -> int:
    sample = find_spec("labsite_sample")
    if sample is None or not sample.submodule_search_locations:
        raise LabsiteError("this installation has no sample notebook. Reinstall labsite.")
    folder = Path(next(iter(sample.submodule_search_locations)))
    # Of the user's settings, only those about this machine apply to the sample.
    own = _settings(arguments, console)
    settings = Settings(
        source=folder, pdf=own.pdf, chromium=own.chromium, transcripts=arguments.transcripts
    )
    return _build(settings, arguments.output, False, console)


def export(arguments: Namespace, console: Console) -> int:
    from labsite.pipeline import exporting

    publication, problems = exporting.export(
        _settings(arguments, console), arguments.output, arguments.format, strict=arguments.strict
    )
    console.problems(problems)
    if arguments.transcripts:
        console.message("note: only a site has chats, so this export has none.")
    sessions = counted(len(publication.sessions), "session")
    entries = counted(len(publication.cards), "entry", "entries")
    size = file_size(arguments.output.stat().st_size)
    console.result(f"Exported {sessions} and {entries} to {arguments.output} ({size}).")
    return 0


def check(arguments: Namespace, console: Console) -> int:
    from labsite.pipeline import checking

    report = checking.check(_settings(arguments, console))
    if arguments.json:
        console.json(readable_json(reports.check_json(report)))
    else:
        console.result("\n".join(reports.check_lines(report)))
    return int(arguments.strict and any(problem.fails_strict for problem in report.problems))


def search(arguments: Namespace, console: Console) -> int:
    from labsite.pipeline.loading import load_source
    from labsite.search.recall import recall

    request = Request(
        query=" ".join(arguments.query).strip(),
        type=arguments.type,
        outcome=arguments.outcome,
        limit=arguments.limit,
        include_superseded=not arguments.no_superseded,
    )
    settings = _settings(arguments, console)
    source = load_source(settings.source)
    reply = recall(source.notebook, source.index_folder, request)
    if damage := reply["coverage"]["warnings"]:
        count = counted(len(damage), "problem")
        console.message(f"warning: the notebook has {count}; `labsite check` lists them.")
    if arguments.json:
        console.json(readable_json(reply))
    else:
        console.result("\n".join(reports.search_lines(reply, settings.presentation)))
    return 0


def setup(arguments: Namespace, console: Console) -> int:
    from labsite.outputs.pdf.installation import set_up

    browser = set_up(_settings(arguments, console).chromium, console.message)
    console.result(f"Ready to print PDFs with {browser}.")
    return 0


def _settings(arguments: Namespace, console: Console) -> Settings:
    settings = find_settings(arguments.source, arguments.config_file)
    if settings.file:
        file = short_path(settings.file)
        console.message(f"Using the settings in {file}.")
        if settings.ignored:
            console.message(
                f"note: {file} is in the notebook's own folder, so these were not used:"
                f" {', '.join(settings.ignored)}. If you trust the file, name it with -f."
            )
    return settings.overridden(
        arguments.session, pdf=not arguments.no_pdf, transcripts=arguments.transcripts
    )


def _build(settings: Settings, output: Path, strict: bool, console: Console) -> int:
    from labsite.pipeline import building

    started = time.monotonic()
    result = building.build(settings, output, strict=strict, progress=console.progress)
    console.problems(result.problems)
    made = (
        counted(result.entries, "entry", "entries"),
        counted(result.files, "file"),
        counted(result.pdfs, "PDF"),
        counted(result.sessions, "zip"),
        *([counted(result.chats, "chat")] if settings.transcripts else []),
    )
    own = f", and {counted(result.own_files, 'file')} of your own" if result.own_files else ""
    seconds = time.monotonic() - started
    console.result(
        f"Built {counted(result.sessions, 'session')} in {seconds:.1f} s: {', '.join(made)}{own}."
    )
    console.result(f"Open {result.home_page}")
    return 0


COMMANDS: dict[str, Callable[[Namespace, Console], int]] = {
    command.__name__: command for command in (build, demo, export, check, search, setup)
}
