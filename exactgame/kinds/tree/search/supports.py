"""Large trees: guess the sequences that optimal play uses, and solve exactly on those.

A player who keeps to the guess, against an opponent who is free, makes sure of a true bound on the
value. When the two players' bounds meet, the game is solved. Otherwise the guess grows by the
replies that the programs found, which cannot all have been in it.
"""

from typing import TypeAlias

import numpy as np

from exactgame.exact.numbers import Mpq
from exactgame.games.base import PLAYERS
from exactgame.games.tree import Behaviour
from exactgame.games.tree.sequences import SequenceForm
from exactgame.kinds.tree.search.parts import Marks, Part
from exactgame.kinds.tree.search.program import solve_sequence_form
from exactgame.kinds.tree.search.regret import Array, ExactForm, FloatForm, Levels, SelfPlay
from exactgame.polyhedra.program import Solution, Status
from exactgame.running import progress

MAX_GUESSES = 8
MAX_LEVELS = 300
"""In a deeper information tree, arrays by level gain nothing."""
MOST_NEW_ROWS = 8_000
"""An opponent with more sequences than this outside the guess is let in one reply at a time."""
TOLERANCE = 1e-11

_APART = 1e-8
_MAX_REPLIES = 100
_FIRST_ROUNDS = 10
_SHARES = 0.95, 0.5, 0
"""The shares of self-play's weights that are tried as floors. A vertex of the program only just
answers the replies that it knows, and invites new ones; near self-play's strategy few are left."""
_SOLID = 1e-3
"""A smaller weight may be noise, and sets no floor."""
_GRID = 2**16

Bound: TypeAlias = tuple[Part, Solution]


