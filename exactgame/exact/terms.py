"""Formulas and conditions as immutable trees.

A `Term` is a plain number, a plain `bool`, or an `Expr`. Build them with `make`, which folds
constants, so a term with every name replaced by a rational is a plain value again (unless it is
irrational, like `sqrt(2)`). Folding never drops a part that could be undefined: `0 * (1/a)` stays.

A condition is true, false, or without a value, by Kleene's strong tables: an `or` is true if any
part is, and an `and` is false if any part is, whatever the others are and in whatever order. A
`where` admits just the points at which it is true, and an `if` whose test has no value has none.

| `op` | `args` |
|---|---|
| `name` | none; the name is in `Expr.name` |
| `+ * and or min max` | two or more; `a - b` is `a + (-1)*b`, and a constant factor comes first |
| `/ // % **` and `< <= == != >= >` | two |
| `not abs sign sqrt` | one |
| `factorial`, `binomial` | one, and two; `floor` and `ceil` are written with `//` |
| `if` | condition, then, else |
| `sum` | body, index (a name), first, last |
| `root` | a polynomial in one name of its own, and k: its k-th distinct real root, from 1 |
| `root` | a formula in one name of its own, and two rationals: its only zero between them |
| `exp log atan` | one; e is `exp(1)`, and `pi` has none |
| `integral` | a `formula` that wraps a rational function of its own t, a rational, and the end |
| `radical` | a base that is not negative, and a positive exponent with a denominator above 2 |

`structures` adds the operations on lists, sets and graphs.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextvars import ContextVar
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, TypeAlias

from exactgame.errors import InputError, TooLargeError, UndefinedError
from exactgame.exact.arithmetic import (
    binomial,
    divide,
    factorial,
    floor_quotient,
    product,
    rational_root,
    remainder,
    whole_power,
)
from exactgame.exact.numbers import Rational, to_rational
from exactgame.exact.printing import term_text
from exactgame.running import tick

MAX_DEGREE = 1_000
MAX_SUM_STEPS = 10_000_000
COUNTING = ("factorial", "binomial")
_MAX_FACTORS = 40
LITERALS = frozenset(["list", "set", "table", "text", "graph", "digraph"])
FAMILIES = frozenset(
    ["range", "compositions", "subsets", "permutations", "nodes", "edges", "paths", "walks"]
)
OBJECTS = LITERALS | FAMILIES | {"for", "guarded", "unordered", "such", "inf"}
"""The operations whose results are no numbers."""
STRUCTURAL = OBJECTS | {"item", "len", "count", "total", "prod", "least", "greatest"}
"""While one of these is left in a term, no method of real algebra may look inside it."""

_sum_allowance: ContextVar[list[int] | None] = ContextVar("sum_allowance", default=None)

COMPARISONS: Mapping[str, Callable[[Any, Any], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    "==": operator.eq,
    "!=": operator.ne,
    ">=": operator.ge,
    ">": operator.gt,
}
CLOSED = ("root", "formula", "such")
"""The operations that bind every name within them."""
OPPOSITES = {"<": ">=", "<=": ">", "==": "!=", "!=": "==", ">=": "<", ">": "<="}


@dataclass(frozen=True, slots=True, repr=False)
class Expr:
    """A formula or condition that is not a plain value. `==` compares the trees."""

    op: str
    args: tuple[Term, ...] = ()
    name: str = ""
    names: frozenset[str] = field(init=False, compare=False)
    """The free names."""
    size: int = field(init=False, compare=False)
    depth: int = field(init=False, compare=False)
    is_polynomial: bool = field(init=False, compare=False)
    """Whether it is built from names by `+`, `*` and powers that are natural numbers."""
    _hash: int = field(init=False, compare=False)

    def __post_init__(self) -> None:
        op, args = self.op, self.args
        free: frozenset[str] = frozenset([self.name] if op == "name" else ())
        size, depth = 1, 0
        plain = op in ("*", "+", "name") or (op == "**" and type(args[1]) is int and args[1] >= 0)
        for part in args:
            if isinstance(part, Expr):
                if not free >= part.names:
                    free = free | part.names if free else part.names
                size += part.size
                depth = part.depth if part.depth > depth else depth
                plain = plain and part.is_polynomial
        if op in ("sum", "for"):
            free = free_names(args[0]) - free_names(args[1]) | free_names(*args[2:])
        elif op in CLOSED:
            free = frozenset()
        assign = object.__setattr__
        assign(self, "names", free)
        assign(self, "size", size)
        assign(self, "depth", depth + 1)
        assign(self, "is_polynomial", plain)
        assign(self, "_hash", hash((op, args, self.name)))

    def __hash__(self) -> int:
        return self._hash

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process hashes strings differently, so it must build the term anew."""
        return Expr, (self.op, self.args, self.name)

    def __repr__(self) -> str:
        return term_text(self)

    def __add__(self, other: Term) -> Term:
        return make("+", self, other)

    def __radd__(self, other: Term) -> Term:
        return make("+", other, self)

    def __sub__(self, other: Term) -> Term:
        return make("+", self, -other)

    def __rsub__(self, other: Term) -> Term:
        return make("+", other, -self)

    def __mul__(self, other: Term) -> Term:
        return make("*", self, other)

    def __rmul__(self, other: Term) -> Term:
        return make("*", other, self)

    def __truediv__(self, other: Term) -> Term:
        return make("/", self, other)

    def __rtruediv__(self, other: Term) -> Term:
        return make("/", other, self)

    def __pow__(self, other: Term) -> Term:
        return make("**", self, other)

    def __neg__(self) -> Term:
        return make("*", -1, self)

    def __abs__(self) -> Term:
        return make("abs", self)


