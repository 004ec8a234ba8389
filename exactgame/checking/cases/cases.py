"""Run a computation for all values of its names, by splitting them into cases.

The computation asks its `Case` for signs and floors. A sign that the case leaves open splits it
in two, and the computation runs again in each half. A floor may need a name's residue, which
splits it likewise. A question about the index of a sum splits that sum instead.
"""

import math
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TypeVar

from exactgame.checking.cases.algebra import (
    as_line,
    between_whole_numbers,
    factored,
    fraction,
    quotient_floor,
    reduced_floor,
    rounded_down,
    with_whole_coefficients,
)
from exactgame.checking.cases.feasible import possible
from exactgame.errors import UndecidedError
from exactgame.exact.polynomials import atoms_of
from exactgame.exact.ranges import INFINITY, Range
from exactgame.exact.terms import Expr, Term, all_of, any_of, free_names, make, substitute, symbol
from exactgame.running import tick

MAX_CASES = 2_000
MAX_MODULUS = 12

_T = TypeVar("_T")


@dataclass
class NeedsResidue(Exception):
    """The answer depends on the residue of a whole name."""

    name: str
    modulus: int


@dataclass
class NeedsCut(Exception):
    """The answer changes where the index `name` reaches `at`."""

    name: str
    at: Term


@dataclass
class Case:
    """A set of points. A whole name x with the class (d, r) stands for the point's (x - r)/d."""

    integers: frozenset[str]
    classes: Mapping[str, tuple[int, int]] = field(default_factory=dict)
    conditions: list[Term] = field(default_factory=list)
    """What sets this case apart, in the order in which it was asked."""
    known: dict[Term, bool] = field(default_factory=dict)
    ranges: dict[str, tuple[Term, Term]] = field(default_factory=dict)
    """The open sums' indices, outermost first, each with ends between which it has a value."""
    siblings: list["Case"] = field(default_factory=list)
    """The other halves that were split off."""

    def scaled(self, name: str) -> Term:
        """The point's coordinate, in terms of the case's."""
        modulus, residue = self.classes.get(name, (1, 0))
        return modulus * symbol(name) + residue

    def unscaled(self, term: Term) -> Term:
        """A term of the case, in the point's coordinates."""
        return substitute(
            term, {x: make("/", symbol(x) - r, d) for x, (d, r) in self.classes.items()}
        )

    @contextmanager
    def summing(self, index: str, first: Term, last: Term) -> Iterator[None]:
        """Open a sum, where first <= last."""
        self.ranges[index] = first, last
        try:
            yield
        finally:
            del self.ranges[index]

    def choose(self, condition: Term, opposite: Term) -> bool:
        """Whether the condition holds, and not its opposite. If that is open, it now does."""
        if condition not in self.known:
            here = all_of(*self.conditions)
            holds = possible(all_of(here, condition), self.integers)
            if holds and possible(all_of(here, opposite), self.integers):
                known = {**self.known, condition: False}
                other = Case(self.integers, self.classes, [*self.conditions, opposite], known)
                self.siblings.append(other)
                self.conditions.append(condition)
            self.known[condition] = holds
        return self.known[condition]

    def sign(self, term: Term) -> int:
        return -1 if not self.nonnegative(term) else 0 if self.nonnegative(-term) else 1

    def nonnegative(self, term: Term) -> bool:
        """Whether term >= 0 at every point of the case and of the open sums; else it is < 0."""
        if not isinstance(term, Expr):
            return term >= 0
        top, bottom = fraction(term)
        if bottom != 1 and self._sign_by_factors(bottom) == -1:
            top, _ = fraction(-top)
        if not isinstance(top, Expr):
            return top >= 0
        if sum(power for _, power in factored(top)[1]) > 1:
            return self._sign_by_factors(top) >= 0
        if inner := [name for name in self.ranges if name in top.names]:
            return self._throughout(top, inner[-1])
        if not all(map(self.is_whole, atoms_of(top))):
            return self.choose(make(">=", top, 0), make("<", top, 0))
        condition, opposite, meant = between_whole_numbers(top)
        return self.choose(condition, opposite) == meant

    def _sign_by_factors(self, polynomial: Term) -> int:
        scale, powers = factored(polynomial)
        return math.prod((self.sign(f) ** k for f, k in powers), start=self.sign(scale))

    def _throughout(self, term: Expr, name: str) -> bool:
        """`nonnegative`, for an irreducible polynomial in which `name` is the innermost index."""
        low, high = self.ranges[name]
        if line := as_line(term, name):
            slope, offset = line
            if (high == INFINITY or has_floors(low, high)) and self._is_fixed(slope, offset):
                return self._beyond(slope, offset, name)
            first = self.nonnegative(slope * low + offset)
            if high == INFINITY:
                last = first if self.sign(slope) == 0 else self.nonnegative(slope)
            else:
                last = self.nonnegative(slope * high + offset)
            if first == last:
                return first
            zero = make("/", -offset, slope)
            raise NeedsCut(name, self.floor(zero) + 1 if first else -self.floor(-zero))
        inside = [
            Range(each, Expr("range", ends)).membership() for each, ends in self.ranges.items()
        ]
        for answer, otherwise in ((True, "<"), (False, ">=")):
            exception = all_of(*self.conditions, *inside, make(otherwise, term, 0))
            if not possible(exception, self.integers.union(self.ranges)):
                return answer
        raise UndecidedError("a sum turns on a condition that is not linear in its index")

    def _is_fixed(self, slope: Term, offset: Term) -> bool:
        """Whether the slope is a formula that is not 0, and no open sum moves the line."""
        is_still = free_names(slope, offset).isdisjoint(self.ranges)
        return isinstance(slope, Expr) and is_still and self.sign(slope) != 0

    def _beyond(self, slope: Term, offset: Term, name: str) -> bool:
        """`_throughout` for a line, by comparing its zero with the ends, which takes no product."""
        low, high = self.ranges[name]
        zero, rises = make("/", -offset, slope), self.nonnegative(slope)
        cut = -self.floor(-zero) if rises else self.floor(zero) + 1
        if self.nonnegative(low - cut):
            return rises
        if high != INFINITY and not self.nonnegative(high - cut):
            return not rises
        raise NeedsCut(name, cut)

    def may_hold(self, condition: Term) -> bool:
        return possible(all_of(*self.conditions, condition), self.integers)

    def is_whole(self, atom: Expr) -> bool:
        return atom.op == "//" or atom.name in self.integers or atom.name in self.ranges

    def floor(self, term: Term) -> Term:
        """The greatest whole number that is at most the term, as a polynomial in whole atoms."""
        if not isinstance(term, Expr):
            return math.floor(term)
        top, bottom = fraction(term)
        if bottom == 1 and all(map(self.is_whole, atoms_of(top))):
            rounded, obstacle, modulus = rounded_down(top)
            if obstacle is None:
                return rounded
            if obstacle.op == "name" and modulus <= MAX_MODULUS:
                raise NeedsResidue(obstacle.name, modulus)
        summed = free_names(top, bottom) & self.ranges.keys()
        if not summed and bottom != 1 and all(map(self.is_whole, atoms_of(top, bottom))):
            top, bottom = with_whole_coefficients(
                *((top, bottom) if self.nonnegative(bottom) else (-top, -bottom))
            )
            if self.may_hold(any_of(make(">=", top, 3 * bottom), make("<", top, -2 * bottom))):
                return reduced_floor(top, bottom)
        if summed or bottom != 1:
            for k in (0, -1, 1, -2, 2):
                if self.nonnegative(term - k) and not self.nonnegative(term - k - 1):
                    return k
        if summed:
            raise UndecidedError("a sum rounds its index in a way that no residue class settles")
        return quotient_floor(top, bottom)


def has_floors(*terms: Term) -> bool:
    """Whether a term rounds a quotient whose divisor is a formula."""
    return any(atom.op == "//" and isinstance(atom.args[1], Expr) for atom in atoms_of(*terms))


def split(work: Callable[[Case], _T], integers: frozenset[str]) -> list[_T]:
    """The work's result in each of some cases that between them hold every point just once."""
    budget = iter(range(MAX_CASES))

    def by_signs(classes: Mapping[str, tuple[int, int]]) -> Iterator[_T]:
        waiting = [Case(integers, classes)]
        while waiting:
            tick()
            if next(budget, None) is None:
                raise UndecidedError(f"the proof needs more than {MAX_CASES:,} cases, the limit")
            case = waiting.pop()
            yield work(case)
            waiting += case.siblings

    def by_residues(classes: Mapping[str, tuple[int, int]]) -> list[_T]:
        try:
            return list(by_signs(classes))
        except NeedsResidue as need:
            step, start = classes.get(need.name, (1, 0))
            finer = ((step * need.modulus, start + step * k) for k in range(need.modulus))
            return [each for part in finer for each in by_residues({**classes, need.name: part})]

    return by_residues({})
