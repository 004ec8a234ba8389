"""Worked solutions, by the methods of the classroom."""

from importlib import import_module

from exactgame.answers.base import Answer
from exactgame.answers.explain.lesson import conclude
from exactgame.errors import InputError, excerpt
from exactgame.formats.fields import suggestion
from exactgame.games.base import Game
from exactgame.games.matrix import MatrixGame
from exactgame.loading.saving import as_matrix, converted

MATRIX_METHODS = {
    "saddle": "exactgame.answers.explain.saddle",
    "dominance": "exactgame.answers.explain.dominance",
    "graphical": "exactgame.answers.explain.graphical",
    "simplex": "exactgame.answers.explain.simplex",
    "fictitious-play": "exactgame.answers.explain.fictitious",
    "separation": "exactgame.answers.explain.separation",
    "symmetrize": "exactgame.answers.explain.symmetrize",
    "nash-map": "exactgame.answers.explain.nash_map",
}
"""Each module has `teach(game: MatrixGame) -> Lesson`."""

TREE_METHODS = {
    "backward": "exactgame.answers.explain.backward",
    "subgames": "exactgame.answers.explain.subgames",
}
"""Each module has `explain(game: Game) -> Answer`."""

METHODS = (*MATRIX_METHODS, *TREE_METHODS)


def explain(game: Game, method: str | None = None, steps: int | None = None) -> Answer:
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
    if method in TREE_METHODS:
        answer: Answer = import_module(TREE_METHODS[method]).explain(game)
        return answer
    if game.parameters:
        name = min(game.parameters)
        raise InputError(f"a worked solution needs numbers; give {name} a value with --set")
    matrix = as_matrix(converted(game, "reduced-form") if game.kind == "tree" else game)
    method = method or _suitable_method(matrix)
    teach = import_module(MATRIX_METHODS[method]).teach
    return conclude(matrix, method, teach(matrix) if steps is None else teach(matrix, steps))


def _suitable_method(game: MatrixGame) -> str:
    """The simplest method that makes headway."""
    from exactgame.answers.explain import dominance, graphical, simplex
    from exactgame.solvers.dominance import rounds
    from exactgame.solvers.saddle import saddle_points

    if saddle_points(game.numbers):
        return "saddle"
    if graphical.applies(game):
        return "graphical"
    if game.size <= dominance.MAX_ENTRIES and next(rounds(game.numbers), None):
        return "dominance"
    return "simplex" if game.size <= simplex.MAX_ENTRIES else "fictitious-play"
