"""Choose the picture that suits a game, and draw it."""

from matplotlib.figure import Figure

from exactgame.answers.base import Options
from exactgame.answers.pieces import PiecewiseAnswer
from exactgame.answers.solving import solve_game
from exactgame.drawing.figures import print_style, show_in_notebooks
from exactgame.drawing.fonts import choose_fonts
from exactgame.errors import InputError, UndecidedError
from exactgame.games.base import FiniteGame, Game
from exactgame.games.matrix import MatrixGame
from exactgame.games.square import SquareGame
from exactgame.games.tree import TreeGame
from exactgame.kinds.square.pictures import payoff_map
from exactgame.kinds.tree.pictures import tree_picture
from exactgame.loading.saving import as_matrix
from exactgame.plots import curves, matrices
from exactgame.plots.maps import region_map
from exactgame.running import note


def draw(game: Game, kind: str | None = None) -> Figure:
    with print_style():
        figure = _picture(game, kind or _suited(game))
        choose_fonts(figure)
    show_in_notebooks(figure)
    return figure


def _picture(game: Game, kind: str) -> Figure:
    if kind != "strategies":
        game.check_built()
    if kind == "tree" and isinstance(game, TreeGame):
        return tree_picture(game)
    if kind == "value" and len(game.parameters) == 1:
        return curves.value_curve(_by_cases(game))
    if kind == "regions" and len(game.parameters) == 2 and not game.integers:
        return region_map(_by_cases(game))
    if kind == "payoff" and isinstance(game, SquareGame) and not game.parameters:
        return payoff_map(game)
    if isinstance(game, FiniteGame) and game.is_numeric:
        if kind == "strategies":
            return matrices.strategies(game)
        if kind in ("envelope", "triangle"):
            picture = matrices.envelope if kind == "envelope" else matrices.triangle
            return picture(as_matrix(game))
    raise InputError(
        _NEEDS.get(kind, f"unknown picture {kind!r}; the kinds are {', '.join(_NEEDS)}")
    )


_NUMERIC = "this picture needs a finite game with rational payoffs; fix its parameters with --set"
_NEEDS = {
    "envelope": _NUMERIC,
    "triangle": _NUMERIC,
    "strategies": _NUMERIC,
    "value": "the value is drawn against exactly one free parameter; fix the others with --set",
    "regions": "a map needs exactly two free real parameters; fix the others with --set",
    "tree": "only a game tree can be drawn as a tree",
    "payoff": "this picture needs a game on the unit square with every parameter set",
}


def _suited(game: Game) -> str:
    if len(game.parameters) == 1:
        return "value"
    if isinstance(game, TreeGame) and len(game.parameters) != 2:
        return "tree"
    if game.parameters:
        return "regions"
    if isinstance(game, MatrixGame) and (2 in game.shape or 3 in game.shape):
        return "envelope" if 2 in game.shape else "triangle"
    return "payoff" if isinstance(game, SquareGame) else "strategies"


def _by_cases(game: Game) -> PiecewiseAnswer:
    answer = solve_game(game, Options())
    if not isinstance(answer, PiecewiseAnswer):
        raise UndecidedError("the value was not found, so there is nothing to draw")
    if answer.exit_code:
        note(f"the picture leaves out what is not settled: {answer._uncovered}")
    return answer
