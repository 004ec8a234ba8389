"""A player's program on some of the sequences: in floats to find a basis, and then exactly."""

from __future__ import annotations

from dataclasses import replace
from typing import Any, TypeAlias

import numpy as np
from gmpy2 import mpq

from exactgame.exact.numbers import Mpq, to_rational
from exactgame.exact.terms import Term
from exactgame.games.tree import CHANCE
from exactgame.kinds.tree.search.program import sequence_program
from exactgame.kinds.tree.search.regret import Array, ExactForm, FloatForm, ranks
from exactgame.polyhedra.highs import basic_variables
from exactgame.polyhedra.program import Basis, Solution, Status
from exactgame.polyhedra.solving import solve_program

Marks: TypeAlias = tuple[Array, Array]
"""The basic columns and the tight rows, among all those of the unrestricted program."""

_NOISE = 1e-9
_OPTIONS: tuple[dict[str, Any], dict[str, Any]] = (
    {"simplex_scale_strategy": 0},
    {"simplex_scale_strategy": 0, "dual_simplex_cost_perturbation_multiplier": 0.0},
)
"""For HiGHS, from scratch and from a basis. The program is scaled already, and perturbed costs
would lead it far from a start that is nearly optimal."""


class Part:
    """The rows and columns of a player's `sequence_program` that belong to the marked sequences.

    `floors` gives the least weight of each own sequence. The value is still one that the player can
    make sure of against the other marked ones, but need not be the most.
    """

    def __init__(
        self, game: FloatForm, player: int, own: Array, other: Array, floors: Array | None = None
    ) -> None:
        self._game, self._player = game, player
        self._floors = np.zeros(len(own)) if floors is None else floors
        self.own, self.other = own, other
        self._trees = mine, theirs = game.trees[player], game.trees[1 - player]
        self._columns = np.concatenate([own, [True], theirs.decisions_of(other)])
        self._rows = np.concatenate([other, [True], mine.decisions_of(own)])
        self._cells = np.flatnonzero(own[game.places[player]] & other[game.places[1 - player]])
        self._values, self._duals = np.zeros(own.sum() + 1), np.zeros(other.sum())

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
        flat = ranks(self._rows)[rows[inside]] * width + ranks(self._columns)[columns[inside]]
        flat, repeats = np.unique(flat, return_inverse=True)
        starts = np.searchsorted(flat, width * np.arange(self._rows.sum() + 1))
        return starts, flat % width, np.bincount(repeats, entries[inside])

    def float_basis(self, start: Marks | None = None) -> Marks | None:
        """The basis at which HiGHS stops."""
        columns, rows = np.arange(self._columns.sum()), np.arange(self._rows.sum())
        q, e = self.own.sum(), self.other.sum()
        limits = np.full(len(columns), -np.inf), np.full(len(columns), np.inf)
        limits[0][:q] = self._floors[self.own]
        totals = 1.0 * (rows == e)
        program = 1.0 * (columns == q), limits, self._matrix()
        sides = np.where(rows < e, -np.inf, totals), totals
        marked = start and np.append(start[0][self._columns], ~start[1][self._rows])
        basic = basic_variables(
            *program, sides, marked, self._values, self._duals, **_OPTIONS[bool(start)]
        )
        if basic is None:
            return None
        marks = np.zeros_like(self._columns), np.zeros_like(self._rows)
        marks[0][self._columns], marks[1][self._rows] = (
            basic[: len(columns)],
            ~basic[len(columns) :],
        )
        return marks

    def widened(
        self, other: Array, basis: Marks | None, replies: Array
    ) -> tuple[Part, Marks | None]:
        """The part with more of the opponent's sequences, and its basis in floats.

        That starts from this part's basis, with the given reply at each decision that is new.
        """
        part = Part(self._game, self._player, self.own, other, self._floors)
        mine, theirs = self._trees
        if basis is not None:
            new = theirs.decisions_of(other) & ~theirs.decisions_of(self.other)
            basis = basis[0].copy(), basis[1].copy()
            basis[0][mine.size + 1 :][new] = True
            basis[1][replies[new]] = True
        return part, part.float_basis(basis)

    def solve(self, form: ExactForm, basis: Marks | None, floats: bool = True) -> Solution:
        """The exact solution."""
        player, places = self._player, self._game.places
        own = ranks(self.own)[places[player][self._cells]].tolist()
        other = ranks(self.other)[places[1 - player][self._cells]].tolist()
        gains = self._exact_gains(form, self._cells)
        trees = self._trees[0].subtree(self.own), self._trees[1].subtree(self.other)
        program = sequence_program(*trees, zip(own, other, gains, strict=True))
        start = None
        if basis is not None:
            tight, basic = basis[1][self._rows], basis[0][self._columns]
            start = Basis(*(tuple(np.flatnonzero(marks).tolist()) for marks in (tight, basic)))
        floors = {j: mpq(w) for j, w in enumerate(self._floors[self.own].tolist()) if w}
        if not floors:
            return solve_program(program, start=start, floats=floats)
        bounds = [
            bound - sum(entry * floors[j] for j, entry in row.items() if j in floors)
            for row, bound in zip(program.rows, program.bounds, strict=True)
        ]
        above = solve_program(replace(program, bounds=bounds), start=start, floats=floats)
        return replace(
            above, primal=tuple(x + floors.get(j, 0) for j, x in enumerate(above.primal))
        )

    def _exact_gains(self, form: ExactForm, cells: Array) -> list[Mpq]:
        """What each of these payoffs gains the player, times its chance."""
        chances = form.chances if self._player == 0 else [-chance for chance in form.chances]
        paid = zip(self._game.places[CHANCE][cells].tolist(), cells.tolist(), strict=True)
        return [chances[sequence] * form.amounts[cell] for sequence, cell in paid]

    def secures(self, form: ExactForm, solution: Solution) -> bool:
        """Whether the solution's weights earn its value against all of the opponent's sequences."""
        own, other = self._game.places[self._player], self._game.places[1 - self._player]
        cells = np.flatnonzero(self.used(solution)[own])
        weights = map(solution.primal.__getitem__, ranks(self.own)[own[cells]].tolist())
        losses = [0] * len(self.other)
        for j, gain, weight in zip(
            other[cells].tolist(), self._exact_gains(form, cells), weights, strict=True
        ):
            losses[j] -= gain * weight
        return bool(form.trees[1 - self._player].best_totals(losses)[0] == -solution.value)

    def float_weights(self, solution: Solution | None) -> Array:
        """Those of the solution, or else those at which HiGHS stopped."""
        weights, found = np.zeros(len(self.own)), solution.primal if solution else self._values
        weights[self.own] = [*map(float, found[: len(self._values) - 1])]
        return weights

    def float_solution(self) -> Solution:
        """HiGHS's value, on the scale of the floats, with marks for the weights that it uses."""
        primal, dual = (tuple(np.abs(each) > _NOISE) for each in (self._values, self._duals))
        return Solution(Status.OPTIMAL, self._values[-1], primal, dual, Basis())

    def used(self, solution: Solution) -> Array:
        """Marks the player's sequences that have some weight."""
        used = np.zeros_like(self.own)
        used[self.own] = [bool(weight) for weight in solution.primal[: self.own.sum()]]
        return used

    def weights(self, solution: Solution) -> list[Term]:
        """The weight of every sequence of the player."""
        weights: list[Term] = [0] * len(self.own)
        for sequence, weight in zip(np.flatnonzero(self.own), solution.primal, strict=False):
            weights[sequence] = to_rational(weight)
        return weights

    def replies(self, solution: Solution) -> Array:
        """The sequences with which the opponent holds the player to their bound."""
        rows = np.flatnonzero(self.other)
        return rows[[bool(weight) for weight in solution.dual[: len(rows)]]]
