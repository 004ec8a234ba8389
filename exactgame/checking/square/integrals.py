"""Definite integrals of piecewise formulas, as terms in the other names.

The interval is cut wherever a comparison changes sign. If the order of the cuts depends on the
other names, each possible order becomes one branch of the result.

On each stretch an antiderivative is guessed. It is accepted if it has a value at both ends and
between them, which makes it continuous, and if its derivative is the integrand between them. Near
an end such a formula keeps one sign, so the integral converges absolutely even if it is improper.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise

from exactgame.checking.reals import counterexample
from exactgame.checking.square.primitives import Integrator, coefficients, ring_in
from exactgame.errors import UndecidedError, UndefinedError
from exactgame.exact.algebraic import real_roots, real_term
from exactgame.exact.branches import Resolver, is_leaf
from exactgame.exact.calculus import derivative
from exactgame.exact.elementary import Normal, normal
from exactgame.exact.points import defined, holds_at
from exactgame.exact.polynomials import Ring, atoms_of, factors
from exactgame.exact.quotients import Poly, RationalFunction
from exactgame.exact.terms import (
    COMPARISONS,
    Expr,
    Term,
    all_of,
    free_names,
    is_total,
    make,
    negation,
    substitute,
    subterms,
    symbol,
)
from exactgame.exact.tower import degrees, grouped

MAX_CUTS = 40
"""The most cuts and branches on the way to any one formula."""
_UNBOUNDED = "an integrand may be unbounded, and its integral was not shown to converge"


class _Branch(Exception):
    """The integral depends on whether the condition in `args[0]` holds."""


class _Cut(Exception):
    """The formula changes at the point in `args[0]`, which lies inside the interval."""


class _Pinned(Exception):
    """Throughout the region, a name equals a term. `args[0]` maps the one to the other."""


@lru_cache(maxsize=1 << 12)
def _implies(region: Term, condition: Term) -> bool:
    return counterexample(region, condition) is None


@dataclass(frozen=True)
class _Stretch(Resolver[Term]):
    """The interval from `low` to `high` of x, throughout a region."""

    x: Expr
    low: Term
    high: Term
    region: Term

    def operate(self, term: Term) -> Term:
        if not isinstance(term, Expr) or is_leaf(term):
            return term
        args = list(map(self.value, term.args))
        if term.op == "**" and isinstance(args[1], Expr) and self.x.name in term.names:
            if not self._within("<", make(">", args[0], 0)):
                raise UndecidedError(f"the base of {term} may not be positive")
            return make("exp", args[1] * make("log", args[0]))
        return make(term.op, *args)

    def compare(self, op: str, left: Term, right: Term) -> bool:
        """The outcome on the interval, apart from finitely many points."""
        ring = ring_in(self.x, left, right)
        function = ring.quotient(left - right)
        constant, powers = factors(function.numerator * function.denominator)
        sign = (constant > 0) - (constant < 0)
        for base, power in powers:
            sign *= self._factor_sign(ring, base) ** power
        return COMPARISONS[op](sign, 0)

    def decide(self, op: str, left: Term, right: Term = 0) -> bool:
        condition = make(op, left, right)
        if not free_names(condition):
            return holds_at(condition)
        if _implies(self.region, condition):
            return True
        if _implies(self.region, negation(condition)):
            return False
        raise _Branch(condition)

    def _within(self, op: str, condition: Term) -> bool:
        """Whether it holds between the ends, which are included if `op` is `<=`."""
        between = make(op, self.low, self.x), make(op, self.x, self.high)
        return _implies(all_of(self.region, *between), condition)

    def _factor_sign(self, ring: Ring, base: Poly) -> int:
        """The leading coefficient's sign, turned once by each simple root to the right."""
        whole = ring.expanded(base)
        curved = any(atom != self.x and self.x.name in atom.names for atom in atoms_of(whole))
        for sign, op in ((1, ">"), (-1, "<")) if curved or base.degrees()[0] > 1 else ():
            if self._within("<", make(op, whole, 0)):
                return sign
        if curved:
            raise UndecidedError(f"no method here integrates across the curve {whole} = 0")
        parts = coefficients(base)
        while parts and self.decide("==", ring.term(parts[-1])):
            parts.pop()
        if not parts:
            return 0
        sign = 1 if self.decide(">", ring.term(parts[-1])) else -1
        for root in self._roots(ring, parts):
            if not self.decide("<=", root, self.low):
                if not self.decide(">=", root, self.high):
                    raise _Cut(root)
                sign = -sign
        return sign

    def _roots(self, ring: Ring, parts: list[Poly]) -> list[Term]:
        if len(parts) <= 2:
            return [ring.term(RationalFunction.of(-parts[0], lead)) for lead in parts[1:]]
        if all(part.is_constant() for part in parts):
            whole = sum(part * ring.generators[0] ** k for k, part in enumerate(parts))
            odd = [base for base, power in factors(whole)[1] if power % 2]
            return [real_term(root) for base in odd for root in real_roots(base)]
        if len(parts) > 3:
            raise UndecidedError(
                "the payoff changes its formula on a curve of degree 3 or more in "
                f"{self.x}, and no method here integrates across one"
            )
        c, b, a = parts
        discriminant = ring.term(b * b - 4 * a * c)
        if self.decide("<=", discriminant):
            return []
        tops = (ring.term(-b) + side * make("sqrt", discriminant) for side in (-1, 1))
        return [make("/", top, ring.term(2 * a)) for top in tops]

    def integral(self, term: Term, cuts: int = 0) -> Term:
        if cuts > MAX_CUTS:
            raise UndecidedError(f"an integral has more than {MAX_CUTS} cases, which is the limit")
        x, low, high, region = self.x, self.low, self.high, self.region
        try:
            return 0 if self.decide(">=", low, high) else self._smooth_integral(self.value(term))
        except _Branch as branch:
            cases = (branch.args[0], negation(branch.args[0]))
            both = (_Stretch(x, low, high, all_of(region, case)) for case in cases)
            return make("if", cases[0], *(each.integral(term, cuts + 1) for each in both))
        except _Cut as cut:
            both = (_Stretch(x, a, b, region) for a, b in pairwise([low, cut.args[0], high]))
            return make("+", *(each.integral(term, cuts + 1) for each in both))
        except _Pinned as pinned:
            term, low, high, region = (
                substitute(t, pinned.args[0]) for t in (term, low, high, region)
            )
            return _Stretch(x, low, high, region).integral(term, cuts + 1)

    def _generic_sign(self, term: Term) -> int:
        """Where a term without x is 0, the integral needs another formula."""
        if self.x.name in free_names(term):
            return 1 if self.compare(">", term, 0) else -1
        if not self.decide("==", term):
            return 1 if self.decide(">", term) else -1
        for name in sorted(free_names(term)):
            ring = ring_in(symbol(name), term)
            for base, _ in factors(ring.quotient(term).numerator)[1]:
                if len(parts := coefficients(base)) == 2 and self.decide("==", ring.term(base)):
                    root = ring.term(RationalFunction.of(-parts[0], parts[1]))
                    if name not in free_names(root) and not self.decide("==", ring.term(parts[1])):
                        raise _Pinned({name: root})
        raise UndecidedError(f"no method here integrates where {term} = 0")

    def _smooth_integral(self, formula: Term) -> Term:
        x, formula = self.x, self.value(normal(formula))
        primitive = normal(Integrator(x, self._generic_sign).primitive(formula))
        if not is_total(primitive):
            for divisor in _fixed_factors(primitive, x):
                if self.decide("==", divisor):
                    self._generic_sign(divisor)
            primitive = normal(self.value(primitive))
        slope = derivative(primitive, x.name)
        if normal(slope - formula) != 0:
            raise UndecidedError(f"no method here integrates {formula} over {x}")
        ends = [_limit(primitive, x, end, self.region) for end in (self.high, self.low)]
        if not self._within("<", all_of(defined(primitive), defined(slope))):
            raise UndecidedError(_UNBOUNDED)
        return normal(ends[0] - ends[1])


