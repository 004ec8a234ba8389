"""Reduce a condition to the inequalities that matter.

With one name the result is read off the set itself. With several, each comparison is put in
terms of irreducible polynomials, and whatever the rest already implies is dropped.
"""

from collections.abc import Sequence
from contextlib import suppress
from itertools import combinations

from exactgame.checking.reals import BUDGET, is_satisfiable
from exactgame.errors import OutOfTimeError, UndecidedError, UndefinedError
from exactgame.exact.intervals import comparisons, is_univariate, solution_set
from exactgame.exact.points import complement, divisors, holds_at
from exactgame.exact.polynomials import Ring, factors, is_rational_function
from exactgame.exact.terms import (
    COMPARISONS,
    Expr,
    Term,
    all_of,
    any_of,
    make,
    negation,
    parts_of,
    substitute,
)
from exactgame.running import share_of_time
from exactgame.solvers.inequalities import MIRRORED, chained, inequality, polynomial_condition
from exactgame.solvers.radicals import has_few_roots, without_roots

EFFORT = BUDGET // 100
"""The budget of a question whose answer only makes a condition shorter."""


def simplified_condition(condition: Term, given: Term = True) -> Term:
    """A short condition on real names that agrees with this one wherever `given` holds."""
    if not isinstance(condition, Expr):
        return condition
    if is_univariate(both := all_of(given, condition)):
        assert isinstance(both, Expr)
        found = solution_set(both)
        return found == solution_set(given) or polynomial_condition(found, min(both.names))
    normal = _normal(condition)
    if given is True and is_univariate(normal):
        return simplified_condition(normal)
    if implies(all_of(given, normal), False):
        return False
    reduced = _reduced(normal, given)
    if any(each.op in ("==", "!=") for each in (*comparisons(condition), *comparisons(reduced))):
        # An equation may have been found, or a strict inequality, and then more can go.
        reduced = _reduced(_solved(reduced), given)
    if is_univariate(reduced):
        return simplified_condition(reduced)
    return _arranged(reduced)


def implies(hypothesis: Term, conclusion: Term, budget: int = EFFORT) -> bool:
    """Whether the implication is proved within the budget, and a small part of any time limit."""
    with share_of_time(10):
        try:
            return not is_satisfiable(all_of(hypothesis, complement(conclusion)), budget=budget)
        except OutOfTimeError:
            raise
        except UndecidedError:
            pass
    return False


def _normal(condition: Term) -> Term:
    """The condition without `not`, and without division in comparisons of rational functions."""
    if not isinstance(condition, Expr):
        return condition
    if not condition.names:
        return holds_at(condition)
    if condition.op == "not":
        return _normal(negation(condition.args[0]))
    if condition.op not in COMPARISONS:
        return make(condition.op, *map(_normal, condition.args))
    if not is_rational_function(*condition.args):
        return _plain(condition)
    ring = Ring.of(*condition.args)
    try:
        function = ring.quotient(condition.args[0]) - ring.quotient(condition.args[1])
        poles = [
            ring.quotient(each).numerator for side in condition.args for each in divisors(side)
        ]
    except UndefinedError:
        return False
    nonzero = [inequality(base, "!=", ring) for pole in poles for base, _ in factors(pole)[1]]
    product = (
        function.numerator
        if condition.op in ("==", "!=")
        else function.numerator * function.denominator
    )
    scale, powers = factors(product)
    if powers and condition.op in ("==", "!="):
        each = (inequality(base, condition.op, ring) for base, _ in powers)
        return all_of(*nonzero, make("or" if condition.op == "==" else "and", *each))
    if len(powers) == 1 and powers[0][1] % 2:
        product = powers[0][0] * (1 if scale > 0 else -1)
    return all_of(*nonzero, inequality(product, condition.op, ring))


def _plain(comparison: Expr) -> Term:
    """A comparison in one name without its square roots, if the checker finds the two alike."""
    if len(comparison.names) > 1 or not has_few_roots(comparison):
        return comparison
    try:
        plain = simplified_condition(without_roots(comparison))
    except UndefinedError:
        return comparison
    return plain if implies(plain, comparison) and implies(comparison, plain) else comparison


def _reduced(condition: Term, context: Term) -> Term:
    """The condition, which can hold in the context, without what the context makes needless."""
    if not isinstance(condition, Expr):
        return condition
    if condition.op in COMPARISONS:
        return implies(context, condition) or _tightened(condition, context)
    conjunction = condition.op == "and"
    parts = list(condition.args) if conjunction else _joined(condition.args, context)
    for k in sorted(range(len(parts)), key=lambda k: -_weight(parts[k])):
        others = parts[:k] + parts[k + 1 :]
        if conjunction:
            parts[k] = _reduced(parts[k], all_of(context, *others))
        elif implies(all_of(context, parts[k]), any_of(*others)):
            parts[k] = False
        else:
            # Alternatives within an alternative need only serve where the outer ones do not.
            nested = any(len(parts_of(each, "or")) > 1 for each in parts_of(parts[k], "and"))
            elsewhere = map(complement, others) if nested else ()
            parts[k] = _reduced(parts[k], all_of(context, *elsewhere))
    if not conjunction and implies(context, any_of(*parts)):
        return True
    return make(condition.op, *parts)


