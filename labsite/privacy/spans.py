"""Finds text however it is escaped: Jane%20Doe, MRN\\_12 and Jos\\u00e9 read as they show."""

import html
import re
import unicodedata
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple
from urllib.parse import unquote

_ESCAPED = re.compile(
    r"(?:%[0-9A-Fa-f]{2}){1,64}|\\u[0-9A-Fa-f]{4}|\\[nrt!-/:-@\[-`{-~]|&#?\w{2,8};"
    r"|\x1b\[[0-9;]{0,24}[mK]|[\udc80-\udcff\u200b\u00ad\u00a0]|.[\u0300-\u036f]{1,4}"
)
_MAY_BE_ESCAPED = re.compile(r"[%\\&\x1b\udc80-\udcff\u200b\u00ad\u00a0\u0300-\u036f]")
_SHOWN_AS = {"\\n": "\n", "\\r": "\n", "\\t": "\t", "\u00a0": " ", "\u200b": "", "\u00ad": ""}


class Span(NamedTuple):
    start: int
    end: int
    kind: str
    value: str  # As it shows.


Finder = Callable[[str], Iterable[Span]]


def may_be_escaped(text: str) -> bool:
    if text.isascii():  # `in` is far quicker than the pattern.
        return "%" in text or "\\" in text or "&" in text or "\x1b" in text
    return bool(_MAY_BE_ESCAPED.search(text))


def find_spans(text: str, find: Finder) -> list[Span]:
    """In order. Those that overlap are joined, under the first one's kind."""
    spans = list(find(text))
    if may_be_escaped(text):
        spans += _in_unescaped(text, find)
    if not spans:
        return spans
    joined: list[Span] = []
    for span in sorted(spans, key=lambda span: (span.start, -span.end)):
        if joined and span.start < joined[-1].end:
            joined[-1] = joined[-1]._replace(end=max(span.end, joined[-1].end))
        else:
            joined.append(span)
    return joined


def _in_unescaped(text: str, find: Finder) -> Iterator[Span]:
    escapes: list[tuple[int, int, int, int]] = []  # Start and end as shown, then as written.
    shortened = 0

    def unescape(match: re.Match[str]) -> str:
        nonlocal shortened
        shown, start = _shown(match[0]), match.start() - shortened
        escapes.append((start, start + len(shown), *match.span()))
        shortened += len(match[0]) - len(shown)
        return shown

    def as_written(position: int) -> tuple[int, int]:
        index = bisect_right(escapes, position, key=lambda escape: escape[0]) - 1
        if index < 0:
            return position, position + 1
        _, shown_end, start, end = escapes[index]
        after = end + position - shown_end
        return (start, end) if position < shown_end else (after, after + 1)

    plain = _ESCAPED.sub(unescape, text)
    for span in find(plain) if plain != text else ():
        yield span._replace(start=as_written(span.start)[0], end=as_written(span.end - 1)[1])


def _shown(escape: str) -> str:
    if escape in _SHOWN_AS:
        return _SHOWN_AS[escape]
    if unicodedata.combining(escape[-1]):
        return unicodedata.normalize("NFC", escape)
    match escape[0]:
        case "%":
            return unquote(escape)
        case "&":
            return html.unescape(escape).replace("\u00a0", " ")
        case "\x1b":
            return ""
        case "\\":
            return chr(int(escape[2:], 16)) if escape[1] == "u" else escape[1]
    return escape.encode("utf-8", "surrogateescape").decode("cp1252", "replace")[:1]
