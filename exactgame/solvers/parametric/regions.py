"""The region round a point in which some bounds hold, and what of a domain is still to be done."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from fractions import Fraction
from math import prod
from random import Random
from typing import Any

from exactgame.checking.reals import BUDGET, UNITS_A_LINE, find_point
from exactgame.checking.regions import Bound
from exactgame.errors import UndefinedError
from exactgame.exact.algebraic import Real, Root, real_term, sign_at
from exactgame.exact.inequalities import inequality, polynomial_condition
from exactgame.exact.intervals import bounded_set, difference, is_univariate, member, solution_set
from exactgame.exact.plane import Sweep, is_planar
from exactgame.exact.points import Point, complement, holds_at, interior
from exactgame.exact.polynomials import Quotient, Ring, factors
from exactgame.exact.terms import Expr, Term, all_of, free_names, make, substitute
from exactgame.solvers.conditions import implies, simplified_condition


def region_at(within: Term, ring: Ring, bounds: Iterable[Bound], point: Sequence[Real]) -> Term:
    """A short condition that holds at the point, and implies `within` and the bounds.

    The bounds hold at the point, which gives the ring's atoms. With one name the region is all
    that satisfies them; with more, it is where no factor changes sign.
    """
    names = free_names(*ring.atoms)
    if not names:
        return within
    if len(ring.atoms) == 1 and (within is True or is_univariate(within)):
        return polynomial_condition(bounded_set(bounds, solution_set(within)), min(names))
    signs = (each for bound in dict.fromkeys(bounds) for each in _signs(*bound, ring, point))
    region = all_of(within, *(each for each in signs if free_names(each)))
    pairs = [
        (atom, number) for atom, number in zip(ring.atoms, point, strict=True) if atom.op == "name"
    ]
    if not any(isinstance(number, Root) for _, number in pairs):
        alone = all_of(*(make("==", atom, real_term(number)) for atom, number in pairs))
        if implies(region, alone):
            return alone
    return simplified_condition(region)


def _signs(function: Quotient, op: str, ring: Ring, point: Sequence[Real]) -> Iterable[Term]:
    (scale, above), (other, below) = factors(function.top), factors(function.bottom)
    scale *= other
    vanishing = []
    for powers, strict in ((above, op in ("!=", ">")), (below, True)):
        for base, power in powers:
            sign = sign_at(base, point)
            if sign == 0:
                vanishing.append(base ** (2 - power % 2))
            elif ">" in op and power % 2:
                scale *= sign
                yield inequality(sign * base, ">" if strict else ">=", ring)
            elif strict:
                yield inequality(base, "!=", ring)
    if vanishing:
        yield inequality(prod(vanishing) * (1 if scale > 0 else -1), op, ring)


class Remainder:
    """The part of a domain that is left when regions are taken from it."""

    def __init__(self, domain: Term, names: Iterable[str]) -> None:
        self._names = sorted(names)
        self._parts = [domain]
        plain = len(self._names) == 1 and (domain is True or is_univariate(domain))
        self._intervals = solution_set(domain) if plain else None
        self._has_interior = True
        self._sweep = Sweep()
        self._random = Random(0)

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
        """A point that is left, or None. Boundaries come last, as most regions hold theirs."""
        if self._intervals is not None:
            if not self._intervals:
                return None
            wide = [each for each in self._intervals if each[0][:2] != each[1][:2]]
            return {self._names[0]: real_term(member(tuple(wide[:1]) or self._intervals))}
        left = self.condition
        if len(self._names) == 2 and is_planar(left):
            return self._swept(left)
        if self._has_interior and (point := find_point(interior(left))) is not None:
            return self._shaken(dict.fromkeys(self._names, 0) | point, left)
        self._has_interior = False
        point = find_point(left)
        return None if point is None else dict.fromkeys(self._names, 0) | point

    def _swept(self, left: Any) -> Point | None:
        """In the plane, the search goes on from where it last stopped."""
        if (found := self._sweep.point(left, BUDGET // UNITS_A_LINE)) is None:
            return None
        point = {name: real_term(number) for name, number in found.items()}
        x = self._names[0]
        if not isinstance(point[x], Expr):
            with suppress(UndefinedError):
                point |= find_point(substitute(interior(left), {x: point[x]})) or {}
        return self._shaken(point, left)

    def _shaken(self, point: Point, left: Term) -> Point:
        """A point nearby at which no tie is likely, as there often is at a simple point."""
        if not any(isinstance(value, Expr) for value in point.values()):
            for bits in (3, 6, 12, 24, 48):
                steps = (Fraction(self._random.randint(-999, 999), 1009 << bits) for _ in point)
                moved = {name: point[name] + step for name, step in zip(point, steps, strict=True)}
                if holds_at(left, moved):
                    return moved
        return point
