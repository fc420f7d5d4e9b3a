"""The stretch of a record that best shows why it was found."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from labsite.search.analysis import Word, prepared, words
from labsite.search.query import Query

EXCERPT_LENGTH = 280
_LEAD_IN = 60
_MOST_MATCHES_WEIGHED = 60
# Markdown that is only noise in one line of text.
_MARKUP = re.compile(r"^(?:#{1,6} |> |```.*|[-:| ]*\|[-:| ]*$)|`", re.MULTILINE)
_BULLET = re.compile(r"^ *[-*] ", re.MULTILINE)
_LINK = re.compile(r"!?\[([^\[\]\n]*)\]\(([^()\s]*)\)")
_EMPHASIS = re.compile(r"(?<![^ (])(\*\*|\*)([^ *.](?:(?!\1).){0,400})(?<! )\1(?![A-Za-z0-9])")


@dataclass(frozen=True, slots=True)
class Excerpt:
    field: str
    text: str
    is_cut: bool
    matched_fields: list[str]


def marked_words(text: str, query: Query) -> list[Word]:
    return list(filter(query.answered_by, words(text)))


def excerpt(texts: Mapping[str, str], query: Query) -> Excerpt:
    lines = {name: _one_line(name, text) for name, text in texts.items()}
    found = {name: marked_words(line, query) for name, line in lines.items()}
    others = [name for name in lines if lines[name] and name not in ("title", "tags")]
    # The title is shown anyway, so the excerpt is from where the other words are.
    in_title = _answered(found["title"], query)
    field = max(
        others, key=lambda name: len(_answered(found[name], query) - in_title), default="title"
    )
    text, marks = lines[field], found[field][:_MOST_MATCHES_WEIGHED]

    def variety_from(first: Word) -> int:
        end = first.start + EXCERPT_LENGTH - _LEAD_IN
        return len(_answered([word for word in marks if first.start <= word.start < end], query))

    anchor = max(marks, key=variety_from).start if marks else 0
    start = 0
    if anchor > _LEAD_IN and len(text) > EXCERPT_LENGTH:
        start = text.find(" ", anchor - _LEAD_IN, anchor) + 1 or anchor
    end = start + EXCERPT_LENGTH
    if end < len(text):  # Between words if there are any, so that no number loses digits.
        end = max(text.rfind(" ", end - _LEAD_IN, end + 1), 0) or end
    shown = "…" * (start > 0) + text[start:end] + "…" * (end < len(text))
    return Excerpt(field, shown, start > 0 or end < len(text), [n for n in lines if found[n]])


def _answered(found: list[Word], query: Query) -> set[str]:
    return set().union(*map(query.answered_by, found))


def _one_line(field: str, text: str) -> str:
    text = prepared(text)
    if field == "body":
        text = _LINK.sub(r"\1 (\2)", _BULLET.sub("• ", _MARKUP.sub("", text)))
        text = _EMPHASIS.sub(r"\2", " ".join(text.split()))
    return " ".join(text.split())
