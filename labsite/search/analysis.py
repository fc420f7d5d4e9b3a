"""Splits text into search terms, keeping scientists' identifiers findable whole and in parts.

search/analysis.js does the same in the browser, and a test holds the two together.
"""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from snowballstemmer.english_stemmer import EnglishStemmer

from labsite.model.text import displayable

STOP_WORDS = frozenset(
    {"a", "about", "all", "also", "an", "and", "any", "are", "as", "at", "be", "because", "been"}
    | {"being", "between", "both", "but", "by", "can", "could", "did", "do", "does", "each", "for"}
    | {"from", "had", "has", "have", "how", "i", "if", "in", "into", "is", "it", "its", "may", "me"}
    | {"more", "most", "must", "my", "no", "not", "of", "on", "only", "or", "other", "our", "over"}
    | {"should", "so", "some", "such", "than", "that", "the", "their", "them", "then", "there"}
    | {"these", "they", "this", "those", "to", "under", "us", "very", "was", "we", "were", "what"}
    | {"when", "where", "whether", "which", "while", "who", "why", "will", "with", "would", "you"}
)
GREEK_NAMES = {
    letter: unicodedata.name(letter).split()[-1].lower().replace("lamda", "lambda")
    for letter in map(chr, range(ord("α"), ord("ω") + 1))
}

_CJK = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_LETTERS = rf"[^\W_{_CJK}]+"
_WORD = re.compile(
    rf"(?P<cjk>[{_CJK}]+)|(?P<word>{_LETTERS}(?:[-‐‑_.]{_LETTERS}|(?<=[0-9]),[0-9]{{3}}(?![0-9]))*)"
    r"(?:['’]s(?![a-z]))?"
)
_SEPARATOR = re.compile(r"[-‐_.]")
# Between digits a separator means something: 1.5 is not 15.
_IDLE_SEPARATOR = re.compile(r"(?<![0-9])[-‐_.]|[-‐_.](?![0-9])")
_JOINT = re.compile(
    r"(?<=[a-z]{2})(?=[A-Z][a-z])|(?<=[A-Za-z]{2})(?=[0-9]+$)|(?=[α-ωΑ-Ω])|(?<=[α-ωΑ-Ω])"
)
_GREEK_PROSE = re.compile("[α-ωΑ-Ω]{3}")
_GREEK_LETTER = re.compile("[α-ω]")
_ACCENT = re.compile("[\u0300-\u036f]")
_MID_SENTENCE = re.compile(r"[a-z,] ")
_MAX_TERM_LENGTH = 100
_STEMMER = EnglishStemmer()


class Word(NamedTuple):
    start: int
    end: int
    parts: tuple[str, ...]  # All of them, for phrases.
    kept: tuple[str, ...]  # The parts that are not stop words.
    wholes: tuple[str, ...]  # What several parts spell together: IL-6 is also il6.

    @property
    def terms(self) -> tuple[str, ...]:
        return self.kept + self.wholes


def prepared(text: str) -> str:
    return unicodedata.normalize("NFC", displayable(text))


def words(text: str) -> Iterator[Word]:
    """The words of a text that is `prepared`."""
    for match in _WORD.finditer(text):
        start, word = match.start(), match["word"]
        if word is None:
            # These scripts have no spaces, so characters and their pairs stand in for words.
            run = match["cjk"]
            for offset, character in enumerate(run):
                pair = (run[offset : offset + 2],) if offset + 1 < len(run) else ()
                yield Word(start + offset, start + offset + 1, (character,), (character,), pair)
        else:
            # A capital in mid-sentence makes a name: the mouse gene Was, or cohort A.
            is_name = (
                "A" <= word[0] <= "Z"
                and bool(_MID_SENTENCE.match(text, start - 2, start))
                and word != "I"
            )
            yield Word(start, start + len(word), *_analysed(word, is_name))


@lru_cache(maxsize=1 << 18)
def _analysed(word: str, is_name: bool) -> tuple[tuple[str, ...], tuple[str, ...], tuple[str, ...]]:
    folded = _ACCENT.sub("", unicodedata.normalize("NFKD", word)).replace(",", "")
    pieces = _SEPARATOR.split(folded)
    if _GREEK_PROSE.search(folded):
        plain = tuple(map(_lower, pieces))
        return plain, plain, ()
    written = [part for piece in pieces for part in _JOINT.split(piece) if part]
    parts = tuple(stem(_spelt(part)) for part in written)
    kept = tuple(stem(_spelt(part)) for part in written if is_name or not _is_stop_word(part))
    if len(written) < 2:
        return parts, kept, ()
    # FindMarkers is also findmarkers, and NF-κB also nfkappab and nfkb.
    whole = _IDLE_SEPARATOR.sub("", folded)
    forms = [*(_spelt(piece) for piece in pieces if piece not in written), _spelt(whole)]
    forms.append(_GREEK_LETTER.sub(lambda letter: GREEK_NAMES[letter[0]][0], _lower(whole)))
    return parts, kept, tuple(t for t in dict.fromkeys(map(stem, forms)) if t not in parts)


def _lower(word: str) -> str:
    return word.lower().replace("ς", "σ").replace("ß", "ss")[:_MAX_TERM_LENGTH]


def _spelt(word: str) -> str:
    return _GREEK_LETTER.sub(lambda letter: GREEK_NAMES[letter[0]], _lower(word))


def _is_stop_word(word: str) -> bool:
    # In capitals it may be a gene, such as WAS.
    return word.lower() in STOP_WORDS and not (len(word) > 1 and word.isupper())


@lru_cache(maxsize=1 << 17)
def stem(word: str) -> str:
    return str(_STEMMER.stemWord(word)) if word.isascii() and word.isalpha() else word
