"""Terms to and from sympy. Both ways walk the tree, so no text is ever evaluated."""

from collections.abc import Callable, Mapping
from typing import Any

import sympy

from exactgame.errors import InputError, excerpt
from exactgame.exact.numbers import parse_number, to_rational
from exactgame.exact.parser import is_name
from exactgame.exact.terms import UNDEFINED, Expr, Term, all_of, free_names, make, symbol

_CLASSES = {
    "+": sympy.Add,
    "*": sympy.Mul,
    "**": sympy.Pow,
    "%": sympy.Mod,
    "abs": sympy.Abs,
    "min": sympy.Min,
    "max": sympy.Max,
    "sign": sympy.sign,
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


def to_sympy(term: Term, symbols: Mapping[str, object] | None = None) -> Any:
    """The term in sympy. A name is its entry in `symbols`, or else a plain `Symbol`."""
    if isinstance(term, bool):
        return sympy.true if term else sympy.false
    if not isinstance(term, Expr):
        return sympy.Rational(term.numerator, term.denominator)
    if term.op == "name":
        return (symbols or {}).get(term.name, sympy.Symbol(term.name))
    inner = None if term.op == "root" else symbols
    return _BUILDERS[term.op](*(to_sympy(arg, inner) for arg in term.args))


def from_sympy(expression: Any) -> Term:
    """The term for a sympy expression or condition. A `Float` means the decimal that it prints."""
    if expression is sympy.true or expression is sympy.false:
        return bool(expression)
    if expression.is_Rational:
        return to_rational(expression)
    if expression.is_Float and (number := parse_number(str(expression))) is not None:
        return number
    if expression.is_Symbol and is_name(expression.name):
        return symbol(expression.name)
    if isinstance(expression, sympy.Pow) and expression.exp.is_Rational and expression.exp < 0:
        return make("/", 1, make("**", from_sympy(expression.base), -to_rational(expression.exp)))
    if type(expression) in _OPS:
        return make(_OPS[type(expression)], *map(from_sympy, expression.args))
    if isinstance(expression, sympy.floor):
        return make("//", from_sympy(expression.args[0]), 1)
    if isinstance(expression, sympy.Piecewise):
        result: Term = UNDEFINED
        for formula, condition in reversed(expression.args):
            result = make("if", from_sympy(condition), from_sympy(formula), result)
        return result
    raise InputError(
        f"{excerpt(str(expression))} cannot be used: formulas are made of rationals, plain names, "
        "powers, Abs, Min, Max, sign, floor, Mod and Piecewise"
    )


def assumed(variable: Any) -> Term:
    """What a symbol's assumptions say about its sign."""
    name = from_sympy(variable)
    if variable.is_real is False:
        raise InputError(f"the parameter {min(free_names(name))} must be real")
    signs = [op for fact, op in _ASSUMPTIONS.items() if getattr(variable, f"is_{fact}")]
    return all_of(*(make(op, name, 0) for op in signs[:1]))
