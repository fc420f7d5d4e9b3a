"""A notebook with one of everything that a page can show. All but its labbook is invented."""

import io
import re

from PIL import Image

from support.notebooks import (
    annotation,
    call,
    citing,
    deviation,
    entry,
    freeze,
    message,
    png,
    result_message,
    sha256,
    tool_result,
)
from support.published_labbooks import locked_labbook, write, write_card

DAY = 86_400
SCRIPT = 'import pandas as pd\n\ncounts = pd.read_csv("data/counts.csv")\n'
COUNTS = "gene,control,treated\nIL6,12,340\nTNF,40,44.5\n"

RESULT_CARDS = {
    "table": {
        "columns": [{"key": "g", "label": "Gene"}, {"key": "c", "label": "Level", "unit": "pg/mL"}],
        "rows": [["IL6", 340.5], ["TNF", None]],
        "totalRows": 1200,
        "truncated": True,
    },
    "statistical-test": {
        "tests": [
            {
                "name": "Wald",
                "method": "Negative binomial",
                "estimate": 4.82,
                "statistic": 5.1,
                "degreesOfFreedom": 10,
                "pValue": 3e-7,
                "adjustedPValue": 0.00001,
                "effectSize": 1.9,
                "confidenceInterval": [4, 5.6],
                "confidenceLevel": 0.95,
                "sampleSize": 12,
                "interpretation": "A clear rise.",
            }
        ]
    },
    "plot": {"images": [{"path": "./figures/pca.png", "alt": "Two clusters", "caption": "By arm"}]},
    "artifact-list": {
        "items": [
            {"path": "data/counts.csv", "label": "Counts", "description": "Raw", "role": "data"},
            {"path": "data/lost.csv"},
        ]
    },
    "qc-report": {
        "overall": "warn",
        "checks": [
            {"name": "Depth", "status": "pass", "value": "31M", "expected": "> 20M"},
            {"name": "RIN", "status": "warn", "value": 6.1, "message": "One sample is degraded."},
            {"name": "Swap", "status": "fail", "artifact": "data/counts.csv"},
        ],
    },
    "dataset-schema": {
        "path": "data/counts.csv",
        "format": "csv",
        "shape": [2, 3],
        "dimensions": [{"name": "genes", "size": 2}, {"name": "arms", "size": 3}],
        "fields": [{"name": "treated", "dtype": "float64", "unit": "reads", "missing": 0}],
        "rowCount": 2,
        "columnCount": 3,
    },
    "citation-list": {
        "entries": [
            {
                "kind": "doi",
                "identifier": "10.5555/demo",
                "title": "An example study",
                "authors": ["Example Consortium", "Sample Group"],
                "year": 2020,
            },
            {"kind": "pubmed", "identifier": "12345"},
            {"kind": "other", "identifier": "Lab protocol 7", "url": "javascript:window.ran=1"},
        ]
    },
    "molecule": {
        "name": "Caffeine",
        "formula": "C8H10N4O2",
        "smiles": "CN1C=NC2=C1C(=O)N(C(=O)N2C)C",
        "inchi": "InChI=1S/C8H10N4O2/c1-10-4-9-6-5(10)7(13)12(3)8(14)11(6)2/h4H,1-3H3",
        "molecularWeight": 194.19,
        "properties": [{"name": "Melting point", "value": 235, "unit": "°C"}],
    },
}

PROPOSAL = {
    "target": {"entryId": "rise"},
    "question": "Is the rise an effect of age?",
    "decision": "Whether to stratify.",
    "explanations": [
        {"id": "age", "label": "Age", "description": "Older donors respond less."},
        {
            "id": "batch",
            "label": "Batch",
            "description": "They were run last.",
            "sources": [{"entryId": "old-donors"}, {"sessionId": "second", "entryId": "cohort"}],
        },
    ],
    "experiments": [
        {
            "id": "rerun",
            "title": "Rerun in one batch",
            "kind": "new-data",
            "priority": "first",
            "rationale": "It separates the two.",
            "method": "Randomise donors over plates.",
            "predictions": [{"explanationId": "batch", "expectedOutcome": "The gap closes."}],
            "cost": {"level": "low", "rationale": "One plate."},
        }
    ],
}

BODY = """We need $\\log_2 FC > 1$ at 10<sup>-3</sup> M. See [the notes](notes/readme.md).

```mermaid
flowchart LR
  Counts --> Model --> Report
```

- [x] normalise
- [ ] deconvolve

```r
fit <- lm(y ~ arm)
```
"""