Term: TypeAlias = int | Fraction | Expr
Point: TypeAlias = Mapping[str, Term]
"""A value for each of some names."""


def symbol(name: str) -> Expr:
    """The term that is just this name."""
    return Expr("name", name=name)


def free_names(*terms: Term) -> frozenset[str]:
    """The names that occur free in any of the terms."""
    return frozenset().union(*(term.names for term in terms if isinstance(term, Expr)))


def subterms(term: Term, polynomials: bool = True, closed: bool = True) -> Iterator[Expr]:
    """Every `Expr` within the term, itself included, outermost first.

    Without `polynomials` it skips those, which may be long and hold nothing of note.
    Without `closed` it does not enter those that are `CLOSED`.
    """
    stack = [term]
    while stack:
        if isinstance(top := stack.pop(), Expr) and (polynomials or not top.is_polynomial):
            yield top
            if closed or top.op not in CLOSED:
                stack.extend(reversed(top.args))


def is_condition(term: Term) -> bool:
    """Whether the term stands for true or false, and not for a number."""
    if isinstance(term, Expr):
        return term.op in COMPARISONS or term.op in ("and", "or", "not")
    return isinstance(term, bool)


def is_total(term: Term) -> bool:
    """Whether the term plainly has a value wherever its names have one."""
    return not any(
        (part.op in ("/", "//", "%") and (isinstance(part.args[1], Expr) or part.args[1] == 0))
        or (part.op == "**" and not (isinstance(part.args[1], int) and part.args[1] >= 0))
        or part.op in ("sqrt", "root", "radical", "log", "integral")
        or part.op in COUNTING
        or part.op in STRUCTURAL
        for part in subterms(term, polynomials=False)
    )


def _power(base: Rational, exponent: Rational) -> Term:
    if exponent.denominator == 2:
        return make("**", _square_root(base), exponent.numerator)
    if exponent.denominator != 1:
        return _radical(base, exponent)
    return whole_power(base, exponent.numerator)


def _radical(base: Term, exponent: Rational) -> Term:
    if max(abs(exponent.numerator), exponent.denominator) > MAX_DEGREE:
        raise TooLargeError(f"the parts of a fractional exponent must be at most {MAX_DEGREE:,}")
    if exponent < 0:
        return make("/", 1, _radical(base, -exponent))
    if not isinstance(base, Expr):
        if base < 0:
            raise UndefinedError("a fractional power of a negative number")
        if (root := rational_root(base, exponent.denominator)) is not None:
            return whole_power(root, exponent.numerator)
    return Expr("radical", (base, exponent))


def _logarithm(number: Rational) -> Term:
    if number <= 0:
        raise UndefinedError("the logarithm of a number that is not positive")
    return 0 if number == 1 else Expr("log", (number,))


def _square_root(number: Rational) -> Term:
    if number < 0:
        raise UndefinedError("the square root of a negative number")
    root = Fraction(math.isqrt(number.numerator), math.isqrt(number.denominator))
    return to_rational(root) if root * root == number else Expr("sqrt", (number,))


