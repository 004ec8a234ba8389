"""Find a certificate that a goal follows from a condition: a tree of cases, by signs.

The goal is a function that asks a `Case` for the signs that Lean's checker will ask for. Where the
case settles a sign, it notes how Lean can derive it. Where it does not, the case is split on an
irreducible factor, and the goal is run again on each half.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache, partial, reduce
from itertools import product
from typing import NamedTuple, TypeAlias, TypeVar

from exactgame.exact.numbers import Rational
from exactgame.exact.polynomials import Ring, factors
from exactgame.exact.quotients import Poly, RationalFunction, key_of
from exactgame.exact.terms import COMPARISONS, Expr, Term, all_of
from exactgame.lean.positivstellensatz import Refuter, Sign
from exactgame.lean.syntax import LAPS, NotExportedError, Scope, alternating, unsayable
from exactgame.running import tick

MAX_CASES = 2_000

T = TypeVar("T")
Value: TypeAlias = RationalFunction
Bound: TypeAlias = Mapping[str, Value]
_NONE: Bound = {}
_Factors: TypeAlias = list[tuple[Poly, int]]


class UnprovedError(NotExportedError):
    """The goal is not reached in some case."""


class _SplitError(Exception):
    def __init__(self, polynomial: Poly) -> None:
        self.polynomial = polynomial


class _Known(NamedTuple):
    """A sign that Lean knows. `why` makes the case in which it is false, unless it is assumed."""

    value: Value
    strict: bool
    why: Callable[[], str] | None = None


def require(truth: bool, reason: str = "an inequality does not hold") -> None:
    if not truth:
        raise UnprovedError(reason)


class Case:
    """A part of the space of the variables, on which some polynomials have known signs."""

    def __init__(self, scope: Scope) -> None:
        self.scope, self.ring = scope, Ring(scope.reals or ("#",))
        self.refuter = Refuter(self.ring, scope)
        self._known: list[_Known] = []
        self._signs: dict[str, frozenset[int]] = {}

    def constant(self, value: Rational) -> Value:
        return self.ring.quotient(value)

    def total(self, values: Iterable[Value]) -> Value:
        return reduce(operator.add, values, self.constant(0))

    def dot(self, first: Iterable[Value], second: Iterable[Value]) -> Value:
        return self.total(a * b for a, b in zip(first, second, strict=False) if a and b)

    def values(self, terms: Iterable[Term]) -> list[Value]:
        return list(map(self.value, terms))

    def value(self, term: Term, bound: Bound = _NONE) -> Value:
        """The term's value, with each branch and the sign of each divisor settled."""
        if not isinstance(term, Expr):
            return self.constant(term)
        scope, op = self.scope, term.op
        if scope.is_whole(term):
            first, rise = scope.affine(term)
            return self.ring.quotient(first + rise * Expr("name", name=LAPS))
        if op == "name":
            return bound[term.name] if term.name in bound else self._named(term)
        if op == "if":
            return self.value(term.args[1 if self.holds(term.args[0], bound) else 2], bound)
        match term:
            case Expr("**", (base, int(exponent))):
                power = self.value(base, bound) ** abs(exponent)
                return power if exponent >= 0 else self.inverse(power)
            case Expr("**", (-1, exponent)):
                return self.value(alternating(exponent))
        if op not in _OPERATIONS:
            raise unsayable(term)
        return _OPERATIONS[op](self, [self.value(arg, bound) for arg in term.args])

    def _named(self, name: Expr) -> Value:
        return self.ring.quotient(self.scope.values.get(name.name, name))

    def inverse(self, value: Value) -> Value:
        if not (self.is_positive(value) or self.is_positive(-value)):
            raise UnprovedError("a formula divides by zero, to which Lean would give a value")
        return self.constant(1) / value

    def holds(self, condition: Term, bound: Bound = _NONE) -> bool:
        if not isinstance(condition, Expr):
            return bool(condition)
        op, args = condition.op, condition.args
        if op == "not":
            return not self.holds(args[0], bound)
        if op not in COMPARISONS:
            deciding = op == "or"
            tests = (partial(self._is, arg, bound, deciding) for arg in args)
            if self.first(tests):
                return deciding
            return all(self.holds(arg, bound) != deciding for arg in args) != deciding
        gap = self.value(args[0], bound) - self.value(args[1], bound)
        if op in ("==", "!="):
            return self.is_zero(gap) == (op == "==")
        return self.is_positive(gap if op[0] == ">" else -gap, strict=len(op) == 1)

    def _is(self, condition: Term, bound: Bound, truth: bool) -> bool:
        return self.holds(condition, bound) == truth

    def first(self, options: Iterable[Callable[[], T | None]]) -> T | None:
        """The first result that an option gives. The case is split only if none gives one."""
        stops: list[Exception] = []
        for option in options:
            size = len(self._known)
            try:
                if result := option():
                    return result
            except (_SplitError, UnprovedError) as stop:
                stops.append(stop)
            del self._known[size:]
        if stops:
            raise min(stops, key=lambda each: isinstance(each, UnprovedError))
        return None

    @contextmanager
    def unnoted(self) -> Iterator[None]:
        """For signs that guide the search, and that Lean will not ask for."""
        size = len(self._known)
        try:
            yield
        finally:
            del self._known[size:]

    def is_zero(self, value: Value) -> bool:
        return self.is_positive(value, strict=False) and self.is_positive(-value, strict=False)

    def is_as_good(self, player: int, payoff: Value, amount: Value) -> bool:
        return self.is_positive(amount - payoff if player else payoff - amount, strict=False)

    def is_distribution(self, size: int, weights: Sequence[Value]) -> bool:
        return (
            len(weights) == size
            and all(self.is_positive(weight, strict=False) for weight in weights)
            and self.is_zero(self.total(weights) - self.constant(1))
        )

    def worst(self, player: int, values: Sequence[Value]) -> int:
        """Which of the payoffs is worst for the player."""
        pick = 0
        with self.unnoted():
            for k in range(1, len(values)):
                gap = values[pick] - values[k] if player else values[k] - values[pick]
                options = (partial(self.is_positive, each, strict=False) for each in (gap, -gap))
                self.first(options)
                pick = pick if self.is_positive(gap, strict=False) else k
        return pick

    def is_positive(self, value: Value, strict: bool = True) -> bool:
        """Whether it is > 0, or else >= 0. Lean will know whichever is the answer."""
        if value.numerator.is_constant() and value.denominator.is_constant():
            return bool(value.numerator.leading_coefficient() > 0) if value else not strict
        tick()
        for answer, target, firm in ((True, value, strict), (False, -value, not strict)):
            if self._find(target, firm) is not None:
                return answer
        scale, powers = _factored(value)
        options = [{sign ** abs(power) for sign in self._possible(p)} for p, power in powers]
        signs = {math.prod(each) * (1 if scale > 0 else -1) for each in product(*options)}
        for answer, target, firm in ((True, value, strict), (False, -value, not strict)):
            if min(sign if answer else -sign for sign in signs) >= firm:
                self._derive(target, firm, powers)
                return answer
        rest = math.prod(min(each) for each in options if len(each) == 1) * scale
        base = max(powers, key=lambda pair: (len(self._possible(pair[0])) > 1, pair[1] % 2))[0]
        possible = self._possible(base)
        turned = (rest > 0) == strict if possible >= {-1, 1} else -1 not in possible
        raise _SplitError(-base if turned else base)

    def _possible(self, polynomial: Poly) -> frozenset[int]:
        """The signs that it takes in this case."""
        if (key := key_of(polynomial)) not in self._signs:
            self._signs[key] = self.refuter.signs(self._assumed, polynomial)
        return self._signs[key]

    @property
    def _assumed(self) -> list[Sign]:
        known = enumerate(self._known)
        return [Sign(each.value.numerator, each.strict, k) for k, each in known if not each.why]

    @property
    def region(self) -> Term:
        """The condition that marks out the case."""
        return all_of(*map(self.refuter.condition, self._assumed))

    def _find(self, value: Value, strict: bool) -> int | None:
        """The place of a known sign of which the value is a positive multiple."""
        lead = value.numerator.leading_coefficient()
        for k, each in enumerate(self._known):
            if each.strict >= strict and each.value.denominator == value.denominator:
                ratio = lead / each.value.numerator.leading_coefficient()
                if ratio > 0 and each.value.numerator * ratio == value.numerator:
                    return k
        return None

    def _establish(self, polynomial: Poly, strict: bool) -> int:
        """Note a sign of an irreducible polynomial, and give its place."""
        value = RationalFunction(polynomial, self.ring.one)
        if (place := self._find(value, strict)) is None:
            place = len(self._known)
            signs = [*self._assumed, Sign(-polynomial, not strict, place)]
            why = cache(partial(self.refuter.refutation, signs, place + 1))
            self._known.append(_Known(value, strict, why))
        return place

    def _signed(self, base: Poly, strict: bool) -> Poly:
        """The polynomial or its negative, whichever is positive, or else not negative."""
        possible = self._possible(base)
        if possible >= {-1, 1} or (strict and 0 in possible):
            raise _SplitError(base if possible >= {-1, 1} or -1 in possible else -base)
        return -base if -1 in possible else base

    def _derive(self, value: Value, strict: bool, powers: _Factors) -> None:
        """Note a sign that follows from those of the factors."""
        below = [(self._signed(p, True), -power) for p, power in powers if power < 0]
        above = [(p, power) for p, power in powers if power > 0]
        cleared = value.numerator * math.prod(p**power for p, power in below) / value.denominator
        divisors = [self._establish(p, True) for p, power in below for _ in range(power)]
        parts: list[int | str] = []
        if zero := next((p for p, _ in above if self._possible(p) == {0}), None):
            parts = [self._establish(zero, False), self._establish(-zero, False)]
            rest = self.refuter.formula(cleared / zero)
        else:
            for base, power in above:
                if strict or power % 2:
                    parts += [self._establish(self._signed(base, strict), strict)] * power
                else:
                    parts.append(f"(.square {self.refuter.formula(base ** (power // 2))})")
            leads = math.prod(p.leading_coefficient() ** power for p, power in above)
            rest = self.refuter.formula(self.ring.one * abs(cleared.leading_coefficient() / leads))
        if self._find(value, strict) is not None:
            return
        last = len(self._known)
        reasons = [part if isinstance(part, str) else f"(.known {last - part})" for part in parts]
        top = (
            f"(.zero {' '.join(reasons)} {rest})" if zero else _times(f"(.number {rest})", reasons)
        )
        denial = _times("(.known 0)", [f"(.known {last - place})" for place in divisors])
        self._known.append(_Known(value, strict, lambda: f"(.absurd (.add {denial} {top}))"))

    def formula(self, value: Value) -> str:
        """The value as data, which Lean can evaluate in this case."""
        for base, _ in factors(value.denominator)[1]:
            self._establish(self._signed(base, True), True)
        return self._formula(value)

    def _formula(self, value: Value) -> str:
        scale, powers = factors(value.denominator)
        text = self.refuter.formula(value.numerator / self.ring.constant(scale))
        for base, power in powers:
            text = "(.div " * power + text + f" {self.refuter.formula(base)})" * power
        return text

    def certificate(self, given: Term, goal: Callable[[Case], str]) -> str:
        """A `Cert` that the goal holds wherever `given` does. The goal returns Lean's hint."""
        left = [MAX_CASES]

        def explore() -> str:
            start = len(self._known)
            left[0] -= 1
            if left[0] < 0:
                raise NotExportedError(f"its certificate would have more than {MAX_CASES:,} cases")
            try:
                inside = self.holds(given)
                text = f"(.done {goal(self)})" if inside else ".outside"
            except _SplitError as split:
                text = halves(split.polynomial)
            for value, strict, why in reversed(self._known[start:]):
                assert why is not None
                cases = f"{text}\n  {why()}" if strict else f"{why()}\n  {text}"
                text = f"(.split {self._formula(-value if strict else value)} {cases})"
            del self._known[start:]
            return text

        def halves(polynomial: Poly) -> str:
            signs, texts = self._signs, []
            for side, strict in ((-polynomial, True), (polynomial, False)):
                self._signs = {key: each for key, each in signs.items() if len(each) == 1}
                self._known.append(_Known(RationalFunction(side, self.ring.one), strict))
                texts.append(explore())
                self._known.pop()
            self._signs = signs
            return f"(.split {self.refuter.formula(polynomial)} {texts[0]}\n  {texts[1]})"

        return explore()


def _factored(value: Value) -> tuple[Rational, _Factors]:
    (top, above), (bottom, below) = factors(value.numerator), factors(value.denominator)
    return top * bottom, above + [(base, -power) for base, power in below]


def _times(first: str, others: Iterable[str]) -> str:
    return reduce(lambda a, b: f"(.mul {a} {b})", others, first)


def _extreme(player: int, case: Case, values: list[Value]) -> Value:
    def pick(a: Value, b: Value) -> Value:
        return (a, b)[case.is_positive(b - a, strict=False) == player]

    return reduce(pick, values)


def _sign(case: Case, values: list[Value]) -> Value:
    return case.constant(1 if case.is_positive(values[0]) else -case.is_positive(-values[0]))


_OPERATIONS: Mapping[str, Callable[[Case, list[Value]], Value]] = {
    "+": Case.total,
    "*": lambda _, values: reduce(operator.mul, values),
    "/": lambda case, values: values[0] * case.inverse(values[1]),
    "abs": lambda case, values: (-values[0], values[0])[case.is_positive(values[0], strict=False)],
    "min": partial(_extreme, 0),
    "max": partial(_extreme, 1),
    "sign": _sign,
}
