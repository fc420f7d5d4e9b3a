"""Takes three things from the private chats: names, result cards and the sandbox's old path."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from labsite.model.problems import Severity
from labsite.model.records import JsonObject
from labsite.sources.json_files import JsonError, TextFiles, parse_json, wide_encoding

# Rows with images run to many megabytes, so only rows that mention these are parsed.
_WANTED = ('"session_info"', '"scientific_result"')


@dataclass(slots=True)
class Transcript:
    name: str = ""
    cards: dict[str, list[JsonObject]] = field(default_factory=lambda: defaultdict(list))


class Transcripts:
    def __init__(self, folder: Path | None, session_ids: Collection[str], files: TextFiles) -> None:
        self._files = files
        self._paths: dict[str, list[Path]] = defaultdict(list)
        self._read: dict[str, Transcript | None] = {}
        self.working_folders: set[str] = set()
        for path in sorted(folder.glob("[!.]*.jsonl")) if folder else ():
            match next(self._rows(path, header_only=True), None):
                case {"type": "session", "cwd": str(cwd)}:
                    self.working_folders.add(cwd)
            self._paths[_owner(path.stem, session_ids)].append(path)

    def of(self, session_id: str) -> Transcript | None:
        """A session's transcript: empty if it has none, and None if it has several."""
        if session_id not in self._read:
            self._read[session_id] = self._read_only_one(self._paths.get(session_id, []))
        return self._read[session_id]

    def _read_only_one(self, paths: list[Path]) -> Transcript | None:
        if len(paths) > 1:
            cause = f"{paths[0].name} is a chat of the same session, so neither is used"
            self._files.report(paths[1], None, cause, "Remove one of them.", Severity.NOTICE)
            return None
        transcript = Transcript()
        for row in self._rows(paths[0]) if paths else ():
            match row:
                case {"type": "session_info", "name": str(name)}:
                    transcript.name = name.strip()
                case {
                    "message": {
                        "role": "toolResult",
                        "toolName": "scientific_result",
                        "toolCallId": str(call_id),
                        "details": {"scientificResult": dict(card)},
                    } as message
                } if not message.get("isError"):
                    transcript.cards[call_id].append(card)
        return transcript

    def _rows(self, path: Path, *, header_only: bool = False) -> Iterator[Any]:
        try:
            for number, line in enumerate(_lines(path), start=1):
                if line.strip() and (header_only or any(word in line for word in _WANTED)):
                    yield self._parse(line.lstrip("\ufeff"), path, number)
        except OSError as error:
            if header_only:
                self._files.unreadable(path, error)

    def _parse(self, line: str, path: Path, number: int) -> Any:
        try:
            return parse_json(line)
        except JsonError as error:
            cause = f"a chat row is not valid JSON ({error}), and was skipped"
            self._files.report(path, number, cause, "Repair or remove the line.")
            return None


def _lines(path: Path) -> Iterator[str]:
    with path.open("rb") as stream:
        encoding = wide_encoding(stream.read(2)) or "utf-8"
    with path.open(encoding=encoding, errors="replace", newline="\n") as stream:
        yield from stream


def _owner(stem: str, session_ids: Collection[str]) -> str:
    """A name is `<id>` or `<time>_<id>`, and an id may hold `_`: the longest known one wins."""
    parts = stem.split("_")
    endings = ["_".join(parts[start:]) for start in range(len(parts))]
    return next((ending for ending in endings if ending in session_ids), endings[:2][-1])
