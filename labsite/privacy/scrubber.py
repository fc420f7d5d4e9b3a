"""Takes out of any text what must not be published."""

import hmac
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator

from labsite.model.selection import Pattern, Selection
from labsite.privacy.credentials import credentials_in, fingerprint
from labsite.privacy.local_paths import LocalPaths
from labsite.privacy.named_credentials import with_its_name
from labsite.privacy.spans import Span, find_spans

WITHHELD_TEXT = "withheld"

_CREDENTIAL = "credential"
_SHORT_PSEUDONYM, _LONG_PSEUDONYM = 4, 12
_WORD = re.compile(r"[^\W_](?:[\w|.:-]*[^\W_])?")
_JOINT = re.compile(r"[_|.:-]+")
_MOST_JOINTS = 12
_HASH = re.compile(
    r"(?<![0-9A-Fa-f])[0-9A-Fa-f]{32}(?:[0-9A-Fa-f]{8}|[0-9A-Fa-f]{32})?(?![0-9A-Fa-f])"
)


class Scrubber:
    """`learn` tells it of more to take out. Until it stops learning, its results are drafts."""

    def __init__(
        self, local_paths: LocalPaths, selection: Selection, hidden_ids: Iterable[str], key: bytes
    ) -> None:
        self.local_paths = local_paths
        self.unused = set(selection.patterns)
        self._selection = selection
        self._key = key
        self._hidden_ids = frozenset(filter(_is_distinctive, hidden_ids))
        self._shortest_id = min(map(len, self._hidden_ids), default=0)
        self._hashes: set[str] = set()
        self._hashes_seen: set[str] = set()
        self._pseudonyms: dict[str, set[str]] = defaultdict(set)
        self._shared_pseudonyms: set[str] = set()
        names = {WITHHELD_TEXT, _CREDENTIAL, *(pattern.name for pattern in selection.patterns)}
        self._placeholder = re.compile(rf"\[(?:{'|'.join(map(re.escape, names))})(?:-[0-9a-f]+)?\]")

    @property
    def redacts(self) -> bool:
        return bool(self._selection.patterns or self._selection.redact_credentials)

    @property
    def is_idle(self) -> bool:
        return self.local_paths.are_kept and not (self.redacts or self._hidden_ids)

    def leaves_json(self, written: str) -> bool:
        """Whether it is plain, without parsing, that no string in this JSON text would change."""
        return not (self.redacts or self._hidden_ids or self.local_paths.may_be_in_json(written))

    def text(self, text: str) -> str:
        return self.redact(self.local_paths.remove(text))

    def field(self, name: str, text: str) -> str:
        """A field's name can say that its value is a credential."""
        cleaned = self.markdown(text) if name == "body" else self.text(text)
        if self._selection.redact_credentials and name:
            named, start = with_its_name(name, cleaned)
            for span in reversed(find_spans(named, self._of_credentials)):
                if span.start >= start:
                    before, after = cleaned[: span.start - start], cleaned[span.end - start :]
                    cleaned = f"{before}[{_CREDENTIAL}]{after}"
        return cleaned

    def file_text(self, text: str) -> str:
        return self.redact(self.local_paths.remove_from_file(text))

    def markdown(self, text: str) -> str:
        return self.redact(self.local_paths.remove(text), is_markdown=True)

    def redact(self, text: str, *, is_markdown: bool = False) -> str:
        pieces, position = [], 0
        for span in self.spans(text):
            gap = " " if is_markdown and _would_link(text, span) else ""
            pieces += [text[position : span.start], f"[{self._label(span)}]{gap}"]
            position = span.end
        return "".join(pieces) + text[position:] if pieces else text

    def spans(self, text: str) -> list[Span]:
        if not (self.redacts or self._hidden_ids):
            return []
        spans = find_spans(text, self._find)
        done = [match.span() for match in self._placeholder.finditer(text)] if spans else ()
        inside = {position for start, end in done for position in range(start, end)}
        return [span for span in spans if not inside.issuperset(range(span.start, span.end))]

    def names_hidden(self, text: str) -> bool:
        return next(self._of_hidden_ids(text), None) is not None

    def learn(self, hashes: Collection[str]) -> bool:
        """Takes the hashes of originals. Says whether some text so far must be done again."""
        new = set(hashes) - self._hashes
        self._hashes |= new
        shared = {short for short, whole in self._pseudonyms.items() if len(whole) > 1}
        is_stale = not new.isdisjoint(self._hashes_seen) or shared != self._shared_pseudonyms
        self._shared_pseudonyms = shared
        return is_stale

    def _find(self, text: str) -> Iterator[Span]:
        for pattern in self._selection.patterns:
            yield from self._of_pattern(pattern, text)
        if self._selection.redact_credentials:
            yield from self._of_credentials(text)
        yield from self._of_hidden_ids(text)
        yield from self._of_hashes(text)

    def _of_credentials(self, text: str) -> Iterator[Span]:
        allowed = self._selection.allowed_credentials
        for span in credentials_in(text):
            if not (allowed and fingerprint(span.value) in allowed):
                yield span._replace(kind=_CREDENTIAL, value="")

    def _of_pattern(self, pattern: Pattern, text: str) -> Iterator[Span]:
        for match in (match for match in pattern.regex.finditer(text) if match[0]):
            self.unused.discard(pattern)
            value = match[0].casefold() if pattern.regex.flags & re.IGNORECASE else match[0]
            yield Span(*match.span(), pattern.name, value)

    def _of_hidden_ids(self, text: str) -> Iterator[Span]:
        """An id may be part of a longer word, as in methods_draft_<id>.md."""
        for word in _WORD.finditer(text) if self._hidden_ids else ():
            if word.end() - word.start() < self._shortest_id:
                continue
            joints = list(_JOINT.finditer(text, *word.span()))
            starts = [word.start(), *(joint.end() for joint in joints)]
            ends = [*(joint.start() for joint in joints), word.end()]
            for index, start in enumerate(starts):
                for end in ends[index : index + _MOST_JOINTS]:
                    if text[start:end] in self._hidden_ids:
                        yield Span(start, end, WITHHELD_TEXT, "")

    def _of_hashes(self, text: str) -> Iterator[Span]:
        for match in _HASH.finditer(text):
            self._hashes_seen.add(match[0].lower())
            if match[0].lower() in self._hashes:
                yield Span(*match.span(), WITHHELD_TEXT, "")

    def _label(self, span: Span) -> str:
        if not (self._key and span.value):
            return span.kind
        whole = hmac.digest(
            self._key, f"{span.kind}:{span.value}".encode(errors="replace"), "sha256"
        ).hex()
        short = f"{span.kind}-{whole[:_SHORT_PSEUDONYM]}"
        self._pseudonyms[short].add(whole[:_LONG_PSEUDONYM])
        # Two people must never share one.
        return (
            f"{span.kind}-{whole[:_LONG_PSEUDONYM]}" if short in self._shared_pseudonyms else short
        )


def _would_link(text: str, span: Span) -> bool:
    """In Markdown "[name](" starts a link, and "[name]:" defines one at the start of a line."""
    line = text[max(span.start - 80, 0) : span.start].rpartition("\n")[2]
    defines = text.startswith(":", span.end) and not line.strip(" \t>*+-.)0123456789")
    return defines or text.startswith("(", span.end)


def _is_distinctive(identifier: str) -> bool:
    """Taking "h1" or "results" out of every sentence would hide nothing, and garble much."""
    is_plain = identifier.isalpha() or identifier.replace(".", "").isdigit()
    return len(identifier) >= (16 if is_plain else 8)
