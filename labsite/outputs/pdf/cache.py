"""Keeps the last build's PDFs, so that a session that has not changed is not printed again."""

import hashlib
import shutil
from contextlib import suppress
from functools import cache
from importlib.metadata import distributions, version
from pathlib import Path

from labsite.integrity.seals import is_intact
from labsite.model.digests import text_digest
from labsite.outputs.bundles.notebook_copy import notebook_copy
from labsite.outputs.pdf.browsers import browser_files
from labsite.privacy.publication import Publication
from labsite.render.templates import THEME_FOLDER
from labsite.settings import Browser, cache_folder


class PdfCache:
    """It holds only what the last build published, so CI may keep it. Failing, it just misses."""

    def __init__(self, project_name: str, setting: Browser) -> None:
        self._folder = cache_folder() / "published" / text_digest(project_name)[:16]
        # Playwright's version decides that of its own browser.
        programs = repr((version("playwright"), browser_files(setting.program)))
        self._version_note = cache_folder() / "browsers" / text_digest(programs)[:16]
        self._used: set[Path] = set()

    def known_browser_version(self) -> str | None:
        """What the browser last said it was, unless its program has changed since."""
        with suppress(OSError, UnicodeDecodeError):
            return self._version_note.read_text("utf-8")
        return None

    def note_browser_version(self, browser_version: str) -> None:
        with suppress(OSError):
            self._version_note.parent.mkdir(parents=True, exist_ok=True)
            self._version_note.write_text(browser_version, "utf-8")

    def place_of(self, publication: Publication, browser_version: str) -> Path:
        shown = (_tools(), browser_version, publication, notebook_copy(publication, flat=True))
        return self._folder / f"{text_digest(repr(shown))}.pdf"

    def restore(self, place: Path, target: Path) -> bool:
        with suppress(OSError), place.open("rb") as stream:
            if is_intact(stream):
                shutil.copyfile(place, target)
                self._used.add(place)
                return True
        return False

    def keep(self, printed: Path, place: Path) -> None:
        with suppress(OSError):
            self._folder.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(printed, place)
            self._used.add(place)

    def forget_the_rest(self) -> None:
        with suppress(OSError):
            for stale in set(self._folder.glob("*.pdf")) - self._used:
                stale.unlink()


@cache
def _tools() -> str:
    """labsite's own code, whose version may not have changed with it, and all that is installed."""
    code = (*Path(__file__).parents[2].rglob("*.py"), *THEME_FOLDER.rglob("*.*"))
    digest = hashlib.sha256()
    for path in sorted(path for path in code if path.is_file() and path.suffix != ".pyc"):
        digest.update(path.read_bytes())
    described = (package.metadata for package in distributions())
    installed = sorted(f"{package['Name']}=={package['Version']}" for package in described)
    return digest.hexdigest() + " ".join(installed)
