"""Find the payoffs among a grid's titles, labels and footnotes.

A choice that could be wrong is never silent: it is an error, or it comes with a note.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from exactgame.errors import InputError, excerpt
from exactgame.exact.parser import is_name
from exactgame.formats.grids.cells import looks_numeric
from exactgame.formats.grids.grid import Grid, Row
from exactgame.formats.grids.labels import (
    SAMPLE,
    find_labels,
    is_count,
    is_words,
    names_the_strategies,
)
from exactgame.report.document import counted
from exactgame.running import note

SUMMARY = re.compile(
    r"(?:(?:row|col|column|grand)\W*)?(total|sum|min|max)(?:im\w+|s)?\W*", re.IGNORECASE
)
"""The label of a row or column that sums up the others."""


@dataclass(frozen=True, slots=True)
class Layout:
    title: str
    rows: list[Row]
    """The payoff cells alone."""
    columns: Sequence[int]
    """Where each column of payoffs stands in the grid."""
    row_labels: tuple[str, ...]
    column_labels: tuple[str, ...]


def find_table(grid: Grid) -> tuple[str, list[Row], list[int]]:
    """The title, the table's rows with its labels, and where each column stands in the grid."""
    title, rows = _without_captions(grid)
    return title, *_rectangle(grid, _without_margins(grid, rows))


def find_layout(
    grid: Grid, title: str, rows: list[Row], columns: list[int], parameters: frozenset[str]
) -> Layout:
    """`parameters` are names that the user has set, which are therefore no labels."""
    if grid.may_have_labels and _ends_in_labels(rows, parameters):
        note(f"{grid.name}: the last column is read as the labels of the rows")
        rows = [Row(row.number, [row.cells[-1], *row.cells[:-1]]) for row in rows]
        columns = [columns[-1], *columns[:-1]]
    has_header, has_stub = find_labels(grid, rows, parameters)
    column_labels = rows[0].cells[has_stub:] if has_header else []
    body = [row for row in rows[has_header:] if not (has_header and row.cells == rows[0].cells)]
    if not body or len(columns) == has_stub:
        raise InputError(f"{grid.name}: there are no payoffs in it, only text or labels")
    layout = Layout(
        title,
        [Row(row.number, row.cells[1:]) for row in body] if has_stub else body,
        columns[has_stub:],
        tuple(label(row.cells[0]) for row in body) if has_stub else (),
        tuple(map(label, column_labels)),
    )
    _refuse_remarks(grid, layout, parameters)
    return layout


def _ends_in_labels(rows: list[Row], parameters: frozenset[str]) -> bool:
    """Whether the last column holds distinct labels, and the first holds numbers."""
    has_header = not any(map(looks_numeric, rows[0].cells[:SAMPLE]))
    body, corner = rows[has_header:], rows[0].cells[-1]
    last = [row.cells[-1] for row in body]
    if len(body) < 2 or len(set(last)) < len(last) or parameters.intersection(last):
        return False
    if has_header and not rows[0].cells[0]:
        return False
    headed = has_header and (not corner or names_the_strategies(corner))
    return all(is_words(cell) or (headed and is_name(cell)) for cell in last[:SAMPLE]) and all(
        looks_numeric(row.cells[0]) or not row.cells[0] for row in body[:SAMPLE]
    )


def _refuse_remarks(grid: Grid, layout: Layout, parameters: frozenset[str]) -> None:
    """A first row or last column that is all words, beside numbers, is not meant as payoffs."""
    first, last = layout.rows[0], layout.rows[-1]
    for side, cells, column, opposite in (
        ("row", first.cells, 0, last.cells[-1]),
        ("column", [row.cells[-1] for row in layout.rows], -1, last.cells[0]),
    ):
        words = all(is_name(cell) and is_words(cell) and cell not in parameters for cell in cells)
        if grid.may_have_labels and words and len(cells) > 1 and looks_numeric(opposite):
            raise grid.error(
                first.number,
                layout.columns[column],
                f"this {side} holds only words, which are neither labels nor payoffs; "
                f"if they are parameters, write one as +{cells[0]}",
            )


def label(text: str) -> str:
    """A label without the apostrophe that keeps a spreadsheet from running it."""
    return re.sub(r"^'(?=[-=+@#%/])", "", " ".join(text.split()))


def _filled(row: Row) -> list[str]:
    return [cell for cell in row.cells if cell]


