"""Pictures of figures that any browser can show, at a sensible weight."""

import base64
import io
import re
import warnings
from dataclasses import dataclass
from pathlib import PurePosixPath

from PIL import Image, ImageOps

from labsite.privacy.publication import PublishedFile
from labsite.render.templates import render
from labsite.render.urls import artifact_path

MAX_FIGURE_BYTES = 200_000_000
MAX_SVG_BYTES = 10_000_000
MAX_PIXELS = 100_000_000

_LONGEST_SIDE = 1600
_LIGHT_ENOUGH = 400_000
_BROWSER_FORMATS = {".png": "PNG", ".jpg": "JPEG", ".jpeg": "JPEG", ".gif": "GIF", ".webp": "WEBP"}
_RASTER_FORMATS = {**_BROWSER_FORMATS, ".tif": "TIFF", ".tiff": "TIFF", ".bmp": "BMP"}
_SVG_ROOT = re.compile(rb"<svg\b[^<>]*>")
_PIXELS_PER_UNIT = {"": 1, "px": 1, "pt": 4 / 3, "pc": 16, "mm": 3.78, "cm": 37.8, "in": 96}


class PictureError(Exception):
    """Its message finishes the sentence "There is no picture because …"."""


@dataclass(frozen=True, slots=True)
class Picture:
    path: str  # In the site.
    width: int
    height: int


def is_figure(file: PublishedFile) -> bool:
    return _suffix(file) in (*_RASTER_FORMATS, ".svg", ".pdf")


def make_picture(file: PublishedFile) -> tuple[Picture, bytes]:
    limit = MAX_SVG_BYTES if _suffix(file) == ".svg" else MAX_FIGURE_BYTES
    if file.size > limit:
        raise PictureError(f"it is larger than {limit // 10**6} MB")
    data = b"".join(file.chunks())
    if _suffix(file) == ".svg":
        return _framed_svg(file, data)
    try:
        with warnings.catch_warnings(action="ignore"):
            if _suffix(file) == ".pdf":
                return _downscaled(file, _first_page(data))
            return _raster(file, data)
    except PictureError:
        raise
    except Image.DecompressionBombError as error:
        raise _too_many_pixels() from error
    except Exception as error:  # Decoders raise almost anything on damaged input.
        raise PictureError("it is damaged, or not what its name says") from error


def _suffix(file: PublishedFile) -> str:
    return PurePosixPath(file.name).suffix.lower()


def _preview_path(file: PublishedFile, suffix: str) -> str:
    return f"previews/{file.sha256[:12]}/{PurePosixPath(file.name).stem}{suffix}"


def _too_many_pixels() -> PictureError:
    return PictureError(f"it has more than {MAX_PIXELS // 10**6} million pixels")


def _raster(file: PublishedFile, data: bytes) -> tuple[Picture, bytes]:
    image = Image.open(io.BytesIO(data), formats=sorted(set(_RASTER_FORMATS.values())))
    if image.width * image.height > MAX_PIXELS:
        raise _too_many_pixels()
    usable = image.format == _BROWSER_FORMATS.get(_suffix(file)) and image.mode != "I;16"
    upright = ImageOps.exif_transpose(image)
    if usable and file.size <= _LIGHT_ENOUGH and max(image.size) <= 2 * _LONGEST_SIDE:
        return Picture(artifact_path(file), *upright.size), data
    return _downscaled(file, upright, photograph=image.format == "JPEG")


def _first_page(data: bytes) -> Image.Image:
    import pypdfium2

    with pypdfium2.PdfDocument(data) as document:
        page = document[0]
        image: Image.Image = page.render(scale=_LONGEST_SIDE / max(page.get_size())).to_pil()
        return image.copy()


def _downscaled(
    file: PublishedFile, image: Image.Image, *, photograph: bool = False
) -> tuple[Picture, bytes]:
    if image.mode.startswith(("I", "F")):
        image = _stretched_to_8_bits(image)
    image = image.convert("RGBA")
    image.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE), Image.Resampling.LANCZOS)
    flat = Image.new("RGB", image.size, "white")
    flat.paste(image, mask=image)
    encoded, suffix = io.BytesIO(), ".png"
    if not photograph:
        flat.save(encoded, "PNG")
    if photograph or encoded.tell() > 2 * _LIGHT_ENOUGH:
        encoded, suffix = io.BytesIO(), ".jpg"
        flat.save(encoded, "JPEG", quality=88)
    return Picture(_preview_path(file, suffix), *flat.size), encoded.getvalue()


def _stretched_to_8_bits(image: Image.Image) -> Image.Image:
    """Microscopes use a sliver of their 16 bits, and a plain conversion clips it to white."""
    values = image.convert("F")
    low, high = (float(extreme) for extreme in values.getextrema())  # type: ignore[arg-type]
    scale = 255 / ((high - low) or 1)
    return values.point(lambda value: (value - low) * scale).convert("L")


def _framed_svg(file: PublishedFile, data: bytes) -> tuple[Picture, bytes]:
    """As an image inside another SVG its scripts can't run, even when opened directly."""
    root = _SVG_ROOT.search(data)
    if root is None:
        raise PictureError("it is damaged, or not what its name says")
    width, height = _svg_size(root[0].decode("latin-1"))
    encoded = base64.b64encode(data).decode()
    framed = render("framed.svg", width=width, height=height, encoded=encoded)
    return Picture(_preview_path(file, ".svg"), width, height), framed.encode()


def _svg_size(root: str) -> tuple[int, int]:
    number = r"\d{1,6}(?:\.\d+)?"
    units = "|".join(_PIXELS_PER_UNIT)
    lengths = [
        float(match[1]) * _PIXELS_PER_UNIT[match[2]]
        for name in ("width", "height")
        if (match := re.search(rf"""\s{name}\s*=\s*["']({number})({units})["']""", root))
    ]
    box = re.search(rf"""viewBox\s*=\s*["'][^"']*?[ ,]({number})[ ,]+({number})\s*["']""", root)
    if len(lengths) < 2:
        lengths = [float(box[1]), float(box[2])] if box else [640, 480]
    return max(round(lengths[0]), 1), max(round(lengths[1]), 1)
