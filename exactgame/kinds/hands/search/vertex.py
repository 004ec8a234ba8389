"""Exact strategies for a showdown game, once it is known which sequences each cell uses.

They are a vertex of a polytope. The equations that fix the vertex at a sample point are solved
again with the parameters left free, which gives formulas.
"""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from exactgame.exact.numbers import to_rational
from exactgame.exact.polynomials import Ring
from exactgame.exact.terms import Point, Term
from exactgame.kinds.hands.search.showdown import Showdown, System
from exactgame.kinds.hands.search.strategies import Pair, near, rounded, strategy_of, tidy
from exactgame.kinds.hands.search.supports import Guess, guesses
from exactgame.kinds.hands.search.undominated import undominated
from exactgame.polyhedra.lifting import Array
from exactgame.polyhedra.program import LinearProgram, Status
from exactgame.polyhedra.solving import solve_program
from exactgame.solvers.elimination import TOTAL, solve_system


def attempts(game: Showdown, sample: Point) -> Iterator[tuple[Pair, float]]:
    """Pairs of strategies, each with an estimate of its duality gap, which is 0 if it is exact."""
    numeric = game.map(lambda term: near(term, sample, 64))
    sizes = sorted(abs(x) for entry in numeric.entries[0] for x in entry[2:] if x) or [Fraction(1)]
    scale = max(sizes[len(sizes) // 4], sizes[-1] / 10**4)
    for guess in guesses(numeric.map(lambda amount: float(amount / scale))):
        for each, costs in undominated(guess) if guess.is_solved else ():
            if pair := _exact(game, numeric, each, costs):
                yield pair, 0
        masses = (guess.point[each] for each in guess.program.masses)
        first, second = (rounded(*each, 10) for each in zip(game.decisions, masses, strict=True))
        yield (first, second), max(guess.gap, 1e-12) * float(min(scale, Fraction(10**100)))


def _exact(game: Showdown, numeric: Showdown, guess: Guess, costs: Array) -> Pair | None:
    ring = Ring.of(*(term for entry in game.entries[0] for term in entry[2:]))
    system = System(numeric, guess.program.cells)
    zeros = system.zeros(guess.supports)
    column = {k: j for j, k in enumerate(k for k in range(system.size) if k not in zeros)}
    rows = [{column[k]: a for k, a in row.items() if k in column} for row in system.equations()]
    solution = solve_program(
        LinearProgram(
            len(column),
            {j: -round(costs[k] * 2**20) for k, j in column.items() if costs[k]},
            rows,
            [1] + [0] * (len(rows) - 1),
            set(range(len(rows))),
            {j for k, j in column.items() if k >= system.bounded},
        )
    )
    if solution.status is not Status.OPTIMAL:
        return None
    values: dict[int, Any] = {k: solution.primal[j] for k, j in column.items()}
    if ring.atoms:
        basic = set(solution.basis.columns)
        unknowns = {k for k, j in column.items() if j in basic}
        formulas = list(System(game, system.cells).equations())
        equations = [
            {k: ring.quotient(a) for k, a in formulas[i].items() if k in unknowns}
            | {TOTAL: ring.quotient(int(i == 0))}
            for i in solution.basis.rows
        ]
        if (solved := solve_system(equations, ring)) is None:
            return None
        values = solved[0]

    def term(amount: Any) -> Term:
        return tidy(ring.term(amount)) if ring.atoms else to_rational(amount)

    first, second = (
        strategy_of(decisions, [[values.get(k, 0) for k in cell] for cell in masses.tolist()], term)
        for decisions, masses in zip(game.decisions, system.masses, strict=True)
    )
    return first, second
