"""A player's extreme optimal strategies, each checked as it is found."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import cache, partial
from math import gcd
from typing import Any

from gmpy2 import mpz

from exactgame.answers.numeric import Solution
from exactgame.checking.optimal_set import Ray
from exactgame.checking.replies import NotAStrategyError
from exactgame.errors import CheckFailedError
from exactgame.formats.fields import Json
from exactgame.games.base import PLAYERS, FiniteGame
from exactgame.games.matrix import MatrixGame
from exactgame.kinds.registry import finite_kind_of
from exactgame.running import progress, tick
from exactgame.solvers.extreme import Search, searches

SHORT_LIST = 100
"""The longest list that is sorted, set as a table, and given kernels."""


class Listing:
    """The vertices found so far. They are kept as integers, since `Fraction` is slow in bulk."""

    def __init__(self, game: FiniteGame[Any], search: Search) -> None:
        self.game, self.search, self.region = game, search, search.region
        self.player = search.region.player
        self.found: list[tuple[Ray, Json]] = []
        """Each vertex, and its strategy as JSON spells it."""
        self.complete = False
        self._texts = _by_denominator(_quotient_text)
        self._fractions = _by_denominator(lambda bottom, top: Fraction(top, bottom))

    def batches(self) -> Iterator[list[Ray]]:
        """The vertices, checked, in batches that may be empty. They are not kept."""
        count = 0

        def report(candidates: int) -> None:
            progress(f"player {self.player + 1}: {count:,} found, among {candidates:,} candidates")

        for rays in self.search.vertices(report):
            if rays:
                self.check(rays)
                count += len(rays)
                progress(f"player {self.player + 1}: {count:,} extreme strategies found")
            yield rays

    def check(self, rays: Sequence[Ray]) -> None:
        """Have the checker confirm that each point is optimal, and a vertex."""
        if not all(self.region.are_vertices(rays)):
            raise CheckFailedError("a point that was found is no vertex of the optimal set")
        if not isinstance(self.game, MatrixGame):  # A matrix's inequalities are all its replies.
            for strategy in self.strategies(rays):
                self.check_optimal(strategy)

    def check_optimal(self, strategy: Any) -> None:
        try:
            reply = finite_kind_of(self.game).best_reply(self.game, self.player, strategy)
        except NotAStrategyError as error:
            raise CheckFailedError(f"a point that was found is no strategy: {error}") from None
        if reply.payoff != self.region.value:
            raise CheckFailedError("a point that was found does not secure the value")

    def keep(self, rays: Sequence[Ray]) -> None:
        if isinstance(self.game, MatrixGame):
            written = [[*map(self._texts(z[-1]), z[:-1])] for z in self.region.points(rays)]
        else:
            write = partial(finite_kind_of(self.game).write_strategy, self.game, self.player)
            written = [write(strategy) for strategy in self.strategies(rays)]
        self.found += list(zip(rays, written, strict=True))

    def finish(self) -> None:
        """Mark the list complete, and put a short one in falling lexicographic order."""
        if len(self.found) <= SHORT_LIST:
            order = sorted(zip(self.vectors(self.rays), self.found, strict=True), reverse=True)
            self.found = [item for _, item in order]
        self.complete = True

    @property
    def rays(self) -> list[Ray]:
        return [ray for ray, _ in self.found]

    def vectors(self, rays: Sequence[Ray]) -> list[tuple[Fraction, ...]]:
        points = self.region.points(rays)
        return [tuple(map(self._fractions(z[-1]), z[:-1])) for z in points]

    def strategies(self, rays: Sequence[Ray]) -> Iterator[Any]:
        for vector in self.vectors(rays):
            tick()
            yield self.game.strategy_of(self.player, vector)


def listings(solution: Solution, floats: bool = True) -> tuple[Listing, Listing]:
    """An empty listing for each player. In a symmetric game the two are one."""
    game = solution.game
    vectors = [game.vector_of(player, solution.strategies[player]) for player in PLAYERS]
    first, second = searches(game.constrained(), solution.value, vectors, floats)
    listing = Listing(game, first)
    return listing, listing if is_symmetric(game) else Listing(game, second)


def is_symmetric(game: FiniteGame[Any]) -> bool:
    """Whether it is a matrix that is skew-symmetric once a constant, its value, is taken off."""
    if not isinstance(game, MatrixGame) or game.shape[0] != game.shape[1]:
        return False
    payoffs = game.numbers
    twice = 2 * payoffs[0][0]
    return all(
        row[j] + payoffs[j][i] == twice for i, row in enumerate(payoffs) for j in range(i + 1)
    )


def _by_denominator(convert: Callable[[int, int], Any]) -> Callable[[int], Callable[[int], Any]]:
    """Curry a function of a denominator and a numerator, and remember its results."""
    return cache(lambda bottom: cache(partial(convert, bottom)))


def _quotient_text(bottom: int, top: int) -> str:
    factor = gcd(top, bottom)
    text = str(mpz(top // factor))
    return text if factor == bottom else f"{text}/{mpz(bottom // factor)}"
