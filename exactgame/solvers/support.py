"""An optimal pair of largest support.

Goldman and Tucker (1956) showed that some optimal pair is strictly complementary: each coordinate
is either used, or has a positive slack in the opponent's dual. A generic game's only pair is so.
"""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from typing import TypeVar

from exactgame.checking.extreme.optimal_set import costs, slacks
from exactgame.exact.numbers import Mpq, to_fraction, to_mpq
from exactgame.games.base import PLAYERS
from exactgame.games.constrained import ConstrainedGame, Optimum
from exactgame.polyhedra.program import LinearProgram, Sparse
from exactgame.polyhedra.solving import solve_program
from exactgame.solvers.replies import Replier

T = TypeVar("T")


def largest_support(
    game: ConstrainedGame, value: Fraction, vectors: Sequence[Sequence[Mpq]], floats: bool
) -> Optimum:
    """A strictly complementary pair, reached from any optimal pair by at most two programs."""
    x, y = (tuple(map(to_fraction, vector)) for vector in vectors)
    q = Replier(game.polytopes[1], y)(costs(game, 0, x)).prices
    p = Replier(game.polytopes[0], x)(costs(game, 1, y)).prices
    duals = tuple(map(to_fraction, q)), tuple(to_fraction(-price) for price in p)
    optimum = Optimum(value, (x, y), duals)
    spare = [slacks(game, player, optimum) for player in PLAYERS]
    for player in PLAYERS:
        own, other = optimum.vectors[player], optimum.vectors[1 - player]
        if all(
            a or b for a, b in zip((*own, *other), spare[1 - player] + spare[player], strict=True)
        ):
            break
        move = _widening_move(game, player, optimum, spare, floats)
        optimum = _moved(game, player, optimum, move, spare[player])
        spare[player] = slacks(game, player, optimum)
    return optimum


def _widening_move(
    game: ConstrainedGame,
    player: int,
    optimum: Optimum,
    spare: Sequence[Sequence[Mpq]],
    floats: bool,
) -> Sequence[Mpq]:
    """A direction for the player's point and dual that raises every entry and slack that can rise.

    The directions that keep both optimal form a cone. So a program that gives credit for each
    rise up to 1 earns it in full wherever a rise is possible.
    """
    own, other = game.polytopes[player], game.polytopes[1 - player]
    movable = [i for i in range(own.size) if not spare[1 - player][i]]
    columns = {i: k for k, i in enumerate(movable)}
    width = len(movable) + len(other.equations)
    falls: dict[int, Sparse] = {j: {} for j in range(other.size) if not spare[player][j]}
    sign = 1 if player else -1
    for row, payoffs in enumerate(game.payoffs):
        for column, payoff in payoffs.items():
            i, j = (column, row) if player else (row, column)
            if i in columns and j in falls:
                falls[j][columns[i]] = sign * payoff
    for k, equation in enumerate(other.equations, len(movable)):
        for j in equation.keys() & falls.keys():
            falls[j][k] = -sign * equation[j]

    reply = optimum.vectors[1 - player]
    fixed = [{columns[i]: a for i, a in row.items() if i in columns} for row in own.equations]
    fixed += [row for j, row in falls.items() if reply[j]]
    rising = [row for j, row in falls.items() if not reply[j]]
    rising += [{columns[i]: -1} for i in movable if not optimum.vectors[player][i]]
    credits = range(width, width + len(rising))
    program = LinearProgram(
        credits.stop,
        objective=dict.fromkeys(credits, 1),
        rows=[
            *fixed,
            *(row | {k: 1} for row, k in zip(rising, credits, strict=True)),
            *({k: 1} for k in credits),
        ],
        bounds=[0] * (len(fixed) + len(rising)) + [1] * len(rising),
        equalities=frozenset(range(len(fixed))),
        free=frozenset(range(width)),
    )
    found = solve_program(program, floats=floats).primal
    point = [found[columns[i]] if i in columns else 0 for i in range(own.size)]
    return [*point, *found[len(movable) : width]]


def _moved(
    game: ConstrainedGame, player: int, optimum: Optimum, move: Sequence[Mpq], spare: Sequence[Mpq]
) -> Optimum:
    """The pair after a step along the move that is too short to bring anything down to zero."""
    start = [*map(to_mpq, optimum.vectors[player] + optimum.duals[player])]
    size = game.polytopes[player].size

    def holding(entries: Sequence[Mpq]) -> Optimum:
        numbers = tuple(map(to_fraction, entries))
        vectors = _with(optimum.vectors, player, numbers[:size])
        return replace(optimum, vectors=vectors, duals=_with(optimum.duals, player, numbers[size:]))

    rates = [*move[:size], *slacks(game, player, holding(move))]
    levels = [*start[:size], *spare]
    fastest = max((-rate / a for rate, a in zip(rates, levels, strict=True) if rate < 0), default=0)
    parts = int(fastest) + 1
    return holding([a + to_mpq(b) / parts for a, b in zip(start, move, strict=True)])


def _with(pair: tuple[T, T], player: int, item: T) -> tuple[T, T]:
    return (pair[0], item) if player else (item, pair[1])
