"""Choose the picture that suits a game, and draw it."""

from collections.abc import Callable
from functools import partial
from typing import Any

from matplotlib.figure import Figure

from exactgame.answers.answer import Answer
from exactgame.answers.base import Result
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
from exactgame.plots.tables import table_picture
from exactgame.running import checkpoints, note
from exactgame.solvers.options import Options
from exactgame.studies.result import Study
from exactgame.sweeps.tables import Sweep


def draw(subject: Game | Result, kind: str | None = None, axes: Any = None) -> Figure:
    """The picture of a game, of an answer or of a table; in the caller's axes, if any are given."""
    subject = subject.answer if isinstance(subject, Study) else subject
    with print_style(), checkpoints(None):
        if isinstance(subject, Sweep):
            figure = table_picture(subject, kind, axes)
        elif isinstance(subject, Answer):
            known = subject._solution
            figure = _picture(subject.game, kind or _suited(subject.game), lambda _: known, axes)
        elif isinstance(subject, Game):
            figure = _picture(subject, kind or _suited(subject), partial(_solution, subject), axes)
        else:
            raise InputError("only a game, an answer, a study or a table can be drawn")
        choose_fonts(figure)
    if axes is None:
        show_in_notebooks(figure)
    return figure


def _picture(game: Game, kind: str, solved: Callable[[str], Solution], axes: Any) -> Figure:
    """`solved` gives the game's solution, with the selection of strategies that is named."""
    if kind != "strategies":
        game.check_built()
    own, count = kind_of(game), len(game.parameters)
    if axes is not None and kind == "triangle":
        raise InputError(f"the picture '{kind}' lays out a figure of its own, and takes no axes")
    own_picture = own.picture if axes is None else partial(own.picture_on, axes)
    if kind in own.pictures and (figure := own_picture(game, kind, partial(_piece, solved))):
        return figure
    if kind == "value" and count == 1:
        return curves.value_curve(solved("any"), axes)
    if kind == "strategies" and count == 1:
        return curves.strategy_curves(solved("undominated"), axes)
    if kind == "regions" and count == 2 and not game.integers:
        return region_map(solved("any"), axes)
    if kind == "strategies" and not count and (isinstance(game, FiniteGame) or not own.pictures):
        return matrices.strategies(game, solved("undominated").only_piece, axes)
    if isinstance(game, FiniteGame) and game.is_numeric:
        if kind == "envelope":
            return matrices.envelope(as_matrix(game), axes)
        if kind == "triangle":
            return matrices.triangle(as_matrix(game))
    needs = {**_NEEDS, **own.pictures}
    other = f"{own.summary(game)} has no picture {kind!r}; its kinds are {', '.join(needs)}"
    raise InputError(needs.get(kind, other))


_NUMERIC = "this picture needs a finite game with rational payoffs; fix its parameters with --set"
_NEEDS = {
    "envelope": _NUMERIC,
    "triangle": _NUMERIC,
    "strategies": "strategies are drawn as bars or curves, with one free parameter or none",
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
    if isinstance(game, MatrixGame) and game.is_numeric and (2 in game.shape or 3 in game.shape):
        return "envelope" if 2 in game.shape else "triangle"
    return "strategies"


def _solution(game: Game, select: str) -> Solution:
    solution = solve(game, Options(select=select))
    if solution.uncovered is not False and game.parameters:
        note(f"the picture leaves out what is not settled: {solution.uncovered}")
    return solution


def _piece(solved: Callable[[str], Solution]) -> Piece | None:
    solution = solved("undominated")
    return solution.only_piece if solution.uncovered is False else None
