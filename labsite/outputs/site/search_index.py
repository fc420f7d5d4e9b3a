"""The search page's index, in shards so that a query fetches little. search/shards.js reads it."""

import zlib
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from string import ascii_lowercase

from labsite.model.records import OUTCOMES, JsonObject
from labsite.outputs.folder import Folder
from labsite.outputs.site.data_files import as_json, write_data
from labsite.outputs.site.postings import Postings, inverted, packed
from labsite.outputs.site.search_hits import Findable
from labsite.render import urls
from labsite.search import analysis
from labsite.search.ranking import PLAIN_TERM, TUNING
from labsite.search.records import FIELD_WEIGHTS
from labsite.search.request import MAX_QUERY_LENGTH, RECORD_TYPES

_SMALLEST_SHARD, _LARGEST_SHARD = 10_000, 40_000  # Characters.

_Write = Callable[[str], str]


def write_search_index(findable: Iterable[Findable], site: Folder) -> str:
    """Gives the name of the file that leads to the others."""
    write = partial(write_data, site, urls.SEARCH)
    records = sorted(findable, key=lambda record: record.age)
    # Hosts limit the number of files, so a large project gets larger ones.
    size = min(max(len(records), _SMALLEST_SHARD), _LARGEST_SHARD)
    groups = _grouped((record.hit for record in records), size)
    terms = inverted(((r.analysis.term_lines, r.analysis.counts) for r in records), placed=False)
    parts = ((record.analysis.part_lines, None) for record in records)
    index: JsonObject = {
        "stopWords": sorted(analysis.STOP_WORDS),
        "greekNames": analysis.GREEK_NAMES,
        "tuning": TUNING,
        "fieldWeights": FIELD_WEIGHTS,
        "longestQuery": MAX_QUERY_LENGTH,
        "types": RECORD_TYPES,
        "outcomes": [None, *OUTCOMES],
        "lengths": packed(record.analysis.length for record in records),
        "facets": packed(record.facets for record in records),
        "postingFiles": _write_terms(terms, size // 2, write),
        "positionFiles": _write_terms(inverted(parts, placed=True), size, write),
        "vocabularyFiles": _write_vocabulary(terms, write),
        "hitFiles": [[write(f"[{','.join(group)}]"), len(group)] for group in groups],
    }
    return write(as_json(index))


def _grouped(texts: Iterable[str], size: int) -> Iterator[list[str]]:
    """A record too large for a file shares none, so that it weighs only on its own searches."""
    group: list[str] = []
    room = size
    for text in texts:
        weight = len(text.encode())
        if group and weight > room:
            yield group
            group, room = [], size
        group.append(text)
        room -= weight
    if group:
        yield group


def _write_terms(terms: Postings, size: int, write: _Write) -> list[str]:
    """A common term has a file of its own, so that it weighs on no other's search."""
    rows = [
        [term, numbers] if len(numbers) < size else [term, "", write(as_json(numbers))]
        for term, numbers in zip(terms.words, terms.packed, strict=True)
    ]
    total = sum(len(row[0]) + len(row[1]) + 8 for row in rows)
    shards: list[list[list[str]]] = [[] for _ in range(total // size + 1)]
    for row in rows:
        shards[zlib.crc32(row[0].encode()) % len(shards)].append(row)
    return [write(as_json(shard)) for shard in shards]


def _write_vocabulary(terms: Postings, write: _Write) -> dict[str, str]:
    """Filed under its first two letters, a term is found even if one of them was mistyped."""
    by_letter: dict[str, list[str]] = {letter: [] for letter in ascii_lowercase}
    for term, records in zip(terms.words, terms.sizes, strict=True):
        for letter in {term[0], term[1]} if PLAIN_TERM.fullmatch(term) else ():
            by_letter[letter].append(f"{term}{records}")
    return {letter: write(as_json("".join(own))) for letter, own in by_letter.items()}