def _without_captions(grid: Grid) -> tuple[str, list[Row]]:
    rows = grid.rows
    if not rows:
        raise InputError(f"{grid.name}: there is no matrix in it")
    if not grid.may_have_labels:
        return "", rows
    typical = [row for row in rows[-SAMPLE:] if looks_numeric(_filled(row)[-1])] or rows
    width = max(len(_filled(row)) for row in typical[len(typical) // 2 :])

    def is_caption(row: Row, apart: bool) -> bool:
        cells = _filled(row)
        if looks_numeric(cells[0]) or not is_words(cells[0]):
            return False
        if len(cells) == 1:
            return width > 1
        numbers = sum(map(looks_numeric, cells[:SAMPLE]))
        if grid.delimiter == " ":
            if re.fullmatch("table|game|example|figure", cells[0], re.IGNORECASE):
                return True
            return numbers < 2 and (len(cells) not in (width, width - 1) or (apart and numbers > 0))
        return len(cells) < width - 1 and (numbers == 0 or cells[0].endswith(":"))

    start, end = 0, len(rows)
    while start + 1 < end and is_caption(
        rows[start], rows[start + 1].number > rows[start].number + 1
    ):
        start += 1
    while start + 2 < end and all(map(_is_header, rows[start : start + 2])):
        start += 1  # Headings that group the columns.
    while start + 1 < end and _is_footnote(rows[end - 1]) and is_caption(rows[end - 1], True):
        end -= 1
    for row in [*rows[1:start], *rows[end:]]:
        note(f"{grid.name}, {grid.place(row.number)}: {excerpt(_caption(row))} is left out")
    return _caption(rows[0]) if start else "", rows[start:end]


def _is_header(row: Row) -> bool:
    return not row.cells[0] and all(map(is_words, _filled(row)[:SAMPLE]))


def _caption(row: Row) -> str:
    return label(" ".join(_filled(row)))


def _is_footnote(row: Row) -> bool:
    """A sentence. One or two words are more likely the label of a row whose payoffs are missing."""
    text = _caption(row)
    return len(text.split()) > 2 or ":" in text


def _without_margins(grid: Grid, rows: list[Row]) -> list[Row]:
    """Drop a textbook's column of row minima together with its row of column maxima."""
    top, bottom = _filled(rows[0])[-1], _filled(rows[-1])[0]
    if len(rows) < 3 or not (SUMMARY.fullmatch(top) and SUMMARY.fullmatch(bottom)):
        return rows
    if any(len(_filled(row)) < 2 for row in rows[:-1]):
        return rows
    note(f"{grid.name}: the column {excerpt(top)} and the row {excerpt(bottom)} are left out")
    return [Row(row.number, row.cells[: _used_length(row) - 1]) for row in rows[:-1]]


def _rectangle(grid: Grid, rows: list[Row]) -> tuple[list[Row], list[int]]:
    """Rows of one length, without the columns that are empty or only name player 1."""
    lengths = [_used_length(row) for row in rows]
    width = max(lengths)
    if len(rows) > 1 and _lacks_corner(grid, rows, lengths):
        rows, lengths = (
            [Row(rows[0].number, ["", *rows[0].cells]), *rows[1:]],
            [width, *lengths[1:]],
        )
    if len(rows[-1].cells) == width - 1 and len(rows) > 2 and rows[-2].cells[-2:-1] == [""]:
        rows = [*rows[:-1], Row(rows[-1].number, [*rows[-1].cells, ""])]  # A blank mirror cell.
    for row, length in zip(rows, lengths, strict=True):
        if len(row.cells) < width:
            longest = grid.place(rows[lengths.index(width)].number)
            raise grid.error(
                row.number, None, f"it has {counted(length, 'cell')}, but {longest} has {width}"
            )
    columns = [j for j in range(width) if any(row.cells[j] for row in rows)]
    if gaps := sorted(set(range(columns[0], columns[-1])) - set(columns) - grid.emptied):
        note(f"{grid.name}, {grid.place(rows[0].number, gaps[0])}: an empty column is left out")
    first = [row.cells[columns[0]] for row in rows if row.cells[columns[0]]]
    if len(rows) > 2 and len(columns) > 2 and len(first) == 1 and is_words(first[0]):
        columns = columns[1:]
    if any(len(row.cells) != len(columns) for row in rows):
        rows = [Row(row.number, [row.cells[j] for j in columns]) for row in rows]
    return rows, columns


def _used_length(row: Row) -> int:
    length = len(row.cells)
    while not row.cells[length - 1]:
        length -= 1
    return length


def _lacks_corner(grid: Grid, rows: list[Row], lengths: list[int]) -> bool:
    """Whether the header is one cell short because nothing stands above the row labels."""
    header, stub = _filled(rows[0]), [row.cells[0] for row in rows[1:]]
    if set(lengths[1:]) != {len(rows[0].cells) + 1} or not rows[0].cells[0]:
        return False
    if not any(map(looks_numeric, header)):
        return grid.may_have_labels
    if not is_count(header) or not grid.may_have_labels:
        return False
    return not any(map(looks_numeric, stub)) or (
        len(stub) > 1 and is_count(stub) and header[0] == stub[0] and grid.delimiter == " "
    )
