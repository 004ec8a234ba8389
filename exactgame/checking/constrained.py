"""Best replies in a constrained game, proved by linear programming duality."""

from collections.abc import Sequence
from typing import Any

from exactgame.checking.replies import BestReply, NotAStrategyError, holds
from exactgame.exact.numbers import Mpq, Rational, number_text, to_fraction, to_mpq
from exactgame.games.constrained import ConstrainedGame, Polytope, SparseRow


def check_member(polytope: Polytope, point: Sequence[Rational]) -> None:
    """Raise `NotAStrategyError` unless the point lies in the polytope."""
    if len(point) != polytope.size:
        raise NotAStrategyError(f"its length is {len(point)}, but should be {polytope.size}")
    for label, weight in zip(polytope.labels, point, strict=True):
        if weight < 0:
            raise NotAStrategyError(f"it gives {label} the negative weight {number_text(weight)}")
    for k, (row, total) in enumerate(zip(polytope.equations, polytope.totals, strict=True), 1):
        if (found := _dot(row, point)) != to_mpq(total):
            raise NotAStrategyError(
                f"constraint {k} adds up to {number_text(found)}, not {number_text(total)}"
            )


def prices(game: ConstrainedGame, player: int, point: Sequence[Rational]) -> list[Mpq]:
    """What each of the opponent's coordinates pays against the point: A'x, or Ay."""
    if player == 1:
        return [_dot(row, point) for row in game.payoffs]
    return _combination(game.payoffs, point, game.polytopes[1].size)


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
    bounds = _combination(other.equations, dual, other.size)
    if not all(holds(player, price, bound) for price, bound in zip(paid, bounds, strict=True)):
        return None
    payoff = _dot(dict(enumerate(paid)), reply)
    if payoff != _dot(dict(enumerate(other.totals)), dual):
        return None
    used = (f"{label}: {number_text(w)}" for label, w in zip(other.labels, reply, strict=True) if w)
    return BestReply(to_fraction(payoff), f"({', '.join(used)})")


def _dot(row: SparseRow, point: Sequence[Any]) -> Mpq:
    return sum((to_mpq(entry) * to_mpq(point[j]) for j, entry in row.items()), to_mpq(0))


def _combination(rows: Sequence[SparseRow], weights: Sequence[Rational], size: int) -> list[Mpq]:
    totals = [to_mpq(0)] * size
    for row, weight in zip(rows, map(to_mpq, weights), strict=True):
        if weight:
            for j, entry in row.items():
                totals[j] += to_mpq(entry) * weight
    return totals
