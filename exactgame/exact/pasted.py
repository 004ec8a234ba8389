"""The functions that only sympy's printed formulas have, such as `Piecewise`, and integrals."""

from collections.abc import Sequence

from exactgame.errors import InputError
from exactgame.exact.terms import (
    UNDEFINED,
    Expr,
    Term,
    free_names,
    is_condition,
    make,
    substitute,
    symbol,
)

_OPS = {"Abs": "abs", "Min": "min", "Max": "max", "Mod": "%", "Eq": "==", "Ne": "!="}
_SHAPES = {
    "Abs": "x",
    "Min": "x, y, ...",
    "Max": "x, y, ...",
    "Mod": "x, y",
    "Eq": "x, y",
    "Ne": "x, y",
    "CRootOf": "p, k",
    "Sum": "x, (k, first, last)",
    "Piecewise": "(x, condition), ...",
}
PRINTED = frozenset(_SHAPES)


def printed_term(name: str, groups: Sequence[Sequence[Term]]) -> Term:
    """The term for a call. Each group is one argument, or the parts of a tuple that is one."""
    parts = [part for group in groups for part in group]
    shape = [[is_condition(part) for part in group] for group in groups]
    count = len(parts) if shape == [[False]] * len(parts) else 0
    if name == "Piecewise" and shape == [[False, True]] * len(groups):
        return piecewise([(formula, condition) for formula, condition in groups])
    if name == "Sum" and shape == [[False], [False] * 3] and _is_name(parts[1]):
        return make("sum", *parts)
    if name == "CRootOf" and count == 2:
        return _root(*parts)
    if name in _OPS and (count > 1 if "..." in _SHAPES[name] else count == 1 + (name != "Abs")):
        return make(_OPS[name], *parts)
    raise InputError(f"write {name}({_SHAPES[name]})")


def piecewise(cases: Sequence[tuple[Term, Term]]) -> Term:
    """The first formula whose condition holds. Where none does, it has no value."""
    result: Term = UNDEFINED
    for formula, condition in reversed(cases):
        result = make("if", condition, formula, result)
    return result


def _is_name(term: Term) -> bool:
    return isinstance(term, Expr) and term.op == "name"


def _root(polynomial: Term, index: Term) -> Term:
    """sympy counts from 0, real roots first, and counts a repeated root as often as it occurs."""
    from exactgame.exact.polynomials import Ring, factors, is_rational_function

    plain = len(free_names(polynomial)) == 1 and is_rational_function(polynomial)
    if plain and isinstance(index, int) and index >= 0:
        numerator = Ring.of(polynomial).quotient(polynomial).numerator
        if all(power == 1 for _, power in factors(numerator)[1]):
            return make("root", polynomial, index + 1)
    raise InputError("CRootOf(p, k) needs a polynomial p without repeated roots, and k from 0")


def integral_of(integrand: Term, variable: Term, start: Term, end: Term) -> Term:
    """`integral(f, t, a, b)`, with its variable renamed to t and f in lowest terms."""
    from exactgame.exact.polynomials import is_rational_function, simplified

    own = free_names(variable)
    plain = _is_name(variable) and free_names(integrand) <= own and is_rational_function(integrand)
    if not plain or isinstance(start, Expr):
        raise InputError(
            "integral(f, t, a, b) takes a quotient f of polynomials in t alone, and a rational a"
        )
    formula = simplified(substitute(integrand, dict.fromkeys(own, symbol("t"))))
    return Expr("integral", (Expr("formula", (formula,)), start, end))
