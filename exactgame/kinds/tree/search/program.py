"""The sequence form as a linear program, and a sensible choice among its optimal solutions."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TypeAlias

from gmpy2 import mpq

from exactgame.exact.numbers import Mpq, to_rational
from exactgame.games.base import PLAYERS
from exactgame.games.tree import Behaviour
from exactgame.games.tree.sequences import InformationTree, SequenceForm
from exactgame.kinds.tree.search.crash import crash_basis
from exactgame.polyhedra.program import Basis, LinearProgram, Solution, Sparse
from exactgame.polyhedra.solving import solve_program

REFINED_SEQUENCES = 1_500
"""Below this many sequences, a second program picks an undominated optimal strategy."""
_CRASH_SEQUENCES = 200
TREMBLE = mpq(1, 2**20)

Cell: TypeAlias = tuple[int, int, Mpq]
"""A sequence of the player, one of the opponent, and a gain to the player. Pairs may repeat."""


def sequence_program(
    own: InformationTree, other: InformationTree, cells: Iterable[Cell]
) -> LinearProgram:
    """Maximise what the player's weights x make sure of.

    The columns are x, the amount q[0], and for each decision of the opponent the least that they
    can concede from there on. Row j says that the opponent's sequence j concedes no less than the
    decision to which it belongs, so its dual is that sequence's weight. The other rows make x the
    weights of a strategy.
    """
    rows: list[Sparse] = [{} for _ in range(other.size)]
    for i, j, gain in cells:
        row = rows[j]
        row[i] = row[i] - gain if i in row else -gain
    rows[0][own.size] = 1
    for column, (_, parent, span) in enumerate(other, own.size + 1):
        rows[parent][column] = -1
        for j in span:
            rows[j][column] = 1
    polytope = own.polytope(())
    size = own.size + 1 + len(other.spans)
    return LinearProgram(
        size,
        objective={own.size: 1},
        rows=[*rows, *polytope.equations],
        bounds=[0] * other.size + list(polytope.totals),
        equalities=frozenset(range(other.size, other.size + len(polytope.totals))),
        free=frozenset(range(own.size, size)),
    )


def _program(form: SequenceForm, player: int) -> LinearProgram:
    cells = ((i, j, a) for i, row in enumerate(form.payoffs) for j, a in row.items() if a)
    gains = cells if player == 0 else ((j, i, -a) for i, j, a in cells)
    return sequence_program(form.trees[player], form.trees[1 - player], gains)


def solve_sequence_form(
    form: SequenceForm, floats: bool
) -> tuple[Mpq, tuple[Behaviour, Behaviour]]:
    """The value and optimal behaviour strategies, from the whole program."""
    sizes = form.trees[0].size, form.trees[1].size
    start = None if floats or sum(sizes) < _CRASH_SEQUENCES else crash_basis(form)
    solution = solve_program(_program(form, 0), start=start, floats=floats)
    plans: list[Sequence[Mpq]] = [solution.primal[: sizes[0]], solution.dual[: sizes[1]]]
    strategies = []
    for player in PLAYERS:
        plan, opposing = plans[player], plans[1 - player]
        trembling = [
            w + TREMBLE * u for w, u in zip(opposing, form.uniform(1 - player), strict=True)
        ]
        gains = form.gains(player, trembling)
        if sum(sizes) < REFINED_SEQUENCES and not all(opposing):
            plan = _best_optimal_plan(form, player, solution, gains, floats)
        unreached = form.trees[player].best_actions(gains)
        strategies.append(form.strategy_of(player, list(map(to_rational, plan)), unreached))
    return solution.value, (strategies[0], strategies[1])


def _best_optimal_plan(
    form: SequenceForm, player: int, solution: Solution, gains: Sequence[Mpq], floats: bool
) -> Sequence[Mpq]:
    """The optimal weights that gain the most against an opponent who may make any mistake.

    No strategy dominates them, since it would be optimal too, and would gain more.
    """
    program, size = _program(form, player), form.trees[player].size
    secured = solution.value if player == 0 else -solution.value
    refined = replace(
        program,
        objective={i: gain for i, gain in enumerate(gains) if gain},
        rows=[*program.rows, {size: -1}],
        bounds=[*program.bounds, -secured],
    )
    # The two players' programs are dual, so the one's basic columns are the other's tight rows.
    start = Basis(solution.basis.columns, solution.basis.rows) if player else solution.basis
    return solve_program(refined, start=start, floats=floats).primal[:size]
