"""The quick analysis and the stemmer, against the plain ones."""

import pickle
import random
import re
from collections import Counter
from types import SimpleNamespace

from hypothesis import example, given, settings
from hypothesis import strategies as st
from snowballstemmer.english_stemmer import EnglishStemmer
from support.notebooks import PROJECT

from labsite.search.analysis import prepared, words
from labsite.search.records import FIELD_WEIGHTS
from labsite.search.stemmer import english_stem
from labsite.search.terms import analyse

PIECES = [
    *("IL", "il", "was", "Was", "WAS", "A", "I", "The", "cells", "RunPCA", "h", "µM", "naïve"),
    *("6", "000", "1.5", "²", "⒈", "ͺ", "ﷺ", "α", "细", "胞", "’s", "\u00ad", "\0", "\x1b[1m"),
    *(" ", " ", " ", " ", ", ", ". ", " .", "\n", "\t", "\u00a0", "-", "+", "_", ".", ",", "("),
]
ENDINGS = """s es ies ied sses us ss ed eed eedly ing ingly edly y ly li tional enci anci abli entli
izer ization ational ation ator alism aliti alli fulness ousli ousness iveness iviti biliti bli logi
fulli lessli alize icate iciti ical ful ness ative al ance ence er ic able ible ant ement ment ent
ism ate iti ous ive ize sion tion ion e l ll at bl iz tt y yy w x"""

texts = st.lists(st.sampled_from(PIECES), max_size=16).map("".join)


@given(st.fixed_dictionaries({"title": texts, "tags": texts, "body": texts | st.text()}))
@example({"title": "IL 6, cohort A and 10 µM", "tags": " ", "body": "p .5 or 5. 6 h, Was"})
@settings(max_examples=600)
def test_an_analysis_is_that_of_the_whole_texts_word_by_word(given_texts):
    counts, length, parts = Counter(), 0, []
    for name, text in given_texts.items():
        for word in words(prepared(text)):
            counts.update(word.terms * FIELD_WEIGHTS[name])
            length += len(word.kept) * FIELD_WEIGHTS[name]
            parts += word.parts
        parts += [""] * bool(text)
    found = pickle.loads(pickle.dumps(analyse(SimpleNamespace(texts=given_texts))))
    assert dict(zip(found.terms, found.counts, strict=True)) == counts
    assert (found.length, found.running_parts) == (length, parts)


def test_the_stems_are_snowballs():
    prose = " ".join(path.read_text("utf-8") for path in PROJECT.glob("docs/*.md"))
    rare = "gener commun arsen skis skies dying idly ugly singly news atlas inning succeed a i y"
    roots = sorted({*re.findall("[a-z]+", prose), *rare.split()})
    chance, endings, snowball = random.Random(1), ENDINGS.split(), EnglishStemmer()
    made = (
        chance.choice(roots)[: chance.randrange(9)] + "".join(chance.choices(endings, k=number))
        for number in (1, 2) * 10_000
    )
    assert [w for w in (*roots, *made) if english_stem(w) != snowball.stemWord(w)] == []
