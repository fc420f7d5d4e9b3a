"""Stylesheets from the theme, and fonts from the packages that carry them."""

from importlib.metadata import distribution
from pathlib import Path

from labsite.render.templates import THEME_FOLDER

ASSET_FOLDER = "assets/labsite"

_SANS = ("Regular", "It", "Semibold", "SemiboldIt")
_FONT_FILES = {
    "font-source-sans-pro": [f"font_source_sans_pro/files/SourceSansPro-{s}.ttf" for s in _SANS],
    "fontpkg-ibm-plex-mono": ["fontpkg_ibm_plex_mono/files/IBMPlexMono-Regular.ttf"],
    "ziamath": ["ziamath/fonts/STIXTwoMath-Regular.ttf"],
}


def asset_files(medium: str) -> dict[str, bytes]:
    """The files that pages need, by path in the site. The medium is "site" or "print"."""
    styles = THEME_FOLDER / "styles"
    sheets = [
        sheet for part in ("shared", medium) for sheet in sorted((styles / part).glob("*.css"))
    ]
    assets = {f"{medium}.css": b"\n".join(sheet.read_bytes() for sheet in sheets)}
    for package, names in _FONT_FILES.items():
        for font in (Path(str(distribution(package).locate_file(name))) for name in names):
            assets[f"fonts/{font.name}"] = font.read_bytes()
    assets["fonts/OFL.txt"] = (styles / "OFL.txt").read_bytes()
    return {f"{ASSET_FOLDER}/{name}": data for name, data in assets.items()}
