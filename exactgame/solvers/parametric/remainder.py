"""What is left of a domain as regions are taken from it, and where to look next."""

from collections.abc import Iterable
from contextlib import suppress
from fractions import Fraction
from random import Random

from exactgame.checking.reals import BUDGET, UNITS_A_LINE, find_point
from exactgame.errors import OutOfTimeError, UndecidedError, UndefinedError
from exactgame.exact.algebraic import real_term
from exactgame.exact.intervals import difference, is_point, is_univariate, member, solution_set
from exactgame.exact.plane import Sweep, is_planar
from exactgame.exact.points import complement, interior
from exactgame.exact.signs import truth_at
from exactgame.exact.terms import Expr, Point, Term, all_of, substitute
from exactgame.solvers.conditions import EFFORT
from exactgame.solvers.inequalities import polynomial_condition

SLICES = 12
"""How many random planes are searched, in three or more parameters, once z3 finds it hard."""


class Remainder:
    """Gives points in general position while there are any, and then those on boundaries."""

    def __init__(self, domain: Term, names: Iterable[str]) -> None:
        self._names = sorted(names)
        self._parts = [domain]
        plain = len(self._names) == 1 and (domain is True or is_univariate(domain))
        self._intervals = solution_set(domain) if plain else None
        self._has_interior = True
        self._random = Random(0)
        self._sweep = Sweep()
        self._slices: list[tuple[Point, Sweep]] | None = None

    def remove(self, region: Term) -> None:
        self._parts.append(complement(region))
        if self._intervals is not None and (isinstance(region, bool) or is_univariate(region)):
            self._intervals = difference(self._intervals, solution_set(region))
        else:
            self._intervals = None

    @property
    def condition(self) -> Term:
        if self._intervals is None:
            return all_of(*self._parts)
        return polynomial_condition(self._intervals, self._names[0])

    def point(self) -> Point | None:
        """A point that is left; None if there is provably none."""
        if self._intervals is not None:
            if not self._intervals:
                return None
            wide = [each for each in self._intervals if not is_point(*each)]
            return {self._names[0]: real_term(member(tuple(wide[:1]) or self._intervals))}
        left = self.condition
        point = _swept(self._sweep, left) if self._is_flat(left) else self._in_space(left)
        return (
            None
            if point is None
            else shaken(dict.fromkeys(self._names, 0) | dict(point), left, self._random)
        )

    def _is_flat(self, left: Term) -> bool:
        return len(self._names) == 2 and is_planar(left)

    def _in_space(self, left: Term) -> Point | None:
        if self._has_interior and self._slices is None:
            try:
                if (point := find_point(interior(left), budget=EFFORT)) is not None:
                    return point
                self._has_interior = False
            except OutOfTimeError:
                raise
            except UndecidedError:
                self._slices = [(self._random_slice(), Sweep()) for _ in range(SLICES)]
        while self._slices:
            fixed, sweep = self._slices[-1]
            with suppress(UndefinedError):
                if is_planar(flat := substitute(left, fixed)) and (found := _swept(sweep, flat)):
                    return {**dict.fromkeys(self._names, 0), **fixed, **found}
            self._slices.pop()
        return find_point(left)

    def _random_slice(self) -> Point:
        fixed = self._random.sample(self._names, max(len(self._names) - 2, 0))
        return {name: Fraction(self._random.randint(-40, 60), 13) for name in fixed}


def _swept(sweep: Sweep, left: Term) -> Point | None:
    """The sweep's next point, moved off any boundary along its vertical line if it can be."""
    assert isinstance(left, Expr)
    if (found := sweep.point(left, BUDGET // UNITS_A_LINE)) is None:
        return None
    point = {name: real_term(number) for name, number in found.items()}
    if not isinstance(point[x := min(point)], Expr):
        with suppress(UndefinedError):
            point |= find_point(substitute(interior(left), {x: point[x]})) or {}
    return point


def shaken(point: Point, region: Term, random: Random) -> Point:
    """A point of the region nearby at which no tie is likely, unlike at a simple point."""
    if not any(isinstance(value, Expr) for value in point.values()):
        for bits in (3, 6, 12, 24, 48):
            steps = (Fraction(random.randint(-999, 999), 1009 << bits) for _ in point)
            moved = {name: point[name] + step for name, step in zip(point, steps, strict=True)}
            if truth_at(moved)(region):
                return moved
    return point
