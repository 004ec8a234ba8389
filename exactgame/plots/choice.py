"""Choose the picture that suits a game, and draw it."""

from functools import partial

from matplotlib.figure import Figure

from exactgame.answers.solution import Solution
from exactgame.answers.solving import solve
from exactgame.checking.pieces import Piece
from exactgame.drawing.figures import print_style, show_in_notebooks
from exactgame.drawing.fonts import choose_fonts
from exactgame.errors import InputError
from exactgame.games.base import FiniteGame, Game
from exactgame.games.matrix import MatrixGame
from exactgame.kinds.registry import kind_of
from exactgame.loading.saving import as_matrix
from exactgame.plots import curves, matrices
from exactgame.plots.maps import region_map
from exactgame.running import checkpoints, note
from exactgame.solvers.options import Options


def draw(game: Game, kind: str | None = None) -> Figure:
    with print_style(), checkpoints(None):
        figure = _picture(game, kind or _suited(game))
        choose_fonts(figure)
    show_in_notebooks(figure)
    return figure


def _picture(game: Game, kind: str) -> Figure:
    if kind != "strategies":
        game.check_built()
    own = kind_of(game)
    if kind in own.pictures and (figure := own.picture(game, kind, partial(_solved, game))):
        return figure
    if kind == "value" and len(game.parameters) == 1:
        return curves.value_curve(_by_cases(game))
    if kind == "regions" and len(game.parameters) == 2 and not game.integers:
        return region_map(_by_cases(game))
    if isinstance(game, FiniteGame) and game.is_numeric:
        if kind == "strategies":
            return matrices.strategies(game)
        if kind in ("envelope", "triangle"):
            picture = matrices.envelope if kind == "envelope" else matrices.triangle
            return picture(as_matrix(game))
    needs = {**_NEEDS, **own.pictures}
    other = f"{own.summary(game)} has no picture {kind!r}; its kinds are {', '.join(needs)}"
    raise InputError(needs.get(kind, other))


_NUMERIC = "this picture needs a finite game with rational payoffs; fix its parameters with --set"
_NEEDS = {
    "envelope": _NUMERIC,
    "triangle": _NUMERIC,
    "strategies": _NUMERIC,
    "value": "the value is drawn against exactly one free parameter; fix the others with --set",
    "regions": "a map needs exactly two free real parameters; fix the others with --set",
}


def _suited(game: Game) -> str:
    if len(game.parameters) in (1, 2):
        return "value" if len(game.parameters) == 1 else "regions"
    if own := kind_of(game).pictures:
        return next(iter(own))
    if game.parameters:
        return "regions"
    if isinstance(game, MatrixGame) and (2 in game.shape or 3 in game.shape):
        return "envelope" if 2 in game.shape else "triangle"
    return "strategies"


def _by_cases(game: Game) -> Solution:
    solution = solve(game, Options())
    if solution.uncovered is not False:
        note(f"the picture leaves out what is not settled: {solution.uncovered}")
    return solution


def _solved(game: Game) -> Piece | None:
    solution = solve(game, Options())
    return solution.only_piece if solution.uncovered is False else None
