"""Cuts a publication down to what one session's pages show, so that no other change counts."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace

from labsite.model.records import RecordKey
from labsite.outputs.site.session_parts import Surrounded
from labsite.privacy.publication import Card, Publication, PublishedSession
from labsite.render.overviews.hypotheses import versions
from labsite.render.overviews.thread_tree import drawn_keys


def each_surrounded(publication: Publication) -> Iterator[Surrounded]:
    sessions, cards = publication.sessions, publication.cards_by_key
    places = {session.id: place for place, session in enumerate(sessions)}
    for place, session in enumerate(sessions):
        others: dict[int, list[Card]] = defaultdict(list)
        others |= {n: [] for n in (place - 1, place + 1) if 0 <= n < len(sessions)}
        for key in dict.fromkeys(_in_threads(session, cards)):
            if key.session_id != session.id:
                others[places[key.session_id]].append(cards[key])
        order = sorted([*others, place])
        shown = (session if n == place else _outline(sessions[n], others[n]) for n in order)
        yield Surrounded(replace(publication, sessions=tuple(shown)), order.index(place))


def _in_threads(session: PublishedSession, cards: Mapping[RecordKey, Card]) -> Iterator[RecordKey]:
    for hypothesis in (card for card in session.cards if card.verdict and card.links):
        yield from (link.other.key for link in hypothesis.links if link.other)
        yield from drawn_keys(hypothesis, cards)
        yield from (version.key for version in versions(hypothesis, cards))


def _outline(session: PublishedSession, cards: list[Card]) -> PublishedSession:
    return PublishedSession(session.id, "", session.title, tuple(cards), (), (), (), 0)
