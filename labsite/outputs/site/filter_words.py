"""The words of a card that a filter can match."""

import html
import re
import unicodedata

from labsite.model.text import displayable
from labsite.outputs.site.pages import Press
from labsite.privacy.publication import Card

_NOT_TEXT = re.compile(r"<button\b.*?</button>|<[^>]*>", re.DOTALL)
_ACCENTS = re.compile(r"[\u0300-\u036f]")


def fold(text: str) -> str:
    """The same as `fold` in matching.js."""
    return _ACCENTS.sub("", unicodedata.normalize("NFKD", text)).lower().replace("ς", "σ")


def filter_words(card: Card, press: Press) -> str:
    """Each once, on a line of its own."""
    seen = html.unescape(_NOT_TEXT.sub("", str(press.body(card.key).html)))
    text = displayable("\n".join([card.entry.title, *card.entry.tags])) + "\n" + seen
    return "\n".join(dict.fromkeys(fold(text).split()))
