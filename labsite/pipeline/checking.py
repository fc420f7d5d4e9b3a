"""Finds what a build would warn about, and writes nothing."""

from labsite.model.problems import Problem
from labsite.outputs.figures import make_pictures
from labsite.pipeline.loading import load_source
from labsite.privacy.publication import Publication
from labsite.render.templates import render
from labsite.render.view import View
from labsite.settings import Settings


def check(settings: Settings) -> tuple[Publication, list[Problem]]:
    source = load_source(settings.source)
    publication = source.publish(settings)
    pictures, picture_problems = make_pictures(publication, None)
    view = View((), pictures, site_root=None)
    for session in publication.sessions:
        render("print.html", publication=publication.only(session), view=view)
    problems = (*source.notebook.problems, *picture_problems, *view.problems)
    return publication, list(dict.fromkeys(problems))
