"""Structured values as Markdown lists and tables."""

from collections.abc import Iterator
from textwrap import indent

from labsite.markup.escaping import plain, table_cell
from labsite.render.fields import Group, Items, Table, Text, Value


def field_blocks(group: Group) -> Iterator[str]:
    labelled = [(label, value) for label, value in group.members if label]
    yield from (_block(value) for label, value in group.members if not label)
    yield _block(Group(labelled))


def _block(value: Value) -> str:
    match value:
        case Text(text):
            return plain(text)
        case Items(items):
            return "\n".join(f"- {indent(_block(item), '  ').lstrip()}" for item in items)
        case Group(members):
            return "\n".join(_member(label, member) for label, member in members)
        case Table(header, rows):
            lines = [list(map(table_cell, header)), ["---"] * len(header)]
            lines += [list(map(table_cell, row)) for row in rows]
            return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def _member(label: str, value: Value) -> str:
    if isinstance(value, Text):
        return f"- {plain(label)}: {_block(value)}"
    gap = "\n" if isinstance(value, Table) else ""
    return f"- {plain(label)}:\n{gap}{indent(_block(value), '  ')}{gap}"
