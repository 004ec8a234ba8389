"""Best replies in a constrained game, proved by linear programming duality."""

from collections.abc import Mapping, Sequence
from itertools import compress
from typing import Any, TypeAlias

from gmpy2 import mpq, mpz

from exactgame.checking.replies import BestReply, NotAStrategyError, holds
from exactgame.exact.numbers import Mpq, Rational, number_text, to_fraction, to_integers, to_mpq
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


def certified_reply(
    game: ConstrainedGame,
    player: int,
    point: Sequence[Rational],
    reply: Sequence[Rational],
    dual: Sequence[Rational],
) -> BestReply | None:
    """The reply's payoff if the dual proves that no reply does better, and else None.

    Against x, if F'q <= A'x then every y pays x'Ay >= q'Fy = q'f. So a y that pays exactly q'f
    is a best reply. Against y, the same holds with the inequalities reversed.
    """
    check_member(game.polytopes[player], point)
    other = game.polytopes[1 - player]
    try:
        check_member(other, reply)
    except NotAStrategyError:
        return None
    if len(dual) != len(other.totals):
        return None
    paid = prices(game, player, point)
    bounds = combination(other.equations, dual, other.size)
    if not all(holds(player, price, bound) for price, bound in zip(paid, bounds, strict=True)):
        return None
    (payoff,) = image([dict(enumerate(paid))], reply)
    if [payoff] != image([dict(enumerate(other.totals))], dual):
        return None
    used = (f"{label}: {number_text(w)}" for label, w in zip(other.labels, reply, strict=True) if w)
    return BestReply(to_fraction(payoff), f"({', '.join(used)})")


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
