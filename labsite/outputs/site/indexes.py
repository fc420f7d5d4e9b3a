"""Merges the sessions' shares into the site's two indexes.

Records are numbered from the oldest, and an index has at most two stretches of them: the settled
ones and the latest. A new entry is the newest, and so changes only the second, which is short.
"""

from collections.abc import Callable, Iterator, Sequence

from labsite.model.digests import text_digest
from labsite.model.records import JsonObject
from labsite.outputs.folder import Folder
from labsite.outputs.site import filter_index, search_index
from labsite.outputs.site.index_shares import Share, Stretch
from labsite.outputs.site.pages import Press
from labsite.outputs.store import Draft, Part, Store
from labsite.privacy.publication import Publication

RECORDS_THAT_SETTLE = 500  # At a time. It is a whole number of the filter's files of rows.

_Place = tuple[int, int]  # Which share, and where in it.
_Step = Callable[[Draft, Stretch], None]


def start_search_index(shares: Sequence[Share], site: Folder, store: Store) -> Callable[[], str]:
    """Gives a function that finishes it, and names the file that leads to the others."""
    about = {
        (n, at): own for n, share in enumerate(shares) for at, own in enumerate(share.records())
    }
    order = sorted(about, key=lambda place: about[place].age)
    records = [about[place] for place in order]
    words, hits = [r.words_mark for r in records], [r.hit_mark for r in records]
    steps = {search_index.write_positions: words, search_index.write_postings: words}
    facts = _started(steps | {search_index.write_hits: hits}, shares, order, site, store)
    return lambda: search_index.write_search_index(records, facts(), site)


def start_filter_index(
    publication: Publication, shares: Sequence[Share], site: Folder, store: Store
) -> Callable[[Press], str]:
    """The same."""
    sessions = enumerate(publication.sessions)
    places = {id(card): (n, at) for n, session in sessions for at, card in enumerate(session.cards)}
    order, marks = (
        [places[id(card)] for card in publication.timeline],
        [s.card_marks() for s in shares],
    )
    steps: dict[_Step, list[str]] = {
        filter_index.write_words: [marks[n][at][0] for n, at in order],
        filter_index.write_rows: [marks[n][at][1] for n, at in order],
    }
    facts = _started(steps, shares, order, site, store)
    return lambda press: filter_index.write_filter_index(press, facts(), site)


def _started(
    steps: dict[_Step, list[str]],
    shares: Sequence[Share],
    order: list[_Place],
    site: Folder,
    store: Store,
) -> Callable[[], JsonObject]:
    """Each step comes with a mark of what it takes from each record. Their lists are joined."""

    def ordered() -> Iterator[Callable[[], Part]]:
        settled = len(order) // RECORDS_THAT_SETTLE * RECORDS_THAT_SETTLE
        for start, end in dict.fromkeys(((0, settled or len(order)), (settled, len(order)))):
            stretch = Stretch(shares, order[start:end], start)
            for step, marks in steps.items() if end > start or not order else ():
                inputs = (step.__qualname__, start, text_digest("".join(marks[start:end])))
                yield store.order(inputs, step, stretch)

    orders = list(ordered())

    def facts() -> JsonObject:
        joined: JsonObject = {}
        for part in (when_ready() for when_ready in orders):
            part.place(site)
            joined |= {name: [*joined.get(name, ()), *items] for name, items in part.facts.items()}
        return joined

    return facts
