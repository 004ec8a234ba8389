"""From any solution of a showdown game to one without dominated play.

Often only the frequency of an action is fixed, as with calls against a bluff, and a solution may
call with worse hands than it folds. Among the optimal strategies, one that does best against an
opponent who takes every action is undominated, since whatever dominated it would be optimal too,
and would do better. That one is found on a grid, and the cells in which a threshold lies are then
shrunk to nothing. The opponent makes costly errors more rarely than cheap ones, as in Myerson's
proper equilibrium (1978), which leads to the familiar play of bluffing with the worst hands.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from exactgame.games.base import PLAYERS
from exactgame.kinds.hands.search.strategies import erring
from exactgame.kinds.hands.search.supports import NOTHING, Guess, Program
from exactgame.polyhedra.lifting import Array

CELLS = 32
ROUNDS = 4
CAUTIONS = (0, 1 / 8)


HANDS = np.linspace(0, 1, 1025)


def earnings(guess: Guess, caution: float) -> list[Array]:
    """For each player and sequence, what it earns with each of `HANDS` against one who errs.

    A cautious opponent also counts what an action puts at stake as a cost.
    """
    program, game = guess.program, guess.program.game
    cuts, tables = np.append(0, guess.point[program.lengths].cumsum()), []
    for player in PLAYERS:
        regrets = [
            np.interp(HANDS, cuts, guess.point[each]) for each in program.regrets[1 - player].T
        ]
        for _, j, high, low in game.entries[player]:
            regrets[j] += caution * abs(high - low)
        below = _integrals(erring(game.decisions[1 - player], np.array(regrets)))
        tables.append(table := np.zeros((game.sizes[player], len(HANDS))))
        for i, j, high, low in game.entries[player]:
            table[i] += high * below[j] + low * (below[j, -1] - below[j])
    return tables


def _integrals(table: Array) -> Array:
    steps = (table[:, 1:] + table[:, :-1]) / (2 * (len(HANDS) - 1))
    return np.pad(steps.cumsum(axis=1), ((0, 0), (1, 0)))


def losses(
    program: Program, tables: Sequence[Array], lengths: Array, point: Array | None = None
) -> Array:
    """What each mass loses by these earnings, where the cells have these lengths.

    Given the point, it also counts that a longer cell moves the masses above it to better hands.
    """
    costs, cuts = np.zeros(program.size), np.append(0, lengths.cumsum())
    inside = cuts[:-1, None] + lengths[:, None] * np.linspace(1 / 32, 31 / 32, 16)
    for masses, table in zip(program.masses, tables, strict=True):
        for mass, row in zip(masses.T, table, strict=True):
            means, ends = np.interp(inside, HANDS, row).mean(axis=1), np.interp(cuts, HANDS, row)
            costs[mass] -= means
            if point is not None:
                weights = point[mass] / lengths.clip(NOTHING)
                moves = weights * (ends[1:] - means) + np.append(
                    (weights * (means - ends[:-1]))[1:], 0
                )
                costs[program.lengths] -= moves[::-1].cumsum()[::-1]
    return costs


def undominated(guess: Guess) -> list[tuple[Guess, Array]]:
    """Solutions, the simplest first and the given one last, each with the `losses` at it."""
    opponents = [earnings(guess, caution) for caution in CAUTIONS]
    found = sorted(((_best(guess, each), each) for each in opponents), key=lambda x: _rows(x[0]))
    return [
        (each, losses(each.program, tables, each.point[each.program.lengths], each.point))
        for each, tables in (*found, (guess, opponents[0]))
    ]


def _rows(guess: Guess) -> int:
    """About how long the strategies take to write down."""
    changes = sum((used[1:] != used[:-1]).any(axis=1).sum() for used in guess.supports)
    return int(changes + _is_mixed(guess).sum())


def _best(guess: Guess, tables: Sequence[Array]) -> Guess:
    """A solution that does best by these earnings, on as few cells as it takes."""
    for count in range(ROUNDS):
        if (found := _on_grid(guess, tables)) is None:
            break
        guess, is_sharp = found
        if is_sharp and count:
            break
    return guess


def _on_grid(guess: Guess, tables: Sequence[Array]) -> tuple[Guess, bool] | None:
    """A better solution, and whether all of its thresholds are points."""
    coarse = guess.point[guess.program.lengths]
    counts = np.ceil(coarse * CELLS).astype(int) + 4
    lengths = np.repeat(coarse / counts, counts)
    fine = Program(guess.program.game, len(lengths))
    # A strategy is optimal if it and an optimal one of the opponent are best replies to each other.
    tight = (each[1:] & each[:-1] for each in guess.program.tight(guess.point))
    allowed, used = (
        [np.repeat(each, counts, axis=0) for each in marks] for marks in (tight, guess.supports)
    )
    zeros = fine.zeros(used, allowed)
    if (point := fine.minimise(losses(fine, tables, lengths) * CELLS**2, lengths, zeros)) is None:
        return None
    starts = _changes(Guess(fine, point))
    runs = fine.joined(point, starts)
    blurred = (np.diff([*starts, fine.cells]) <= 2) & _is_mixed(runs)
    program, costs = (
        runs.program,
        losses(runs.program, tables, runs.point[runs.program.lengths], runs.point),
    )
    costs[program.lengths[blurred]] += 100
    if (point := program.minimise(costs, None, program.zeros(runs.supports))) is None:
        return None
    sharp = Guess(program, point)
    return program.joined(point, _changes(sharp)), not sharp.supports[0][blurred, 0].any()


def _changes(guess: Guess) -> list[int]:
    """The cells that use other sequences than the one before. Empty cells do not count."""
    used = np.hstack(guess.supports)
    filled = np.flatnonzero(used[:, 0]).tolist()
    return [0, *(k for before, k in pairwise(filled) if (used[k] != used[before]).any())]


def _is_mixed(guess: Guess) -> Array:
    """For each cell, whether some decision has more than one action in use."""
    mixed = np.zeros(guess.program.cells, bool)
    for used, decisions in zip(guess.supports, guess.program.game.decisions, strict=True):
        for each in decisions:
            mixed |= used[:, list(each.actions.values())].sum(axis=1) > 1
    return mixed
