"""Whether a player of a formula matrix has just one optimal strategy, for every size.

Take any optimal strategy of the opponent. Each optimal strategy of the player uses only the choices
that earn the value against it, the tight ones, and earns the value against each reply that it plays
(complementary slackness). So the difference u of two of them lies on tight choices, adds up to 0,
and earns 0 against any combination D of played replies. Let i be the first choice with u(i) != 0.
If D pays the same for all the tight choices after i, and something else for i, then u earns a
multiple of u(i) that is not 0. So if each i has such a D, there is no such u.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import compress
from operator import mul
from typing import Any

from exactgame.checking.base import Answered, Checker, Proof
from exactgame.checking.cases.steps import Step, is_proved
from exactgame.checking.counterexamples import Counterexample
from exactgame.checking.mixtures import (
    MAX_CHOICES,
    Entries,
    Mixture,
    at_label,
    choices_at,
    expectation,
    matrix_at,
    membership,
    side,
    weights_at,
    whole_names,
    with_conditions,
)
from exactgame.errors import UndecidedError
from exactgame.exact.leaves import has_formulas
from exactgame.exact.linear import rank
from exactgame.exact.terms import (
    Expr,
    Point,
    Term,
    all_of,
    evaluate,
    free_names,
    make,
    pinned,
    pinned_in,
    substitute,
    symbol,
)
from exactgame.games.formula import FormulaGame

Combination = Sequence[tuple[int, Term]]
"""Replies, as formulas in the player's index, each with its coefficient."""


@dataclass(frozen=True, slots=True)
class Pair:
    """A hint: two optimal strategies at one point."""

    point: Point
    strategies: tuple[Entries, Entries]


@dataclass(frozen=True, slots=True)
class Complement:
    """A hint: a strategy of the opponent, and combinations, each with the direction of `first`."""

    strategy: Mixture
    combinations: Sequence[tuple[int, Combination]] = ()


def uniqueness(
    checker: Checker[FormulaGame, Mixture],
    region: Term,
    player: int,
    value: Term,
    hints: Iterable[Any],
) -> Answered:
    """The value must be the game's, throughout the region."""
    game, point = checker.game, pinned_in(region)
    for hint in hints:
        if isinstance(hint, Pair):
            if hint.point.keys() == game.parameters and _differ(
                checker, region, player, value, hint
            ):
                cause = f"player {player + 1} has more than one optimal strategy"
                return Counterexample(hint.point, least=False, cause=cause)
        elif isinstance(checker.secures(region, 1 - player, hint.strategy, value, ()), Proof):
            if point.keys() == game.parameters and choices_at(game, point) <= MAX_CHOICES:
                if _has_full_rank(game, player, hint.strategy, value, point):
                    return Proof("complementary slackness")
            else:
                for direction, replies in hint.combinations:
                    steps = _steps(game, region, player, value, hint.strategy, direction, replies)
                    whole = whole_names(game) | {"#k", "#l"}
                    if is_proved((with_conditions(game, step) for step in steps), whole):
                        return Proof("complementary slackness")
    raise UndecidedError("no strictly complementary pair was found that shows it for every size")


def _differ(
    checker: Checker[FormulaGame, Mixture], region: Term, player: int, value: Term, pair: Pair
) -> bool:
    there = all_of(region, pinned(pair.point))
    if not checker.failure(there, False):
        return False
    for strategy in pair.strategies:
        if not isinstance(checker.secures(there, player, strategy, value, ()), Proof):
            return False
    matrix = matrix_at(checker.game, pair.point)
    first, second = (weights_at(matrix, player, each, pair.point) for each in pair.strategies)
    return not has_formulas((first, second)) and first != second


def _has_full_rank(
    game: FormulaGame, player: int, other: Mixture, value: Term, point: Point
) -> bool:
    """At one size: whether the equations on the tight choices leave u no freedom."""
    matrix = matrix_at(game, point)
    weights: Any = weights_at(matrix, 1 - player, other, point)
    if not matrix.is_numeric or has_formulas(weights):
        return False
    lines = matrix.numbers if player == 0 else list(zip(*matrix.numbers, strict=True))
    amount = evaluate(value, point)
    tight = [line for line in lines if sum(map(mul, line, weights)) == amount]
    return rank([[1, *compress(line, weights)] for line in tight]) == len(tight)


def _steps(
    game: FormulaGame,
    region: Term,
    player: int,
    value: Term,
    other: Mixture,
    direction: int,
    replies: Combination,
) -> Iterator[Step]:
    own, theirs = side(game, player), side(game, 1 - player)
    if direction not in (1, -1) or len(own.indices + theirs.indices) != 2:
        raise UndecidedError("this is judged for all n where each player has one index")
    (name,) = own.indices
    i, k, later = symbol(name), symbol("#k"), symbol("#l")
    if not free_names(*(reply for _, reply in replies)) <= game.parameters | {name}:
        raise UndecidedError("a reply is given in a name that has no meaning here")

    def tight(choice: Expr) -> Term:
        earned = make("==", expectation(theirs, other, game.payoff), value)
        return substitute(all_of(membership(own), earned), {name: choice})

    def paid(choice: Expr) -> Term:
        payoff = substitute(game.payoff, {name: choice})
        return make("+", *(c * at_label(theirs, (reply,), payoff) for c, reply in replies))

    given = all_of(region, make(">", direction * (k - i), 0), tight(i), tight(k))
    for _, reply in replies:
        is_reply = make("if", make("==", symbol(theirs.indices[0]), reply), 1, 0)
        yield Step("identity", given, expectation(theirs, other, is_reply), ">", 0)
    yield Step("identity", given, paid(i), "!=", paid(k))
    beyond = all_of(given, make(">", direction * (later - k), 0), tight(later))
    yield Step("identity", beyond, paid(k), "==", paid(later))
