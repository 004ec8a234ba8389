"""Documents as rows of cells, and as CSV."""

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction

from exactgame.exact.terms import Expr
from exactgame.report.document import (
    Bullets,
    Cases,
    Document,
    Heading,
    Line,
    Paragraph,
    Table,
    Verbatim,
    as_table,
)
from exactgame.report.text import line_text

_GUARDED = ("=", "+", "-", "@", "# ", "% ", "//")
"""A spreadsheet runs a cell that starts with one of the first four. The others open comments."""


def sheet_rows(document: Document) -> Iterator[Sequence[Line]]:
    """Tables keep their cells, and each other line is a row of one cell."""
    for block in document:
        match as_table(block) if isinstance(block, Cases) else block:
            case Table(header, rows):
                yield from (row for row in (header, *rows) if row)
            case Heading(text) | Paragraph(text):
                yield [text]
            case Bullets(lines) | Verbatim(lines):
                yield from ([line] for line in lines)


def render(document: Document, delimiter: str = ",") -> str:
    return "".join(delimiter.join(map(_cell, row)) + "\n" for row in sheet_rows(document))


def _cell(cell: Line) -> str:
    """Numbers stand as they are. Text that would be run gets an apostrophe, a formula brackets."""
    text = line_text(cell)
    if isinstance(cell, int | Fraction):
        return text
    if isinstance(cell, Expr) and text.startswith("-"):
        text = f"({text})"
    elif isinstance(cell, str | tuple) and text.lstrip().startswith(_GUARDED):
        text = f"'{text}"
    # Quoting every sign that could separate cells leaves no doubt about which one does.
    return '"{}"'.format(text.replace('"', '""')) if re.search('[",;|&]', text) else text
