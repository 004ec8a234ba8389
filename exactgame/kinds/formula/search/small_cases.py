"""Solve the smallest cases that no theorem covers, and guess at the rest."""

from contextlib import suppress
from dataclasses import dataclass
from itertools import islice, pairwise

from exactgame.checking.cases.feasible import possible
from exactgame.errors import UndecidedError
from exactgame.exact.terms import Expr, all_of, any_of, make, symbol
from exactgame.kinds.formula.search.discovery import MAX_SMALL_CASES, Discovery, Theorem
from exactgame.kinds.formula.search.domains import points_of
from exactgame.kinds.formula.search.samples import MAX_CHOICES, choices_at
from exactgame.running import unlimited
from exactgame.solvers.guessing import Guess, guess_formula, guess_sequence

MAX_ROWS = 24
"""The length of the table, unless a few more cases would finish the job."""
TINY = 10


@dataclass(frozen=True, slots=True)
class SmallCases:
    theorems: list[Theorem]
    guess: Guess | None = None
    last: int = 0
    """The last n with which the guess agrees."""


def small_cases(search: Discovery) -> SmallCases:
    """The least unsolved points, if every parameter is whole; with just one, a guess as well."""
    game, names = search.game, sorted(search.game.integers)
    theorems: list[Theorem] = []
    if game.parameters != game.integers or not search.unsolved:
        return SmallCases(theorems)
    # Once time is up, only cases that take none are solved.
    most, largest = (TINY, TINY) if search.stopped else (MAX_SMALL_CASES, MAX_CHOICES)
    with unlimited() if search.stopped else suppress(UndecidedError, KeyboardInterrupt):
        points = points_of(any_of(*search.unsolved), names, search.integers)
        listed = list(islice(points, most + 1 if len(names) == 1 else min(most, MAX_ROWS)))
        for point in listed if len(listed) <= most else listed[:MAX_ROWS]:
            if choices_at(game, point) > largest:
                break
            theorems.append(search.small_case(point))
        # A guess speaks of all larger n, so it is only made where those are open.
        last = listed[-1][names[0]] if listed else 0
        beyond = all_of(any_of(*search.unsolved), make(">=", symbol(names[0]), last + 1))
        if len(names) == 1 and possible(beyond, search.integers):
            return _guessed(theorems, names[0])
    return SmallCases(theorems)


def _guessed(theorems: list[Theorem], name: str) -> SmallCases:
    values = {
        n: theorem.value
        for theorem in theorems
        for n in (theorem.point or {}).values()
        if isinstance(n, int) and not isinstance(theorem.value, Expr)
    }
    steps = {after - before for before, after in pairwise(values)}
    guess = None
    if steps == {1}:
        guess = guess_sequence(values, name)
    elif len(steps) == 1 and (found := guess_formula(list(values.items()), name)):
        guess = Guess(name, found[:1], found[1])
    return SmallCases(theorems, guess, max(values, default=0))
