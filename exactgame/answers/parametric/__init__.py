"""Answers for a finite game with free real parameters, or with irrational numbers in it."""

from typing import Any

from exactgame.answers.base import Answer, Options
from exactgame.games.base import FiniteGame
from exactgame.games.matrix import MatrixGame


def solve(game: FiniteGame[Any], options: Options) -> Answer:
    """The value and optimal strategies, region by region."""
    if options.extreme:
        from exactgame.answers.parametric.extreme import solve_extreme

        return solve_extreme(game, options)
    from exactgame.answers.parametric.solution import solve_once

    return solve_once(game, options)


def kernels(game: MatrixGame) -> Answer:
    """The square submatrices that solve the game, each with the region in which it does."""
    from exactgame.answers.parametric.census import take_census

    return take_census(game)
