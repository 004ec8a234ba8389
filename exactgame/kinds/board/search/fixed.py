"""One optimum of a board, for a given number of rounds."""

from fractions import Fraction

from exactgame.games.base import PLAYERS
from exactgame.games.board.fading import FadingFlow, Strategy
from exactgame.games.board.game import MAX_WRITTEN_OUT, BoardGame, Mixture
from exactgame.kinds.board.search.discovery import Discovery, solve_flows

MANY_ROUNDS = 128
"""From here on, it pays to look first for strategies that serve every number of rounds."""


def solve_board(game: BoardGame, floats: bool = True) -> tuple[Fraction, tuple[Mixture, Mixture]]:
    """The value, and a short optimal mixture for each player."""
    rounds = game.length
    if rounds >= MANY_ROUNDS:
        discovery = Discovery(game, floats, may_fade=rounds <= MAX_WRITTEN_OUT)
        discovery.search(most=rounds // 8)
        served = [
            [mixture for span, mixture in plan if span.between(rounds, rounds)]
            for plan in discovery.plans
        ]
        if discovery.form is not None and all(served):
            first, second = (_written_out(game, player, served[player][0]) for player in PLAYERS)
            return Fraction(discovery.form.at(rounds)), (first, second)
    return solve_flows(game, floats)


def _written_out(game: BoardGame, player: int, mixture: Strategy) -> Mixture:
    if isinstance(mixture, FadingFlow):
        return mixture.mixture(game, player)
    return game.written_out(player, mixture) if game.length <= MAX_WRITTEN_OUT else mixture
