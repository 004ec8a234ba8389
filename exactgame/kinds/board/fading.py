"""Fading flows in answers."""

from collections.abc import Iterator

from exactgame.exact.numbers import number_text
from exactgame.exact.printing import term_text
from exactgame.exact.terms import Term, make, symbol
from exactgame.formats.fields import Json
from exactgame.games.board.fading import FadingFlow
from exactgame.games.board.game import BoardGame
from exactgame.games.board.paths import Path
from exactgame.kinds.board.strategies import shown
from exactgame.report.document import Document, Line, Math, Paragraph, Table


def write_flow(flow: FadingFlow) -> Json:
    return {
        "ratio": number_text(flow.ratio),
        "first": flow.first,
        "loop": flow.loop,
        "chances": [
            {str(d): {str(s): term_text(x) for s, x in steps.items()} for d, steps in layer.items()}
            for layer in flow.chances
        ],
        "rise": number_text(flow.rise),
        "potentials": [
            {str(d): term_text(h) for d, h in layer.items()} for layer in flow.potentials
        ],
    }


def rounds_text(flow: FadingFlow, layer: int) -> str:
    """The rounds that a layer of formulas serves: `1`, or `2, 4, 6, …`."""
    if layer < flow.stem:
        return str(layer + 1)
    return ", ".join(str(layer + 1 + k * flow.loop) for k in range(3)) + ", …"


def flow_rows(
    game: BoardGame, player: int, flow: FadingFlow
) -> Iterator[tuple[str, int, Math, Term]]:
    """The rounds, displacement, step and chance of each entry."""
    for k, layer in enumerate(flow.chances):
        for d, steps in layer.items():
            for step, chance in steps.items():
                yield rounds_text(flow, k), d, shown(Path((step,)), game.moves[player]), chance


def fades(game: BoardGame, flow: FadingFlow) -> Line:
    """What u and w stand for."""
    t = symbol("t" if "t" not in game.integers else "k")
    u, w = (make("**", flow.ratio, exponent) for exponent in (t, game.rounds - t))
    return ("in round ", t, ", ", symbol("u"), " = ", u, " and ", symbol("w"), " = ", w)


def describe_flow(game: BoardGame, player: int, flow: FadingFlow) -> Document:
    lead = (
        "The chance that the player's steps so far have a given sum, and that a given step comes "
        "next, where ",
        fades(game, flow),
        ":",
    )
    rows = list(flow_rows(game, player, flow))
    return [Paragraph(lead), Table(("rounds", "sum so far", "step", "chance"), rows)]
