"""Splits text into search terms, keeping scientists' identifiers findable whole and in parts."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

from whoosh.lang.snowball.english import EnglishStemmer

from labsite.model.text import displayable

_STOP_WORDS = frozenset(
    {"a", "an", "and", "are", "as", "at", "be", "by", "did", "do", "does", "for", "from", "how"}
    | {"in", "is", "it", "of", "on", "or", "our", "that", "the", "this", "to", "was", "we"}
    | {"were", "what", "when", "which", "why", "with"}
)
_CJK = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_LETTERS = rf"[^\W_{_CJK}]+"
_WORD = re.compile(rf"(?P<cjk>[{_CJK}]+)|{_LETTERS}(?:[-_.]{_LETTERS}|(?<=\d),\d{{3}}\b)*")
_JOINT = re.compile(r"(?<=[a-z]{2})(?=[A-Z][a-z])|(?<=[A-Za-z]{2})(?=[0-9]+$)|(?=[α-ω])|(?<=[α-ω])")
_GREEK_LETTER = re.compile("[α-ωΑ-Ω]")
_ACCENT = re.compile("[\u0300-\u036f]")
_MAX_TERM_LENGTH = 100
_STEMMER = EnglishStemmer()


def terms(text: str) -> list[str]:
    return [term for _, _, found in words(text) for term in found]


def words(text: str) -> Iterator[tuple[int, int, tuple[str, ...]]]:
    """Each word's start, end and terms. Positions hold for text that is `prepared`."""
    for match in _WORD.finditer(prepared(text)):
        found = _cjk_terms(match[0]) if match["cjk"] else _word_terms(match[0])
        yield match.start(), match.end(), found


def prepared(text: str) -> str:
    return unicodedata.normalize("NFC", displayable(text))


def _cjk_terms(run: str) -> tuple[str, ...]:
    """These scripts have no spaces, so characters and their pairs stand in for words."""
    return (*run, *(run[start : start + 2] for start in range(len(run) - 1)))


@lru_cache(maxsize=1 << 17)
def _word_terms(word: str) -> tuple[str, ...]:
    folded = _ACCENT.sub("", unicodedata.normalize("NFKD", word)).replace(",", "")
    pieces = re.split(r"[-_.]", folded)
    parts = [part for piece in pieces for part in _JOINT.split(piece)]
    # IL-6 is also il6, FindMarkers also markers, and NFκB also nfkappab and nfkb.
    whole = "".join(pieces)
    forms = [_GREEK_LETTER.sub(_greek_name, form) for form in (*parts, *pieces, whole)]
    if len(whole) > 1:
        forms.append(_GREEK_LETTER.sub(lambda letter: _greek_name(letter)[0], whole))
    return tuple(dict.fromkeys(_stem(form) for form in forms if form and not _is_stop_word(form)))


def _greek_name(letter: re.Match[str]) -> str:
    return unicodedata.name(letter[0], "?").split()[-1].lower().replace("lamda", "lambda")


def _is_stop_word(word: str) -> bool:
    # In capitals it may be a gene, such as WAS.
    return word.lower() in _STOP_WORDS and not (len(word) > 1 and word.isupper())


def _stem(word: str) -> str:
    word = word.casefold()[:_MAX_TERM_LENGTH]
    return str(_STEMMER.stem(word)) if word.isascii() and word.isalpha() else word
