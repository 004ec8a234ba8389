"""Points of the polytopes of a constrained game, and what they are paid."""

from collections.abc import Mapping, Sequence
from itertools import compress
from typing import Any, TypeAlias

from gmpy2 import mpq, mpz

from exactgame.checking.base import NotAStrategyError
from exactgame.exact.numbers import Mpq, Rational, number_text, to_integers, to_mpq
from exactgame.games.constrained import ConstrainedGame, Polytope
from exactgame.running import tick

Rows: TypeAlias = Sequence[Mapping[int, Any]]


def check_member(polytope: Polytope, point: Sequence[Rational]) -> None:
    """Raise `NotAStrategyError` unless the point lies in the polytope."""
    if len(point) != polytope.size:
        raise NotAStrategyError(f"its length is {len(point)}, but should be {polytope.size}")
    for label, weight in zip(polytope.labels, point, strict=True):
        if weight < 0:
            raise NotAStrategyError(f"it gives {label} the negative weight {number_text(weight)}")
    sums = image(polytope.equations, point)
    for k, (found, total) in enumerate(zip(sums, polytope.totals, strict=True), 1):
        if found != to_mpq(total):
            raise NotAStrategyError(
                f"constraint {k} adds up to {number_text(found)}, not {number_text(total)}"
            )


def prices(game: ConstrainedGame, player: int, point: Sequence[Rational]) -> list[Mpq]:
    """What each of the opponent's coordinates pays against the point: A'x, or Ay."""
    if player == 1:
        return image(game.payoffs, point)
    return combination(game.payoffs, point, game.polytopes[1].size)


def combination(rows: Rows, weights: Sequence[Any], width: int) -> list[Mpq]:
    """The sum of the sparse rows, each times its weight."""
    whole, scale = to_integers(weights)
    total = [mpz(0)] * width
    for row, weight in compress(zip(rows, map(mpz, whole), strict=True), whole):
        tick()
        for j, entry in row.items():
            total[j] += weight * entry
    return [mpq(entry) / scale for entry in total]


def image(rows: Rows, vector: Sequence[Any]) -> list[Mpq]:
    """The product of each sparse row with the vector."""
    whole, scale = to_integers(vector)
    used = {j: mpz(entry) for j, entry in enumerate(whole) if entry}
    return [mpq(sum(used[j] * row[j] for j in row if j in used)) / scale for row in rows]
