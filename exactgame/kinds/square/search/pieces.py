"""Solve a game on the square: exactly, by regions of its parameters, or within bounds."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice, product

from exactgame.checking.pieces import Piece
from exactgame.checking.reals import find_point
from exactgame.checking.registry import checker_of
from exactgame.checking.square.guarantees import expected
from exactgame.errors import UndecidedError
from exactgame.exact.intervals import is_univariate, solution_set
from exactgame.exact.numbers import to_fraction
from exactgame.exact.points import complement, interior, value_at
from exactgame.exact.polynomials import simplified
from exactgame.exact.terms import Term, all_of, any_of, free_names, make
from exactgame.games.base import PLAYERS
from exactgame.games.square import Distribution, SquareGame
from exactgame.kinds.square.search.cover import Cover
from exactgame.kinds.square.search.families import approached, variants
from exactgame.kinds.square.search.numeric import solve_numeric
from exactgame.kinds.square.search.scaling import on_own_intervals, on_unit_square
from exactgame.kinds.square.search.solved import Solved, is_solution
from exactgame.running import STOPPED, expire, overtime, tick, unless_undecided
from exactgame.solvers.conditions import implies, simplified_condition
from exactgame.solvers.options import Options


def pieces_of(game: SquareGame, options: Options) -> Iterator[Piece]:
    """Stated strategies come first if one has a density, and else where the search fails."""
    game = replace(game, where=checker_of(game).domain if game.parameters else True)
    dense = any(strategy.densities for own in options.stated for strategy in own)
    if dense and (solved := _stated_solution(game, options.stated)):
        yield Piece(game.where, solved.value, solved.strategies)
        return
    # A claim's own names make no difference to a payoff that has no parameter.
    unit = on_unit_square(game)
    if free_names(*unit.terms()) <= game.variables:
        found = _with_numbers(replace(unit, where=True), options)
    else:
        found = _by_regions(unit, options)
    try:
        yield from (on_own_intervals(game, piece) for piece in found)
    except UndecidedError:
        tick()
        if dense or not (solved := _stated_solution(game, options.stated)):
            raise
        yield Piece(game.where, solved.value, solved.strategies)


def _with_numbers(game: SquareGame, options: Options) -> Iterator[Piece]:
    """For a claim, bounds that do not settle it are narrowed once more."""
    tolerance = options.tolerance
    for _ in range(1 + options.for_claims):
        yield (piece := solve_numeric(game, tolerance, options.floats))
        if piece.bounds is None:
            return
        tolerance = (gap := to_fraction(piece.bounds[1] - piece.bounds[0])) / 8
    missed = options.tolerance is not None and gap > options.tolerance
    raise UndecidedError(
        "no exact solution was found"
        + f", and the bounds did not narrow to the tolerance of {options.tolerance}" * missed
    )


def _by_regions(game: SquareGame, options: Options) -> Iterator[Piece]:
    """Pieces for as much of the domain as the method, and the time, allow."""
    cover = Cover(options.floats)
    try:
        cover.extend(game)
    except STOPPED:
        expire()
        cover.obstacles.insert(0, "the run was stopped")
    with overtime(1 / 2):
        regions = {solved: any_of(*parts) for solved, parts in cover.regions.items()}
        for solved in reversed(list(regions)):
            if implies(
                regions[solved], any_of(*(r for other, r in regions.items() if other != solved))
            ):
                del regions[solved]
        pieces = [Piece(simplified_condition(r), s.value, s.strategies) for s, r in regions.items()]
    yield from sorted(pieces, key=lambda p: solution_set(p.where) if is_univariate(p.where) else ())
    if cover.obstacles:
        left = all_of(game.where, *map(complement, regions.values()))
        for piece in _by_families(replace(game, where=left), options.floats):
            yield piece
            left = all_of(left, complement(piece.where))
        if not implies(left, False):
            raise UndecidedError(cover.obstacles[0])


def _by_families(game: SquareGame, floats: bool) -> Iterator[Piece]:
    """Where the search has failed, the regions of the game with its ties settled."""
    for variant in islice(variants(game), 1):
        cover = Cover(floats)
        with unless_undecided():
            cover.extend(variant)
        for solved, parts in cover.regions.items():
            there = replace(game, where=simplified_condition(all_of(game.where, any_of(*parts))))
            with unless_undecided():
                point = dict.fromkeys(there.parameters, 0) | (
                    find_point(interior(there.where)) or find_point(there.where) or {}
                )
                if piece := approached(there, [solved], point):
                    yield piece


def _stated_solution(game: SquareGame, stated: Sequence[Sequence[Distribution]]) -> Solved | None:
    for first, second in product(*stated):
        for value in _likely_values(game, first, second):
            if is_solution(game, solved := Solved(value, (first, second))):
                return solved
    return None


def _likely_values(game: SquareGame, first: Distribution, second: Distribution) -> list[Term]:
    """If both strategies are optimal, each earns the value against a point that the other uses."""
    values = []
    for player, (own, other) in zip(PLAYERS, ((first, second), (second, first)), strict=True):
        inner = [(make("/", each.start + each.end, 2),) for each in other.densities]
        for choice in [*(atom.at for atom in other.atoms if atom.weight != 0), *inner][:1]:
            with unless_undecided():
                parts = expected(game, player, own, game.put(game.payoff, 1 - player, choice))
                value = make("+", *(make("*", *part) for part in parts))
                values.append(simplified(value) if free_names(value) else value_at(value))
    return list(dict.fromkeys(values))
