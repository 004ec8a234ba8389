"""Solve a matrix game through a symmetric game that contains it."""

from exactgame.answers.explain.lesson import Lesson, fits_page, require_size
from exactgame.answers.solving import optimum
from exactgame.exact.numbers import number_text
from exactgame.games.matrix import MatrixGame
from exactgame.report.document import Block, Heading, Math, Paragraph, Table, prose, vector
from exactgame.solvers.minimax_proofs import normalised, symmetrized

MAX_ENTRIES = 900


def teach(game: MatrixGame) -> Lesson:
    require_size(game, MAX_ENTRIES, "symmetrization")
    height, width = game.shape
    least = min(map(min, game.numbers))
    shift = 0 if least > 0 else 1 - least
    labels = (*(f"p{i + 1}" for i in range(height)), *(f"q{j + 1}" for j in range(width)), "t")
    payoffs = symmetrized([[entry + shift for entry in row] for row in game.numbers])
    symmetric = MatrixGame(payoffs, labels, labels)
    mixture = optimum(symmetric).strategies[0]
    p, q, t = mixture[:height], mixture[height:-1], mixture[-1]
    value = t / sum(p) - shift

    positive = ("Add ", shift, " to each entry, to make them all positive. ") if shift else ()
    less = (", less the ", shift, " that was added") if shift else ()
    names = list(map(Math, labels))
    table = Table(["", *names], [[name, *row] for name, row in zip(names, payoffs, strict=True)])
    blocks: list[Block] = [
        Heading("The symmetric game", 2),
        Paragraph(
            (
                positive,
                prose(
                    "Let each player choose a row $p$, a column $q$, or one further strategy $t$. "
                    "A row against a column is paid its entry, $t$ wins 1 from a row, and a column "
                    "wins 1 from $t$. The matrix is skew-symmetric, so its value is 0."
                ),
            )
        ),
        *([table] if fits_page(*symmetric.shape) else []),
        Paragraph(
            (
                (prose("There $p =$ "), vector(p), prose(", $q =$ "), vector(q)),
                (prose(" and $t =$ "), t, " are optimal."),
            )
        ),
        Paragraph(
            (
                (prose("Both $p$ and $q$ add up to "), sum(p), ". Divided by that, they are "),
                prose("optimal in the given game, and $t$ becomes its value, "),
                (t / sum(p), less, "."),
            )
        ),
    ]
    data = {
        "shift": number_text(shift),
        "symmetric_payoffs": [list(map(number_text, row)) for row in payoffs],
        "symmetric_strategy": list(map(number_text, mixture)),
    }
    return Lesson(blocks, data, (value, (normalised(p), normalised(q))))
