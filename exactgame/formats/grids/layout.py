"""Find the payoffs among a grid's titles, labels and footnotes.

A choice that could be wrong is never silent: it is an error, or it comes with a note.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from exactgame.errors import InputError, excerpt
from exactgame.exact.parser import is_name, parse_term
from exactgame.exact.terms import free_names
from exactgame.formats.grids.cells import looks_numeric, normalized, split_pair
from exactgame.formats.grids.grid import Grid, Row
from exactgame.report.document import counted
from exactgame.running import note

_CORNER = re.compile(
    r"\\|\w\w ?/ ?\w\w|^#$"
    r"|\b(?:vs|id|no|strateg\w*|player|rows?|payoffs?|name|label|index|unnamed)\b",
    re.IGNORECASE,
)
_GREEK = re.compile(r"alpha|beta|gamma|delta|epsilon|eps|theta|lambda|rho|sigma|tau|phi|omega")
_SAMPLE = 30


@dataclass(frozen=True, slots=True)
class Layout:
    title: str
    rows: list[Row]
    """The payoff cells alone."""
    columns: Sequence[int]
    """Where each column of payoffs stands in the grid."""
    row_labels: tuple[str, ...]
    column_labels: tuple[str, ...]


def find_layout(grid: Grid, parameters: frozenset[str]) -> Layout:
    """`parameters` are names that the user has set, which are therefore no labels."""
    title, rows = _without_captions(grid)
    rows, columns = _rectangle(grid, rows)
    has_header, has_stub = _Sides(grid, rows, parameters).labelled()
    column_labels = rows[0].cells[has_stub:] if has_header else []
    body = [row for row in rows[has_header:] if not (has_header and row.cells == rows[0].cells)]
    if not body or len(columns) == has_stub:
        raise InputError(f"{grid.name}: there are labels, but no payoffs")
    layout = Layout(
        title,
        [Row(row.number, row.cells[1:]) for row in body] if has_stub else body,
        columns[has_stub:],
        tuple(_label(row.cells[0]) for row in body) if has_stub else (),
        tuple(map(_label, column_labels)),
    )
    _refuse_remarks(grid, layout, parameters)
    return layout


def _refuse_remarks(grid: Grid, layout: Layout, parameters: frozenset[str]) -> None:
    """A first row or last column that is all words, beside numbers, is not meant as payoffs."""
    first, last = layout.rows[0], layout.rows[-1]
    for side, cells, column, opposite in (
        ("row", first.cells, 0, last.cells[-1]),
        ("column", [row.cells[-1] for row in layout.rows], -1, last.cells[0]),
    ):
        words = all(is_name(cell) and _is_text(cell) and cell not in parameters for cell in cells)
        if words and len(cells) > 1 and looks_numeric(opposite):
            raise grid.error(
                first.number,
                layout.columns[column],
                f"this {side} holds only words, and labels go in the first {side} alone; "
                f"if they are parameters, write one as +{cells[0]}",
            )


def _label(text: str) -> str:
    """A label without the apostrophe that keeps a spreadsheet from running it."""
    return re.sub(r"^'(?=[-=+@])", "", " ".join(text.split()))


def _names_in(text: str) -> frozenset[str] | None:
    """The names in a payoff; None if the cell cannot be a payoff."""
    if looks_numeric(text):
        return frozenset()
    try:
        parts = split_pair(text, bare=False) or (normalized(text),)
        return free_names(*map(parse_term, parts))
    except InputError:
        return None


def _is_text(text: str) -> bool:
    """Whether the cell is plainly words: no formula, or one with a name too long for a letter."""
    names = _names_in(text)
    if names is None or (text.startswith("'") and text[1:2] in "=+@"):
        return True
    return any(re.search(r"[^\W\d_]{3}", name) and not _GREEK.match(name) for name in names)


def _filled(row: Row) -> list[str]:
    return [cell for cell in row.cells if cell]


def _without_captions(grid: Grid) -> tuple[str, list[Row]]:
    rows = grid.rows
    if not rows:
        raise InputError(f"{grid.name}: there is no matrix in it")
    typical = [row for row in rows[-_SAMPLE:] if looks_numeric(_filled(row)[-1])] or rows
    width = max(len(_filled(row)) for row in typical[len(typical) // 2 :])

    def is_caption(row: Row, apart: bool) -> bool:
        cells = _filled(row)
        if looks_numeric(cells[0]) or not _is_text(cells[0]):
            return False
        if len(cells) == 1:
            return width > 1
        numbers = sum(map(looks_numeric, cells[:_SAMPLE]))
        if grid.delimiter == " ":
            return numbers < 2 and (len(cells) not in (width, width - 1) or (apart and numbers > 0))
        return len(cells) < width - 1 and (numbers == 0 or cells[0].endswith(":"))

    start, end = 0, len(rows)
    while start + 1 < end and is_caption(
        rows[start], rows[start + 1].number > rows[start].number + 1
    ):
        start += 1
    while start + 1 < end and _is_footnote(rows[end - 1]) and is_caption(rows[end - 1], True):
        end -= 1
    for row in [*rows[1:start], *rows[end:]]:
        note(f"{grid.name}, {grid.place(row.number)}: {excerpt(_caption(row))} is left out")
    return _caption(rows[0]) if start else "", rows[start:end]


def _caption(row: Row) -> str:
    return _label(" ".join(_filled(row)))


def _is_footnote(row: Row) -> bool:
    """A sentence. One or two words are more likely the label of a row whose payoffs are missing."""
    text = _caption(row)
    return len(text.split()) > 2 or ":" in text


def _rectangle(grid: Grid, rows: list[Row]) -> tuple[list[Row], list[int]]:
    """Rows of one length, without the columns that are empty or only name player 1."""
    lengths = [_used_length(row) for row in rows]
    width = max(lengths)
    if len(rows) > 1 and _lacks_corner(rows, lengths):
        rows, lengths = (
            [Row(rows[0].number, ["", *rows[0].cells]), *rows[1:]],
            [width, *lengths[1:]],
        )
    for row, length in zip(rows, lengths, strict=True):
        if len(row.cells) < width:
            longest = grid.place(rows[lengths.index(width)].number)
            raise grid.error(
                row.number, None, f"it has {counted(length, 'cell')}, but {longest} has {width}"
            )
    columns = [j for j in range(width) if any(row.cells[j] for row in rows)]
    if gaps := sorted(set(range(columns[0], columns[-1])) - set(columns)):
        note(f"{grid.name}, {grid.place(rows[0].number, gaps[0])}: an empty column is left out")
    first = [row.cells[columns[0]] for row in rows if row.cells[columns[0]]]
    if len(rows) > 2 and len(columns) > 2 and len(first) == 1 and _is_text(first[0]):
        columns = columns[1:]
    if any(len(row.cells) != len(columns) for row in rows):
        rows = [Row(row.number, [row.cells[j] for j in columns]) for row in rows]
    return rows, columns


def _used_length(row: Row) -> int:
    length = len(row.cells)
    while not row.cells[length - 1]:
        length -= 1
    return length


def _lacks_corner(rows: list[Row], lengths: list[int]) -> bool:
    """Whether the header is one cell short because nothing stands above the row labels."""
    header, stub = _filled(rows[0]), [row.cells[0] for row in rows[1:]]
    if set(lengths[1:]) != {len(rows[0].cells) + 1} or not rows[0].cells[0]:
        return False
    if not any(map(looks_numeric, stub)):
        return _is_count(header) or not any(map(looks_numeric, header))
    return (
        len(stub) > 1
        and _is_count(stub)
        and ((header[0] == stub[0] and _is_count(header)) or all(map(_is_text, header)))
    )


def _is_count(cells: Sequence[str]) -> bool:
    return any(list(cells) == [str(k + start) for k in range(len(cells))] for start in (0, 1))


class _Sides:
    """Decides whether the first row and the first column are labels."""

    def __init__(self, grid: Grid, rows: list[Row], parameters: frozenset[str]) -> None:
        self.grid, self.first = grid, rows[0].number
        self.corner, *self.header = rows[0].cells
        self.stub = [row.cells[0] for row in rows[1:]]
        inner = {cell for row in rows[1:_SAMPLE] for cell in row.cells[1:_SAMPLE]}
        self.inner_names = frozenset().union(*(_names_in(cell) or () for cell in inner))
        self.parameters = parameters

    def labelled(self) -> tuple[bool, bool]:
        if not self.corner:
            return self._with_empty_corner()
        if self.header and self.stub and self._is_corner():
            return True, self._are_labels(self.stub) or self._is_index()
        header = self._are_labels([self.corner, *self.header])
        stub = self._are_labels([self.corner, *self.stub])
        if not self.stub or not self.header:
            # One row or one column: its first cell alone can be a label.
            label = _is_text(self.corner) and self.corner not in self.parameters
            if label and all(map(_is_text, self.header + self.stub)):
                return True, True
            return label and not self.header, label and not self.stub
        if (
            not header
            and not stub
            and self._are_labels(self.header)
            and self._are_labels(self.stub)
        ):
            words = any(map(_is_text, self.header + self.stub))
            header = stub = words and not self._recur([self.corner])
        self._note_doubts(header, stub)
        return header, stub

    def _with_empty_corner(self) -> tuple[bool, bool]:
        sides = self.header, self.stub
        if not any(any(map(looks_numeric, side)) and not _is_count(side) for side in sides):
            return True, True
        if all(map(looks_numeric, self.header + self.stub)) and (
            min(map(len, sides)) < 2 or any(len(set(side)) < len(side) for side in sides)
        ):
            raise self.grid.error(self.first, 0, "the cell is empty; write 0 if the payoff is zero")
        self._note("the corner is empty, so the first row and column are read as labels")
        return True, True

    def _is_corner(self) -> bool:
        """Whether the first cell names the axes, as `player 1 \\ player 2` and `strategy` do."""
        found = _CORNER.search(self.corner)
        others = self.header + self.stub
        return bool(
            found
            and not looks_numeric(self.corner)
            and not any(found[0].lower() in cell.lower() for cell in others)
            and (
                not any(map(looks_numeric, self.header))
                or _is_count(self.header)
                or "\\" in self.corner
            )
        )

    def _is_index(self) -> bool:
        return "\\" in self.corner or _is_count(self.stub)

    def _are_labels(self, cells: Sequence[str]) -> bool:
        if any(cell in self.parameters for cell in cells) or self._recur(cells):
            return False
        words = sum(map(_is_text, filter(None, cells[:_SAMPLE])))
        if any(map(looks_numeric, cells[:_SAMPLE])):
            return words > 1 and 2 * words > len(cells[:_SAMPLE])
        letters = all(is_name(cell) for cell in cells) and len(set(cells)) == len(cells)
        return words > 0 or (letters and not self.inner_names)

    def _recur(self, cells: Sequence[str]) -> bool:
        """Whether these are names that the payoffs use too, as in `win, lose` above `lose, win`."""
        return bool(self.inner_names.intersection(cells)) and all(map(is_name, cells))

    def _note_doubts(self, header: bool, stub: bool) -> None:
        for name, cells, is_labels, other in (
            ("row", self.header, header, stub),
            ("column", self.stub, stub, header),
        ):
            line = [self.corner, *cells]
            if is_labels and not other and not any(map(_is_text, line)) and self.corner.islower():
                self._note(
                    f"the first {name} ({', '.join(line[:3])}) is read as labels; "
                    f"if these are payoffs, write one as +{self.corner}"
                )
            numbered = _is_count(cells) if other else _is_count(line) and line[0] == "0"
            if not is_labels and numbered and len(cells) > (1 if other else 2):
                self._note(
                    f"the first {name} ({', '.join(line[other:][:3])}, ...) is read as payoffs; "
                    "if it only numbers the strategies, remove it"
                )

    def _note(self, message: str) -> None:
        note(f"{self.grid.name}, {self.grid.place(self.first)}: {message}")
