"""The search page's index, in shards so that a query fetches little. search/shards.js reads it."""

import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from string import ascii_lowercase

from labsite.model.records import OUTCOMES, JsonObject
from labsite.outputs.folder import Folder
from labsite.outputs.site.data_files import as_json, shown_as_json, write_data
from labsite.outputs.site.index_shares import Share
from labsite.outputs.site.postings import Postings, inverted, packed
from labsite.render import urls
from labsite.search import analysis
from labsite.search.ranking import PLAIN_TERM, TUNING
from labsite.search.records import FIELD_WEIGHTS
from labsite.search.request import MAX_QUERY_LENGTH, RECORD_TYPES

_SMALLEST_SHARD, _LARGEST_SHARD = 10_000, 40_000  # Characters.

_Write = Callable[[str], str]


def write_search_index(steps: Iterable[JsonObject], site: Folder) -> str:
    """Takes what each of STEPS gave. Gives the name of the file that leads to the others."""
    index: JsonObject = {
        "stopWords": sorted(analysis.STOP_WORDS),
        "greekNames": analysis.GREEK_NAMES,
        "tuning": TUNING,
        "fieldWeights": FIELD_WEIGHTS,
        "longestQuery": MAX_QUERY_LENGTH,
        "types": RECORD_TYPES,
        "outcomes": [None, *OUTCOMES],
    }
    for step in steps:
        index |= step
    return _writer(site)(as_json(index))


def _write_postings(shares: Sequence[Share], order: Sequence[int], site: Folder) -> JsonObject:
    terms, write = inverted(map(Share.terms, shares), order), _writer(site)
    records = [record for share in shares for record in share.records()]
    return {
        "lengths": packed(records[place].length for place in order),
        "facets": packed(records[place].facets for place in order),
        "postingFiles": _write_terms(terms, _shard_size(order) // 2, write),
        "vocabularyFiles": _write_vocabulary(terms, write),
    }


def _write_positions(shares: Sequence[Share], order: Sequence[int], site: Folder) -> JsonObject:
    parts = inverted(map(Share.running_parts, shares), order, placed=True)
    return {"positionFiles": _write_terms(parts, _shard_size(order), _writer(site))}


def _write_hits(shares: Sequence[Share], order: Sequence[int], site: Folder) -> JsonObject:
    hits, write = [hit for share in shares for hit in share.hits()], _writer(site)
    groups = _grouped(map(hits.__getitem__, order), _shard_size(order))
    return {"hitFiles": [[write(f"[{','.join(group)}]"), len(group)] for group in groups]}


# Each takes the sessions' shares and the order of their records, oldest first.
STEPS = (_write_positions, _write_postings, _write_hits)


def _writer(site: Folder) -> _Write:
    return partial(write_data, site, urls.SEARCH)


def _shard_size(order: Sequence[int]) -> int:
    """Hosts limit the number of files, so a large project gets larger ones."""
    return min(max(len(order), _SMALLEST_SHARD), _LARGEST_SHARD)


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
        [term, numbers] if len(numbers) < size else [term, "", write(shown_as_json(numbers))]
        for term, numbers in zip(terms.words, terms.packed, strict=True)
    ]
    total = sum(len(row[0]) + len(row[1]) + 8 for row in rows)
    shards: list[list[list[str]]] = [[] for _ in range(total // size + 1)]
    for row in rows:
        shards[zlib.crc32(row[0].encode()) % len(shards)].append(row)
    return [write(shown_as_json(shard)) for shard in shards]


def _write_vocabulary(terms: Postings, write: _Write) -> dict[str, str]:
    """Filed under its first two letters, a term is found even if one of them was mistyped."""
    by_letter: dict[str, list[str]] = {letter: [] for letter in ascii_lowercase}
    for term, records in zip(terms.words, terms.sizes, strict=True):
        for letter in {term[0], term[1]} if PLAIN_TERM.fullmatch(term) else ():
            by_letter[letter].append(f"{term}{records}")
    return {letter: write(as_json("".join(own))) for letter, own in by_letter.items()}
