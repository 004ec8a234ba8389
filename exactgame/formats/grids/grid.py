"""A file's cells, with the places that errors name."""

from dataclasses import dataclass
from typing import NamedTuple

from exactgame.errors import InputError


class Row(NamedTuple):
    number: int
    """The line of the file, or the row of the sheet."""
    cells: list[str]
    """Without spaces at either end."""


@dataclass(frozen=True, slots=True)
class Grid:
    """The rows that are not blank."""

    name: str
    rows: list[Row]
    delimiter: str = ""
    """What split the cells: a character, a space for any white space, or nothing in a workbook."""
    may_have_labels: bool = True
    """False for a notation that holds payoffs alone, such as a list of lists."""
    emptied: frozenset[int] = frozenset()
    """The columns whose notes have been taken out."""

    def place(self, row: int, column: int | None = None) -> str:
        """A row's number and a cell's position from 0, as the user's program shows them."""
        if self.delimiter:
            return f"line {row}" + ("" if column is None else f", column {column + 1}")
        from openpyxl.utils import get_column_letter

        return f"row {row}" if column is None else f"cell {get_column_letter(column + 1)}{row}"

    def error(self, row: int, column: int | None, cause: str) -> InputError:
        return InputError(f"{self.name}, {self.place(row, column)}: {cause}")


def rejoined(cells: list[str], delimiter: str) -> list[str]:
    """Put together what was split inside brackets, as in `(3, -3)` or `max(a, b)`."""
    joined: list[str] = []
    pending: list[str] = []
    depth = 0
    for cell in cells:
        pending.append(cell)
        depth += cell.count("(") - cell.count(")")
        if depth <= 0:
            joined.append(delimiter.join(pending))
            pending, depth = [], 0
    return joined + pending
