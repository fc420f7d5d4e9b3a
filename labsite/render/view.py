"""What a template may ask for: addresses, pictures, and rendered bodies and code."""

from collections.abc import Collection, Mapping
from pathlib import PurePosixPath

from markupsafe import Markup, escape

from labsite.markup.parser import parse
from labsite.model.problems import Problem, Severity
from labsite.model.records import Annotation, Entry, RecordKey, RecordKind
from labsite.model.text import displayable
from labsite.privacy.publication import Attachment, Card, Prose, PublishedFile, PublishedSession
from labsite.render import urls
from labsite.render.body import render_body
from labsite.render.code import highlighted
from labsite.render.limits import LimitError
from labsite.render.pictures import Picture
from labsite.render.templates import macros


class View:
    """One page or document. With no `site_root` it stands alone, and links only within itself."""

    def __init__(
        self, session_ids: Collection[str], pictures: Mapping[str, Picture], site_root: str | None
    ) -> None:
        self._session_ids = session_ids
        self._pictures = pictures
        self._site_root = site_root
        self.problems: list[Problem] = []
        self.pictured: set[str] = set()  # Files whose picture the current card's body shows.
        self._place: tuple[str, int | None] = ("", None)

    @property
    def standalone(self) -> bool:
        return self._site_root is None

    def record_href(self, key: RecordKey) -> str | None:
        if key.session_id in self._session_ids:
            return f"#{urls.record_anchor(key)}"
        return self.href(urls.session_page(key.session_id), urls.record_anchor(key))

    def file_href(self, file: PublishedFile) -> str | None:
        return self.href(urls.artifact_path(file))

    def download_name(self, file: PublishedFile) -> str | None:
        """The name to save a file under, where the site serves it under another."""
        name = PurePosixPath(file.name).name
        return None if PurePosixPath(urls.artifact_path(file)).name == name else name

    def href(self, path: str, anchor: str = "") -> str | None:
        if self._site_root is None:
            return None
        return self._site_root + urls.as_url(path) + (f"#{anchor}" if anchor else "")

    def picture(self, attachment: Attachment) -> Picture | None:
        return self._pictures.get(attachment.file.name) if attachment.file else None

    def picture_src(self, picture: Picture) -> str:
        return (self._site_root or "") + urls.as_url(picture.path)

    def figures(self, card: Card) -> list[Attachment]:
        """Those that the card's body, rendered just before, has not shown."""
        return [a for a in card.attachments if self.picture(a) and a.path not in self.pictured]

    def cover(self, session: PublishedSession) -> Picture | None:
        """A session's first figure that still stands."""
        standing = (card for card in session.cards if not card.superseded_by)
        pictures = (self.picture(a) for card in standing for a in card.attachments)
        return next(filter(None, pictures), None)

    def prose(self, prose: Prose, session_id: str, owner: Entry | Annotation) -> Markup:
        in_log = isinstance(owner, Entry) and owner.key.kind is RecordKind.ENTRY
        self._place = (session_id + (".jsonl" if in_log else ".annotations.json"), owner.line)
        self.pictured = set()
        document = parse(prose.text)
        if document.exceeded:
            self.report("the text", document.exceeded)
            return Markup(macros("body.html").plain(document.text))
        return render_body(document, prose.files, self)

    def code(self, source: str, language: str) -> Markup:
        source = displayable(source).rstrip("\n")
        try:
            html = highlighted(source, language)
        except LimitError as error:
            self.report("some code", str(error))
            html = escape(source)
        return Markup(macros("body.html").code(html, language))

    def report(self, what: str, reason: str) -> None:
        cause = f"{what} is shown as plain text because it {reason}"
        fix = "Nothing is lost; keep long material in a file and cite that."
        self.problems.append(Problem(*self._place, cause, fix, Severity.NOTICE))
