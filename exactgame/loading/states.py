"""Games with states that are written in Python."""

from collections.abc import Callable, Hashable
from dataclasses import replace
from typing import Any

from exactgame.errors import InputError, located
from exactgame.exact.terms import Expr, make
from exactgame.formats.rounding import NOISE, note_rounded
from exactgame.games.base import Game, Origin
from exactgame.games.stochastic.game import StochasticGame
from exactgame.games.stochastic.listing import list_states
from exactgame.loading.objects import Terms


def from_states(
    start: Hashable,
    stage: Callable[[Any], Any],
    /,
    *,
    discount: object = 1,
    criterion: str = "total",
    title: str = "",
) -> Game:
    """The stochastic game in which `stage(state)` is played at each state, from `start` on.

    It returns a list of rows, a dictionary of rows by label, or one cell. A cell is a payoff after
    which play stops, or a pair of a payoff and a dictionary from next states to their chances.
    States are any hashable values.
    """
    terms = Terms()
    with located("discount"):
        factor = terms.term(discount)
    game = list_states(start, stage, terms.term, discount=factor, criterion=criterion, title=title)
    if terms.inexact:
        _refuse_leaks(game)
        note_rounded(game, "the game")
    return replace(game, where=terms.assumptions(), origin=Origin(symbols=terms.symbols))


def _refuse_leaks(game: StochasticGame) -> None:
    """What floats lack of 1 would be a chance of stopping, and that can change the whole value."""
    for state in game.states:
        for i, row in enumerate(state.cells):
            for j, cell in enumerate(row):
                rest = 1 - make("+", *(chance for _, chance in cell.moves))
                if not isinstance(rest, Expr) and 0 < rest < NOISE:
                    raise InputError(
                        f"{state.place(i, j)}: the chances fall just short of 1, as floats do; "
                        "give them as fractions, such as Fraction(1, 3) or '1/3'"
                    )
