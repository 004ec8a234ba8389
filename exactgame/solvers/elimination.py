"""Square linear systems whose entries are rational functions, by fraction-free elimination."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

from exactgame.exact.algebraic import sparse, univariate
from exactgame.exact.polynomials import Ring
from exactgame.exact.quotients import Poly, RationalFunction
from exactgame.exact.univariate import UnivariateRing
from exactgame.running import tick

TOTAL = -1
"""The key of an equation's right-hand side."""

_Row: TypeAlias = dict[int, Any]


def solve_system(
    equations: Sequence[Mapping[int, RationalFunction]], ring: Ring
) -> tuple[dict[int, RationalFunction], Poly] | None:
    """The unknowns by key, and the determinant up to denominators; None if that is zero.

    Bareiss's rule keeps each entry a minor of the system, so every division is exact. Constant
    pivots come first, since they leave the rows without that unknown as they are.
    """
    rows = [_cleared(equation, ring) for equation in equations]
    previous = ring.one
    dense = len(ring.atoms) == 1 and not isinstance(ring, UnivariateRing)
    if dense:  # FLINT's polynomials in one unknown are several times faster.
        rows = [{j: univariate(entry) for j, entry in row.items()} for row in rows]
        previous = univariate(previous)
    zero = 0 * previous
    done: list[tuple[int, _Row]] = []
    while rows:
        tick()
        if (choice := _pivot(rows)) is None:
            return None
        row, column = rows.pop(choice[0]), choice[1]
        if row[column].is_constant():
            row = {j: entry / row[column] for j, entry in row.items()}
        rows = [_eliminated(other, row, column, previous, zero) for other in rows]
        previous = row[column]
        done.append((column, row))
    scaled = {TOTAL: -previous}
    for column, row in reversed(done):
        rest = sum((entry * scaled[j] for j, entry in row.items() if j != column), zero)
        scaled[column] = -rest / row[column]
    if dense:
        scaled = {j: sparse(entry) for j, entry in scaled.items()}
    determinant = -scaled.pop(TOTAL)
    return {j: RationalFunction.of(entry, determinant) for j, entry in scaled.items()}, determinant


def _cleared(equation: Mapping[int, RationalFunction], ring: Ring) -> _Row:
    common = ring.one
    for entry in equation.values():
        if not entry.denominator.is_one():
            common *= entry.denominator / entry.denominator.gcd(common)
    return {
        j: entry.numerator * (common / entry.denominator) for j, entry in equation.items() if entry
    }


def _pivot(rows: Sequence[_Row]) -> tuple[int, int] | None:
    """A constant if there is one, and among those the one that fills in least (Markowitz)."""
    counts = Counter(j for row in rows for j in row)
    choices = (
        (not entry.is_constant(), (len(row) - 1) * (counts[j] - 1), len(entry), i, j)
        for i, row in enumerate(rows)
        for j, entry in row.items()
        if j != TOTAL
    )
    best = min(choices, default=None)
    return None if best is None else best[3:]


def _eliminated(row: _Row, pivot_row: _Row, column: int, previous: Any, zero: Any) -> _Row:
    pivot = pivot_row[column]
    if column not in row:
        return row if pivot == previous else {j: e * pivot / previous for j, e in row.items()}
    factor = row[column]
    keys = (row.keys() | pivot_row.keys()) - {column}
    mixed = ((j, row.get(j, zero) * pivot - factor * pivot_row.get(j, zero)) for j in keys)
    return {j: entry / previous for j, entry in mixed if not entry.is_zero()}
