"""Matchup charts, which leave blank the cells where a strategy meets itself.

Each cell is the row's share of a fixed amount, such as wins in ten games. By symmetry, a strategy
gets half of that amount against itself.
"""

import re
from collections.abc import Callable, Sequence
from itertools import combinations
from typing import TypeAlias

from exactgame.errors import InputError
from exactgame.exact.printing import term_text
from exactgame.exact.terms import Expr, Term, make
from exactgame.formats.grids.cells import EMPTY
from exactgame.formats.rounding import Rounding
from exactgame.running import note

Labels: TypeAlias = Sequence[Sequence[str]]
Cells: TypeAlias = Sequence[Sequence[Term | None]]
Payoffs: TypeAlias = tuple[tuple[Term, ...], ...]

_BLANK = re.compile(r"[-–—−*/\\.×]*|n/?a|nan|null|none", re.IGNORECASE)


def is_blank(text: str) -> bool:
    """Whether a chart could mark a mirror cell so."""
    return bool(_BLANK.fullmatch(text))


def mirror_columns(cells: Sequence[Sequence[object]], labels: Labels) -> list[int] | None:
    """For each row the column of the same strategy, if all of those cells are None.

    Where the two sides' labels differ, as short forms do, those cells are the diagonal. Then two
    strategies are too few, since a single sum shows no symmetry.
    """
    size, (rows, columns) = len(cells), labels
    places = {label.casefold(): j for j, label in enumerate(columns)}
    alike = len(places) == size and len(rows) == size
    alike = alike and places.keys() == {label.casefold() for label in rows}
    if size < (2 if alike else 3) or any(len(row) != size for row in cells):
        return None
    same = [places[label.casefold()] for label in rows] if alike else list(range(size))
    return same if all(row[j] is None for row, j in zip(cells, same, strict=True)) else None


def filled(
    cells: Cells, same: Sequence[int], name: str, place: Callable[[int, int], str]
) -> Payoffs:
    """The chart with its mirror cells filled in. `place` names a cell, for an error."""
    for i, row in enumerate(cells):
        if stray := [j for j, cell in enumerate(row) if cell is None and j != same[i]]:
            raise InputError(f"{name}, {place(i, stray[0])}: {EMPTY}")
    rounding = Rounding(rationalize=True)  # Only the sums are mended, and not the payoffs.
    sums: dict[Term, str] = {}
    for i, k in combinations(range(len(cells)), 2):
        first, second = (rounding(cells[a][same[b]] or 0) for a, b in ((i, k), (k, i)))
        if (total := rounding(collected(first + second))) not in sums:
            sums[total] = f"{term_text(total)} at {place(i, same[k])}"
        if len(sums) > 1:
            raise InputError(
                f"{name}: the mirror cells are blank, and cannot be worked out, since a cell and "
                f"its opposite add up to {', but to '.join(sums.values())}; "
                "write what a strategy gets against itself"
            )
    half = make("/", total, 2)
    note(
        f"{name}: opposite cells add up to {term_text(total)}, "
        f"so the blank mirror cells are read as {term_text(half)}"
    )
    return tuple(tuple(half if cell is None else cell for cell in row) for row in cells)


def collected(term: Term) -> Term:
    """The term with its like parts collected, so that `a - a` is 0."""
    if not isinstance(term, Expr):
        return term
    from exactgame.exact.polynomials import simplified

    return simplified(term)
