"""Chromium alone, printing each HTML file of a folder in turn, with no PDF/A and no checks.

`python plain_printing.py FOLDER new-tabs|one-tab [PROGRAM]`
"""

import sys
from pathlib import Path

from playwright.sync_api import sync_playwright


def main(folder: str, tabs: str, program: str | None = None) -> None:
    with sync_playwright() as playwright:
        context = playwright.chromium.launch(executable_path=program).new_context()
        for path in sorted(Path(folder).glob("*.html")):
            page = context.pages[0] if context.pages else context.new_page()
            page.goto(path.as_uri(), timeout=0)
            target = path.with_suffix(".pdf")
            page.pdf(path=target, prefer_css_page_size=True, print_background=True, tagged=True)
            if tabs == "new-tabs":
                page.close()


if __name__ == "__main__":
    main(*sys.argv[1:])
