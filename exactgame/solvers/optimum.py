"""One optimal solution of a numeric game, by linear programming."""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from typing import Any, cast

from exactgame.checking.finite import Reply
from exactgame.checking.polytopes import prices
from exactgame.checking.registry import finite_checker
from exactgame.errors import InputError, UndecidedError
from exactgame.exact.numbers import Mpq, Rational, to_fraction, to_rational
from exactgame.games.base import FiniteGame
from exactgame.games.constrained import ConstrainedGame, Optimum, Polytope, simplex
from exactgame.polyhedra.program import LinearProgram, Sparse, Status
from exactgame.polyhedra.solving import solve_program
from exactgame.solvers.dense.solving import solve_payoffs


def game_program(game: ConstrainedGame) -> LinearProgram:
    """The first player's program: maximise f'q, subject to F'q - A'x <= 0, Ex = e and x >= 0.

    The columns are x and then q. The rows are one for each coordinate of y, and then those of E,
    so the dual solution is y and then p.
    """
    first, second = game.polytopes
    rows: list[Sparse] = [{} for _ in range(second.size)]
    for i, payoffs in enumerate(game.payoffs):
        for j, payoff in payoffs.items():
            rows[j][i] = -payoff
    for k, equation in enumerate(second.equations, first.size):
        for j, entry in equation.items():
            rows[j][k] = entry
    size = first.size + len(second.equations)
    return LinearProgram(
        size,
        objective=dict(enumerate(second.totals, first.size)),
        rows=[*rows, *first.equations],
        bounds=[0] * second.size + list(first.totals),
        equalities=frozenset(range(second.size, second.size + len(first.equations))),
        free=frozenset(range(first.size, size)),
    )


def solve_constrained(game: ConstrainedGame, *, floats: bool = True) -> Optimum:
    """The value and one optimal point for each player; InputError if there are none."""
    height, width = (polytope.size for polytope in game.polytopes)
    if all(map(_is_simplex, game.polytopes)) and 20 * sum(map(len, game.payoffs)) > game.size:
        rows: list[list[Mpq]] = [[row.get(j, 0) for j in range(width)] for row in game.payoffs]
        return solve_matrix(rows, floats=floats)
    solution = solve_program(game_program(game), floats=floats)
    if solution.status is not Status.OPTIMAL:
        raise InputError(_why_unsolvable(game, solution.status, floats))
    primal, dual = _fractions(solution.primal), _fractions(solution.dual)
    vectors, duals = (primal[:height], dual[:width]), (primal[height:], dual[width:])
    return Optimum(to_fraction(solution.value), vectors, duals)


def solve_matrix(rows: Sequence[Sequence[Rational]], *, floats: bool = True) -> Optimum:
    """The value and one optimal mixture for each player."""
    value, x, y = solve_payoffs(rows, floats)
    duals = _fractions([value])
    return Optimum(duals[0], (_fractions(x), _fractions(y)), (duals, duals))


def _is_simplex(polytope: Polytope) -> bool:
    ones = dict.fromkeys(range(polytope.size), 1)
    return bool(ones) and list(polytope.totals) == [1] and polytope.equations[0] == ones


def _fractions(numbers: Iterable[Mpq]) -> tuple[Fraction, ...]:
    zero = Fraction(0)
    return tuple([to_fraction(number) if number else zero for number in numbers])


def _why_unsolvable(game: ConstrainedGame, status: Status, floats: bool) -> str:
    for player, polytope in enumerate(game.polytopes, 1):
        equalities = frozenset(range(len(polytope.equations)))
        program = LinearProgram(polytope.size, {}, polytope.equations, polytope.totals, equalities)
        if solve_program(program, floats=floats).status is Status.INFEASIBLE:
            return f"player {player} has no strategy: no point >= 0 satisfies their constraints"
    if status is Status.UNBOUNDED:
        return "the game is unbounded: player 1 can make sure of as much as they like"
    return "the game is unbounded: against any strategy, player 2 can win as much as they like"


def best_replies(game: FiniteGame[Any], player: int, strategy: Any) -> Iterator[Reply]:
    """A best reply and its dual, from the game in which the player has only this strategy."""
    constrained, point = finite_checker(game).constrained, game.vector_of(player, strategy)
    paid = [to_rational(price) for price in prices(constrained, player, cast("Any", point))]
    only, other = simplex(["point"]), constrained.polytopes[1 - player]
    if player == 0:
        fixed = ConstrainedGame((dict(enumerate(paid)),), (only, other))
    else:
        fixed = ConstrainedGame(tuple({0: price} for price in paid), (other, only))
    try:
        optimum = solve_constrained(fixed)
    except InputError as error:
        raise UndecidedError(f"there is no best reply to this strategy: {error}") from None
    yield Reply(optimum.vectors[1 - player], optimum.duals[player])
