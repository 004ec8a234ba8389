"""A stationary strategy is checked by bounding the opponent's decision process."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from functools import cache
from itertools import chain
from typing import Any

from exactgame.checking.base import Answered, Checker, NotAStrategyError, Proof
from exactgame.checking.counterexamples import Counterexample
from exactgame.checking.statements import as_good
from exactgame.checking.stochastic.certificates import (
    Certificate,
    Limit,
    Refutation,
    approaches,
    confirms,
    is_mixture,
    refutes,
)
from exactgame.errors import UndecidedError, UndefinedError
from exactgame.exact.leaves import has_formulas, map_leaves
from exactgame.exact.numbers import to_mpq
from exactgame.exact.ordered import Decide
from exactgame.exact.points import holds_at
from exactgame.exact.terms import Expr, Term, all_of, any_of, free_names, make, substitute
from exactgame.games.stochastic.game import Stationary, StochasticGame

_LISTED = 6
"""How many choices of a reply are spelt out."""


class StochasticChecker(Checker[StochasticGame, Stationary]):
    def _throughout(self, region: Term) -> Decide:
        return cache(lambda condition: self.failure(region, condition) is None)

    def secures(
        self, region: Term, player: int, strategy: Stationary, amount: Term, hints: Iterable[Any]
    ) -> Answered:
        """Certificates that cover the region prove it. Its promises are tried as one."""
        game, covered = self.game, []
        for name, mix in strategy.mixes.items():
            if len(mix) != (count := game.states[game.positions[name]].choices(player)):
                flaw = f"it has {len(mix)} weights for the {count} choices of the state {name}"
                return self._anywhere(region, flaw)
        own = [Certificate(strategy.promises)] * bool(
            strategy.promises and game.criterion == "total"
        )
        for hint in chain(own, hints):
            if isinstance(hint, Refutation):
                if found := self._refuted(region, player, strategy, amount, hint):
                    return found
            elif isinstance(hint, Certificate):
                decide = self._throughout(all_of(region, hint.where))
                try:
                    if confirms(game, player, strategy, amount, hint, decide):
                        covered.append(hint)
                except NotAStrategyError:
                    continue
                if covered and not self.failure(region, any_of(*(c.where for c in covered))):
                    return Proof("decision process", covered)
        if self.failure(region, False) is None:
            return Proof("decision process", [])
        raise UndecidedError("what the opponent's best reply gets was not settled")

    def _anywhere(self, region: Term, flaw: str) -> Answered:
        point = self.failure(region, False)
        return replace(point, flaw=flaw) if point else Proof("decision process", [])

    def _refuted(
        self, region: Term, player: int, strategy: Stationary, amount: Term, hint: Refutation
    ) -> Counterexample | None:
        point = hint.point
        names = self.game.parameters | free_names(amount, *strategy.promises.values())
        names |= free_names(region, *chain(*strategy.mixes.values()))
        if not names <= point.keys() or free_names(*point.values()) or not holds_at(region, point):
            return None
        game = self.game.substitute(point)
        assert isinstance(game, StochasticGame)
        mixes = {}
        for name, mix in strategy.mixes.items():
            try:
                mixes[name] = there = map_leaves(lambda x: substitute(x, point), mix)
            except UndefinedError:
                return Counterexample(point, flaw=f"a weight has no value in the state {name}")
            if not _is_mixture(there):
                rule = "are not all at least 0, with the sum 1"
                return Counterexample(point, flaw=f"its weights in the state {name} {rule}")
        start = game.states[game.start].name
        goals = [amount] * (hint.state == start)
        goals += [strategy.promises[hint.state]] if hint.state in strategy.promises else []
        for goal in goals:
            try:
                if not refutes(game, player, mixes, substitute(goal, point), hint, holds_at):
                    continue
            except NotAStrategyError as error:
                return Counterexample(point, flaw=str(error))
            payoff = hint.certificate.amounts[hint.state]
            if goal is amount and hint.state == start:
                return Counterexample(point, reply=self._reply(player, hint), payoff=payoff)
            cause = (f"from the state {hint.state} it secures only ", payoff, ", not ", goal)
            return Counterexample(point, cause=cause)
        return None

    def _reply(self, player: int, hint: Refutation) -> str:
        states = (self.game.states[self.game.positions[name]] for name in hint.choices)
        side = ("column", "row")[player]
        picks = [
            f"{side} {state.labels(1 - player)[hint.choices[state.name]]} in {state.name}"
            for state in states
            if state.choices(1 - player) > 1
        ]
        more = f" and a best reply in {len(picks) - _LISTED:,} more states" * (len(picks) > _LISTED)
        return ", ".join(picks[:_LISTED]) + more or "the only reply"

    def bound(self, region: Term, player: int, amount: Term, hints: Iterable[Any]) -> Proof:
        game, decide = self.game, self._throughout(region)
        start = game.states[game.start].name
        for hint in hints:
            if isinstance(hint, Limit) and hint.name not in free_names(region, amount):
                with suppress(NotAStrategyError):
                    reaches = start in hint.limits and decide(
                        as_good(player, hint.limits[start], amount)
                    )
                    if reaches and approaches(game, player, hint, decide):
                        return Proof("limit of stationary strategies", hint)
        raise UndecidedError("no strategies are known that come near to the amount")

    def multiple(self, region: Term, other: Checker[Any, Any], factor: Term) -> Answered:
        """The same states in the same order, with equal chances and payoffs in proportion."""
        mine, theirs = self.game, other.game
        if not isinstance(theirs, StochasticGame) or _shape(mine) != _shape(theirs):
            raise UndecidedError("the two games do not have the same states and choices")
        for first, second in zip(mine.cells(), theirs.cells(), strict=True):
            ours, others = dict(first.moves), dict(second.moves)
            pairs = [(first.payoff, make("*", factor, second.payoff))] + [
                (ours.get(k, 0) * mine.discount, others.get(k, 0) * theirs.discount)
                for k in ours | others
            ]
            if point := self.failure(region, all_of(*(make("==", *pair) for pair in pairs))):
                if list(mine.positions) != list(theirs.positions):
                    raise UndecidedError("the two games do not list the same states in one order")
                return replace(point, cause="a payoff or a chance differs")
        return Proof("cell by cell")


def _shape(game: StochasticGame) -> object:
    return game.start, game.criterion, [(s.choices(0), s.choices(1)) for s in game.states]


def _is_mixture(mix: tuple[Term, ...]) -> bool:
    if not has_formulas(mix):
        return is_mixture(list(map(to_mpq, mix)))
    total = Expr("+", (*mix, 0))
    return holds_at(all_of(*(make(">=", weight, 0) for weight in mix), make("==", total, 1)))
