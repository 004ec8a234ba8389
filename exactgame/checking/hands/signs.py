"""Work terms out by the signs that hold round a sample point of the parameters.

Each question on a sign is answered at the sample, and the answer is kept as a condition. So
whatever is worked out is right wherever all the conditions hold.
"""

from __future__ import annotations

from abc import abstractmethod
from bisect import bisect_left
from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from functools import reduce
from itertools import islice
from operator import add, mul
from typing import Any, TypeVar

from flint import fmpq_mpoly_ctx

from exactgame.checking.hands.amounts import Amount, at, coefficients, has_hands
from exactgame.errors import InputError, UndecidedError, UndefinedError
from exactgame.exact.algebraic import (
    MAX_ROOT_DEGREE,
    Real,
    Root,
    enclosure,
    quotient_at,
    real_roots,
    real_term,
    sign_at,
)
from exactgame.exact.branches import Resolver
from exactgame.exact.numbers import to_fmpq
from exactgame.exact.points import complement, defined, holds_at, real_at
from exactgame.exact.polynomials import Ring, is_arithmetic
from exactgame.exact.quotients import Poly
from exactgame.exact.relations import coordinates
from exactgame.exact.terms import COMPARISONS, Expr, Point, Term, make, substitute

MAX_FLOOR = 5_000
MAX_QUANTITIES = 800
MAX_FIELDS = 4

T = TypeVar("T")


class Signs(Resolver[Amount]):
    """A set of hands and parameter values, on which terms are worked out."""

    case: Case

    @abstractmethod
    def sign(self, amount: Amount) -> int:
        """The sign at the sample. It promises nothing."""

    @abstractmethod
    def hold(self, amount: Amount) -> None:
        """Keep to where the amount is not negative, as it is at the sample."""

    @abstractmethod
    def nonzero(self, amount: Amount) -> None:
        """Keep to where the amount is almost nowhere zero, as it is at the sample."""

    def at_least(self, left: Amount, right: Amount) -> bool:
        above = self.sign(difference := left - right) >= 0
        self.hold(difference if above else -difference)
        return above

    def compare(self, op: str, left: Amount, right: Amount) -> bool:
        sign = self.sign(difference := left - right)
        if sign >= 0:
            self.hold(difference)
        if sign <= 0:
            self.hold(-difference)
        if sign:
            self.nonzero(difference)
        return COMPARISONS[op](sign, 0)

    def join(self, op: str, *parts: Any) -> Any:
        return reduce(mul, parts)

    def operate(self, term: Term) -> Amount:
        if not isinstance(term, Expr) or not (is_arithmetic(term) or term.op in ("//", "%")):
            return self.case.leaf(term)
        if term.op in ("//", "%") and term.names.isdisjoint(self.case.hands):
            return self.case.leaf(term)
        first, *others = map(self.value, term.args)
        if term.op in ("+", "*"):
            return reduce(add if term.op == "+" else mul, others, first)
        if term.op == "/":
            return first / self._divisor(others[0], term)
        if term.op in ("//", "%"):
            whole = self._floor(first / self._divisor(others[0], term))
            return whole if term.op == "//" else first - whole * others[0]
        power = term.args[1]
        assert isinstance(power, int)
        return (first if power >= 0 else self._divisor(first, term)) ** power

    def _floor(self, amount: Amount) -> Amount:
        number = self.case.ring.quotient
        wholes = range(-MAX_FLOOR, MAX_FLOOR)
        k = wholes.start + bisect_left(
            wholes, True, key=lambda n: self.sign(amount - number(n + 1)) < 0
        )
        if not (self.at_least(amount, number(k)) and self.compare("<", amount, number(k + 1))):
            raise UndecidedError(f"a formula in a hand is rounded to more than {MAX_FLOOR:,}")
        return number(k)

    def _divisor(self, amount: Amount, term: Term) -> Amount:
        if has_hands(amount):
            raise UndecidedError(f"{term} is not piecewise polynomial in the hands")
        if self.case.compare("==", amount, self.case.zero):
            raise UndefinedError("division by zero")
        return amount


class _CrowdedError(Exception):
    """The ring has no generator left for a new quantity."""


