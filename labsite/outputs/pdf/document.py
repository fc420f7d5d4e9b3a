"""A publication as one PDF."""

from functools import cache
from pathlib import Path

from labsite.model.problems import Problem
from labsite.outputs.pdf.finishing import save_reproducibly
from labsite.outputs.pdf.printer import Printer
from labsite.privacy.publication import Publication
from labsite.render.assets import asset_files
from labsite.render.pictures import Picture, Pictures
from labsite.render.templates import render
from labsite.render.view import View


def write_pdf(
    publication: Publication,
    pictures: Pictures,
    picture_folder: Path,
    printer: Printer,
    target: Path,
) -> list[Problem]:
    view = View(publication, pictures, None, publication.session_titles)
    html = render("print.html", publication=publication, view=view)
    picture_paths = {picture.path for picture in pictures.values() if isinstance(picture, Picture)}

    def fetch(path: str) -> bytes | None:
        if path in picture_paths:
            return (picture_folder / path).read_bytes()
        return _print_assets().get(path)

    save_reproducibly(printer.print(html, fetch), publication.date, target)
    return view.problems


@cache
def _print_assets() -> dict[str, bytes]:
    return asset_files("print")
