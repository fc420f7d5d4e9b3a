import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from support.notebooks import entry
from support.outputs import manifest


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *arguments):
        pass


@pytest.fixture
def serve():
    servers = []

    def start(folder):
        servers.append(
            ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory=folder))
        )
        threading.Thread(target=servers[-1].serve_forever, daemon=True).start()
        return f"http://127.0.0.1:{servers[-1].server_port}/"

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()


@pytest.mark.parametrize("place", ["root", "sub-path", "folder"])
def test_the_site_works_anywhere_and_asks_nobody_else(sample_site, serve, browser, place):
    base = {
        "root": lambda: serve(sample_site),
        "sub-path": lambda: serve(sample_site.parent) + "site/",
        "folder": lambda: sample_site.as_uri() + "/",
    }[place]()
    page = browser.new_page()
    complaints, requests = [], []
    page.on("console", lambda message: complaints.append(message.text))
    page.on("pageerror", complaints.append)
    page.on("requestfailed", lambda request: complaints.append(request.url))
    page.on("request", lambda request: requests.append(request.url))

    page.goto(base + "index.html", wait_until="networkidle")
    page.get_by_role("link", name="Males are larger than females").click()
    page.wait_for_load_state("networkidle")
    page.locator(".card:target").get_by_role("link", name="all 12 comparisons").click()
    figure = page.locator(".card:target img")
    figure.scroll_into_view_if_needed()
    assert figure.evaluate("image => image.decode().then(() => image.naturalWidth)") > 0
    page.locator(".card:target").get_by_role("link", name="Add sex to the bill").click()
    page.wait_for_load_state("networkidle")
    assert page.locator("h1").inner_text() == "Bills revisited, and what holds"
    assert complaints == []
    assert [url for url in requests if not url.startswith(base)] == []


def test_no_page_scrolls_sideways_on_a_phone(sample_site, browser):
    page = browser.new_page(viewport={"width": 375, "height": 700})
    for url in ["index.html", *(session["url"] for session in manifest(sample_site)["sessions"])]:
        page.goto((sample_site / url).as_uri())
        assert page.evaluate("document.documentElement.scrollWidth") == 375


@pytest.mark.parametrize("scripts", [True, False])
def test_colours_follow_the_system(sample_site, browser, scripts):
    def shade(scheme):
        page = browser.new_page(color_scheme=scheme, java_script_enabled=scripts)
        page.goto((sample_site / "index.html").as_uri())
        colour = page.evaluate("getComputedStyle(document.body).backgroundColor")
        return int(colour.removeprefix("rgb(").split(",")[0])

    assert shade("dark") < 60 < 200 < shade("light")


def test_script_in_an_artifact_never_runs(sandbox, build, serve, browser):
    script = "<script>localStorage.ran = 1</script>"
    sandbox.file("a.html", script)
    sandbox.file("a.svg", f'<svg xmlns="http://www.w3.org/2000/svg">{script}</svg>')
    sandbox.session("s", entry("a", artifacts=["a.html", "a.svg"], body=script))
    page = browser.new_page()
    page.goto(serve(build()) + "sessions/s/index.html")
    addresses = page.eval_on_selector_all(".chip a, .figures a", "links => links.map(a => a.href)")
    assert len(addresses) == 3
    for address in addresses:
        page.goto(address)
        assert page.evaluate("localStorage.ran") is None
