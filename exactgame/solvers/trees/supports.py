"""Large trees: guess the sequences that optimal play uses, and solve exactly on those.

A player who keeps to the guess, against an opponent who is free, makes sure of a true bound on the
value. When the two players' bounds meet, the game is solved. Otherwise the guess grows by the
replies that the programs found, which cannot all have been in it.
"""

import numpy as np

from exactgame.exact.numbers import Mpq
from exactgame.games.base import PLAYERS
from exactgame.games.tree import Behaviour
from exactgame.games.tree.sequences import SequenceForm
from exactgame.polyhedra.program import Solution
from exactgame.running import progress
from exactgame.solvers.trees.parts import Marks, Part
from exactgame.solvers.trees.program import solve_sequence_form
from exactgame.solvers.trees.regret import Array, FloatForm, Levels, SelfPlay

MAX_GUESSES = 8
MAX_LEVELS = 300
"""In a deeper information tree, arrays by level gain nothing."""
MOST_NEW_ROWS = 8_000
"""An opponent with more sequences than this outside the guess is let in one reply at a time."""

_MAX_REPLIES = 40
_FIRST_ROUNDS = 10
_LEVEL_COST = 3_000
"""What a level costs in a round of self-play, counted in payoffs."""
_TOLERANCE = 1e-11


def solve_by_supports(form: SequenceForm) -> tuple[Mpq, tuple[Behaviour, Behaviour]]:
    """The value and optimal behaviour strategies of a numeric game with perfect recall."""
    game = FloatForm(form)
    if max(len(tree.levels) for tree in game.trees) > MAX_LEVELS:
        return solve_sequence_form(form, floats=True)
    play = SelfPlay(game)
    needed = [np.zeros(tree.size, bool) for tree in game.trees]
    for _ in range(MAX_GUESSES):
        guesses = zip(game.trees, _guess(game, play), needed, strict=True)
        kept = [_playable(tree, used | more) for tree, used, more in guesses]
        progress(f"solving on {kept[0].sum():,} and {kept[1].sum():,} sequences")
        replies = [game.trees[p].best_sequences(game.gains(p, play.totals[1 - p])) for p in PLAYERS]
        # The two programs are dual, so the one's basic columns are the other's tight rows.
        shared = Part(game, 0, kept[0], kept[1]).float_basis()
        starts = shared, shared and (shared[1], shared[0])
        bounds = [_bound(form, game, p, kept, starts[p], replies[1 - p]) for p in PLAYERS]
        if bounds[0][1].value + bounds[1][1].value == 0:
            first, second = (
                form.strategy_of(p, part.weights(solution), (replies[p] - tree.starts).tolist())
                for p, tree, (part, solution) in zip(PLAYERS, game.trees, bounds, strict=True)
            )
            return bounds[0][1].value, (first, second)
        for player, (part, solution) in enumerate(bounds):
            needed[player] |= part.used(solution)
            needed[1 - player][part.replies(solution)] = True
    return solve_sequence_form(form, floats=True)


def _guess(game: FloatForm, play: SelfPlay) -> list[Array]:
    """Play until that has cost about as much as the programs will, on the sequences in use.

    A program takes time in proportion to the square of their number.
    """
    cost = len(game.places[0]) + sum(t.size + _LEVEL_COST * len(t.levels) for t in game.trees)
    if not play.rounds:
        play.play(_FIRST_ROUNDS)
    while True:
        used = play.play(play.rounds)
        progress(f"{play.rounds:,} rounds of self-play")
        if play.rounds * cost >= int(used[0].sum() + used[1].sum()) ** 2:
            return used


def _playable(tree: Levels, marked: Array) -> Array:
    """The marked sequences, with those before them, and one at each decision that they reach.

    So there are strategies that keep to them, whatever rounding has done to the guess.
    """
    marked = tree.best_totals(marked.astype(float)) > 0
    marked[0] = True
    for level in tree.levels:
        stuck = marked[level.parents] & ~np.maximum.reduceat(marked[level.sequences], level.starts)
        marked[level.sequences[level.starts[stuck]]] = True
    return marked


def _bound(
    form: SequenceForm,
    game: FloatForm,
    player: int,
    kept: list[Array],
    basis: Marks | None,
    replies: Array,
) -> tuple[Part, Solution]:
    """The most that the player can make sure of with their kept sequences, exactly.

    It starts from a basis of the far smaller game in which the opponent keeps to theirs too.
    """
    own, other, tree = kept[player], kept[1 - player], game.trees[1 - player]
    outside = _relevant(game, player, own, other).sum() - other.sum()
    part = Part(game, player, own, other)
    for _ in range(_MAX_REPLIES if outside > MOST_NEW_ROWS else 0):
        solution = part.solve(form, basis)
        gains = game.gains(1 - player, part.float_weights(solution))
        wider = _with_better_replies(tree, gains, part.other)
        if wider is None:
            if part.secures(form, solution):
                return part, solution
            break
        replies = tree.best_sequences(gains)
        part, basis = part.widened(wider, basis, replies)
    part, basis = part.widened(_relevant(game, player, own, part.other), basis, replies)
    return part, part.solve(form, basis)


def _with_better_replies(tree: Levels, gains: Array, kept: Array) -> Array | None:
    """The kept sequences and the best ways to leave them; None if leaving them gains nothing."""
    totals = tree.best_totals(gains)
    if not totals[0] > tree.best_totals(np.where(kept, gains, -np.inf))[0] + _TOLERANCE:
        return None
    best = tree.best_sequences(gains)
    staying = np.maximum.reduceat(np.where(kept, totals, -np.inf), tree.starts)
    better = np.zeros_like(kept)
    better[best[totals[best] > staying]] = True
    wider = kept.copy()
    for level in tree.levels:
        wider[level.sequences] |= wider[level.parents][level.owners] & better[level.sequences]
    return wider


def _relevant(game: FloatForm, player: int, own: Array, other: Array) -> Array:
    """The opponent's sequences, but for whole decisions after which nothing can be paid."""
    tree = game.trees[1 - player]
    paid = other.astype(float)
    paid[game.places[1 - player][own[game.places[player]]]] = 1
    return np.append(True, tree.decisions_of(tree.best_totals(paid) > 0)[tree.owners[1:]])
