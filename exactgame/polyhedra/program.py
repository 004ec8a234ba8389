"""Linear programs, their bases and their solutions."""

from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass
from enum import Enum
from typing import TypeAlias

from exactgame.exact.numbers import Mpq

Row: TypeAlias = Mapping[int, Mpq]
"""Coefficients by column, each an `int`, a `Fraction` or an `mpq`; those left out are zero."""

Sparse: TypeAlias = dict[int, Mpq]
"""A vector's nonzero entries, each an `mpq`."""


@dataclass(frozen=True, slots=True)
class LinearProgram:
    """Maximise `objective`·x over `size` columns, subject to `rows[i]`·x <= `bounds[i]`.

    The rows numbered in `equalities` hold with equality. Each x[j] >= 0, unless j is in `free`.
    """

    size: int
    objective: Row
    rows: Sequence[Row]
    bounds: Sequence[Mpq]
    equalities: Set[int] = frozenset()
    free: Set[int] = frozenset()


@dataclass(frozen=True, slots=True)
class Basis:
    """The tight rows and the basic columns, which meet in a nonsingular submatrix: the kernel.

    The basic x solve the tight rows as equations, and the other x are zero. The duals of the
    tight rows solve the basic columns as equations, and the other duals are zero. As a place to
    start, any rows and columns will do: they are cut down to a largest nonsingular part.
    """

    rows: tuple[int, ...] = ()
    columns: tuple[int, ...] = ()


class Status(Enum):
    OPTIMAL = "optimal"
    INFEASIBLE = "infeasible"
    UNBOUNDED = "unbounded"


@dataclass(frozen=True, slots=True)
class Solution:
    """How a program `max c'x, Ax <= b` ends, with the proof. Every number is an `mpq`.

    Optimal: x = `primal` and y = `dual` are feasible, and c'x = b'y = `value`. For y, feasible
    means y >= 0 on the inequalities and A'y >= c, with equality on the free columns.
    Infeasible: `ray` is a y that is feasible for c = 0 and has b'y < 0.
    Unbounded: `primal` is feasible, and `ray` is an x that is feasible for b = 0 and has c'x > 0.
    """

    status: Status
    value: Mpq
    primal: tuple[Mpq, ...]
    dual: tuple[Mpq, ...]
    basis: Basis
    ray: tuple[Mpq, ...] = ()
