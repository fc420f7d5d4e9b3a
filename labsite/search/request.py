"""A search request, and its limits."""

from dataclasses import dataclass

from labsite.errors import LabsiteError
from labsite.model.records import ENTRY_TYPES, EXPERIMENT_TYPE

RECORD_TYPES = (*ENTRY_TYPES, "user-note", "plan", "deviation", EXPERIMENT_TYPE)
MAX_QUERY_LENGTH = 500
MAX_HITS = 12
DEFAULT_HITS = 6


@dataclass(frozen=True, slots=True)
class Request:
    query: str = ""
    type: str | None = None
    outcome: str | None = None
    limit: int = DEFAULT_HITS
    include_superseded: bool = True

    def __post_init__(self) -> None:
        if len(self.query) > MAX_QUERY_LENGTH:
            raise LabsiteError(f"a query has at most {MAX_QUERY_LENGTH} characters. Shorten it.")
        if not 1 <= self.limit <= MAX_HITS:
            raise LabsiteError(f"the limit must be from 1 to {MAX_HITS}.")
        if not (self.query or self.type or self.outcome):
            raise LabsiteError("give a query, or a filter such as --type or --outcome.")
