"""The data with which "All chats" filters a whole project, fetching little of it.

A filter's word matches anywhere in a word of the text, as on a session's page. So the browser scans
the list of all words, and fetches only the matching words' entries.
"""

from collections import defaultdict
from functools import partial
from typing import Any

from labsite.model.records import JsonObject
from labsite.model.text import displayable
from labsite.outputs.folder import Folder
from labsite.outputs.site.data_files import as_json, gaps, shown_as_json, write_data
from labsite.outputs.site.index_shares import Share, Stretch
from labsite.outputs.site.pages import Press
from labsite.outputs.store import Draft
from labsite.render import urls
from labsite.render.templates import macros

_ROWS_A_FILE = 50
_POSTINGS_A_FILE = 20_000


def write_filter_index(press: Press, files: JsonObject, site: Folder) -> str:
    """`files` are those of the two steps below. Gives the name of the one that leads to them."""
    cards, parts = press.publication.timeline, macros("summary.html")
    view = press.view(urls.listing_page(urls.ALL_CHATS))
    dividers = {s.id: parts.session_divider(s, view) for s in press.publication.sessions}
    write = partial(_write, site)
    session_numbers = {session_id: number for number, session_id in enumerate(dividers)}
    types = sorted({card.entry.known_type for card in cards})
    tagged = defaultdict(list)
    for number, card in enumerate(cards):
        for tag in dict.fromkeys(map(displayable, card.entry.tags)):
            tagged[tag].append(number)
    return write(
        {
            "typeNames": types,
            "types": [types.index(card.entry.known_type) for card in cards],
            "pinned": gaps(number for number, card in enumerate(cards) if card.pinned),
            "review": gaps(number for number, card in enumerate(cards) if card.needs_review),
            "tags": [[tag, gaps(numbers)] for tag, numbers in tagged.items()],
            "sessions": [session_numbers[card.key.session_id] for card in cards],
            "dividers": list(dividers.values()),
            "rowsAFile": _ROWS_A_FILE,
            **files,
        }
    )


def write_rows(draft: Draft, stretch: Stretch) -> None:
    rows = stretch.picked(Share.summaries)
    starts = range(0, len(rows), _ROWS_A_FILE)
    draft.facts["rowFiles"] = [_write_shown(draft, rows[n : n + _ROWS_A_FILE]) for n in starts]


def write_words(draft: Draft, stretch: Stretch) -> None:
    from labsite.outputs.site.postings import inverted  # NumPy is slow to load.

    found = inverted(stretch, Share.filter_words)
    files: list[list[int]] = [[]]
    room = _POSTINGS_A_FILE
    # Rare words share files with each other, so that matching many of them fetches little.
    for word in sorted(range(len(found.words)), key=lambda word: found.sizes[word].bit_length()):
        if room <= 0:
            files.append([])
            room = _POSTINGS_A_FILE
        files[-1].append(word)
        room -= found.sizes[word]
    listing = [
        [
            _write_shown(draft, [found.packed[n] for n in own]),
            " ".join([found.words[n] for n in own]),
        ]
        for own in files
    ]
    draft.facts["wordFiles"] = [_write_shown(draft, listing)]


def _write_shown(site: Folder, data: Any) -> str:
    return write_data(site, urls.ALL_CHATS, shown_as_json(data))


def _write(site: Folder, data: Any) -> str:
    return write_data(site, urls.ALL_CHATS, as_json(data))
