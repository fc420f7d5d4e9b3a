"""Labbooks to publish: written as the original tool leaves them, or copied from the sample."""

import json
import shutil

from support.notebooks import PROJECT
from support.outputs import manifest, soup

SAMPLE = PROJECT / "sample_sandbox" / "experiments" / "sexing-in-the-field"
TARGET = {"metric": "F1", "threshold": 0.9}


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    text = content if isinstance(content, str) else json.dumps(content)
    path.write_text(text, "utf-8", newline="")


def edit(path, old, new):
    text = path.read_text("utf-8")
    assert old in text
    write(path, text.replace(old, new))


def locked_labbook(folder):
    """Five cards: refuted, partial with a wrong number, refuted, verified and parked."""
    return shutil.copytree(SAMPLE, folder)


def write_labbook(folder, hypothesis="It works.", target=TARGET, day=1, notes=""):
    write(
        folder / "labbook" / "config.md",
        f"# Labbook config\n\n_Locked at: 2026-03-{day:02}T09:00:00+00:00_\n\n"
        f"## Global hypothesis\n\n{hypothesis}\n\n"
        f"## target_score\n\n```json\n{json.dumps(target)}\n```\n\n{notes}",
    )
    return folder


def write_card(folder, number, metrics=None, bars=("[ ] F1 >= 0.9",), verdict=None, **words):
    """With `metrics`, it has a run of its own. With a `verdict`, it was verified."""
    name, plan = f"E{number:04}", words.get("plan", f"P{number}")
    status = {"supported": "verified", "refuted": "refuted"}.get(verdict, "open")
    narrative = "".join(f"  {line}\n" for line in words.get("finding", "").splitlines())
    boxes = "".join(f"- {bar}\n" for bar in bars)
    path = folder / "labbook" / "entries" / f"{name}.md"
    write(
        path,
        f"# {name} — {words.get('title', f'Trial {number}')}\n- status: {status}\n"
        f"- created: 2026-03-02T{10 + number // 60}:{number % 60:02}:00+00:00\n"
        f"- git: unknown dirty=None\n- links: plan={plan} node=- thread_claim=- paper_refs=[]\n\n"
        f"## Hypothesis\n\n{words.get('hypothesis', 'It helps.')}\n\n"
        f"## Pre-locked bars (crux-style)\n\n{boxes}\n"
        f"## Experiment\n\n- change: {words.get('change', 'model')}\n"
        f"- command_or_run: {words.get('command', '_(fill)_')}\n"
        f"- evidence_files: {json.dumps(words.get('evidence', []))}\n\n"
        f"## Finding\n\n- mechanical_verdict: {verdict or 'inconclusive'}\n"
        f"- narrative:\n{narrative}- lesson: {words.get('lesson', '')}\n\n"
        "## Next\n\n- decision: continue\n- proposed_plans: []\n",
    )
    if metrics:
        write(folder / "labbook" / "snapshots" / f"{name}.json", {"metrics": metrics})
    if verdict:
        write(
            folder / "labbook" / "verify" / f"{name}.json", {"verdict": verdict, "status": status}
        )
    return path


def write_parts(folder, said):
    """`said` gives the words for a place, by its name."""
    node = {name: said(f"node{name}") for name in ("notes", "stage", "plan_id", "metric_name")}
    write(folder / "findings.md", f"# Findings\n\n{said('findings')} 0.55\n")
    write(folder / "metrics" / "curves.json", {said("curve"): {"steps": [1, 2], "values": [3, 2]}})
    write(folder / "trace" / "exp_tree.json", {"nodes": {said("node"): node | {"metric": 0.5}}})
    fields = ("hypothesis", "failure_mode", "lesson", "plan_id", "evidence")
    write(
        folder / "trace" / "dead_ends.md",
        "## dead_end DE-1\n" + "".join(f"- {name}: {said(f'end{name}')}\n" for name in fields),
    )
    write(folder / "labbook" / "parking-lot.md", f"# Parking lot\n\n- {said('parked')}\n")
    write(
        folder / "labbook" / "log.md",
        f"# Log\n\n2026-03-02T10:00:00+00:00\n## {said('event')}\n- note: {said('journal')}\n",
    )


def write_everywhere(folder, said):
    """A labbook with words in every place that is published."""
    target = {"metric": "F1", "threshold": 0.9, "eval_set": said("split")}
    write_labbook(folder, said("aim"), target, notes=f"## Notes\n\n{said('notes')}\n")
    write_parts(folder, said)
    places = ("title", "hypothesis", "change", "command", "lesson")
    return write_card(
        folder,
        1,
        {"F1": 0.93},
        ("[x] F1 >= 0.9", f"[x] {said('bar')}"),
        "supported",
        finding=f"- {said('finding')} 0.97",
        **{place: said(place) for place in places},
    )


def labbook_page(site, name):
    found = next(s for s in manifest(site)["sessions"] if s["id"] == f"labbook:{name}")
    return soup((site / found["url"]).read_bytes())


def labbook_cards(site):
    return [found for found in manifest(site)["records"] if found["source"]["kind"] == "labnote"]
