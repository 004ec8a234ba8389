"""Solving a linear program exactly, by the method that suits its size and shape."""

from exactgame.polyhedra.lu import SparseLU
from exactgame.polyhedra.program import Basis, LinearProgram, Solution
from exactgame.polyhedra.simplex import Simplex
from exactgame.polyhedra.tableau import Tableau, sparse

SMALL = 60_000
"""Up to this product of entries and likely pivots, pivoting ends before NumPy would load."""

_DENSE_SIDE = 40
_MAX_REFINEMENTS = 16


def solve_program(
    program: LinearProgram, *, start: Basis | None = None, floats: bool = True
) -> Solution:
    """Settle a program. With `floats`, HiGHS brings a large one near its end before any pivot."""
    entries = sum(map(len, program.rows))
    pivots = min(program.size, len(program.rows))
    is_dense = pivots >= _DENSE_SIDE and 4 * entries > program.size * len(program.rows)
    simplex = Simplex(program, start, dense_tableau(program) if is_dense else None)
    if entries * pivots > SMALL and any(simplex.flaws()):
        if floats:
            _approach(program, simplex, afresh=start is None)
        elif start is None:
            simplex.restart(_crash_basis(program))
    return simplex.maximise()


def dense_tableau(program: LinearProgram) -> Tableau:
    from exactgame.polyhedra.dense import DenseTableau

    return DenseTableau([[row.get(j, 0) for j in range(program.size)] for row in program.rows])


def _crash_basis(program: LinearProgram) -> Basis:
    """The equations and the free columns, which every basis holds, with a partner for each."""
    rows = program.rows
    equations = {i: sparse(rows[i]) for i in program.equalities}
    free = {i: sparse({j: row[j] for j in row if j in program.free}) for i, row in enumerate(rows)}
    pivots = SparseLU(equations).pivots + SparseLU(free).pivots
    return Basis(tuple({i for i, _, _ in pivots}), tuple({j for _, j, _ in pivots}))


def _approach(program: LinearProgram, simplex: Simplex, afresh: bool) -> None:
    """Move to HiGHS's basis, and refine that until it is optimal or stays where it is."""
    from exactgame.polyhedra.highs import FloatProgram

    approximate = FloatProgram(program)
    if afresh and (guess := approximate.guess()) is not None:
        simplex.restart(guess)
    for _ in range(_MAX_REFINEMENTS):
        if not any(flaws := simplex.flaws()):
            return
        better = approximate.refine(simplex.basis, simplex.values, simplex.costs, flaws)
        if better is None or better == simplex.basis:
            return
        simplex.restart(better)
