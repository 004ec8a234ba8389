"""Decide a condition in one name, by cutting the line until each comparison keeps its outcome.

A function's sign on an open interval is proved in one of four ways: its normal form is 0; a ball
encloses it; all its zeros are known, and none lies inside; or its derivative keeps a sign, and an
end gives the rest. The cuts themselves are tried one by one. An interval that stays open is halved,
and if that does not end, the condition is undecided.
"""

import math
from collections import deque
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import Any

from exactgame.checking.analysis.guarded import Guarded
from exactgame.errors import OutOfTimeError, UndecidedError, UndefinedError
from exactgame.exact.algebraic import real_roots, real_term
from exactgame.exact.balls import ball, sign_over
from exactgame.exact.branches import Truth
from exactgame.exact.calculus import derivative
from exactgame.exact.elementary import Normal, normal
from exactgame.exact.numbers import Rational, simplest_between, to_rational
from exactgame.exact.points import bounds_at, defined, holds_at, sign_of_constant
from exactgame.exact.quotients import RationalFunction
from exactgame.exact.terms import (
    COMPARISONS,
    Expr,
    Term,
    free_names,
    is_transcendental,
    make,
    substitute,
    subterms,
)
from exactgame.exact.tower import degrees, grouped
from exactgame.running import tick, unless_undecided

MAX_DERIVATIVES = 4
MAX_HALVINGS = 120
MAX_RADICALS = 4
"""The most radicals that are eliminated, to find a function's zeros."""
_LARGEST_DERIVED = 300
_NAMED_AFTER = 16
"""After so many halvings, a zero that has no formula is written as `root(f, low, high)`."""


class _Cut(Exception):
    """The interval must be cut at the point in `args[0]`, which lies inside it."""


class _Open(Exception):
    """A sign was not found."""


