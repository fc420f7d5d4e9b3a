"""Builds one tree of tags from those of the printed parts.

Chromium wraps every run of text and every plain container in a tag that means nothing. Those are
four tags in five, and most of a long document's memory, so their content goes to the tag above.
"""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import pikepdf
from pikepdf import Array, Dictionary, Name, Object

_TEXTS = ("/Alt", "/ActualText", "/Lang")
_MEANINGLESS = Name.NonStruct


class _Content(NamedTuple):
    page: Object
    number: int  # Its MCID.


class _Link(NamedTuple):
    page: Object
    annotation: Object


_Child = _Content | _Link | Object
_Copies = Mapping[tuple[int, int], Object]  # A part's pages and links, by their ids in the part.


class Tags:
    def __init__(self, pdf: pikepdf.Pdf) -> None:
        self._pdf = pdf
        self._root = pdf.Root.StructTreeRoot = pdf.make_indirect(
            Dictionary(Type=Name.StructTreeRoot)
        )
        self._document = self._root.K = pdf.make_indirect(
            Dictionary(S=Name.Document, P=self._root, K=Array())
        )
        self._owners = pikepdf.NumberTree.new(pdf)
        self._root.ParentTree, self._root.ParentTreeNextKey = self._owners.obj, 0
        self._on_page: dict[tuple[int, int], dict[int, Object]] = {}
        pdf.Root.MarkInfo = Dictionary(Marked=True)

    def add(self, part: pikepdf.Pdf, copies: _Copies) -> None:
        for copy in copies.values():
            for name in ("/StructParents", "/StructParent"):
                if name in copy:
                    del copy[name]
        if "/StructTreeRoot" not in part.Root:
            return
        tag = self._tag(Name.Part, list(self._children(part.Root.StructTreeRoot.K, copies)))
        tag.P = self._document
        self._document.K.append(tag)
        for page in (copy for copy in copies.values() if copy.objgen in self._on_page):
            owners = self._on_page.pop(page.objgen)
            listed = Array([owners.get(number) for number in range(max(owners) + 1)])
            page.StructParents = self._register(self._pdf.make_indirect(listed))

    def _children(self, original: Object, copies: _Copies) -> Iterator[_Child]:
        inside = original.get("/K")
        # Most tags hold one number, and asking pikepdf whether it is an array is slow.
        for child in [inside] if isinstance(inside, int) else _listed(inside):
            if isinstance(child, int):
                yield _Content(copies[original.Pg.objgen], child)
            elif (kind := child.get("/S")) is not None:
                yield from self._copied(child, kind, copies)
            elif "/Obj" in child:
                yield _Link(copies[child.Pg.objgen], copies[child.Obj.objgen])
            elif "/Stm" not in child:
                page = child.Pg if "/Pg" in child else original.Pg
                yield _Content(copies[page.objgen], int(child.MCID))

    def _copied(self, original: Object, kind: Object, copies: _Copies) -> list[_Child]:
        children = list(self._children(original, copies))
        if kind == _MEANINGLESS:
            return children
        tag = self._tag(Name(str(kind)), children)
        for name in filter(original.__contains__, _TEXTS):
            tag[name] = str(original[name])
        # A cell's /Headers name ids that depend on when the fonts arrived. /Scope says the same.
        attributes = (Object.parse(a.unparse(resolved=True)) for a in _listed(original.get("/A")))
        if kept := [
            Dictionary({k: v for k, v in a.items() if k != "/Headers"}) for a in attributes
        ]:
            tag.A = Array(kept)
        return [tag]

    def _tag(self, kind: Name, children: list[_Child]) -> Object:
        tag = self._pdf.make_indirect(Dictionary(S=kind))
        home = next((child.page for child in children if isinstance(child, _Content)), None)
        if home is not None:
            tag.Pg = home
        tag.K = Array([self._adopted(child, tag, home) for child in children])
        return tag

    def _adopted(self, child: _Child, tag: Object, home: Object | None) -> Object | int:
        if isinstance(child, _Content):
            self._on_page.setdefault(child.page.objgen, {})[child.number] = tag
            if home is not None and child.page.objgen == home.objgen:
                return child.number
            return Dictionary(Type=Name.MCR, Pg=child.page, MCID=child.number)
        if isinstance(child, _Link):
            child.annotation.StructParent = self._register(tag)
            return Dictionary(Type=Name.OBJR, Pg=child.page, Obj=child.annotation)
        child.P = tag
        return child

    def _register(self, owner: Object) -> int:
        key = int(self._root.ParentTreeNextKey)
        self._owners[key], self._root.ParentTreeNextKey = owner, key + 1
        return key


def _listed(value: Object | None) -> list[Object]:
    return [] if value is None else list(value.as_list()) if isinstance(value, Array) else [value]
