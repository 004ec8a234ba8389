"""Solve a tree with hands: exactly, by regions of its parameters, or within bounds."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import chain, islice, pairwise, product
from random import Random
from typing import cast

from exactgame.checking.hands.checker import HandsChecker
from exactgame.checking.hands.replies import FlawError, best_reply
from exactgame.checking.pieces import Piece
from exactgame.checking.registry import checker_of
from exactgame.errors import UndecidedError
from exactgame.exact.leaves import leaves
from exactgame.exact.numbers import to_rational
from exactgame.exact.points import complement, holds_at, real_at
from exactgame.exact.polynomials import simplified
from exactgame.exact.relations import approximation
from exactgame.exact.terms import Point, Term, all_of, any_of, free_names, make, pinned
from exactgame.games.base import PLAYERS, point_text
from exactgame.games.hands import HandsGame
from exactgame.kinds.hands.search import vertex
from exactgame.kinds.hands.search.showdown import showdown_of
from exactgame.kinds.hands.search.strategies import Pair, near, tidy
from exactgame.running import STOPPED, expire, overtime, seconds_left, unless_undecided
from exactgame.solvers.conditions import implies, simplified_condition
from exactgame.solvers.options import Options
from exactgame.solvers.parametric.merging import in_order

TOLERANCE = Fraction(1, 10**6)
MAX_REGIONS = 80
MAX_MISSES = 3


def pieces_of(game: HandsGame, options: Options) -> Iterator[Piece]:
    stated = list(product(*options.stated))
    # A claim's own names make no difference to a tree that has no parameter.
    if free_names(*game.terms()) <= game.variables:
        return _with_numbers(replace(game, where=True), options.tolerance or TOLERANCE, stated)
    return _by_regions(game, stated)


def _attempts(game: HandsGame, sample: Point) -> Iterator[tuple[Pair, float]]:
    if (showdown := showdown_of(game, sample)) is not None:
        return vertex.attempts(showdown, sample)
    from exactgame.kinds.hands.search.stationary import attempts

    return attempts(game, sample)


def _around(game: HandsGame, pair: Pair, sample: Point) -> Piece | None:
    """The piece in which both strategies are optimal, if they are at the sample."""
    if not free_names(*leaves(pair)) <= sample.keys() | game.variables:
        return None
    with suppress(FlawError), unless_undecided():
        low, high = (best_reply(game, player, pair[player], sample) for player in PLAYERS)
        ends = ([0, *(each.end for each in row)] for own in pair for row in own.values())
        rising = (make(">=", simplified(b - a), 0) for row in ends for a, b in pairwise(row))
        equal = make("==", simplified(low.payoff - high.payoff), 0)
        if holds_at(equal, sample):
            checker = cast("HandsChecker", checker_of(game))
            conditions = {*low.conditions, *high.conditions, *rising, equal}
            where = checker.needed(checker.domain, sorted(conditions, key=repr)) if sample else True
            if holds_at(where, sample):
                return Piece(where, tidy(low.payoff), pair)
    return None


def _with_numbers(game: HandsGame, tolerance: Fraction, stated: Sequence[Pair]) -> Iterator[Piece]:
    """An exact solution, or else bounds from the best attempt, even if the time runs out."""
    best: tuple[float, Pair] | None = None
    close, allowed = 0, seconds_left()
    try:
        for pair, gap in _attempts(game, {}):
            if not gap and (piece := _around(game, pair, {})):
                yield piece
                return
            if gap and (best is None or gap < best[0]):
                best = gap, pair
                if allowed is not None and (left := seconds_left() or 0) < allowed * 0.7:
                    allowed = left
                    yield _bounds(game, pair, tolerance)
            close += 0 < gap < tolerance / 4
            if close == MAX_MISSES:
                break
    except STOPPED:
        expire()
        if best is None:
            raise
        with overtime(1 / 3):
            piece = _bounds(game, best[1], tolerance)
        yield piece
        raise
    for pair in stated:
        if piece := _around(game, pair, {}):
            yield piece
            return
    if best is None:
        raise UndecidedError("the linear programs for a grid of hands could not be solved")
    yield (piece := _bounds(game, best[1], tolerance))
    if piece.bounds:
        missed = piece.bounds[1] - piece.bounds[0] > tolerance
        raise UndecidedError(
            "no exact solution was found"
            + f", and the bounds did not narrow to the tolerance of {tolerance}" * missed
        )


def _bounds(game: HandsGame, pair: Pair, tolerance: Fraction) -> Piece:
    """What the strategies secure, rounded outward to decimals."""
    low, high = (best_reply(game, player, pair[player], {}).payoff for player in PLAYERS)
    if low == high:
        return Piece(True, tidy(low), pair)
    unit = 10 ** (len(str(math.ceil(1 / tolerance))) + 2)
    below, above = (near(each, {}, unit.bit_length() + 200) * unit for each in (low, high))
    ends = math.floor(below - Fraction(1, 4)), math.ceil(above + Fraction(1, 4))
    return Piece(
        True,
        None,
        pair,
        (to_rational(Fraction(ends[0], unit)), to_rational(Fraction(ends[1], unit))),
    )


def _by_regions(game: HandsGame, stated: Sequence[Pair]) -> Iterator[Piece]:
    """Solve at a point that is still open, and keep the formulas as far as they hold."""
    checker, rng = checker_of(game), Random(0)
    known: list[Pair] = []
    regions: list[Term] = []
    misses: list[Point] = []
    while found := checker.failure(checker.domain, any_of(*regions, *map(pinned, misses))):
        if len(regions) == MAX_REGIONS:
            raise UndecidedError(f"the solution falls into more than {MAX_REGIONS} regions")
        rest = all_of(checker.domain, *map(complement, regions))
        sample = _generic(dict.fromkeys(sorted(game.parameters), 0) | dict(found.at), rest, rng)
        reasons: list[str] = []
        tried = chain(known, _exact(game, sample, reasons), stated)
        if piece := next(filter(None, (_around(game, pair, sample) for pair in tried)), None):
            known += [piece.strategies] * (piece.strategies not in known)
            regions.append(piece.where)
            yield replace(piece, where=simplified_condition(all_of(checker.domain, piece.where)))
            continue
        misses.append(sample)
        if len(misses) == MAX_MISSES:
            break
    if misses and checker.failure(checker.domain, any_of(*regions)):
        raise UndecidedError(
            f"no formulas were found near {point_text(misses[-1])}"
            + "".join(f": {each}" for each in reasons[:1])
        )


def _exact(game: HandsGame, sample: Point, reasons: list[str]) -> Iterator[Pair]:
    with unless_undecided(reasons):
        yield from (pair for pair, gap in islice(_attempts(game, sample), 10) if not gap)


def _generic(point: dict[str, Term], region: Term, rng: Random) -> Point:
    """A point of the region near this one, at which no coincidence is likely."""
    for name, size in product(point, (1, 2, 4, 8, 12, 16)):
        middle = approximation(real_at(point[name]), 40)
        if middle.denominator % 97:
            step = Fraction(rng.randint(20, 90), 97 * 2**size)
            moved = ({**point, name: to_rational(middle + way * step)} for way in (1, -1))
            point = next((each for each in moved if holds_at(region, each)), point)
    return point


def merged(pieces: Sequence[Piece]) -> list[Piece]:
    """One piece for each pair of strategies that is needed, in order along a single parameter."""
    groups: list[list[Piece]] = []
    for piece in pieces:
        same = (
            g for g in groups if (g[0].value, g[0].strategies) == (piece.value, piece.strategies)
        )
        if group := next(same, None):
            group.append(piece)
        else:
            groups.append([piece])
    kept = [
        first
        if not rest
        else Piece(
            simplified_condition(any_of(first.where, *(p.where for p in rest))),
            first.value,
            first.strategies,
        )
        for first, *rest in groups
    ]
    for piece in reversed(list(kept)):
        if implies(piece.where, any_of(*(other.where for other in kept if other is not piece))):
            kept.remove(piece)
    return list(in_order(kept))
