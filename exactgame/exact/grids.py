"""A formula's value at each row and column at once, in NumPy's whole numbers.

Where the arguments of an operation are whole, it is done on arrays: in 64 bits if bounds show that
nothing can overflow, and else in Python's integers. Any other operation is done by `make`, once for
each distinct list of arguments. An entry at which one fails, perhaps in a branch that is not taken,
is left to the caller. So every entry is the one that `substitute` gives.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any, TypeAlias, cast

import numpy as np

from exactgame.errors import InputError
from exactgame.exact.terms import (
    COMPARISONS,
    STRUCTURAL,
    Expr,
    Term,
    free_names,
    make,
    substitute,
    subterms,
)
from exactgame.running import tick

Array: TypeAlias = Any
Members: TypeAlias = Sequence[Mapping[str, Term]]

_WORD = 1 << 62
_LONGEST = 1 << 20_000
"""Past this, an operation goes through `make`, which keeps to the limit on digits."""
_DENSE = 1 << 22

_ON_ARRAYS: Mapping[str, Callable[..., Array]] = {
    "+": np.add,
    "*": np.multiply,
    "//": np.floor_divide,
    "%": np.remainder,
    "**": np.power,
    "abs": np.abs,
    "sign": np.sign,
    "min": np.minimum,
    "max": np.maximum,
}
_ON_TRUTHS = {"and": np.logical_and, "or": np.logical_or, "not": np.logical_not}
_ASSOCIATIVE = ("+", "*", "min", "max", "and", "or")


@dataclass(frozen=True, slots=True)
class _Grid:
    """An array with a side of length 1 wherever it does not vary."""

    codes: Array
    table: Sequence[Term | None] | None = None
    """What each code stands for, or None for a failure. Without it, the codes are the values."""

    @staticmethod
    def of(values: Sequence[Term | None], codes: Array) -> _Grid:
        """The values at these positions."""
        sorts = set(map(type, values))
        if sorts == {bool}:
            return _Grid(np.array(values, bool)[codes])
        if sorts == {int}:
            small = max(map(abs, cast("Sequence[int]", values))) < _WORD
            return _Grid(np.array(values, np.int64 if small else object)[codes])
        seen: dict[Term | None, int] = {}
        merged = np.array([seen.setdefault(value, len(seen)) for value in values])
        return _Grid(merged[codes], list(seen))

    @property
    def bound(self) -> int:
        return max(int(self.codes.max()), -int(self.codes.min()))

    def coded(self) -> tuple[Array, Sequence[Term | None]]:
        if self.table is not None:
            return self.codes, self.table
        values, codes = _distinct(self.codes)
        return codes, values.tolist()


def _distinct(array: Array) -> tuple[Array, Array]:
    """The distinct numbers, and where each entry stands among them."""
    if array.dtype == np.int64 and int(array.max()) - (low := int(array.min())) < min(
        _DENSE, 8 * array.size
    ):
        present = np.bincount((array - low).ravel()) > 0
        return np.flatnonzero(present) + low, (present.cumsum() - 1)[array - low]
    values, codes = np.unique(array, return_inverse=True)
    return values, codes.reshape(array.shape)


def _on_arrays(op: str, grids: Sequence[_Grid]) -> Array | None:
    arrays = [grid.codes for grid in grids]
    if op == "if":
        return np.where(*arrays)
    if op in _ON_TRUTHS:
        return _ON_TRUTHS[op](*arrays)
    if op in COMPARISONS:
        return COMPARISONS[op](*arrays)
    if op not in _ON_ARRAYS or (op in ("//", "%") and not arrays[1].all()):
        return None
    bounds = [grid.bound for grid in grids]
    if op == "**":
        if arrays[1].min() < 0 or bounds[0].bit_length() * bounds[1] > _LONGEST.bit_length():
            return None
        bounds.append(bounds[0] ** bounds[1])
    bound = max(sum(bounds), math.prod(bounds) if op == "*" else 0)
    if bound >= _LONGEST:
        return None
    sort = np.int64 if bound < _WORD else object
    return _ON_ARRAYS[op](*(array.astype(sort, copy=False) for array in arrays))


def _applied(op: str, *grids: _Grid) -> _Grid:
    tick()
    if all(grid.table is None for grid in grids) and (array := _on_arrays(op, grids)) is not None:
        return _Grid(array)
    codes, table = grids[0].coded()
    lists: list[tuple[Any, ...]] = [(value,) for value in table]
    for grid in grids[1:]:
        more, table = grid.coded()
        pairs, codes = _distinct(codes * len(table) + more)
        lists = [(*lists[k // len(table)], table[k % len(table)]) for k in pairs.tolist()]
    return _Grid.of([_made(op, args) for args in lists], codes)


def _made(op: str, args: Sequence[Any]) -> Term | None:
    tick()
    if op == "if" and isinstance(args[0], bool):
        return cast("Term | None", args[2 - args[0]])
    if op in ("and", "or") and any(arg is (op == "or") for arg in args):
        return op == "or"
    return None if any(arg is None for arg in args) else _tried(make, op, *args)


def _tried(work: Callable[..., Term], *args: Any) -> Term | None:
    try:
        return work(*args)
    except InputError:
        return None


class _Evaluator:
    def __init__(self, rows: Members, columns: Members) -> None:
        self.sides = rows, columns
        self.names = [frozenset(side[0]) for side in self.sides]
        self.known: dict[Term, _Grid] = {}
        """The terms that vary along one side at most."""

    def grid(self, term: Term) -> _Grid:
        if sum(not names.isdisjoint(free_names(term)) for names in self.names) == 2:
            return self._worked_out(term)
        key = Expr("list", (term, type(term) is bool))
        if key not in self.known:
            self.known[key] = self._worked_out(term)
        return self.known[key]

    def _worked_out(self, term: Term) -> _Grid:
        axes = [axis for axis, names in enumerate(self.names) if names & free_names(term)]
        if not isinstance(term, Expr) or not axes:
            return _Grid.of([_tried(substitute, term, {})], np.zeros((1, 1), int))
        if len(axes) == 1 and term.op in ("name", "sum", "for", "guarded"):
            values = [_tried(substitute, term, member) for member in self.sides[axes[0]]]
            return _Grid.of(values, np.expand_dims(np.arange(len(values)), 1 - axes[0]))
        if len(axes) == 2 and (term.op in ("sum", "for", "guarded") or _has_loop(term)):
            return self._line_by_line(term)
        grids = map(self.grid, term.args)
        if term.op in _ASSOCIATIVE and term.names <= self.names[0] | self.names[1]:
            return reduce(lambda left, right: _applied(term.op, left, right), grids)
        return _applied(term.op, *grids)

    def _line_by_line(self, term: Expr) -> _Grid:
        """Put in each member of the shorter side, or of the side on which a loop's set depends."""
        sets = free_names(*(p.args[-1] for p in subterms(term) if p.op in ("sum", "for")))
        axis = min((0, 1), key=lambda k: (not sets & self.names[k], len(self.sides[k])))
        table: list[Term | None] = []
        lines = []
        for member in self.sides[axis]:
            fixed = _tried(substitute, term, member)
            line = _Grid.of([None], np.zeros((1, 1), int)) if fixed is None else self.grid(fixed)
            codes, values = line.coded()
            lines.append(np.broadcast_to(codes.ravel() + len(table), len(self.sides[1 - axis])))
            table += values
        return _Grid.of(table, np.stack(lines, axis))


def _has_loop(term: Expr) -> bool:
    return term.op in STRUCTURAL and any(
        isinstance(arg, Expr) and arg.op == "for" for arg in term.args
    )


def grid_values(term: Term, rows: Members, columns: Members) -> list[list[Term | None]]:
    """The term at each pair of members. An entry is None if `substitute` must be asked."""
    grid = _Evaluator(rows, columns).grid(term)
    entries = grid.codes
    if grid.table is not None:
        entries = np.fromiter(grid.table, object, len(grid.table))[entries]
    lines: list[list[Term | None]] = np.broadcast_to(entries, (len(rows), len(columns))).tolist()
    return lines
