"""Matrix games from Python objects: rows, arrays, data frames, dictionaries and pairs of them.

Many objects can be iterated over, and few give a matrix's rows that way: a polars frame gives its
columns, and a graph its nodes. So only the kinds of object that are named here are taken.
"""

from collections.abc import Iterator, Mapping, Sequence, ValuesView
from numbers import Integral
from typing import Any

from exactgame.errors import InputError, excerpt, located
from exactgame.exact.printing import term_text
from exactgame.exact.terms import Expr, Term
from exactgame.formats.grids.cells import is_missing
from exactgame.formats.grids.labels import is_words
from exactgame.formats.grids.long_form import MAX_WIDTH, find_long_form, pivoted
from exactgame.formats.grids.mirror import Labels, filled, is_blank, mirror_columns
from exactgame.formats.pairs import paired
from exactgame.games.matrix import MatrixGame
from exactgame.loading.names import review_names
from exactgame.loading.objects import Terms
from exactgame.running import note

_NAME = "the table"
_SHORT_FLOATS = ("float16", "float32")


def library_of(value: object) -> set[str]:
    """The packages that define the value's class and its bases."""
    return {cls.__module__.partition(".")[0] for cls in type(value).__mro__}


def type_name(value: object) -> str:
    package = type(value).__module__.partition(".")[0]
    return f"{package}.{type(value).__name__}".removeprefix("builtins.")


