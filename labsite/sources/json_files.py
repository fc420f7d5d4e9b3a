"""Reads JSON and JSON Lines as people really save them, keeping line numbers."""

import codecs
import json
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from labsite.model.problems import Problem, Severity

MAX_DEPTH = 100

_SPACE = re.compile(r"[ \t\r\n]*")
_ESCAPED_BYTE = re.compile(r"[\udc80-\udcff]")


class JsonError(ValueError):
    def __init__(self, cause: str, line: int) -> None:
        super().__init__(cause)
        self.line = line


@dataclass(frozen=True, slots=True)
class Row:
    line: int
    value: Any
    text: str | None = None  # Set where the row is a line of a JSON Lines file.
    length: int = 0  # In characters, where it is part of a larger text.


def _finite_or_text(literal: str) -> float | str:
    number = float(literal)
    return number if math.isfinite(number) else literal


# Python writes NaN and Infinity, which are not JSON. As text they survive every export.
_DECODER = json.JSONDecoder(parse_float=_finite_or_text, parse_constant=str, strict=False)


class JsonCursor:
    """Walks a JSON text value by value, so that what precedes a tear is not lost."""

    def __init__(self, text: str, position: int = 0) -> None:
        self._text = text
        self.position = position
        self._line = 1
        self._counted_to = 0

    @property
    def line(self) -> int:
        self._line += self._text.count("\n", self._counted_to, self.position)
        self._counted_to = self.position
        return self._line

    def peek(self) -> str:
        if space := _SPACE.match(self._text, self.position):
            self.position = space.end()
        return self._text[self.position : self.position + 1]

    def row(self) -> Row:
        self.peek()
        line, start = self.line, self.position
        try:
            value, self.position = _DECODER.raw_decode(self._text, start)
        except json.JSONDecodeError as error:
            cause = error.msg.removesuffix(" at").removesuffix(" starting").lower()
            last_line = self._text.rstrip().count("\n") + 1
            raise JsonError(cause, min(error.lineno, last_line)) from error
        except (ValueError, RecursionError) as error:
            raise JsonError("a value is too long or too deeply nested", line) from error
        openers = sum(self._text.count(opener, start, self.position) for opener in "[{")
        if openers > MAX_DEPTH and _is_too_deep(value):
            raise JsonError(f"it is nested more than {MAX_DEPTH} levels deep", line)
        return Row(line, value, length=self.position - start)

    def items(self) -> Iterator[Row]:
        for _ in self._between("[", "]"):
            yield self.row()

    def members(self) -> Iterator[Any]:
        """Yield each key of an object. The caller then reads its value."""
        for _ in self._between("{", "}"):
            key = self.row().value
            self._expect(":")
            yield key

    def end(self) -> None:
        if self.peek():
            raise JsonError("more text follows the value", self.line)

    def _between(self, opener: str, closer: str) -> Iterator[None]:
        self._expect(opener)
        while self.peek() != closer:
            yield
            if self.peek() != closer:
                self._expect(",")
        self.position += 1

    def _expect(self, character: str) -> None:
        if self.peek() != character:
            raise JsonError(f"expecting '{character}'", self.line)
        self.position += 1


def _is_too_deep(value: Any) -> bool:
    level = [value]
    for _ in range(MAX_DEPTH):
        level = [
            child
            for parent in level
            if isinstance(parent, dict | list)
            for child in (parent.values() if isinstance(parent, dict) else parent)
            if isinstance(child, dict | list)
        ]
        if not level:
            return False
    return True


def parse_json(text: str) -> Any:
    cursor = JsonCursor(text)
    value = cursor.row().value
    cursor.end()
    return value


class TextFiles:
    """Reads the files of one source, and keeps the tally and the problems."""

    def __init__(self) -> None:
        self.problems: list[Problem] = []
        self.count = 0
        self.size = 0

    def add(self, other: "TextFiles") -> None:
        self.problems += other.problems
        self.count += other.count
        self.size += other.size

    def report(
        self,
        path: Path,
        line: int | None,
        cause: str,
        fix: str,
        severity: Severity = Severity.DAMAGE,
    ) -> None:
        self.problems.append(Problem(str(path), line, cause, fix, severity))

    def unreadable(self, path: Path, error: OSError) -> None:
        self.report(path, None, f"it can't be read: {error.strerror}", "Check its permissions.")

    def read(self, path: Path) -> str | None:
        try:
            data = path.read_bytes()
        except OSError as error:
            self.unreadable(path, error)
            return None
        self.count += 1
        self.size += len(data)
        if wide_encoding(data):
            return decoded(data)
        text = data.decode("utf-8-sig", "surrogateescape")
        stray = None if text.isascii() else _ESCAPED_BYTE.search(text)
        if stray and not _is_cut_character(text[stray.start() :]):
            line = text.count("\n", 0, stray.start()) + 1
            cause = "it has bytes that are not UTF-8, which were read as Windows-1252"
            self.report(path, line, cause, "Save the file as UTF-8.", Severity.CAUTION)
        return with_windows_1252(text) if stray else text


def decoded(data: bytes) -> str:
    if encoding := wide_encoding(data):
        return data.decode(encoding, "replace").removeprefix("\ufeff")
    return with_windows_1252(data.decode("utf-8-sig", "surrogateescape"))


def _is_cut_character(tail: str) -> bool:
    """As at the end of a file that is still being written."""
    return len(tail) < 4 and bool(re.fullmatch("[\udcc2-\udcf4][\udc80-\udcbf]*", tail))


def with_windows_1252(text: str) -> str:
    """For the bytes that were not UTF-8."""
    return text if text.isascii() else _ESCAPED_BYTE.sub(_as_windows_1252, text)


def wide_encoding(start: bytes) -> str | None:
    """UTF-16, as PowerShell writes it: with a byte order mark, or evident from the first NUL."""
    if start.startswith(codecs.BOM_UTF16_LE) or (start[1:2] == b"\0" and start[:1] != b"\0"):
        return "utf-16-le"
    if start.startswith(codecs.BOM_UTF16_BE) or (start[:1] == b"\0" and start[1:2] != b"\0"):
        return "utf-16-be"
    return None


def _as_windows_1252(match: re.Match[str]) -> str:
    return match[0].encode("utf-8", "surrogateescape").decode("cp1252", "replace")
