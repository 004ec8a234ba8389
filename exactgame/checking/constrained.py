"""Best replies in a constrained game, proved by linear programming duality."""

from collections.abc import Iterable, Sequence
from typing import Any

from exactgame.checking.base import BestReply, NotAStrategyError
from exactgame.checking.finite import FiniteChecker, Reply
from exactgame.checking.polytopes import check_member, combination, image, prices
from exactgame.errors import UndecidedError
from exactgame.exact.leaves import has_formulas
from exactgame.exact.numbers import Rational, number_text, to_fraction
from exactgame.games.constrained import ConstrainedGame, Vector


class ConstrainedChecker(FiniteChecker[ConstrainedGame, Vector]):
    def best_reply(self, player: int, strategy: Any, hints: Iterable[Any] = ()) -> BestReply:
        check_member(self.game.polytopes[player], strategy)
        for hint in hints:
            usable = isinstance(hint, Reply) and not has_formulas((hint.vector, hint.dual))
            if usable and (
                best := certified_reply(self.game, player, strategy, hint.vector, hint.dual)
            ):
                return best
        raise UndecidedError("no dual was found that proves a best reply")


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
    other = game.polytopes[1 - player]
    try:
        check_member(other, reply)
    except NotAStrategyError:
        return None
    if len(dual) != len(other.totals):
        return None
    paid = prices(game, player, point)
    bounds = combination(other.equations, dual, other.size)
    if not all(
        (price <= bound if player else price >= bound)
        for price, bound in zip(paid, bounds, strict=True)
    ):
        return None
    (payoff,) = image([dict(enumerate(paid))], reply)
    if [payoff] != image([dict(enumerate(other.totals))], dual):
        return None
    used = (f"{label}: {number_text(w)}" for label, w in zip(other.labels, reply, strict=True) if w)
    return BestReply(to_fraction(payoff), f"({', '.join(used)})")
