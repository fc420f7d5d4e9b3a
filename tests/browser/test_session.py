"""Lanes, following links, and copying."""

from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect
from support.notebooks import entry
from support.outputs import record
from support.pages import (
    FIRST,
    card_titled,
    chip,
    clipboard,
    expect_arrival,
    expect_titles,
    watch_flashes,
)
from support.showcase import SCRIPT


def lane(page, name):
    return page.locator(".lane > summary", has_text=name)


def test_lanes_have_counts_fold_and_stay_in_the_url(visit):
    page = visit(FIRST)
    in_time_order = page.locator(".card h3").all_inner_texts()
    page.get_by_label("Timeline").press("ArrowRight")
    expect(page).to_have_url(f"{page.base}{FIRST}?view=agents")
    page.reload()
    expected = ["Kady (lead) 7 entries", "statistician 1 entry", "You 1 entry"]
    expect(page.locator(".lane > summary:visible")).to_have_text(expected)
    colours = "lanes => lanes.map(lane => getComputedStyle(lane).borderLeftColor)"
    assert len(set(page.eval_on_selector_all(".lane > summary", colours))) == 3
    lane(page, "Kady").press("Enter")
    expect_titles(page, "No rise over 60", "Note")
    chip(page, "Observation").click()
    expect(lane(page, "Kady")).to_contain_text("3 of 7 entries")
    expect(page).to_have_url(f"{page.base}{FIRST}?view=agents&type=observation")
    chip(page, "Observation").click()
    page.get_by_label("Timeline").click()
    expect_titles(page, *in_time_order)


def test_a_link_reaches_a_card_that_a_filter_and_a_closed_lane_hide(visit):
    page = watch_flashes(visit(FIRST + "?view=agents&type=hypothesis"))
    link = card_titled(page, "Treatment").get_by_role("link", name="No rise over 60")
    for _ in range(2):  # The second time, the URL already names the card.
        lane(page, "statistician").click()
        page.evaluate("window.flashed = null")
        link.click()
        expect_arrival(card_titled(page, "No rise over 60"))
    expect_titles(page, "Treatment induces IL-6", "No rise over 60")
    assert "type=hypothesis" in page.url


def test_a_shared_url_reaches_its_card_or_folded_plan_despite_its_filter(visit, showcase):
    page = watch_flashes(visit("index.html"))
    anchor = record(showcase, "first", "reject")["url"].split("#")[1]
    page.goto(f"{FIRST}?type=method#{anchor}")
    expect_arrival(card_titled(page, "Reject Harmony"))
    revision = page.locator(".fold", has_text="revision 1")
    page.goto(f"{FIRST}?type=note#{revision.get_attribute('id')}")
    expect_arrival(revision)
    expect(revision.get_by_text("SHA-256 when frozen")).to_be_visible()


@pytest.fixture
def long_session(sandbox, build):
    rows = [entry(f"e{n}", at=n, body="Some words. " * (n * 137 % 700)) for n in range(200)]
    rows[99]["relatesTo"] = "e160"
    sandbox.session("s", *rows)
    return build()


def settled(page, name):
    """A card's title, once the cards around it have taken their heights."""
    page.evaluate(
        "async () => { for (let n = 0; n < 40; n++) await new Promise(requestAnimationFrame); }"
    )
    return page.get_by_role("heading", name=f"Title of {name}", exact=True)


@pytest.mark.parametrize("width", [1280, 375])
def test_links_and_back_land_true_in_a_long_session(visit, long_session, width):
    url = record(long_session, "s", "e99")["url"]
    page = visit(url, long_session, viewport={"width": width, "height": 720})
    assert 0 < settled(page, "e99").bounding_box()["y"] < 200
    page.locator(".card:target").get_by_role("link", name="Title of e160").click()
    assert 0 < settled(page, "e160").bounding_box()["y"] < 200
    page.mouse.wheel(0, 60)
    page.wait_for_function("history.state?.top < 50 && scrollY > 0")
    place = settled(page, "e160").bounding_box()["y"]
    page.goto("index.html")
    page.go_back()
    assert settled(page, "e160").bounding_box()["y"] == pytest.approx(place, abs=2)
    expect(page.locator(".outline [aria-current]")).to_have_count(1 if width > 375 else 0)


def test_links_lead_to_the_chat_and_back(visit):
    page = watch_flashes(visit(FIRST))
    card_titled(page, "Reject Harmony").get_by_role("link", name="View in chat").click()
    moment = page.locator(".call", has_text="Reject Harmony")
    expect_arrival(moment)
    page.get_by_text("head data/counts.csv").first.click()
    expect(page.get_by_text("IL6,12,340")).to_be_visible()
    moment.get_by_role("link", name="View in notebook").click()
    expect_arrival(card_titled(page, "Reject Harmony"))


@pytest.mark.parametrize("has_clipboard", [True, False])
def test_a_cards_link_and_its_code_are_copied(visit, showcase, has_clipboard):
    page = visit(FIRST + "?type=method")
    if not has_clipboard:
        page.evaluate("navigator.clipboard.writeText = undefined")
    card = card_titled(page, "Load counts")
    card.get_by_role("button", name="Copy link").press("Enter")
    assert clipboard(page) == page.base + record(showcase, "first", "load")["url"]
    card.get_by_role("button", name="Copy", exact=True).click()
    expect(page.locator(".toast")).to_have_text("Copied")
    assert clipboard(page) == SCRIPT.rstrip()
    card.get_by_role("link", name="Open as file").click()
    expect(page.locator("h1")).to_have_text("scripts/load.py")


def test_a_comment_cites_the_served_address_but_never_a_folder(visit, showcase, place):
    page = visit(FIRST)
    link = card_titled(page, "Load counts").get_by_role("link", name="Comment")
    (body,) = parse_qs(urlsplit(link.get_attribute("href")).query)["body"]
    cited = record(showcase, "first", "load")
    url = cited["url"].replace("#", f"?digest={cited['digest']}#")
    assert (url if place == "folder" else page.base + url) in body.split("\r\n")


def test_lanes_and_links_work_without_scripts(visit):
    page = visit(FIRST, java_script_enabled=False)
    expect(page.locator(".filters:visible, button:visible")).to_have_count(0)
    page.get_by_label("By agent").click()
    tops = [
        element.bounding_box()["y"]
        for element in (
            lane(page, "Kady"),
            card_titled(page, "What next"),
            lane(page, "statistician"),
            card_titled(page, "No rise over 60"),
            lane(page, "You"),
        )
    ]
    assert tops == sorted(tops)
    lane(page, "statistician").click()
    expect(card_titled(page, "No rise over 60")).to_be_hidden()
    card_titled(page, "Treatment").get_by_role("link", name="No rise over 60").click()
    expect(card_titled(page, "No rise over 60")).to_be_in_viewport()
    card_titled(page, "Load counts").get_by_role("link", name="RNA-seq").click()
    expect(page.locator(":target .mention")).to_have_text(["IL6 rises", "Load counts"])
