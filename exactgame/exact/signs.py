"""Conditions on rational functions, as formulas in the signs of irreducible polynomials."""

from collections.abc import Callable, Iterator, Mapping
from functools import cache, lru_cache, partial
from typing import NamedTuple, TypeAlias

from exactgame.errors import UndefinedError
from exactgame.exact.numbers import to_fmpq
from exactgame.exact.points import divisors, holds_at
from exactgame.exact.polynomials import Ring, factors, is_rational_function
from exactgame.exact.quotients import Poly, key_of
from exactgame.exact.terms import COMPARISONS, Expr, Point, Term, free_names, negation


class Factor(str):
    """An irreducible polynomial, which is hashed and compared as its text."""

    polynomial: Poly
    degree: int

    def __new__(cls, polynomial: Poly) -> "Factor":
        factor = super().__new__(cls, key_of(polynomial))
        factor.polynomial, factor.degree = polynomial, int(polynomial.total_degree())
        return factor


class Sign(NamedTuple):
    """The condition that `scale` times the product of the factors compares so with zero."""

    op: str
    scale: int
    factors: tuple[Factor, ...]


class Join(NamedTuple):
    op: str
    parts: "tuple[Formula, ...]"


Formula: TypeAlias = Sign | Join
Known: TypeAlias = Mapping[tuple[Factor, ...], frozenset[int]]
"""The signs that some products can have."""

_ANY = frozenset((-1, 0, 1))
_TRUE_FOR = {op: frozenset(s for s in _ANY if test(s, 0)) for op, test in COMPARISONS.items()}


@lru_cache(maxsize=1 << 15)
def compiled(condition: Term, names: tuple[str, ...]) -> Formula | None:
    """A formula that is true where the condition is; None if it has other atoms than the names."""
    if not isinstance(condition, Expr):
        return Join("and" if condition else "or", ())
    if condition.op == "not":
        return compiled(negation(condition.args[0]), names)
    if condition.op not in (*COMPARISONS, "and", "or"):
        return None
    if condition.op in COMPARISONS:
        return _comparison(condition, names) if is_rational_function(*condition.args) else None
    parts = tuple(filter(None, (compiled(part, names) for part in condition.args)))
    return Join(condition.op, parts) if len(parts) == len(condition.args) else None


def _comparison(comparison: Expr, names: tuple[str, ...]) -> Formula:
    try:
        poles, own = _sides(comparison.args, names)
    except UndefinedError:
        return Join("or", ())
    sign = Sign(comparison.op, *own)
    return Join("and", (*(Sign("!=", *pole) for pole in poles), sign)) if poles else sign


_Product: TypeAlias = tuple[int, tuple[Factor, ...]]


@lru_cache(maxsize=1 << 14)
def _sides(sides: tuple[Term, ...], names: tuple[str, ...]) -> tuple[list[_Product], _Product]:
    """What the sides divide by, and a polynomial with the sign of their difference."""
    ring = _ring(names)
    left, right = map(ring.quotient, sides)
    poles = [ring.quotient(each).numerator for side in sides for each in divisors(side)]
    function = left - right
    return list(map(_product, poles)), _product(function.numerator * function.denominator)


@lru_cache(maxsize=16)
def _ring(names: tuple[str, ...]) -> Ring:
    return Ring(names)


def _product(polynomial: Poly) -> _Product:
    scale, powers = factors(polynomial)
    found = (Factor(base) for base, power in powers for _ in range(2 - power % 2))
    return (scale > 0) - (scale < 0), tuple(found)


def signs_in(formula: Formula) -> Iterator[Sign]:
    if isinstance(formula, Sign):
        yield formula
    else:
        for part in formula.parts:
            yield from signs_in(part)


def why_false(formula: Formula, sign_of: Callable[[Factor], int]) -> set[Factor] | None:
    """Factors whose signs make the formula false; None if it is true."""
    if isinstance(formula, Sign):
        product = formula.scale
        for factor in formula.factors:
            product *= sign_of(factor)
        return None if product in _TRUE_FOR[formula.op] else set(formula.factors)
    reasons: set[Factor] = set()
    for part in formula.parts:
        reason = why_false(part, sign_of)
        if (reason is None) == (formula.op == "or"):
            return reason
        reasons |= reason or set()
    return reasons if formula.op == "or" else None


def truth_at(point: Point) -> Callable[[Term], bool]:
    """`holds_at` for a point that fixes every name, but fast for many long conditions."""
    names = tuple(sorted(point))
    if any(isinstance(value, Expr) for value in point.values()):
        return partial(holds_at, point=point)
    values = [to_fmpq(point[name]) for name in names]

    @cache
    def sign_of(factor: Factor) -> int:
        value = factor.polynomial(*values)
        return 1 if value > 0 else -1 if value else 0

    def holds(condition: Term) -> bool:
        formula = compiled(condition, names) if free_names(condition) <= point.keys() else None
        return (
            holds_at(condition, point) if formula is None else why_false(formula, sign_of) is None
        )

    return holds


def stated_signs(formula: Formula) -> Known:
    """What the comparisons that a formula joins by `and` say of their products."""
    known: dict[tuple[Factor, ...], frozenset[int]] = {}
    stack = [formula]
    while stack:
        if isinstance(top := stack.pop(), Join):
            stack += top.parts if top.op == "and" else ()
        elif top.scale:
            allowed = frozenset(sign * top.scale for sign in _TRUE_FOR[top.op])
            known[top.factors] = known.get(top.factors, _ANY) & allowed
    return known


def is_plainly(truth: bool, formula: Formula, known: Known) -> bool:
    """Whether logic alone gives the formula this truth, wherever the products have those signs."""
    if isinstance(formula, Join):
        for_all = truth == (formula.op == "and")
        for part in formula.parts:
            if is_plainly(truth, part, known) != for_all:
                return not for_all
        return for_all
    signs = known.get(formula.factors, _ANY)
    if len(formula.factors) != 1:
        products = {1}
        for factor in formula.factors:
            products = {a * b for a in products for b in known.get((factor,), _ANY)}
        signs &= products
    return all((sign * formula.scale in _TRUE_FOR[formula.op]) == truth for sign in signs)
