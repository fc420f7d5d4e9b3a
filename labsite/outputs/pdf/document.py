"""A publication as one PDF."""

import io
from collections.abc import Mapping
from functools import cache
from pathlib import Path

import pikepdf

from labsite.model.problems import Problem
from labsite.model.times import moment
from labsite.outputs.pdf.printer import Printer
from labsite.privacy.publication import Publication
from labsite.render.assets import asset_files
from labsite.render.pictures import Picture
from labsite.render.templates import render
from labsite.render.view import View
from labsite.version import VERSION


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

    with pikepdf.open(io.BytesIO(printer.print(html, fetch))) as pdf:
        # The notebook's last time, not the clock's, so that a rebuild gives the same bytes.
        last = moment(publication.span[1] if publication.span else 0)
        pdf.docinfo["/CreationDate"] = pdf.docinfo["/ModDate"] = f"D:{last:%Y%m%d%H%M%S}Z"
        pdf.docinfo["/Creator"] = f"labsite {VERSION}"
        pdf.save(
            target, deterministic_id=True, object_stream_mode=pikepdf.ObjectStreamMode.generate
        )
    return view.problems


@cache
def _print_assets() -> dict[str, bytes]:
    return asset_files("print")
