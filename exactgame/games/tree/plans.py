"""Pure strategies, and the normal forms that they make (Kuhn, sections 3.3 and 3.5)."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, cached_property
from itertools import islice, product
from typing import Any, TypeAlias

from gmpy2 import mpq, mpz

from exactgame.errors import InputError
from exactgame.exact.numbers import common_denominator, to_rational
from exactgame.exact.terms import Term, make
from exactgame.games.base import PLAYERS
from exactgame.games.constrained import ConstrainedGame
from exactgame.games.matrix import MatrixGame
from exactgame.games.tree.parts import Mixture, Plan, Strategy, WeightedPlan
from exactgame.games.tree.sequences import InformationTree, SequenceForm
from exactgame.running import tick

MAX_CELLS = 4_000_000
MAX_PLANS = 100_000
MAX_CHOICES = 10_000_000
"""The limit on a player's plans times their information sets."""

Choices: TypeAlias = Mapping[int, int]
"""A pure strategy, as the number of the action for the index of each information set."""


class NormalForm:
    """Each player's pure strategies in lexicographic order, and their payoffs.

    The reduced form leaves out each choice that the strategy's own moves rule out, and so has one
    strategy for each class of Kuhn's Definition 19.
    """

    def __init__(self, form: SequenceForm, reduced: bool) -> None:
        self._form = form
        self._game = form.game
        self._title = "reduced normal form" if reduced else "normal form"
        self._check_size([count_plans(form, player, reduced) for player in PLAYERS])
        self.plans = [self._reduced_plans(p) if reduced else self._full_plans(p) for p in PLAYERS]

    def _own(self, player: int) -> list[int]:
        return list(self._game.named_infosets[player].values())

    def _check_size(self, counts: Sequence[int | None]) -> None:
        limits = [_most_plans(self._form, player) for player in PLAYERS]
        known = [
            count for count, most in zip(counts, limits, strict=True) if count and count <= most
        ]
        if len(known) == len(counts) and math.prod(known) <= MAX_CELLS:
            return
        rows, columns = (
            f"more than {most:,}" if count is None else count_text(count)
            for count, most in zip(counts, limits, strict=True)
        )
        cause = "" if self._game.perfect_recall else "the game lacks perfect recall, and "
        raise InputError(
            f"{cause}the {self._title} is too large: it has {rows} × {columns} entries, and the "
            f"limit is {MAX_CELLS:,}, in at most {limits[0]:,} rows and {limits[1]:,} columns"
        )

    def _full_plans(self, player: int) -> list[Choices]:
        own = self._own(player)
        ranges = [range(len(self._game.infosets[index].actions)) for index in own]
        return [dict(zip(own, actions, strict=True)) for actions in product(*ranges)]

    def _reduced_plans(self, player: int) -> list[Choices]:
        own = self._own(player)
        plans: list[Choices] = [dict(plan) for plan in _reduced_plans(self._form.trees[player])]
        return sorted(plans, key=lambda plan: [plan.get(index, -1) for index in own])

    def _labels(self, player: int) -> tuple[str, ...]:
        """Each plan as its actions in the order of the information sets, with * for no choice."""
        sets = [(index, self._game.infosets[index].choices) for index in self._own(player)]
        return tuple(
            "/".join(names[plan[k]] if k in plan else "*" for k, names in sets) or "*"
            for plan in self.plans[player]
        )

    def _sequences(self, player: int) -> list[list[int]]:
        """For each plan, the sequences that it plays."""
        following = _following(self._form.trees[player])
        found = []
        for plan in self.plans[player]:
            tick()
            played = [0]
            for sequence in played:
                played += [span[plan[index]] for index, span in following[sequence]]
            found.append(played)
        return found

    @cached_property
    def matrix(self) -> MatrixGame:
        """The expected payoff of each pair of plans."""
        payoffs, numeric = self._form.payoffs, self._form.numeric
        if numeric:
            scale = common_denominator(entry for row in payoffs for entry in row.values())
            payoffs = tuple({j: int(a * scale) for j, a in row.items()} for row in payoffs)
            unscaled = cache(lambda total: to_rational(mpq(total, scale)))
        columns, rows = self._sequences(1), []
        for played in self._sequences(0):
            tick()
            earned: list[Any] = [0] * self._form.trees[1].size
            for sequence in played:
                for j, entry in payoffs[sequence].items():
                    earned[j] += entry
            parts = (map(earned.__getitem__, column) for column in columns)
            sums = map(unscaled, map(sum, parts)) if numeric else (make("+", *p) for p in parts)
            rows.append(tuple(sums))
        game = self._game
        labels = self._labels(0), self._labels(1)
        return MatrixGame(tuple(rows), *labels, game.constant, title=game.title, where=game.where)

    def constrained(self) -> ConstrainedGame:
        return self.matrix.constrained()

    def _named(self, plan: Choices) -> Plan:
        names, infosets = self._game.infoset_names, self._game.infosets
        return {names[index]: infosets[index].choices[plan[index]] for index in sorted(plan)}

    def strategy_of(self, player: int, vector: Sequence[Term]) -> Mixture:
        pairs = zip(vector, self.plans[player], strict=True)
        return tuple(WeightedPlan(weight, self._named(plan)) for weight, plan in pairs if weight)

    def vector_of(self, player: int, strategy: Strategy) -> tuple[Term, ...]:
        """The weight of each plan. A behaviour strategy draws all of its choices independently."""
        plans = [self._named(plan).items() for plan in self.plans[player]]
        if isinstance(strategy, Mapping):
            return tuple(
                make("*", *(strategy.get(name, {}).get(action, 0) for name, action in plan))
                for plan in plans
            )
        return tuple(
            make("+", *(weight for weight, given in strategy if plan <= given.items()))
            for plan in plans
        )


