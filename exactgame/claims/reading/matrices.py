"""A claim's game as a matrix, and the rows, columns and mixtures that the claim names."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, TypeAlias

from exactgame.claims.model import Claim, Step
from exactgame.claims.reading.steps import same
from exactgame.errors import TooLargeError, UndecidedError, located
from exactgame.exact.numbers import Rational
from exactgame.exact.terms import Term, make
from exactgame.formats.fields import Field
from exactgame.games.base import FiniteGame
from exactgame.games.board.game import BoardGame
from exactgame.games.constrained import Vector
from exactgame.games.matrix import MatrixGame
from exactgame.kinds.reading import find_label
from exactgame.kinds.registry import finite_kind_of, kind_of
from exactgame.report.document import Line, joined, vector

Entries: TypeAlias = Sequence[Sequence[Term]]

SIDES = ("row", "column")
MAX_LISTED = 24


def matrix_of(claim: Claim) -> MatrixGame:
    """The claim's matrix: for a tree or a board, that is the reduced normal form."""
    game = claim.game
    require_one_size(claim)
    try:
        with located(claim.stated.place):
            matrix = game.normal_form(reduced=True)
    except TooLargeError as error:
        raise UndecidedError(str(error)) from None
    if matrix is None:
        raise UndecidedError(f"{kind_of(game).summary(game)} has no rows and columns")
    return matrix


def require_one_size(claim: Claim) -> None:
    """Leave undecided a claim about a family of games of growing size."""
    if free := claim.game.integers:
        raise UndecidedError(f"this is judged for one size at a time; set {min(free)}")


def finite_game_of(claim: Claim) -> FiniteGame[Any]:
    require_one_size(claim)
    game = claim.game
    if not isinstance(game, FiniteGame):
        raise UndecidedError(f"this needs a finite game, not {kind_of(game).summary(game)}")
    return game


def require_numbers(claim: Claim) -> None:
    """Leave undecided a claim that cannot be judged with formulas."""
    if not claim.game.is_numeric or claim.for_all:
        free = claim.game.parameters | claim.for_all
        cure = f"; set {min(free)}" if free else ""
        raise UndecidedError(f"this is judged only for rational payoffs{cure}")


def numeric_matrix_of(claim: Claim) -> MatrixGame:
    game = matrix_of(claim)
    require_numbers(claim)
    return game


def read_choice(game: MatrixGame, player: int, field: Field) -> int:
    """The index of a row or a column, given by its number from 1, or by its label in quotes."""
    side, labels = SIDES[player], game.labels(player)
    if type(field.data) is int:
        if not 1 <= field.data <= len(labels):
            raise field.error(f"the {side}s are numbered from 1 to {len(labels)}")
        return field.data - 1
    return find_label(field.text(), labels, field)


def read_choices(game: MatrixGame, player: int, field: Field) -> list[int]:
    """The indices of different rows or columns, in the order given."""
    chosen = [read_choice(game, player, item) for item in field.items()]
    if len(set(chosen)) < len(chosen):
        raise field.error(f"a {SIDES[player]} is listed twice")
    return chosen


def read_lines(game: MatrixGame, player: int, table: Field, key: str = "") -> list[int]:
    """The choices under `rows`, `columns` or the given key; all of them if it is missing."""
    key = key or f"{SIDES[player]}s"
    if key not in table:
        return list(range(game.shape[player]))
    if chosen := read_choices(game, player, table[key]):
        return chosen
    raise table[key].error("the list is empty")


def read_entries(field: Field) -> list[Vector]:
    """A matrix, as a list of rows of equal length."""
    rows = field.items()
    if not rows or not rows[0].items():
        raise field.error("a matrix needs at least one row and one column")
    return [row.terms(len(rows[0].items())) for row in rows]


def read_mixture(game: MatrixGame, player: int, field: Field) -> Vector:
    """A mixture as any claim spells it, or a single row or column."""
    if field.is_list or field.is_table:
        return tuple(finite_kind_of(game).read_strategy(game, player, field))
    chosen = read_choice(game, player, field)
    return tuple(int(k == chosen) for k in range(game.shape[player]))


def mixture_steps(game: MatrixGame, player: int, mixture: Vector) -> Iterator[Step]:
    """That the weights are a mixed strategy of the player."""
    whose = f"player {player + 1}'s strategy"
    yield same(f"The length of {whose}", len(mixture), game.shape[player])
    yield same(f"The sum of the weights of {whose}", make("+", *mixture), 1)
    for k, weight in enumerate(mixture):
        failure = (f"In {whose}, {game.choice_name(player, k)} has the negative weight ", weight)
        yield Step(make(">=", weight, 0), (failure, "."))


def entry(game: MatrixGame, player: int, own: int, other: int) -> Term:
    """The first player's payoff when `player` picks `own`, and the opponent `other`."""
    return game.payoffs[other][own] if player else game.payoffs[own][other]


def against(game: MatrixGame, player: int, mixture: Vector, reply: int) -> Term:
    """The first player's expected payoff when `player` mixes, and the opponent picks `reply`."""
    used = ((k, weight) for k, weight in enumerate(mixture) if weight != 0)
    return make("+", *(weight * entry(game, player, k, reply) for k, weight in used))


def lines_of(game: MatrixGame, player: int) -> Sequence[Sequence[Rational]]:
    """The rows, for the first player, or else the columns."""
    return list(zip(*game.numbers, strict=True)) if player else game.numbers


def choices_text(game: MatrixGame, player: int, chosen: Iterable[int]) -> str:
    """Pure strategies as `rows 1, 3`, by their labels if each is of a readable length."""
    indices, labels = sorted(chosen), game.labels(player)
    if not indices:
        return f"no {SIDES[player]}"
    names = [labels[k] for k in indices]
    if not all(0 < len(name) <= 24 and labels.count(name) == 1 for name in names[:MAX_LISTED]):
        names = [str(k + 1) for k in indices]
    more = f" and {len(names) - MAX_LISTED:,} more" * (len(names) > MAX_LISTED)
    return f"{SIDES[player]}{'s' * (len(names) > 1)} {', '.join(names[:MAX_LISTED])}{more}"


def entries_line(entries: Entries) -> Line:
    """A small matrix in running text, row by row."""
    return joined(map(vector, entries), "; ")


def listed_game_of(claim: Claim) -> FiniteGame[Any]:
    """The game whose optimal strategies are counted. A board's are mixtures of paths, not flows."""
    game = finite_game_of(claim)
    require_numbers(claim)
    return matrix_of(claim) if isinstance(game, BoardGame) else game
