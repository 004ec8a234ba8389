"""Exact values of terms at points whose coordinates may be irrational."""

from collections.abc import Iterator, Mapping
from typing import TypeAlias

from exactgame.errors import InputError, UndecidedError, UndefinedError
from exactgame.exact.algebraic import (
    Real,
    Root,
    floor,
    quotient_at,
    real_roots,
    real_term,
    sign_at,
    square_root,
)
from exactgame.exact.polynomials import Ring, is_arithmetic
from exactgame.exact.terms import (
    COMPARISONS,
    OPPOSITES,
    Expr,
    Term,
    all_of,
    any_of,
    is_total,
    make,
    substitute,
    symbol,
)

Point: TypeAlias = Mapping[str, Term]
"""Values for names: rationals, or terms without names such as `sqrt(2)`."""


def value_at(term: Term, point: Point | None = None) -> Term:
    """The number that the term stands for, in the one form that `real_term` gives it."""
    return real_term(real_at(term, point))


def real_at(term: Term, point: Point | None = None) -> Real:
    """The term's value at a point that fixes all its names. Raises `UndefinedError` if none."""
    return _real(substitute(term, point or {}))


def holds_at(condition: Term, point: Point | None = None) -> bool:
    """Whether the condition is true at the point.

    A comparison of something that has no value is not true, and neither is its negation.
    """
    if not isinstance(condition, Expr):
        return bool(condition)
    if condition.op == "not":
        return holds_at(negation(condition.args[0]), point)
    if condition.op in ("and", "or"):
        parts = (holds_at(part, point) for part in condition.args)
        return all(parts) if condition.op == "and" else any(parts)
    try:
        return _truth(substitute(condition, point or {}))
    except UndefinedError:
        return False


def negation(condition: Term) -> Term:
    """The opposite condition, with `not` pushed into the comparisons."""
    if not isinstance(condition, Expr):
        return not condition
    if condition.op in OPPOSITES:
        return Expr(OPPOSITES[condition.op], condition.args)
    if condition.op == "not":
        return condition.args[0]
    return make("or" if condition.op == "and" else "and", *map(negation, condition.args))


def defined(term: Term) -> Term:
    """The condition under which the term has a value. As in Python, a branch not taken needs none.

    The condition itself is true or false at every point.
    """
    if not isinstance(term, Expr) or is_total(term):
        return True
    op, args = term.op, term.args
    match op:
        case "if":
            then, otherwise = defined(args[1]), defined(args[2])
            taken = any_of(negation(args[0]), then), any_of(args[0], otherwise)
            return all_of(defined(args[0]), *taken)
        case "and" | "or":
            result: Term = True
            for part in reversed(args):
                settled = part if op == "or" else negation(part)
                result = all_of(defined(part), any_of(settled, result))
            return result
        case "root":
            try:
                real_at(term)
            except UndefinedError:
                return False
            return True
        case "sum":
            raise UndecidedError(f"no method here tells where {term} has a value")
    own: Term = True
    if op in ("/", "//", "%"):
        own = make("!=", args[1], 0)
    elif op == "sqrt":
        own = make(">=", args[0], 0)
    elif op == "**":
        own = any_of(make("!=", args[0], 0), make(">=", args[1], 0))
    return all_of(*map(defined, args), own)


def guarded(condition: Term, last: bool = True) -> Term:
    """The condition, so written that reading it from the left, as Python does, gives `holds_at`.

    Without this, an alternative that has no value would hide a later one that is true.
    """
    if not isinstance(condition, Expr) or is_total(condition):
        return condition
    if condition.op == "not":
        return guarded(negation(condition.args[0]), last)
    if condition.op == "and":
        return all_of(*(guarded(part, last) for part in condition.args))
    if condition.op == "or":
        *earlier, final = condition.args
        return any_of(*(guarded(part, False) for part in earlier), guarded(final, last))
    return condition if last else all_of(defined(condition), condition)