def _solved(condition: Term) -> Term:
    """The condition with each equation of a conjunction solved for a name, where that is linear."""
    if not isinstance(condition, Expr) or condition.op in COMPARISONS:
        return condition
    parts = list(map(_solved, condition.args))
    for k in range(len(parts) if condition.op == "and" else 0):
        if solution := _linear_solution(parts[k]):
            name, value = solution
            with suppress(UndefinedError):
                parts = [_normal(substitute(part, {name.name: value})) for part in parts]
                parts[k] = make("==", name, value)
    return make(condition.op, *parts)


def _linear_solution(part: Term) -> tuple[Expr, Term] | None:
    if not (isinstance(part, Expr) and part.op == "==" and is_rational_function(*part.args)):
        return None
    ring = Ring.of(*part.args)
    polynomial = ring.polynomial(part.args[0] - part.args[1])
    for k, name in reversed(list(enumerate(ring.atoms))):
        if (slope := polynomial.derivative(k)).is_constant() and not slope.is_zero():
            return name, ring.expanded(ring.generators[k] - polynomial / slope)
    return None


def _weight(condition: Term) -> int:
    return condition.size if isinstance(condition, Expr) else 0


def _tightened(comparison: Expr, context: Term) -> Term:
    """The comparison without its factors of fixed sign, and as an equation if it comes to one."""
    if not is_rational_function(*comparison.args):
        return comparison
    ring, op = Ring.of(*comparison.args), comparison.op
    scale, powers = factors(ring.polynomial(comparison.args[0] - comparison.args[1]))
    kept = []
    for base, power in powers:
        if len(powers) > 1 and implies(context, inequality(base, "<", ring)):
            scale *= (-1) ** power
        elif len(powers) == 1 or not implies(context, inequality(base, ">", ring)):
            kept.append(base ** (2 - power % 2))
    op = op if scale > 0 else MIRRORED[op]
    product = ring.one
    for factor in kept:
        product *= factor
    for other in {"<=": ("==",), ">=": ("==",), "!=": ("<", ">")}.get(op, ()):
        if implies(all_of(context, comparison), inequality(product, other, ring)):
            return _normal(inequality(product, other, ring))
    if len(factors(product)[1]) > 1:
        return make(op, ring.term(product), 0)
    return inequality(product, op, ring)


def _joined(alternatives: Sequence[Term], context: Term) -> list[Term]:
    """The alternatives, with those joined whose union is one conjunction of their own parts."""
    parts = list(alternatives)
    if len(parts) > 2 and (whole := _hull(parts, context)) is not None:
        return [whole]
    failed: set[tuple[Term, Term]] = set()
    while untried := [pair for pair in combinations(parts, 2) if pair not in failed]:
        first, second = untried[0]
        if _touch(first, second) and (hull := _hull([first, second], context)) is not None:
            parts = [part for part in parts if part not in (first, second)] + [hull]
        else:
            failed.add((first, second))
    return parts


def _touch(first: Term, second: Term) -> bool:
    """Whether two conjunctions compare the same things somewhere, as neighbours do."""
    sides = [
        {frozenset(part.args) for part in parts_of(each, "and") if isinstance(part, Expr)}
        for each in (first, second)
    ]
    return bool(sides[0] & sides[1])


def _hull(alternatives: Sequence[Term], context: Term) -> Term | None:
    bounds = dict.fromkeys(part for each in alternatives for part in parts_of(each, "and"))
    kept = []
    for bound in bounds:
        weaker = [bound]
        if isinstance(bound, Expr) and bound.op in ("<", ">"):
            weaker += [Expr(bound.op + "=", bound.args), Expr("!=", bound.args)]
        for candidate in weaker:
            others = (each for each in alternatives if bound not in parts_of(each, "and"))
            if all(implies(all_of(context, each), candidate) for each in others):
                kept.append(candidate)
                break
    hull = all_of(*kept)
    return hull if implies(all_of(context, hull), any_of(*alternatives)) else None


def _arranged(condition: Term) -> Term:
    """The same condition with its simplest parts first, in chains."""
    if not isinstance(condition, Expr) or condition.op in COMPARISONS:
        return condition
    parts = sorted(map(_arranged, condition.args), key=lambda part: (_weight(part), repr(part)))
    return chained(parts) if condition.op == "and" else any_of(*parts)
