"""A matrix with infinitely many rows or columns. Nothing here assumes that it has a value.

The steps are those of any formula matrix, with sums that converge absolutely. They show what a
strategy secures against each pure reply. Against a mixed reply the two sums must be exchanged, and
without that both players could secure a win. They may be exchanged if either is finite, or if the
payoff is bounded on one side (Tonelli). So a strategy that may use infinitely many choices is
accepted only then.
"""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any

from exactgame.checking.base import Answered, Proof
from exactgame.checking.cases.steps import Failure, Step, first_failure_of, is_proved
from exactgame.checking.formula import FormulaChecker
from exactgame.checking.mixtures import (
    Mixture,
    at_label,
    game_steps,
    guarantee_steps,
    membership,
    side,
    whole_names,
)
from exactgame.checking.statements import Extreme, Secures
from exactgame.errors import UndecidedError
from exactgame.exact.leaves import map_leaves
from exactgame.exact.ranges import INFINITY, MINUS_INFINITY, IndexSet
from exactgame.exact.terms import (
    Expr,
    Point,
    Term,
    all_of,
    any_of,
    free_names,
    is_condition,
    make,
    substitute,
    symbol,
    without_wholeness,
)
from exactgame.games.base import PLAYERS

FAR = 1_000
_NEAR = 12


class InfiniteChecker(FormulaChecker):
    @cached_property
    def scope(self) -> Term:
        """Each player must be shown to have a choice, near the start of their ranges."""
        game, sets = self.game, (self.game.rows, self.game.columns)
        finite = [e for over in sets for e in over.ranges if not IndexSet((e,)).is_infinite]
        fixed = (e for e in finite if not free_names(e.over) & game.variables)
        scope = all_of(without_wholeness(game.where), *(make(">=", e.last, e.first) for e in fixed))
        for over in sets:
            if not any(
                is_proved(
                    [Step("identity", scope, _member_near(over, k), "==", 1)], whole_names(game)
                )
                for k in range(_NEAR)
            ):
                raise UndecidedError(f"no method here shows that '{over}' has a member")
        return scope

    def secures(
        self, region: Term, player: int, strategy: Mixture, amount: Term, hints: Iterable[Any]
    ) -> Answered:
        game = self.game
        steps = guarantee_steps(game, region, player, strategy, amount)
        found = first_failure_of(steps, whole_names(game), sorted(game.integers))
        if found is not None:
            return self._refuted(player, found) if isinstance(found, Failure) else found
        own, other = side(game, player), side(game, 1 - player)
        if not (
            isinstance(strategy, tuple)
            or not own.is_infinite
            or (len(own.ranges) == 1 and not other.is_infinite)
            or any(self._is_bounded(region, p) for p in PLAYERS)
            or self._ends(region, own, strategy)
        ):
            raise UndecidedError(
                "the payoff is not known to be bounded on either side, so against a mixed reply "
                "the expectation may not exist"
            )
        return Proof("closed forms")

    def _holds(self, given: Term, left: Term, op: str, right: Term) -> bool:
        return is_proved([Step("identity", given, left, op, right)], whole_names(self.game))

    def _pairs(self, region: Term) -> Term:
        return all_of(region, membership(self.game.rows), membership(self.game.columns))

    def _is_bounded(self, region: Term, player: int) -> bool:
        """Whether there is a limit to what the player can win at once."""
        payoff = self.game.payoff
        limits = (0, _size(payoff, self.game.variables) ** 2)
        gain = -payoff if player else payoff
        return any(self._holds(self._pairs(region), gain, "<=", limit) for limit in limits)

    def _ends(self, region: Term, over: IndexSet, weight: Term) -> bool:
        """Whether the weights are 0 far out."""
        edge = _size(weight, self.game.variables)
        far = any_of(*(make(">", abs(symbol(name)), edge) for name in over.indices))
        return self._holds(all_of(region, membership(over), far), weight, "==", 0)

    def ceiling(self, region: Term, player: int, amount: Term, hints: Iterable[Any]) -> Proof:
        """If the player's gains are bounded, and each choice does no better than the amount against
        all replies that are far enough out, then no mixture does better (Fatou's lemma)."""
        game, own, other = self.game, side(self.game, player), side(self.game, 1 - player)
        is_defined = is_proved(game_steps(game, region), whole_names(game))
        if is_defined and self._is_bounded(region, player):
            with suppress(UndecidedError):
                return super().ceiling(region, player, amount, hints)
            if other.filter is True and [each.last for each in other.ranges] == [INFINITY]:
                near = make(
                    "+", 1, *(abs(symbol(x)) for x in (*own.indices, *sorted(game.integers)))
                )
                far = all_of(self._pairs(region), make(">=", symbol(other.indices[0]), FAR * near))
                if self._holds(far, game.payoff, ("<=", ">=")[player], amount):
                    return Proof("escape")
        raise UndecidedError("no method here limits what a player can secure")

    def bound(self, region: Term, player: int, amount: Term, hints: Iterable[Any]) -> Proof:
        """The minimax theorem does not hold here."""
        raise UndecidedError("no strategy is known that secures the amount")

    def extreme(
        self, region: Term, fact: Extreme, solution: Sequence[Secures], hints: Iterable[Any]
    ) -> Answered:
        raise UndecidedError("no method here lists the optimal strategies of an infinite game")

    def strategy_at(self, player: int, strategy: Mixture, point: Point) -> Any:
        return map_leaves(lambda term: substitute(term, point), strategy)


def _member_near(over: IndexSet, distance: int) -> Term:
    """1 if the label this far from the start of each range without end is a member, and else 0."""
    label: list[Term] = []
    for each in over.ranges:
        if each.first == MINUS_INFINITY:
            label.append((0 if each.last == INFINITY else each.last) - distance)
        else:
            label.append(each.first + distance * (each.last == INFINITY))
    return at_label(over, tuple(label), 1)


def _size(term: Term, indices: frozenset[str]) -> Term:
    """A guess at a bound, which has no index: the sum of the sizes of the term's other parts."""
    if not free_names(term) & indices:
        return FAR + abs(term) if not is_condition(term) else 0
    assert isinstance(term, Expr)
    return make("+", *(_size(arg, indices) for arg in term.args if term.op != "sum"), 1)
