"""Remarks on a payoff's shape: whether it is concave or convex, and whether it jumps."""

from collections.abc import Iterator, Sequence

from exactgame.checking.reals import BUDGET, counterexample, is_satisfiable
from exactgame.errors import UndecidedError
from exactgame.exact.intervals import comparisons
from exactgame.exact.terms import all_of, any_of, make, subterms, symbol
from exactgame.games.square import SquareGame
from exactgame.report.document import Line, joined


def _gains_by_averaging(game: SquareGame, player: int) -> bool:
    """Whether it is cheaply proved that a midpoint does as well for the player as its two ends."""
    if game.constraints[player] is not True or len(game.names[player]) > 1:
        return False
    own, other = symbol(game.names[player][0]), symbol("#other")
    left, right, middle = (
        game.put(game.payoff, player, [at]) for at in (own, other, make("/", own + other, 2))
    )
    beyond = all_of(make("<", own, other), make("<=", other, game.interval(own.name)[1]))
    pairs = all_of(game.where, game.choices(0), game.choices(1), beyond)
    loss = make("<>"[player], 2 * middle, left + right)
    try:
        return not is_satisfiable(all_of(pairs, loss), budget=BUDGET // 200)
    except UndecidedError:
        return False


def why_pure(game: SquareGame, players: Sequence[int]) -> Iterator[Line]:
    """A sentence on those of the players for whom the argument is proved to apply, if any."""
    helped = [player for player in players if _gains_by_averaging(game, player)]
    shapes = [(("concave in ", "convex in ")[p], symbol(game.names[p][0])) for p in helped]
    if len(helped) == 2:
        ending = (
            "no mixture does better than its mean, and pure strategies suffice (Kuhn's Theorem 31)"
        )
    elif helped:
        ending = f"no mixture of player {helped[0] + 1} does better than its mean"
    else:
        return
    yield ("The payoff is ", joined(shapes, " and "), f", so {ending}.")


def may_jump(game: SquareGame) -> bool:
    """False if the payoff is seen to be continuous: the branches of each `if` meet."""
    pairs = all_of(game.choices(0), game.choices(1))
    for part in (part for part in subterms(game.payoff) if part.names & game.variables):
        if part.op in ("sign", "//", "%"):
            return True
        if part.op == "if":
            edge = any_of(*(make("==", *each.args) for each in comparisons(part.args[0])))
            try:
                if (
                    counterexample(
                        all_of(pairs, edge), make("==", *part.args[1:]), budget=BUDGET // 200
                    )
                    is not None
                ):
                    return True
            except UndecidedError:
                return True
    return False
