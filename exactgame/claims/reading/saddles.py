"""Claims about saddle points: entries that are least in their row and greatest in their column."""

from collections.abc import Iterator
from itertools import product

from exactgame.claims.model import Claim, Question, Step
from exactgame.claims.reading.matrices import matrix_of, read_choice
from exactgame.claims.reading.steps import holds
from exactgame.exact.terms import make
from exactgame.formats.fields import Field
from exactgame.games.matrix import MatrixGame
from exactgame.report.document import counted


def read_saddle_point(claim: Claim) -> Question:
    """`saddle_point`: this row and this column meet in a saddle point."""
    game = matrix_of(claim)
    i, j = _read_cell(game, claim.stated)
    return holds(
        claim.game,
        _saddle_steps(game, i, j),
        (f"The entry in {_cell_text(game, i, j)}, ", game.payoffs[i][j]),
        ", is least in its row and greatest in its column.",
    )


def read_saddle_points(claim: Claim) -> Question:
    """`saddle_points`: these are all the saddle points."""
    game = matrix_of(claim)
    listed = {_read_cell(game, item) for item in claim.stated.items()}

    def steps() -> Iterator[Step]:
        for i, j in sorted(listed):
            yield from _saddle_steps(game, i, j)
        floors = [make("min", *row, row[0]) for row in game.payoffs]
        ceilings = [make("max", *column, column[0]) for column in zip(*game.payoffs, strict=True)]
        for i, j in product(*map(range, game.shape)):
            if (i, j) not in listed and (apart := make("<", floors[i], ceilings[j])) is not True:
                yield Step(apart, f"There is a saddle point in {_cell_text(game, i, j)}.")

    number = f"exactly {counted(len(listed), 'saddle point')}" if listed else "no saddle point"
    return holds(claim.game, steps(), f"The matrix has {number}.")


def _read_cell(game: MatrixGame, field: Field) -> tuple[int, int]:
    row, column = field.items(2)
    return read_choice(game, 0, row), read_choice(game, 1, column)


def _cell_text(game: MatrixGame, i: int, j: int) -> str:
    return f"{game.choice_name(0, i)} and {game.choice_name(1, j)}"


def _saddle_steps(game: MatrixGame, i: int, j: int) -> Iterator[Step]:
    payoff = game.payoffs[i][j]
    opening = (f"The entry in {_cell_text(game, i, j)} is ", payoff, ", but ")
    for k, other in enumerate(game.payoffs[i]):
        failure = (opening, f"that row pays less in {game.choice_name(1, k)}: ", other, ".")
        yield Step(make("<=", payoff, other), failure, (payoff, other))
    for k, row in enumerate(game.payoffs):
        failure = (opening, f"that column pays more in {game.choice_name(0, k)}: ", row[j], ".")
        yield Step(make(">=", payoff, row[j]), failure, (payoff, row[j]))
