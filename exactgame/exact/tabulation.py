"""The matrix of a formula's values."""

from collections.abc import Mapping, Sequence
from typing import Any

from exactgame.errors import InputError
from exactgame.exact.structures import require_number
from exactgame.exact.terms import Expr, Term, substitute
from exactgame.exact.values import label_of
from exactgame.running import tick

SMALL = 1_500
"""Up to this many entries, working them out one by one ends before NumPy would load."""


def tabulated(
    term: Term, rows: Sequence[Mapping[str, Term]], columns: Sequence[Mapping[str, Term]]
) -> tuple[tuple[Term, ...], ...]:
    """The payoff at each row and column. An error names the first entry that has no value."""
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


def _entry(term: Term, point: Mapping[str, Term], known: Term | None) -> Term:
    try:
        return require_number(substitute(term, point) if known is None else known)
    except InputError as error:
        place = ", ".join(f"{name} = {label_of(value)}" for name, value in point.items())
        raise type(error)(f"the payoff at {place}: {error}") from None
