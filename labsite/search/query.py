"""Reads a query. Quotes make a phrase, and there is no other syntax, so none is an error."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from labsite.search.analysis import Word, prepared, words

_PHRASE = re.compile(r'["“”„]([^"“”„]*)["“”„]')
_NAME = re.compile(r"[a-z]{5,}")
_SPELLABLE = re.compile(r"[A-Za-z][a-z]{1,23}|[A-Z]{7,24}")  # Short capitals are a gene's name.


@dataclass(frozen=True, slots=True)
class Wanted:
    """A word of the query. A record has it if it has every term of any one of its `spellings`."""

    text: str
    terms: tuple[str, ...]
    spellings: tuple[tuple[str, ...], ...]
    may_be_mistyped: bool = False


@dataclass(frozen=True, slots=True)
class Query:
    words: list[Wanted]
    phrases: list[list[Word]]

    def answered_by(self, word: Word) -> set[str]:
        """The words of the query that a word of a text stands for."""
        terms = word.terms
        return {
            wanted.text
            for wanted in self.words
            for spelling in wanted.spellings
            if all(term in terms for term in spelling)
        }


def parse(query: str) -> Query:
    text = prepared(query)
    found = list(words(text))
    if not any(word.terms for word in found):  # Then "was" can only mean the gene.
        found = [word._replace(kept=word.parts) for word in found]
    quoted = [match.span() for match in _PHRASE.finditer(text)]
    phrases = [[word for word in found if start < word.start < end] for start, end in quoted]
    wanted = []
    for number, word in enumerate(found):
        written = text[word.start : word.end]
        if word.terms:
            is_free = not any(word in phrase for phrase in phrases)
            spellable = is_free and bool(_SPELLABLE.fullmatch(written))
            wanted.append(Wanted(written, word.terms, _spellings(word), spellable))
        before = text[found[number - 1].start : word.start] if number else ""
        if re.fullmatch("[A-Za-z]{2,4} [0-9]+", before + written):  # IL 6 is IL-6.
            joined = (before.rstrip() + written).lower()
            wanted.append(Wanted(joined, (joined,), ((joined,),)))
    return Query(wanted, list(filter(None, phrases)))


def _spellings(word: Word) -> tuple[tuple[str, ...], ...]:
    """IL-7 is not found in every record that has IL-6, or a 7. DESeq2 is found in DESeq."""
    if not any(character in "0123456789" for part in word.kept for character in part):
        return _each(word.terms)
    if all(part.isascii() and part.isdigit() for part in word.parts):  # 0.05 is not a 0 and a 05.
        return _each(word.wholes or word.kept)
    return (word.kept, *_each([*word.wholes, *filter(_NAME.fullmatch, word.kept)]))


def _each(terms: Iterable[str]) -> tuple[tuple[str, ...], ...]:
    return tuple((term,) for term in terms)
