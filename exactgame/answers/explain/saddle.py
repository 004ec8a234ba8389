"""The search for a saddle point."""

from fractions import Fraction

from exactgame.answers.explain.lesson import SIDES, Lesson, fits_page, spread
from exactgame.exact.numbers import number_text
from exactgame.games.base import PLAYERS
from exactgame.games.matrix import MatrixGame
from exactgame.report.document import (
    Block,
    Bullets,
    Heading,
    Line,
    Paragraph,
    Table,
    counted,
    joined,
)
from exactgame.solvers.saddle import column_maxima, row_minima, saddle_points

_LISTED = 20


def teach(game: MatrixGame) -> Lesson:
    payoffs = game.numbers
    worst = row_minima(payoffs), column_maxima(payoffs)
    lower, upper = max(worst[0]), min(worst[1])
    points = saddle_points(payoffs)
    blocks: list[Block] = [
        Heading("Saddle points", 2),
        Paragraph("A row secures its least entry, and a column concedes at most its greatest."),
    ]
    if fits_page(*game.shape):
        for player in PLAYERS:
            amounts: list[Line] = [("least", "greatest")[player], *worst[player]]
            blocks.append(Table([SIDES[player], *game.labels(player)], [amounts]))
    row, column = worst[0].index(lower), worst[1].index(upper)
    blocks.append(
        Bullets(
            [
                ("The maximin is ", lower, f": player 1 secures it by {game.choice_name(0, row)}."),
                (
                    "The minimax is ",
                    upper,
                    f": player 2 holds to it by {game.choice_name(1, column)}.",
                ),
            ]
        )
    )
    data = {
        "row_minima": list(map(number_text, worst[0])),
        "column_maxima": list(map(number_text, worst[1])),
        "bounds": [number_text(lower), number_text(upper)],
        "saddle_points": [[i + 1, j + 1] for i, j in points],
    }
    if not points:
        gap = (
            "They differ, so there is no saddle point. The value lies from ",
            lower,
            " to ",
            upper,
        )
        return Lesson([*blocks, Paragraph((gap, ", and pure strategies do not settle it."))], data)
    names = (f"{game.choice_name(0, i)} with {game.choice_name(1, j)}" for i, j in points[:_LISTED])
    found = (
        "They are equal, so the game is strictly determined. It has "
        f"{counted(len(points), 'saddle point')}, least in its row and greatest in its column: "
    )
    blocks.append(
        Paragraph((found, joined(names, "; "), "." if len(points) <= _LISTED else "; ..."))
    )
    pure = spread(game.shape[0], [(row, 1)]), spread(game.shape[1], [(column, 1)])
    return Lesson(blocks, data, (Fraction(lower), pure))
