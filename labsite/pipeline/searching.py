"""Searches from the cache alone while the notebook's files are unchanged, and keeps that cache."""

from pathlib import Path

from labsite.model.digests import text_digest
from labsite.pipeline.inputs import inputs_of, survey
from labsite.search.owner.recall import Recall, recall, recall_if_current
from labsite.search.request import Request
from labsite.settings import cache_folder
from labsite.sources.kady.layout import Layout, locate
from labsite.sources.memo import Memo


def search(source: Path, request: Request) -> Recall:
    layout = locate(source)
    folder = index_folder(layout)
    if found := recall_if_current(folder, request, lambda inputs: inputs.are_unchanged(layout)):
        return found
    # Importing the readers and the publisher takes longer than a search from the cache.
    from labsite.pipeline.loading import read_source

    before = survey(layout)
    read = read_source(layout, Memo())
    inputs = inputs_of(before, read.notebook, read.sandbox.stamps)
    return recall(read.notebook, folder, request, inputs)


def index_folder(layout: Layout) -> Path:
    return cache_folder() / "search" / text_digest(str(layout.only_file or layout.notebook))[:24]
