"""Guess the value for all n from the small cases that were solved. A guess proves nothing."""

from fractions import Fraction
from itertools import pairwise

from exactgame.answers.solution import Conjecture, Solution, small_case
from exactgame.checking.registry import checker_of
from exactgame.exact.terms import Expr, all_of, make, parts_of, symbol
from exactgame.solvers.guessing import Guess, guess_formula, guess_sequence


def conjecture(solution: Solution) -> Conjecture | None:
    """For a game whose only parameter is whole, if the larger cases are open."""
    game = solution.game
    (name,) = game.integers
    values = {
        n: piece.value
        for piece in solution.pieces
        for n in small_case(piece).values()
        if isinstance(piece.value, int | Fraction)
    }
    n, last = symbol(name), max(values, default=0)
    if not values or not checker_of(game).failure(
        all_of(solution.uncovered, make(">", n, last)), False
    ):
        return None
    steps = {after - before for before, after in pairwise(sorted(values))}
    guess = guess_sequence(values, name) if steps == {1} else None
    if len(steps) == 1 != min(steps) and (found := guess_formula(sorted(values.items()), name)):
        guess = Guess(name, found[:1], found[1])
    if guess is None:
        return None
    others = (
        part
        for part in parts_of(game.where, "and")
        if not (isinstance(part, Expr) and part.op in (">=", ">") and part.args[0] == n)
    )
    compared = all_of(make("<=", guess.start, n), make("<=", n, last))
    return Conjecture(all_of(make(">=", n, guess.start), *others), guess.term, compared)
