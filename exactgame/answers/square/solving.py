"""Run the solvers for the unit square, and have the checker confirm what they find."""

from dataclasses import replace
from fractions import Fraction

from exactgame.answers.base import Answer, Options
from exactgame.answers.pieces import Piece
from exactgame.answers.square.domain import excluded_part, playable
from exactgame.answers.square.results import SquareBounds, SquareSolution
from exactgame.checking.reals import is_satisfiable
from exactgame.checking.square.guarantees import beating_reply, flaw_in
from exactgame.errors import CheckFailedError, InputError
from exactgame.exact.intervals import Intervals, is_univariate, solution_set
from exactgame.exact.points import complement
from exactgame.exact.terms import Term, all_of, any_of
from exactgame.games.base import PLAYERS
from exactgame.games.square import Distribution, SquareGame
from exactgame.kinds.square.search.cover import Cover
from exactgame.kinds.square.search.exact import Solved
from exactgame.kinds.square.search.numeric import GRACE, solve_numeric
from exactgame.running import STOPPED, time_limit, unlimited
from exactgame.solvers.conditions import implies, simplified_condition


def solve(game: SquareGame, options: Options) -> Answer:
    """The checked answer: a `SquareSolution`, or else `SquareBounds`."""
    if options.extreme:
        raise InputError("the optimal strategies of a game on the unit square cannot all be listed")
    if game.parameters:
        return solve_by_regions(game, options.floats)
    found = solve_numeric(playable(game), options.tolerance, options.floats)
    with unlimited(), time_limit(6 * GRACE):
        amounts = (found.value,) * 2 if isinstance(found, Solved) else found.bounds
        _confirm(playable(game), found.strategies, amounts)
    if isinstance(found, Solved):
        return SquareSolution(game, (Piece(True, found.value, found.strategies),))
    low, high = map(Fraction, found.bounds)
    if low == high:
        return SquareSolution(game, (Piece(True, found.bounds[0], found.strategies),))
    return SquareBounds(game, (low, high), found.strategies, options.tolerance)


def _confirm(
    game: SquareGame, strategies: tuple[Distribution, ...], amounts: tuple[Term, ...]
) -> None:
    for player in PLAYERS:
        if flaw_in(game, player, strategies[player]) is not None:
            raise CheckFailedError(f"player {player + 1} has no strategy")
        if beating_reply(game, player, strategies[player], amounts[player]) is not None:
            raise CheckFailedError(
                f"player {player + 1}'s strategy does not secure {amounts[player]}"
            )


def solve_by_regions(game: SquareGame, floats: bool) -> SquareSolution:
    """Pieces for as much of the domain as the method, and the time, allow."""
    domain, cover = playable(game), Cover(floats)
    try:
        cover.extend(domain)
        return _assembled(game, domain, cover)
    except STOPPED:
        cover.obstacles.insert(0, "the run was stopped")
        with unlimited(), time_limit(GRACE):
            return _assembled(game, domain, cover)


def _assembled(game: SquareGame, domain: SquareGame, cover: Cover) -> SquareSolution:
    regions = {solved: any_of(*parts) for solved, parts in cover.regions.items()}
    for solved in reversed(list(regions)):
        if implies(
            regions[solved], any_of(*(r for other, r in regions.items() if other != solved))
        ):
            del regions[solved]
    pieces = [
        Piece(simplified_condition(region), solved.value, solved.strategies)
        for solved, region in regions.items()
    ]
    pieces.sort(key=_position)
    for piece in pieces:
        _confirm(replace(game, where=piece.where), piece.strategies, (piece.value,) * 2)
    left = all_of(domain.where, *(complement(piece.where) for piece in pieces))
    excluded = excluded_part(game)
    uncovered, undefined = (
        is_satisfiable(part) and simplified_condition(part) for part in (left, excluded)
    )
    if is_satisfiable(all_of(left, complement(uncovered))):
        raise CheckFailedError("the pieces do not cover the domain")
    return SquareSolution(game, tuple(pieces), uncovered, undefined, *cover.obstacles[:1])


def _position(piece: Piece) -> Intervals:
    """With one parameter, what puts the pieces in rising order."""
    return solution_set(piece.where) if is_univariate(piece.where) else ()
