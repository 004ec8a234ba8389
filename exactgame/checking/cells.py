"""Formulas in one whole number n, cut into cells in which nothing branches on n alone.

A cell is a span of n. Within it, every comparison of n alone has one outcome, and so has every
`abs`, `min`, `max`, `sign`, `%` and `//`. The cells come in order of their first members, which
gives the least n at which a claim fails, however large that is.
"""

import heapq
import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from fractions import Fraction
from typing import Any, cast

from exactgame.checking.reals import counterexample
from exactgame.errors import UndecidedError, UndefinedError
from exactgame.exact.algebraic import floor, real_roots
from exactgame.exact.branches import Resolver, is_leaf
from exactgame.exact.numbers import Rational, to_fraction
from exactgame.exact.points import holds_at, real_at
from exactgame.exact.polynomials import Ring, is_rational_function
from exactgame.exact.quotients import Poly
from exactgame.exact.spans import Span
from exactgame.exact.terms import (
    COMPARISONS,
    UNDEFINED,
    Expr,
    Term,
    all_of,
    free_names,
    is_condition,
    make,
    restricted,
    substitute,
    symbol,
)
from exactgame.running import tick

MAX_CELLS = 2_000
MAX_PERIOD = 360
MAX_HALVINGS = 400


def first_failure(hypothesis: Term, claim: Term, name: str, span: Span) -> dict[str, Term] | None:
    """A point with the least n of the span where the hypothesis holds and the claim does not.

    Other names are real. A claim that has no value does not hold. None proves the claim.
    """
    best: Any = None
    for cell, (given, wanted) in cells((hypothesis, claim), name, span):
        earlier = cell if best is None else cell.between(cell.first, best[name] - 1)
        if earlier is None:
            break
        best = _failure_in(given, wanted, name, earlier) or best
        if best is not None and best[name] == cell.first:
            break
    if best is None:
        return None
    return dict.fromkeys(sorted(free_names(hypothesis, claim)), 0) | dict(best)


def _failure_in(given: Term, wanted: Term, name: str, cell: Span) -> dict[str, Term] | None:
    """Halve the cell, and drop each half in which the claim holds even for every real n."""
    if given is False or wanted is True:
        return None
    if not free_names(given, wanted):
        return {name: cell.first} if holds_at(given) and not holds_at(wanted) else None
    parts: list[Span | None] = [cell.between(cell.first + 1), Span(cell.first, cell.first)]
    if name not in free_names(given, wanted):
        parts[0] = None
    for _ in range(MAX_HALVINGS):
        if not parts:
            return None
        if (part := parts.pop()) is None:
            continue
        if part.is_single:
            one, other = (fixed(term, name, part.first) for term in (given, wanted))
            if (point := counterexample(one, other)) is not None:
                return point | {name: part.first}
        elif counterexample(all_of(hull(part, name), given), wanted) is not None:
            far = part.first + 2 * (abs(part.first) + part.step) if part.last is None else part.last
            middle = (part.first + far) // 2
            parts += [part.between(middle + 1), part.between(part.first, middle)]
    raise UndecidedError(f"no method here decides {wanted} for every whole {name}")


def hull(span: Span, name: str) -> Term:
    """The condition that a real n lies between the ends of the span."""
    return Span(span.first, span.last).condition(name)


def fixed(term: Term, name: str, n: int) -> Term:
    """The term at one n. Where it has no value, a condition is false."""
    try:
        return (restricted if is_condition(term) else substitute)(term, {name: n})
    except UndefinedError:
        return UNDEFINED


def cells(terms: Sequence[Term], name: str, span: Span) -> Iterator[tuple[Span, list[Term]]]:
    """Cells that make up the span, each with what the terms come to there."""
    period = math.lcm(*(_period(term, name) for term in terms))
    parts = span.classes(period if period <= MAX_PERIOD else 1)
    waiting = [(part.first, part) for part in parts]
    for _ in range(MAX_CELLS + 4 * len(parts)):
        if not waiting:
            return
        tick()
        first, part = heapq.heappop(waiting)
        cell = _Cell(name, part)
        with suppress(UndefinedError):
            frozen = [] if part.is_single else [cell.freeze(term) for term in terms]
        if cell.span.is_single:
            frozen = [fixed(term, name, first) for term in terms]
        yield cell.span, frozen
        if cell.span.last is not None and (rest := part.between(cell.span.last + 1)):
            heapq.heappush(waiting, (rest.first, rest))
    if waiting:
        raise UndecidedError(
            f"the formulas in {name} take no one form for large {name} that a method here handles; "
            f"they were followed as far as {name} = {waiting[0][0] - 1}"
        )


def _period(term: Term, name: str) -> int:
    """A modulus that is worth splitting by. Any would be sound."""
    if not isinstance(term, Expr) or name not in term.names:
        return 1
    inner = math.lcm(*(_period(arg, name) for arg in term.args))
    if term.op in ("%", "//") and not isinstance(term.args[1], Expr):
        own = inner * abs(term.args[1].numerator)
        return own if 0 < own <= MAX_PERIOD else inner
    if term.op == "**" and name in free_names(term.args[1]):
        return 2 * inner
    return inner