def _fixed_factors(term: Term, x: Expr) -> Iterator[Term]:
    """The factors without x of what the term divides by, or takes a logarithm of."""
    for part in subterms(term, closed=False):
        if part.op in ("/", "log"):
            ring = Ring.of(part.args[-1])
            bases = (
                ring.expanded(p) for p, _ in factors(ring.quotient(part.args[-1]).numerator)[1]
            )
            yield from (base for base in bases if x.name not in free_names(base))


def _limit(function: Term, x: Expr, end: Term, region: Term) -> Term:
    """The function at an end, or its limit there by the rule that p^c·log p tends to 0 with p."""
    with suppress(UndefinedError):
        if _implies(region, defined(value := substitute(function, {x.name: end}))):
            return value
    form = Normal(function)
    top, bottom = form.functions[0].numerator, form.functions[0].denominator
    for k, atom in enumerate(form.atoms):
        if atom.op == "log" and k in degrees(top) and k not in degrees(bottom):
            parts = {int(m.total_degree()): c for m, c in grouped(top, k.__eq__)}
            plain = form.term(RationalFunction.of(parts.pop(0, 0 * top), bottom))
            small = make("**", atom.args[0], Fraction(1, 12))
            ratios = [
                normal(make("/", form.term(RationalFunction.of(c, bottom)), small))
                for c in parts.values()
            ]
            with suppress(UndefinedError):
                there = [substitute(each, {x.name: end}) for each in (atom.args[0], *ratios)]
                if _implies(region, all_of(make("==", there[0], 0), *map(defined, there))):
                    return _limit(plain, x, end, region)
    raise UndecidedError(_UNBOUNDED)


def integral(term: Term, name: str, low: Term, high: Term, region: Term) -> Term:
    """The integral of the term over the name from low to high, at each point of the region.

    The ends must be in order, and the term must have a value strictly between them.
    """
    for part in subterms(term):
        if part.op in ("//", "%", "sum") and name in part.names:
            raise UndecidedError(f"no method here integrates {part}")
    return _Stretch(symbol(name), low, high, region).integral(term)
