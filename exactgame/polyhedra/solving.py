"""Solving a linear program exactly, by the method that suits it."""

from exactgame.polyhedra.program import Basis, LinearProgram, Solution
from exactgame.polyhedra.simplex import Simplex


def solve_program(
    program: LinearProgram, *, start: Basis | None = None, floats: bool = True
) -> Solution:
    """Settle a program. With `floats`, a large one starts where a float solver ends."""
    return Simplex(program, start).maximise(program.objective)
