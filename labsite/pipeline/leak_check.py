"""Stops a publication that holds a credential."""

from collections.abc import Collection, Iterable, Iterator
from functools import partial
from pathlib import Path

from labsite.errors import CheckFailedError
from labsite.model.problems import Problem
from labsite.model.records import JsonObject
from labsite.model.text import counted
from labsite.privacy.leaks import LeakCheck
from labsite.privacy.publication import Publication
from labsite.settings import Settings


def find_leaks(
    publication: Publication,
    settings: Settings,
    own_files: Iterable[str] = (),
    passed: Collection[str] = (),
) -> list[Problem]:
    if not settings.selection.leak_check:
        return []
    check = LeakCheck(settings.selection.allowed_credentials)
    leaks = list(check.publication(publication, passed))
    shown = {**settings.site_options, "review_url": settings.presentation.review_url}
    shown |= {"removed": dict(settings.removed), "rewritten": dict(settings.rewritten)}
    leaks += check.value(shown, str(settings.file or ""), None, "the settings", "Take it out")
    for path in own_files:
        leaks += check.file(path, partial(_chunks, Path(path)), "Take it out")
    return list(dict.fromkeys(leaks))


def refuse_leaks(
    publication: Publication,
    settings: Settings,
    own_files: Iterable[str] = (),
    passed: Collection[str] = (),
) -> None:
    _refuse(find_leaks(publication, settings, own_files, passed))


def refuse_leaks_in(records: Iterable[JsonObject], settings: Settings) -> None:
    """For what is to be sent to a model."""
    check = LeakCheck(settings.selection.allowed_credentials)
    named = ((record, f'the entry "{record["cite"]}"') for record in records)
    if settings.selection.leak_check:
        _refuse([leak for record, name in named for leak in check.value(record, "", None, name)])


def _refuse(leaks: list[Problem]) -> None:
    if leaks:
        raise CheckFailedError(
            f"the leak check found {counted(len(leaks), 'credential')}, so it went no further."
            " Revoke any that is real: it has been in a model's context.",
            leaks,
        )


def _chunks(path: Path) -> Iterator[bytes]:
    with path.open("rb") as stream:
        yield from iter(partial(stream.read, 1 << 20), b"")