OPERATIONS: Mapping[str, Callable[..., Any]] = {
    "+": lambda *terms: to_rational(sum(terms)),
    "*": product,
    "/": divide,
    "//": floor_quotient,
    "%": remainder,
    "**": _power,
    "abs": abs,
    "min": lambda *terms: min(terms),
    "max": lambda *terms: max(terms),
    "sign": lambda number: (number > 0) - (number < 0),
    "sqrt": _square_root,
    "factorial": factorial,
    "binomial": binomial,
    "radical": _radical,
    "exp": lambda number: Expr("exp", (number,)) if number else 1,
    "log": _logarithm,
    "atan": lambda number: Expr("atan", (number,)) if number else 0,
    "not": operator.not_,
    **COMPARISONS,
}
"""What each operation does to plain values, for those that use all of their arguments."""


def make(op: str, *args: Term) -> Term:
    """Apply an operation to terms, folding what is constant."""
    if op in OPERATIONS and not any(isinstance(arg, Expr) for arg in args):
        folded: Term = OPERATIONS[op](*args)
        return folded
    builder = BUILDERS.get(op)
    return builder(*args) if builder else Expr(op, args)


def _flatten(op: str, args: Iterable[Term]) -> list[Term]:
    return [
        part
        for arg in args
        for part in (arg.args if isinstance(arg, Expr) and arg.op == op else (arg,))
    ]


def _make_sum(*args: Term) -> Term:
    parts = _flatten("+", args)
    constant = make("+", *(part for part in parts if not isinstance(part, Expr)))
    kept: list[Term] = [part for part in parts if isinstance(part, Expr)]
    if constant != 0:
        kept.insert(len(kept) if isinstance(parts[0], Expr) else 0, constant)
    return kept[0] if len(kept) == 1 else Expr("+", tuple(kept))


def _make_product(*args: Term) -> Term:
    parts = _flatten("*", args)
    constant = product(*(part for part in parts if not isinstance(part, Expr)))
    kept: list[Term] = [part for part in parts if isinstance(part, Expr)]
    if constant == 0 and all(map(is_total, kept)):
        return 0
    if constant != 1:
        kept.insert(0, constant)
    return kept[0] if len(kept) == 1 else Expr("*", tuple(kept))


def _make_quotient(top: Term, bottom: Term) -> Term:
    if isinstance(bottom, Expr) or bottom == 0:
        return Expr("/", (top, bottom))
    return make("*", divide(1, bottom), top)


def _make_power(base: Term, exponent: Term) -> Term:
    if isinstance(base, Expr) and base.op == "exp":
        return make("exp", make("*", exponent, base.args[0]))
    if not isinstance(exponent, Expr):
        if exponent.denominator == 2:
            return make("**", make("sqrt", base), exponent.numerator)
        if exponent.denominator != 1:
            return _radical(base, exponent)
        if abs(exponent.numerator) > MAX_DEGREE:
            raise InputError(f"a formula's exponent must be at most {MAX_DEGREE:,}")
        exponent = exponent.numerator
    return base if exponent == 1 else Expr("**", (base, exponent))


def _make_binomial(top: Term, count: Term) -> Term:
    """With a small whole count it is a polynomial, which every method can work with."""
    if not isinstance(count, int) or count > _MAX_FACTORS:
        return Expr("binomial", (top, count))
    if count <= 0:
        return 0 * top + int(count == 0)
    return make("*", divide(1, factorial(count)), *(top - k for k in range(count)))


def floor_of(term: Term) -> Term:
    """The greatest whole number that is at most the term."""
    match term:
        case Expr("/", (top, bottom)):
            return Expr("//", (top, bottom))
        case Expr("*", (Fraction() as scale, *rest)):
            return make("//", make("*", scale.numerator, *rest), scale.denominator)
    return make("//", term, 1)


def ceiling_of(term: Term) -> Term:
    """The least whole number that is at least the term."""
    if isinstance(term, Expr) and term.op == "/":
        return -Expr("//", (-term.args[0], term.args[1]))
    return -floor_of(-term)


def all_of(*conditions: Term) -> Term:
    """The conjunction of the conditions; true if there are none."""
    return _connect("and", conditions)


def any_of(*conditions: Term) -> Term:
    """The disjunction of the conditions; false if there are none."""
    return _connect("or", conditions)


def _connect(op: str, conditions: Iterable[Term]) -> Term:
    deciding = op == "or"
    kept: dict[Term, None] = {}
    for part in _flatten(op, conditions):
        if isinstance(part, Expr):
            kept[part] = None
        elif bool(part) == deciding:
            return deciding
    return Expr(op, tuple(kept)) if len(kept) > 1 else next(iter(kept), not deciding)


