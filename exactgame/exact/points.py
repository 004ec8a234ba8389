"""Exact values of terms at points whose coordinates may be irrational."""

import math
from collections.abc import Iterator
from fractions import Fraction

from exactgame.errors import InputError, UndecidedError, UndefinedError
from exactgame.exact.algebraic import (
    Real,
    Root,
    between_poles,
    enclosure,
    floor,
    nth_root,
    polynomial_root,
    quotient_at,
    real_term,
    sign_at,
)
from exactgame.exact.balls import ball, enclosure_of, sign_of
from exactgame.exact.branches import Resolver, is_leaf
from exactgame.exact.elementary import constant_sign, normal
from exactgame.exact.numbers import Rational
from exactgame.exact.polynomials import Ring, is_arithmetic
from exactgame.exact.terms import (
    COMPARISONS,
    COUNTING,
    STRUCTURAL,
    Expr,
    Point,
    Term,
    all_of,
    any_of,
    free_names,
    is_total,
    is_transcendental,
    make,
    negation,
    restricted,
    substitute,
    subterms,
    wholeness,
)


def value_at(term: Term, point: Point | None = None) -> Term:
    """The number that the term stands for. If it is algebraic, in the one form of `real_term`."""
    constant = _constant(term, point)
    return constant if is_transcendental(constant) else real_term(_real(constant))


def _constant(term: Term, point: Point | None) -> Term:
    constant = _CONSTANTS.value(substitute(term, point or {}))
    return (
        normal(constant) if is_transcendental(constant) and not free_names(constant) else constant
    )


def real_at(term: Term, point: Point | None = None) -> Real:
    """The term's value at a point that fixes all its names.

    Raises `UndefinedError` if it has none, and `UndecidedError` if it may not be algebraic.
    """
    if is_transcendental(constant := _constant(term, point)):
        raise UndecidedError(f"this method needs algebraic numbers, and meets {constant}")
    return _real(constant)


def resolved(constant: Term) -> Term:
    """A term without names, with its branches taken. Raises `UndefinedError` if it has no value."""
    _require_values(constant := _CONSTANTS.value(constant))
    return constant


def sign_of_constant(constant: Term) -> int:
    """Raises `UndefinedError` if it has no value."""
    if not isinstance(constant := resolved(constant), Expr):
        return (constant > 0) - (constant < 0)
    return (
        constant_sign(constant)
        if is_transcendental(constant)
        else sign_of(ball(constant)) or _sign(constant)
    )


def bounds_at(term: Term, width: Rational, point: Point | None = None) -> tuple[Fraction, Fraction]:
    """Rationals below and above the term's value, at most `width` apart."""
    if is_transcendental(constant := _CONSTANTS.value(substitute(term, point or {}))):
        return enclosure_of(constant, width)
    return enclosure(_real(constant), width)


def near_at(term: Term, point: Point | None = None) -> Real:
    """As `real_at`, but with a rational very near a transcendental number. It proves nothing."""
    if not is_transcendental(constant := substitute(term, point or {})):
        return real_at(constant)
    return sum(bounds_at(constant, Fraction(1, 2**200))) / Fraction(2)


def holds_at(condition: Term, point: Point | None = None) -> bool:
    """Whether the condition is true at the point, and not false or without a value."""
    return _CONSTANTS.holds(restricted(condition, point or {}))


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
            return any_of(two_valued(term), two_valued(negation(term)))
        case "root":
            try:
                bounds_at(term, 1)
            except UndefinedError:
                return False
            return True
        case _ if op == "sum" or op in STRUCTURAL:
            raise UndecidedError(f"no method here tells where {term} has a value")
    own: Term = True
    if op in ("/", "//", "%"):
        own = make("!=", args[1], 0)
    elif op in ("sqrt", "radical", "log"):
        own = make(">" if op == "log" else ">=", args[0], 0)
    elif op == "integral":
        return all_of(defined(args[2]), *(make(">", gap, 0) for gap in between_poles(*args)))
    elif op in COUNTING:
        whole = wholeness(args[-1])
        own = all_of(whole, op == "binomial" or make(">=", args[0], 0))
    elif op == "**":
        own = any_of(make("!=", args[0], 0), make(">=", args[1], 0))
        own = all_of(own, any_of(make(">=", args[0], 0), wholeness(args[1])))
    return all_of(*map(defined, args), own)


def two_valued(condition: Term) -> Term:
    """The condition that is true where this one is, and false at every other point."""
    if not isinstance(condition, Expr) or is_total(condition):
        return condition
    if condition.op == "not":
        return two_valued(negation(condition.args[0]))
    if condition.op in ("and", "or"):
        return make(condition.op, *map(two_valued, condition.args))
    return all_of(defined(condition), condition)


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
    if isinstance(term, Expr) and is_arithmetic(term) and not term.is_polynomial:
        for arg in term.args:
            yield from divisors(arg)
        if term.op == "/":
            yield term.args[1]
        elif term.op == "**" and isinstance(term.args[1], int) and term.args[1] < 0:
            yield term.args[0]


