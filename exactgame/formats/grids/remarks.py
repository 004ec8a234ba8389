"""Leave out the comments and notes that stand around a table, and say so."""

import re
from dataclasses import replace
from itertools import groupby

from exactgame.errors import excerpt
from exactgame.exact.parser import is_name
from exactgame.formats.grids.cells import looks_numeric
from exactgame.formats.grids.grid import Grid, Row
from exactgame.formats.grids.labels import SAMPLE, is_words, names_in
from exactgame.running import note

_COMMENT = re.compile(r"#(?:$|[\s#]|[^\W\d])|%[ %]|//")
_REMARKS = re.compile(r"(?:notes?|comments?|remarks?|source|description)\W*", re.IGNORECASE)


def without_remarks(grid: Grid) -> Grid:
    if not grid.may_have_labels:
        return grid
    margin = min(map(_indent, grid.rows), default=0)
    grid = replace(grid, rows=[row for row in grid.rows if not _is_comment(row, margin)])
    if grid.delimiter == " " or not grid.rows:
        return grid
    width = max(len(row.cells) for row in grid.rows)
    if any(len(row.cells) < width or "" in row.cells for row in grid.rows):
        grid = _labelled_part(_without(grid, _side_columns(grid, width)))
    if any(looks_numeric(_cell(row, width - 1)) for row in grid.rows[-SAMPLE:]):
        return grid
    return _without(grid, _remark_columns(grid))


def _indent(row: Row) -> int:
    return 0 if row.cells[0] else next(j for j, cell in enumerate(row.cells) if cell)


def _is_comment(row: Row, margin: int) -> bool:
    """One cell at the table's left edge, or a key such as `# Source:` and its value."""
    first = _cell(row, margin)
    if not _COMMENT.match(first) or looks_numeric(first):
        return False
    rest = [cell for cell in row.cells if cell][1:]
    return not rest or (len(rest) == 1 and first.endswith(":"))


def _cell(row: Row, column: int) -> str:
    return row.cells[column] if column < len(row.cells) else ""


def _is_payoff(text: str) -> bool:
    return bool(text) and (
        looks_numeric(text) or (not is_words(text) and names_in(text) is not None)
    )


def _side_columns(grid: Grid, width: int) -> set[int]:
    """The blocks that empty columns set apart from the table, and that hold few payoffs."""
    used = {j for row in grid.rows for j, cell in enumerate(row.cells) if cell}
    blocks = [list(block) for filled, block in groupby(range(width), used.__contains__) if filled]
    if len(blocks) < 2:
        return set()
    sample = grid.rows[: 10 * SAMPLE]
    counts = [
        [sum(_is_payoff(_cell(row, j)) for j in block[:SAMPLE]) for row in sample]
        for block in blocks
    ]
    main = max(range(len(blocks)), key=lambda k: sum(counts[k]))
    body = [i for i, count in enumerate(counts[main]) if count]
    left_out: set[int] = set()
    for k, block in enumerate(blocks):
        few = 2 * sum(counts[k][i] for i in body) <= len(body) * len(block[:SAMPLE])
        # A full column of words may be the labels, unless the table has its own.
        words = len(block) == 1 and all(is_words(_cell(sample[i], block[0])) for i in body)
        own = body and is_words(_cell(sample[body[-1]], blocks[main][0]))
        if k != main and few and (own or not words):
            left_out.update(block)
    return left_out


def _remark_columns(grid: Grid) -> set[int]:
    """A last column that is headed as notes, or that has a few words in some of its rows."""
    rows = [row for row in grid.rows if any(map(looks_numeric, row.cells[:SAMPLE]))]
    if len(rows) < 2:
        return set()
    last = max(len(row.cells) - next(k for k, c in enumerate(row.cells[::-1]) if c) for row in rows)
    last -= 1
    texts = [text for row in rows if (text := _cell(row, last))]
    if last < 2 or any(map(looks_numeric, texts)):
        return set()
    above = [_cell(row, last) for row in grid.rows[:SAMPLE] if row.number < rows[0].number]
    headed = any(map(_REMARKS.fullmatch, above))
    prose = all(_COMMENT.match(text) or (is_words(text) and not is_name(text)) for text in texts)
    return {last} if headed or (prose and not any(above) and len(texts) < len(rows)) else set()


def _without(grid: Grid, columns: set[int], rows: range = range(0)) -> Grid:
    """The grid with those columns and rows emptied. The other cells keep their places."""
    if not columns and not rows:
        return grid
    kept, lost = [], []
    for i, row in enumerate(grid.rows):
        outside = [j for j, cell in enumerate(row.cells) if cell and (j in columns or i in rows)]
        lost += [(row, j) for j in outside]
        cells = list(row.cells)
        for j in outside:
            cells[j] = ""
        if any(cells):
            kept.append(Row(row.number, cells))
    if lost:
        (row, j), more = lost[0], f", like {len(lost) - 1:,} more," * (len(lost) > 1)
        note(
            f"{grid.name}, {grid.place(row.number, j)}: {excerpt(row.cells[j])}{more} stands "
            "outside the table, and is left out"
        )
    return replace(grid, rows=kept, emptied=grid.emptied | columns)


def _labelled_part(grid: Grid) -> Grid:
    """Deal with numbers above a row of labels, or beside the payoffs that it heads."""
    rows = grid.rows
    numeric = [any(map(looks_numeric, row.cells[:SAMPLE])) for row in rows[:SAMPLE]]
    heads = [i for i in range(len(numeric) - 1) if not numeric[i] and numeric[i + 1]]
    for top in heads:
        headed = [j for j, cell in enumerate(rows[top].cells) if cell]
        body = rows[top + 1 :]
        if len(headed) < 2 or not all(is_words(rows[top].cells[j]) for j in headed[:SAMPLE]):
            continue
        stub = next(j for j, cell in enumerate(body[0].cells) if cell)
        headed = [j for j in headed if j > stub]
        unheaded = {j for row in body for j, c in enumerate(row.cells) if c and j > stub}
        unheaded.difference_update(headed)
        labels = [rows[top].cells[j] for j in headed]
        if labels == [_cell(row, stub) for row in body]:
            # Both sides name the same strategies, so there is no doubt where the table is.
            return _without(grid, unheaded, range(top if any(numeric[:top]) else 0))
        for row in rows[:top]:
            if not row.cells[0] and (j := _first_number(row)) is not None:
                raise grid.error(
                    row.number,
                    j,
                    f"this number stands outside the table, whose labels are at "
                    f"{grid.place(rows[top].number)}; move it away",
                )
    return grid


def _first_number(row: Row) -> int | None:
    return next((j for j, cell in enumerate(row.cells) if looks_numeric(cell)), None)