def _make_negation(condition: Expr) -> Term:
    if condition.op in OPPOSITES:
        return Expr(OPPOSITES[condition.op], condition.args)
    return condition.args[0] if condition.op == "not" else Expr("not", (condition,))


def _make_choice(condition: Term, then: Term, otherwise: Term) -> Term:
    if isinstance(condition, Expr):
        return Expr("if", (condition, then, otherwise))
    return then if condition else otherwise


def _make_series(body: Term, index: Expr, first: Term, last: Term) -> Term:
    if isinstance(first, Expr) or isinstance(last, Expr):
        return Expr("sum", (body, index, first, last))
    indices = range(math.ceil(first), math.floor(last) + 1)
    return make("+", *instances(body, index.name, indices, max(indices.stop - indices.start, 0)))


def instances(body: Term, name: str, values: Iterable[Term], count: int) -> list[Term]:
    """The body at each of `count` values. Loops within it draw on the same allowance of work."""
    allowance = _sum_allowance.get() or [MAX_SUM_STEPS]
    allowance[0] -= count * _steps(body)
    if allowance[0] < 0:
        raise InputError(f"a sum takes more than {MAX_SUM_STEPS:,} steps, which is the limit")
    token = _sum_allowance.set(allowance)
    try:
        terms = []
        for value in values:
            tick()
            terms.append(substitute(body, {name: value}))
    finally:
        _sum_allowance.reset(token)
    return terms


def _steps(term: Term) -> int:
    """The term's size, in which data count as one."""
    if not isinstance(term, Expr) or (term.op in LITERALS and not term.names):
        return 1
    return term.size if term.size < 50 else 1 + sum(map(_steps, term.args))


BUILDERS: dict[str, Callable[..., Term]] = {
    "+": _make_sum,
    "*": _make_product,
    "/": _make_quotient,
    "**": _make_power,
    "binomial": _make_binomial,
    "and": all_of,
    "or": any_of,
    "not": _make_negation,
    "if": _make_choice,
    "sum": _make_series,
}


def substitute(term: Term, values: Mapping[str, Term]) -> Term:
    """Replace names by terms, all at once. As in Python, a branch not taken is not evaluated.

    Raises `UndefinedError` if the result has no value.
    """
    if not isinstance(term, Expr):
        return term
    if term.op == "name":
        return values.get(term.name, term)
    if term.op in _FINISHED and not any(name in values for name in term.names):
        return term
    if term.op in ("sum", "for"):
        return _substitute_series(term, values)
    if term.op == "guarded":
        return _substitute_guarded(term, values)
    if term.op == "if":
        condition = substitute(term.args[0], values)
        if not isinstance(condition, Expr):
            return substitute(term.args[1 if condition else 2], values)
        return make("if", condition, *(substitute_branch(arg, values) for arg in term.args[1:]))
    if term.op in ("and", "or"):
        return _substitute_connective(term, values)
    return make(term.op, *(substitute(arg, values) for arg in term.args))


PI = Expr("pi")
CONSTANTS: Point = {"pi": PI, "e": Expr("exp", (1,))}
"""What these names stand for where they are no parameters."""

_FINISHED = LITERALS | {*CLOSED, "inf"}

UNDEFINED = Expr("/", (1, 0))
"""Stands in a branch that has no value, while it is still open whether that branch is taken."""
NO_TRUTH = Expr("==", (UNDEFINED, 0))


def substitute_branch(term: Term, values: Mapping[str, Term]) -> Term:
    """As `substitute`, for a term that may never be needed: if it has no value, that is kept."""
    try:
        return substitute(term, values)
    except UndefinedError:
        return NO_TRUTH if is_condition(term) else UNDEFINED


def _substitute_connective(term: Expr, values: Mapping[str, Term]) -> Term:
    kept: list[Term] = []
    for arg in term.args:
        part = substitute_branch(arg, values)
        if isinstance(part, Expr):
            kept.append(part)
        elif bool(part) == (term.op == "or"):
            return part
    if kept and all(part == NO_TRUTH for part in kept):
        raise UndefinedError("a part of the condition has no value")
    return make(term.op, *kept)


def _substitute_guarded(term: Expr, values: Mapping[str, Term]) -> Term:
    parts: list[Term] = []
    for guard, item in zip(term.args[::2], term.args[1::2], strict=True):
        if (guard := substitute(guard, values)) is not False:
            parts += [guard, (substitute if guard is True else substitute_branch)(item, values)]
    return make("guarded", *parts)


