"""A player's extreme optimal strategies, each checked as it is found."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cache, partial
from math import gcd
from typing import Any, TypeAlias, cast

from gmpy2 import mpz

from exactgame.checking.statements import Statement, Vertices
from exactgame.checking.theorems import Theorem, check
from exactgame.formats.fields import Json
from exactgame.games.base import FiniteGame
from exactgame.games.matrix import MatrixGame
from exactgame.kinds.registry import kind_of
from exactgame.running import progress, tick
from exactgame.solvers.extreme import Search

SHORT_LIST = 100
"""The longest list that is sorted, set as a table, and given kernels."""

Vertex: TypeAlias = tuple[int, ...]
"""The numerators of a point, and then their denominator. `Fraction` is slow in bulk."""


@dataclass(eq=False)
class Listing:
    """The vertices found so far."""

    game: FiniteGame[Any]
    player: int
    dimension: int
    points: list[Vertex] = field(default_factory=list)
    written: list[Json] = field(default_factory=list)
    """Each one's strategy, as JSON spells it."""
    theorems: list[Theorem] = field(default_factory=list)
    complete: bool = False

    def keep(self, theorem: Theorem) -> None:
        points = points_of(theorem)
        if isinstance(self.game, MatrixGame):
            texts = _by_denominator(_quotient_text)
            self.written += [[*map(texts(z[-1]), z[:-1])] for z in points]
        else:
            write = partial(kind_of(self.game).write_strategy, self.game, self.player)
            self.written += [write(each) for each in strategies_of(self.game, self.player, points)]
        self.points += points
        self.theorems.append(theorem)

    def finish(self) -> None:
        """Mark the list complete, and put a short one in falling lexicographic order."""
        if len(self.points) <= SHORT_LIST:
            order = sorted(range(len(self.points)), key=self.vectors.__getitem__, reverse=True)
            self.points = [self.points[k] for k in order]
            self.written = [self.written[k] for k in order]
        self.complete = True

    def mirrored(self) -> Listing:
        """The other player's list, in a symmetric game."""
        other, theorems = 1 - self.player, []
        for each in self.theorems:
            theorems.append(check(Statement(self.game, Vertices(other, points_of(each))), (), each))
        return replace(self, player=other, theorems=theorems)

    @property
    def vectors(self) -> list[tuple[Fraction, ...]]:
        return vectors_of(self.points)

    def strategies(self, most: int | None = None) -> Iterator[Any]:
        return strategies_of(self.game, self.player, self.points[:most])


def batches(game: FiniteGame[Any], search: Search) -> Iterator[Theorem | None]:
    """For each batch that is found, the theorem that it holds vertices; None if it is empty."""
    player, count = search.region.player, 0

    def report(candidates: int) -> None:
        progress(f"player {player + 1}: {count:,} found, among {candidates:,} candidates")

    for rays in search.vertices(report):
        if not rays:
            yield None
            continue
        points = tuple(map(tuple, search.region.points(rays)))
        yield check(Statement(game, Vertices(player, points)), (search, rays))
        count += len(rays)
        progress(f"player {player + 1}: {count:,} extreme strategies found")


def points_of(theorem: Theorem) -> tuple[Vertex, ...]:
    return cast("Vertices", theorem.statement.fact).points


def vectors_of(points: Sequence[Vertex]) -> list[tuple[Fraction, ...]]:
    fractions = _by_denominator(lambda bottom, top: Fraction(top, bottom))
    return [tuple(map(fractions(z[-1]), z[:-1])) for z in points]


def strategies_of(game: FiniteGame[Any], player: int, points: Sequence[Vertex]) -> Iterator[Any]:
    for vector in vectors_of(points):
        tick()
        yield game.strategy_of(player, vector)


def _by_denominator(convert: Callable[[int, int], Any]) -> Callable[[int], Callable[[int], Any]]:
    """Curry a function of a denominator and a numerator, and remember its results."""
    return cache(lambda bottom: cache(partial(convert, bottom)))


def _quotient_text(bottom: int, top: int) -> str:
    factor = gcd(top, bottom)
    text = str(mpz(top // factor))
    return text if factor == bottom else f"{text}/{mpz(bottom // factor)}"
