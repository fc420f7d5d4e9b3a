from dataclasses import replace
from urllib.parse import parse_qs, urlsplit

import pytest
from support.notebooks import entry

from labsite.model.presentation import Presentation
from labsite.render.review import comment_href
from labsite.render.urls import record_anchor

TITLE = "50% & {body} #1\r\nBcc: x@example.org"


def comment(sandbox, review_url, site_url=""):
    sandbox.session("s", entry("a", title=TITLE))
    presentation = Presentation(review_url=review_url, site_url=site_url)
    publication = replace(sandbox.publish(), presentation=presentation)
    href = comment_href(publication.cards[0], publication)
    return href.partition("?")[0], parse_qs(urlsplit(href).query), publication.cards[0]


@pytest.mark.parametrize(
    ("review_url", "address", "fields"),
    [
        ("mailto:a@example.org", "mailto:a@example.org", ["subject", "body"]),
        ("https://github.com/o/r/issues", "https://github.com/o/r/issues/new", ["title", "body"]),
        ("https://github.com/o/r/", "https://github.com/o/r/issues/new", ["title", "body"]),
        (
            "https://git.example.org/o/r/-/issues/new",
            "https://git.example.org/o/r/-/issues/new",
            ["issue[title]", "issue[description]"],
        ),
        ("https://example.org/new?s={title}&d={body}", "https://example.org/new", ["s", "d"]),
    ],
)
def test_each_service_gets_the_citation_in_its_own_fields(sandbox, review_url, address, fields):
    found, query, card = comment(sandbox, review_url, "https://example.org/lab")
    assert (found, list(query)) == (address, fields)
    (title,), (body,) = query.values()
    assert title == "Comment on “50% & {body} #1 Bcc: x@example.org”"
    cited = f"sessions/s/index.html?digest={card.entry.digest}#{record_anchor(card.key)}"
    assert f"https://example.org/lab/{cited}" in body.splitlines()


def test_the_owners_own_fields_are_kept(sandbox):
    _, query, _ = comment(sandbox, "mailto:a@example.org?cc=b@example.org&subject=[Lab]")
    assert query["cc"] == ["b@example.org"]
    assert [subject[:16] for subject in query["subject"]] == ["[Lab] Comment on"]
