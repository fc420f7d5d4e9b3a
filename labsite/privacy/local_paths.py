"""Removes the sandbox's absolute path and home folders from text.

Homes that are known, from the chats or from this machine, go wherever they stand. Other paths are
recognised by their shape, but never inside a web address, where `/home/page` names no one.
"""

import json
import re
from collections.abc import Iterable

_HOME_FOLDERS = r"(?:Users|users|homes?\d{0,3})"
# Either slash, however many rounds of JSON or repr() have escaped it.
_SEP = r"(?:\\{0,4}/|\\{1,4})"
_CJK = r"\u2e80-\ud7af"
# An absolute path starts where no word or other path runs into it, or straight after an escaped
# line end, a terminal colour code, a compiler flag, an emphasis mark or text without spaces.
_START = (
    r"(?=[/\\~]|[A-Za-z]+:)(?:(?<![\w.~)}#-])"
    rf"|(?<=\\[nrt])|(?<=\dm)|(?<=\s-[A-Z])|(?<=_)(?<![^\W_]_)|(?<=[{_CJK}]))"
)
_FILE_URL = r"(?:(?:file|vscode|sftp|ssh)://[\w.@-]{0,64}(?:/(?=[A-Za-z]:))?)?"
_WEB_ADDRESS = r"""(?P<web>(?:https?|ftp)://[^\s"'`<>)\]]+)"""
_END = r"(?![A-Za-z0-9_-]|\.[A-Za-z0-9])"
_SEGMENT = r"""[^\s/\\"'`<>|:*?()\[\]{},;]{1,255}"""
_USER = r"\w[\w.@+$-]{0,63}(?<![._])"
_SPACED_USER = rf"{_USER}(?: {_USER}){{1,3}}(?={_SEP})|[A-Z]\w{{1,30}} [A-Z]\w{{1,30}}"
_DRIVE = r"(?:[A-Za-z]:|(?:/mnt|/cygdrive)?/[a-z])"
_WINDOWS_HOME = rf"{_DRIVE}{_SEP}(?i:Users){_SEP}(?:{_SPACED_USER}|{_USER})"
# Clusters add a level, as in /home/users/name and /homes/n/name.
_LEVEL = rf"(?:{_SEP}(?:users|[a-z])(?={_SEP}))?"
_OWNER = rf"(?!/users/\d+\b){_SEP}{_HOME_FOLDERS}{_LEVEL}{_SEP}{_USER}{_END}"
_MOUNT = rf"/Volumes/[^/\n]{{1,40}}|(?:{_SEP}(?!(?:api|v\d){_SEP}){_SEGMENT}){{1,3}}?"
_HOME_WITH_MORE = rf"{_WINDOWS_HOME}|(?:{_MOUNT})?{_OWNER}(?={_SEP})|/root(?=/\.)"
# In a data file these are as likely a page of a web site, or a group in an HDF5 file.
_BARE_HOME = rf"(?!/users/){_OWNER}|/root(?=/)"
_KADY_SANDBOX = (
    rf"(?:{_WINDOWS_HOME}|[A-Za-z]:|~)?(?:{_SEP}{_SEGMENT}){{0,16}}?"
    rf"{_SEP}projects{_SEP}{_SEGMENT}{_SEP}sandbox"
)
_HOME_OF_A_ROOT = re.compile(rf"(?:[A-Za-z]:)?(?:/[^/]+)*?/{_HOME_FOLDERS}(?:/users|/[a-z])?/[^/]+")


class LocalPaths:
    """A sandbox path becomes relative, and a home folder becomes `~`."""

    def __init__(
        self, sandbox_roots: Iterable[str], homes: Iterable[str] = (), *, are_kept: bool = False
    ) -> None:
        self.are_kept = are_kept
        roots = list(sandbox_roots)
        around_roots = (found[0] for found in map(_HOME_OF_A_ROOT.match, roots) if found)
        homes = list(dict.fromkeys([*homes, *around_roots]))
        self._known = [*roots, *homes]
        inside = rf"""{_END}(?P<inside>{_SEP}(?=[^\s"'`)]))?"""
        sandbox = "|".join([*map(_any_slashes, roots), _KADY_SANDBOX])
        self._sandbox = re.compile(rf"{_WEB_ADDRESS}|{_START}{_FILE_URL}(?:{sandbox}){inside}")
        self._known_homes = [re.compile(_FILE_URL + _any_slashes(home) + _END) for home in homes]
        self._homes_in_files = re.compile(
            rf"{_WEB_ADDRESS}|{_START}{_FILE_URL}(?:{_HOME_WITH_MORE})"
        )
        self._homes = re.compile(
            f"{self._homes_in_files.pattern}|{_START}{_FILE_URL}(?:{_BARE_HOME})"
        )
        # Searching for a word is many times quicker than running the patterns.
        self._hints = {"sandbox", "sers", "SERS", "home", "/root"}
        self._hints.update(path.rpartition("/")[2] for path in self._known)
        # JSON can hide a plain character only in these escapes, and any other in some escape.
        are_plain = all(json.dumps(hint) == f'"{hint}"' for hint in self._hints)
        self._json_hints = self._hints | ({"\\/", "\\u00"} if are_plain else {"\\"})

    def may_be_in_json(self, written: str) -> bool:
        """If not, `remove` changes none of the strings in this JSON text."""
        has_slash = "/" in written or "\\" in written
        return has_slash and any(hint in written for hint in self._json_hints)

    def remove(self, text: str) -> str:
        return self._remove(text, self._homes)

    def remove_from_file(self, text: str) -> str:
        return self._remove(text, self._homes_in_files)

    def are_known_in(self, data: bytes) -> bool:
        spellings = (spelt for path in self._known for spelt in (path, path.replace("/", "\\")))
        return any(spelling.encode(errors="replace") in data for spelling in spellings)

    def _remove(self, text: str, homes: re.Pattern[str]) -> str:
        has_slash = "/" in text or "\\" in text
        if self.are_kept or not has_slash or not any(hint in text for hint in self._hints):
            return text
        text = self._sandbox.sub(lambda m: m["web"] or ("" if m["inside"] else "."), text)
        text = homes.sub(lambda match: match["web"] or "~", text)
        for home in self._known_homes:
            text = home.sub("~", text)
        return text


def _any_slashes(path: str) -> str:
    return _SEP.join(map(re.escape, path.split("/")))
