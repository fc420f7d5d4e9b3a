"""Structured values as Markdown lists and tables."""

from collections.abc import Iterator
from textwrap import indent
from urllib.parse import quote

from labsite.markup.escaping import code_span, plain
from labsite.render.layouts.shapes import Figure, Fold, Group, Items, Table, Text, Value


def field_blocks(group: Group) -> Iterator[str]:
    labelled = [(label, value) for label, value in group.members if label]
    yield from (_block(value) for label, value in group.members if not label)
    yield _block(Group(labelled))


def _block(value: Value) -> str:
    match value:
        case Text():
            return _text(value)
        case Items(items):
            return "\n".join(f"- {indent(_block(item), '  ').lstrip()}" for item in items)
        case Group(members):
            return "\n".join(_member(label, member) for label, member in members)
        case Table(header, rows):
            lines = [list(map(plain, header)), ["--:" if n else "---" for n in value.numeric]]
            lines += [list(map(_text, row)) for row in rows]
            escaped = ([cell.replace("|", r"\|") for cell in cells] for cells in lines)
            return "\n".join(f"| {' | '.join(cells)} |" for cells in escaped)
        case Figure(file, alt, caption):  # The picture itself comes with the entry's files.
            return f"{code_span(file.path)}: {_text(Text(alt, note=caption))}"
        case Fold(title, badges, content):
            return _member(f"{title} ({', '.join(badges)})" if badges else title, content)


def _text(value: Text) -> str:
    text = code_span(value.text) if value.is_code and value.text else plain(value.text)
    if value.address:
        text = f"[{text}]({quote(value.address, safe=':/?#@!&+,;=%', errors='replace')})"
    note = plain(value.note)
    return f"{text} ({note})" if text and note else text or note


def _member(label: str, value: Value) -> str:
    if not label:
        return _block(value)
    if isinstance(value, Text):
        return f"- {plain(label)}: {_block(value)}"
    gap = "\n" if isinstance(value, Table) else ""
    return f"- {plain(label)}:\n{gap}{indent(_block(value), '  ')}{gap}"
