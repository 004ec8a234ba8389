"""Solving a linear program exactly, by the method that suits its size and shape."""

from exactgame.polyhedra.program import Basis, LinearProgram, Solution
from exactgame.polyhedra.simplex import Simplex
from exactgame.polyhedra.tableau import Tableau

SMALL = 60_000
"""Up to this product of entries and likely pivots, pivoting ends before NumPy would load."""

_DENSE_SIDE = 40
_MAX_REFINEMENTS = 8


def solve_program(
    program: LinearProgram, *, start: Basis | None = None, floats: bool = True
) -> Solution:
    """Settle a program. With `floats` and no start, a large one starts where HiGHS ends."""
    entries = sum(map(len, program.rows))
    pivots = min(program.size, len(program.rows))
    tableau = (
        _dense_tableau(program) if pivots >= _DENSE_SIDE and _is_dense(program, entries) else None
    )
    if start is None and floats and entries * pivots > SMALL:
        return _hinted(program, tableau).maximise()
    return Simplex(program, start, tableau).maximise()


def _is_dense(program: LinearProgram, entries: int) -> bool:
    return 4 * entries > program.size * len(program.rows)


def _dense_tableau(program: LinearProgram) -> Tableau:
    from exactgame.polyhedra.dense import DenseTableau

    return DenseTableau([[row.get(j, 0) for j in range(program.size)] for row in program.rows])


def _hinted(program: LinearProgram, tableau: Tableau | None) -> Simplex:
    """The simplex method at HiGHS's basis, which is refined for as long as that moves it."""
    from exactgame.polyhedra.highs import FloatProgram

    approximate = FloatProgram(program)
    simplex = Simplex(program, approximate.guess(), tableau)
    for _ in range(_MAX_REFINEMENTS):
        if not any(flaws := simplex.flaws()):
            break
        better = approximate.refine(simplex.basis, simplex.values, simplex.costs, flaws)
        if better is None or better == simplex.basis:
            break
        simplex.restart(better)
    return simplex
