"""Prints documents in one headless browser, which can reach nothing but their own files."""

import mimetypes
from collections.abc import Callable
from contextlib import suppress
from typing import Self
from urllib.parse import unquote

from playwright.sync_api import Error, Route, sync_playwright

from labsite.errors import LabsiteError
from labsite.outputs.pdf.chromium import NoBrowserError, launch

# A reserved name that never resolves. Every request is answered, or refused, right here.
_ORIGIN = "http://labsite.invalid/"
_LOAD_TIMEOUT_MS = 600_000
# Not left to the system's table: Windows registries get these wrong.
_CONTENT_TYPES = {"": "text/html; charset=utf-8", "css": "text/css", "svg": "image/svg+xml"}

Fetch = Callable[[str], bytes | None]


class PrintError(LabsiteError):
    pass


class Printer:
    def __init__(self, browser_setting: str = "") -> None:
        self._setting = browser_setting

    def __enter__(self) -> Self:
        try:
            self._playwright = sync_playwright().start()
        except (Error, OSError) as error:
            raise NoBrowserError(
                f"Playwright did not start ({error}). Reinstall labsite, then run `labsite setup`."
            ) from error
        try:
            self._browser, self.browser_name = launch(self._playwright, self._setting)
        except NoBrowserError:
            self._playwright.stop()
            raise
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        # After Ctrl-C the driver is gone, with its browser, and a call to it would never return.
        if kind is not KeyboardInterrupt:
            with suppress(Error):
                self._browser.close()
            self._playwright.stop()

    def print(self, html: str, fetch: Fetch) -> bytes:
        """`fetch` gives the file at a path relative to the document, if there is one."""

        def answer(route: Route) -> None:
            path = unquote(route.request.url.removeprefix(_ORIGIN))
            body = fetch(path) if path else html.encode()
            if body is None:
                route.abort()
            else:
                route.fulfill(body=body, content_type=_content_type(path))

        try:
            if not self._browser.is_connected():
                self._browser, _ = launch(self._playwright, self._setting)
            # A new page each time keeps the numbering inside a PDF the same from run to run.
            with self._browser.new_context(java_script_enabled=False) as context:
                page = context.new_page()
                page.route("**/*", answer)
                page.emulate_media(media="print")
                page.goto(_ORIGIN, timeout=_LOAD_TIMEOUT_MS)
                return page.pdf(
                    prefer_css_page_size=True, print_background=True, outline=True, tagged=True
                )
        except Error as error:
            raise PrintError(f"the browser failed: {error.message.splitlines()[0]}") from error


def _content_type(path: str) -> str:
    known = _CONTENT_TYPES.get(path.rpartition(".")[2].lower())
    return known or mimetypes.guess_type(path)[0] or "application/octet-stream"
