"""Romanovskii's constrained game, to which every finite game reduces."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import TypeAlias

from exactgame.exact.terms import Term
from exactgame.games.base import FiniteGame

Vector: TypeAlias = tuple[Term, ...]
SparseRow: TypeAlias = Mapping[int, Term]
"""A row's entries by column; those left out are zero."""


@dataclass(frozen=True, slots=True)
class Polytope:
    """The points x >= 0 with `equations` x = `totals`; `labels` names each coordinate."""

    labels: Sequence[str]
    equations: tuple[SparseRow, ...]
    totals: Vector
    implied: Mapping[int, int] | None = None
    """If its variables were given by formula: the equation that fixes each added coordinate."""

    @property
    def size(self) -> int:
        return len(self.labels)

    def map_terms(self, change: Callable[[Term], Term]) -> Polytope:
        totals = tuple(map(change, self.totals))
        return Polytope(self.labels, _map_rows(self.equations, change), totals, self.implied)


def simplex(labels: Sequence[str]) -> Polytope:
    """The mixtures of the labelled choices."""
    return Polytope(labels, (dict.fromkeys(range(len(labels)), 1),), (1,))


@dataclass(frozen=True, repr=False)
class ConstrainedGame(FiniteGame[Vector]):
    """`max_x min_y x'Ay`, with Ex = e, x >= 0 and Fy = f, y >= 0. A strategy is x or y."""

    kind = "constrained"

    payoffs: tuple[SparseRow, ...]
    polytopes: tuple[Polytope, Polytope]

    def terms(self) -> Iterator[Term]:
        for row in (*self.payoffs, *self.polytopes[0].equations, *self.polytopes[1].equations):
            yield from row.values()
        for polytope in self.polytopes:
            yield from polytope.totals

    def map_terms(self, change: Callable[[Term], Term]) -> ConstrainedGame:
        first, second = (polytope.map_terms(change) for polytope in self.polytopes)
        return replace(self, payoffs=_map_rows(self.payoffs, change), polytopes=(first, second))

    @property
    def size(self) -> int:
        return self.polytopes[0].size * self.polytopes[1].size

    def constrained(self) -> ConstrainedGame:
        return self

    def strategy_of(self, player: int, vector: Sequence[Term]) -> Vector:
        return tuple(vector)

    def vector_of(self, player: int, strategy: Vector) -> Vector:
        return strategy


@dataclass(frozen=True, slots=True)
class Optimum:
    """A numeric constrained game's value, an optimal x and y, and the duals that prove them.

    `duals[0]` is a q with F'q <= A'x and f'q = value, so x earns the value against every y.
    `duals[1]` is a p with E'p >= Ay and e'p = value.
    """

    value: Fraction
    vectors: tuple[tuple[Fraction, ...], tuple[Fraction, ...]]
    duals: tuple[tuple[Fraction, ...], tuple[Fraction, ...]]


def _map_rows(rows: Sequence[SparseRow], change: Callable[[Term], Term]) -> tuple[SparseRow, ...]:
    changed = (((j, change(entry)) for j, entry in row.items()) for row in rows)
    return tuple({j: entry for j, entry in row if entry != 0} for row in changed)
