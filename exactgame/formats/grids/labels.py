"""Decide whether a table's first row and first column are labels or payoffs.

Labels are taken in silence only where payoffs are out of the question. A cell that is neither
plainly a label nor a payoff stays a payoff, so that reading it gives an error or a note.
"""

import re
from collections.abc import Sequence

from exactgame.errors import InputError
from exactgame.exact.parser import is_name, parse_term
from exactgame.exact.terms import free_names
from exactgame.formats.grids.cells import EMPTY, is_missing, looks_numeric, normalized, split_pair
from exactgame.formats.grids.grid import Grid, Row
from exactgame.running import note

SAMPLE = 30
"""How many rows or cells are looked at to tell what a part of the table is."""

_CORNER = re.compile(
    r"\\|^\w\w+ ?/ ?\w\w+$|^#$|^no\.$"
    r"|\b(?:vs|id|strateg\w*|player|rows?|payoffs?|name|label|index|unnamed)\b",
    re.IGNORECASE,
)
_GREEK = re.compile(r"(?:alpha|beta|gamma|delta|epsilon|eps|theta|lambda|rho|sigma|tau|phi)[_\d]*")
_WORD = re.compile(r"[^\W\d_]{3}|[^\W\d_Ͱ-Ͽa-zA-Z]")
_PHRASE = re.compile(r"[^\W\d_][\w'.]*(?: \w[\w'.]*|-[^\W\d_]{2,})*")


def names_in(text: str) -> frozenset[str] | None:
    """The names in a payoff; None if the cell cannot be a payoff."""
    if looks_numeric(text):
        return frozenset()
    try:
        parts = split_pair(text, bare=False) or (normalized(text),)
        return free_names(*map(parse_term, parts))
    except InputError:
        return None


def is_words(text: str) -> bool:
    """Whether the cell is plainly words, and not a formula, a faulty one or a missing value."""
    if re.match(r"'(?:[=@#%]|//|[-+]+$)", text):
        return True
    if looks_numeric(text) or is_missing(text) or _GREEK.fullmatch(text):
        return False
    if _PHRASE.fullmatch(text):
        return bool(_WORD.search(text) or re.search(r" \d", text))
    opens_like_a_formula = re.match(r"[-+(.]|\w+\(|\d+ ?[*/^(]", text)
    return bool(_WORD.search(text)) and not opens_like_a_formula and names_in(text) is None


def names_the_strategies(text: str) -> bool:
    """Whether the cell could head a column of labels, as `strategy` and `name` do."""
    return bool(_CORNER.search(text)) and "payoff" not in text.lower()


def is_count(cells: Sequence[str]) -> bool:
    """Whether the cells run 0, 1, 2 or 1, 2, 3 and so on."""
    return any(list(cells) == [str(k + start) for k in range(len(cells))] for start in (0, 1))


def find_labels(grid: Grid, rows: list[Row], parameters: frozenset[str]) -> tuple[bool, bool]:
    """Whether there is a header of column labels, and a stub of row labels."""
    return _Sides(grid, rows, parameters).labelled() if grid.may_have_labels else (False, False)


