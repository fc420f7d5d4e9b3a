"""A browser tab that prints one document after another, and can reach nothing but their files."""

import base64
import mimetypes
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any, Self
from urllib.parse import unquote

from playwright.async_api import Browser, CDPSession, Error, Page

from labsite.render.assets import ASSET_FOLDER
from labsite.render.documents import PRINT_ORIGIN
from labsite.render.templates import THEME_FOLDER

# Not left to the system's table: Windows registries get these wrong.
_CONTENT_TYPES = {"": "text/html; charset=utf-8", "css": "text/css", "svg": "image/svg+xml"}
_MOST_HTML = 2_000_000  # Characters. A tab is slow to free the documents that it has shown.

Fetch = Callable[[str], bytes | None]


class Tab:
    """Keeping its fonts loaded and its process warm halves the browser's work."""

    def __init__(self, page: Page, session: CDPSession) -> None:
        self._page, self._session = page, session
        self._html, self._shown = "", 0
        self._fetch: Fetch = lambda path: None

    @classmethod
    async def open(cls, browser: Browser) -> Self:
        page = await browser.new_page(locale="en-US", timezone_id="UTC")
        # Playwright's own routing would switch the browser's cache off.
        session = await page.context.new_cdp_session(page)
        tab = cls(page, session)
        session.on("Fetch.requestPaused", tab._answer)
        await session.send("Fetch.enable")
        await page.emulate_media(media="print")
        return tab

    @property
    def is_worn(self) -> bool:
        return self._shown > _MOST_HTML

    async def print(self, html: str, fetch: Fetch) -> bytes:
        self._html, self._fetch = html, fetch
        self._shown += len(html)
        await self._page.goto(PRINT_ORIGIN, timeout=0)
        await self._page.evaluate(_fitting_script())
        return await self._page.pdf(prefer_css_page_size=True, print_background=True, tagged=True)

    async def close(self) -> None:
        await self._page.close()

    async def _answer(self, event: dict[str, Any]) -> None:
        path = unquote(event["request"]["url"].removeprefix(PRINT_ORIGIN))
        body = self._fetch(path) if path else self._html.encode()
        if body is None:
            command, answer = "Fetch.failRequest", {"errorReason": "Failed"}
        else:
            command, answer = "Fetch.fulfillRequest", _response(path, body)
        with suppress(Error):  # If the browser is gone, the call that waits for it says so.
            await self._session.send(command, {"requestId": event["requestId"], **answer})


def _response(path: str, body: bytes) -> dict[str, Any]:
    # A drawing's text can change between two prints, when a character is spelled out.
    is_constant = path.startswith(f"{ASSET_FOLDER}/")
    headers = {
        "Content-Type": _content_type(path),
        "Content-Security-Policy": "script-src 'none'",
        "Cache-Control": "max-age=86400" if is_constant else "no-store",
    }
    return {
        "responseCode": 200,
        "responseHeaders": [{"name": name, "value": value} for name, value in headers.items()],
        "body": base64.b64encode(body).decode(),
    }


def _content_type(path: str) -> str:
    known = _CONTENT_TYPES.get(path.rpartition(".")[2].lower())
    return known or mimetypes.guess_type(path)[0] or "application/octet-stream"


@cache
def _fitting_script() -> str:
    return (THEME_FOLDER / "print" / "fit.js").read_text("utf-8")
