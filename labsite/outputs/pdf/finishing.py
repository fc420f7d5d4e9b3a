"""Removes the clock and chance from Chromium's PDF, so that a rebuild gives the same bytes."""

import io
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

import pikepdf

from labsite.version import VERSION


def save_reproducibly(printed: bytes, date: datetime, target: Path) -> None:
    with pikepdf.open(io.BytesIO(printed)) as pdf:
        pdf.docinfo["/CreationDate"] = pdf.docinfo["/ModDate"] = f"D:{date:%Y%m%d%H%M%S}Z"
        pdf.docinfo["/Creator"] = f"labsite {VERSION}"
        if "/IDTree" in pdf.Root.get("/StructTreeRoot", {}):
            _renumber_table_headers(pdf)
        pdf.save(
            target, deterministic_id=True, object_stream_mode=pikepdf.ObjectStreamMode.generate
        )


def _renumber_table_headers(pdf: pikepdf.Pdf) -> None:
    """Chromium numbers them by its own nodes, whose order depends on when the fonts arrived."""
    root = pdf.Root.StructTreeRoot
    elements = list(_elements(root))
    index = pikepdf.NameTree.new(pdf)
    new_ids = {}
    for number, header in enumerate(element for element in elements if "/ID" in element):
        name = new_ids[str(header.ID)] = f"header{number:08d}"
        header.ID = pikepdf.String(name)
        index[name] = header
    root.IDTree = index.obj
    for element in elements:
        for attributes in _dictionaries(element.get("/A")):
            if "/Headers" in attributes:
                old = [str(name) for name in attributes.Headers.as_list()]
                attributes.Headers = pikepdf.Array([new_ids[n] for n in old if n in new_ids])


def _elements(parent: pikepdf.Object) -> Iterator[pikepdf.Object]:
    for child in _dictionaries(parent.get("/K")):
        yield child
        yield from _elements(child)


def _dictionaries(value: pikepdf.Object | None) -> list[pikepdf.Object]:
    items = value.as_list() if isinstance(value, pikepdf.Array) else [value]
    return [item for item in items if isinstance(item, pikepdf.Dictionary)]
