"""Solve a game without parameters exactly, or else bound what each player can guarantee."""

from collections.abc import Iterator
from fractions import Fraction

from exactgame.checking.pieces import Piece
from exactgame.checking.square.domain import require_game
from exactgame.checking.square.guarantees import beating_reply, flaw_in
from exactgame.errors import CheckFailedError, OutOfTimeError, UndecidedError
from exactgame.exact.numbers import Rational, simplest_between, to_rational
from exactgame.exact.terms import Point, subterms
from exactgame.games.base import PLAYERS
from exactgame.games.square import Distribution, SquareGame
from exactgame.kinds.square.search.exact import MAX_ATOMS, NEAR, Finisher, distribution_of
from exactgame.kinds.square.search.families import approached, variants
from exactgame.kinds.square.search.grids import Search
from exactgame.kinds.square.search.optimality import holds_for
from exactgame.kinds.square.search.replies import is_piecewise_rational
from exactgame.kinds.square.search.rounding import (
    Mixture,
    merged,
    simplest_mixture,
    with_short_weights,
)
from exactgame.kinds.square.search.solved import Solved
from exactgame.running import STOPPED, expire, overtime, share_of_time, unless_undecided

TOLERANCE = Fraction(1, 1000)
MOST, MOST_ASKED, MOST_UNSWEPT = 72, 1_200, 6
"""The atoms past which a search ends: by default, with a tolerance, and if z3 must check them."""
CLOSING = Fraction(1, 32)
"""In units of the payoff's range, the gap below which families of strategies are sought."""
MOST_RADICALS = 3
FINEST, COARSE = Fraction(1, 2**56), Fraction(1, 2**20)
"""In units of the payoff's range, the gap at which the search for an exact solution ends:
the second if the payoff jumps."""


def solve_numeric(game: SquareGame, tolerance: Rational | None, floats: bool) -> Piece:
    """An exact solution if one is found; otherwise bounds, narrowed towards the tolerance."""
    require_game(game)
    solved = None
    with share_of_time(3):
        if (solved := by_densities(game, {})) is not None:
            return Piece(True, solved.value, solved.strategies)
    search = _search_for(game, tolerance, floats)
    finisher = Finisher(game, search, MAX_ATOMS // 2 if tolerance else MAX_ATOMS)
    tolerance = tolerance or TOLERANCE * min(search.scale, 1)
    try:
        with share_of_time(1.5):  # The rest is for proving the bounds.
            solved = exact_solution(finisher, search.scale)
            if not solved and (piece := _in_the_limit(game, search)):
                return piece
            if not solved and 5 * search.gap > 4 * tolerance:
                solved = exact_solution(finisher, tolerance)
    except STOPPED:
        expire()
    if solved:
        return Piece(True, solved.value, solved.strategies)
    if len(search.best) < 2:
        raise OutOfTimeError("out of time")
    with overtime(1 / 2):
        return _bounded(game, search, tolerance)


def _in_the_limit(game: SquareGame, search: Search) -> Piece | None:
    """If the bounds are closing in, the game may have a value that ties keep out of reach."""
    if search.gap > CLOSING * search.scale:
        return None
    is_dense = min(len(effort.mixture) for effort in search.best.values()) > MAX_ATOMS

    def solutions() -> Iterator[Solved | None]:
        for variant in variants(game):
            with unless_undecided():
                require_game(variant)
                own = Search(variant, search.floats, MOST)
                yield (
                    by_densities(variant, {})
                    if is_dense
                    else exact_solution(Finisher(variant, own), own.scale)
                )

    return approached(game, filter(None, solutions()), {})


def by_densities(game: SquareGame, point: Point) -> Solved | None:
    """Formulas in the parameters that solve the game at the point, with densities."""
    branches = (p for p in subterms(game.payoff) if p.op in ("if", "abs", "sign", "min", "max"))
    if len(game.variables) > 2 or not any(part.names >= game.variables for part in branches):
        return None
    from exactgame.kinds.square.search.timing import with_densities

    found = with_densities(game, point)
    return next((each for each in found if holds_for(game, each, point)), None)


def _search_for(game: SquareGame, tolerance: Rational | None, floats: bool) -> Search:
    """A search whose grids may grow large only if a tolerance is asked for."""
    if len(game.variables) > 2:
        return Search(game, floats, MOST_UNSWEPT)
    if not is_piecewise_rational(game):
        return Search(game, floats, 2 * MAX_ATOMS)
    return Search(game, floats, MOST_ASKED if tolerance else MOST)


def exact_solution(finisher: Finisher, tolerance: Rational) -> Solved | None:
    """Run the search while its mixtures have few clusters, or its gap is above the tolerance."""
    search = finisher.search
    floor = COARSE if search.jumps else FINEST
    if len(finisher.game.variables) == 2 and not is_piecewise_rational(finisher.game):
        floor = NEAR
    due, attempted = Fraction(search.scale, 16), None
    for _ in search.rounds:
        if search.gap <= due:
            due, attempted = Fraction(search.gap, 32), search.gap
            if (solved := finisher.attempt()) is not None:
                return solved
        mixtures = [effort.mixture for effort in search.best.values()]
        spread = max(len(merged(mixture, Fraction(1, 2**12))) for mixture in mixtures)
        clusters = max(len(merged(mixture, Fraction(1, 2**5))) for mixture in mixtures)
        hopeless = (
            spread > 2 * MAX_ATOMS
            or (
                finisher.most < min(MAX_ATOMS, clusters)
                and not search.jumps
                and search.gap <= NEAR * search.scale
            )
            or search.gap <= floor * search.scale
        )
        if hopeless and 5 * search.gap <= 4 * tolerance:
            break
    return None if attempted == search.gap else finisher.attempt()


def _bounded(game: SquareGame, search: Search, tolerance: Rational) -> Piece:
    """Shorten the best mixtures and their guarantees, at little cost, and prove them."""
    loss = Fraction(max(search.gap, tolerance), 50)
    bounds, strategies = [], []
    for player in PLAYERS:
        best = search.best[player].mixture
        if not is_piecewise_rational(game) and len(game.variables) > 2:
            best = _thinned(search, player)
        mixture = with_short_weights(best, loss / search.scale / len(best))
        least = search.opponents[player].replies(mixture, loss / search.scale).least
        strategies.append(distribution_of(mixture))
        bounds.append(_proved(game, player, strategies[player], least, loss))
    pair, (low, high) = (strategies[0], strategies[1]), bounds
    return Piece(True, low, pair) if low == high else Piece(True, None, pair, (low, high))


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
