"""Finds what a build would warn about, and writes nothing."""

from dataclasses import dataclass

from labsite.model.problems import Problem
from labsite.outputs.figures import make_pictures
from labsite.outputs.site.mkdocs_shell import own_files
from labsite.pipeline.loading import load_source
from labsite.privacy.publication import Publication
from labsite.render.templates import render
from labsite.render.view import View
from labsite.settings import Settings


@dataclass(frozen=True, slots=True)
class Report:
    publication: Publication
    own_files: list[str]  # The user's, from docs_dir.
    problems: list[Problem]


def check(settings: Settings) -> Report:
    source = load_source(settings.source)
    publication, problems = source.publish(settings)
    pictures, picture_problems = make_pictures(publication, None)
    view = View(publication, pictures, None)
    for session in publication.sessions:
        render("print.html", publication=publication.only(session), view=view)
    problems += [*picture_problems, *view.problems]
    return Report(publication, own_files(settings), list(dict.fromkeys(problems)))
