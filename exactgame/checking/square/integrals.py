"""Definite integrals of piecewise rational functions, as terms in the other names.

The interval is cut wherever a comparison changes sign. If the order of the cuts depends on the
other names, each possible order becomes one branch of the result.
"""

from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from exactgame.checking.reals import counterexample
from exactgame.checking.square.piecewise import Place, piecewise_atoms
from exactgame.checking.square.primitives import coefficients, primitive
from exactgame.errors import UndecidedError
from exactgame.exact.algebraic import real_roots, real_term
from exactgame.exact.polynomials import Poly, RationalFunction, Ring, factors
from exactgame.exact.terms import Expr, Term, all_of, make, negation, substitute, symbol

MAX_CUTS = 40
"""The most cuts and branches on the way to any one formula."""


class _Branch(Exception):
    """The integral depends on whether the condition in `args[0]` holds."""


class _Cut(Exception):
    """The formula changes at the point in `args[0]`, which lies inside the interval."""


@lru_cache(maxsize=1 << 12)
def _implies(region: Term, condition: Term) -> bool:
    return counterexample(region, condition) is None


@dataclass(frozen=True, slots=True)
class _Stretch:
    """The interval from `low` to `high` of the ring's first generator, throughout a region."""

    ring: Ring
    low: Term
    high: Term
    region: Term

    def decide(self, op: str, left: Term, right: Term = 0) -> bool:
        condition = make(op, left, right)
        if not isinstance(condition, Expr):
            return bool(condition)
        if _implies(self.region, condition):
            return True
        if _implies(self.region, negation(condition)):
            return False
        raise _Branch(condition)

    def sign(self, function: RationalFunction) -> int:
        """The function's sign on the interval, apart from finitely many points."""
        constant, powers = factors(function.numerator * function.denominator)
        sign = (constant > 0) - (constant < 0)
        for base, power in powers:
            sign *= self._factor_sign(base) ** power
        return sign

    def _factor_sign(self, base: Poly) -> int:
        """The leading coefficient's sign, turned once by each simple root to the right."""
        parts = coefficients(base)
        while parts and self.decide("==", self.ring.term(parts[-1])):
            parts.pop()
        if not parts:
            return 0
        sign = 1 if self.decide(">", self.ring.term(parts[-1])) else -1
        for root in self._roots(parts):
            if not self.decide("<=", root, self.low):
                if not self.decide(">=", root, self.high):
                    raise _Cut(root)
                sign = -sign
        return sign

    def _roots(self, parts: list[Poly]) -> list[Term]:
        if len(parts) <= 2:
            return [self.ring.term(RationalFunction.of(-parts[0], lead)) for lead in parts[1:]]
        if all(part.is_constant() for part in parts):
            whole = sum(part * self.ring.generators[0] ** k for k, part in enumerate(parts))
            odd = [base for base, power in factors(whole)[1] if power % 2]
            return [real_term(root) for base in odd for root in real_roots(base)]
        if len(parts) > 3:
            raise UndecidedError(
                "the payoff changes its formula on a curve of degree 3 or more in "
                f"{self.ring.atoms[0]}, and no method here integrates across one"
            )
        c, b, a = parts
        discriminant = self.ring.term(b * b - 4 * a * c)
        if self.decide("<=", discriminant):
            return []
        tops = (self.ring.term(-b) + side * make("sqrt", discriminant) for side in (-1, 1))
        return [make("/", top, self.ring.term(2 * a)) for top in tops]

    def integral(self, term: Term, cuts: int = 0) -> Term:
        if cuts > MAX_CUTS:
            raise UndecidedError(f"an integral has more than {MAX_CUTS} cases, which is the limit")
        ring, low, high, region = self.ring, self.low, self.high, self.region
        try:
            if self.decide(">=", low, high):
                return 0
            formula = Place(ring, self.sign, {}).value(term)
        except _Branch as branch:
            cases = (branch.args[0], negation(branch.args[0]))
            both = (_Stretch(ring, low, high, all_of(region, case)) for case in cases)
            return make("if", cases[0], *(each.integral(term, cuts + 1) for each in both))
        except _Cut as cut:
            both = (_Stretch(ring, a, b, region) for a, b in pairwise([low, cut.args[0], high]))
            return make("+", *(each.integral(term, cuts + 1) for each in both))
        return self._smooth_integral(formula)

    def _smooth_integral(self, formula: RationalFunction) -> Term:
        """The integral is continuous in the other names, so common factors may be cancelled."""
        x = self.ring.atoms[0]
        within = all_of(self.region, make("<=", self.low, x), make("<=", x, self.high))
        if not _implies(within, make("!=", self.ring.term(formula.denominator), 0)):
            raise UndecidedError("an integrand may be unbounded, and no method here integrates it")

        def between(op: str, function: RationalFunction) -> Term:
            ends = [
                substitute(self.ring.term(function), {x.name: e}) for e in (self.high, self.low)
            ]
            whole = ends[0] - ends[1] if op == "-" else make("/", *ends)
            ring = Ring.of(whole)
            return ring.term(ring.quotient(whole))

        rational, logarithms = primitive(formula, self.ring)
        logs = (Expr("log", (self.ring.term(c), between("/", u))) for c, u in logarithms)
        return make("+", between("-", rational), *logs)


def integral(term: Term, name: str, low: Term, high: Term, region: Term) -> Term:
    """The integral of the term over the name from low to high, at each point of the region.

    The ends must be in order, and the term must have a value between them. The result is linear
    in parts `log(c, u)`, which stand for c·ln u with u > 0, and which `bracket` replaces.
    """
    x = symbol(name)
    others = [leaf for leaf in piecewise_atoms(term) if leaf != x]
    for leaf in others:
        if name in leaf.names:
            raise UndecidedError(f"no method here integrates {leaf}, which is not rational")
    return _Stretch(Ring([x, *others]), low, high, region).integral(term)


def bracket(term: Term, side: int, order: int) -> Term:
    """A lower (side -1) or upper (side 1) bound on an integral, without logarithms.

    With z = (u - 1)/(u + 1), ln u = 2(z + z³/3 + z⁵/5 + ...). After n terms, what is left is at
    most 2|z|^(2n + 1)/((2n + 1)(1 - z²)) in size, by comparison with a geometric series.
    """
    if not isinstance(term, Expr) or term.op not in ("+", "if", "log"):
        return term
    if term.op != "log":
        return make(term.op, *(bracket(arg, side, order) for arg in term.args))
    c, u = term.args
    z = make("/", u - 1, u + 1)
    powers = [
        make("/", make("*", 2, c, make("**", z, 2 * k + 1)), 2 * k + 1) for k in range(order + 1)
    ]
    rest = make("/", powers.pop(), 1 - z * z)
    return make("+", *powers, side * make("abs", rest))
