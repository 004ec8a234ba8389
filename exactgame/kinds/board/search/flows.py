"""One optimum of a board for a given number of rounds, from its flow form."""

from fractions import Fraction

from exactgame.games.base import PLAYERS
from exactgame.games.board.game import BoardGame, Mixture
from exactgame.solvers.optimum import solve_constrained


def solve_flows(game: BoardGame, floats: bool = True) -> tuple[Fraction, tuple[Mixture, Mixture]]:
    """The value, and a short optimal mixture for each player."""
    optimum = solve_constrained(game.flow_form(), floats=floats)
    first, second = (game.strategy_by_flow(player, optimum.vectors[player]) for player in PLAYERS)
    return optimum.value, (first, second)
