"""Cut the hands into cells, on each of which piecewise formulas are polynomials.

This is a cylindrical decomposition, found at one sample point of the parameters. A `Case` is a set
of parameter values round the sample. A `Cell` is an interval of one hand, over a case or over a
cell of the other hand. Each answers questions on signs by looking at the sample, and then shrinks
until the answer is right on all of it.

A cell shows that a polynomial is not negative on it by its values at the two ends, and by the same
argument for its derivative or the opposite of that, which makes it monotone. Those end values are
passed down, and become the conditions of the case. So the cuts are only proposals: wherever the
conditions hold, the cells lie in order from 0 to 1, and each sign is right for almost every hand.
"""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from functools import reduce
from itertools import islice, product
from operator import add, mul
from typing import Any, Generic, NamedTuple, TypeVar

from exactgame.checking.hands.amounts import Amount, at, coefficients, degree, has_hands, slope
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
from exactgame.exact.polynomials import Poly, Ring, is_arithmetic
from exactgame.exact.relations import coordinates
from exactgame.exact.terms import COMPARISONS, Expr, Point, Term, free_names, make, substitute
from exactgame.running import tick

MAX_CELLS = 5_000
MAX_DEGREE = 40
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
        if not isinstance(term, Expr) or not is_arithmetic(term):
            return self.case.leaf(term)
        first, *others = map(self.value, term.args)
        if term.op in ("+", "*"):
            return reduce(add if term.op == "+" else mul, others, first)
        if term.op == "/":
            return first / self._divisor(others[0], term)
        power = term.args[1]
        assert isinstance(power, int)
        return (first if power >= 0 else self._divisor(first, term)) ** power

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
        small = Ring([term for _, term, _ in used])
        images = [small.zero] * len(self.ring.atoms)
        for (k, _, _), generator in zip(used, small.generators, strict=True):
            images[k] = generator
        return sign_at(polynomial.compose(*images), [number for _, _, number in used])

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


class Cell(Signs):
    """An interval of one hand. Its sample lies just above its start."""

    def __init__(self, outer: Signs, hand: int, start: Amount) -> None:
        self.case, self.outer, self.hand, self.start = outer.case, outer, hand, start
        self._held: dict[Amount, None] = {}

    def value(self, term: Term) -> Amount:
        if free_names(term).isdisjoint(self.case.hands):
            return self.case.value(term)
        return super().value(term)

    def sign(self, amount: Amount) -> int:
        """That of the first derivative that does not vanish at the start."""
        while amount and not (sign := self.outer.sign(at(amount, self.hand, self.start))):
            amount = slope(amount, self.hand)
        return sign if amount else 0

    def hold(self, amount: Amount) -> None:
        if (power := degree(amount, self.hand)) > MAX_DEGREE:
            raise UndecidedError(f"a degree in a hand is past the limit of {MAX_DEGREE}")
        if not power:
            self.outer.hold(amount)
        elif amount not in self._held:
            self._held[amount] = None
            if power > 1:
                self.at_least(slope(amount, self.hand), self.case.zero)

    def nonzero(self, amount: Amount) -> None:
        parts = reversed(coefficients(amount, self.hand))
        self.outer.nonzero(next(part for part in parts if self.outer.sign(part)))

    def close(self) -> Amount:
        """Choose the end, and pass down what makes all that was held true up to there."""
        end = self.case.one
        for amount in sorted(self._held, key=lambda each: degree(each, self.hand)):
            if self.outer.sign(at(amount, self.hand, end)) < 0:
                end = self._root(amount, end)
        self.outer.hold(end - self.start)
        for amount, place in product(self._held, (self.start, end)):
            self.outer.hold(at(amount, self.hand, place))
        return end

    def _root(self, amount: Amount, end: Amount) -> Amount:
        """Where an amount that falls all the way from the start to this end passes zero."""

        def near(place: Amount) -> bool:
            return self.outer.sign(place - self.start) > 0 > self.outer.sign(place - end)

        for base, _ in amount.numerator.factor()[1]:
            first = self.sign(factor := Amount(base, self.case.ring.one))
            if first * self.outer.sign(at(factor, self.hand, end)) < 0:
                return self.case.root(base, self.hand, first > 0, near)
        raise UndecidedError("the hands could not be cut into intervals")


class Span(NamedTuple, Generic[T]):
    start: Amount
    end: Amount
    result: T


def spans(outer: Signs, hand: int, work: Callable[[Cell], T]) -> list[Span[T]]:
    """Intervals from 0 to 1, each with the result of the work on all of it."""
    found: list[Span[T]] = []
    start = outer.case.zero
    for _ in range(MAX_CELLS):
        tick()
        result = work(cell := Cell(outer, hand, start))
        end = cell.close()
        if found and found[-1].result == result:
            start = found.pop().start
        found.append(Span(start, end, result))
        if (start := end) == outer.case.one:
            return found
    raise UndecidedError(f"the hands fall into more than {MAX_CELLS:,} intervals")
