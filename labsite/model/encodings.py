"""Tells text files from binary ones."""

import codecs
import re

_BYTE_ORDER_MARKS = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}
# With no mark, UTF-16 shows as plain characters with a NUL beside each.
_UNMARKED = {
    "utf-16-le": re.compile(rb"(?:[ -\xff\t\r\n]\0){4}"),
    "utf-16-be": re.compile(rb"(?:\0[ -\xff\t\r\n]){4}"),
}
# These can start as text, but hold byte offsets that an edit would break.
_OFFSET_FORMATS = (b"%PDF", b"%!PS")


def text_encoding(start: bytes) -> str | None:
    """None for a binary file. "utf-8" stands for every encoding that extends ASCII."""
    if start[:2] in _BYTE_ORDER_MARKS:
        return _BYTE_ORDER_MARKS[start[:2]]
    if start.startswith(_OFFSET_FORMATS):
        return None
    for encoding, pattern in _UNMARKED.items():
        if pattern.match(start) and "\0" not in start[:4096].decode(encoding, "replace"):
            return encoding
    # A log can hold a stray NUL. A binary file has many, or bytes that are not UTF-8 as well.
    nuls = start.count(b"\0")
    is_binary = nuls and (nuls > len(start) / 50 or "\ufffd" in start.decode(errors="replace")[:-1])
    return None if is_binary else "utf-8"