class Case(Signs):
    """The parameter values at which all of `conditions` hold. The sample is one of them.

    Each parameter, and each other quantity such as `sqrt(2)`, is a generator of the ring.
    """

    def __init__(self, hands: tuple[str, str], sample: Point, room: int) -> None:
        self.case, self.hands, self.sample = self, hands, sample
        self.ring = Ring([*hands, *(f"#{k}" for k in range(room))])
        self.zero, self.one = self.ring.quotient(0), self.ring.quotient(1)
        self.conditions: dict[Term, None] = {}
        self._quantities: dict[Expr, Real] = {}
        self._values: dict[Term, Amount] = {}
        self._asked: set[tuple[Amount, str]] = set()

    def value(self, term: Term) -> Amount:
        if term not in self._values:
            self._values[term] = super().value(term)
        return self._values[term]

    def leaf(self, term: Term) -> Amount:
        if not isinstance(term, Expr) or (term.op == "name" and term.name in self.hands):
            return self.ring.quotient(term)
        if not term.names.isdisjoint(self.hands):
            raise UndecidedError(f"{term} is not piecewise polynomial in the hands")
        if not holds_at(needs := defined(term), self.sample):
            self.conditions[complement(needs)] = None
            raise UndefinedError(f"{term} has no value")
        self.conditions[needs] = None
        try:
            number = real_at(term, self.sample)
        except InputError as error:
            raise UndecidedError(str(error)) from None
        if not term.names and (known := self._known(number)) is not None:
            return known
        if (k := len(self._quantities) + 2) == len(self.ring.atoms):
            raise _CrowdedError
        self._quantities[term] = number
        return Amount(self.ring.generators[k], self.ring.one)

    def _known(self, number: Real) -> Amount | None:
        """A constant as a polynomial in an earlier one, which keeps tests for zero quick."""
        if not isinstance(number, Root):
            return self.ring.quotient(number)
        earlier = zip(self.ring.generators[2:], self._quantities.items(), strict=False)
        for generator, (term, base) in islice(earlier, MAX_FIELDS):
            if not term.names and isinstance(base, Root) and (guess := coordinates(number, base)):
                line = Ring("x")
                formula = line.context.from_dict({(k,): to_fmpq(c) for k, c in enumerate(guess)})
                if quotient_at(formula, line.one, [base]) == number:
                    return Amount(formula.compose(generator), self.ring.one)
        return None

    def term(self, amount: Amount) -> Term:
        names = {f"#{k}": term for k, term in enumerate(self._quantities)}
        return substitute(self.ring.term(amount), names)

    def _used(self, polynomial: Poly) -> list[tuple[int, Expr, Real]]:
        powers, known = polynomial.degrees(), enumerate(self._quantities.items(), 2)
        return [(k, term, number) for k, (term, number) in known if powers[k] > 0]

    def _varies(self, polynomial: Poly) -> bool:
        return any(term.names for _, term, _ in self._used(polynomial))

    def _sign(self, polynomial: Poly) -> int:
        if polynomial.is_constant():
            return 0 if polynomial.is_zero() else 1 if polynomial.leading_coefficient() > 0 else -1
        used = self._used(polynomial)
        terms = {tuple(powers[k] for k, _, _ in used): c for powers, c in polynomial.terms()}
        small = fmpq_mpoly_ctx.get(("x", len(used)), "deglex").from_dict(terms)
        return sign_at(small, [number for _, _, number in used])

    def sign(self, amount: Amount) -> int:
        if has_hands(amount) or not (below := self._sign(amount.denominator)):
            raise UndecidedError("a threshold has no value")
        return below * self._sign(amount.numerator)

    def hold(self, amount: Amount) -> None:
        self._require(amount, ">=")

    def nonzero(self, amount: Amount) -> None:
        self._require(amount, "!=")

    def _require(self, amount: Amount, op: str) -> None:
        if not COMPARISONS[op](self.sign(amount), 0):
            raise UndecidedError("the hands could not be cut into intervals")
        varies = self._varies(amount.numerator) or self._varies(amount.denominator)
        if varies and (amount, op) not in self._asked:
            self._asked.add((amount, op))
            self.conditions[make(op, self.term(amount), 0)] = None

    def root(
        self, polynomial: Poly, hand: int, falls: bool, near: Callable[[Amount], bool]
    ) -> Amount:
        """Propose the root at which an irreducible polynomial in the hand falls, or else rises.

        `near` tells whether a number lies in the interval in which there is just one root.
        """
        whole = Amount(polynomial, self.ring.one)
        parts = coefficients(whole, hand)
        while not has_hands(parts[-1]) and not self.sign(parts[-1]):
            parts.pop()
        if any(map(has_hands, parts[len(parts) == 2 :])):
            raise UndecidedError(
                f"the payoff changes along the curve {self.term(whole)} = 0, and there is no "
                f"polynomial that gives {self.hands[hand]} along it"
            )
        self.nonzero(parts[-1])
        if len(parts) == 2:
            return -parts[0] / parts[1]
        if not self._varies(polynomial):
            for number in real_roots(self._norm(polynomial)):
                ends = [self.ring.quotient(end) for end in _around(number)]
                signs = {self.sign(at(whole, hand, end)) for end in ends}
                if signs == {-1, 1} and any(map(near, ends)):
                    return self.value(real_term(number))
        elif len(parts) == 3:
            c, b, a = parts
            surd = self.value(make("sqrt", self.term(b * b - self.ring.quotient(4) * a * c)))
            return ((-surd if falls else surd) - b) / (a + a)
        raise UndecidedError(
            f"a threshold is a root of {self.term(whole)}, which no formula here can write"
        )

    def _norm(self, polynomial: Poly) -> Poly:
        """A multiple of the polynomial that has rational coefficients."""
        for k, _, number in self._used(polynomial):
            minimal = (
                number.coefficients
                if isinstance(number, Root)
                else (-number.numerator, number.denominator)
            )
            if polynomial.total_degree() * (len(minimal) - 1) > MAX_ROOT_DEGREE:
                raise UndecidedError("an algebraic number's degree is past the limit")
            generator = self.ring.generators[k]
            polynomial = polynomial.resultant(
                sum(c * generator**n for n, c in enumerate(minimal)), k
            )
        return polynomial


def _around(number: Real) -> tuple[Fraction, Fraction]:
    low, high = enclosure(number, width := Fraction(1, 2**100))
    return low - width, high + width


def at_sample(hands: tuple[str, str], sample: Point, work: Callable[[Case], T]) -> T:
    """Do some work in the case round the sample, with as large a ring as that takes."""
    room = len(sample)
    while room <= MAX_QUANTITIES:
        with suppress(_CrowdedError):
            return work(Case(hands, sample, room))
        room = 3 * room + 2
    raise UndecidedError("there are too many irrational thresholds")
