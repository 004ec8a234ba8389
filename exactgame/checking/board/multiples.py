"""Whether one board's payoffs are a multiple of another's, for every number of rounds.

Play both boards at once, with the k-th step of one for the k-th step of the other. If each round
that can be played pays the same on both, then so does every pair of paths of any length.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any, TypeAlias

from exactgame.checking.base import Answered, Proof
from exactgame.checking.board.rounds import Rounds
from exactgame.checking.cells import first_failure
from exactgame.checking.counterexamples import Counterexample
from exactgame.errors import UndecidedError
from exactgame.exact.points import holds_at, value_at
from exactgame.exact.polynomials import simplified
from exactgame.exact.spans import Span
from exactgame.exact.terms import Point, Term, all_of, free_names, make, substitute
from exactgame.games.base import PLAYERS
from exactgame.games.board.game import BoardGame
from exactgame.games.board.paths import Path, shortened
from exactgame.running import tick

MAX_SUMS = 20_000
MAX_ROUNDS = 64
"""The longest game whose payoffs are compared path by path."""

Places: TypeAlias = tuple[int, int]
"""The displacement on each board."""
Choice: TypeAlias = tuple[int, int]
"""Which of their steps the two players make in a round."""


def _round(
    game: BoardGame, other: BoardGame, places: Places
) -> Iterator[tuple[Choice, Places, Term, Term]]:
    """Each way to play a round, where it ends, and what it pays on each board."""
    tick()
    for i, j in product(*(range(len(moves)) for moves in game.moves)):
        ends, payoffs = [], []
        for board, place in zip((game, other), places, strict=True):
            between = (place + board.moves[0][i]) % board.nodes
            ends.append((between + board.moves[1][j]) % board.nodes)
            payoffs.append(make("+", board.rewards[between], board.rewards[ends[-1]]))
        yield (i, j), (ends[0], ends[1]), payoffs[0], payoffs[1]


def rounds_agree(game: BoardGame, other: BoardGame, factor: Term) -> Term:
    """The condition that every round pays `factor` times as much as on the other board."""
    reached, waiting, equations = {(0, 0)}, [(0, 0)], []
    while waiting:
        for _, places, own, theirs in _round(game, other, waiting.pop()):
            equations.append(make("==", own, factor * theirs))
            waiting += {places} - reached
            reached.add(places)
    return all_of(*equations)


def differences(
    game: BoardGame, other: BoardGame, factor: Term, rounds: int
) -> dict[Term, tuple[Choice, ...]]:
    """Each excess of a payoff over `factor` times the other's, with a play that gives it."""
    sums: dict[tuple[Places, Term], tuple[Choice, ...]] = {((0, 0), 0): ()}
    for _ in range(rounds):
        before, sums = sums, {}
        for (start, total), play in before.items():
            for choice, places, own, theirs in _round(game, other, start):
                sums.setdefault(
                    (places, simplified(total + own - factor * theirs)), (*play, choice)
                )
        if len(sums) > MAX_SUMS:
            raise UndecidedError("the two boards differ in too many ways to compare them")
    return {total: play for (_, total), play in reversed(sums.items())}


def compare_boards(game: BoardGame, other: BoardGame, factor: Term) -> Answered:
    """Both have a free number of rounds, and are defined wherever `game.where` holds."""
    rounds = Rounds.of(game)
    name, region = rounds.name, game.where
    alike = [len(own) == len(theirs) for own, theirs in zip(game.moves, other.moves, strict=True)]
    unlike: Any = first_failure(
        region, all_of(all(alike), make("==", game.rounds, other.rounds)), name, rounds.span
    )
    span = rounds.span.between(rounds.span.first, unlike[name] - 1 if unlike else None)
    doubt: Any = None
    for _ in range(2 * math.lcm(game.nodes, other.nodes) + 1):
        doubt = span and first_failure(region, rounds_agree(game, other, factor), name, span)
        if not (span and doubt) or rounds.at(doubt[name]) > MAX_ROUNDS:
            break
        if found := _at_one_size(game, other, factor, doubt[name]):
            return found
        span = span.between(doubt[name] + 1)
    if doubt and (found := _far_out(game, other, factor, doubt)):
        return found
    if unlike:
        return Counterexample(unlike, not doubt, cause="the games differ in their steps or rounds")
    if doubt:
        raise UndecidedError(
            f"nothing fails below {name} = {doubt[name]}, but some rounds pay otherwise"
        )
    return Proof("rounds agree")


def _at_one_size(game: BoardGame, other: BoardGame, factor: Term, n: int) -> Counterexample | None:
    """Compare every pair of paths at one n, for all the parameters."""
    rounds = Rounds.of(game)
    at = {rounds.name: n}
    own, theirs = (board.map_terms(lambda term: substitute(term, at)) for board in (game, other))
    for excess, play in differences(own, theirs, substitute(factor, at), rounds.at(n)).items():
        if found := first_failure(game.where, make("==", excess, 0), rounds.name, Span(n, n)):
            steps = [tuple(game.moves[p][choice[p]] for choice in play) for p in PLAYERS]
            payoff = own.payoff(*steps)
            return _unequal(game, list(map(shortened, steps)), payoff, payoff - excess, found)
    return None


def _far_out(
    game: BoardGame, other: BoardGame, factor: Term, point: Point
) -> Counterexample | None:
    """Look for a difference between the games where each player repeats one step."""
    point = dict.fromkeys(game.parameters | other.parameters | free_names(factor), 0) | dict(point)
    boards = [board.map_terms(lambda term: substitute(term, point)) for board in (game, other)]
    for i, j in product(*(range(len(moves)) for moves in game.moves)):
        payoffs = []
        for board in boards:
            laps, rest = divmod(board.length, board.nodes)
            lap, last = (
                board.payoff((board.moves[0][i],) * k, (board.moves[1][j],) * k)
                for k in (board.nodes, rest)
            )
            payoffs.append(make("+", laps * lap, last))
        if not holds_at(make("==", payoffs[0], factor * payoffs[1]), point):
            paths = [Path((), (game.moves[p][k],)) for p, k in enumerate((i, j))]
            return _unequal(game, paths, payoffs[0], factor * payoffs[1], point)
    return None


def _unequal(
    game: BoardGame, paths: Sequence[Path], payoff: Term, wanted: Term, point: Point
) -> Counterexample:
    at = dict.fromkeys(sorted(game.parameters | free_names(payoff, wanted)), 0) | dict(point)
    first, second = (paths[p].text(game.moves[p]) for p in PLAYERS)
    cause = (
        f"the paths {first} and {second} pay ",
        value_at(payoff, at),
        ", and not ",
        value_at(wanted, at),
    )
    return Counterexample(at, cause=cause)
