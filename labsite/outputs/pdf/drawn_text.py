"""Reads the text of a PDF that Chromium wrote, with no white space."""

import re
from collections.abc import Iterator

import pikepdf

_FONT = re.compile(rb"\n(/\w+) [\d.]+ Tf")
_GLYPHS = re.compile(rb"<([0-9A-F]+)> Tj")
_MAPPING = re.compile(rb"^<(\w{4})> (?:<(\w{4})> )?<(\w{4})>$", re.MULTILINE)
_UNKNOWN = "\N{REPLACEMENT CHARACTER}"


def full_text(printed: bytes) -> str:
    import pypdfium2  # Seldom needed.

    try:
        with pypdfium2.PdfDocument(printed) as document:
            text = "".join(page.get_textpage().get_text_range() for page in document)
    except pypdfium2.PdfiumError as error:
        raise pikepdf.PdfError(str(error)) from error
    return "".join(text.split())


def rough_text(pdf: pikepdf.Pdf) -> str:
    """Several times as fast, but it misses ligatures, drawings and some kinds of font."""
    tables: dict[tuple[int, int], dict[int, str]] = {}
    runs = []
    for page in pdf.pages:
        fonts = {}
        for name, font in page.Resources.get("/Font", pikepdf.Dictionary()).as_dict().items():
            if font.objgen not in tables:
                tables[font.objgen] = _Characters(_mappings(font))
            fonts[name.encode()] = tables[font.objgen]
        _, *pieces = _FONT.split(page.obj.Contents.read_bytes())
        for font_name, drawn in zip(pieces[::2], pieces[1::2], strict=True):
            codes = bytes.fromhex(b"".join(_GLYPHS.findall(drawn)).decode())
            runs.append(codes.decode("utf-16-be", "replace").translate(fonts[font_name]))
    return "".join("".join(runs).split())


class _Characters(dict[int, str]):
    def __missing__(self, glyph: int) -> str:
        return _UNKNOWN


def _mappings(font: pikepdf.Object) -> Iterator[tuple[int, str]]:
    if font.Subtype == "/Type0" and "/ToUnicode" in font:
        _, _, listed = font.ToUnicode.read_bytes().partition(b"endcodespacerange")
        for first, last, character in _MAPPING.findall(listed):
            for step, glyph in enumerate(range(int(first, 16), int(last or first, 16) + 1)):
                yield glyph, chr(int(character, 16) + step)
