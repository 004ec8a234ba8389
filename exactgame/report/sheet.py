"""Documents as rows of cells, and as CSV."""

import csv
import io
from collections.abc import Iterator, Sequence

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

FORMULA_SIGNS = ("=", "+", "-", "@")
"""A spreadsheet runs a cell that starts with one of these."""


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
    out = io.StringIO()
    writer = csv.writer(out, delimiter=delimiter, lineterminator="\n")
    writer.writerows(map(_cell, row) for row in sheet_rows(document))
    return out.getvalue()


def _cell(cell: Line) -> str:
    """Numbers stand as they are. Text that would be run gets an apostrophe, a formula brackets."""
    text = line_text(cell)
    if isinstance(cell, Expr):
        return f"({text})" if text.startswith("-") else text
    if isinstance(cell, str | tuple) and text.lstrip().startswith(FORMULA_SIGNS):
        return f"'{text}"
    return text
