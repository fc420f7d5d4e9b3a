"""The ways in which cards are grouped and counted."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import groupby

from labsite.model.records import ENTRY_TYPES, LEAD_ROLE, USER_ROLE
from labsite.privacy.publication import Card
from labsite.render.wording import day


def by_day(cards: Iterable[Card]) -> list[tuple[str, list[Card]]]:
    return [(label, list(same)) for label, same in groupby(cards, lambda c: day(c.timestamp))]


def by_author(cards: Iterable[Card]) -> list[tuple[str, list[Card]]]:
    """Lanes: the lead first, subagents as they appear, the user last."""
    lanes = defaultdict(list)
    for card in cards:
        lanes[card.entry.role].append(card)
    return sorted(lanes.items(), key=lambda lane: (lane[0] != LEAD_ROLE, lane[0] == USER_ROLE))


def type_counts(cards: Iterable[Card]) -> list[tuple[str, int]]:
    counts = Counter(card.entry.known_type for card in cards)
    return [(entry_type, counts[entry_type]) for entry_type in ENTRY_TYPES if counts[entry_type]]


def standing_hypotheses(cards: Iterable[Card]) -> list[Card]:
    return [card for card in cards if card.verdict and not card.superseded_by]
