"""What went wrong, where, and what to do about it."""

from dataclasses import dataclass
from enum import StrEnum


class Severity(StrEnum):
    DAMAGE = "damage"  # Input that could not be used as written.
    OUTPUT = "output"  # An output that could not be made.
    NOTICE = "notice"  # A fact about the notebook, or a guess that lost nothing.


@dataclass(frozen=True, slots=True)
class Problem:
    file: str
    line: int | None
    cause: str
    fix: str
    severity: Severity = Severity.DAMAGE

    @property
    def fails_strict(self) -> bool:
        return self.severity is not Severity.NOTICE

    def __str__(self) -> str:
        place = self.file if self.line is None else f"{self.file}:{self.line}"
        message = f"{self.cause}. {self.fix}"
        return f"{place}: {message}" if place else message
