"""The induction for a mixture or a board with real parameters.

Each f(t)[d] is now the least of a few rational functions, and a bound v(n) on the cost g(n) is
proved, and not g itself. Let v rise by c every p rounds, where p is a period of the costs after
round N. Suppose that, in every component,

    f(N + k·p) >= the least, over j < k, of f(N + j·p) + (k - j)·c.

The recursion is monotone, and commutes with minima and with adding a constant. So the same holds
with any t >= N in place of N, and then for g. Therefore g(n) >= v(n) for all n, if that is so for
the n below N + k·p. Where v holds, no cycle of replies costs less than c a period, and so k need
never exceed the number of positions.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from typing import TypeAlias

from exactgame.checking.board.replies import Replies
from exactgame.checking.reals import counterexample, find_point
from exactgame.errors import UndecidedError
from exactgame.exact.algebraic import sign_at
from exactgame.exact.points import real_at
from exactgame.exact.polynomials import Ring
from exactgame.exact.quotients import RationalFunction
from exactgame.exact.terms import Point, Term, any_of, free_names, make
from exactgame.games.board.game import BoardGame, Mixture

MAX_ROUNDS = 200
MAX_CANDIDATES = 64

Least: TypeAlias = list[RationalFunction]
"""Stands for the least of these."""


@dataclass(frozen=True, slots=True)
class Step:
    """The N, p, k and c of an induction step."""

    start: int
    period: int
    laps: int
    rise: Term


class SymbolicReplies:
    """The reply's least costs throughout a region, in which all the terms have values."""

    def __init__(
        self, game: BoardGame, player: int, mixture: Mixture, region: Term, *others: Term
    ) -> None:
        self.region = region
        self.ring = Ring.of(*game.rewards, *mixture.values(), *others)
        self.replies = Replies(game, player, mixture, self.ring.quotient)
        self.rows: list[dict[int, Least]] = [{0: [self.ring.quotient(0)]}]
        sample = dict.fromkeys(free_names(*self.ring.atoms), 0) | (find_point(region) or {})
        self.doubts: list[Point] = [sample]
        """Points of the region at which to look for a refutation, if no step is found."""
        self._sample = [real_at(atom, sample) for atom in self.ring.atoms]
        self._is_never_negative = cache(self._decide)

    def totals(self, t: int) -> dict[int, Least]:
        """f(t)."""
        if t > MAX_ROUNDS:
            raise UndecidedError(f"with parameters, at most {MAX_ROUNDS} rounds are worked out")
        while len(self.rows) <= t:
            self.rows.append(self._advance(self.rows[-1], len(self.rows)))
        return self.rows[t]

    def cost(self, rounds: int) -> Least:
        """g(n)."""
        totals = self.totals(rounds - self.replies.ending)
        for t in range(rounds - self.replies.ending + 1, rounds + 1):
            totals = self._advance(totals, t, rounds)
        return self._pruned(total for least in totals.values() for total in least)

    def payoff(self, rounds: int) -> Term:
        """The payoff to player 1 against a best reply."""
        return self.payoff_of(self.cost(rounds))

    def payoff_of(self, least: Least) -> Term:
        sign = self.ring.quotient(self.replies.sign)
        terms = [self.ring.term(sign * cost) for cost in least]
        return terms[0] if len(terms) == 1 else make(("min", "max")[self.replies.player], *terms)

    def step(self, start: int, spacing: int, rise: Term) -> Step | None:
        """An induction step from N = `start`, for a bound on the payoff that rises so a round."""
        period = math.lcm(self.replies.period, spacing)
        gain = self.ring.quotient(self.replies.sign * period * rise)
        floor: dict[int, Least] = {}
        for laps in range(1, self.replies.nodes + 1):
            for d, least in self.totals(start + (laps - 1) * period).items():
                floor[d] = floor.get(d, []) + least
            floor = {d: [total + gain for total in least] for d, least in floor.items()}
            later = self.totals(start + laps * period)
            if all(d in floor and self._at_least(later[d], floor[d]) for d in later):
                return Step(start, period, laps, self.ring.term(gain))
        return None

    def proves(self, claim: Term) -> bool:
        """Whether the claim holds throughout the region."""
        point = None if claim is True else counterexample(self.region, claim)
        if point is not None:
            self.doubts.append({**self.doubts[0], **point})
        return point is None

    def _advance(
        self, totals: dict[int, Least], t: int, rounds: int | None = None
    ) -> dict[int, Least]:
        result: dict[int, Least] = {}
        for source, _, target, cost in self.replies.costs(totals, t, rounds):
            result.setdefault(target, []).extend(total + cost for total in totals[source])
        return {d: self._pruned(least) for d, least in result.items()}

    def _pruned(self, candidates: Iterable[RationalFunction]) -> Least:
        """Without each candidate that is nowhere below one that is kept."""
        kept: Least = []
        for new in candidates:
            if not any(self._is_never_negative(new - old) for old in kept):
                kept = [old for old in kept if not self._is_never_negative(old - new)] + [new]
        if len(kept) > MAX_CANDIDATES:
            raise UndecidedError(f"more than {MAX_CANDIDATES} replies are best for some parameters")
        return kept

    def _at_least(self, least: Least, floor: Least) -> bool:
        """Whether min(least) >= min(floor) throughout the region."""
        return all(
            any(self._is_never_negative(total - low) for low in floor)
            or self.proves(any_of(*(make(">=", self.ring.term(total - low), 0) for low in floor)))
            for total in least
        )

    def _decide(self, function: RationalFunction) -> bool:
        if (
            sign_at(function.numerator, self._sample) * sign_at(function.denominator, self._sample)
            < 0
        ):
            return False
        claim = make(">=", self.ring.term(function), 0)
        return claim is True or counterexample(self.region, claim) is None
