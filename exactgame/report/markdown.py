"""Documents as Markdown, with formulas as code so that no renderer alters them."""

import re
from collections.abc import Iterable

from exactgame.exact.terms import Expr
from exactgame.report.document import (
    Block,
    Bullets,
    Cases,
    Document,
    Heading,
    Line,
    Math,
    Paragraph,
    Table,
    Verbatim,
    as_table,
    inlines,
    numeric_columns,
)
from exactgame.report.text import line_text, printable

_SPECIAL = re.compile(r"[\\`*_\[\]|$~#]")
_LIST_MARKER = re.compile(r"^\s*([0-9]*)((?<=[0-9])[.)](?= )|(?<![0-9])[-+](?=[-+ ]))")
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})


def render(document: Document) -> str:
    return "\n\n".join(map(_block, document)) + "\n"


def _line(line: Line) -> str:
    parts = []
    for part in inlines(line):
        text = line_text(part)
        if isinstance(part, Expr):
            text = f"`{text}`"
        elif isinstance(part, str | Math):
            text = _SPECIAL.sub(r"\\\g<0>", text).translate(_ENTITIES)
        parts.append(text)
    return "".join(parts)


def _paragraph(line: Line) -> str:
    return _LIST_MARKER.sub(r"\1\\\2", _line(line))


def _block(block: Block) -> str:
    match block:
        case Heading(text, level):
            return f"{'#' * level} {_line(text)}"
        case Paragraph(text):
            return _paragraph(text)
        case Bullets(items):
            return "\n".join(f"- {_paragraph(item)}" for item in items)
        case Table():
            return _table(block)
        case Cases():
            return _table(as_table(block))
        case Verbatim(lines):
            return "\n".join(f"    {printable(line)}" for line in lines)


def _table(table: Table) -> str:
    rule = ["--:" if numeric else ":--" for numeric in numeric_columns(table)]
    header = map(_line, table.header or [""] * len(rule))
    rows: list[Iterable[str]] = [header, rule, *(map(_line, row) for row in table.rows)]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)
