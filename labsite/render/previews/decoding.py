"""Decodes the start of a text file, in whatever encoding it was saved."""

import codecs
import re
from dataclasses import dataclass

from labsite.model.encodings import text_encoding
from labsite.model.text import displayable
from labsite.privacy.publication import PublishedFile

_MAX_BYTES = 1 << 20
_RUN_OF_HIGH_BYTES = re.compile(rb"[\x80-\xff]+")
_LIKELY_ENCODINGS = ("gb18030", "cp932", "euc_jp", "euc_kr", "big5", "cp1251", "koi8_r", "cp1253")


@dataclass(frozen=True, slots=True)
class Opening:
    text: str
    is_whole: bool
    guessed_encoding: str = ""


def opening(file: PublishedFile) -> Opening:
    data = b""
    for chunk in file.chunks():
        data += chunk
        if len(data) > _MAX_BYTES:
            break
    is_whole, data = len(data) <= _MAX_BYTES, data[:_MAX_BYTES]
    guess = ""
    try:
        text = codecs.getincrementaldecoder(text_encoding(data) or "utf-8")().decode(data, is_whole)
    except UnicodeDecodeError:
        guess = _guess(data)
        text = data.decode(guess, "replace")
    return Opening(displayable(text.removeprefix("\ufeff")), is_whole, guess)


def _guess(data: bytes) -> str:
    if (wide := text_encoding(data)) not in (None, "utf-8"):
        return str(wide)
    runs = _RUN_OF_HIGH_BYTES.findall(data)
    if data.decode(errors="replace").count("\ufffd") * 4 < len(runs):
        return "utf-8"  # With a few stray bytes.
    # Western text has a lone accent here and there, from which a detector guesses at random.
    if sum(len(run) > 2 for run in runs) * 10 <= len(runs):
        return "windows-1252"
    from charset_normalizer import from_bytes

    sample = data[:65536].rpartition(b"\n")[0] or data
    best = from_bytes(sample, cp_isolation=list(_LIKELY_ENCODINGS)).best()
    return best.encoding if best else "windows-1252"
