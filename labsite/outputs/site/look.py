"""All that the frame around the pages says of a notebook."""

from dataclasses import dataclass

from labsite.privacy.publication import Publication


@dataclass(frozen=True, slots=True)
class Look:
    name: str
    description: str
    noindex: bool
    has_changes: bool


def look_of(publication: Publication, *, has_changes: bool = False) -> Look:
    project = publication.project
    return Look(project.name, project.description, publication.presentation.noindex, has_changes)
