"""Data for a page's scripts.

The files are scripts, because a page on `file://` can't fetch. They are named by their content, so
that a browser never mixes two builds' files.
"""

import json
from collections.abc import Iterable
from itertools import pairwise
from typing import Any

from labsite.model.digests import text_digest
from labsite.model.text import displayable
from labsite.outputs.folder import Folder
from labsite.render.templates import render


def as_json(data: Any) -> str:
    return json.dumps(_showable(data), ensure_ascii=False, separators=(",", ":"))


def write_data(site: Folder, folder: str, text: str) -> str:
    """Takes JSON, and gives the name that data.js loads it by."""
    name = text_digest(text)[:12]
    site.write(f"{folder}/data/{name}.js", render("data.js.jinja", json=text).encode())
    return name


def gaps(numbers: Iterable[int]) -> list[int]:
    """Each number less the one before it, which is shorter to write."""
    return [later - earlier for earlier, later in pairwise((0, *numbers))]


def _showable(data: Any) -> Any:
    if isinstance(data, dict):
        return {name: _showable(value) for name, value in data.items()}
    if isinstance(data, list) and data and not isinstance(data[0], int):
        return list(map(_showable, data))
    return displayable(data) if isinstance(data, str) else data
