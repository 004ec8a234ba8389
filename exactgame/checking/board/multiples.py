"""Whether one board's payoffs are a multiple of another's, for every number of rounds.

Play both boards at once, with the k-th step of one for the k-th step of the other. If each round
that can be played pays the same on both, then so does every pair of paths of any length.
"""

from collections.abc import Iterator
from itertools import product
from typing import TypeAlias

from exactgame.errors import UndecidedError
from exactgame.exact.polynomials import simplified
from exactgame.exact.terms import Term, all_of, make
from exactgame.games.board.game import BoardGame
from exactgame.running import tick

MAX_SUMS = 20_000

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
