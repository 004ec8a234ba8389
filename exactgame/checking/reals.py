"""Decide conditions on real and whole numbers: find a point, or prove that there is none.

Conditions on polynomials in real names are decidable (Tarski). With one name, the signs at and
between the real roots settle the matter; with two, a sweep of the plane; and otherwise z3. Those
with exp, log, atan or pi go to `analysis`. The work is bounded, so a question may end undecided.
"""

import math
import threading
from collections.abc import Collection, Iterator, Sequence
from fractions import Fraction
from functools import lru_cache

from exactgame.errors import UndecidedError
from exactgame.exact.algebraic import real_term
from exactgame.exact.intervals import is_univariate, member, solution_set
from exactgame.exact.numbers import simplest_between, to_rational
from exactgame.exact.plane import Sweep, is_planar
from exactgame.exact.points import bounds_at, complement, holds_at, interior
from exactgame.exact.signs import compiled, is_plainly, stated_signs, truth_at
from exactgame.exact.terms import (
    Expr,
    Point,
    Term,
    all_of,
    free_names,
    is_algebraic,
    is_transcendental,
    parts_of,
    subterms,
)
from exactgame.running import seconds_left, tick

BUDGET = 30_000_000
"""The work that one question may take, in z3's units."""
UNITS_A_LINE = 1_000
"""What one vertical line of a sweep counts for."""
UNITS_AN_INTERVAL = 10_000
UNITS_A_SECOND = 500_000
"""z3 does not count all its work, so it is also stopped after this generous share of time."""


