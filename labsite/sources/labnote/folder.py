"""Reads the files of one experiment, as people save them, and none outside its folder."""

import os
import re
from pathlib import Path
from typing import Any

from labsite.model.problems import Severity
from labsite.model.records import JsonObject
from labsite.sources.json_files import JsonError, TextFiles, parse_json
from labsite.sources.memo import Stamp, stamp


class ExperimentFolder:
    def __init__(self, path: Path, *, follows_links: bool = False) -> None:
        self.path = path
        self.files = TextFiles()
        self.stamps: dict[str, Stamp] = {}
        self._follows_links = follows_links

    def names(self, folder: str, pattern: str) -> list[str]:
        """The files of a folder whose names match, with numbers in their order."""
        self.stamps[str(self.path / folder)] = stamp(self.path / folder)
        try:
            names = [name for name in os.listdir(self.path / folder) if re.fullmatch(pattern, name)]  # noqa: PTH208
        except OSError:
            return []
        return sorted(
            names, key=lambda name: (re.sub(r"\d+", lambda n: n[0].zfill(20), name), name)
        )

    def text(self, name: str) -> str | None:
        path = self.path / name
        self.stamps[str(path)] = stamp(path)
        if not os.path.isfile(path):  # noqa: PTH113
            return None
        if not (self._follows_links or path.resolve().is_relative_to(self.path.resolve())):
            cause = "it links outside the experiment's folder, and was not read"
            self.files.report(path, None, cause, "Put the file itself there.")
            return None
        text = self.files.read(path)
        return text and re.sub(r"\r\n?", "\n", text)

    def json(self, name: str, severity: Severity = Severity.DAMAGE) -> Any:
        text = self.text(name)
        try:
            return None if text is None else parse_json(text)
        except JsonError as error:
            cause = f"it is not valid JSON ({error}), and was not used"
            self.files.report(self.path / name, error.line, cause, "Repair the JSON.", severity)
            return None

    def object(self, name: str) -> JsonObject | None:
        found = self.json(name)
        if found is not None and not isinstance(found, dict):
            cause = "it is not a JSON object, and was not used"
            self.files.report(self.path / name, 1, cause, "Write names and values within { }.")
        return found if isinstance(found, dict) else None
