"""The minimax theorem by separating hyperplanes, for a matrix of any shape."""

from exactgame.answers.explain.lesson import Lesson, require_payoff, require_size
from exactgame.exact.numbers import number_text
from exactgame.formats.fields import Json
from exactgame.games.matrix import MatrixGame
from exactgame.report.document import Block, Document, Heading, Paragraph, Table, prose, vector
from exactgame.solvers.minimax_proofs import Approach, approaches, normalised

MAX_ENTRIES = 225


def teach(game: MatrixGame) -> Lesson:
    require_size(game, MAX_ENTRIES, "the method of separation")
    steps = list(approaches(game.numbers))
    blocks: list[Block] = [
        Heading("Separating the columns from a corner", 2),
        Paragraph(
            prose(
                "Take each column as a point, so that player 2's mixtures fill their convex hull. "
                "The corner at the level $e$ holds the points with no coordinate above $e$, and "
                "the value is the least level at which it meets the hull. Start at what a single "
                "row can secure."
            )
        ),
    ]
    for step in steps:
        require_payoff(game, 0, step.secured_by, step.level)
        blocks += _worked(game, step)
    last = steps[-1]
    solution = last.level, (last.secured_by, last.columns)
    return Lesson(blocks, {"steps": list(map(_step_data, steps))}, solution)


def _worked(game: MatrixGame, step: Approach) -> Document:
    rows = list(zip(game.labels(0), step.nearest, step.gap, strict=True))
    if any(step.gap):
        outcome = Paragraph(
            (
                "The gap is normal to a hyperplane that separates the two sets. Scaled to add up ",
                ("to 1 it is the mixture ", vector(normalised(step.gap))),
                ", which therefore earns more than this level against every column.",
            )
        )
    else:
        outcome = Paragraph(
            (
                "There is no gap, so those weights hold player 1 to this level. The mixture ",
                (vector(step.secured_by), " secures it, and so it is the value."),
            )
        )
    return [
        Heading(("The level ", step.level), 3),
        Paragraph(
            ("The columns with the weights ", vector(step.columns), " come nearest to the corner:")
        ),
        Table(("row", "nearest point", "gap above the corner"), rows),
        outcome,
    ]


def _step_data(step: Approach) -> Json:
    lists = {"weights": step.columns, "nearest": step.nearest, "gap": step.gap}
    texts = {key: list(map(number_text, entries)) for key, entries in lists.items()}
    return {"level": number_text(step.level), **texts}
