"""Turns the words of each record into the records of each word, for the site's two indexes."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, count, islice
from string import ascii_letters, digits
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

_ALPHABET = np.frombuffer((digits + ascii_letters + "+/").encode(), np.uint8)
_RECORDS_AT_ONCE = 2500  # Bounds the memory that sorting takes.

Numbers = NDArray[np.int32]


class Postings(NamedTuple):
    words: list[str]  # In order.
    sizes: list[int]  # How often each occurs.
    packed: list[str]


def packed(numbers: Iterable[int]) -> str:
    return _packed(np.fromiter(numbers, np.int32))[0]


def inverted(records: Iterable[tuple[str, Sequence[int] | None]], *, placed: bool) -> Postings:
    """Each record is its words, one a line, and a number for each. Empty lines are no words.

    A word gets, for each occurrence, the gap since its last record, and then that number. With no
    numbers, it gets its line's if `placed`, and otherwise the gap alone.
    """
    ids: dict[str, int] = defaultdict(count().__next__)
    pieces: list[list[str]] = []
    last, sizes, first = np.zeros(0, np.int32), np.zeros(0, np.int64), 0
    for batch in _batches(records):
        found = [list(map(ids.__getitem__, text.split("\n"))) if text else [] for text, _ in batch]
        lengths = np.fromiter(map(len, found), np.int32, len(found))
        words = np.fromiter(chain.from_iterable(found), np.int32, int(lengths.sum()))
        order = np.argsort(words.astype(np.uint16) if len(ids) <= 1 << 16 else words, kind="stable")
        numbers = np.repeat(np.arange(first, first + len(batch), dtype=np.int32), lengths)[order]
        first += len(batch)
        counts = np.bincount(words, minlength=len(ids))
        present = np.flatnonzero(counts)
        ends = np.cumsum(counts[present])
        starts = ends - counts[present]
        last, sizes = _grown(last, len(ids)), _grown(sizes, len(ids)) + counts
        gaps = np.diff(numbers, prepend=np.int32(0))
        gaps[starts], last[present] = numbers[starts] - last[present], numbers[ends - 1]
        values = _values(batch, lengths, placed)
        columns = [gaps] if values is None else [gaps, values[order]]
        text, offsets = _packed(np.column_stack(columns).ravel())
        edges = [0, *offsets[ends * len(columns) - 1].tolist()]
        pieces += [[] for _ in range(len(ids) - len(pieces))]
        for word, start, end in zip(present.tolist(), edges, edges[1:], strict=False):
            pieces[word].append(text[start:end])
    listed = sorted(filter(None, ids))
    places = list(map(ids.__getitem__, listed))
    return Postings(listed, sizes[places].tolist(), ["".join(pieces[place]) for place in places])


def _batches(
    records: Iterable[tuple[str, Sequence[int] | None]],
) -> Iterator[list[tuple[str, Sequence[int] | None]]]:
    remaining = iter(records)
    return iter(lambda: list(islice(remaining, _RECORDS_AT_ONCE)), [])


def _values(
    batch: Sequence[tuple[str, Sequence[int] | None]], lengths: Numbers, placed: bool
) -> Numbers | None:
    total = int(lengths.sum())
    if placed:
        starts = np.repeat(np.cumsum(lengths, dtype=np.int32) - lengths, lengths)
        return np.arange(total, dtype=np.int32) - starts
    if batch[0][1] is None:
        return None
    return np.fromiter(chain.from_iterable(own or () for _, own in batch), np.int32, total)


def _grown(array: NDArray[Any], size: int) -> NDArray[Any]:
    return np.pad(array, (0, size - len(array)))


def _packed(numbers: Numbers) -> tuple[str, NDArray[np.int64]]:
    """Five bits a character, lowest first. The upper half of the alphabet says that more follow.

    Also gives where each number ends.
    """
    widths = np.ones(len(numbers), np.int8)
    for shift in range(5, int(numbers.max(initial=0)).bit_length(), 5):
        widths += numbers >= 1 << shift
    ends = np.cumsum(widths, dtype=np.int64)
    codes = np.empty(int(ends[-1]) if len(ends) else 0, np.uint8)
    places, rest = ends - widths, numbers
    while len(rest):
        has_more = rest >= 32
        codes[places] = (rest & 31) + has_more * np.int32(32)
        places, rest = places[has_more] + 1, rest[has_more] >> 5
    return _ALPHABET[codes].tobytes().decode(), ends
