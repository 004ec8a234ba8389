"""A matrix game from a Python function."""

from collections.abc import Callable, Hashable, Iterable
from itertools import islice
from typing import Any, TypeVar

from exactgame.errors import InputError, TooLargeError, excerpt, located
from exactgame.exact.sets import MAX_MEMBERS
from exactgame.exact.terms import Term
from exactgame.formats.rounding import note_rounded
from exactgame.games.base import Origin
from exactgame.games.matrix import MAX_ENTRIES, MatrixGame
from exactgame.loading.objects import Terms
from exactgame.running import tick

R = TypeVar("R", bound=Hashable)
C = TypeVar("C", bound=Hashable)


def from_function(
    payoff: Callable[[R, C], object], rows: Iterable[R], columns: Iterable[C]
) -> MatrixGame:
    """The game in which player 1 picks one of `rows` and is paid `payoff(row, column)`.

    A payoff is a number, a sympy formula or a formula as text. In an answer, each strategy is a
    dictionary from these same objects to their probabilities.
    """
    if not callable(payoff):
        raise InputError("the payoff must be a function of a row and a column")
    first, second = _choices(rows, "rows"), _choices(columns, "columns")
    if len(first) * len(second) > MAX_ENTRIES:
        raise TooLargeError(
            f"a {len(first):,} by {len(second):,} matrix is past the limit of "
            f"{MAX_ENTRIES:,} entries"
        )
    terms = Terms()

    def entry(row: R, column: C) -> Term:
        if type(value := payoff(row, column)) is int:
            return value
        with located(f"the payoff at {excerpt(_label(row))} and {excerpt(_label(column))}"):
            return terms.term(value)

    payoffs = []
    for row in first:
        tick()
        payoffs.append(tuple(entry(row, column) for column in second))
    game = MatrixGame(
        tuple(payoffs),
        tuple(map(_label, first)),
        tuple(map(_label, second)),
        where=terms.assumptions(),
        origin=Origin(symbols=terms.symbols, choices=(first, second)),
    )
    if terms.inexact:
        note_rounded(game, "the game")
    return game


def _choices(given: Any, side: str) -> tuple[Any, ...]:
    if not isinstance(given, Iterable):
        raise InputError(f"the {side} must be a list or another iterable, such as range(5)")
    choices = tuple(islice(given, MAX_MEMBERS + 1))
    if len(choices) > MAX_MEMBERS:
        raise TooLargeError(f"there are more than {MAX_MEMBERS:,} {side}, which is the limit")
    try:
        return tuple(dict.fromkeys(choices))
    except TypeError as error:
        raise InputError(
            f"the {side} are keys of a strategy, so use tuples or frozensets ({error})"
        ) from None


def _label(choice: object) -> str:
    if isinstance(choice, frozenset):
        return f"{{{', '.join(sorted(map(_label, choice), key=lambda text: (len(text), text)))}}}"
    return str(choice)
