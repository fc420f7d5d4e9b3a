"""The Snowball English stemmer, for lower-case ASCII words.

The `snowballstemmer` package takes ten times as long. A test holds this to it, and another holds
search/stemmer.js to this.
"""

import re


def _pairs(text: str) -> dict[str, str]:
    return dict(pair.split(":") for pair in text.split())


_SPECIAL = _pairs(
    "skis:ski skies:sky dying:die lying:lie tying:tie idly:idl gently:gentl ugly:ugli early:earli"
    " only:onli singly:singl sky:sky news:news howe:howe atlas:atlas cosmos:cosmos bias:bias"
    " andes:andes"
)
_FINISHED = {"inning", "outing", "canning", "herring", "earring", "proceed", "exceed", "succeed"}
_TENSES = ("eedly", "ingly", "edly", "eed", "ing", "ed")
_COMPOUND = _pairs(
    "tional:tion enci:ence anci:ance abli:able entli:ent izer:ize ization:ize ational:ate"
    " ation:ate ator:ate alism:al aliti:al alli:al fulness:ful ousli:ous ousness:ous"
    " iveness:ive iviti:ive biliti:ble bli:ble ogi:og fulli:ful lessli:less li:"
)
_DERIVED = _pairs("tional:tion ational:ate alize:al icate:ic iciti:ic ical:ic ful: ness: ative:")
_RESIDUAL = _pairs(
    "al: ance: ence: er: ic: able: ible: ant: ement: ment: ent: ism: ate: iti: ous: ive: ize: ion:"
)
# Each step's replacements, and its suffixes with the longest first.
_STEPS = [
    (step, tuple(sorted(step, key=len, reverse=True))) for step in (_COMPOUND, _DERIVED, _RESIDUAL)
]
_MUST_FOLLOW = {"ogi": "l", "li": "cdeghkmnrt", "ion": "st"}
_VOWEL = re.compile("[aeiouy]")
_CONSONANT_Y = re.compile("(^|[aeiouy])y")
_SHORT_SYLLABLE = re.compile("^[aeiouy][^aeiouy]$|[^aeiouy][aeiouy][^aeiouywxY]$")
# Each of the two regions starts after the next consonant that follows a vowel.
_REGIONS = re.compile("(gener|commun|arsen|.*?[aeiouy][^aeiouy]|.*)(.*?[aeiouy][^aeiouy]|.*)")


def english_stem(word: str) -> str:
    if word in _SPECIAL or len(word) < 3:
        return _SPECIAL.get(word, word)
    if "y" in word:
        word = _CONSONANT_Y.sub(r"\1Y", word)
    regions = _REGIONS.match(word)
    assert regions
    first, second = regions.span(2)
    word = _without_plural(word)
    if word in _FINISHED:
        return word
    if word.endswith(_TENSES):
        word = _without_tense(word, first)
    if word[-1] in "yY" and len(word) > 2 and word[-2] not in "aeiouy":
        word = word[:-1] + "i"
    for step, suffixes in _STEPS:
        if word.endswith(suffixes):
            suffix = next(filter(word.endswith, suffixes))
            base = word.removesuffix(suffix)
            region = second if step is _RESIDUAL or suffix == "ative" else first
            if len(base) >= region and base[-1] in _MUST_FOLLOW.get(suffix, base):
                word = base + step[suffix]
    return _without_last_letter(word, first, second).lower()


def _without_plural(word: str) -> str:
    if word.endswith("sses"):
        return word[:-2]
    if word.endswith(("ied", "ies")):
        return word[:-2] if len(word) > 4 else word[:-1]
    is_plural = word[-1] == "s" and word[-2] not in "us" and _VOWEL.search(word[:-2])
    return word[:-1] if is_plural else word


def _without_tense(word: str, first: int) -> str:
    ending = next(filter(word.endswith, _TENSES))
    base = word.removesuffix(ending)
    if ending.startswith("eed"):
        return base + "ee" if len(base) >= first else word
    if not _VOWEL.search(base):
        return word
    if base.endswith(("at", "bl", "iz")):
        return base + "e"
    if base[-1] in "bdfgmnprt" and base.endswith(base[-1] * 2):
        return base[:-1]
    return base + "e" if len(base) == first and _SHORT_SYLLABLE.search(base) else base


def _without_last_letter(word: str, first: int, second: int) -> str:
    base = word[:-1]
    if word[-1] == "e":
        is_idle = len(base) >= second or (len(base) >= first and not _SHORT_SYLLABLE.search(base))
    else:
        is_idle = word.endswith("ll") and len(base) >= second
    return base if is_idle else word
