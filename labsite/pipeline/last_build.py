"""Tells from stamps alone that a build would change nothing. Its record is never shared."""

import os
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from labsite.integrity.pickles import pickled, unpickled
from labsite.integrity.sites import MANIFEST, site_files
from labsite.integrity.tools import tools_digest
from labsite.model.digests import text_digest
from labsite.model.problems import Problem, Severity
from labsite.pipeline.inputs import Inputs
from labsite.settings import Settings, cache_folder, in_ci, pseudonym_key, source_date
from labsite.settings.own_pages import files_below
from labsite.sources.kady.layout import Layout
from labsite.sources.memo import Stamp, stamp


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


class LastBuild:
    def __init__(self, settings: Settings, output: Path) -> None:
        self._file = cache_folder() / "builds" / text_digest(str(output))[:24]
        self._output = output
        self._is_foreseeable = settings.has_plain_frame  # A plugin or a hook may read anything.
        own_pages = [(path, stamp(path)) for path in files_below(settings.docs_dir)]
        around = (pseudonym_key(), source_date(), in_ci(), os.path.expanduser("~"), Path.cwd())  # noqa: PTH111
        self._terms = text_digest(repr((tools_digest(), settings, own_pages, around)))

    def if_current(self, layout: Layout) -> BuildResult | None:
        with suppress(Exception):  # A damaged record raises anything.
            terms, inputs, site, result = unpickled(self._file.read_bytes())
            if terms == self._terms and inputs.are_unchanged(layout) and site == self._site():
                return result if isinstance(result, BuildResult) else None
        return None

    def record(self, result: BuildResult, inputs: Inputs | None) -> None:
        # An output that could not be made is tried again, and files are set aside only once.
        is_whole = all(problem.severity is not Severity.OUTPUT for problem in result.problems)
        lasting = tuple(p for p in result.problems if p.file != str(self._output))
        with suppress(OSError):
            self._file.unlink(missing_ok=True)
            if inputs and is_whole and self._is_foreseeable:
                self._file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                said = replace(result, problems=lasting)
                self._file.write_bytes(pickled((self._terms, inputs, self._site(), said)))

    def _site(self) -> dict[str, Stamp]:
        names = (MANIFEST, *site_files(self._output))
        return {name: stamp(f"{self._output}/{name}") for name in names}
