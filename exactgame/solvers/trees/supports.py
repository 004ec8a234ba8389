"""Large trees: guess the sequences that optimal play uses, and solve exactly on those.

A player who keeps to the guess, against an opponent who is free, makes sure of a true bound on the
value. When the two players' bounds meet, the game is solved. Otherwise the guess grows by the
replies that the programs found, which cannot all have been in it.
"""

from typing import TypeAlias

import numpy as np

from exactgame.exact.numbers import Mpq, to_rational
from exactgame.exact.terms import Term
from exactgame.games.base import PLAYERS
from exactgame.games.tree import CHANCE, Behaviour
from exactgame.games.tree.sequences import InformationTree, SequenceForm
from exactgame.polyhedra.highs import basic_variables
from exactgame.polyhedra.program import Basis, Solution
from exactgame.polyhedra.solving import solve_program
from exactgame.running import progress
from exactgame.solvers.trees.program import sequence_program, solve_sequence_form
from exactgame.solvers.trees.regret import Array, FloatForm, Levels, SelfPlay

MAX_GUESSES = 8
MAX_LEVELS = 300
"""In a deeper information tree, arrays by level gain nothing."""

_FIRST_ROUNDS = 10
_LEVEL_COST = 3_000
"""What a level costs in a round of self-play, counted in payoffs."""

Marks: TypeAlias = tuple[Array, Array]
"""The basic columns and the tight rows, among all those of the unrestricted program."""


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
        bounds = _bounds(form, game, kept, replies)
        if bounds[0][1].value + bounds[1][1].value == 0:
            first, second = (
                form.strategy_of(p, part.weights(solution), (replies[p] - tree.starts).tolist())
                for p, tree, (part, solution) in zip(PLAYERS, game.trees, bounds, strict=True)
            )
            return bounds[0][1].value, (first, second)
        for player, (part, solution) in enumerate(bounds):
            needed[player] |= [bool(weight) for weight in part.weights(solution)]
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


def _bounds(
    form: SequenceForm, game: FloatForm, kept: list[Array], replies: list[Array]
) -> list[tuple["_Part", Solution]]:
    """Each player's exact program, with their own sequences restricted and the opponent's free.

    Both start from one basis in floats of the far smaller game in which both are restricted. The
    two players' programs are dual, so the one's basic columns are the other's tight rows.
    """
    shared = _Part(game, 0, kept[0], kept[1]).float_basis()
    bounds = []
    for player in PLAYERS:
        own, other = kept[player], kept[1 - player]
        part = _Part(game, player, own, _relevant(game, player, own, other))
        start = None
        if shared is not None:
            start = part.extended((shared[player], shared[1 - player]), other, replies[1 - player])
        bounds.append((part, part.solve(form, part.float_basis(start))))
    return bounds


def _relevant(game: FloatForm, player: int, own: Array, other: Array) -> Array:
    """The opponent's sequences, but for whole decisions after which nothing can be paid."""
    tree = game.trees[1 - player]
    paid = other.astype(float)
    paid[game.places[1 - player][own[game.places[player]]]] = 1
    return np.append(True, tree.decisions_of(tree.best_totals(paid) > 0)[tree.owners[1:]])