def complement(condition: Term) -> Term:
    """The condition that is true at just the points where this one is not."""
    if isinstance(condition, Expr) and condition.op == "not":
        return complement(negation(condition.args[0]))
    if isinstance(condition, Expr) and condition.op in ("and", "or"):
        return make("or" if condition.op == "and" else "and", *map(complement, condition.args))
    return any_of(negation(defined(condition)), negation(condition))


def interior(condition: Term) -> Term:
    """The condition with strict inequalities, whose points can be moved to rational ones."""
    if not isinstance(condition, Expr):
        return condition
    if condition.op in ("and", "or"):
        return make(condition.op, *map(interior, condition.args))
    return Expr({"<=": "<", ">=": ">"}.get(condition.op, condition.op), condition.args)


def divisors(term: Term) -> Iterator[Term]:
    """What a rational function of atoms divides by, as it is written, innermost first."""
    if isinstance(term, Expr) and is_arithmetic(term):
        for arg in term.args:
            yield from divisors(arg)
        if term.op == "/":
            yield term.args[1]
        elif term.op == "**" and isinstance(term.args[1], int) and term.args[1] < 0:
            yield term.args[0]


def _truth(condition: Term) -> bool:
    if not isinstance(condition, Expr):
        return bool(condition)
    if condition.op in COMPARISONS:
        left, right = condition.args
        return COMPARISONS[condition.op](_sign(Expr("+", (left, Expr("*", (-1, right))))), 0)
    parts = map(_truth, condition.args)
    return all(parts) if condition.op == "and" else any(parts) != (condition.op == "not")


def _in_ring(term: Term) -> tuple[Ring, list[Real]]:
    """The ring of the term's atoms, and their values. No divisor may be zero there."""
    ring = Ring.of(term)
    values = list(map(_real, ring.atoms))
    if any(sign_at(ring.quotient(divisor).numerator, values) == 0 for divisor in divisors(term)):
        raise UndefinedError("division by zero")
    return ring, values


def _sign(term: Term) -> int:
    ring, values = _in_ring(term)
    function = ring.quotient(term)
    return sign_at(function.numerator, values) * sign_at(function.denominator, values)


def _real(term: Term) -> Real:
    if not isinstance(term, Expr):
        return term
    op, args = term.op, term.args
    if is_arithmetic(term):
        ring, values = _in_ring(term)
        function = ring.quotient(term)
        return quotient_at(function.numerator, function.denominator, values)
    match op:
        case "root":
            return _root(*args)
        case "sqrt":
            return square_root(_real(args[0]))
        case "sign":
            return _sign(args[0])
        case "abs":
            return _real(make("*", _sign(args[0]), args[0]))
        case "min" | "max":
            return (min if op == "min" else max)(map(_real, args))
        case "if":
            return _real(args[1 if _truth(args[0]) else 2])
        case "//":
            return floor(_real(Expr("/", args)))
        case "%":
            return _real(args[0] - args[1] * Expr("//", args))
        case "**" if not isinstance(exponent := _real(args[1]), Root):
            return _real(make("**", real_term(_real(args[0])), exponent))
    cause = f"{min(term.names)} has no value" if term.names else "it is not algebraic"
    raise InputError(f"{term} is not a number that can be computed exactly: {cause}")


def _root(polynomial: Term, k: Term) -> Real:
    ring = Ring.of(polynomial)
    unknown = [symbol(name) for name in polynomial.names] if isinstance(polynomial, Expr) else []
    if list(ring.atoms) != unknown or any(isinstance(d, Expr) for d in divisors(polynomial)):
        raise InputError(f"root needs a polynomial with rational coefficients, not {polynomial}")
    roots = real_roots(ring.polynomial(polynomial))
    if not isinstance(k, int) or not 1 <= k <= len(roots):
        raise UndefinedError(f"{polynomial} has no real root number {k}")
    return roots[k - 1]