class _Cell(Resolver[Term]):
    """A span that shrinks from its far end, until all that it is asked has one answer in it."""

    def __init__(self, name: str, span: Span) -> None:
        self.name, self.span, self.start = name, span, {name: span.first}

    def end_at(self, last: int) -> None:
        self.span = self.span.between(self.span.first, max(last, self.span.first)) or self.span

    def freeze(self, term: Term) -> Term:
        """A term that equals this one throughout the cell, with its branches on n taken."""
        return cast("Term", self.truth(term)) if is_condition(term) else self.value(term)

    def value(self, term: Term) -> Term:
        with self._ending_if_undefined():
            return super().value(term) if self.name in free_names(term) else term

    @contextmanager
    def _ending_if_undefined(self) -> Iterator[None]:
        """That a term has no value is known of the first member alone."""
        try:
            yield
        except UndefinedError:
            self.end_at(self.span.first)
            raise

    def operate(self, term: Term) -> Term:
        if not isinstance(term, Expr) or is_leaf(term):
            return term
        if term.op in ("radical", "log", "integral"):
            raise UndecidedError(f"no method here reasons about {term} for all whole numbers")
        op, args = term.op, list(map(self.value, term.args))
        if op in ("/", "%", "//") and free_names(args[1]) == {self.name}:
            self.sign(args[1])
        result = make(op, *args)
        match op if free_names(*args) == {self.name} else "":
            case "%":
                return self._remainder(*args)
            case "//":
                return make("/", args[0] - self._remainder(*args), args[1])
            case "**" if not isinstance(args[0], Expr) and args[0] < 0:
                return make("**", -1, self._remainder(args[1], 2)) * make("**", -args[0], args[1])
            case "**" if isinstance(args[1], int) and args[1] < 0:
                self.sign(args[0])
        return result

    def compare(self, op: str, left: Term, right: Term) -> Term:
        """A tie at the first member, as in n >= 2, need not end the cell."""
        if free_names(left, right) != {self.name}:
            return make(op, left, right)
        with self._ending_if_undefined():
            whole, sign = self.span, self.sign(left - right)
            if sign == 0 and (rest := whole.between(whole.first + 1)):
                later = _Cell(self.name, rest)
                if COMPARISONS[op](later.sign(left - right), 0) == COMPARISONS[op](0, 0):
                    self.span = Span(whole.first, later.span.last, whole.step)
        return COMPARISONS[op](sign, 0)

    def _remainder(self, top: Term, bottom: Term) -> Term:
        ratio = make("/", top, bottom)
        whole = floor(real_at(ratio, self.start))
        if is_rational_function(ratio) and not isinstance(bottom, Expr):
            along = Ring([self.name]).quotient(self._along(ratio))
            rise = along.numerator - along.numerator(0)
            if along.denominator.is_one() and all(number.q == 1 for number in rise.coeffs()):
                return substitute(top, self.start) - whole * bottom
        self.sign(ratio - whole)
        self.sign(ratio - whole - 1)
        return top - whole * bottom

    def _along(self, term: Term) -> Term:
        """The term at the cell's k-th member, with the name now standing for k."""
        return substitute(term, {self.name: self.span.first + self.span.step * symbol(self.name)})

    def sign(self, term: Term) -> int:
        """The sign of a term in n alone at the first member. The cell ends before it changes."""
        value = real_at(term, self.start)
        ring = Ring.of(term, symbol(self.name))
        function = ring.quotient(term)
        for polynomial in (function.numerator, function.denominator):
            if (norm := self._norm(polynomial, ring)) is None:
                if not self._keeps_its_sign(polynomial, ring):
                    self.end_at(self.span.first)
            elif not norm.is_constant():
                for root in real_roots(norm):
                    if not root < self.span.first:
                        self.end_at(floor(root) - (floor(root) == root))
        return int(value > 0) - int(value < 0)

    def _norm(self, polynomial: Poly, ring: Ring) -> Poly | None:
        """A polynomial in n that is zero wherever this one, in n and its square roots, is."""
        for k, atom in enumerate(ring.atoms[1:], 1):
            if atom.op != "sqrt" or not is_rational_function(*atom.args):
                return None
            self.sign(atom.args[0])
            square = ring.quotient(atom.args[0])
            equation = square.denominator * ring.generators[k] ** 2 - square.numerator
            if (polynomial := polynomial.resultant(equation, k)).is_zero():
                return None
        return polynomial

    def _keeps_its_sign(self, polynomial: Poly, ring: Ring) -> bool:
        """For a sum of terms c·n^d·b^n: whether the last by (b, d) outweighs the others for ever.

        It does if it outweighs those of the other sign now, and none of them grows faster.
        """
        first, step = self.span.first, self.span.step
        growths = list(map(self._growth, ring.atoms[1:]))
        if first < 1 or None in growths:
            return False
        values: list[Any] = [substitute(atom, self.start) for atom in ring.atoms]
        if any(isinstance(value, Expr) for value in values):
            return False
        parts: dict[tuple[Any, int], Fraction] = defaultdict(Fraction)
        for powers, number in polynomial.terms():
            degree, *others = degrees = list(map(int, powers))
            growth = math.prod(map(pow, growths, others))  # type: ignore[arg-type]
            parts[growth, degree] += to_fraction(number) * math.prod(map(pow, values, degrees))
        if not any(parts.values()):
            return True
        (growth, degree), lead = max(part for part in parts.items() if part[1])
        against = {shape: value for shape, value in parts.items() if value * lead < 0}
        ratio = Fraction(first + step, first)
        slower = all(b * ratio ** max(d - degree, 0) <= growth for b, d in against)
        return slower and -sum(against.values()) / lead < 1

    def _growth(self, atom: Expr) -> Rational | None:
        """The positive factor by which a power such as 3**-n grows from member to member."""
        if atom.op != "**" or isinstance(atom.args[0], Expr) or atom.args[0] <= 0:
            return None
        exponent = self._along(atom.args[1])
        if not is_rational_function(exponent):
            return None
        along = Ring([self.name]).quotient(exponent)
        if not along.denominator.is_one() or along.numerator.total_degree() > 1:
            return None
        rise = to_fraction(along.numerator(1) - along.numerator(0))
        return Fraction(atom.args[0]) ** rise.numerator if rise.denominator == 1 else None
