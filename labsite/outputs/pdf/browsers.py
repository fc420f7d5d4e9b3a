"""Finds an installed Chromium, Chrome or Edge, without starting it."""

import os
import shutil
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from labsite.errors import LabsiteError

BROWSER_VARIABLE = "LABSITE_CHROMIUM"

# Headless shells come first: they print about three times as fast.
_COMMANDS = (
    "chromium-headless-shell",
    "chrome-headless-shell",
    "chromium",
    "chromium-browser",
    "google-chrome-stable",
    "google-chrome",
    "chrome",
    "microsoft-edge",
    "msedge",
)
_MAC_APPLICATIONS = ("Google Chrome", "Chromium", "Microsoft Edge")
_WINDOWS_FOLDERS = ("PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA")
_WINDOWS_PROGRAMS = (
    "Google/Chrome/Application/chrome.exe",
    "Chromium/Application/chrome.exe",
    "Microsoft/Edge/Application/msedge.exe",
)


class NoBrowserError(LabsiteError):
    pass


class ChosenBrowserError(NoBrowserError):
    """The browser that the user named is at fault, so installing another would not help."""


def chosen_browser(setting: str) -> str:
    return os.environ.get(BROWSER_VARIABLE) or setting


def installed_browsers() -> Iterator[str]:
    yield from filter(None, map(shutil.which, _COMMANDS))
    places = [
        Path(os.path.expanduser(folder), f"{name}.app", "Contents", "MacOS", name)  # noqa: PTH111
        for name in _MAC_APPLICATIONS
        for folder in ("/Applications", "~/Applications")
    ]
    places += [
        Path(folder, program)
        for program in _WINDOWS_PROGRAMS
        for variable in _WINDOWS_FOLDERS
        if (folder := os.environ.get(variable))
    ]
    yield from (str(place) for place in places if os.access(place, os.X_OK))


def browser_files(setting: str) -> list[tuple[str, int, int]]:
    """The path, size and date of each program that might print. An update changes them."""
    chosen, found = chosen_browser(setting), []
    for program in [shutil.which(chosen) or chosen] if chosen else installed_browsers():
        facts = (0, 0)
        with suppress(OSError):
            status = Path(program).stat()
            facts = status.st_size, status.st_mtime_ns
        found.append((program, *facts))
    return found