def find_point(
    condition: Term, integers: Collection[str] = (), budget: int = BUDGET
) -> dict[str, Term] | None:
    """A point at which the condition is true, or None if there is provably none.

    The names in `integers` are whole, and the others real. A comparison of something that has no
    value is not true, and neither is its negation. Simple rational coordinates are preferred.
    """
    whole = frozenset(integers) & free_names(condition)
    point = _any_point(condition, whole, budget)
    if point is None or (not whole and is_univariate(condition)):
        return point
    if any(isinstance(value, Expr) for value in point.values()):
        try:
            point |= _any_point(interior(condition), whole, budget // 10) or {}
        except UndecidedError:
            tick()
    if not holds_at(condition, point):
        raise UndecidedError("the point that was found does not satisfy the condition")
    for name in point:
        simpler = ({**point, name: value} for value in _roundings(point[name], name in whole))
        point = next((each for each in simpler if holds_at(condition, each)), point)
    return point


def is_satisfiable(condition: Term, integers: Collection[str] = (), budget: int = BUDGET) -> bool:
    """Whether `find_point` would find a point; faster, as it does not look for a simple one."""
    return _any_point(condition, frozenset(integers) & free_names(condition), budget) is not None


def counterexample(
    hypothesis: Term, claim: Term, integers: Collection[str] = (), budget: int = BUDGET
) -> dict[str, Term] | None:
    """A point of the hypothesis at which the claim is not true; None proves the claim."""
    outside = complement(claim)
    for part in alternatives(hypothesis) if outside is not False else ():
        if (point := find_point(all_of(part, outside), integers, budget)) is not None:
            return {name: point.get(name, 0) for name in sorted(free_names(hypothesis, claim))}
    return None


def point_outside(
    region: Term, others: Sequence[Term], names: Collection[str], budget: int = BUDGET
) -> Point | None:
    """A point of the region that is in none of the others; None if there is provably none.

    `names` are all their names, and real. Each of the others joins the question only once a point
    has been found in it, so the many that are far away cost little.
    """
    order = tuple(sorted(names))
    if (formula := compiled(region, order)) is not None:
        known = stated_signs(formula)
        if any((each := compiled(o, order)) and is_plainly(True, each, known) for o in others):
            return None
    for _ in range(len(others) + 1):
        if (found := _any_point(region, frozenset(), budget)) is None:
            return None
        point = dict.fromkeys(order, 0) | found
        if not (holds := truth_at(point))(region):
            break
        if (holder := next(filter(holds, others), None)) is None:
            return point
        region = all_of(region, complement(holder))
    raise UndecidedError("the point that was found does not satisfy the condition")


def alternatives(region: Term) -> Sequence[Term]:
    """Parts whose union is the region. Small questions are far easier than one large one."""
    parts = parts_of(region, "and")
    for k, part in enumerate(parts):
        if isinstance(part, Expr) and part.op == "or":
            return [all_of(*parts[:k], each, *parts[k + 1 :]) for each in part.args]
    return [region]


def _any_point(condition: Term, integers: frozenset[str], budget: int) -> dict[str, Term] | None:
    tick()
    if not isinstance(condition, Expr) or not condition.names:
        return {} if holds_at(condition) else None
    if is_transcendental(condition) or (not integers and _has_real_exponent(condition)):
        return _by_analysis(condition, integers, budget)
    if not integers and is_univariate(condition):
        found = solution_set(condition)
        return dict.fromkeys(condition.names, real_term(member(found))) if found else None
    if integers:
        return _ask_z3(condition, integers, budget)
    point = None if is_plainly_false(condition) else _real_point(condition, budget)
    return None if point is None else dict(point)


def is_plainly_false(condition: Term) -> bool:
    """Whether the signs that it asks of some polynomials contradict each other."""
    formula = compiled(condition, tuple(sorted(free_names(condition))))
    return formula is not None and is_plainly(False, formula, stated_signs(formula))


@lru_cache(maxsize=1 << 13)
def _real_point(condition: Expr, budget: int) -> Point | None:
    if not is_planar(condition):
        return _ask_z3(condition, frozenset(), budget)
    point = Sweep().point(condition, budget // UNITS_A_LINE + 1)
    return None if point is None else {name: real_term(x) for name, x in point.items()}


def _has_real_exponent(condition: Expr) -> bool:
    return any(
        part.op == "**" and isinstance(part.args[1], Expr)
        for part in subterms(condition, polynomials=False)
    )


def _by_analysis(condition: Expr, integers: frozenset[str], budget: int) -> dict[str, Term] | None:
    from exactgame.checking.analysis.relaxation import point_in_space
    from exactgame.checking.analysis.sweep import point_on_line

    if len(condition.names) > 1 or integers:

        def solve(part: Term) -> dict[str, Term] | None:
            whole = integers & free_names(part) if is_algebraic(part) else frozenset()
            return _any_point(part, whole, budget // 10)

        return point_in_space(condition, solve)
    point = point_on_line(condition, budget // UNITS_AN_INTERVAL + 20)
    return None if point is None else dict.fromkeys(condition.names, point)


def _ask_z3(condition: Expr, integers: frozenset[str], budget: int) -> dict[str, Term] | None:
    import z3

    from exactgame.exact.smt import context, from_z3, to_z3, variable

    discrete = integers or any(part.op in ("//", "%") for part in subterms(condition))
    solver = z3.Solver(ctx=context()) if discrete else z3.Tactic("qfnra-nlsat", context()).solver()
    solver.add(to_z3(condition, integers))
    seconds, left = budget / UNITS_A_SECOND + 1, seconds_left()
    milliseconds = math.ceil(1000 * (seconds if left is None else min(seconds, left))) + 1
    solver.set(rlimit=max(budget, 1), timeout=milliseconds)
    solver.set(ctrl_c=threading.current_thread() is threading.main_thread())
    outcome = solver.check()
    if outcome == z3.unsat:
        return None
    if outcome == z3.sat:
        model, names = solver.model(), sorted(condition.names)
        return {name: from_z3(model.eval(variable(name, integers), True)) for name in names}
    if "keyboard" in solver.reason_unknown():
        raise KeyboardInterrupt
    tick()
    raise UndecidedError("a system of inequalities was not settled within the budget")


def _roundings(value: Term, whole: bool) -> Iterator[Term]:
    """Rationals simpler than the value, and ever nearer to it."""
    yield from (k for k in (0, 1, -1, 2) if isinstance(value, Expr) or value**2 > k**2)
    for bits in () if whole else (0, 1, 2, 4, 8, 16, 32, 64):
        width = Fraction(1, 2**bits)
        low, high = bounds_at(value, width)
        rounded = simplest_between(low - width, high + width)
        if not isinstance(value, Expr) and rounded.denominator >= value.denominator:
            return
        yield to_rational(rounded)
