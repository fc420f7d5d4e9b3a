"""The zip: the Markdown export, and the files that it links to."""

import stat
import zipfile
from collections.abc import Iterable
from pathlib import Path

from labsite.outputs.bundles.markdown import markdown_export
from labsite.privacy.publication import Publication, PublishedFile
from labsite.render.urls import as_url

NOTEBOOK_NAME = "lab-notebook.md"

_COMPRESSED_SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".gz", ".zip", ".bam", ".xlsx")
_ZIP_YEARS = range(1980, 2108)
_UNIX = 3


def write_zip(publication: Publication, target: Path) -> None:
    notebook = markdown_export(publication, lambda file: as_url(_name_in_zip(file))).encode()
    with zipfile.ZipFile(target, "w") as archive:

        def add(name: str, size: int, chunks: Iterable[bytes]) -> None:
            with archive.open(_header(name, size, date), "w") as member:
                member.writelines(chunks)

        date = _date(publication)
        add(NOTEBOOK_NAME, len(notebook), [notebook])
        for file in publication.files:
            add(_name_in_zip(file), file.size, file.chunks())


def _name_in_zip(file: PublishedFile) -> str:
    return f"artifacts/{file.name}"


def _date(publication: Publication) -> tuple[int, int, int, int, int, int]:
    last = publication.date
    return last.timetuple()[:6] if last.year in _ZIP_YEARS else (_ZIP_YEARS[0], 1, 1, 0, 0, 0)


def _header(name: str, size: int, date: tuple[int, int, int, int, int, int]) -> zipfile.ZipInfo:
    header = zipfile.ZipInfo(name, date)
    header.file_size = size  # Known in advance, it lets zipfile choose ZIP64.
    header.create_system = _UNIX
    header.external_attr = (stat.S_IFREG | 0o644) << 16
    if not name.lower().endswith(_COMPRESSED_SUFFIXES):
        header.compress_type = zipfile.ZIP_DEFLATED
    return header
