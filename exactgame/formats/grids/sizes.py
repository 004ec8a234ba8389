"""A matrix under its sizes, as lrsnash and many small programs write it."""

import re

from exactgame.errors import InputError
from exactgame.exact.printing import term_text
from exactgame.formats.grids.cells import decimal_mark, read_cell
from exactgame.formats.grids.grid import Grid, Row
from exactgame.formats.grids.mirror import collected
from exactgame.games.matrix import MatrixGame
from exactgame.running import note

_SIZE = "([1-9][0-9]{0,6})"
_LAYOUTS = ((1, f"{_SIZE} ?[ x×] ?{_SIZE}"), (2, f"{_SIZE}\n{_SIZE}"), (1, _SIZE))
"""How many lines the sizes take, and their pattern. A square matrix may have only one."""


def sized_game(grid: Grid) -> MatrixGame | None:
    """The game, if the file holds sizes, player 1's matrix, and then perhaps player 2's."""
    if not grid.may_have_labels:
        return None
    for lines, pattern in _LAYOUTS:
        top, rows = grid.rows[:lines], grid.rows[lines:]
        match = re.fullmatch(pattern, "\n".join(" ".join(_filled(row)) for row in top))
        if not match or not rows or (rows[0].cells[0] and not top[0].cells[0]):
            continue
        height, width = int(match[1]), int(match.groups()[-1])
        lengths = [len(_filled(row)) for row in rows]
        if sum(lengths) not in (height * width, 2 * height * width):
            continue
        rectangle = set(lengths) == {len(_filled(top[0]))} and not re.search("[x×]", match[0])
        if len(top[0].cells) == 2 and grid.delimiter in (" ", "\t"):
            # lrsnash takes any white space. Elsewhere each row has its own line.
            unbroken = rows[-1].number == top[0].number + len(rows)
            return _game(grid, top, rows, (height, width), rectangle and unbroken)
        if set(lengths) == {width} and not rectangle:
            return _game(grid, top, rows, (height, width), doubtful=False)
    return None


def _filled(row: Row) -> list[str]:
    return [cell for cell in row.cells if cell]


def _game(
    grid: Grid, top: list[Row], rows: list[Row], shape: tuple[int, int], doubtful: bool
) -> MatrixGame | None:
    """A `doubtful` file is also a plain matrix, and is one unless it holds player 2's as well."""
    height, width = shape
    count = height * width
    words = [(row, j) for row in rows for j, cell in enumerate(row.cells) if cell]
    mark = decimal_mark(row.cells[j] for row, j in words if "," in row.cells[j])[0]
    values = []
    for row, j in words:
        try:
            values.append(read_cell(row.cells[j], mark))
        except InputError as error:
            raise grid.error(row.number, j, str(error)) from None
    totals = [collected(values[k] + other) for k, other in enumerate(values[count:])]
    odd = next((k for k, total in enumerate(totals) if total != totals[0]), None)
    sizes = " ".join(cell for row in top for cell in _filled(row))
    read_as = f"{grid.name}, {grid.place(top[0].number)}: '{sizes}' is read as"
    if doubtful and not (totals and odd is None and count > 2):
        note(f"{read_as} a row of payoffs, and not as the size")
        return None
    if odd is not None:
        raise InputError(
            f"{grid.name}: the game is not constant-sum: the payoffs add up to "
            f"{term_text(totals[0])} at row 1, column 1, but to {term_text(totals[odd])} at "
            f"row {odd // width + 1}, column {odd % width + 1}"
        )
    if doubtful or not totals:
        note(f"{read_as} the size of the matrix")
    payoffs = tuple(tuple(values[k : k + width]) for k in range(0, count, width))
    return MatrixGame(payoffs, constant=totals[0] if totals else 0)