def count_plans(form: SequenceForm, player: int, reduced: bool) -> int | None:
    """The number of the player's pure strategies, or of their classes.

    Without perfect recall the classes have to be listed, and None means that there are too many.
    """
    tree = form.trees[player]
    if not reduced:
        sizes = Counter(len(form.game.infosets[index].actions) for index in set(tree.infosets))
        return math.prod(size**times for size, times in sizes.items())
    if tree.lapse is not None:
        most = _most_plans(form, player)
        count = sum(1 for _ in islice(_reduced_plans(tree), most + 1))
        return count if count <= most else None
    counts = [mpz(1)] * tree.size
    for _, parent, span in reversed(list(tree)):
        counts[parent] *= sum(counts[span.start : span.stop])
    return int(counts[0])


def _most_plans(form: SequenceForm, player: int) -> int:
    return min(MAX_PLANS, MAX_CHOICES // max(len(form.game.named_infosets[player]), 1))


def _following(tree: InformationTree) -> list[list[tuple[int, range]]]:
    """For each sequence, the information set and the span of each decision that comes next."""
    following: list[list[tuple[int, range]]] = [[] for _ in range(tree.size)]
    for index, parent, span in tree:
        following[parent].append((index, span))
    return following


def _reduced_plans(tree: InformationTree) -> Iterator[Choices]:
    """Each reduced plan, by backtracking. All are views of one dictionary, which keeps changing."""
    following = _following(tree)
    plan: dict[int, int] = {}
    reached, done = list(following[0]), 0
    trail: list[tuple[int, int]] = []  # For each choice made: `done` and len(reached) before it.
    while True:
        tick()
        while done < len(reached):
            index, span = reached[done]
            if index not in plan:
                plan[index] = 0
                trail.append((done, len(reached)))
            reached += following[span[plan[index]]]
            done += 1
        yield plan
        while trail:
            done, length = trail[-1]
            index, span = reached[done]
            if plan[index] + 1 < len(span):
                plan[index] += 1
                del reached[length:]
                break
            del plan[index]
            trail.pop()
        else:
            return


def count_text(count: int) -> str:
    """A count in full, or its order of magnitude if it is too long to read."""
    return f"{count:,}" if count < 10**24 else f"about 10^{round(math.log10(count)):,}"