class _Part:
    """The rows and columns of a player's `sequence_program` that belong to the marked sequences."""

    def __init__(self, game: FloatForm, player: int, own: Array, other: Array) -> None:
        self._game, self._player = game, player
        self._own, self._other = own, other
        self._trees = mine, theirs = game.trees[player], game.trees[1 - player]
        self._columns = np.concatenate([own, [True], theirs.decisions_of(other)])
        self._rows = np.concatenate([other, [True], mine.decisions_of(own)])
        self._cells = np.flatnonzero(own[game.places[player]] & other[game.places[1 - player]])

    def _matrix(self) -> tuple[Array, Array, Array]:
        """The start of each row, and the column and the value of each entry."""
        (mine, theirs), player, places = self._trees, self._player, self._game.places
        q, e = mine.size, theirs.size  # The first column after x, and the first equation.
        payoffs = -self._game.amounts[player][self._cells]
        blocks = (
            (places[1 - player][self._cells], places[player][self._cells], payoffs),
            (np.arange(e), q + 1 + theirs.owners, 1.0),
            (theirs.parents, q + 1 + np.arange(len(theirs.parents)), -1.0),
            (e + 1 + mine.owners, np.arange(q), 1.0),
            (e + 1 + np.arange(len(mine.parents)), mine.parents, -1.0),
        )
        rows, columns, entries = np.hstack([np.broadcast_arrays(*block) for block in blocks])
        rows, columns = rows.astype(int), columns.astype(int)
        inside = self._rows[rows] & self._columns[columns]
        width = self._columns.sum()
        flat = _ranks(self._rows)[rows[inside]] * width + _ranks(self._columns)[columns[inside]]
        flat, repeats = np.unique(flat, return_inverse=True)
        starts = np.searchsorted(flat, width * np.arange(self._rows.sum() + 1))
        return starts, flat % width, np.bincount(repeats, entries[inside])

    def float_basis(self, start: Marks | None = None) -> Marks | None:
        """The basis at which HiGHS stops."""
        columns, rows = np.arange(self._columns.sum()), np.arange(self._rows.sum())
        q, e = self._own.sum(), self._other.sum()
        limits = np.where(columns < q, 0, -np.inf), np.full(len(columns), np.inf)
        totals = 1.0 * (rows == e)
        program = 1.0 * (columns == q), limits, self._matrix()
        sides = np.where(rows < e, -np.inf, totals), totals
        marked = start and np.append(start[0][self._columns], ~start[1][self._rows])
        basic = basic_variables(*program, sides, marked)
        if basic is None:
            return None
        marks = np.zeros_like(self._columns), np.zeros_like(self._rows)
        marks[0][self._columns], marks[1][self._rows] = (
            basic[: len(columns)],
            ~basic[len(columns) :],
        )
        return marks

    def extended(self, basis: Marks, earlier: Array, replies: Array) -> Marks:
        """A basis for the opponent's `earlier` sequences, with a reply at each new decision."""
        mine, theirs = self._trees
        new = theirs.decisions_of(self._other) & ~theirs.decisions_of(earlier)
        columns, rows = basis[0].copy(), basis[1].copy()
        columns[mine.size + 1 :][new] = True
        rows[replies[new]] = True
        return columns, rows

    def solve(self, form: SequenceForm, basis: Marks | None) -> Solution:
        """The exact solution."""
        player, places = self._player, self._game.places
        own = _ranks(self._own)[places[player][self._cells]].tolist()
        other = _ranks(self._other)[places[1 - player][self._cells]].tolist()
        chances = form.chances if player == 0 else [-chance for chance in form.chances]
        paid = zip(places[CHANCE][self._cells].tolist(), self._cells.tolist(), strict=True)
        gains = [chances[sequence] * form.amounts[cell] for sequence, cell in paid]
        trees = _subtree(self._trees[0], self._own), _subtree(self._trees[1], self._other)
        program = sequence_program(*trees, zip(own, other, gains, strict=True))
        if basis is None:
            return solve_program(program)
        columns, rows = (
            np.flatnonzero(basis[0][self._columns]),
            np.flatnonzero(basis[1][self._rows]),
        )
        return solve_program(program, start=Basis(tuple(rows.tolist()), tuple(columns.tolist())))

    def weights(self, solution: Solution) -> list[Term]:
        """The weight of every sequence of the player."""
        weights: list[Term] = [0] * len(self._own)
        for sequence, weight in zip(np.flatnonzero(self._own), solution.primal, strict=False):
            weights[sequence] = to_rational(weight)
        return weights

    def replies(self, solution: Solution) -> Array:
        """The sequences with which the opponent holds the player to their bound."""
        rows = np.flatnonzero(self._other)
        return rows[[bool(weight) for weight in solution.dual[: len(rows)]]]


def _ranks(marked: Array) -> Array:
    """For each marked place, how many marked places come before it."""
    return marked.cumsum() - 1


def _subtree(tree: Levels, marked: Array) -> InformationTree:
    counts = np.bincount(tree.owners[marked][1:], minlength=len(tree.counts))
    kept = np.flatnonzero(counts)
    parents = _ranks(marked)[tree.parents[kept]]
    part = InformationTree()
    for decision in zip(kept.tolist(), parents.tolist(), counts[kept].tolist(), strict=True):
        part.add(*decision)
    return part
