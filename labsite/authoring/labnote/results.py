"""`results.tsv`: a row for each card. Rows and columns that a person added stay."""

import csv
import io
from collections.abc import Mapping

from labsite.authoring.labnote.workbench import Workbench
from labsite.model.labnote.metrics import as_number
from labsite.model.text import one_line

_FILE = "labbook/results.tsv"
_COLUMNS = (
    "entry_id",
    "status",
    "verdict",
    "plan_id",
    "metric",
    "value",
    "git_sha",
    "created",
    "title",
)


def start_results(bench: Workbench) -> None:
    if not bench.text(_FILE):
        bench.write(_FILE, "\t".join(_COLUMNS) + "\n")


def record_result(bench: Workbench, cells: Mapping[str, str]) -> None:
    rows = list(csv.reader(io.StringIO(bench.text(_FILE)), delimiter="\t"))
    header = rows.pop(0) if rows and "entry_id" in rows[0] else []
    header += [name for name in _COLUMNS if name not in header]
    key = header.index("entry_id")
    row = next((row for row in rows if row[key : key + 1] == [cells["entry_id"]]), None)
    if row is None:
        rows.append(row := [])
    row += [""] * (len(header) - len(row))
    for name, cell in cells.items():
        row[header.index(name)] = _as_text(one_line(cell))
    table = io.StringIO()
    csv.writer(table, delimiter="\t", lineterminator="\n").writerows([header, *rows])
    bench.write(_FILE, table.getvalue())


def _as_text(cell: str) -> str:
    """A spreadsheet would run it as a formula."""
    return f"'{cell}" if cell.startswith(tuple("=+-@")) and as_number(cell) is None else cell
