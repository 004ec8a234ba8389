"""Tables in long form, with a row's label, a column's label and their payoff on each line."""

import re
from collections.abc import Callable, Sequence
from itertools import product
from typing import NamedTuple

from exactgame.errors import InputError, excerpt
from exactgame.exact.parser import is_name
from exactgame.exact.terms import Term
from exactgame.formats.grids.cells import looks_numeric
from exactgame.formats.grids.labels import SAMPLE, is_count, is_words, names_in
from exactgame.formats.grids.mirror import filled
from exactgame.games.matrix import MatrixGame
from exactgame.running import note

MAX_WIDTH = 12
"""No wider table is taken for one in long form."""

_ROW = re.compile(r"^i$|\brow|(?:\bp|player|strategy|action)\W?1\b", re.IGNORECASE)
_COLUMN = re.compile(r"^j$|\bcol(?:umn)?s?\b|(?:\bp|player|strategy|action)\W?2\b", re.IGNORECASE)
_PAYOFF = re.compile(r"payoff|value|utility|reward|score|result", re.IGNORECASE)
_FEW = 6
"""Fewer lines than this may fall into the pattern by chance."""


class LongForm(NamedTuple):
    """Which of a table's columns hold what."""

    keys: tuple[int, int]
    payoffs: tuple[int, ...]
    """Player 1's, and perhaps player 2's."""


def find_long_form(
    header: Sequence[str], lines: Sequence[Sequence[str]], parameters: frozenset[str], name: str
) -> LongForm | None:
    """The parts of the table, if it is in long form. `header` is empty if there is none."""
    if len(lines) < 3 or not 3 <= len(lines[0]) <= MAX_WIDTH:
        return None
    columns = dict(enumerate(zip(*lines, strict=True)))
    titles = [title.replace("_", " ") for title in header] or [""] * len(columns)
    if header and len(columns) > 3 and titles[0] in ("", "index", "id") and is_count(columns[0]):
        del columns[0]  # A data frame's own numbering.
    columns = {j: column for j, column in columns.items() if any(column)}
    if len(columns) < 3:
        return None
    named = [j for j, column in columns.items() if _are_names(column, parameters)]
    if len(named) < 2 and len(columns) > 3:
        return None
    first, second = named[:2] if len(named) > 1 else list(columns)[:2]
    if _COLUMN.search(titles[first]) and _ROW.search(titles[second]):
        first, second = second, first
    others = tuple(j for j in columns if j not in (first, second))
    keys = columns[first], columns[second]
    height, width = (len(set(key)) for key in keys)
    if max(height, width) == len(lines) or min(height, width) < 2:
        return None
    if any(
        j not in named and not all(map(looks_numeric, set(columns[j]))) for j in (first, second)
    ):
        return None
    whole = height * width == len(set(zip(*keys, strict=True))) == len(lines)
    titled = bool(_ROW.search(titles[first]) and _COLUMN.search(titles[second]))
    titled &= not titles[others[0]].endswith("3")  # Strategy 1, Strategy 2 and Strategy 3.
    many = len(lines) >= _FEW
    numbers = any(all(map(looks_numeric, columns[j][:SAMPLE])) for j in others)
    if first in named and second in named:
        plain = all(is_words(key[0]) for key in keys) and (many or bool(header))
        sure = titled or (whole and (numbers or bool(header))) or (plain and numbers)
    else:
        hinted = bool(header) and (many or bool(_PAYOFF.search(titles[others[0]])))
        sure = titled or (whole and (hinted or (bool(named) and named[0] in (first, second))))
    if not sure:
        if whole and many:
            note(
                f"{name}: this is read as a matrix of three columns; if each line is a row, a "
                "column and their payoff, give it the header row,column,payoff"
            )
        return None
    if len(others) > 2 or any(j in named and not titled and not whole for j in others):
        raise InputError(
            f"{name}: the table is in long form, but has {len(columns)} columns; "
            "keep only the two strategies and the payoff"
        )
    sides = [excerpt(header[j]) if header else f"column {j + 1}" for j in (first, second)]
    note(
        f"{name}: the table is read in long form: player 1 picks from {sides[0]}, and player 2 "
        f"from {sides[1]}"
    )
    return LongForm((first, second), others)


def _are_names(column: Sequence[str], parameters: frozenset[str]) -> bool:
    """Whether the cells can be labels, and are neither numbers nor plainly formulas."""
    distinct = list(dict.fromkeys(column))
    return parameters.isdisjoint(distinct) and all(
        is_name(cell) or is_words(cell) or (cell and names_in(cell) is None)
        for cell in distinct[:SAMPLE]
    )


def pivoted(
    keys: Sequence[tuple[str, str]], values: Sequence[Term], place: Callable[[int], str], name: str
) -> MatrixGame:
    """The matrix, with its strategies in the order in which they first come."""
    entries: dict[tuple[str, str], Term] = {}
    for k, (key, value) in enumerate(zip(keys, values, strict=True)):
        if key in entries:
            raise InputError(
                f"{name}, {place(k)}: {_meeting(*key)} is given twice, "
                f"here and at {place(keys.index(key))}"
            )
        entries[key] = value
    rows, columns = (tuple(dict.fromkeys(side)) for side in zip(*keys, strict=True))
    if len(entries) == len(rows) * len(columns):
        return MatrixGame(tuple(tuple(entries[a, b] for b in columns) for a in rows), rows, columns)
    is_chart = set(rows) == set(columns) and not any((a, a) in entries for a in rows)
    for a, b in product(rows, columns):
        if (a, b) not in entries and not (is_chart and a == b):
            raise InputError(f"{name}: no payoff is given for {_meeting(a, b)}")
    cells = [[entries.get((a, b)) for b in rows] for a in rows]
    payoffs = filled(cells, range(len(rows)), name, lambda i, j: _meeting(rows[i], rows[j]))
    return MatrixGame(payoffs, rows, rows)


def _meeting(row: str, column: str) -> str:
    return f"{excerpt(row)} against {excerpt(column)}"
