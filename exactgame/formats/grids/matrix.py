"""Turn a grid of cells into a matrix game."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from operator import contains
from typing import Any, cast

from exactgame.errors import InputError, excerpt
from exactgame.exact.names import note_names
from exactgame.exact.printing import term_text
from exactgame.exact.terms import Expr, Term, free_names, make
from exactgame.formats.grids import cells
from exactgame.formats.grids.grid import Grid, Row
from exactgame.formats.grids.layout import SUMMARY, Layout, find_layout, find_table, label
from exactgame.formats.grids.long_form import MAX_WIDTH, find_long_form, pivoted
from exactgame.formats.grids.mirror import (
    Cells,
    Payoffs,
    collected,
    filled,
    is_blank,
    mirror_columns,
)
from exactgame.formats.grids.remarks import without_remarks
from exactgame.formats.grids.sizes import sized_game
from exactgame.formats.grids.splitting import split_text
from exactgame.games.matrix import MatrixGame
from exactgame.running import note, tick

_INTEGER = re.compile(r"-?[0-9]{1,4000}")
_SUMMARIES: Mapping[str, Callable[..., Any]] = {"total": sum, "sum": sum, "min": min, "max": max}


def text_game(text: str, name: str, parameters: frozenset[str] = frozenset()) -> MatrixGame:
    """The matrix in a CSV, TSV or plain text file."""
    return grid_game(split_text(text, name), parameters)


def grid_game(grid: Grid, parameters: frozenset[str] = frozenset()) -> MatrixGame:
    grid = without_remarks(grid)
    if (sized := sized_game(grid)) is not None:
        return sized
    title, rows, columns = find_table(grid)
    if (long := _long_game(grid, rows, columns, parameters)) is not None:
        return replace(long, title=title)
    layout = find_layout(grid, title, rows, columns, parameters)
    labels = layout.row_labels, layout.column_labels
    table = _Table(grid, layout)
    same = table.leave_out_mirror_cells()
    entries, constant = table.payoffs()
    table.note_names(entries, parameters)

    def place(i: int, j: int) -> str:
        return grid.place(layout.rows[i].number, layout.columns[j])

    payoffs = cast("Payoffs", entries) if same is None else filled(entries, same, grid.name, place)
    table.refuse_two_matrices(payoffs)
    return _without_summaries(MatrixGame(payoffs, *labels, constant, title=title), grid.name)


def _long_game(
    grid: Grid, rows: list[Row], columns: list[int], parameters: frozenset[str]
) -> MatrixGame | None:
    if not 3 <= len(columns) <= MAX_WIDTH or not grid.may_have_labels or len(rows) < 3:
        return None
    top, below = rows[0].cells, zip(*(row.cells for row in rows[1:]), strict=True)
    if len(top) == 3 and (not top[0] or "\\" in top[0]):
        return None  # It is the corner of a matrix with labels.
    has_header = not any(map(cells.looks_numeric, top)) and not any(map(contains, below, top))
    total = SUMMARY.fullmatch(rows[-1].cells[0]) and not rows[-1].cells[1]
    body = rows[has_header : -1 if total else None]
    lines = [row.cells for row in body]
    form = find_long_form(top if has_header else (), lines, parameters, grid.name)
    if form is None:
        return None
    texts = [[line[j] for j in form.payoffs] for line in lines]
    texts = [[f"({'; '.join(pair)})"] if len(pair) > 1 else pair for pair in texts]
    listed = [Row(row.number, text) for row, text in zip(body, texts, strict=True)]
    table = _Table(grid, Layout("", listed, [columns[form.payoffs[0]]], (), ()))
    entries, constant = table.payoffs()
    table.note_names(entries, parameters)
    keys = [(label(line[form.keys[0]]), label(line[form.keys[1]])) for line in lines]
    values = [cast("Term", entry) for (entry,) in entries]
    game = pivoted(keys, values, lambda k: grid.place(body[k].number), grid.name)
    return replace(game, constant=constant)


class _Table:
    """The payoff cells. Each distinct text is read once, which keeps large files fast."""

    def __init__(self, grid: Grid, layout: Layout) -> None:
        self.grid, self.layout = grid, layout
        self.texts = dict.fromkeys(chain.from_iterable(row.cells for row in layout.rows))

    def place(self, text: str) -> str:
        row = next(row for row in self.layout.rows if text in row.cells)
        return self.grid.place(row.number, self.layout.columns[row.cells.index(text)])

    def error(self, text: str, cause: str) -> InputError:
        return InputError(f"{self.grid.name}, {self.place(text)}: {cause}")

    def leave_out_mirror_cells(self) -> list[int] | None:
        """In a matchup chart, read no blank cell, and give each row's own column."""
        rows, layout = self.layout.rows, self.layout
        if not any(map(is_blank, rows[0].cells)):
            return None
        blanks = set(filter(is_blank, self.texts))
        marked = [[None if cell in blanks else cell for cell in row.cells] for row in rows]
        same = mirror_columns(marked, (layout.row_labels, layout.column_labels))
        if same is not None:
            self.texts = {text: None for text in self.texts if text not in blanks}
        return same

    def payoffs(self) -> tuple[Cells, Term]:
        """Player 1's payoffs, and the sum of both players'."""
        values: dict[str, Term] = {t: int(t) for t in self.texts if _INTEGER.fullmatch(t)}
        others = [text for text in self.texts if text not in values]
        with_commas = [text for text in others if "," in text or ";" in text]
        bare = any(map(cells.is_bare_pair, with_commas))
        constant: Term = 0
        if any(cells.split_pair(text, bare) for text in with_commas):
            values, constant = self._pairs(bare)
        else:
            mark = self._mark(others) if with_commas else "."
            values |= {text: self._read(text, text, mark) for text in others}
            self._note_doubtful_numbers(others, mark)
        rows = self.layout.rows
        return tuple(tuple(map(values.get, row.cells)) for row in rows), constant

    def _read(self, text: str, cell: str, mark: cells.Mark) -> Term:
        tick()
        try:
            return cells.read_cell(text, mark)
        except InputError as error:
            raise self.error(cell, str(error)) from None

    def _mark(self, texts: Sequence[str]) -> cells.Mark:
        mark, clash = cells.decimal_mark(texts)
        if clash:
            point, comma = clash
            cause = f"{excerpt(comma)} has a decimal comma, but {self.place(point)} has a point"
            raise self.error(comma, cause)
        pairs = [re.fullmatch(r"(-?[0-9]{1,9}),([0-9]{1,9})", text) for text in self.texts]
        sums = {int(pair[1]) + int(pair[2]) if pair else None for pair in pairs}
        if len(pairs) > 1 and len(self.layout.rows) > 1 and len(sums) == 1 and None not in sums:
            cause = "this is a decimal or a pair of payoffs; use a point, or brackets"
            raise self.error(texts[0], cause)
        return mark

    def _note_doubtful_numbers(self, texts: Sequence[str], mark: cells.Mark) -> None:
        if self.grid.delimiter != ";" and mark != ",":
            return
        grouped = [t for t in texts if re.fullmatch(r"-?[1-9][0-9]{0,2}\.[0-9]{3}", t)]
        if grouped and (mark == "," or cells.decimal_mark(texts)[0] != "."):
            reading = term_text(cells.read_cell(grouped[0], mark))
            note(f"{self.grid.name}, {self.place(grouped[0])}: {grouped[0]} is read as {reading}")

    def _pairs(self, bare: bool) -> tuple[dict[str, Term], Term]:
        pairs: dict[str, tuple[str, str]] = {}
        for text in self.texts:
            if (pair := cells.split_pair(text, bare)) is None:
                raise self.error(text, f"{excerpt(text)} is not a pair of payoffs, like the others")
            pairs[text] = pair
        mark = cells.decimal_mark(chain.from_iterable(pairs.values()))[0]
        values: dict[str, Term] = {}
        first = ""
        constant: Term = 0
        for text, pair in pairs.items():
            values[text], other = (self._read(part, text, mark) for part in pair)
            total = collected(make("+", values[text], other))
            if not first:
                first, constant = text, total
            elif collected(total - constant) != 0:
                raise InputError(
                    f"{self.grid.name}: the game is not constant-sum: the payoffs add up to "
                    f"{term_text(constant)} at {self.place(first)}, but to {term_text(total)} "
                    f"at {self.place(text)}"
                )
        return values, constant

    def note_names(self, payoffs: Cells, parameters: frozenset[str]) -> None:
        """Say where each free name first stands, since it may be a stray word."""
        found: dict[str, str] = {}
        for row, entries in zip(self.layout.rows, payoffs, strict=True):
            if Expr in set(map(type, entries)):
                for column, entry in zip(self.layout.columns, entries, strict=True):
                    for name in sorted(free_names(entry or 0) - parameters - found.keys()):
                        found[name] = self.grid.place(row.number, column)
        note_names(self.grid.name, found, parameters)

    def refuse_two_matrices(self, payoffs: Sequence[Sequence[Term]]) -> None:
        """Two blocks of one size, with a gap between them, may be the two players' matrices."""
        rows, half = self.layout.rows, len(payoffs) // 2
        columns, middle = self.layout.columns, len(payoffs[0]) // 2
        if middle > 1 and len(columns) % 2 == 0 and columns[middle] > columns[middle - 1] + 1:
            sums = {row[j] + row[middle + j] for row in payoffs for j in range(middle)}
            if len(sums) == 1:
                cause = "this looks like player 2's matrix; remove it, or else the empty column"
                raise self.grid.error(rows[0].number, columns[middle], cause)
        gaps = [k for k in range(1, len(rows)) if rows[k].number > rows[k - 1].number + 1]
        if half < 2 or len(rows) % 2 or gaps != [half] or self.layout.row_labels:
            return
        both = zip(chain(*payoffs[:half]), chain(*payoffs[half:]), strict=True)
        if len({first + second for first, second in both}) == 1:
            cause = "this looks like player 2's matrix; remove it, or else the blank line above"
            raise self.grid.error(rows[half].number, None, cause)
        place = self.grid.place(rows[half].number)
        note(f"{self.grid.name}, {place}: the rows after the blank line are read as more rows")


def _without_summaries(game: MatrixGame, name: str) -> MatrixGame:
    """Drop a last row or column that is labelled as a total, minimum or maximum, and is one."""
    if _is_summary(game, 0, name):
        game = replace(game, payoffs=game.payoffs[:-1], row_labels=game.row_labels[:-1])
    if _is_summary(game, 1, name):
        payoffs = tuple(row[:-1] for row in game.payoffs)
        game = replace(game, payoffs=payoffs, column_labels=game.column_labels[:-1])
    return game


def _is_summary(game: MatrixGame, player: int, name: str) -> bool:
    match = SUMMARY.fullmatch(game.labels(player)[-1])
    if match is None or game.shape[player] < 3 or not game.is_numeric:
        return False
    summarise = _SUMMARIES[match[1].lower()]
    lines = game.payoffs if player else zip(*game.payoffs, strict=True)
    fits = all(summarise(line[:-1]) == line[-1] for line in lines)
    fate = "sums up the others, and is left out" if fits else "is read as a strategy"
    note(f"{name}: {game.choice_name(player, game.shape[player] - 1)} {fate}")
    return fits
