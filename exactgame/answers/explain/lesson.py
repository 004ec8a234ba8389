"""What the methods share: a lesson, and the checked answer that ends it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import cast

from exactgame.answers.answer import Answer
from exactgame.answers.layout import Layout, value_paragraph
from exactgame.answers.solving import checked, concluded, solve
from exactgame.checking.base import NotAStrategyError
from exactgame.checking.extreme.numeric import is_symmetric
from exactgame.checking.kernels import Mixture
from exactgame.checking.matrix import best_reply
from exactgame.checking.pieces import Piece
from exactgame.errors import CheckFailedError, InputError
from exactgame.exact.numbers import Rational
from exactgame.formats.fields import Json
from exactgame.games.base import PLAYERS
from exactgame.games.matrix import MatrixGame
from exactgame.kinds.registry import kind_of
from exactgame.report.document import Block, Document, Heading, Paragraph, Table
from exactgame.solvers.options import Options

SIDES = ("row", "column")

_LARGEST_SHOWN = (40, 16)


@dataclass(frozen=True, slots=True)
class Lesson:
    """A method's working, for people and as JSON keys, and the solution if it reaches one."""

    document: Document
    data: dict[str, Json] = field(default_factory=dict)
    solution: tuple[Fraction, tuple[Mixture, Mixture]] | None = None


@dataclass(frozen=True, eq=False, repr=False)
class Explanation(Answer):
    """An answer, with the steps by which a classroom method approaches it."""

    _type = "explanation"
    method: str


@dataclass(frozen=True, eq=False, repr=False)
class WorkedMatrix(Explanation):
    _lesson: Lesson

    @property
    def game(self) -> MatrixGame:
        return cast("MatrixGame", self._solution.game)

    def _body(self) -> Document:
        game, symmetric = self.game, is_symmetric(self.game)
        blocks: list[Block] = [*matrix_table(game, range(game.shape[0]), range(game.shape[1]))]
        if game.constant != 0:
            blocks += kind_of(game).remarks(game).document
        if symmetric:
            blocks.append(_symmetry(game.numbers[0][0]))
        title = "Solution" if self._lesson.solution else "Solution, by linear programming"
        blocks += [*self._lesson.document, Heading(title, 2), value_paragraph(self.value)]
        for player in PLAYERS:
            blocks.append(Heading(f"An optimal strategy for player {player + 1}", 3))
            blocks += kind_of(game).describe_strategy(game, player, self.strategies[player])
        return [*blocks, *Layout(self._solution).closing()]

    def _keys(self) -> dict[str, Json]:
        own = {"method": self.method, "symmetric": is_symmetric(self.game)}
        return super()._keys() | own | self._lesson.data

    def _sheet(self) -> None:
        return None


def conclude(game: MatrixGame, method: str, lesson: Lesson) -> Explanation:
    """Check the lesson's solution, or solve the game if the lesson stops short of one."""
    if lesson.solution is None:
        return WorkedMatrix(solve(game, Options()), method, lesson)
    piece = checked(game, Piece(True, *lesson.solution))
    return WorkedMatrix(concluded(game, [piece]), method, lesson)


def require_payoff(game: MatrixGame, player: int, mixture: Mixture, amount: Rational) -> None:
    """Have the checker confirm that a best reply to the mixture pays just this amount."""
    try:
        payoff = best_reply(game, player, mixture).payoff
    except NotAStrategyError as error:
        raise CheckFailedError(f"player {player + 1} has no strategy: {error}") from None
    if payoff != amount:
        raise CheckFailedError(f"player {player + 1}'s strategy does not secure what it should")


def require_size(game: MatrixGame, limit: int, method: str) -> None:
    if game.size > limit:
        raise InputError(
            f"the matrix has {game.size:,} entries, and {method} is worked for at most {limit:,}; "
            "`exactgame solve` has no such limit"
        )


def fits_page(height: int, width: int) -> bool:
    return height <= _LARGEST_SHOWN[0] and width <= _LARGEST_SHOWN[1]


def matrix_table(game: MatrixGame, rows: Sequence[int], columns: Sequence[int]) -> Document:
    """A submatrix with its labels, unless it is too large to read."""
    if not fits_page(len(rows), len(columns)):
        return []
    row_labels, column_labels = game.labels(0), game.labels(1)
    body = [[row_labels[i], *(game.payoffs[i][j] for j in columns)] for i in rows]
    return [Table(["", *(column_labels[j] for j in columns)], body)]


def spread(size: int, weights: Iterable[tuple[int, Rational]]) -> Mixture:
    """The mixture with these weights by index, and zero elsewhere."""
    given = dict(weights)
    return tuple(Fraction(given.get(index, 0)) for index in range(size))


def _symmetry(diagonal: Rational) -> Paragraph:
    less = ("less ", diagonal, " in each entry, ") if diagonal else ()
    return Paragraph(
        (
            ("The game is symmetric: ", less, "its matrix is skew-symmetric. A player who copies "),
            ("the other's mixture gets ", diagonal, ", so that is the value, and a strategy that "),
            "is optimal for one player is optimal for the other.",
        )
    )
