"""Starts a Chromium, Chrome or Edge."""

import os
import shutil

from playwright.async_api import Browser, Error, Playwright

from labsite.outputs.pdf.browsers import (
    BROWSER_VARIABLE,
    ChosenBrowserError,
    NoBrowserError,
    chosen_browser,
    installed_browsers,
)

_ARGUMENTS = (
    "--font-render-hinting=none",  # Hinting makes spacing depend on the machine's font settings.
    "--lang=en-US",
    "--host-resolver-rules=MAP * ~NOTFOUND",
)
# The locale decides which font has a Han character, and so the bytes of a PDF.
_ENVIRONMENT = {"LANG": "C.UTF-8", "LC_ALL": "C.UTF-8", "LANGUAGE": "en_US", "FC_LANG": "en"}


async def launch(playwright: Playwright, setting: str = "") -> tuple[Browser, str | None]:
    """Start the first browser that works, and give its path. A chosen one has no fallback."""
    if chosen := chosen_browser(setting):
        try:
            program = shutil.which(chosen) or chosen
            return await start(playwright, program), program
        except Error as error:
            raise ChosenBrowserError(
                f"the browser {chosen} did not start. Correct {BROWSER_VARIABLE} or the"
                ' "chromium" setting, or remove it and run `labsite setup`.'
            ) from error
    broken = ""
    # Given no path, Playwright starts its headless shell. It may have only its full browser.
    own = filter(os.path.exists, [playwright.chromium.executable_path])
    for executable in (*installed_browsers(), None, *own):
        try:
            return await start(playwright, executable), executable
        except Error:
            broken = broken or (executable and f" ({executable} did not start)") or ""
    raise NoBrowserError(
        f"no working Chromium, Chrome or Edge was found{broken}. Run `labsite setup` to get one."
    )


async def start(playwright: Playwright, executable: str | None) -> Browser:
    # Left to Playwright, Ctrl-C would close the browser under a call that is still waiting.
    return await playwright.chromium.launch(
        executable_path=executable,
        args=_ARGUMENTS,
        env={**os.environ, **_ENVIRONMENT},
        timeout=60_000,
        handle_sigint=False,
    )
