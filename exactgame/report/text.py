"""Documents as plain text, for a terminal."""

import re
from collections.abc import Sequence

from exactgame.exact.printing import term_text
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
    numeric_columns,
)

_WIDEST_PADDING = 60
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\ud800-\udfff]")


def printable(text: str) -> str:
    """The text on one line, with nothing that a terminal would take for a command."""
    return _CONTROL.sub(lambda match: " " if match[0].isspace() else ascii(match[0])[1:-1], text)


def line_text(line: Line) -> str:
    """Running text, with its formulas in Python's spelling."""
    if isinstance(line, str):
        return printable(line)
    if isinstance(line, tuple):
        return "".join(map(line_text, line))
    return line.text if isinstance(line, Math) else term_text(line)


def render(document: Document) -> str:
    lines: list[str] = []
    for before, block in zip([None, *document], document, strict=False):
        attached = isinstance(before, Heading) and not isinstance(block, Heading)
        if before is not None and not attached:
            lines.append("")
        lines += _block_lines(block)
    return "".join(line.rstrip() + "\n" for line in lines)


def _block_lines(block: Block) -> Sequence[str]:
    match block:
        case Heading(text) | Paragraph(text):
            return [line_text(text)]
        case Bullets(items):
            return [f"- {line_text(item)}" for item in items]
        case Table():
            return _table_lines(block)
        case Cases(name, cases):
            rows = [(term_text(formula), ("if ", condition)) for formula, condition in cases]
            return [f"{line_text(name)} =", *_table_lines(Table((), rows))]
        case Verbatim(lines):
            return [printable(line) for line in lines]


def _table_lines(table: Table) -> list[str]:
    grid = [list(map(line_text, row)) for row in (table.header, *table.rows) if row]
    widths = [
        max((width for width in map(len, column) if width <= _WIDEST_PADDING), default=0)
        for column in zip(*grid, strict=True)
    ]
    pads = [str.rjust if numeric else str.ljust for numeric in numeric_columns(table)]
    return [
        "  " + "  ".join([pad(cell, n) for pad, cell, n in zip(pads, row, widths, strict=True)])
        for row in grid
    ]
