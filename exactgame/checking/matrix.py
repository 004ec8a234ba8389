"""Best replies in a matrix game."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import compress
from math import comb
from operator import mul
from typing import Any

from gmpy2 import mpq, mpz

from exactgame.checking.base import BestReply, NotAStrategyError
from exactgame.checking.finite import Cases, FiniteChecker
from exactgame.exact.numbers import Rational, number_text, to_fraction, to_integers
from exactgame.exact.terms import Expr
from exactgame.games.constrained import Vector
from exactgame.games.matrix import MatrixGame
from exactgame.running import tick

_FEW_REGIONS = 7
_KERNELS_A_REGION = 40


class MatrixChecker(FiniteChecker[MatrixGame, Vector]):
    def best_reply(self, player: int, strategy: Any, hints: Iterable[Any] = ()) -> BestReply:
        return best_reply(self.game, player, strategy)

    def cases(self, regions: int) -> Cases:
        """The cases of Shapley and Snow, unless there are far more of them than regions."""
        kernels = comb(sum(self.game.shape), self.game.shape[0])
        if (
            regions < max(_FEW_REGIONS, kernels / _KERNELS_A_REGION)
            or len(self.game.parameters) < 2
        ):
            return {}
        return self._kernel_cases

    @cached_property
    def _kernel_cases(self) -> Cases:
        from exactgame.checking.minors import kernel_cases

        payoffs = self.game.payoffs
        plain = all(not isinstance(a, Expr) or a.is_polynomial for row in payoffs for a in row)
        return kernel_cases(payoffs) if plain and not self.game.integers else {}


def best_reply(game: MatrixGame, player: int, mixture: Sequence[Rational]) -> BestReply:
    """The opponent's best pure reply to a mixture. No mixed reply does better than that."""
    side = ("row", "column")[player]
    if len(mixture) != game.shape[player]:
        raise NotAStrategyError(
            f"its length is {len(mixture)}, but the game has {game.shape[player]} {side}s"
        )
    weights, scale = to_integers(mixture)
    if min(weights) < 0:
        k = weights.index(min(weights))
        raise NotAStrategyError(
            f"it gives {side} {k + 1} the negative probability {number_text(mixture[k])}"
        )
    if sum(weights) != scale:
        total = number_text(mpq(sum(weights), scale))
        raise NotAStrategyError(f"its probabilities add up to {total}, not 1")

    used = [mpz(weight) for weight in weights if weight]
    lines: Iterable[Iterable[Rational]]
    if player == 0:
        lines = zip(*compress(game.numbers, weights), strict=True)
    else:
        lines = (compress(row, weights) for row in game.numbers)
    payoffs = []
    for line in lines:
        tick()
        payoffs.append(sum(map(mul, used, line)))
    best = min(payoffs) if player == 0 else max(payoffs)
    payoff: Fraction = to_fraction(mpq(best) / scale)
    return BestReply(payoff, game.choice_name(1 - player, payoffs.index(best)))
