"""Reads the first rows of a delimited file. Cells stay exactly as they were written."""

import csv
import io
import re
from collections import Counter
from dataclasses import dataclass
from itertools import islice

from labsite.render.layouts.shapes import Table, Text

MAX_ROWS = 100
MAX_COLUMNS = 60

_MAX_CELL_LENGTH = 400
_MAX_PREAMBLE = 50
_SAMPLE_ROWS = 200
# Earlier ones win a tie: a comma is also a decimal mark, and the others are little else.
SEPARATORS = ("\t", ";", "|", ",")
_EXCEL_HINT = re.compile(r'"?sep=(.)"?\n', re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class TablePreview:
    table: Table
    preamble: list[str]  # Titles and comments above the header.
    columns: int
    rows: int | None  # None if the file is too long to count them.


def read_table(text: str, separators: tuple[str, ...], *, is_whole: bool) -> TablePreview | None:
    """None unless the text has two columns or more."""
    if hint := _EXCEL_HINT.match(text):
        text, separators = text[hint.end() :], (hint[1],)
    try:
        fits = {separator: _fit(text, separator) for separator in separators}
        separator = max(fits, key=lambda candidate: fits[candidate][0])
        rows = _rows(text, separator, None)
    except (csv.Error, ValueError):
        return None
    share, width = fits[separator]
    if share < 0.5:
        return None
    if not is_whole:
        rows = rows[:-1] or rows  # The last may be cut.
    start = _header_row(rows, width)
    header, body = rows[start], rows[start + 1 :]
    if len(header) == width - 1 and any(row[-1] for row in body):
        header = ["", *header]  # R writes no heading above its row names.
    columns = max(map(len, [header, *body[:MAX_ROWS]]))

    def cells(row: list[str]) -> list[str]:
        padded = [*row, *[""] * (columns - len(row))][:MAX_COLUMNS]
        return [c if len(c) <= _MAX_CELL_LENGTH else c[:_MAX_CELL_LENGTH] + "…" for c in padded]

    table = Table(cells(header), [list(map(Text, cells(row))) for row in body[:MAX_ROWS]])
    preamble = [separator.join(row).rstrip(separator) for row in rows[:start]]
    return TablePreview(table, preamble, columns, len(body) if is_whole else None)


def _rows(text: str, separator: str, limit: int | None) -> list[list[str]]:
    def read(quoting: bool) -> list[list[str]]:
        rows = csv.reader(
            io.StringIO(text),
            delimiter=separator,
            skipinitialspace=True,
            quoting=csv.QUOTE_MINIMAL if quoting else csv.QUOTE_NONE,
        )
        return list(islice((row for row in rows if any(map(str.strip, row))), limit))

    # A quote that never closes would swallow every row after it. It is a prime or an inch.
    return read(quoting=text.count('"') % 2 == 0 or separator != "\t")


def _fit(text: str, separator: str) -> tuple[float, int]:
    """The usual number of columns, and the share of rows that have it."""
    rows = _rows(text, separator, _SAMPLE_ROWS)
    rows = [row for row in rows if not row[0].startswith("#")] or rows
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if not widths:
        return 0, 1
    width = max(widths, key=lambda number: (widths[number], number))
    return (sum(widths.values()) + widths[width]) / 2 / len(rows), width


def _header_row(rows: list[list[str]], width: int) -> int:
    for number, row in enumerate(rows[: min(_MAX_PREAMBLE, len(rows) - 1)]):
        is_comment = row[0].startswith("#") and len(row) != width
        # A spreadsheet pads its title with empty cells.
        heads_numbers = rows[number + 1][-1].lstrip("-")[:1].isdigit()
        is_title = not any(row[1:]) and (width > 2 or not heads_numbers)
        if not is_comment and not is_title:
            return number
    return min(_MAX_PREAMBLE, len(rows) - 1)
