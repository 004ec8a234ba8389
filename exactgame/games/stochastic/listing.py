"""A game with states from a Python function, which says what is played in each state."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any

from exactgame.errors import InputError
from exactgame.exact.terms import Term
from exactgame.games.stochastic.game import (
    Cell,
    Labels,
    Listing,
    State,
    StochasticGame,
    checked_cell,
)

_CELL = "a cell is a payoff, or a pair of a payoff and a dictionary from next states to chances"


def list_states(
    start: Hashable, stage: Callable[[Any], Any], term: Callable[[Any], Term], **options: Any
) -> StochasticGame:
    """The states that can follow `start`. `term` converts the caller's numbers."""
    if not isinstance(start, Hashable):
        raise InputError(f"a state must be hashable, and the start is a {type(start).__name__}")
    listing, names = Listing([start]), set[str]()

    def cell(given: Any) -> Cell:
        if not isinstance(given, tuple):
            return Cell(term(given))
        if len(given) != 2 or not isinstance(given[1], Mapping):
            raise InputError(_CELL)
        chances = ((state, term(chance)) for state, chance in given[1].items())
        return checked_cell(
            term(given[0]), [(listing.position(s), p) for s, p in chances if p != 0]
        )

    for key in listing.keys:
        name = str(key)
        while name in names:
            name += f" #{len(names)}"
        names.add(name)
        rows, labels = _matrix(stage(key), name)
        cells: list[list[Cell]] = []
        try:
            for row in rows:
                cells.append([])
                cells[-1] += map(cell, row)
        except InputError as error:
            place = State(name, rows, labels).place(len(cells) - 1, len(cells[-1]))
            raise InputError(f"{place}: {error}") from None
        listing.add(State(name, tuple(map(tuple, cells)), labels))
    return StochasticGame(tuple(listing.states), keys=tuple(listing.keys), **options)


def _matrix(given: Any, name: str) -> tuple[Any, Labels]:
    """The rows of a list of lists, of a dictionary of dictionaries, or of one cell alone."""
    given = given.tolist() if hasattr(given, "tolist") else given
    if isinstance(given, Mapping) and all(isinstance(row, Mapping) for row in given.values()):
        columns = next(iter(given.values()), dict[Any, Any]()).keys()
        if columns and all(row.keys() == columns for row in given.values()):
            rows = [[row[column] for column in columns] for row in given.values()]
            return rows, (tuple(map(str, given)), tuple(map(str, columns)))
    elif isinstance(given, list):
        are_rows = all(isinstance(r, Sequence) and not isinstance(r, str | bytes) for r in given)
        if given and are_rows and all(len(row) == len(given[0]) > 0 for row in given):
            return given, ((), ())
    elif given is not None and not isinstance(given, Mapping):
        return [[given]], ((), ())
    raise InputError(
        f"state {name}: the function must return one cell, a list of rows of equal length, "
        "or a dictionary of rows with the same keys"
    )