class _Sides:
    def __init__(self, grid: Grid, rows: list[Row], parameters: frozenset[str]) -> None:
        self.grid, self.first = grid, rows[0].number
        self.corner, *self.header = rows[0].cells
        self.stub = [row.cells[0] for row in rows[1:]]
        self.blank_diagonal = len(rows) == len(rows[0].cells) > 2 and not any(
            row.cells[k] for k, row in enumerate(rows)
        )
        inner = {cell for row in rows[1:SAMPLE] for cell in row.cells[1:SAMPLE]}
        self.inner_names = frozenset().union(*(names_in(cell) or () for cell in inner))
        self.parameters = parameters | self.inner_names

    def labelled(self) -> tuple[bool, bool]:
        if not self.corner:
            return self._with_empty_corner()
        named = self.corner not in self.parameters and not looks_numeric(self.corner)
        if not self.stub or not self.header:
            # One row or one column: its first cell alone can be a label.
            label = named and is_words(self.corner)
            if label and all(map(is_words, self.header + self.stub)):
                return True, True
            return label and not self.header, label and not self.stub
        if named and (self._corner_names_the_axes() or self._both_are_labels()):
            return True, True
        header = self._are_labels([self.corner, *self.header], len(self.stub))
        stub = self._are_labels([self.corner, *self.stub], len(self.header))
        self._note_doubts("row", self.header, header, stub)
        self._note_doubts("column", self.stub, stub, header)
        return header, stub

    def _with_empty_corner(self) -> tuple[bool, bool]:
        sides = self.header, self.stub
        numbers = all(map(looks_numeric, self.header + self.stub))
        if self.blank_diagonal and numbers and not (is_count(self.header) and is_count(self.stub)):
            if self.header != self.stub:
                return False, False
            cause = "this may be a corner or a blank mirror cell; label the strategies with words"
            raise self.grid.error(self.first, 0, cause)
        if not any(any(map(looks_numeric, side)) and not is_count(side) for side in sides):
            return True, True
        if numbers and (
            min(map(len, sides)) < 2 or any(len(set(side)) < len(side) for side in sides)
        ):
            raise self.grid.error(self.first, 0, EMPTY)
        self._note("the corner is empty, so the first row and column are read as labels")
        return True, True

    def _corner_names_the_axes(self) -> bool:
        """As `player 1 \\ player 2` and `strategy` do, unless the word is in other labels too."""
        found, others = _CORNER.search(self.corner), self.header + self.stub
        if "\\" in self.corner and not self.corner.startswith("\\"):
            return True
        if not found or any(found[0].lower() in cell.lower() for cell in others):
            return False
        if any(map(looks_numeric, others)):
            if any(len(set(side)) < len(side) for side in (self.header, self.stub)):
                return False
            self._note(f"{self.corner!r} heads the first row and column, which are read as labels")
        return True

    def _both_are_labels(self) -> bool:
        sides = all(self._are_labels(side, 2) for side in (self.header, self.stub))
        return sides and any(map(is_words, [self.corner, *self.header, *self.stub]))

    def _are_labels(self, cells: Sequence[str], others: int) -> bool:
        """`others` is how many rows or columns of payoffs would be left."""
        sample = cells[:SAMPLE]
        if self.parameters.intersection(cells) and all(map(is_name, sample)):
            return False
        words = sum(map(is_words, sample))
        if not all(is_words(cell) or (is_name(cell) and not is_missing(cell)) for cell in sample):
            if any(map(looks_numeric, sample)):  # Then its parameters are payoffs too.
                words -= sum(map(is_words, self.parameters.intersection(sample)))
            return words > 1 and 2 * words > len(sample)
        capitals = all(cell[0].isupper() for cell in sample)
        letters = len(set(cells)) == len(cells) and not self.inner_names
        return words > 0 or (letters and (capitals or others > 1))

    def _note_doubts(self, side: str, cells: list[str], are_labels: bool, other: bool) -> None:
        line = [self.corner, *cells]
        listed = ", ".join(line[:3]) + ", ..." * (len(line) > 3)
        if are_labels and not other and not all(map(is_words, line[:SAMPLE])):
            self._note(
                f"the first {side} ({listed}) is read as labels; "
                f"if these are payoffs, write one as +{self.corner}"
            )
        elif not are_labels and self._might_number_the_strategies(cells, other):
            self._note(
                f"the first {side} ({listed}) is read as payoffs; if it only names the strategies, "
                "remove it, or label both sides and leave the corner empty"
            )

    def _might_number_the_strategies(self, cells: list[str], other: bool) -> bool:
        """A count, or a line without which the payoffs would be square."""
        across = len(self.header) + len(self.stub) - len(cells)
        if other:
            distinct = len(set(cells)) == len(cells) > 1
            return distinct and (is_count(cells) or across == len(cells))
        counts_from_zero = self.corner == "0" and is_count([self.corner, *cells])
        return counts_from_zero and (len(cells) > 1 or across > len(cells))

    def _note(self, message: str) -> None:
        note(f"{self.grid.name}, {self.grid.place(self.first)}: {message}")
