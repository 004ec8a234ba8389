"""Guess a formula in n from exact small cases. A guess proves nothing.

A formula with u unknown coefficients is fitted to the last u cases, and is kept only if it then
predicts several earlier ones. Of those kept, the one that predicts the most cases wins.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from typing import Any

from flint import fmpq_mat, fmpq_poly

from exactgame.errors import UndefinedError
from exactgame.exact.numbers import Rational, to_fmpq, to_rational
from exactgame.exact.terms import Expr, Term, evaluate, make, symbol
from exactgame.running import tick

MAX_UNKNOWNS = 10

Points = Sequence[tuple[int, Rational]]
_Fit = Callable[[Points, Expr], Iterator[Term]]


@dataclass(frozen=True, slots=True)
class Guess:
    """From `start` on, every case that was given equals `formulas[n % period]`."""

    name: str
    formulas: tuple[Term, ...]
    start: int

    @property
    def period(self) -> int:
        return len(self.formulas)

    def cases(self) -> list[tuple[Term, Term]]:
        """Each formula, with its condition, such as `n >= 2 and n % 2 == 0`."""
        n = symbol(self.name)
        firsts = range(self.start, self.start + self.period)
        return [
            (self.formulas[first % self.period], progression(n, first, self.period))
            for first in firsts
        ]

    @property
    def term(self) -> Term:
        """One formula for every residue."""
        *others, result = self.formulas
        for residue, formula in reversed(list(enumerate(others))):
            condition = make("==", make("%", symbol(self.name), self.period), residue)
            result = make("if", condition, formula, result)
        return result


def progression(n: Expr, first: int, step: int) -> Term:
    """The condition that n is one of first, first + step, first + 2*step and so on."""
    residue = make("==", make("%", n, step), first % step) if step > 1 else True
    return make("and", make(">=", n, first), residue)


def guess_sequence(
    values: Mapping[int, Rational], name: str, max_period: int = 6, spare: int = 3
) -> Guess | None:
    """The best guess at a sequence, by residue class if need be; None if nothing fits.

    The keys are consecutive integers. In each class the formula predicts at least `spare` cases
    beyond those that it was fitted to, and the guess covers at least a third of all the cases.
    """
    points = sorted(values.items())
    best, most = None, 0
    for period in range(1, max_period + 1):
        if len(points) - period <= most:
            break
        fits = []
        for residue in range(period):
            fit = _best_fit([p for p in points if p[0] % period == residue], symbol(name), spare)
            if fit is None:
                break
            fits.append(fit)
        else:
            start = max(points[0][0], max(first for _, first, _ in fits) - period + 1)
            covered = points[-1][0] - start + 1
            predicted = covered - sum(unknowns for _, _, unknowns in fits)
            if predicted > most and 3 * covered >= len(points):
                best, most = Guess(name, tuple(fit[0] for fit in fits), start), predicted
    return best


def guess_formula(points: Points, name: str, spare: int = 3) -> tuple[Term, int] | None:
    """One formula for points (n, value) at evenly spaced, rising n, and the first n that it fits.

    It is a rational function, a sum of powers such as `n + 3/2 - 3/(2*3**n)`, a sum of a rational
    function such as `sum(1/k for k in 1..n)`, or the reciprocal of one of these.
    """
    fit = _best_fit(points, symbol(name), spare)
    return None if fit is None else fit[:2]


def _best_fit(points: Points, n: Expr, spare: int) -> tuple[Term, int, int] | None:
    """The formula that predicts the most points, the first n that it fits, and its unknowns."""
    best, most = None, spare - 1
    for unknowns in range(1, MAX_UNKNOWNS + 1):
        if len(points) - unknowns <= most:
            break
        tick()
        for formula in _candidates(points[-unknowns:], n):
            fitted = _fitted(formula, points, n)
            if fitted - unknowns > most:
                best, most = (formula, points[-fitted][0], unknowns), fitted - unknowns
    return best


def _candidates(points: Points, n: Expr) -> Iterator[Term]:
    yield from rational_functions(points, n)
    fits: tuple[_Fit, ...] = (_power_sums, _partial_sums)
    for fit in fits:
        yield from fit(points, n)
        if all(value for _, value in points):
            flipped = [(k, 1 / Fraction(value)) for k, value in points]
            yield from (make("/", 1, formula) for formula in fit(flipped, n) if formula != 0)


def _fitted(formula: Term, points: Points, n: Expr) -> int:
    """How many of the last points the formula gives."""
    for count, (k, value) in enumerate(reversed(points)):
        try:
            if evaluate(formula, {n.name: k}) != value:
                return count
        except UndefinedError:
            return count
    return len(points)


def _solve(rows: Sequence[Sequence[Rational]], sides: Sequence[Rational]) -> list[Any] | None:
    size = len(rows)
    matrix = fmpq_mat(size, size, [to_fmpq(entry) for row in rows for entry in row])
    try:
        return list(matrix.solve(fmpq_mat(size, 1, [to_fmpq(side) for side in sides])).entries())
    except ZeroDivisionError:
        return None


def interpolants(points: Points) -> Iterator[tuple[Any, Any]]:
    """Each p/q, as two `fmpq_poly`, with p = value * q at the points and that many unknowns."""
    for low in range(len(points)):
        high = len(points) - low
        rows = [
            [k**e for e in range(high)] + [-value * k**e for e in range(low)] for k, value in points
        ]
        solved = _solve(rows, [value * k**low for k, value in points])
        if solved is not None:
            yield fmpq_poly(solved[:high]), fmpq_poly([*solved[high:], 1])


def rational_functions(points: Points, n: Expr) -> Iterator[Term]:
    """The `interpolants`, as factored formulas."""
    for top, bottom in interpolants(points):
        (upper, above), (lower, below) = _factored(top, n), _factored(bottom, n)
        scale = Fraction(upper) / lower
        if below == 1:
            yield make("*", scale, above)
        else:
            yield make("/", make("*", scale.numerator, above), make("*", scale.denominator, below))


def _factored(polynomial: Any, n: Expr) -> tuple[Rational, Term]:
    content, factors = polynomial.numer().factor()
    powers = (make("**", _polynomial(factor.coeffs(), n), int(e)) for factor, e in factors)
    return Fraction(int(content), int(polynomial.denom())), make("*", *powers)


def _polynomial(coefficients: Sequence[Any], n: Expr) -> Term:
    parts = [make("*", to_rational(c), n**e if e else 1) for e, c in enumerate(coefficients)]
    return make("+", *reversed(parts))


def _power_sums(points: Points, n: Expr) -> Iterator[Term]:
    """The solution of a linear recurrence whose characteristic roots are rational.

    The root 1 may be given any multiplicity beforehand, which costs one unknown and not two.
    """
    if len(points) < 2:
        return
    first, step = points[0][0], points[1][0] - points[0][0]
    differences = [value for _, value in points]
    for ones in range(len(points) - 1):
        roots = _roots(differences) if len(differences) % 2 == 0 else []
        differences = [after - before for before, after in pairwise(differences)]
        if not roots or 1 in roots or -1 in roots or 0 in roots:
            continue
        roots = [1] * ones + roots
        shapes = [(root, roots[:k].count(root)) for k, root in enumerate(roots)][::-1]
        shapes.sort(key=lambda shape: shape[0] != 1)
        used = points[: len(shapes)]
        rows = [[k**e * Fraction(root) ** (k // step) for root, e in shapes] for k, _ in used]
        exponent = make("/", n - first % step, step)
        if solved := _solve(rows, [value for _, value in used]):
            terms = zip(map(to_rational, solved), shapes, strict=True)
            yield make("+", *(_power(c, n**e if e else 1, r, exponent) for c, (r, e) in terms))


def _power(scale: Rational, factor: Term, root: Rational, exponent: Term) -> Term:
    if root == 1 or scale == 0:
        return make("*", scale, factor)
    if root.numerator == 1:
        below = make("*", scale.denominator, make("**", root.denominator, exponent))
        return make("/", make("*", scale.numerator, factor), below)
    return make("*", scale, factor, make("**", root, exponent))


def _roots(values: Sequence[Rational]) -> list[Rational]:
    """The characteristic roots of the recurrence of order r through 2r values, if all rational."""
    order = len(values) // 2
    solved = _solve([values[k : k + order] for k in range(order)], values[order:])
    if solved is None:
        return []
    found = fmpq_poly([*(-c for c in solved), 1]).roots()
    roots = [to_rational(root) for root, times in found for _ in range(times)]
    return roots if len(roots) == order else []


def _partial_sums(points: Points, n: Expr) -> Iterator[Term]:
    """A constant, plus the sum from 1 to n of a rational function."""
    if len(points) < 3 or points[1][0] - points[0][0] != 1 or not 0 <= points[0][0] <= 1_000:
        return
    k = symbol("k" if n.name != "k" else "m")
    for body in rational_functions([(b[0], b[1] - a[1]) for a, b in pairwise(points)], k):
        if isinstance(body, Expr) and body.op == "/":
            series = make("sum", body, k, 1, n)
            try:
                yield make("+", series, points[0][1] - evaluate(series, {n.name: points[0][0]}))
            except UndefinedError:
                continue
