"""The failures that end a command. Their messages are written for the user."""

from collections.abc import Sequence

from labsite.model.problems import Problem
from labsite.model.text import did_you_mean


class LabsiteError(Exception):
    """A wrong call, an unusable source, or an output that can't be written."""


def unknown_session(session_id: str, known: Sequence[str]) -> LabsiteError:
    hint = did_you_mean(session_id, known)
    return LabsiteError(
        f'no session has the id "{session_id}".{hint} `labsite check` lists the sessions.'
    )


class CheckFailedError(LabsiteError):
    """The work could be done, but a check that was asked for said no."""

    def __init__(self, message: str, problems: Sequence[Problem] = ()) -> None:
        super().__init__(message)
        self.problems = problems
