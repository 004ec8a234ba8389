"""Terms to and from sympy. Both ways walk the tree, so no text is ever evaluated."""

from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any

import sympy

from exactgame.errors import InputError, excerpt
from exactgame.exact.balls import enclosure_of
from exactgame.exact.numbers import parse_number, to_rational
from exactgame.exact.parser import is_name
from exactgame.exact.pasted import integral_of, piecewise
from exactgame.exact.terms import (
    CLOSED,
    CONSTANTS,
    STRUCTURAL,
    Expr,
    Term,
    all_of,
    free_names,
    make,
    symbol,
)

_CLASSES = {
    "+": sympy.Add,
    "*": sympy.Mul,
    "**": sympy.Pow,
    "%": sympy.Mod,
    "abs": sympy.Abs,
    "min": sympy.Min,
    "max": sympy.Max,
    "sign": sympy.sign,
    "factorial": sympy.factorial,
    "binomial": sympy.binomial,
    "exp": sympy.exp,
    "log": sympy.log,
    "atan": sympy.atan,
    "and": sympy.And,
    "or": sympy.Or,
    "not": sympy.Not,
    "<": sympy.Lt,
    "<=": sympy.Le,
    "==": sympy.Eq,
    "!=": sympy.Ne,
    ">=": sympy.Ge,
    ">": sympy.Gt,
}
_OPS = {cls: op for op, cls in _CLASSES.items()}
_BUILDERS: Mapping[str, Callable[..., Any]] = {
    **_CLASSES,
    "/": lambda top, bottom: top / bottom,
    "//": lambda top, bottom: sympy.floor(top / bottom),
    "sqrt": sympy.sqrt,
    "radical": sympy.Pow,
    "pi": lambda: sympy.pi,
    "formula": lambda integrand: integrand,
    "integral": lambda integrand, *ends: sympy.Integral(integrand, (sympy.Symbol("t"), *ends)),
    "if": lambda condition, then, otherwise: sympy.Piecewise((then, condition), (otherwise, True)),
    "sum": lambda body, *limits: sympy.Sum(body, limits),
    "root": lambda polynomial, k: sympy.CRootOf(sympy.Poly(polynomial).sqf_part(), int(k) - 1),
}
_ASSUMPTIONS = {
    "positive": ">",
    "negative": "<",
    "nonnegative": ">=",
    "nonpositive": "<=",
    "nonzero": "!=",
}


class RootBetween(sympy.Expr):  # type: ignore[misc]
    """`root(f, a, b)`, for which sympy has nothing. `float` and `evalf` give its digits."""

    is_number = is_real = is_commutative = True

    def _eval_evalf(self, bits: int) -> Any:
        middle = enclosure_of(from_sympy(self), Fraction(1, 2 ** (bits + 16)))[0]
        return sympy.Float(to_sympy(middle), precision=bits)

    def _sympystr(self, printer: Any) -> str:
        return str(from_sympy(self))


def to_sympy(term: Term, symbols: Mapping[str, object] | None = None) -> Any:
    """The term in sympy. A name is its entry in `symbols`, or else a plain `Symbol`."""
    if isinstance(term, bool):
        return sympy.true if term else sympy.false
    if not isinstance(term, Expr):
        return sympy.Rational(term.numerator, term.denominator)
    if term.op == "name":
        return (symbols or {}).get(term.name, sympy.Symbol(term.name))
    if term.op == "item" and isinstance(base := term.args[0], Expr) and base.op == "name":
        return sympy.IndexedBase(base.name)[to_sympy(term.args[1], symbols)]
    if term.op in STRUCTURAL:
        raise InputError(f"{excerpt(str(term))} has no form in sympy")
    if term.op == "root" and len(term.args) == 3:
        formula, *ends = map(to_sympy, term.args)
        return RootBetween(sympy.Lambda(tuple(formula.free_symbols), formula), *ends)
    inner = None if term.op in CLOSED else symbols
    return _BUILDERS[term.op](*(to_sympy(arg, inner) for arg in term.args))


def from_sympy(expression: Any) -> Term:
    """The term for a sympy expression or condition. A `Float` means its shortest decimal."""
    if expression is sympy.true or expression is sympy.false:
        return bool(expression)
    if not isinstance(expression, sympy.Basic):
        raise InputError(f"{excerpt(str(expression))} is not a number or a formula")
    if expression.is_Rational:
        return to_rational(expression)
    if expression.is_Float and (number := parse_number(_decimal(expression))) is not None:
        return number
    if expression.is_Symbol and is_name(expression.name):
        return symbol(expression.name)
    if isinstance(expression, sympy.Pow) and expression.exp.is_Rational and expression.exp < 0:
        return make("/", 1, make("**", from_sympy(expression.base), -to_rational(expression.exp)))
    if isinstance(expression, sympy.log) and len(expression.args) == 2:
        return make("/", *(make("log", from_sympy(arg)) for arg in expression.args))
    if type(expression) in _OPS:
        return make(_OPS[type(expression)], *map(from_sympy, expression.args))
    if isinstance(expression, sympy.floor):
        return make("//", from_sympy(expression.args[0]), 1)
    if isinstance(expression, sympy.ceiling):
        return -make("//", -from_sympy(expression.args[0]), 1)
    if isinstance(expression, sympy.Piecewise):
        return piecewise([(from_sympy(value), from_sympy(when)) for value, when in expression.args])
    if isinstance(expression, sympy.ITE | sympy.Implies | sympy.Xor | sympy.Equivalent):
        return from_sympy(expression.to_nnf(simplify=False))
    return _special(expression)


def _special(expression: Any) -> Term:
    """A constant, or what binds a name of its own."""
    if expression is sympy.pi or expression is sympy.E:
        return CONSTANTS[str(expression).lower()]
    if isinstance(expression, sympy.Integral) and list(map(len, expression.limits)) == [3]:
        return integral_of(*map(from_sympy, (expression.function, *expression.limits[0])))
    if isinstance(expression, RootBetween):
        return make("root", *map(from_sympy, (expression.args[0].expr, *expression.args[1:])))
    if isinstance(expression, sympy.CRootOf) and expression.is_real:
        # sympy keeps the irreducible factor, whose real roots come first and are distinct.
        polynomial = expression.poly.as_expr(sympy.Symbol("x"))
        return make("root", from_sympy(polynomial), expression.index + 1)
    if isinstance(expression, sympy.Sum):
        result = from_sympy(expression.function)
        for limits in expression.limits:
            result = make("sum", result, *map(from_sympy, limits))
        return result
    raise InputError(
        f"{excerpt(str(expression))} cannot be used: formulas are made of rationals, plain names, "
        "powers, exp, log, atan, pi, Abs, Min, Max, sign, floor, ceiling, Mod, binomial, "
        "factorial, Sum, Piecewise "
        "and real CRootOf"
    )


def has_floats(expression: Any) -> bool:
    return bool(expression.has(sympy.Float))


def _decimal(number: Any) -> str:
    """sympy prints 15 digits of a float that has up to 17."""
    is_double = number._prec == 53 and sympy.Float(float(number)) == number
    return repr(float(number)) if is_double else str(number)


def assumed(variable: Any) -> Term:
    """What a symbol's assumptions say about its sign."""
    name = from_sympy(variable)
    if variable.is_real is False:
        raise InputError(f"the parameter {min(free_names(name))} must be real")
    signs = [op for fact, op in _ASSUMPTIONS.items() if getattr(variable, f"is_{fact}")]
    return all_of(*(make(op, name, 0) for op in signs[:1]))
