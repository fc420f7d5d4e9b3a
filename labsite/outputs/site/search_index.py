"""The search page's index, in shards so that a query fetches little. search/shards.js reads it."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache, partial
from itertools import chain
from string import ascii_letters, ascii_lowercase, digits

from labsite.model.records import OUTCOMES, JsonObject
from labsite.outputs.folder import Folder
from labsite.outputs.site.data_files import as_json, gaps, write_data
from labsite.outputs.site.search_hits import hit_data
from labsite.privacy.publication import Publication
from labsite.render import urls
from labsite.search import analysis
from labsite.search.published import published_records
from labsite.search.ranking import PLAIN_TERM, TUNING
from labsite.search.records import FIELD_WEIGHTS, Record, oldest_first
from labsite.search.request import MAX_QUERY_LENGTH, RECORD_TYPES
from labsite.search.terms import analyse

_DIGITS = digits + ascii_letters + "+/"
_SMALLEST_SHARD, _LARGEST_SHARD = 10_000, 40_000  # Characters.

_Write = Callable[[str], str]


def write_search_index(publication: Publication, site: Folder) -> str:
    """Gives the name of the file that leads to the others."""
    write = partial(write_data, site, urls.SEARCH)
    records = oldest_first(published_records(publication))
    # Hosts limit the number of files, so a large project gets larger ones.
    size = min(max(len(records), _SMALLEST_SHARD), _LARGEST_SHARD)
    # For each term, record numbers alternate with a count, or with a position.
    postings: dict[str, array[int]] = defaultdict(partial(array, "I"))
    positions: dict[str, array[int]] = defaultdict(partial(array, "I"))
    lengths = []
    for number, record in enumerate(records):
        analysed = analyse(record)
        lengths.append(analysed.length)
        for term, count in analysed.frequencies():
            postings[term].extend((number, count))
        for position, part in enumerate(analysed.running_parts()):
            positions[part].extend((number, position))
    positions.pop("", None)
    by_key = {record.key: record for record in records}
    groups = list(_grouped((as_json(hit_data(r, by_key, publication)) for r in records), size))
    hit_files = [[write(f"[{','.join(group)}]"), len(group)] for group in groups]
    index: JsonObject = {
        "stopWords": sorted(analysis.STOP_WORDS),
        "greekNames": analysis.GREEK_NAMES,
        "tuning": TUNING,
        "fieldWeights": FIELD_WEIGHTS,
        "longestQuery": MAX_QUERY_LENGTH,
        "types": RECORD_TYPES,
        "outcomes": [None, *OUTCOMES],
        "lengths": _packed(lengths),
        "facets": _packed(map(_facets, records)),
        "postingFiles": _write_terms(postings, size // 2, write),
        "positionFiles": _write_terms(positions, size, write),
        "vocabularyFiles": _write_vocabulary(postings, write),
        "hitFiles": hit_files,
    }
    return write(as_json(index))


def _facets(record: Record) -> int:
    outcome = (None, *OUTCOMES).index(record.outcome)
    return (outcome * len(RECORD_TYPES) + RECORD_TYPES.index(record.type)) * 2 + record.is_replaced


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


def _write_terms(terms: Mapping[str, Sequence[int]], size: int, write: _Write) -> list[str]:
    """A common term has a file of its own, so that it weighs on no other's search."""
    rows = []
    for term in sorted(terms):
        numbers = _packed(_with_gaps(terms[term]))
        rows.append([term, numbers] if len(numbers) < size else [term, "", write(as_json(numbers))])
    total = sum(len(part) + 4 for row in rows for part in row)
    shards: list[list[list[str]]] = [[] for _ in range(total // size + 1)]
    for row in rows:
        shards[_hash(row[0]) % len(shards)].append(row)
    return [write(as_json(shard)) for shard in shards]


def _write_vocabulary(postings: Mapping[str, Sequence[int]], write: _Write) -> dict[str, str]:
    """Filed under its first two letters, a term is found even if one of them was mistyped."""
    by_letter: dict[str, list[str]] = {letter: [] for letter in ascii_lowercase}
    for term in sorted(filter(PLAIN_TERM.fullmatch, postings)):
        for letter in {term[0], term[1]}:
            by_letter[letter].append(f"{term}{len(postings[term]) // 2}")
    return {letter: write(as_json("".join(terms))) for letter, terms in by_letter.items()}


def _with_gaps(pairs: Sequence[int]) -> Iterable[int]:
    return chain.from_iterable(zip(gaps(pairs[::2]), pairs[1::2], strict=True))


def _hash(term: str) -> int:
    value = 0
    for character in term:
        value = (value * 131 + ord(character)) % 1_000_003
    return value


def _packed(numbers: Iterable[int]) -> str:
    return "".join(map(_digits, numbers))


@cache
def _digits(number: int) -> str:
    """Five bits a character, lowest first. The upper half of the alphabet says that more follow."""
    return _DIGITS[number] if number < 32 else _DIGITS[32 + number % 32] + _digits(number // 32)
