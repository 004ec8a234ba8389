"""Piecewise rational functions on an interval, cut into cells by exact root isolation.

The coefficients lie in one number field Q(θ). The work is linear in the number of functions that
are added up, so a strategy may have thousands of atoms.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from exactgame.checking.square.piecewise import Place, piecewise_atoms
from exactgame.checking.square.primitives import derivative
from exactgame.errors import UndefinedError
from exactgame.exact.algebraic import (
    Real,
    Root,
    quotient_at,
    rational_between,
    real_roots,
    sign_at,
)
from exactgame.exact.numbers import to_fmpq
from exactgame.exact.points import real_at
from exactgame.exact.polynomials import Ring
from exactgame.exact.quotients import Poly, RationalFunction
from exactgame.exact.relations import in_field
from exactgame.exact.terms import Expr, Term, free_names, is_transcendental, make, symbol
from exactgame.running import tick

RING = Ring(["t", "θ"])
ZERO = RING.quotient(0)


@dataclass(frozen=True, slots=True)
class Cell:
    """A function's formula on an open interval, or at a point if the two ends are equal."""

    low: Real
    high: Real
    formula: RationalFunction

    @property
    def sample(self) -> Real:
        return self.low if self.low == self.high else rational_between(self.low, self.high)


class Line:
    """The functions whose leaves are the given polynomials in t and θ."""

    def __init__(
        self,
        values: Mapping[Expr, RationalFunction],
        theta: Real = 0,
        ends: Sequence[Real] = (0, 1),
    ) -> None:
        self.values, self.theta, self.ends = values, theta, ends
        self._cells: dict[Term, list[Cell]] = {}

    def sign(self, function: RationalFunction, at: Real) -> int:
        below = sign_at(function.denominator, (at, self.theta))
        if below == 0:
            raise UndefinedError("division by zero")
        return below * sign_at(function.numerator, (at, self.theta))

    def roots(self, polynomial: Poly, low: Real, high: Real) -> list[Real]:
        """Points between the ends, among which are the polynomial's roots: those of its norm."""
        if isinstance(self.theta, Root):
            minimal = sum(
                c * RING.generators[1] ** k for k, c in enumerate(self.theta.coefficients)
            )
            polynomial %= minimal
            if polynomial.degrees()[1] > 0:
                polynomial = polynomial.resultant(minimal, 1)
        found = [] if polynomial.is_constant() else real_roots(polynomial)
        return [root for root in found if low < root < high]

    def cells(self, term: Term) -> list[Cell]:
        """The term from end to end, on points and open intervals in turn."""
        if term not in self._cells:
            self._cells[term] = [
                cell for ends in _cut(self.ends) for cell in self._split(term, *ends)
            ]
        return self._cells[term]

    def _split(self, term: Term, low: Real, high: Real) -> Iterator[Cell]:
        """The formula at a sample holds throughout, if nothing that it compared has a root."""
        tick()
        sample = Cell(low, high, ZERO).sample
        compared: list[Poly] = []
        formula = self._formula_at(term, sample, compared)
        tested = [each for each in compared if low != high and not each.is_constant()]
        cuts = sorted({root for each in tested for root in self.roots(each, low, high)})
        if not cuts:
            yield Cell(low, high, formula)
        for ends in _cut([low, *cuts, high])[1:-1] if cuts else ():
            yield from self._split(term, *ends)

    def _formula_at(self, term: Term, at: Real, compared: list[Poly]) -> RationalFunction:
        """The term's formula at a point. The polynomials on whose signs it rests are listed."""

        def sign(function: RationalFunction) -> int:
            compared.extend((function.numerator, function.denominator))
            return self.sign(function, at)

        formula = Place(RING, sign, self.values).value(term)
        if not formula.denominator.is_one():
            sign(RationalFunction(RING.one, formula.denominator))
        return formula

    def total(self, parts: Iterable[tuple[Term, Term]], allowed: Term) -> Iterator[Cell]:
        """The cells on which `allowed` holds, of a sum of constant weights times functions."""
        changes: dict[Real, list[RationalFunction]] = {}
        for weight, term in [(0, 1), *parts]:
            factor, before = self._formula_at(weight, 0, []), ZERO
            for cell in self.cells(make("if", allowed, term, 0)):
                change = changes.setdefault(cell.low, [ZERO, ZERO])
                change[cell.low != cell.high] += factor * (cell.formula - before)
                before = cell.formula
        formula = ZERO
        for low, high in _cut(sorted(changes)):
            tick()
            formula += changes[low][low != high]
            cell = Cell(low, high, formula)
            if allowed is True or self._formula_at(make("if", allowed, 1, 0), cell.sample, []):
                yield cell

    def negative_point(self, parts: Iterable[tuple[Term, Term]], allowed: Term) -> Real | None:
        """An allowed point at which the sum is negative, and as low as a short search finds."""
        found = []
        for cell in self.total(parts, allowed):
            samples = [cell.low]
            if cell.low != cell.high:
                ends = [
                    cell.low,
                    *self.roots(cell.formula.numerator, cell.low, cell.high),
                    cell.high,
                ]
                samples = [rational_between(low, high) for low, high in pairwise(ends)]
            found += [(cell, at) for at in samples if self.sign(cell.formula, at) < 0]
        return min((self._lowest(*each) for each in found), default=(0, None))[1]

    def _lowest(self, cell: Cell, sample: Real) -> tuple[Real, Real]:
        """The least value, and where it is, at the sample and at the rational stationary points."""
        flat = self.roots(derivative(cell.formula).numerator, cell.low, cell.high)
        points = [sample, *(at for at in flat if not isinstance(at, Root))]
        top, bottom = cell.formula.numerator, cell.formula.denominator
        return min((quotient_at(top, bottom, (at, self.theta)), at) for at in points)


def _cut(points: Sequence[Real]) -> list[tuple[Real, Real]]:
    """The ends of each point, and of each interval between two points, from left to right."""
    return list(pairwise(end for point in points for end in (point, point)))


def line_for(name: str, terms: Iterable[Term], ends: Sequence[Term] = (0, 1)) -> Line | None:
    """A line on which the terms are functions of the name; None if none is found."""
    values = {symbol(name): RationalFunction(RING.generators[0], RING.one)}
    constants = [leaf for leaf in piecewise_atoms(*terms) if leaf not in values]
    if free_names(*constants) or any(map(is_transcendental, (*constants, *ends))):
        return None
    try:
        numbers = [real_at(leaf) for leaf in constants]
    except UndefinedError:
        return None
    roots = [number for number in numbers if isinstance(number, Root)]
    theta: Real = max(roots, key=_merit, default=0)
    for leaf, number in zip(constants, numbers, strict=True):
        if (formula := _in_field(number, theta)) is None:
            return None
        values[leaf] = formula
    return Line(values, theta, [real_at(end) for end in ends])


def _merit(root: Root) -> tuple[int, int]:
    """A good generator has a high degree and short coefficients."""
    return len(root.coefficients), -max(map(abs, root.coefficients))


def _in_field(number: Real, theta: Real) -> RationalFunction | None:
    if not isinstance(number, Root):
        return RING.quotient(number)
    assert isinstance(theta, Root)
    if (listed := in_field(number, theta)) is None:
        return None
    polynomial = RING.context.from_dict({(0, k): to_fmpq(c) for k, c in enumerate(listed)})
    return RationalFunction(polynomial, RING.one)
