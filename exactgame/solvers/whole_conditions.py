"""Sets of parameter values, some of them whole: short conditions for them."""

from collections.abc import Iterable
from itertools import combinations

from exactgame.checking.cases.algebra import between_whole_numbers, fraction
from exactgame.checking.cases.feasible import least, possible
from exactgame.checking.cases.steps import condition_step, examine
from exactgame.exact.numbers import common_denominator
from exactgame.exact.polynomials import Ring, is_rational_function
from exactgame.exact.terms import (
    COMPARISONS,
    Expr,
    Term,
    all_of,
    any_of,
    free_names,
    is_algebraic,
    make,
    negation,
    parts_of,
    subterms,
    symbol,
)
from exactgame.running import tick
from exactgame.solvers.inequalities import chained, inequality


def gaps(domain: Term, regions: Iterable[Term], integers: frozenset[str]) -> list[Term]:
    """Conjunctions that hold every point of the domain that no region holds. None means covered."""
    outcomes = examine(condition_step(domain, any_of(*regions)), integers)
    return [each.where for each in outcomes if each.verdict != "holds"]


def implies(hypothesis: Term, conclusion: Term, integers: frozenset[str]) -> bool:
    """Whether the implication is proved. What is not algebraic must be a part of the hypothesis."""
    if conclusion in parts_of(hypothesis, "and"):
        return True
    plain = all_of(*filter(is_algebraic, parts_of(hypothesis, "and")))
    return is_algebraic(conclusion) and not possible(all_of(plain, negation(conclusion)), integers)


def tidy(conjunction: Term, integers: frozenset[str]) -> Term:
    """The same set, without the parts that the others imply, and with `n >= 3` for `2*n > 5`."""
    parts = [_spelled(part, integers) for part in parts_of(conjunction, "and")]
    for name in sorted(free_names(*parts) & integers):
        own = all_of(*(p for p in parts if free_names(p) == {name} and is_algebraic(p)))
        x = symbol(name)
        plain = (isinstance(p, Expr) and p.args[0] == x for p in parts_of(own, "and"))
        if not all(plain):
            low, high = least(own, x, integers), least(own, -x, integers)
            ends = (low is None or make(">=", x, low), high is None or make("<=", x, -high))
            parts = [*parts_of(all_of(*ends), "and"), *parts]
    parts = list(dict.fromkeys(parts))
    for first, second in combinations(list(parts), 2):
        if _closes(first, second) and {first, second} <= set(parts):
            assert isinstance(first, Expr)
            parts = [Expr("==", first.args), *(p for p in parts if p not in (first, second))]
    for part in sorted(parts, key=_length)[::-1]:
        if implies(all_of(*(p for p in parts if p != part)), part, integers):
            parts.remove(part)
    return chained(sorted(parts, key=lambda p: (_is_class(p), sorted(free_names(p)))))


def _length(part: Term) -> tuple[bool, int]:
    return (not isinstance(part, Expr) or part.op != "==" or _is_class(part), len(repr(part)) // 4)


def _is_class(part: Term) -> bool:
    return any(each.op == "%" for each in subterms(part))


def _closes(first: Term, second: Term) -> bool:
    return (
        isinstance(first, Expr)
        and isinstance(second, Expr)
        and {first.op, second.op} == {"<=", ">="}
        and first.args == second.args
    )


def _spelled(part: Term, integers: frozenset[str]) -> Term:
    """A comparison of polynomials with whole coefficients, each on its positive side."""
    if not isinstance(part, Expr) or part.op not in COMPARISONS:
        return part
    if not is_rational_function(*part.args):
        return part
    top, bottom = fraction(part.args[0] - part.args[1])
    if bottom != 1 or not isinstance(top, Expr):
        return part
    op = part.op
    if top.names <= integers and op not in ("==", "!="):
        condition, opposite, meant = between_whole_numbers(top if op in (">=", "<") else -top)
        whole = condition if meant == ("=" in op) else opposite
        assert isinstance(whole, Expr)
        op, top = whole.op, whole.args[0] - whole.args[1]
        if len(whole.names) > 1 and (op, whole.args[1]) in ((">=", 1), ("<=", -1)):
            op, top = op[0], whole.args[0]
    ring = Ring.of(top)
    polynomial = ring.polynomial(top)
    return inequality(polynomial * common_denominator(polynomial.coeffs()), op, ring)


def merged(conjunctions: Iterable[Term], integers: frozenset[str]) -> list[Term]:
    """Tidy conjunctions with the same union, in which those are joined that can be."""
    parts = list(dict.fromkeys(tidy(each, integers) for each in conjunctions))
    if len(parts) > 2 and (whole := _hull(parts, parts, integers)) is not None:
        return [whole]
    kept: list[Term] = []
    while parts:
        tick()
        first = parts.pop(0)
        for other in reversed(kept):
            hull = _hull([other, first], [*kept, first, *parts], integers)
            if hull is not None:
                kept.remove(other)
                parts.insert(0, hull)
                break
        else:
            kept.append(first)
    return kept


def union(conjunctions: Iterable[Term], integers: frozenset[str]) -> Term:
    """A short condition for the union."""
    return any_of(*merged(conjunctions, integers))


def _hull(group: list[Term], everything: list[Term], integers: frozenset[str]) -> Term | None:
    """The bounds that all of the group share, if they let in nothing from outside everything."""
    if not all(map(is_algebraic, group)):
        return None
    bounds: list[Term] = []
    for part in (part for each in group for part in parts_of(each, "and")):
        split = isinstance(part, Expr) and part.op == "==" and not _is_class(part)
        bounds += [Expr(op, part.args) for op in (">=", "<=")] if split else [part]  # type: ignore[union-attr]
    shared = [b for b in dict.fromkeys(bounds) if all(implies(g, b, integers) for g in group)]
    inside = implies(all_of(*shared), any_of(*filter(is_algebraic, everything)), integers)
    return tidy(all_of(*shared), integers) if inside else None
