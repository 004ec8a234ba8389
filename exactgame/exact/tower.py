"""Rational functions over a number field Q(θ), in atoms of which some are radicals of the others.

Each step keeps a function's value, and keeps its denominator from vanishing. The atoms may have
further relations, so a function that is not zero here may still be zero as a number.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from functools import lru_cache
from typing import Any

from flint import fmpq_mpoly_ctx, fmpq_poly

from exactgame.errors import UndecidedError, UndefinedError
from exactgame.exact.algebraic import Real, Root, nth_root, quotient_at, real_term, univariate
from exactgame.exact.arithmetic import rational_root
from exactgame.exact.numbers import to_fmpq, to_rational
from exactgame.exact.polynomials import Ring, factors
from exactgame.exact.quotients import Poly, RationalFunction
from exactgame.exact.relations import MAX_DEGREE, in_field
from exactgame.exact.terms import Expr, Term, make
from exactgame.running import tick

MAX_ATOMS = 31
_CONTEXT: Any = fmpq_mpoly_ctx.get(("t", MAX_ATOMS + 1), "lex")
THETA, *_GENERATORS = reversed(_CONTEXT.gens())
"""A later atom ranks above an earlier one, so that a relation's own atom leads it."""
ONE = THETA**0
_PAIR = Ring("xy").generators


class StartOver(Exception):
    """The tower has been widened, so that what was read must be read again."""


def lifted(polynomial: Poly) -> RationalFunction:
    return RationalFunction(polynomial, ONE)


def rational(number: Any) -> RationalFunction:
    return lifted(ONE * to_fmpq(number))


def is_number(polynomial: Poly) -> bool:
    """Whether it lies in Q(θ)."""
    return not degrees(polynomial)


def grouped(polynomial: Poly, keep: Callable[[int], bool]) -> Iterator[tuple[Poly, Poly]]:
    """The monomials in the atoms that are kept, the leading one first, and their coefficients."""
    groups = [(ONE, polynomial)] if polynomial else []
    for generator in (_GENERATORS[k] for k in reversed(degrees(polynomial)) if keep(k)):
        finer = []
        for monomial, rest in groups:
            own, power = [], monomial
            while rest:
                rest, part = divmod(rest, generator)
                own += [(power, part)] if part else []
                power = power * generator
            finer += reversed(own)
        groups = finer
    return iter(groups)


def degrees(polynomial: Poly) -> dict[int, int]:
    """The positive degrees, by the atoms' positions."""
    return (
        {k: int(d) for k, d in enumerate(polynomial.degrees()[-2::-1]) if d} if polynomial else {}
    )


@lru_cache(maxsize=1 << 10)
def _spelled(number: Real) -> Term:
    """As `real_term`, but with radicals for a root of a rational, and for ±√p ± √q."""
    if not isinstance(number, Root) or len(listed := number.coefficients) == 3:
        return real_term(number)
    sign, last = 1 if number > 0 else -1, Fraction(listed[0], listed[-1])
    if not any(listed[1:-1]):
        return sign * make("**", to_rational(abs(last)), Fraction(1, len(listed) - 1))
    if (
        len(listed) == 5
        and not any(listed[1::2])
        and last > 0
        and (product := rational_root(last, 2))
    ):
        squares = ((2 * side * product - Fraction(listed[2], listed[4])) / 4 for side in (1, -1))
        larger, smaller = (real_term(nth_root(square, 2)) for square in squares)
        return make("+", sign * larger, (-1) ** number.index * smaller)
    return real_term(number)


@lru_cache(maxsize=1 << 12)
def _value(coefficients: tuple[Any, ...], theta: Real) -> Real:
    polynomial = sum(c * _PAIR[0] ** k for k, c in enumerate(coefficients))
    return quotient_at(polynomial, _PAIR[0] ** 0, (theta, 0))


@lru_cache(maxsize=1 << 8)
def _joined(number: Root, theta: Root) -> Root:
    """A primitive element of the field of both."""
    for k in range(4):
        wider = quotient_at(_PAIR[0] + k * _PAIR[1], _PAIR[0] ** 0, (number, theta))
        if isinstance(wider, Root) and in_field(theta, wider) and in_field(number, wider):
            return wider
    raise UndecidedError(f"a formula's roots have a degree above {MAX_DEGREE}, taken together")


