"""The checker of a tree with hands.

It takes a point of the region that is still open, and finds the payoff against a best reply as a
formula, with conditions under which that formula is right. There it compares the formula with the
amount. The strategy secures the amount once such cases cover the region.
"""

from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from itertools import groupby
from typing import Any

from exactgame.checking.base import Answered, Checker, Proof
from exactgame.checking.counterexamples import Counterexample
from exactgame.checking.hands.replies import FlawError, Outcome, best_reply
from exactgame.checking.statements import as_good
from exactgame.errors import UndecidedError
from exactgame.exact.leaves import leaves
from exactgame.exact.points import holds_at, value_at
from exactgame.exact.polynomials import atoms_of, simplified
from exactgame.exact.printing import term_text
from exactgame.exact.terms import Point, Term, all_of, any_of, free_names, substitute
from exactgame.games.hands import HandsGame, Strategy

MAX_CASES = 200
MAX_NAMED = 12
"""The most intervals of hands that a counterexample spells out."""


class HandsChecker(Checker[HandsGame, Strategy]):
    @cached_property
    def validity(self) -> Term:
        return self.game.requirement()

    def secures(
        self, region: Term, player: int, strategy: Strategy, amount: Term, hints: Iterable[Any]
    ) -> Answered:
        game = self.game
        if free_names(amount, region) & game.variables:
            raise UndecidedError("an amount or a condition cannot depend on a hand")
        names = game.parameters | free_names(region, amount, *leaves(strategy))
        origin = dict.fromkeys(sorted(names - game.variables), 0)
        cases: list[tuple[Term, Outcome]] = []
        while point := self.failure(region, any_of(*(where for where, _ in cases))):
            if len(cases) == MAX_CASES:
                raise UndecidedError(f"the best reply falls into more than {MAX_CASES} cases")
            sample = {**origin, **point.at}
            try:
                outcome = best_reply(game, player, strategy, sample)
            except FlawError as error:
                return Counterexample(sample, flaw=error.args[0])
            where = self.needed(region, outcome.conditions)
            enough = as_good(player, simplified(outcome.payoff - amount), 0)
            if not holds_at(enough, sample):
                return self._beaten(player, outcome, sample)
            if point := self.failure(all_of(region, where), enough):
                sample = {**origin, **point.at}
                return self._beaten(player, best_reply(game, player, strategy, sample), sample)
            cases.append((where, outcome))
        return Proof("best reply by hand", cases)

    def needed(self, region: Term, conditions: Iterable[Term]) -> Term:
        """A condition that agrees with all of these together, within the region."""
        kept: list[Term] = []
        for each in sorted(conditions, key=lambda term: getattr(term, "size", 0)):
            if self.failure(all_of(region, *kept), each):
                kept.append(each)
        return all_of(*kept)

    def _beaten(self, player: int, outcome: Outcome, point: Point) -> Counterexample:
        runs = [list(run) for _, run in groupby(outcome.reply, lambda play: play.plan)]
        hand = self.game.hands[1 - player]
        parts = [
            ", ".join(f"{action} at {name}" for name, action in run[0].plan.items()) or "no move"
            for run in runs[:MAX_NAMED]
        ]
        for k, run in enumerate(runs[: MAX_NAMED * (len(runs) > 1)]):
            start, end = (term_text(value_at(x, point)) for x in (run[0].start, run[-1].end))
            parts[k] += f" with {start} < {hand} < {end}"
        reply = f"the reply ({'; '.join(parts)}{'; and so on' * (len(runs) > MAX_NAMED)})"
        payoff = substitute(outcome.payoff, point)
        if len(set(atoms_of(payoff))) < 3:
            with suppress(UndecidedError):
                payoff = value_at(payoff)
        return Counterexample(point, reply=reply, payoff=payoff)
