"""Games with states that are written in Python."""

from collections.abc import Callable, Hashable
from dataclasses import replace
from typing import Any

from exactgame.errors import located
from exactgame.games.base import Game, Origin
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
    return replace(game, where=terms.assumptions(), origin=Origin(symbols=terms.symbols))
