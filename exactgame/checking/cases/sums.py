"""Sums in closed form: of polynomials times powers, and of rational functions with linear poles.

Any other sum whose terms have one sign is kept as an atom, of which only that sign is known.
"""

import math
from contextlib import suppress
from itertools import accumulate, chain, repeat

from flint import fmpz

from exactgame.checking.cases.algebra import constant_part, factored, fraction, normal
from exactgame.checking.cases.cases import Case, NeedsCut
from exactgame.errors import UndecidedError, UndefinedError
from exactgame.exact.numbers import to_rational
from exactgame.exact.polynomials import Ring, factors
from exactgame.exact.ranges import INFINITY
from exactgame.exact.terms import Expr, Term, evaluate, free_names, make, substitute, symbol
from exactgame.running import tick

MAX_DEGREE = 40
MAX_PEELED = 30
MAX_ADDED = 5_000


def power(case: Case, base: Term, exponent: Term) -> Term:
    """base**exponent, as a product of powers of atoms such as `2**n`, whose bases are positive."""
    base, exponent = normal(base), normal(exponent)
    if not isinstance(exponent, Expr):
        if exponent.denominator != 1 and not case.nonnegative(base):
            raise UndefinedError("the square root of a negative number")
        if exponent < 0 and case.sign(base) == 0:
            raise UndefinedError("division by zero")
        return make("**", base, exponent)
    sign = case.sign(base)
    if sign == 0 or normal(case.floor(exponent) - exponent) != 0:
        raise UndecidedError("a power's base may be zero, or its exponent may not be whole")
    result: Term = 1
    if sign == -1:
        result, base = 1 - 2 * (exponent - 2 * case.floor(exponent / 2)), normal(-base)
    ring = Ring.of(exponent)
    for degrees, times in ring.polynomial(exponent).terms():
        monomial = ring.expanded(ring.context.from_dict({degrees: 1}))
        for prime, count in _primes(base):
            result *= make("**", make("**", prime, monomial), count * int(times))
    return result


def _primes(base: Term) -> list[tuple[Term, int]]:
    """A positive number as a product of powers, so that `4**n` is known as the square of `2**n`."""
    if isinstance(base, Expr) or max(base.numerator, base.denominator) > 10**12:
        return [(base, 1)]
    sides = ((base.numerator, 1), (base.denominator, -1))
    return [(int(p), int(k) * sign) for side, sign in sides for p, k in fmpz(side).factor()]


def closed_sum(case: Case, summand: Term, index: Expr, first: Term, last: Term) -> Term:
    """The sum from `first` to `last`, where first <= last and each term has a value."""
    try:
        return _by_parts(case, summand, index, first, last)
    except UndecidedError:
        tick()
        return _as_atom(case, summand, index, first, last)


def infinite_sum(case: Case, summand: Term, index: Expr, first: Term) -> Term:
    """The sum from `first` on, where each term has a value. It must converge absolutely."""
    return _by_parts(case, summand, index, first, INFINITY)


def _as_atom(case: Case, summand: Term, index: Expr, first: Term, last: Term) -> Term:
    """A constant times a sum of positive terms, which is left as it stands."""
    if not free_names(first, last):
        if evaluate(last - first, {}) >= MAX_ADDED:
            raise UndecidedError("a sum without a closed form is too long to write out")
        return make("sum", summand, index, first, last)
    moving: Term = 1
    for side, direction in zip(fraction(summand), (1, -1), strict=True):
        for factor, times in factored(side)[1]:
            moving *= (
                make("**", factor, direction * times) if index.name in free_names(factor) else 1
            )
    sign = 0
    with case.summing(index.name, first, last), suppress(NeedsCut):
        sign = case.sign(moving)
    if sign == 0:
        raise UndecidedError("a sum has no closed form that is known here")
    bound = _unused_name(case, moving, first, last)
    body = normal(substitute(sign * moving, {index.name: bound}))
    atom = Expr("sum", (body, bound, normal(first), normal(last)))
    return normal(make("/", summand, sign * moving)) * atom


def _unused_name(case: Case, *terms: Term) -> Expr:
    taken = case.integers | free_names(*terms)
    return symbol(next(x for x in chain("kmrst", accumulate(repeat("k"))) if x not in taken))


def _by_parts(case: Case, summand: Term, index: Expr, first: Term, last: Term) -> Term:
    """Split off the partial fractions, and sum them and what is left.

    In a sum without end, the fractions whose poles lie whole numbers apart must cancel far out.
    """
    total: Term = 0
    far: dict[tuple[Term, int], Term] = {}
    while pole := _pole(summand, index):
        root, order = pole
        cleared = normal(summand * (index - root) ** order)
        ring = Ring.of(cleared)
        bottom = substitute(ring.expanded(ring.quotient(cleared).denominator), {index.name: root})
        if case.sign(bottom) == 0:
            raise UndecidedError("two poles of a summand meet")
        residue = substitute(cleared, {index.name: root})
        if last != INFINITY:
            total += residue * _pole_sum(case, first - root, last - root, order)
        elif case.sign(first - root) > 0:
            total -= residue * _harmonic(case, first - root - 1, order)
            key = normal(root - case.floor(root)), order
            far[key] = far.get(key, 0) + residue
        else:
            raise UndecidedError("a summand has a pole between two of its terms")
        summand = normal(summand - make("/", residue, (index - root) ** order))
    if any(case.sign(each) != 0 for each in far.values()):
        raise UndecidedError("a sum without end diverges, or has no closed form that is known here")
    return normal(total + _monomial_sums(case, summand, index, first, last))