def write_showcase(sandbox):
    _files(sandbox)
    _labbook(sandbox.path / "experiments" / "sexing")
    first, second = {"runId": "run-1"}, {"runId": "run-2"}
    sandbox.session(
        "first",
        entry("rise", "hypothesis", title="Treatment induces IL-6", body=BODY, tags=["IL-6"])
        | first,
        entry("load", "method", 60, title="Load counts", tags=["RNA-seq"], **first)
        | citing("data/counts.csv", COUNTS.encode())
        | {"artifacts": ["data/counts.csv", "scripts/other.R", "scripts/load.py"]}
        | {"code": {"source": SCRIPT, "lang": "python"}},
        entry("results", at=120, title="IL6 rises", relatesTo="rise", stance="supports", **first)
        | {"results": [{"toolCallId": kind} for kind in RESULT_CARDS], "outcome": "signal"}
        | {"body": "Dephosphorylation follows.", "tags": ["IL-6", "RNA-seq"]},
        entry("harmony", at=DAY, title="Harmony removes the effect", **second)
        | {"relatesTo": "rise", "stance": "refutes"},
        entry("fixed", at=DAY + 60, title="Harmony over-corrected", supersedes="harmony", **second)
        | citing("figures/umap.png", png("navy", (1400, 900)))
        | {"evidence": [{"entryId": "rise", "relation": "supports", "rationale": "Confounded."}]},
        entry("reject", "decision", DAY + 120, title="Reject Harmony", relatesTo="fixed", **second)
        | {"body": "Naïve integration hides the effect.", "confidence": "high"},
        entry("next", "note", DAY + 180, title="What next", nextExperiments=PROPOSAL, **second),
        entry("old-donors", at=90, title="No rise over 60", role="statistician", outcome="null")
        | {"relatesTo": "rise", "stance": "refutes", "score": {"rigour": 4}},
    )
    sandbox.session(
        "second",
        entry("vague", "hypothesis", 3 * DAY, title="TNF matters"),
        entry("tnf", "hypothesis", 3 * DAY + 1, title="TNF stays level", supersedes="vague"),
        entry("cohort", at=3 * DAY + 60, title="Cohort B agrees", tags=["IL-6"])
        | {"evidence": [{"sessionId": "first", "entryId": "rise", "relation": "supports"}]}
        | {"artifacts": ["data/counts.csv", "stain.tif", "broken.png", "report.html", "heat.svg"]},
    )
    sandbox.annotations(
        "first",
        annotation("pin", "pin", entryId="reject"),
        annotation("comment", "comment", entryId="reject", body="Agreed."),
        annotation("note", "note", 200, body="The freezer thawed."),
    )
    frozen = {"datasets": [{"path": "data/counts.csv", "sha256": sha256(COUNTS.encode())}]}
    sandbox.journal(
        "first",
        "rise",
        freeze(1, qc="RIN > 7", intent="confirmatory") | frozen,
        freeze(2, qc="RIN > 6", intent="confirmatory") | {"revisionReason": "Too few samples."},
        deviation("v1", planned="RIN > 7", reason="Degraded.", timing="before-results"),
        deviation("v2", planned="RIN > 6"),
        deviation("v2", actual="RIN < 4", corrects="v4"),
    )
    _chat(sandbox)


def _labbook(folder):
    locked_labbook(folder)
    write_card(folder, 6, {"accuracy": 0.8}, ("[x] accuracy >= 0.9", "[x] Quick"), "supported")
    for path in folder.glob("labbook/entries/*.md"):  # Into the days of the sessions.
        write(path, re.sub(r"created: [\d-]+", "created: 2026-09-22", path.read_text("utf-8")))


def _files(sandbox):
    stain = io.BytesIO()
    Image.linear_gradient("L").convert("I;16").save(stain, "TIFF")
    script = "<script>window.ran = localStorage.ran = 1</script>"
    files = {
        "data/counts.csv": COUNTS,
        "scripts/load.py": SCRIPT,
        "scripts/other.R": "x <- 1\n",
        "figures/pca.png": png("teal", (1200, 700)),
        "figures/umap.png": png("red"),
        "notes/readme.md": "# Notes\n\nSee ![PCA](../figures/pca.png), and [this](secret.txt).",
        "notes/secret.txt": "UNCITED",
        "stain.tif": stain.getvalue(),
        "broken.png": png()[:60],
        "report.html": f"<h1>Report</h1>{script}",
        "heat.svg": f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 90 40">{script}'
        '<circle cx="45" cy="20" r="15" fill="tomato"/></svg>',
    }
    for name, data in files.items():
        sandbox.file(name, data)
    sandbox.retain(png("navy", (1400, 900)))


def _chat(sandbox):
    cards = [
        result_message(kind, {"schemaVersion": 1, "kind": kind, "title": f"A {kind}", **fields})
        for kind, fields in RESULT_CARDS.items()
    ]
    sandbox.chat(
        "first",
        {"type": "session_info", "name": "IL-6 response"},
        message("user", "Does treatment induce IL-6?"),
        message(
            "assistant",
            [
                {"type": "thinking", "thinking": "PRIVATE THOUGHT"},
                {"type": "text", "text": "I will log a **hypothesis**, then look."},
                call("rise", "notebook", title="Treatment induces IL-6"),
                call("c1", "bash", command="head data/counts.csv"),
            ],
        ),
        tool_result("rise", "Logged."),
        tool_result("c1", COUNTS),
        *cards,
        message("assistant", [call("reject", "notebook", title="Reject Harmony")]),
    )
