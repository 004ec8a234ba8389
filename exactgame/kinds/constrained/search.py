"""Solve a constrained game that has thousands of variables.

Such programs are degenerate, and the simplex method stalls on them. An interior method finds the
basis, on the program of the player with more variables, which has the fewer rows.
"""

from fractions import Fraction

from exactgame.exact.numbers import to_fraction
from exactgame.exact.terms import Term
from exactgame.games.constrained import ConstrainedGame, Optimum
from exactgame.polyhedra.program import Status
from exactgame.polyhedra.solving import solve_program
from exactgame.solvers.optimum import game_program, solve_constrained

LARGE = 1_500


def solve_large(game: ConstrainedGame, floats: bool) -> Optimum:
    first, second = game.polytopes
    if not floats or first.size + second.size < LARGE:
        return solve_constrained(game, floats=floats)
    from exactgame.polyhedra.highs import FloatProgram

    is_turned = second.size > first.size
    own = _turned(game) if is_turned else game
    program = game_program(own)
    if 20 * sum(map(len, program.rows)) > program.size * len(program.rows):
        return solve_constrained(game)
    solution = solve_program(program, start=FloatProgram(program).guess(solver="ipm"))
    if solution.status is not Status.OPTIMAL:
        return solve_constrained(game)
    height, width = (polytope.size for polytope in own.polytopes)
    zero, sign = Fraction(0), -1 if is_turned else 1
    primal, dual = (
        tuple(to_fraction(x) if x else zero for x in each)
        for each in (solution.primal, solution.dual)
    )
    x, y = (primal[:height], dual[:width])[::sign]
    q, p = (tuple(sign * d for d in each) for each in (primal[height:], dual[width:])[::sign])
    return Optimum(sign * to_fraction(solution.value), (x, y), (q, p))


def _turned(game: ConstrainedGame) -> ConstrainedGame:
    """The game with the players' places changed."""
    rows: list[dict[int, Term]] = [{} for _ in range(game.polytopes[1].size)]
    for i, row in enumerate(game.payoffs):
        for j, entry in row.items():
            rows[j][i] = -entry
    return ConstrainedGame(tuple(rows), (game.polytopes[1], game.polytopes[0]))
