"""Breaks text into lines for a drawing, where the browser will not."""

import re
import unicodedata
from functools import cache

from labsite.model.text import one_line

_BREAKS = re.compile(r"[^\s\u2e80-\ud7af/_-]+[\s/_-]*|.", re.DOTALL)
_NARROW, _WIDE = frozenset(" .,:;'’!|()[]ijlftrI-"), frozenset("mwMW%@—…")


def wrapped(text: str, width: float, most: int) -> list[str]:
    """At most `most` lines, each about `width` em wide. What is left over becomes "…"."""
    lines = [""]
    for word in _BREAKS.findall(one_line(text[:1000])):
        for piece in [word] if _width(word) <= width else word:
            if _width((lines[-1] + piece).rstrip()) > width:
                if len(lines) == most:
                    return [*map(str.rstrip, lines[:-1]), lines[-1].rstrip() + "…"]
                lines.append("")
            lines[-1] = (lines[-1] + piece).lstrip()
    return list(map(str.rstrip, lines))


def _width(text: str) -> float:
    return sum(map(_character_width, text))


@cache
def _character_width(character: str) -> float:
    if character in _NARROW:
        return 0.28
    if character in _WIDE:
        return 0.83
    if character.isascii():
        return 0.6 if character.isupper() else 0.52
    return 1.05 if unicodedata.east_asian_width(character) in "WF" else 0.6