def _pole(summand: Term, index: Expr) -> tuple[Term, int] | None:
    """A factor (index - root)**order below the line, if the summand is rational in the index."""
    ring = Ring.of(summand)
    if [atom for atom in ring.atoms if index.name in atom.names] == [index]:
        for factor, order in factors(ring.quotient(summand).denominator)[1]:
            slope = factor.derivative(ring.atoms.index(index))
            if slope.is_constant() and not slope.is_zero():
                return normal(index - ring.expanded(factor / slope)), order
    return None


def _monomial_sums(case: Case, summand: Term, index: Expr, first: Term, last: Term) -> Term:
    """The sum of a polynomial in the index t and in powers b**t, which may stand below the line."""
    ring = Ring.of(summand)
    quotient = ring.quotient(summand)
    moving = [k for k, atom in enumerate(ring.atoms) if index.name in atom.names]
    bases = {k: ring.atoms[k].args[0] for k in moving if _is_power_of(ring.atoms[k], index)}
    below = {tuple(degrees[k] for k in moving) for degrees in quotient.denominator.monoms()}
    lowered = dict(zip(moving, map(int, min(below)), strict=True))
    plain = [k for k in moving if k not in bases]
    if len(below) > 1 or any(ring.atoms[k] != index or lowered[k] for k in plain):
        raise UndecidedError("a sum has no closed form that is known here")

    groups: dict[tuple[int, ...], Term] = {}
    for degrees, number in quotient.numerator.terms():
        fixed = (atom ** int(degrees[k]) for k, atom in enumerate(ring.atoms) if k not in moving)
        key = tuple(int(degrees[k]) - lowered[k] for k in moving)
        groups[key] = groups.get(key, 0) + make("*", to_rational(number), *fixed)
    total: Term = 0
    for key, coefficient in groups.items():
        exponents = dict(zip(moving, key, strict=True))
        ratio = [(base, exponents[k]) for k, base in bases.items() if exponents[k]]
        if last == INFINITY and case.sign(coefficient) == 0:
            continue
        total += coefficient * _moment(case, sum(exponents[k] for k in plain), ratio, first, last)
    return make("/", total, substitute(ring.expanded(quotient.denominator), {index.name: 0}))


def _is_power_of(atom: Expr, index: Expr) -> bool:
    return atom.op == "**" and atom.args[1] == index and index.name not in free_names(atom.args[0])


def _moment(case: Case, degree: int, ratio: list[tuple[Term, int]], a: Term, b: Term) -> Term:
    """S(degree), where S(k) is the sum of t**k * r**t from a to b, and r is the ratio's product.

    The differences of t**k * r**t add up to its value at b + 1 less its value at a. By the
    binomial theorem, they also add up to r * sum(C(k, m) * S(m) for m in 0..k) - S(k).
    As r is positive, a sum without end converges just if r < 1, and then the last value is 0.
    """
    if degree > MAX_DEGREE:
        raise UndecidedError(f"a summand's degree is past the limit of {MAX_DEGREE}")

    def raised(t: Term) -> Term:
        return make("*", *(make("**", power(case, base, t), times) for base, times in ratio))

    r = raised(1)
    if b == INFINITY and case.nonnegative(r - 1):
        raise UndecidedError("a sum without end does not converge")
    level = case.sign(r - 1) == 0
    start, end = (1, 1) if level else (raised(a), 0 if b == INFINITY else raised(b + 1))
    sums: list[Term] = []
    for k in range(level, degree + level + 1):
        change = (make("**", b + 1, k) * end if end != 0 else 0) - make("**", a, k) * start
        earlier = make("+", *(math.comb(k, m) * each for m, each in enumerate(sums)))
        sums.append(normal(make("/", change - r * earlier, k if level else r - 1)))
    return sums[-1]


def _pole_sum(case: Case, a: Term, b: Term, order: int) -> Term:
    """The sum of 1/z**order over z = a, a + 1, ..., b, none of which is zero."""
    if case.nonnegative(a):
        return _harmonic(case, b, order) - _harmonic(case, a - 1, order)
    sign: int = (-1) ** order
    if case.nonnegative(-b):
        return sign * _pole_sum(case, -b, -a, order)
    raise UndecidedError("a summand has a pole between two of its terms")


def _harmonic(case: Case, z: Term, order: int) -> Term:
    """1/z**order + 1/(z - 1)**order + ..., as far as the numbers are positive, for z > -1."""
    count = -case.floor(-z)
    shift = normal(z - count)
    if isinstance(shift, Expr):
        raise UndecidedError("a sum has no closed form that is known here")
    # Terms are added or taken off until the count has no constant part, so that equal sums cancel.
    ring = Ring.of(count)
    offset = int(constant_part(ring.polynomial(count)))
    if abs(offset) > (MAX_PEELED if ring.atoms else MAX_ADDED):
        raise UndecidedError("a harmonic sum is too long to write out")
    total: Term = 0
    for k in range(0, -offset):
        total -= make("/", 1, make("**", z + k + 1, order))
    for k in range(offset):
        tick()
        if not case.nonnegative(count - k - 1):
            return total
        total += make("/", 1, make("**", z - k, order))
    name = _unused_name(case)
    body = normal(1 / (name + shift) ** order)
    return total + make("sum", body, name, 1, normal(count - offset))
