"""Removes the sandbox's absolute path and home folders from text."""

import re
from collections.abc import Iterable
from typing import Any

# Either slash, however many rounds of JSON or repr() have escaped it.
_SEP = r"(?:\\{0,4}/|\\{1,4})"
# An absolute path starts where no word or URL runs into it, or straight after an escaped line
# end, a terminal colour code or a compiler flag.
_START = r"(?=[/\\f]|[A-Za-z]:)(?:(?<![A-Za-z0-9_.~])|(?<=\\[nrt])|(?<=\dm)|(?<=\s-[A-Z]))"
_FILE_URL = r"(?:file://(?:/(?=[A-Za-z]:))?)?"
_SEGMENT = r"""[^\s/\\"'`<>|:*?()\[\]{},;]{1,255}"""
_USER = r"(?:[\w@+$-][\w.@+$-]{0,63}(?<!\.))"
_SPACED_USER = rf"{_USER}(?: {_USER}){{1,3}}(?={_SEP})"
_MOUNT = r"(?:export|usr|var|net|nfs|gpfs|lustre|cluster|mnt|System/Volumes/Data)"
_WINDOWS_DRIVE = r"(?:[A-Za-z]:|(?:/mnt|/cygdrive)?/[a-z])"
_HOME = "|".join(
    (
        rf"{_WINDOWS_DRIVE}{_SEP}(?i:Users){_SEP}(?:{_SPACED_USER}|{_USER})",
        rf"(?:{_SEP}{_MOUNT})?{_SEP}(?:Users|home[0-9s]?){_SEP}{_USER}",
        r"/root(?=/)",
    )
)
_KADY_SANDBOX = (
    rf"(?:{_HOME}|[A-Za-z]:|~)?(?:{_SEP}{_SEGMENT}){{0,16}}?"
    rf"{_SEP}projects{_SEP}{_SEGMENT}{_SEP}sandbox"
)
_END = r"(?![A-Za-z0-9_-]|\.[A-Za-z0-9])"


class LocalPaths:
    """A sandbox path becomes relative, and a home folder becomes `~`."""

    def __init__(self, sandbox_roots: Iterable[str], homes: Iterable[str] = ()) -> None:
        roots, own_homes = list(sandbox_roots), list(homes)
        sandbox = "|".join([*map(_any_slashes, roots), _KADY_SANDBOX])
        home = "|".join([*(_any_slashes(path) + _END for path in own_homes), _HOME])
        self._sandbox = re.compile(
            rf"(?:(?=~)|{_START}){_FILE_URL}(?:{sandbox}){_END}(?P<inside>{_SEP}(?=[^\s\"'`)]))?"
        )
        self._home = re.compile(rf"{_START}{_FILE_URL}(?:{home})")
        # Searching for a word is many times quicker than running the patterns.
        self._sandbox_hints = {"sandbox", *(root.rpartition("/")[2] for root in roots)}
        self._home_hints = {"sers", "SERS", "home", "/root"}
        self._home_hints.update(path.rpartition("/")[2] for path in own_homes)

    def remove(self, text: str) -> str:
        if "/" not in text and "\\" not in text:
            return text
        if any(hint in text for hint in self._sandbox_hints):
            text = self._sandbox.sub(lambda match: "" if match["inside"] else ".", text)
        if any(hint in text for hint in self._home_hints):
            text = self._home.sub("~", text)
        return text

    def remove_from_json(self, value: Any) -> Any:
        if isinstance(value, str):
            return self.remove(value)
        if isinstance(value, list):
            return [self.remove_from_json(item) for item in value]
        if not isinstance(value, dict):
            return value
        cleaned: dict[str, Any] = {}
        for name, item in value.items():
            new_name = self.remove(name)
            # Two people's paths can become one key, and neither value may be lost.
            while new_name in cleaned:
                new_name += "'"
            cleaned[new_name] = self.remove_from_json(item)
        return cleaned


def _any_slashes(path: str) -> str:
    return _SEP.join(map(re.escape, path.split("/")))
