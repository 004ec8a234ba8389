"""The matrix of a formula's values."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import product
from typing import Any

from exactgame.errors import InputError, TooLargeError
from exactgame.exact.structures import require_number
from exactgame.exact.terms import Expr, Term, substitute
from exactgame.exact.values import label_of
from exactgame.running import tick

SMALL = 1_500
"""Up to this many entries, working them out one by one ends before NumPy would load."""
MAX_DIGITS = 2_000_000_000
_SAMPLES = 4


def tabulated(
    term: Term, rows: Sequence[Mapping[str, Term]], columns: Sequence[Mapping[str, Term]]
) -> tuple[tuple[Term, ...], ...]:
    """The payoff at each row and column. An error names the first entry that has no value."""
    if len(rows) * len(columns) > SMALL:
        _require_room(term, rows, columns)
    lines: list[list[Any]] = (
        [[None] * len(columns) for _ in rows] if len(rows) * len(columns) <= SMALL else []
    )
    if not lines:
        from exactgame.exact.grids import grid_values

        lines = grid_values(term, rows, columns)
    checked: set[int] = set()
    for row, line in zip(rows, lines, strict=True):
        tick()
        if {type(None), Expr}.isdisjoint(map(type, line)):
            continue
        for j, entry in enumerate(line):
            if entry is None or (type(entry) is Expr and id(entry) not in checked):
                line[j] = _entry(term, {**row, **columns[j]}, entry)
                checked.add(id(line[j]))
    return tuple(map(tuple, lines))


def _require_room(
    term: Term, rows: Sequence[Mapping[str, Term]], columns: Sequence[Mapping[str, Term]]
) -> None:
    """Judge the digits of all the entries from a lattice of them."""
    lattice = (
        [side[(2 * k + 1) * len(side) // (2 * _SAMPLES)] for k in range(_SAMPLES)]
        for side in (rows, columns)
    )
    bits = 0
    for row, column in product(*lattice):
        with suppress(InputError):
            if isinstance(entry := substitute(term, {**row, **column}), int | Fraction):
                bits += entry.numerator.bit_length() + entry.denominator.bit_length()
    if 3 * bits * len(rows) * len(columns) > 10 * MAX_DIGITS * _SAMPLES**2:
        raise TooLargeError(f"the matrix is past the limit of {MAX_DIGITS:,} digits in all")


def _entry(term: Term, point: Mapping[str, Term], known: Term | None) -> Term:
    try:
        return require_number(substitute(term, point) if known is None else known)
    except InputError as error:
        place = ", ".join(f"{name} = {label_of(value)}" for name, value in point.items())
        raise type(error)(f"the payoff at {place}: {error}") from None
