"""Games that are given by rules written in Python."""

from collections.abc import Callable
from typing import Any, Literal, overload

from exactgame.errors import InputError
from exactgame.games.rules.lazy import LazyGame
from exactgame.games.rules.listing import list_tree
from exactgame.games.rules.states import State
from exactgame.games.tree import TreeGame

_METHODS = ("player", "actions", "play", "payoff")


@overload
def from_rules(
    start: State,
    *,
    title: str = "",
    order: Callable[[Any], Any] | None = None,
    lazy: Literal[False] = False,
) -> TreeGame: ...
@overload
def from_rules(
    start: State, *, title: str = "", order: Callable[[Any], Any] | None = None, lazy: bool
) -> TreeGame | LazyGame: ...
def from_rules(
    start: State,
    *,
    title: str = "",
    order: Callable[[Any], Any] | None = None,
    lazy: bool = False,
) -> TreeGame | LazyGame:
    """The tree of all plays from the state `start`.

    Information sets are numbered in order of first visit. Tables and normal forms list them in
    that order too, unless `order` gives a sort key for the values of `information()`.

    A `lazy` tree is never built whole: it is solved and checked on the plays that matter.
    """
    for method in _METHODS:
        if not callable(getattr(start, method, None)):
            raise InputError(f"the starting state has no method {method}()")
    return LazyGame(start, order, title=title) if lazy else list_tree(start, title, order)
