"""Keeps the text that GitHub's tables drop: cells past the header's last column."""

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_block.table import escapedSplit, getLine, table


def keep_excess_cells(parser: MarkdownIt) -> None:
    parser.block.ruler.at("table", _table, {"alt": ["paragraph", "reference"]})


def _table(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    first = len(state.tokens)
    if not table(state, start, end, silent):
        return False
    columns = sum(token.type == "th_open" for token in state.tokens[first:])
    cells = [token for token in state.tokens[first:] if token.type == "inline"]
    for last_cell in cells[columns - 1 :: columns] if cells else ():
        if last_cell.map:
            row = getLine(state, last_cell.map[0]).strip().removeprefix("|")
            written = escapedSplit(row)
            excess = written[columns : None if written[-1] else -1]
            if any(cell.strip() for cell in excess):
                last_cell.content = "|".join([written[columns - 1], *excess]).strip()
    return True