class MatrixReader:
    """`parameters` are the names that the caller has set, which are therefore no labels."""

    def __init__(self, terms: Terms, parameters: frozenset[str]) -> None:
        self._terms, self._parameters = terms, parameters

    def read(self, data: Any) -> MatrixGame:
        if (frame := _frame(data)) is not None:
            return self._table(*frame)
        if isinstance(data, Mapping) and "networkx" not in library_of(data):
            return self._dictionary(data)
        listed = _listed(data)
        if listed is None:
            cure = "; pass it to from_rules" if hasattr(data, "play") else ""
            raise InputError(
                f"a {type_name(data)} is not read as a game"
                + (cure or "; give a list of rows, a path or a catalog name")
            )
        if len(listed) == 2 and all(map(_is_matrix, listed)):
            return self._two(data, listed)
        rows = []
        for i, row in enumerate(listed, 1):
            if (entries := _listed(row)) is None:
                raise InputError(f"row {i} is a {type_name(row)}, and not a list of payoffs")
            rows.append(entries)
        if rows and rows[0] and _is_list(rows[0][0]):
            return self._pairs(rows)
        return self._long((), rows) or self._matrix(rows, ((), ()))

    def review(self, game: MatrixGame) -> None:
        """Say which names of the caller's strings are free. A sympy symbol is meant as one."""
        declared = self._parameters | self._terms.symbols.keys()
        texts = (
            (_place(i, j), term_text(entry))
            for i, row in enumerate(game.payoffs)
            for j, entry in enumerate(row)
            if isinstance(entry, Expr)
        )
        review_names("the game", texts, game.parameters - declared, declared)

    def _two(self, data: Any, listed: list[Any]) -> MatrixGame:
        """Two things that each look like a matrix: the players', or two rows of pairs."""
        if isinstance(listed[0], list | tuple):
            cell = listed[0][0]
            if len(cell) == 2 and isinstance(cell, tuple) and not isinstance(data, tuple):
                return self._pairs(listed)
            if len(cell) == 2 and (isinstance(cell, tuple) or not isinstance(data, tuple)):
                raise InputError(
                    "this is either two matrices or two rows of pairs; give a tuple (A, B) of "
                    "lists, or lists of tuples (a, b)"
                )
        return self.pair(*listed)

    def pair(self, first: Any, second: Any) -> MatrixGame:
        with located("player 1's matrix"):
            own = self.read(first)
        with located("player 2's matrix"):
            other = self.read(second)
        return paired(own, other, self._terms.inexact)

    def _pairs(self, rows: Sequence[Sequence[Any]], labels: Labels = ((), ())) -> MatrixGame:
        for i, row in enumerate(rows, 1):
            for j, cell in enumerate(row, 1):
                if not _is_list(cell) or len(cell) != 2:
                    raise InputError(f"row {i}, column {j}: this is not a pair of payoffs")
        own, other = (
            self._matrix([[cell[k] for cell in row] for row in rows], labels) for k in (0, 1)
        )
        return paired(own, other, self._terms.inexact)

    def _matrix(self, rows: Sequence[Sequence[Any]], labels: Labels) -> MatrixGame:
        if rows and any(map(_is_blank, rows[0])):
            marked = [[None if _is_blank(cell) else cell for cell in row] for row in rows]
            if (same := mirror_columns(marked, labels)) is not None:
                cells = [
                    [
                        None if cell is None else self._entry(i, j, cell)
                        for j, cell in enumerate(row)
                    ]
                    for i, row in enumerate(marked)
                ]
                rows = filled(cells, same, _NAME, _place)
        payoffs = tuple(self._row(i, row) for i, row in enumerate(rows))
        return MatrixGame(payoffs, tuple(labels[0]), tuple(labels[1]))

    def _row(self, i: int, row: Sequence[Any]) -> tuple[Term, ...]:
        try:
            return tuple(map(self._terms.term, row))
        except InputError:  # Only then is the place of each entry worth its time.
            return tuple(self._entry(i, j, entry) for j, entry in enumerate(row))

    def _entry(self, i: int, j: int, entry: object) -> Term:
        with located(_place(i, j)):
            return self._terms.term(entry)

    def _table(self, index: Sequence[Any], header: Sequence[str], rows: list[Any]) -> MatrixGame:
        """A data frame, whose row labels may stand in its first or last column."""
        if not rows:
            raise InputError("a matrix needs at least one row and one column")
        if index and isinstance(index[0], tuple) and len(index[0]) == 2 and len(rows[0]) == 1:
            keys = [(str(row), str(column)) for row, column in index]
            return self._pivoted(keys, [row[0] for row in rows])
        is_labelled = index and isinstance(index[0], str) and str not in map(type, rows[0])
        if not is_labelled and (long := self._long(header, rows)) is not None:
            return long
        for j in (0, len(rows[0]) - 1) if not index and len(rows[0]) > 1 else ():
            column = [row[j] for row in rows]
            if self._are_labels(column, header[j] if header else "", header):
                note(f"the {'last' if j else 'first'} column is read as the labels of the rows")
                index, header = column, [*header[:j], *header[j + 1 :]]
                rows = [[*row[:j], *row[j + 1 :]] for row in rows]
                break
        labels = tuple(map(str, index)), header
        if _is_list(rows[0][0]):
            return self._pairs(rows, labels)
        return self._matrix(rows, labels)

    def _are_labels(self, column: Sequence[Any], title: str, header: Sequence[str]) -> bool:
        if not all(isinstance(cell, str) and not is_missing(cell) for cell in column):
            return False
        if len(set(column)) < len(column) or self._parameters.intersection(column):
            return False
        untitled = bool(header) and (not title or title.startswith("Unnamed: "))
        return untitled or set(column) <= set(header) or all(map(is_words, column))

    def _long(self, header: Sequence[str], rows: Sequence[Sequence[Any]]) -> MatrixGame | None:
        if len(rows) < 3 or len(rows[0]) > MAX_WIDTH or len(set(map(len, rows))) > 1:
            return None
        if not header and not any(isinstance(cell, str) for cell in rows[0]):
            return None
        lines = [list(map(_cell_text, row)) for row in rows]
        if (form := find_long_form(header, lines, self._parameters, _NAME)) is None:
            return None
        keys = [(str(row[form.keys[0]]), str(row[form.keys[1]])) for row in rows]
        own, *other = (self._pivoted(keys, [row[j] for row in rows]) for j in form.payoffs)
        return paired(own, other[0], self._terms.inexact) if other else own

    def _pivoted(self, keys: Sequence[tuple[str, str]], values: Sequence[Any]) -> MatrixGame:
        terms = []
        for (row, column), value in zip(keys, values, strict=True):
            with located(f"{excerpt(row)} against {excerpt(column)}"):
                terms.append(self._terms.term(value))
        return pivoted(keys, terms, lambda k: f"entry {k + 1}", _NAME)

    def _dictionary(self, data: Mapping[Any, Any]) -> MatrixGame:
        """Payoffs by row and then by column, or by pairs of a row and a column."""
        if data and all(isinstance(row, Mapping) for row in data.values()):
            if empty := [row for row in data if not data[row]]:
                raise InputError(f"the row {excerpt(str(empty[0]))} has no payoffs")
            entries = [((a, b), value) for a, row in data.items() for b, value in row.items()]
        elif data and all(isinstance(key, tuple) and len(key) == 2 for key in data):
            entries = list(data.items())
        else:
            raise InputError(
                "a dictionary must give each row's payoffs by column, as in "
                "{'up': {'left': 1, 'right': 0}}; lists could be rows or columns"
            )
        kept = [(key, value) for key, value in entries if key[0] != key[1] or not _is_blank(value)]
        keys, values = [(str(a), str(b)) for (a, b), _ in kept], [value for _, value in kept]
        if not kept:
            raise InputError("the dictionary holds no payoffs")
        if all(_is_list(value) and len(value) == 2 for value in values):
            own, other = (self._pivoted(keys, [pair[k] for pair in values]) for k in (0, 1))
            return paired(own, other, self._terms.inexact)
        return self._pivoted(keys, values)


