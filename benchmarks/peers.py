"""Other site generators, and a notebook as the Markdown pages that they read."""

import re
import shutil
import sys
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from subprocess import check_output
from typing import NamedTuple

from notebooks import read_sessions
from timing import Run, remove, timed


class Peer(NamedTuple):
    name: str
    commands: list[list[str]]

    def build_cold(self, project: Path) -> Run:
        remove(project / "site", project / ".cache", project / "resources")
        runs = [timed(command, project) for command in self.commands]
        return Run(sum(run.seconds for run in runs), max(run.memory for run in runs))


BASELINE = Peer("MkDocs + Material", [[sys.executable, "-m", "mkdocs", "build"]])
HUGO = Peer("Hugo + Pagefind", [["hugo", "build"], ["pagefind", "--site", "site"]])
ZENSICAL = Peer("Zensical", [["zensical", "build"]])
_VERSION_ARGUMENTS = {"hugo": "version", "pagefind": "--version", "zensical": "--version"}


def installed_peers() -> list[Peer]:
    others = (HUGO, ZENSICAL)
    return [BASELINE, *(p for p in others if all(shutil.which(c[0]) for c in p.commands))]


def peer_versions() -> dict[str, str]:
    found = {name: version(name) for name in ("mkdocs", "mkdocs-material")}
    for name in filter(shutil.which, _VERSION_ARGUMENTS):
        said = check_output([name, _VERSION_ARGUMENTS[name]], text=True)
        found[name] = re.findall(r"\d+\.\d+\.\d+", said)[0]
    return found


def write_peer_project(sandbox: Path, project: Path) -> None:
    shutil.copytree(Path(__file__).parent / "peer_project", project)
    (docs := project / "docs").mkdir()
    sessions = read_sessions(sandbox)
    for name, rows in sessions.items():
        page = "\n\n".join([f"---\ntitle: {name}\n---", f"# {name}", *map(_section, rows)])
        (docs / f"{name}.md").write_text(page + "\n", "utf-8")
    listed = "".join(f"- [{name}]({name}.md)\n" for name in sessions)
    # To Hugo, an index.md would make every other page a mere attachment.
    (docs / "README.md").write_text(f"# Notebook\n\n{listed}", "utf-8")


def _section(row: dict) -> str:
    time = datetime.fromtimestamp(row["timestamp"] / 1000, UTC)
    facts = [row["type"], row["role"], f"{time:%d %b %Y %H:%M}", *row["tags"]]
    blocks = [f"## {row['title']} {{#{row['id']}}}", " · ".join(facts), row["body"]]
    if code := row.get("code"):
        blocks.append(f"```{code['lang']}\n{code['source']}\n```")
    if target := row.get("relatesTo"):
        blocks.append(f"[{row['stance']}](#{target})")
    for link in row.get("evidence", ()):
        blocks.append(f"[{link['rationale']}]({link['sessionId']}.md#{link['entryId']})")
    return "\n\n".join(blocks)
