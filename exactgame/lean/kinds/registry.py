"""The model of each kind of game that Lean's library has."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from exactgame.games.base import Game
from exactgame.kinds.registry import kind_of
from exactgame.lean.kinds.base import Model
from exactgame.lean.kinds.board import BoardModel
from exactgame.lean.kinds.constrained import ConstrainedModel
from exactgame.lean.kinds.formula import matrix_model
from exactgame.lean.kinds.square import SquareModel
from exactgame.lean.kinds.tree import tree_model
from exactgame.lean.source import Source
from exactgame.lean.syntax import NotExportedError

_MODELS: Mapping[str, Callable[[Any, Source, Sequence[Any]], Model[Any, Any]]] = {
    "matrix": lambda game, source, _: matrix_model(game, source),
    "constrained": lambda game, source, _: ConstrainedModel(game, source),
    "tree": tree_model,
    "board": lambda game, source, _: BoardModel(game, source),
    "square": lambda game, source, _: SquareModel(game, source),
}


def model_of(game: Game, source: Source, strategies: Sequence[Any] = ()) -> Model[Any, Any]:
    """The model in which these strategies can be stated."""
    if game.kind not in _MODELS:
        raise NotExportedError(f"the Lean library has no rules for {kind_of(game).summary(game)}")
    return _MODELS[game.kind](game, source, strategies)
