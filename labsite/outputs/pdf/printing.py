"""Prints one part until it is whole: no entry lost, and no character a box."""

import io
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import pikepdf

from labsite.outputs.pdf.drawn_text import full_text, rough_text
from labsite.outputs.pdf.glyphs import characters_in, private_use, remove_boxes, spelled_out
from labsite.outputs.pdf.printer import Printer, PrintError
from labsite.outputs.pdf.tab import Fetch
from labsite.privacy.publication import Card
from labsite.render import urls, wording
from labsite.render.templates import render


@dataclass(frozen=True, slots=True)
class Printed:
    pdf: pikepdf.Pdf
    spelled: set[str]  # The characters that no font has.
    has_gaps: bool  # Where a drawing's own font lacks a character.


def print_part(printer: Printer, html: str, fetch: Fetch, cards: Sequence[Card]) -> Printed:
    characters = characters_in(html)
    missing = private_use(characters)

    def fetch_spelled_out(path: str) -> bytes | None:
        data = fetch(path)
        if data is None or not path.endswith(".svg"):
            return data
        characters.update(characters_in(data.decode()))
        missing.update(private_use(characters))
        return spelled_out(data.decode(), missing).encode()

    def print_without_boxes() -> Printed:
        pdf = _with_one_retry(printer, spelled_out(html, missing), fetch_spelled_out, cards)
        return Printed(pdf, missing, sum(map(remove_boxes, pdf.pages)) > 0)

    printed = print_without_boxes()
    if not printed.has_gaps:
        return printed
    suspects = sorted(characters - missing)
    proof = _with_one_retry(
        printer, render("print/characters.html", characters=suspects), fetch, ()
    )
    missing.update(c for c, page in zip(suspects, proof.pages, strict=False) if remove_boxes(page))
    return print_without_boxes()


def _with_one_retry(
    printer: Printer, html: str, fetch: Fetch, cards: Sequence[Card]
) -> pikepdf.Pdf:
    def attempt() -> pikepdf.Pdf:
        try:
            return checked(printer.print(html, fetch), cards)
        except PrintError:
            printer.discard_browser()
            raise

    with suppress(PrintError):
        return attempt()
    return attempt()


def checked(printed: bytes, cards: Sequence[Card]) -> pikepdf.Pdf:
    try:
        pdf = pikepdf.open(io.BytesIO(printed))
        may_be_lost = _first_lost(cards, pdf, rough_text(pdf))
        lost = may_be_lost and _first_lost(cards, pdf, full_text(printed))
    except pikepdf.PdfError as error:
        raise PrintError("the browser wrote a damaged PDF") from error
    if lost:
        raise PrintError(f'the browser left out the entry "{lost.entry.id}"')
    return pdf


def _first_lost(cards: Sequence[Card], pdf: pikepdf.Pdf, text: str) -> Card | None:
    """A card starts at its anchor and ends with its digest."""
    anchors = pdf.Root.get("/Dests", pikepdf.Dictionary())
    wanted: Counter[str] = Counter()
    for card in cards:
        ending = wording.short_digest(card.entry.digest)
        wanted[ending] += 1
        if f"/{urls.record_anchor(card.key)}" not in anchors or text.count(ending) < wanted[ending]:
            return card
    return None