def solve_by_supports(form: SequenceForm) -> tuple[Mpq, tuple[Behaviour, Behaviour]]:
    """The value and optimal behaviour strategies of a numeric game with perfect recall."""
    game = FloatForm.of(form)
    if max(len(tree.levels) for tree in game.trees) > MAX_LEVELS:
        return solve_sequence_form(form, floats=True)
    play = SelfPlay(game)
    needed = [np.zeros(tree.size, bool) for tree in game.trees]
    for tries in range(MAX_GUESSES):
        guesses = zip(game.trees, _guess(play), needed, strict=True)
        kept = [playable(t, used | more, np.ones(t.size, bool)) for t, used, more in guesses]
        weights = [totals / totals[0] for totals in play.totals]
        found = bounds(form, game, kept, weights, hasty=tries < MAX_GUESSES // 2)
        if found[0][1].value + found[1][1].value == 0:
            replies = [game.trees[p].best_sequences(game.gains(p, weights[1 - p])) for p in PLAYERS]
            first, second = (
                form.strategy_of(p, part.weights(solution), (replies[p] - tree.starts).tolist())
                for p, tree, (part, solution) in zip(PLAYERS, game.trees, found, strict=True)
            )
            return found[0][1].value, (first, second)
        learn(needed, found)
    return solve_sequence_form(form, floats=True)


def _guess(play: SelfPlay) -> list[Array]:
    if not play.rounds:
        play.play(_FIRST_ROUNDS)
    while True:
        used = play.play(play.rounds)
        progress(f"{play.rounds:,} rounds of self-play")
        if play.has_paid(used):
            return used


def playable(tree: Levels, marked: Array, allowed: Array) -> Array:
    """The marked sequences, those before them, and an allowed one at each decision that they reach.

    So there are strategies that keep to them, whatever rounding has done to the guess.
    """
    marked = tree.best_totals(marked.astype(float)) > 0
    marked[0] = True
    for level in tree.levels:
        stuck = marked[level.parents] & ~np.maximum.reduceat(marked[level.sequences], level.starts)
        options = np.where(allowed[level.sequences], level.sequences, tree.size)
        marked[np.minimum.reduceat(options, level.starts)[stuck]] = True
    return marked


def bounds(
    form: ExactForm,
    game: FloatForm,
    kept: list[Array],
    weights: list[Array] | None,
    hasty: bool = False,
) -> list[Bound]:
    """The most that each player can make sure of with their kept sequences, exactly.

    `weights` are those of nearly optimal strategies. Without them no float is used. With `hasty`,
    bounds that are plainly apart are left in floats, as they serve only to widen the guess.
    """
    progress(f"solving on {kept[0].sum():,} and {kept[1].sum():,} sequences")
    if weights is None:
        parts = [Part(game, p, kept[p], _relevant(game, p, kept[p], kept[1 - p])) for p in PLAYERS]
        return [(part, part.solve(form, None, floats=False)) for part in parts]
    # The two programs are dual, so the one's basic columns are the other's tight rows.
    shared = Part(game, 0, kept[0], kept[1]).float_basis()
    starts = shared, shared and (shared[1], shared[0])
    found = [_bound(form, game, p, kept, starts[p], weights) for p in PLAYERS]
    if hasty and all(isinstance(end, tuple) for _, end in found):
        rough = [(part, part.float_solution()) for part, _ in found]
        if rough[0][1].value + rough[1][1].value < -_APART:
            return rough
    return [(p, end if isinstance(end, Solution) else p.solve(form, end)) for p, end in found]


def learn(needed: list[Array], found: list[Bound]) -> None:
    """Mark the sequences that the programs used, and the replies that held them down."""
    for player, (part, solution) in enumerate(found):
        needed[player] |= part.used(solution)
        needed[1 - player][part.replies(solution)] = True


def _bound(
    form: ExactForm,
    game: FloatForm,
    player: int,
    kept: list[Array],
    basis: Marks | None,
    weights: list[Array],
) -> tuple[Part, Solution | Marks | None]:
    """A part, with its exact solution if that is known by then, and else with a basis for it.

    It starts from a basis of the far smaller game in which the opponent keeps to theirs too.
    """
    own, other, tree = kept[player], kept[1 - player], game.trees[1 - player]
    part = Part(game, player, own, other)
    if _relevant(game, player, own, other).sum() - other.sum() > MOST_NEW_ROWS:
        first = part.solve(form, basis)
        gains = game.gains(1 - player, part.float_weights(first))
        if _with_better_replies(tree, gains, other) is None and part.secures(form, first):
            return part, first
        conceded = tree.best_totals(np.where(other, gains, -np.inf))[0]
        for share in _SHARES:
            solid = np.where(weights[player] > _SOLID, share * weights[player], 0)
            part = Part(game, player, own, part.other, np.floor(solid * _GRID) / _GRID)
            most = conceded + 1e-9 * (1 + abs(conceded)) if share else np.inf
            part, basis, settled = _meet_replies(game, player, part, basis, most)
            if settled and (solution := part.solve(form, basis)).status is Status.OPTIMAL:
                is_most = solution.value == first.value or not share
                if is_most and part.secures(form, solution):
                    return part, solution
    replies = tree.best_sequences(game.gains(1 - player, weights[player]))
    return part.widened(_relevant(game, player, own, part.other), basis, replies)


def _meet_replies(
    game: FloatForm, player: int, part: Part, basis: Marks | None, most: float
) -> tuple[Part, Marks | None, bool]:
    """Let best replies in, in floats. Says whether none is left, with no more than `most` lost."""
    tree, basis = game.trees[1 - player], part.float_basis(basis)
    for _ in range(_MAX_REPLIES):
        gains = game.gains(1 - player, part.float_weights(None))
        if basis is None or tree.best_totals(np.where(part.other, gains, -np.inf))[0] > most:
            break
        if (wider := _with_better_replies(tree, gains, part.other)) is None:
            return part, basis, True
        part, basis = part.widened(wider, basis, tree.best_sequences(gains))
    return part, basis, False


def _with_better_replies(tree: Levels, gains: Array, kept: Array) -> Array | None:
    """The kept sequences and the best ways to leave them; None if leaving them gains nothing."""
    totals = tree.best_totals(gains)
    if not totals[0] > tree.best_totals(np.where(kept, gains, -np.inf))[0] + TOLERANCE:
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
    paid = game.places[1 - player][own[game.places[player]]]
    return game.trees[1 - player].leading_to(np.append(paid, np.flatnonzero(other)))
