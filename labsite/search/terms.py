"""All that an index needs of a record's text, in a form that is cheap to make, keep and send."""

import re
from array import array
from collections import Counter
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from labsite.search.analysis import STOP_WORDS, prepared, stem, words
from labsite.search.records import FIELD_WEIGHTS, Record

ANALYSIS_VERSION = "3"  # Raise it when the same texts would give another Analysis.

# The only spaces that `words` looks across: beside a number, and before a name in mid-sentence.
_BINDING_SPACE = re.compile(r" (?:(?=\.*[0-9])|(?<=[0-9] )|(?=[A-Z])(?<=[a-z,] ))")
_BOND = "\0"  # No prepared text has it.
_PLAIN_WORD = re.compile(r"""[*`"'(\[]*([A-Za-z][a-z]{0,40})[*`"')\].,;:!?]*""")
_MOST_STRETCHES = 1 << 18


class Analysis(NamedTuple):
    term_lines: str
    counts: "array[int]"  # Of each term, weighted by field.
    length: int  # Weighted too.
    part_lines: str

    def frequencies(self) -> Iterator[tuple[str, int]]:
        return zip(self.term_lines.split("\n"), self.counts, strict=False)

    def running_parts(self) -> list[str]:
        """The text as phrases see it. An empty part keeps one from spanning two fields."""
        return self.part_lines.split("\n")[:-1]


def analyse(record: Record) -> Analysis:
    """It depends on the record's texts alone."""
    terms: list[str] = []
    length, part_lines = 0, ""
    for name, text in record.texts.items():
        if not text:
            continue
        if stretches := _BINDING_SPACE.sub(_BOND, prepared(text)).split():
            own_terms, kept, parts = zip(*map(_analysed_stretch, stretches), strict=True)
            terms += list(chain.from_iterable(own_terms)) * FIELD_WEIGHTS[name]
            length += sum(kept) * FIELD_WEIGHTS[name]
            part_lines += "".join(parts)
        part_lines += "\n"
    counts = Counter(terms)
    return Analysis("\n".join(counts), array("I", list(counts.values())), length, part_lines)


class _Stretches(dict[str, tuple[tuple[str, ...], int, str]]):
    """A stretch is most often one word, and has the same terms, length and parts anywhere.

    A dictionary answers faster than `lru_cache`, and it is asked for every word of a notebook.
    """

    def __missing__(self, stretch: str) -> tuple[tuple[str, ...], int, str]:
        if len(self) >= _MOST_STRETCHES:
            self.clear()
        plain = _PLAIN_WORD.fullmatch(stretch)
        if plain and (word := plain[1].lower()) not in STOP_WORDS:
            term = stem(word)
            self[stretch] = (term,), 1, term + "\n"
            return self[stretch]
        terms: list[str] = []
        parts: list[str] = []
        kept = 0
        for own in words(stretch.replace(_BOND, " ")):
            terms += own.terms
            kept += len(own.kept)
            parts += own.parts
        found = self[stretch] = tuple(terms), kept, "\n".join([*parts, ""])
        return found


_analysed_stretch = _Stretches().__getitem__
