"""A publication as one PDF."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path

from labsite.model.problems import Problem
from labsite.outputs.pdf.finishing import save_reproducibly
from labsite.outputs.pdf.printer import Printer
from labsite.privacy.publication import Publication
from labsite.render.assets import asset_files
from labsite.render.pictures import Picture
from labsite.render.templates import render
from labsite.render.view import View


def write_pdf(
    publication: Publication,
    pictures: Mapping[str, Picture],
    picture_folder: Path,
    printer: Printer,
    target: Path,
) -> list[Problem]:
    view = View({session.id for session in publication.sessions}, pictures, site_root=None)
    html = render("print.html", publication=publication, view=view)
    picture_paths = {picture.path for picture in pictures.values()}

    def fetch(path: str) -> bytes | None:
        if path in picture_paths:
            return (picture_folder / path).read_bytes()
        return _print_assets().get(path)

    save_reproducibly(printer.print(html, fetch), publication.date, target)
    return view.problems


@cache
def _print_assets() -> dict[str, bytes]:
    return asset_files("print")
