"""What one session adds to a site's two indexes. It is kept as bytes between builds."""

import html
import json
import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from markupsafe import Markup

from labsite.model.text import displayable
from labsite.outputs.site.pages import Press
from labsite.outputs.site.search_hits import facets_of, hits_of
from labsite.outputs.site.word_lists import WordLists, read_word_lists, word_lists
from labsite.privacy.publication import Card, Publication, PublishedSession
from labsite.search.published import published_records
from labsite.search.records import age_order
from labsite.search.terms import Analysis, analyse

_APART = "\0"  # No text that is shown has it.
_NOT_TEXT = re.compile(r"<button\b.*?</button>|<[^>]*>", re.DOTALL)
_ACCENTS = re.compile(r"[\u0300-\u036f]")


class About(NamedTuple):
    """A record that is searched."""

    digest: str
    age: list[Any]
    facets: int
    length: int


@dataclass(frozen=True, slots=True)
class Share:
    read: Callable[[str], bytes]  # By the names that `for_search` and `for_filters` give.

    def records(self) -> list[About]:
        return list(map(About._make, json.loads(self.read("records"))))

    def hits(self) -> list[str]:
        return self._texts("hits")

    def terms(self) -> WordLists:
        return read_word_lists(self.read("terms"))

    def running_parts(self) -> WordLists:
        return read_word_lists(self.read("parts"))

    def analyses(self) -> dict[str, Analysis]:
        """By their records' digests, so that the owner's index need not analyse them again."""
        found = zip(
            self.records(), self.terms().records(), self.running_parts().records(), strict=True
        )
        return {
            about.digest: Analysis("\n".join(terms), counts, about.length, "\n".join([*parts, ""]))
            for about, (terms, counts), (parts, _) in found
        }

    def summaries(self) -> list[Markup]:
        return list(map(Markup, self._texts("summaries")))

    def filter_words(self) -> WordLists:
        return read_word_lists(self.read("words"))

    def _texts(self, name: str) -> list[str]:
        return self.read(name).decode().split(_APART)[:-1]


def for_search(session: PublishedSession, publication: Publication) -> Iterator[tuple[str, bytes]]:
    records = list(published_records(publication.only(session)))
    analyses = list(map(analyse, records))
    pairs = zip(records, analyses, strict=True)
    about = [(r.digest, age_order(r), facets_of(r), own.length) for r, own in pairs]
    yield "records", json.dumps(about).encode()
    yield "hits", _APART.join([*hits_of(records, session, publication), ""]).encode()
    terms = (own.term_lines.split("\n") if own.counts else [] for own in analyses)
    yield "terms", word_lists(terms, (own.counts for own in analyses)).as_bytes()
    yield "parts", word_lists(own.running_parts() for own in analyses).as_bytes()


def for_filters(session: PublishedSession, press: Press) -> Iterator[tuple[str, bytes]]:
    yield "summaries", _APART.join([*map(press.summary, session.cards), ""]).encode()
    yield "words", word_lists(_filter_words(card, press) for card in session.cards).as_bytes()


def fold(text: str) -> str:
    """The same as `fold` in matching.js."""
    bare = text if text.isascii() else _ACCENTS.sub("", unicodedata.normalize("NFKD", text))
    return bare.lower().replace("ς", "σ")


def _filter_words(card: Card, press: Press) -> list[str]:
    seen = html.unescape(_NOT_TEXT.sub("", str(press.body(card.key).html)))
    text = displayable("\n".join([card.entry.title, *card.entry.tags])) + "\n" + seen
    return list(dict.fromkeys(fold(text).split()))
