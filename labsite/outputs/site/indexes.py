"""Merges the sessions' shares into the site's two indexes, in steps that can run side by side."""

from collections.abc import Callable, Sequence
from functools import partial

from labsite.model.records import JsonObject
from labsite.outputs.crew import Crew
from labsite.outputs.folder import Folder
from labsite.outputs.site import filter_index, search_index
from labsite.outputs.site.index_shares import Share
from labsite.outputs.site.pages import Press
from labsite.privacy.publication import Publication

_Step = Callable[[Sequence[Share], Sequence[int], Folder], JsonObject]


def start_search_index(shares: Sequence[Share], site: Folder, crew: Crew) -> Callable[[], str]:
    """Gives a function that finishes it, and names the file that leads to the others."""
    records = [record for share in shares for record in share.records()]
    order = sorted(range(len(records)), key=lambda place: records[place].age)
    steps = [_started(step, shares, order, site, crew) for step in search_index.STEPS]
    return lambda: search_index.write_search_index([step() for step in steps], site)


def start_filter_index(
    publication: Publication, shares: Sequence[Share], site: Folder, crew: Crew
) -> Callable[[Press], str]:
    """The same."""
    places = {id(card): place for place, card in enumerate(publication.cards)}
    order = [places[id(card)] for card in publication.timeline]
    words = _started(filter_index.write_words, shares, order, site, crew)
    return lambda press: filter_index.write_filter_index(press, words, site)


def _started(
    step: _Step, shares: Sequence[Share], order: Sequence[int], site: Folder, crew: Crew
) -> Callable[[], JsonObject]:
    job = crew.submit(partial(_with_digests, step, shares, order, Folder(site.root)))

    def result() -> JsonObject:
        said, digests = job.result()
        site.digests |= digests
        return said

    return result


def _with_digests(
    step: _Step, shares: Sequence[Share], order: Sequence[int], site: Folder
) -> tuple[JsonObject, dict[str, str]]:
    return step(shares, order, site), site.digests
