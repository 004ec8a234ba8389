"""Show that a player has a strategy at every value of the parameters.

Without that, a guarantee against all of their replies would hold for no better reason than that
there are none.
"""

from collections.abc import Iterator
from itertools import combinations

from exactgame.checking.reals import find_point
from exactgame.errors import InputError, UndecidedError, UndefinedError
from exactgame.exact.intervals import comparisons
from exactgame.exact.points import Point, complement, holds_at
from exactgame.exact.terms import Term, all_of, free_names, make, substitute
from exactgame.games.base import point_text
from exactgame.games.square import SquareGame

MAX_WITNESSES = 24


def require_choice(game: SquareGame, player: int) -> None:
    """Cover the domain by regions, in each of which one choice is allowed."""
    if game.constraints[player] is True:
        return
    allowed, left = game.choices(player), game.where
    for _ in range(MAX_WITNESSES):
        if (found := find_point(left)) is None:
            return
        at = {name: found.get(name, 0) for name in sorted(game.parameters)}
        if (choice := find_point(substitute(allowed, at))) is None:
            place = f" at {point_text(at)}; leave that out with --where" if at else ""
            raise InputError(f"player {player + 1}'s constraint leaves no strategy{place}")
        regions = (region for region in _regions(game, player, choice) if holds_at(region, at))
        left = all_of(left, complement(next(regions)))
    raise UndecidedError(f"it was not shown that player {player + 1} always has a strategy")


def _regions(game: SquareGame, player: int, fallback: Point) -> Iterator[Term]:
    """Where each of some likely choices is allowed: a bound of the constraint, or a midpoint."""
    names, constraint = game.names[player], game.constraints[player]
    sides = (side for each in comparisons(constraint) for side in each.args)
    bounds = list(dict.fromkeys([0, 1, *(s for s in sides if not free_names(s) & set(names))]))
    middles = [make("/", make("+", *pair), 2) for pair in combinations(bounds, 2)]
    likely = [[term] * len(names) for term in (*bounds, *middles)]
    for choice in (*likely, [fallback[name] for name in names]):
        try:
            yield game.put(game.choices(player), player, choice)
        except UndefinedError:
            continue
