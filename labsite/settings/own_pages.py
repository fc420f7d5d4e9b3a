"""The files in `docs_dir`, found without MkDocs."""

import os
from pathlib import Path


def files_below(docs: Path | None) -> list[Path]:
    """More than are published, since `exclude_docs` is not applied."""
    walked = os.walk(docs, followlinks=True) if docs else ()
    paths = (Path(folder, name) for folder, _, names in walked for name in names)
    return sorted(filter(Path.is_file, paths))
