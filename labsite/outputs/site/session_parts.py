"""A session's share of a site: its pages and bundles, and what it adds to the site's indexes."""

import json
from array import array
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain

from markupsafe import Markup

from labsite.model.problems import Problem, Severity
from labsite.model.text import file_size
from labsite.outputs.bundles.archive import write_zip
from labsite.outputs.bundles.json_export import json_export
from labsite.outputs.bundles.markdown import markdown_export
from labsite.outputs.figures import Figures
from labsite.outputs.folder import Folder
from labsite.outputs.site.filter_index import write_words
from labsite.outputs.site.filter_words import filter_words
from labsite.outputs.site.pages import Page, Press
from labsite.outputs.site.search_hits import Findable, findable_records
from labsite.outputs.site.session_pages import session_pages
from labsite.outputs.store import Draft, Part
from labsite.privacy.publication import Publication, PublishedFile
from labsite.render import urls
from labsite.render.view import Bodies
from labsite.search.terms import Analysis

_SUMMARIES, _WORDS, _HITS, _ANALYSES, _COUNTS = "summaries", "words", "hits", "analyses", "counts"
_APART = "\0"  # No text that is shown has it.


@dataclass(frozen=True, slots=True)
class Surrounded:
    """A session, with as much of the others as its pages show."""

    publication: Publication
    index: int


def make_session(
    draft: Draft, own: Surrounded, figures: Figures, size_limit: int, has_pdf: bool
) -> None:
    def in_site(file: PublishedFile) -> str:
        return urls.ROOT_FROM_SESSION + urls.as_url(urls.artifact_path(file))

    session = own.publication.sessions[own.index]
    alone = own.publication.only(session)
    bodies: Bodies = {}
    paths = {kind: urls.export_path(session.id, kind) for kind in ("md", "json", "zip")}
    draft.write(paths["md"], markdown_export(alone, in_site).encode())
    draft.write(paths["json"], json_export(alone).encode())
    draft.problems += write_zip(alone, figures, draft.place(paths["zip"]), bodies)
    exports = {k: p for k, p in paths.items() if fits(draft, p, size_limit, draft.problems)}
    exports |= {"pdf": urls.export_path(session.id, "pdf")} if has_pdf else {}
    press = Press(own.publication, figures.pictures, bodies)
    view = press.view(urls.session_page(session.id), {session.id})
    pages = list(session_pages(press, own.index, view, exports))
    for number, page in enumerate(pages):
        draft.beside.write(f"page-{number}", page.render().encode())
    draft.problems += view.problems
    found = list(findable_records(session, own.publication))
    texts = {
        _SUMMARIES: map(press.summary, session.cards),
        _WORDS: (filter_words(card, press) for card in session.cards),
        _HITS: (record.hit for record in found),
        _ANALYSES: (text for r in found for text in (r.analysis.term_lines, r.analysis.part_lines)),
    }
    for name, items in texts.items():
        draft.beside.write(name, "".join([str(item) + _APART for item in items]).encode())
    draft.beside.write(_COUNTS, b"".join([record.analysis.counts.tobytes() for record in found]))
    about = [(r.digest, r.age, r.facets, len(r.analysis.counts), r.analysis.length) for r in found]
    draft.beside.write("records", json.dumps(about).encode())
    draft.facts = {"exports": exports, "pages": [(p.path, p.title, p.description) for p in pages]}


def fits(site: Folder, path: str, size_limit: int, problems: list[Problem]) -> bool:
    """Takes out a file that does not. Hosts refuse a whole site for one that is too large."""
    size = (site.root / path).stat().st_size
    if is_too_large := 0 < size_limit < size:
        (site.root / path).unlink()
        cause = f"at {file_size(size)} it is over max_file_size, and is left out"
        problems.append(
            Problem(path, None, cause, "`labsite export` makes it at any size.", Severity.CAUTION)
        )
    return not is_too_large


def pages_in(part: Part) -> Iterator[Page]:
    for number, (path, title, description) in enumerate(part.facts["pages"]):
        yield Page(path, title, partial(_text, part, f"page-{number}"), description)


def summaries_in(part: Part) -> list[Markup]:
    return list(map(Markup, _texts(part, _SUMMARIES)))


def analyses_in(part: Part) -> dict[str, Analysis]:
    """By their records' digests."""
    return {record.digest: record.analysis for record in _findable(part, with_hits=False)}


def write_search(parts: Sequence[Part], site: Folder) -> tuple[str, dict[str, str]]:
    """Gives the name of the index, and the digests of the files."""
    from labsite.outputs.site.search_index import write_search_index  # NumPy is slow to load.

    name = write_search_index(chain.from_iterable(map(_findable, parts)), site)
    return name, site.digests


def write_filter_words(
    parts: Sequence[Part], timeline: Sequence[int], site: Folder
) -> tuple[str, dict[str, str]]:
    """The same. `timeline` has each card's place among those of all parts."""
    words = [own for part in parts for own in _texts(part, _WORDS)]
    return write_words([words[place] for place in timeline], site), site.digests


def _findable(part: Part, with_hits: bool = True) -> Iterator[Findable]:
    about, counts = json.loads(part.read("records")), array("I", part.read(_COUNTS))
    hits = _texts(part, _HITS) if with_hits else [""] * len(about)
    texts, start = iter(_texts(part, _ANALYSES)), 0
    for (digest, age, facets, terms, length), hit in zip(about, hits, strict=True):
        analysis = Analysis(next(texts), counts[start : start + terms], length, next(texts))
        yield Findable(digest, tuple(age), facets, analysis, hit)
        start += terms


def _texts(part: Part, name: str) -> list[str]:
    return _text(part, name).split(_APART)[:-1]


def _text(part: Part, name: str) -> str:
    return part.read(name).decode()