class _Constants(Resolver[Term]):
    """Takes the branches out of a term that has no names.

    A transcendental part is seen to have a value here, and an algebraic one when it is worked out.
    """

    def operate(self, term: Term) -> Term:
        if isinstance(term, Expr) and term.op == "root" and len(term.args) == 3:
            enclosure_of(term, 1)
        if not isinstance(term, Expr) or is_leaf(term):
            return term
        args = list(map(self.value, term.args))
        result = make(term.op, *args)
        if free_names(result) or not is_transcendental(result):
            return result
        _require_values(*args)
        return self._transcendental(term.op, args, result)

    def _transcendental(self, op: str, args: list[Term], result: Term) -> Term:
        if op in ("/", "//", "%") and _sign(args[1]) == 0:
            raise UndefinedError("division by zero")
        if op == "integral" and any(_sign(gap) <= 0 for gap in between_poles(*args)):
            raise UndefinedError(f"{result} runs into a pole")
        if op in COUNTING:
            raise UndecidedError(f"no method here works out {result}")
        if op in ("//", "%"):
            whole = math.floor(enclosure_of(ratio := make("/", *args), 1)[1])
            whole -= _sign(ratio - whole) < 0
            return whole if op == "//" else args[0] - whole * args[1]
        if op == "**" and isinstance(args[1], Expr):
            if not isinstance(exponent := value_at(args[1]), Expr):
                return self.value(make("**", args[0], exponent))
            if _sign(args[0]) <= 0:
                raise UndecidedError(f"{result} has an irrational exponent, and no positive base")
            return make("exp", exponent * make("log", args[0]))
        if op in ("sqrt", "radical", "log") or (op == "**" and real_at(args[1]) < 0):
            if (sign := _sign(args[0])) < 0 and op != "**":
                raise UndefinedError(f"{result} has no value, as {args[0]} is negative")
            return result if sign else make(op, 0, *args[1:])
        return result

    def compare(self, op: str, left: Term, right: Term) -> bool:
        difference = Expr("+", (left, Expr("*", (-1, right))))
        if is_transcendental(difference) and not difference.names:
            _require_values(left, right)
        return COMPARISONS[op](_sign(difference), 0)


_CONSTANTS = _Constants()


def _require_values(*constants: Term) -> None:
    for constant in constants:
        if not is_total(constant) and not is_transcendental(constant) and ball(constant) is None:
            _real(constant)


class Branches(Resolver[Term]):
    """The branches taken at a point. What `value` gives is right wherever `condition` holds."""

    def __init__(self, point: Point) -> None:
        self._point = point
        self._conditions: list[Term] = []

    @property
    def condition(self) -> Term:
        return all_of(*self._conditions)

    def operate(self, term: Term) -> Term:
        if not isinstance(term, Expr) or is_leaf(term):
            return term
        args = list(map(self.value, term.args))
        if term.op not in ("//", "%"):
            return make(term.op, *args)
        whole, ratio = value_at(make("//", *args), self._point), make("/", *args)
        self._conditions += [make(">=", ratio, whole), make("<", ratio, whole + 1)]
        return whole if term.op == "//" else args[0] - whole * args[1]

    def compare(self, op: str, left: Term, right: Term) -> bool:
        return self.truth(make(op, left, right))

    def at_least(self, left: Term, right: Term) -> bool:
        above = holds_at(make(">=", left, right), self._point)
        self._conditions.append(make(">=", *((left, right) if above else (right, left))))
        return above

    def truth(self, condition: Term) -> bool:
        """The condition must have a value at the point."""
        taken = holds_at(condition, self._point)
        self.require(condition if taken else negation(condition))
        return taken

    def require(self, condition: Term) -> None:
        """Keep to points at which this condition, which holds at the point, holds too."""
        if not isinstance(condition, Expr) or not has_branches(condition):
            self._conditions.append(condition)
        elif condition.op in COMPARISONS:
            self._conditions.append(self.operate(condition))
        elif condition.op == "and":
            for part in condition.args:
                self.require(part)
        elif condition.op == "or":
            self.require(next(part for part in condition.args if holds_at(part, self._point)))
        else:
            self.require(negation(condition.args[0]))


def has_branches(term: Term) -> bool:
    """Whether the term has a branch. Raises `UndecidedError` if it is not algebraic."""
    found = False
    for part in subterms(term, polynomials=False):
        if part.op in ("sum", *COUNTING, *STRUCTURAL) or (
            part.op == "**" and isinstance(part.args[1], Expr)
        ):
            raise UndecidedError(f"{part} is not an algebraic function of real parameters")
        found |= part.op in ("abs", "min", "max", "sign", "if", "//", "%")
    return found


def _in_ring(term: Term) -> tuple[Ring, list[Real]]:
    """The ring of the term's atoms, and their values. No divisor may be zero there."""
    ring = Ring.of(term)
    values = list(map(_real, ring.atoms))
    if any(sign_at(ring.quotient(divisor).numerator, values) == 0 for divisor in divisors(term)):
        raise UndefinedError("division by zero")
    return ring, values


def _sign(term: Term) -> int:
    if is_transcendental(term) and not free_names(term):
        return constant_sign(term)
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
            return polynomial_root(*args)
        case "sqrt":
            return nth_root(_real(args[0]), 2)
        case "radical" if isinstance(exponent := args[1], Fraction):
            root = real_term(nth_root(_real(args[0]), exponent.denominator))
            return _real(make("**", root, exponent.numerator))
        case "//":
            return floor(_real(Expr("/", args)))
        case "%":
            return _real(args[0] - args[1] * Expr("//", args))
        case "factorial" | "binomial":
            if isinstance(count := _real(args[-1]), Root):
                raise UndefinedError(f"{op} needs a whole number")
            if (known := make(op, *map(value_at, args[:-1]), count)) != term:
                return _real(known)
        case "**" if not isinstance(power := _real(args[1]), Root):
            return _real(make("**", real_term(_real(args[0])), power))
    cause = f"{min(term.names)} has no value" if term.names else "it is not algebraic"
    raise InputError(f"{term} is not a number that can be computed exactly: {cause}")