def _substitute_series(term: Expr, values: Mapping[str, Term]) -> Term:
    body, index, *over = term.args
    (name,) = free_names(index)
    inner = {key: values[key] for key in free_names(body) - {name} if key in values}
    taken = free_names(body, *inner.values())
    if name in free_names(*inner.values()):
        fresh = name
        while fresh in taken:
            fresh += "_"
        index = inner[name] = symbol(fresh)
    over = [substitute(each, values) for each in over]
    return make(term.op, substitute_branch(body, inner), index, *over)


def evaluate(term: Term, values: Mapping[str, Term]) -> Rational:
    """The term's rational (or true or false) value at a point that fixes all of its names."""
    result = substitute(term, values)
    if isinstance(result, Expr):
        cause = f"{min(result.names)} has no value" if result.names else "it is not rational"
        raise InputError(f"{result} is not a plain number: {cause}")
    return result


def negation(condition: Term) -> Term:
    """The opposite condition, with `not` pushed into the comparisons."""
    if not isinstance(condition, Expr):
        return not condition
    if condition.op in OPPOSITES:
        return Expr(OPPOSITES[condition.op], condition.args)
    if condition.op == "not":
        return condition.args[0]
    return make("or" if condition.op == "and" else "and", *map(negation, condition.args))


def restricted(condition: Term, values: Mapping[str, Term]) -> Term:
    """What is true just where the condition is, once the values are put in."""
    if isinstance(condition, Expr) and not is_total(condition):
        if condition.op == "not":
            return restricted(negation(condition.args[0]), values)
        if condition.op in ("and", "or"):
            return make(condition.op, *(restricted(part, values) for part in condition.args))
    try:
        return substitute(condition, values)
    except UndefinedError:
        return False


def pinned(point: Mapping[str, Term]) -> Term:
    """The condition that holds at just this point."""
    return all_of(*(make("==", symbol(name), value) for name, value in point.items()))


def pinned_in(condition: Term) -> dict[str, Term]:
    """The names that a conjunction sets equal to whole numbers."""
    point: dict[str, Term] = {}
    for part in parts_of(condition, "and"):
        match part:
            case Expr("==", (Expr("name", name=name), int(value))):
                point[name] = value
    return point


def parts_of(condition: Term, op: str) -> list[Term]:
    """The conditions that `op`, which is `and` or `or`, joins."""
    if isinstance(condition, Expr):
        return list(condition.args) if condition.op == op else [condition]
    return [] if bool(condition) == (op == "and") else [condition]


def is_transcendental(term: Term) -> bool:
    """Whether it has exp, log, atan, pi, an integral, a formula's zero or an irrational power."""
    return any(
        part.op in ("exp", "log", "atan", "pi", "formula")
        or (part.op == "root" and len(part.args) == 3)
        or (part.op == "**" and isinstance(part.args[1], Expr) and not part.args[1].names)
        for part in subterms(term, polynomials=False)
    )


def is_algebraic(term: Term) -> bool:
    """Whether it is free of sums, factorials, lists, names in exponents, and exp and its like."""
    return not is_transcendental(term) and not any(
        part.op in ("sum", *COUNTING)
        or part.op in STRUCTURAL
        or (part.op == "**" and isinstance(part.args[1], Expr))
        for part in subterms(term)
    )


def is_object(term: Term) -> bool:
    """Whether the term plainly stands for a list, a set, a graph or a text, and not a number."""
    return isinstance(term, Expr) and term.op in OBJECTS


def wholeness(term: Term) -> Term:
    """The condition that the term is a whole number."""
    return make("==", make("%", term, 1), 0)


def are_whole(names: Iterable[str]) -> Term:
    """The condition that these names are whole numbers."""
    return all_of(*(wholeness(symbol(name)) for name in names))


def whole_in(condition: Term) -> frozenset[str]:
    """The names that a conjunction declares to be whole, as `are_whole` does."""
    names = set()
    for part in parts_of(condition, "and"):
        match part:
            case Expr("==", (Expr("%", (Expr("name", name=name), 1)), 0)):
                names.add(name)
    return frozenset(names)


def without_wholeness(condition: Term) -> Term:
    """The conjunction, without the parts that declare names to be whole."""
    return all_of(*(part for part in parts_of(condition, "and") if not whole_in(part)))
