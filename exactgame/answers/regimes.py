"""Choose the method that a game calls for, from what is left free in it."""

from collections.abc import Collection
from typing import Literal, TypeAlias

from exactgame.games.base import Game

Regime: TypeAlias = Literal["numeric", "parametric", "square", "all_n_boards", "all_n_matrices"]
"""Names a module of `exactgame.answers`, with `solve(game, options)`, and one of
`exactgame.claims`, with `judge(claim)` and `recheck(game, answer)`."""


def regime_of(game: Game, for_all: Collection[str] = ()) -> Regime:
    """The regime of a game, or of a claim about it that has free names of its own."""
    if game.kind == "square":
        return "square"
    if game.kind == "board" and (game.integers or getattr(game, "calls_for_induction", False)):
        return "all_n_boards"
    if game.integers:
        return "all_n_matrices"
    return "numeric" if game.is_numeric and not for_all else "parametric"
