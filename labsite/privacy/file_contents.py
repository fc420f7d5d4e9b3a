"""A file's published bytes: its own, less any local paths if it is text."""

import codecs
import hashlib
from collections.abc import Iterator
from functools import partial
from itertools import chain

from labsite.model.health import Content
from labsite.privacy.local_paths import LocalPaths
from labsite.privacy.publication import PublishedFile
from labsite.sources.artifacts import read_content

_UTF_16 = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}
# These can start as text, but hold byte offsets that an edit would break.
_OFFSET_FORMATS = (b"%PDF", b"%!PS")
# Longer than any path, so that one is never split between two pieces.
_OVERLAP = 8192


def publish_file(content: Content, path: str, local_paths: LocalPaths) -> PublishedFile:
    """The file under its sandbox path, which may not yet be a safe name."""
    chunks = partial(read_content, content)
    encoding = _text_encoding(next(chunks(), b""))
    if encoding is None:
        leaks = any(map(local_paths.are_known_in, chunks()))
        return PublishedFile(path, path, content.sha256, content.size, chunks, keeps_paths=leaks)
    cleaned = partial(_without_local_paths, content, encoding, local_paths)
    digest, size = hashlib.sha256(), 0
    for chunk in cleaned():
        digest.update(chunk)
        size += len(chunk)
    if digest.hexdigest() == content.sha256:
        return PublishedFile(path, path, content.sha256, size, chunks)
    return PublishedFile(path, path, digest.hexdigest(), size, cleaned, redacted=True)


def _text_encoding(start: bytes) -> str | None:
    if start[:2] in _UTF_16:
        return _UTF_16[start[:2]]
    if start.startswith(_OFFSET_FORMATS):
        return None
    # A log can hold a stray NUL. A binary file has many, or bytes that are not UTF-8 as well.
    nuls = start.count(b"\0")
    is_binary = nuls and (nuls > len(start) / 50 or "\ufffd" in start.decode(errors="replace")[:-1])
    return None if is_binary else "utf-8"


def _without_local_paths(
    content: Content, encoding: str, local_paths: LocalPaths
) -> Iterator[bytes]:
    # Both handlers hand back exactly the bytes that they could not decode.
    errors = "surrogateescape" if encoding == "utf-8" else "surrogatepass"
    decoder = codecs.getincrementaldecoder(encoding)(errors)
    pending = ""
    for chunk in chain(read_content(content), [b""]):
        pending += decoder.decode(chunk)
        cut = _safe_cut(pending) if chunk else len(pending)
        yield local_paths.remove_from_file(pending[:cut]).encode(encoding, errors)
        pending = pending[cut:]
    yield decoder.getstate()[0]


def _safe_cut(text: str) -> int:
    tail = max(len(text) - _OVERLAP, 0)
    boundary = max(text.rfind(mark, tail) for mark in '\n"<>')
    return boundary + 1 if boundary >= 0 else tail
