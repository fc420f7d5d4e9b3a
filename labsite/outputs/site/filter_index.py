"""The data with which "All chats" filters a whole project, fetching little of it.

A filter's word matches anywhere in a word of the text, as on a session's page. So the browser scans
the list of all words, and fetches only the matching words' entries.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from labsite.model.records import JsonObject
from labsite.model.text import displayable
from labsite.outputs.folder import Folder
from labsite.outputs.site.data_files import as_json, gaps, shown_as_json, write_data
from labsite.outputs.site.index_shares import Share
from labsite.outputs.site.pages import Press
from labsite.outputs.site.postings import inverted
from labsite.render import urls
from labsite.render.templates import macros

_ROWS_A_FILE = 50
_POSTINGS_A_FILE = 20_000


def write_filter_index(press: Press, words: Callable[[], JsonObject], site: Folder) -> str:
    """`words` gives what `write_words` did. This gives the file that leads to the others."""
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
            "rowFiles": [
                _write_shown(site, list(map(press.summary, cards[start : start + _ROWS_A_FILE])))
                for start in range(0, len(cards), _ROWS_A_FILE)
            ],
            **words(),
        }
    )


def write_words(shares: Sequence[Share], order: Sequence[int], site: Folder) -> JsonObject:
    found = inverted(map(Share.filter_words, shares), order)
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
            _write_shown(site, [found.packed[n] for n in own]),
            " ".join([found.words[n] for n in own]),
        ]
        for own in files
    ]
    return {"wordFile": _write_shown(site, listing)}


def _write_shown(site: Folder, data: Any) -> str:
    return write_data(site, urls.ALL_CHATS, shown_as_json(data))


def _write(site: Folder, data: Any) -> str:
    return write_data(site, urls.ALL_CHATS, as_json(data))
