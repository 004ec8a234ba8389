"""Solve a game by the method that it calls for."""

from importlib import import_module

from exactgame.answers.base import Answer, Options
from exactgame.answers.regimes import regime_of
from exactgame.games.base import Game


def solve_game(game: Game, options: Options) -> Answer:
    """The checked answer. Only the regime's own modules are imported, to keep start-up short."""
    regime = regime_of(game)
    module = "extreme" if regime == "numeric" and options.extreme else regime
    answer: Answer = import_module(f"exactgame.answers.{module}").solve(game, options)
    return answer
