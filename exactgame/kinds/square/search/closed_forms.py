"""Exact solutions of one or two equations, near a solution that is known in decimals."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import product

from exactgame.errors import UndecidedError
from exactgame.exact.algebraic import real_roots, real_term
from exactgame.exact.calculus import derivative
from exactgame.exact.elementary import Normal, normal
from exactgame.exact.numbers import to_rational
from exactgame.exact.points import Branches, bounds_at
from exactgame.exact.polynomials import atoms_of
from exactgame.exact.terms import (
    Expr,
    Point,
    Term,
    free_names,
    is_transcendental,
    make,
    substitute,
    symbol,
)
from exactgame.exact.tower import degrees, grouped
from exactgame.running import unless_undecided

CLOSE = Fraction(1, 10**6)
_INVERSES = {"log": "exp", "exp": "log"}


def solution_near(equations: Sequence[Term], names: Sequence[str], near: Point) -> dict[str, Term]:
    """Formulas for the names that make each equation 0. `near` gives every name a rational."""
    if not names:
        return {}
    factors = [each for equation in equations for each in _vanishing(equation, names, near)]
    factors.sort(key=lambda each: (len(each.names & set(names)), each.size))
    if len(names) == 2 and len(factors) > 1 and not any(map(is_transcendental, factors)):
        factors += _eliminated(factors[0], factors[-1], names, near)
    for solve in (_closed_form, _named_zero):
        for factor, name in sorted(product(factors, names), key=_needs_an_inverse):
            with unless_undecided():
                if name in factor.names and (formula := solve(factor, name, near)) is not None:
                    rest = [substitute(each, {name: formula}) for each in factors]
                    found = solution_near(rest, [each for each in names if each != name], near)
                    return found | {name: normal(substitute(formula, found))}
    raise UndecidedError("the ends of a density's interval were not found")


def _needs_an_inverse(pair: tuple[Expr, str]) -> bool:
    """Of an equation in several names, those outside its functions are solved for first."""
    equation, name = pair
    inside = any(atom.op != "name" and name in atom.names for atom in atoms_of(equation))
    return inside and len(equation.names) > 1


def _at(term: Term, near: Point) -> Fraction:
    return bounds_at(term, CLOSE**4, near)[0]


def _vanishing(equation: Term, names: Sequence[str], near: Point) -> Iterator[Expr]:
    """The factors that have a zero close to the point, by the length of Newton's step."""
    form = Normal(equation)
    for base, power in form.factored(form.functions[0])[1] if form.functions[0] else ():
        factor = form.expanded(base)
        if power > 0 and isinstance(factor, Expr):
            steep = max(abs(_at(derivative(factor, name), near)) for name in names)
            if abs(_at(factor, near)) < CLOSE * steep:
                yield factor


def _eliminated(first: Term, second: Term, names: Sequence[str], near: Point) -> Iterator[Expr]:
    form = Normal(first, second)
    one, other = (form.norm(each.numerator) for each in form.functions)
    for name in names:
        if symbol(name) in form.atoms:
            generator = str(form.atom(symbol(name)))
            yield from _vanishing(form.expanded(one.resultant(other, generator)), names, near)


def _closed_form(equation: Term, name: str, near: Point) -> Term | None:
    """An algebraic number, or what roots, exp and log make of a linear or quadratic equation."""
    form = Normal(equation)
    polynomial = form.functions[0].numerator
    if free_names(equation) == {name} and not is_transcendental(equation):
        roots = map(real_term, real_roots(form.norm(polynomial)))
        return _nearest(list(roots), symbol(name), near)
    moving = [k for k in degrees(polynomial) if name in form.atoms[k].names]
    if len(moving) != 1:
        if is_transcendental(equation) or not form.radicals:
            return None
        factor = next(_vanishing(form.expanded(form.norm(polynomial)), [name], near), None)
        return None if factor is None else _closed_form(factor, name, near)
    atom = form.atoms[moving[0]]
    parts = {
        int(m.total_degree()): form.expanded(c) for m, c in grouped(polynomial, moving[0].__eq__)
    }
    if (level := _nearest(list(_zeros(parts)), atom, near)) is None or atom.op == "name":
        return level
    if atom.op in _INVERSES:
        inner = make(_INVERSES[atom.op], level)
    elif moving[0] in form.radicals:
        inner = make("**", level, form.radicals[moving[0]][0])
    else:
        return None
    argument = Branches(near).value(atom.args[0])
    return _closed_form(argument - inner, name, near)


def _zeros(parts: dict[int, Term]) -> Iterator[Term]:
    """Of a polynomial with these coefficients, by their degrees."""
    degree = max(parts)
    if parts.keys() <= {0, degree}:
        power = make("/", -parts.get(0, 0), parts[degree])
        yield power if degree == 1 else make("**", power, Fraction(1, degree))
    elif degree == 2:
        c, b, a = (parts.get(k, 0) for k in range(3))
        for side in (-1, 1):
            yield make("/", side * make("sqrt", b * b - 4 * a * c) - b, 2 * a)


def _nearest(formulas: Sequence[Term], unknown: Expr, near: Point) -> Term | None:
    close = (each for each in formulas if abs(_at(each - unknown, near)) < 100 * CLOSE)
    return next((normal(Branches(near).value(normal(each))) for each in close), None)


def _named_zero(equation: Term, name: str, near: Point) -> Term | None:
    """`root(f, low, high)`, with the simplest ends between which f is seen to rise or to fall."""
    if free_names(equation) != {name}:
        return None
    formula = substitute(Branches(near).value(equation), {name: symbol("t")})
    for steps in (10, 100, 1000, 10**5):
        low = Fraction(math.floor(_at(symbol(name), near) * steps), steps)
        zero = make("root", formula, to_rational(low), to_rational(low + Fraction(1, steps)))
        with unless_undecided():
            if abs(_at(zero - symbol(name), near)) < 100 * CLOSE:
                return zero
    return None


def shortened(
    terms: list[Term], equations: Sequence[Term], names: Sequence[str], near: Point
) -> list[Term]:
    """Each term, or a shorter one in which an equation has replaced a transcendental part."""
    factors = (
        each for equation in equations if names for each in _vanishing(equation, names, near)
    )
    if (factor := next(filter(is_transcendental, factors), None)) is None:
        return terms
    form = Normal(factor, *terms)
    zero, *functions = form.functions
    linear = (
        k for k, d in degrees(zero.numerator).items() if d == 1 and is_transcendental(form.atoms[k])
    )
    if (k := max(linear, default=None)) is None:
        return terms
    parts = {m.is_one(): form.expanded(c) for m, c in grouped(zero.numerator, k.__eq__)}
    spelling = {form.atoms[k]: make("/", -parts.get(True, 0), parts[False])}
    sides = ((form.expanded(p, spelling) for p in (f.numerator, f.denominator)) for f in functions)
    others = (normal(make("/", *pair)) for pair in sides)
    return [min(pair, key=lambda each: len(str(each))) for pair in zip(terms, others, strict=True)]
