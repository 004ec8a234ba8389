"""Solve a game without parameters exactly, or else bound what each player can guarantee."""

from dataclasses import dataclass
from fractions import Fraction

from exactgame.checking.square.domain import require_game
from exactgame.checking.square.guarantees import beating_reply, flaw_in
from exactgame.errors import CheckFailedError, OutOfTimeError, UndecidedError
from exactgame.exact.numbers import Rational, simplest_between, to_rational
from exactgame.games.base import PLAYERS
from exactgame.games.square import Distribution, SquareGame
from exactgame.kinds.square.search.exact import MAX_ATOMS, Finisher, Solved, distribution_of
from exactgame.kinds.square.search.grids import Search
from exactgame.kinds.square.search.replies import is_piecewise_rational
from exactgame.kinds.square.search.rounding import (
    Mixture,
    merged,
    simplest_mixture,
    with_short_weights,
)
from exactgame.running import STOPPED, expire, overtime, share_of_time

TOLERANCE = Fraction(1, 1000)
MOST, MOST_ASKED, MOST_UNSWEPT = 72, 1_200, 6
"""The atoms past which a search ends: by default, with a tolerance, and if z3 must check them."""
MOST_RADICALS = 3
FINEST, COARSE = Fraction(1, 2**56), Fraction(1, 2**20)
"""In units of the payoff's range, the gap at which the search for an exact solution ends:
the second if the payoff jumps."""


@dataclass(frozen=True, slots=True)
class Bounded:
    """Player 1's strategy secures the first bound, and player 2's concedes at most the second."""

    bounds: tuple[Rational, Rational]
    strategies: tuple[Distribution, Distribution]


def solve_numeric(game: SquareGame, tolerance: Rational | None, floats: bool) -> Solved | Bounded:
    """An exact solution if one is found; otherwise bounds, narrowed towards the tolerance."""
    require_game(game)
    search = _search_for(game, tolerance, floats)
    tolerance = tolerance or TOLERANCE * min(search.scale, 1)
    solved = None
    try:
        with share_of_time(1.5):  # The rest is for proving the bounds.
            solved = exact_solution(Finisher(game, search), tolerance)
    except STOPPED:
        expire()
    if len(search.best) < 2 and not solved:
        raise OutOfTimeError("out of time")
    with overtime(1 / 2):
        return solved or _bounded(game, search, tolerance)


def _search_for(game: SquareGame, tolerance: Rational | None, floats: bool) -> Search:
    """A search whose grids may grow large only if a tolerance is asked for."""
    swept = len(game.variables) == 2 and is_piecewise_rational(game)
    return Search(game, floats, MOST_UNSWEPT if not swept else MOST_ASKED if tolerance else MOST)


def exact_solution(finisher: Finisher, tolerance: Rational) -> Solved | None:
    """Run the search while its mixtures have few clusters, or its gap is above the tolerance."""
    search = finisher.search
    due, attempted = Fraction(search.scale, 16), None
    for _ in search.rounds():
        if search.gap <= due:
            due, attempted = Fraction(search.gap, 32), search.gap
            if (solved := finisher.attempt()) is not None:
                return solved
        mixtures = [effort.mixture for effort in search.best.values()]
        spread = max(len(merged(mixture, Fraction(1, 2**12))) for mixture in mixtures)
        hopeless = (
            spread > 2 * MAX_ATOMS
            or search.gap <= (COARSE if search.jumps else FINEST) * search.scale
        )
        if hopeless and 5 * search.gap <= 4 * tolerance:
            break
    return None if attempted == search.gap else finisher.attempt()


def _bounded(game: SquareGame, search: Search, tolerance: Rational) -> Bounded:
    """Shorten the best mixtures and their guarantees, at little cost, and prove them."""
    loss = Fraction(max(search.gap, tolerance), 50)
    bounds, strategies = [], []
    for player in PLAYERS:
        best = search.best[player].mixture
        if not is_piecewise_rational(game):
            best = _thinned(search, player)
        mixture = with_short_weights(best, loss / search.scale / len(best))
        least = search.opponents[player].replies(mixture, loss / search.scale).least
        strategies.append(distribution_of(mixture))
        bounds.append(_proved(game, player, strategies[player], least, loss))
    return Bounded((bounds[0], bounds[1]), (strategies[0], strategies[1]))


def _thinned(search: Search, player: int) -> Mixture:
    """The best of some mixtures with so few atoms that z3 can handle a square root for each."""
    mixture, options = search.best[player].mixture, []
    opponent, own = search.opponents[player], search.opponents[1 - player]
    for radius in (Fraction(1, 2**bits) for bits in (2, 4, 6, 12)):
        heavy = sorted(merged(mixture, radius).items(), key=lambda atom: -atom[1])[:MOST_RADICALS]
        total = sum(weight for _, weight in heavy)
        options.append(simplest_mixture({at: Fraction(w, total) for at, w in heavy}, radius / 16))
    allowed = (each for each in options if min(each.values()) > 0 and all(map(own.allows, each)))
    return max(allowed, key=lambda each: opponent.replies(each, TOLERANCE).least, default=mixture)


def _proved(
    game: SquareGame, player: int, strategy: Distribution, least: Rational, loss: Fraction
) -> Rational:
    """A simple bound just short of the estimate, which gives way until the checker accepts it."""
    if flaw_in(game, player, strategy) is not None:
        raise CheckFailedError(f"player {player + 1} has no strategy")
    for attempt in range(24):
        top = least - loss * (4**attempt - 1)
        short = attempt == 0 and least.denominator <= 1000
        bound = (1 - 2 * player) * to_rational(
            least if short else simplest_between(top - loss, top)
        )
        if beating_reply(game, player, strategy, bound) is None:
            return bound
    raise UndecidedError(f"nothing was proved that player {player + 1} can guarantee")
