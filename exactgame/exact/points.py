"""Exact values of terms at points whose coordinates may be irrational."""

from collections.abc import Iterator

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
from exactgame.exact.branches import Resolver, is_leaf
from exactgame.exact.polynomials import Ring, is_arithmetic
from exactgame.exact.terms import (
    COMPARISONS,
    COUNTING,
    Expr,
    Point,
    Term,
    all_of,
    any_of,
    is_total,
    make,
    negation,
    restricted,
    substitute,
    subterms,
    symbol,
)

"""Values for names: rationals, or terms without names such as `sqrt(2)`."""


def value_at(term: Term, point: Point | None = None) -> Term:
    """The number that the term stands for, in the one form that `real_term` gives it."""
    return real_term(real_at(term, point))


def real_at(term: Term, point: Point | None = None) -> Real:
    """The term's value at a point that fixes all its names. Raises `UndefinedError` if none."""
    return _real(_CONSTANTS.value(substitute(term, point or {})))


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
    elif op in COUNTING:
        whole = make("==", make("%", args[-1], 1), 0)
        own = all_of(whole, op == "binomial" or make(">=", args[0], 0))
    elif op == "**":
        own = any_of(make("!=", args[0], 0), make(">=", args[1], 0))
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
    """Takes the branches out of a term that has no names."""

    def operate(self, term: Term) -> Term:
        if not isinstance(term, Expr) or is_leaf(term):
            return term
        return make(term.op, *map(self.value, term.args))

    def compare(self, op: str, left: Term, right: Term) -> bool:
        return COMPARISONS[op](_sign(Expr("+", (left, Expr("*", (-1, right))))), 0)


_CONSTANTS = _Constants()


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
        if part.op in ("sum", *COUNTING) or (part.op == "**" and isinstance(part.args[1], Expr)):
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
        case "//":
            return floor(_real(Expr("/", args)))
        case "%":
            return _real(args[0] - args[1] * Expr("//", args))
        case "factorial" | "binomial":
            if isinstance(count := _real(args[-1]), Root):
                raise UndefinedError(f"{op} needs a whole number")
            if (known := make(op, *map(value_at, args[:-1]), count)) != term:
                return _real(known)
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
