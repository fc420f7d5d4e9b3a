"""Tells one installation of labsite from another, so that no cache outlives what made it."""

import hashlib
import os
import sys
import zlib
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path


@cache
def tools_digest() -> str:
    """Of labsite's own code, which may change within a version, and of all that is installed."""
    digest = hashlib.sha256(repr((sys.version, zlib.ZLIB_RUNTIME_VERSION, _installed())).encode())
    for package in filter(None, map(find_spec, ("labsite", "labsite_theme"))):
        for folder, inner, names in os.walk(next(iter(package.submodule_search_locations or ()))):
            inner[:] = sorted(name for name in inner if name != "__pycache__")
            for name in sorted(names):
                digest.update(name.encode() + Path(folder, name).read_bytes())
    return digest.hexdigest()


def _installed() -> list[str]:
    """These folders' names hold the versions, which is far quicker than reading them."""
    names: set[str] = set()
    for folder in sys.path:
        with suppress(OSError):
            names.update(name for name in os.listdir(folder) if name.endswith(".dist-info"))  # noqa: PTH208
    return sorted(names)