@dataclass(frozen=True)
class _Interval(Guarded):
    """An open interval. None stands for an infinite end."""

    name: str
    low: Term | None = None
    high: Term | None = None
    halvings: int = 0

    def truth(self, condition: Term) -> Truth:
        try:
            return super().truth(condition)
        except _Open:
            return condition

    def compare(self, op: str, left: Term, right: Term) -> bool:
        return COMPARISONS[op](self.sign(left - right), 0)

    def join(self, op: str, *parts: Any) -> Any:
        if op == "if":
            raise _Open
        return make(op, *parts)

    @cached_property
    def middle(self) -> Rational:
        """A simple rational well inside."""
        if self.low is None or self.high is None:
            if self.low is None and self.high is None:
                return 0
            side, end = (1, self.low) if self.high is None else (-1, self.high)
            near = round(bounds_at(end or 0, 1)[0])
            return near + side * (abs(near) + 2)
        width = Fraction(1, 2 ** (self.halvings + 8))
        while (high := bounds_at(self.high, width)[0]) - (
            low := bounds_at(self.low, width)[1]
        ) <= width:
            width **= 2
        return to_rational(simplest_between((2 * low + high) / 3, (low + 2 * high) / 3))

    def _by_balls(self, term: Term) -> int:
        bits = 64 + 64 * (self.halvings // 8)
        low, high = (None if end is None else ball(end, bits=bits) for end in (self.low, self.high))
        return 0 if low is None or high is None else sign_over(term, self.name, low, high, bits)

    def sign(self, term: Term, depth: int = 0) -> int:
        """Of a term that is smooth on the interval."""
        if not free_names(term):
            return sign_of_constant(term)
        if sign := self._by_balls(term):
            return sign
        try:
            term = normal(term)
            if any(part.op == "abs" for part in subterms(term)):
                term = normal(self.value(term))
            return self._by_factors(term, depth)
        except OutOfTimeError:
            raise
        except (UndecidedError, UndefinedError):
            raise _Open from None

    def _by_factors(self, term: Term, depth: int) -> int:
        if not isinstance(term, Expr) or not term.names:
            return sign_of_constant(term)
        match term.op, term.args:
            case "*" | "/", parts:
                return math.prod(self._by_factors(part, depth) for part in parts)
            case "**", (base, int(power)):
                return int(self._by_factors(base, depth) ** abs(power))
            case "exp", _:
                return 1
            case "sqrt" | "radical" | "atan", (inner, *_):
                return self.sign(inner, depth)
            case "log", (inner,):
                return self.sign(inner - 1, depth)
        if sign := self._by_balls(term):
            return sign
        if (zeros := _zeros(term, self.name)) is not None:
            for zero in filter(self.contains, zeros):
                raise _Cut(zero)
            return sign_of_constant(substitute(term, {self.name: self.middle}))
        if (inverted := _inverted(term)) is not None:
            return self.sign(inverted, depth)
        return self._by_slope(term, depth)

    def contains(self, point: Term) -> bool:
        above = self.low is None or (point != self.low and sign_of_constant(point - self.low) > 0)
        return above and (
            self.high is None or (point != self.high and sign_of_constant(point - self.high) < 0)
        )

    def _by_slope(self, term: Expr, depth: int) -> int:
        """The term is continuous up to each end at which it has a value."""
        if (
            depth == MAX_DERIVATIVES
            or sum(bool(part.names) for part in subterms(term, closed=False)) > _LARGEST_DERIVED
        ):
            raise _Open
        slope = self.sign(derivative(term, self.name), depth + 1)
        signs = []
        for side, end in ((1, self.low), (-1, self.high), (0, self.middle)):
            with unless_undecided():
                if end is not None and (side or not slope):
                    signs.append(sign_of_constant(substitute(term, {self.name: end})))
                    if not slope or side * slope * signs[-1] >= 0:
                        return side * slope or signs[-1]
        ends = [end for end in (self.low, self.high) if isinstance(end, Rational)]
        if len(signs) == len(ends) == 2 and not depth and self.halvings >= _NAMED_AFTER:
            bounds_at(zero := Expr("root", (term, *ends)), 1)
            raise _Cut(zero)
        raise _Open


@lru_cache(maxsize=1 << 10)
def _zeros(term: Expr, name: str) -> list[Term] | None:
    """Numbers that include all its zeros, if it is linear, or algebraic with a nonzero norm."""
    form = Normal(term)
    if is_transcendental(term):
        line = _as_line(term)
        return [line[2]] if line and line[1].op == "name" else None
    if len(form.radicals) > MAX_RADICALS:
        return None
    norm = form.norm(form.functions[0].numerator)
    if norm.is_zero() or degrees(norm).keys() - {0}:
        return None
    return list(map(real_term, real_roots(norm)))


@lru_cache(maxsize=1 << 10)
def _as_line(term: Expr) -> tuple[int, Expr, Term] | None:
    """The sign of a, and t and c, if the term is a·(t - c), and only the atom t varies."""
    form = Normal(term)
    function = form.functions[0]
    varying = {k for k, atom in enumerate(form.atoms) if atom.names}
    parts = {
        int(m.total_degree()): (m, c) for m, c in grouped(function.numerator, varying.__contains__)
    }
    used = varying & degrees(function.numerator).keys()
    if not function.denominator.is_one() or parts.keys() != {0, 1} or len(used) != 1:
        return None
    if not (sign := sign_of_constant(form.expanded(parts[1][1]))):
        return None
    level = form.reduced(RationalFunction.of(-parts[0][1], parts[1][1]))
    return sign, form.atoms[used.pop()], form.term(level)


def _inverted(term: Expr) -> Term | None:
    """A simpler term with the same sign, by the inverse of a rising function."""
    if (line := _as_line(term)) is None:
        return None
    sign, t, level = line
    if t.op == "log":
        return sign * (t.args[0] - make("exp", level))
    if t.op == "exp":
        return sign * (t.args[0] - make("log", level)) if sign_of_constant(level) > 0 else sign
    if t.op in ("sqrt", "radical") and sign_of_constant(level) > 0:
        return sign * (
            t.args[0] - make("**", level, 2 if t.op == "sqrt" else make("/", 1, t.args[1]))
        )
    return None


def point_on_line(condition: Term, steps: int) -> Term | None:
    """A number at which a condition in one name is true, or None if there is provably none."""
    (name,) = free_names(condition)
    waiting, is_open = deque([_Interval(name)]), False
    cuts: list[Term] = []
    # Two sides may well touch at a zero that the condition names.
    zeros = [
        p
        for p in dict.fromkeys(subterms(condition, closed=False))
        if p.op == "root" and len(p.args) == 3
    ]
    zeros = [zero for zero in zeros if defined(zero) is True]
    while waiting and (steps := steps - 1) >= 0:
        tick()
        interval = waiting.popleft()
        halvings = interval.halvings
        try:
            outcome = interval.truth(condition)
            if not isinstance(outcome, bool) and (
                zero := next(filter(interval.contains, zeros), None)
            ):
                zeros.remove(zero)
                raise _Cut(zero)
        except UndefinedError:
            continue
        except _Cut as raised:
            cuts.append(cut := raised.args[0])
        else:
            if outcome is False:
                continue
            cut, halvings = interval.middle, halvings + 1
            if outcome is True or holds_at(condition, {name: cut}):
                return cut
            if is_open := halvings > MAX_HALVINGS:
                break
        waiting += (
            _Interval(name, a, b, halvings) for a, b in ((interval.low, cut), (cut, interval.high))
        )
    reasons = ["a comparison with exp, log or atan is too close to be settled"] * bool(
        waiting or is_open
    )
    for cut in sorted(cuts, key=lambda cut: isinstance(cut, Expr)):
        with unless_undecided(reasons):
            if holds_at(condition, {name: cut}):
                return cut
    if reasons:
        raise UndecidedError(reasons[0])
    return None