def _place(i: int, j: int) -> str:
    return f"row {i + 1}, column {j + 1}"


def _cell_text(cell: object) -> str:
    """Enough of a cell to tell the layout by. A symbol or a huge number is no label."""
    return str(cell) if isinstance(cell, str) or (_is_small(cell)) else "0"


def _is_small(cell: object) -> bool:
    return _is_float(cell) or (isinstance(cell, Integral) and abs(int(cell)) < 2**64)


def _is_blank(cell: Any) -> bool:
    if isinstance(cell, str):
        return is_blank(cell)
    return cell is None or type(cell).__name__ == "NAType" or (_is_float(cell) and cell != cell)


def _is_float(cell: object) -> bool:
    return isinstance(cell, float) or type(cell).__name__ in _SHORT_FLOATS


def _is_list(value: object) -> bool:
    is_sequence = isinstance(value, Sequence) and not isinstance(value, str | bytes)
    return is_sequence or getattr(value, "ndim", 0) == 1


def _is_matrix(value: Any) -> bool:
    if isinstance(value, list | tuple):
        return bool(value) and _is_list(value[0])
    return isinstance(value, Mapping) or len(getattr(value, "shape", ())) == 2


def _listed(data: Any) -> list[Any] | None:
    """The rows of a matrix, or the entries of a row; None for an unknown kind of object."""
    if isinstance(data, list):
        return data
    if isinstance(data, str | bytes):
        return None
    if hasattr(data, "toarray"):
        data = data.toarray()
    elif not hasattr(data, "tolist") and library_of(data) & {"xarray", "polars"}:
        data = data.to_numpy() if hasattr(data, "dtype") else None
    if hasattr(data, "tolist"):
        # Python's floats would add digits to shorter ones.
        short = str(getattr(data, "dtype", "")) in _SHORT_FLOATS and data.ndim
        data = list(data.__array__()) if short and not hasattr(data, "mask") else data.tolist()
    return list(data) if isinstance(data, Sequence | Iterator | ValuesView) else None


def _frame(data: Any) -> tuple[list[Any], list[str], list[Any]] | None:
    """A data frame's row labels, column labels and rows.

    Columns keep their own types this way, so no large integer passes through a float.
    """
    library = library_of(data)
    if "pandas" in library and getattr(getattr(data, "index", None), "nlevels", 0) == 2:
        data = data.to_frame() if data.ndim == 1 else data
    if "pandas" in library and hasattr(data, "columns"):
        index, header = (
            [] if type(axis).__name__ == "RangeIndex" else list(axis)
            for axis in (data.index, data.columns)
        )
        columns = [data.iloc[:, j].to_numpy() for j in range(data.shape[1])]
    elif "polars" in library and hasattr(data, "get_columns"):
        index, header = [], data.columns
        header = [] if header == [f"column_{j}" for j in range(len(header))] else header
        columns = [c.to_numpy() if c.dtype.is_float() else c.to_list() for c in data.get_columns()]
    elif "pyarrow" in library and hasattr(data, "column_names"):
        index, header = [], data.column_names
        columns = [column.to_pylist() for column in data.columns]
    else:
        return None
    return index, list(map(str, header)), list(zip(*columns, strict=True))