class Tower:
    def __init__(self) -> None:
        self.theta: Real = 0
        self.clear()

    def clear(self) -> None:
        self.atoms: list[Expr] = []
        self.radicals: dict[int, tuple[int, Poly]] = {}
        """For an atom's position, n and p such that its n-th power is p."""
        listed = self.theta.coefficients if isinstance(self.theta, Root) else (0, 1)
        self._minimal = sum(c * THETA**k for k, c in enumerate(listed))

    def atom(self, term: Expr) -> Poly:
        if term not in self.atoms:
            if len(self.atoms) == MAX_ATOMS:
                raise UndecidedError(f"a formula has more than {MAX_ATOMS} unrelated parts")
            self.atoms.append(term)
        return _GENERATORS[self.atoms.index(term)]

    def number(self, number: Real) -> RationalFunction:
        """The number in terms of θ, which is first replaced if it does not reach that far."""
        if not isinstance(number, Root):
            return rational(number)
        if not isinstance(self.theta, Root):
            self.theta = number
            raise StartOver
        if (listed := in_field(number, self.theta)) is not None:
            return lifted(sum(to_fmpq(c) * THETA**k for k, c in enumerate(listed)))
        self.theta = _joined(number, self.theta)
        raise StartOver

    def real(self, polynomial: Poly) -> Real:
        """The value of a polynomial in θ."""
        if polynomial.is_constant():
            return to_rational(polynomial.leading_coefficient()) if polynomial else 0
        return _value(tuple(univariate(polynomial).coeffs()), self.theta)

    def inverse(self, number: Poly) -> Poly:
        _, inverse, _ = univariate(number).xgcd(fmpq_poly(univariate(self._minimal)))
        return sum(c * THETA**k for k, c in enumerate(inverse.coeffs()))

    def remainder(self, polynomial: Poly) -> Poly:
        for k, (n, power) in sorted(self.radicals.items(), reverse=True):
            polynomial %= _GENERATORS[k] ** n - power
        return polynomial % self._minimal

    def norm(self, polynomial: Poly) -> Poly:
        """A polynomial without radicals and θ, which is 0 wherever this one is."""
        for k, (n, power) in sorted(self.radicals.items(), reverse=True):
            if k in degrees(polynomial):
                tick()
                polynomial = polynomial.resultant(_GENERATORS[k] ** n - power, MAX_ATOMS - 1 - k)
        has_theta = polynomial.degrees()[-1] > 0
        return polynomial.resultant(self._minimal, MAX_ATOMS) if has_theta else polynomial

    def _monic(self, polynomial: Poly) -> Poly:
        """The number by which to multiply it, for its leading coefficient to be rational."""
        if polynomial.degrees()[-1] <= 0:
            return ONE
        return self.inverse(next(grouped(polynomial, lambda _: True))[1])

    def reduced(self, function: RationalFunction) -> RationalFunction:
        """With low powers of the radicals, none of which is a factor of the denominator."""
        tick()
        if not self.radicals and not isinstance(self.theta, Root):
            return function
        top, bottom = self.remainder(function.numerator), self.remainder(function.denominator)
        if bottom.is_zero():
            raise UndefinedError("division by zero")
        for k, (n, _) in sorted(self.radicals.items(), reverse=True):
            if power := degrees(bottom.term_content()).get(k):
                more = _GENERATORS[k] ** (n - power)
                top, bottom = self.remainder(top * more), self.remainder(bottom * more)
        scale = self._monic(bottom)
        return RationalFunction.of(self.remainder(top * scale), self.remainder(bottom * scale))

    def factored(self, function: RationalFunction) -> tuple[Poly, list[tuple[Poly, int]]]:
        """A number of Q(θ), and factors with rational leading coefficients, with their powers."""
        number, found = ONE, []
        waiting = [(function.numerator, 1), (function.denominator, -1)]
        for polynomial, outer in waiting:
            scale, powers = factors(polynomial)
            for base, power in [(ONE * to_fmpq(scale), 1), *powers]:
                lead = base if is_number(base) else next(grouped(base, lambda _: True))[1]
                if not is_number(base) and lead.is_constant():
                    found.append((base, power * outer))
                    continue
                if not is_number(base):
                    waiting.append((self.remainder(base * self.inverse(lead)), power * outer))
                unit = lead if outer > 0 else self.inverse(lead)
                number = self.remainder(number * unit ** abs(power * outer))
        return number, found

    def expanded(self, polynomial: Poly, spelling: Mapping[Expr, Term] | None = None) -> Term:
        """The polynomial as a sum. `spelling` gives terms to stand for atoms."""
        parts = []
        for monomial, number in grouped(polynomial, lambda _: True):
            atoms = ((self.atoms[k], power) for k, power in degrees(monomial).items())
            powers = (make("**", (spelling or {}).get(atom, atom), power) for atom, power in atoms)
            parts.append((self.real(number), make("*", *powers)))
        lead = next((k for k, (number, _) in enumerate(parts) if number > 0), 0)
        parts[: lead + 1] = parts[lead : lead + 1] + parts[:lead]
        return make("+", *(make("*", _spelled(number), part) for number, part in parts))

    def term(self, function: RationalFunction) -> Term:
        """The function, factored. A radical is joined to the powers of what it is a root of."""
        if not function:
            return 0
        scale, listed = self.factored(function)
        powers: dict[Term, Fraction] = defaultdict(Fraction)
        for polynomial, power in listed:
            powers[self.expanded(polynomial)] += power
        for k, (n, base) in self.radicals.items():
            for sign in (1, -1) if self.atoms[k] in powers and self.atoms[k].op != "abs" else ():
                if (whole := powers.pop(self.expanded(sign * base), None)) is not None:
                    powers[self.expanded(base)] = whole + powers.pop(self.atoms[k]) / n
                    scale *= sign ** int(whole % 2)
                    break
        for polynomial, power in listed:
            turns = min(polynomial.coeffs()) < 0 and powers.get(self.expanded(polynomial)) == power
            if self.real(scale) < 0 and power % 2 and turns:
                powers[self.expanded(-polynomial)] = powers.pop(self.expanded(polynomial))
                scale = -scale
        above, below = (
            [make("**", base, to_rational(side * k)) for base, k in powers.items() if side * k > 0]
            for side in (1, -1)
        )
        if isinstance(number := self.real(scale), Root) or not below:
            return make("/", make("*", _spelled(number), *above), make("*", *below))
        return make("/", make("*", number.numerator, *above), make("*", number.denominator, *below))
