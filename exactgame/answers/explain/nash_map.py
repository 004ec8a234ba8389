"""Nash's map, whose fixed points are the pairs of optimal strategies."""

from collections.abc import Iterator
from fractions import Fraction

from exactgame.answers.explain.lesson import Lesson, require_size
from exactgame.answers.solving import optimum
from exactgame.checking.kernels import Mixture
from exactgame.checking.matrix import best_reply
from exactgame.errors import CheckFailedError
from exactgame.exact.numbers import common_denominator, number_text
from exactgame.games.base import PLAYERS
from exactgame.games.matrix import MatrixGame
from exactgame.report.document import Block, Document, Heading, Line, Paragraph, Table, prose
from exactgame.solvers.minimax_proofs import nash_gains, nash_map

MAX_ENTRIES = 900
MAX_STEPS = 4

_LONGEST_DENOMINATOR = 10**8


def teach(game: MatrixGame) -> Lesson:
    require_size(game, MAX_ENTRIES, "Nash's map")
    pairs, best = list(_orbit(game)), optimum(game).strategies
    if nash_map(game.numbers, *best) != best:
        raise CheckFailedError("an optimal pair is no fixed point of Nash's map")
    blocks: list[Block] = [
        Heading("Nash's map", 2),
        Paragraph(
            "A pure strategy's gain is how much better it does than its player's mixture, or else "
            "zero. The map adds the gains to the weights, and scales them back to a sum of 1. A "
            "pair stays fixed just when it is optimal, so Brouwer's theorem gives a solution. "
            "The steps need not approach one, and their fractions soon grow long."
        ),
    ]
    for number, pair in enumerate(pairs):
        blocks += _worked(game, f"Step {number}" if number else "From equal weights", pair)
    if any(map(any, nash_gains(game.numbers, *pairs[-1]))):
        blocks += _worked(game, "A fixed point", best)
    steps = [[list(map(number_text, mixture)) for mixture in pair] for pair in pairs]
    return Lesson(blocks, {"steps": steps})


def _orbit(game: MatrixGame) -> Iterator[tuple[Mixture, Mixture]]:
    """The first pairs from equal weights, while they move and can be read."""
    x, y = ((Fraction(1, size),) * size for size in game.shape)
    pair = x, y
    for step in range(MAX_STEPS + 1):
        yield pair
        moved = nash_map(game.numbers, *pair)
        long = max(map(common_denominator, moved)) > _LONGEST_DENOMINATOR
        if moved == pair or (step and long):
            return
        pair = moved


def _worked(game: MatrixGame, title: str, pair: tuple[Mixture, Mixture]) -> Document:
    gains = nash_gains(game.numbers, *pair)
    rows: list[tuple[Line, ...]] = [
        (game.choice_name(player, k), weight, gains[player][k])
        for player in PLAYERS
        for k, weight in enumerate(pair[player])
    ]
    low, high = (best_reply(game, player, pair[player]).payoff for player in PLAYERS)
    bounds = ("These weights prove ", low, prose(" $≤$ value $≤$ "), high, ".")
    outcome = bounds if low < high else "No strategy gains, so the map leaves this pair fixed."
    return [Heading(title, 3), Table(("strategy", "weight", "gain"), rows), Paragraph(outcome)]
