"""Choose a classroom method, and work it."""

from collections.abc import Callable, Mapping

from exactgame.answers.explain import (
    backward,
    dominance,
    fictitious,
    graphical,
    nash_map,
    saddle,
    separation,
    simplex,
    subgames,
    symmetrize,
)
from exactgame.answers.explain.lesson import Explanation, Lesson, conclude
from exactgame.errors import InputError, excerpt
from exactgame.formats.fields import suggestion
from exactgame.games.base import Game
from exactgame.games.matrix import MatrixGame
from exactgame.loading.saving import as_matrix, converted
from exactgame.solvers.dominance import rounds
from exactgame.solvers.saddle import saddle_points

MATRIX_METHODS: Mapping[str, Callable[[MatrixGame], Lesson]] = {
    "saddle": saddle.teach,
    "dominance": dominance.teach,
    "graphical": graphical.teach,
    "simplex": simplex.teach,
    "fictitious-play": fictitious.teach,
    "separation": separation.teach,
    "symmetrize": symmetrize.teach,
    "nash-map": nash_map.teach,
}
TREE_METHODS: Mapping[str, Callable[[Game], Explanation]] = {
    "backward": backward.explain,
    "subgames": subgames.explain,
}
METHODS = (*MATRIX_METHODS, *TREE_METHODS)


def explain(game: Game, method: str | None = None, steps: int | None = None) -> Explanation:
    """The worked solution. A matrix method works on the normal form, for a tree the reduced one."""
    if steps is not None and method not in (None, "fictitious-play"):
        raise InputError("only the method fictitious-play takes a number of steps")
    if steps is not None:
        method = "fictitious-play"
    elif method is None and getattr(game, "perfect_information", False):
        method = "backward"
    if method is not None and method not in METHODS:
        word = str(method)
        raise InputError(f"unknown method {excerpt(word)}; {suggestion(word, METHODS)}")
    if method is not None and method in TREE_METHODS:
        return TREE_METHODS[method](game)
    if game.parameters:
        name = min(game.parameters)
        raise InputError(f"a worked solution needs numbers; give {name} a value with --set")
    matrix = as_matrix(converted(game, "reduced-form") if game.kind == "tree" else game)
    method = method or _suitable_method(matrix)
    lesson = MATRIX_METHODS[method](matrix) if steps is None else fictitious.teach(matrix, steps)
    return conclude(matrix, method, lesson)


def _suitable_method(game: MatrixGame) -> str:
    """The simplest method that makes headway."""
    if saddle_points(game.numbers):
        return "saddle"
    if graphical.applies(game):
        return "graphical"
    if game.size <= dominance.MAX_ENTRIES and next(rounds(game.numbers), None):
        return "dominance"
    return "simplex" if game.size <= simplex.MAX_ENTRIES else "fictitious-play"
