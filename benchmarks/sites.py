"""Builds the generated notebooks that benchmarks open in a browser."""

import os
import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from notebooks import write_notebook

import labsite


def run_in_folder(main: Callable[[Path], None]) -> None:
    """In the folder that the command line names, which keeps its sites, or in a temporary one."""
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(sys.argv[1] if sys.argv[1:] else temporary).resolve())


def site(folder: Path, sessions: int, entries: int) -> tuple[Path, list[str]]:
    """The site, and its notebook's words from the commonest."""
    built = folder / f"{sessions}x{entries}"
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["LABSITE_CACHE_DIR"] = str(Path(scratch, "cache"))
        words = write_notebook(Path(scratch, "sandbox"), sessions, entries).by_frequency
        if not built.exists():
            started = time.monotonic()
            labsite.build(Path(scratch, "sandbox"), built, pdf=False)
            print(f"Built {built.name} in {time.monotonic() - started:.0f} s", flush=True)
    return built, words


def data_size(urls: Iterable[str]) -> int:
    paths = (Path(url2pathname(urlsplit(url).path)) for url in urls)
    return sum(path.stat().st_size for path in paths if path.parent.name == "data")
