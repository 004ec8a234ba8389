"""Guess an antiderivative. `integrals` differentiates the guess, so nothing here needs trust.

A formula is a sum of rational functions times products of exponentials, radicals, logarithms and
arctangents. The last two are integrated by parts. For the rest, undetermined coefficients give the
rational part (Ostrogradsky; Risch and Norman), and a substitution may make the integrand rational.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, zip_longest
from operator import sub
from typing import cast

from exactgame.errors import UndecidedError
from exactgame.exact.algebraic import Real, rational_between, real_roots, real_term
from exactgame.exact.calculus import derivative as slope
from exactgame.exact.elementary import Normal, normal
from exactgame.exact.pasted import integral_of
from exactgame.exact.polynomials import Ring, atoms_of, dot, factors
from exactgame.exact.quotients import Poly, RationalFunction
from exactgame.exact.terms import Expr, Term, free_names, make, substitute
from exactgame.running import tick

MAX_DEPTH = 6
MAX_UNKNOWNS = 80


def coefficients(polynomial: Poly) -> list[Poly]:
    """The coefficients of the powers of the first generator, from the lowest."""
    parts = []
    while not polynomial.is_zero():
        polynomial, part = divmod(polynomial, polynomial.context().gen(0))
        parts.append(part)
    return parts


def derivative(function: RationalFunction, k: int = 0) -> RationalFunction:
    """The derivative in the k-th generator."""
    top, bottom = function.numerator, function.denominator
    return RationalFunction.of(
        top.derivative(k) * bottom - top * bottom.derivative(k), bottom * bottom
    )


def ring_in(x: Expr, *terms: Term) -> Ring:
    """The ring of the terms, with x as its first generator."""
    return Ring([x, *(atom for atom in Ring.of(*terms).atoms if atom != x)])


def combination(
    parts: Sequence[RationalFunction], wanted: RationalFunction
) -> list[RationalFunction] | None:
    """Factors, free of the first generator, with which the parts add up to what is wanted."""
    common = one = wanted.denominator**0
    for each in (*parts, wanted):
        common *= each.denominator / common.gcd(each.denominator)
    columns = (
        coefficients(each.numerator * (common / each.denominator)) for each in (*parts, wanted)
    )
    rows = [
        [RationalFunction(c, one) for c in row] for row in zip_longest(*columns, fillvalue=0 * one)
    ]
    pivots: dict[int, list[RationalFunction]] = {}
    for k in range(len(parts)):
        tick()
        if row := min((r for r in rows if r[k]), key=lambda r: len(r[k].numerator), default=None):
            rows.remove(row)
            row = [entry / row[k] for entry in row]
            for other in (other for other in (*rows, *pivots.values()) if other[k]):
                other[:] = [a - other[k] * b if b else a for a, b in zip(other, row, strict=True)]
            pivots[k] = row
    if any(row[-1] for row in rows):
        return None
    zero = RationalFunction(0 * one, one)
    return [pivots[k][-1] if k in pivots else zero for k in range(len(parts))]


@dataclass(frozen=True)
class Integrator:
    x: Expr
    sign: Callable[[Term], int]
    """The sign of a term on the interval."""
    whole: bool = False
    """Whether to keep a quadratic or higher pole's part as one `integral`, unless it is a log."""

    def primitive(self, term: Term, depth: int = 0) -> Term:
        term = normal(term)
        parts = list(self._parts(term)) if depth < MAX_DEPTH else []
        found = [self._of_product(*part, depth) for part in parts] if parts or term == 0 else [None]
        if None not in found:
            return make("+", *cast("list[Term]", found))
        if depth < MAX_DEPTH and (substituted := self._by_substitution(term, depth)) is not None:
            return substituted
        raise UndecidedError(f"no method here integrates {term} over {self.x}")

    def _moves(self, term: Term) -> bool:
        return term != self.x and self.x.name in free_names(term)

    def _parts(self, term: Term) -> Iterator[tuple[Term, dict[Expr, int]]]:
        """Rational functions of x, each with the powers of the other atoms that it multiplies."""
        ring = ring_in(self.x, term)
        function, moving = ring.quotient(term), list(map(self._moves, ring.atoms))
        sides = []
        for polynomial in (function.numerator, function.denominator):
            groups: dict[tuple[int, ...], Poly] = {}
            for powers, number in polynomial.terms():
                outer = tuple(int(k) * flag for k, flag in zip(powers, moving, strict=True))
                inner = ring.context.from_dict({tuple(map(sub, powers, outer)): number})
                groups[outer] = groups.get(outer, 0) + inner
            sides.append(groups)
        if len(sides[1]) == 1:
            ((below, bottom),) = sides[1].items()
            for above, top in sides[0].items():
                pairs = zip(ring.atoms, map(sub, above, below), strict=True)
                yield ring.term(RationalFunction.of(top, bottom)), {a: k for a, k in pairs if k}

    def _of_product(self, factor: Term, powers: dict[Expr, int], depth: int) -> Term | None:
        product = make("*", *(atom**k for atom, k in powers.items()))
        for atom, k in powers.items():
            if atom.op in ("log", "atan", "integral"):
                rest = normal(make("/", factor * product, atom**k))
                ratio = normal(make("/", rest, slope(atom, self.x.name)))
                if self.x.name not in free_names(ratio):
                    return ratio * (
                        make("log", abs(atom)) if k == -1 else make("/", atom ** (k + 1), k + 1)
                    )
                if k < 0:
                    return None
                first = self.primitive(rest, depth + 1)
                return first * atom**k - self.primitive(
                    first * slope(atom**k, self.x.name), depth + 1
                )
        return self._hyperexponential(factor, product) if powers else self._rational(factor)

    def _powers(self, ring: Ring, count: int, below: Poly) -> list[RationalFunction]:
        if count > MAX_UNKNOWNS:
            raise UndecidedError(f"an integrand's degree is past the limit of {MAX_UNKNOWNS}")
        return [RationalFunction.of(ring.generators[0] ** k, below) for k in range(count)]

    def _hyperexponential(self, factor: Term, product: Term) -> Term | None:
        """S·H for a rational S, if H'/H is rational; and perhaps that of 1/√quadratic."""
        rate = normal(make("/", slope(product, self.x.name), product))
        square = normal(make("**", product, 2))
        ring = ring_in(self.x, factor, rate, square)
        if any(map(self._moves, atoms_of(rate))):
            return None
        wanted, w = ring.quotient(factor), ring.quotient(rate)
        below = wanted.denominator * w.denominator
        count = (
            max(wanted.numerator.degrees()[0] + w.denominator.degrees()[0], below.degrees()[0]) + 2
        )
        tried = self._powers(ring, count, wanted.denominator)
        parts = [derivative(each) + each * w for each in tried]
        odd = []
        if not any(map(self._moves, atoms_of(square))):
            whole = ring.quotient(square)
            scale, powers = factors(whole.numerator * whole.denominator)
            quadratic = math.prod((p for p, k in powers if k % 2), start=ring.constant(scale))
            if quadratic.degrees()[0] == 2:
                even = math.prod((p ** (k // 2) for p, k in powers), start=ring.one)
                odd = [RationalFunction.of(whole.denominator, even * quadratic)]
        if (found := combination(parts + odd, wanted)) is None:
            return None
        total = product * ring.term(dot(zip(found, tried, strict=False), ring.quotient(0)))
        if odd and found[-1]:
            root = normal(make("/", 1, product * ring.term(odd[0])))
            rest = self._over_root(make("abs", root), *map(ring.term, coefficients(quadratic)))
            total += ring.term(found[-1]) * make("/", root, make("abs", root)) * rest
        return total

    def _over_root(self, root: Term, c: Term, b: Term, a: Term) -> Term:
        """Of 1/root, where root² = ax² + bx + c. It is continuous up to the zeros of the root."""
        line = 2 * a * self.x + b
        if self.sign(a) > 0:
            return make("/", make("log", abs(line + 2 * make("sqrt", a) * root)), make("sqrt", a))
        scale, reach = make("sqrt", -a), make("sqrt", b * b - 4 * a * c)
        return make("/", -2 * make("atan", make("/", line, reach + 2 * scale * root)), scale)

    def _rational(self, term: Term) -> Term | None:
        ring = ring_in(self.x, term)
        function = ring.quotient(term)
        top, bottom = function.numerator, function.denominator
        poles = [(p, k) for p, k in factors(bottom)[1] if p.degrees()[0]]
        if not poles:
            return ring.term(RationalFunction.of(top.integral(0), bottom))
        repeated = math.prod((p ** (k - 1) for p, k in poles), start=ring.one)
        excess = max(top.degrees()[0] - bottom.degrees()[0] + 2, 0)
        tried = self._powers(ring, repeated.degrees()[0] + excess, repeated)
        simple = [self._powers(ring, p.degrees()[0], p) for p, _ in poles]
        found = combination([*map(derivative, tried), *chain(*simple)], function)
        if found is None:
            return None
        taken = iter(found)
        parts = [ring.term(dot(zip(tried, taken, strict=False), ring.quotient(0)))]
        for own, (pole, _) in zip(simple, poles, strict=True):
            above = [ring.term(next(taken)) for _ in own]
            parts += self._simple_poles(above, list(map(ring.term, coefficients(pole))))
        return make("+", *parts)

    def _polynomial(self, listed: Sequence[Term], at: Term) -> Term:
        return make("+", *(c * make("**", at, k) if k else c for k, c in enumerate(listed)))

    def _simple_poles(self, top: list[Term], bottom: list[Term]) -> Iterator[Term]:
        """The polynomials are lists of coefficients, from the lowest. The second is irreducible."""
        x, degree, below = self.x, len(top), self._polynomial(bottom, self.x)
        lead = make("/", top[-1], degree * bottom[-1])
        rest = [normal(c - lead * (k + 1) * bottom[k + 1]) for k, c in enumerate(top)]
        powers = {k: c for k, c in enumerate(rest) if c != 0}
        if powers and self.whole and not any(isinstance(c, Expr) for c in top + bottom):
            yield self._unsplit(self._polynomial(top, x), below)
            return
        yield lead * make("log", make("abs", below))
        if powers and degree == 2:
            c, b, a = bottom
            sign, line = self.sign(discriminant := normal(b * b - 4 * a * c)), 2 * a * x + b
            reach = make("sqrt", sign * discriminant)
            logarithm = make("log", make("abs", make("/", line - reach, line + reach)))
            angle = 2 * make("atan", make("/", line, reach))
            yield rest[0] * make("/", logarithm if sign > 0 else angle, reach)
        elif powers and any(isinstance(c, Expr) for c in bottom):
            raise UndecidedError(f"no method here splits {below} into factors")
        else:
            yield from (c * self._unsplit(x**k if k else 1, below) for k, c in powers.items())

    def _unsplit(self, top: Term, bottom: Term) -> Term:
        """An `integral`, from a start that depends only on the poles round the interval."""
        x = self.x
        poles: list[Real | None] = [None, *real_roots(Ring([x]).polynomial(bottom)), None]
        passed = sum(self.sign(x - real_term(pole)) > 0 for pole in poles if pole is not None)
        return integral_of(
            make("/", top, bottom), x, rational_between(*poles[passed : passed + 2]), x
        )

    def _by_substitution(self, term: Term, depth: int) -> Term | None:
        """With a root or the exponential of a linear function as the new variable."""
        x, form = self.x, Normal(term)
        for atom in filter(self._moves, form.atoms):
            if atom.op not in ("sqrt", "radical", "exp"):
                continue
            if x.name not in free_names(rate := normal(slope(atom.args[0], x.name))):
                radical = form.radicals.get(form.atoms.index(atom))
                inner = x ** radical[0] if radical else make("log", x)
                old = make("/", inner - substitute(atom.args[0], {x.name: 0}), rate)
                # The logarithm tells the normal form that the new variable is positive.
                changed = substitute(term, {x.name: old}) * slope(old, x.name) + 0 * make("log", x)
                return substitute(self.primitive(changed, depth + 1), {x.name: atom})
        return None
