"""Where there is a game on the square: its payoff has a value, and each player a strategy.

Without the latter, a guarantee against all of their replies would hold for no better reason than
that there are none.
"""

from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations

from exactgame.checking.reals import counterexample, find_point, is_satisfiable
from exactgame.errors import InputError, UndecidedError, UndefinedError
from exactgame.exact.intervals import comparisons
from exactgame.exact.points import complement, defined, holds_at
from exactgame.exact.terms import (
    Expr,
    Point,
    Term,
    all_of,
    any_of,
    free_names,
    make,
    substitute,
    subterms,
)
from exactgame.games.base import PLAYERS, point_text
from exactgame.games.square import SquareGame
from exactgame.running import unless_undecided

MAX_WITNESSES = 24
"""How many choices are tried, to account for every value of the parameters."""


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
    ends = game.interval(names[0])
    bounds = list(dict.fromkeys([*ends, *(s for s in sides if not free_names(s) & set(names))]))
    middles = [make("/", make("+", *pair), 2) for pair in combinations(bounds, 2)]
    likely = [[term] * len(names) for term in (*bounds, *middles)]
    for choice in (*likely, [fallback[name] for name in names]):
        try:
            yield game.put(game.choices(player), player, choice)
        except UndefinedError:
            continue


def requirement(game: SquareGame) -> Term:
    """What the parameters must satisfy for the payoff to have a value at every pair of choices.

    Each pair at which it lacks one adds the condition that it has one there, which is necessary.
    If a few pairs do not account for all, as when a pole moves with a parameter, or if they leave
    nothing, then none is added, and the checker refuses the game and names a pair.
    """
    needs = own = game.requirement()
    if not game.parameters or (valued := defined(game.payoff)) is True:
        return own
    pairs = all_of(game.choices(0), game.choices(1))
    for _ in range(MAX_WITNESSES):
        if (point := counterexample(all_of(game.where, needs, pairs), valued)) is None:
            return needs if is_satisfiable(all_of(game.where, needs)) else own
        choices = {name: point[name] for name in game.variables}
        try:
            needs = all_of(needs, substitute(any_of(complement(pairs), valued), choices))
        except UndefinedError:
            break
    return own


@lru_cache(maxsize=64)
def require_game(game: SquareGame) -> None:
    """Raise unless both players have pure strategies, and the payoff a value for each pair."""
    for player in PLAYERS:
        require_choice(game, player)
    pairs = all_of(game.where, game.choices(0), game.choices(1))
    if (needs := defined(game.payoff)) is not True and (at := counterexample(pairs, needs)):
        cure = "; --where can leave values of a parameter out" if game.parameters else ""
        raise UndefinedError(f"the payoff has no value at {point_text(at)}{cure}")


@lru_cache(maxsize=64)
def require_bounded(game: SquareGame) -> None:
    """Raise unless the payoff is bounded on one side, as Tonelli's theorem needs.

    Otherwise two densities might each secure more than the other allows. The payoff is bounded if
    each of its formulas has a value on the whole closed square.
    """
    box = all_of(game.where, game.box(0), game.box(1))
    pairs = all_of(game.where, game.choices(0), game.choices(1))
    inner = (
        part
        for part in subterms(game.payoff, closed=False)
        if part.op in ("/", "**", "log", "integral")
    )
    tests = [(box, all_of(*map(_continuous, inner)))]
    tests += [(pairs, make("<=", side * game.payoff, 10**9)) for side in (1, -1)]
    for region, condition in tests:
        with unless_undecided():
            if counterexample(region, condition) is None:
                return
    raise UndecidedError("a density is judged only if the payoff is bounded above or below")


def _continuous(part: Expr) -> Term:
    """What keeps an operation bounded on a compact set. Its divisor must not jump."""
    if part.op == "**" and isinstance(part.args[1], int) and part.args[1] >= 0:
        return True
    if part.op == "integral":
        return False
    risky = part.args[part.op == "/"]
    jumps = any(each.op in ("if", "sign", "//", "%") for each in subterms(risky))
    return False if jumps else make("!=", risky, 0)
