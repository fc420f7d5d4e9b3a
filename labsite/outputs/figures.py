"""Makes the pictures that a publication's cards show."""

from labsite.model.problems import Problem, Severity
from labsite.outputs.folder import Folder
from labsite.outputs.progress import Progress, no_progress, tracked
from labsite.privacy.publication import Publication
from labsite.render.pictures import (
    NoPicture,
    Picture,
    PictureError,
    Pictures,
    is_figure,
    make_picture,
)


def make_pictures(
    publication: Publication, folder: Folder | None, progress: Progress = no_progress
) -> tuple[Pictures, list[Problem]]:
    """Pictures by file name, written below `folder` if there is one."""
    unusable = {
        attachment.path
        for card in publication.cards
        for attachment in card.attachments
        if attachment.obstacle
    }
    figures = [file for file in publication.files if is_figure(file) and file.path not in unusable]
    pictures: dict[str, Picture | NoPicture] = {}
    problems = []
    for file in tracked(figures, "Making previews", progress):
        try:
            pictures[file.name], made = make_picture(file)
        except PictureError as error:
            pictures[file.name] = NoPicture(str(error))
            cause = f"there is no picture of it because {error}"
            fix = "It is published for download only."
            problems.append(Problem(file.path, None, cause, fix, Severity.NOTICE))
            continue
        if folder:
            for path, data in made.items():
                folder.write(path, data)
    return pictures, problems
