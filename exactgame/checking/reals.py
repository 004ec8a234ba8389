"""Decide conditions on real and whole numbers: find a point, or prove that there is none.

Conditions of polynomials in real names are decidable (Tarski), and z3's procedure is complete
for them. Its work is bounded here, so any question may end undecided. With one name, the signs
at and between the real roots settle the matter without z3.
"""

import math
from collections.abc import Collection, Iterator
from fractions import Fraction

import z3

from exactgame.errors import UndecidedError
from exactgame.exact.algebraic import enclosure, real_term
from exactgame.exact.intervals import is_univariate, member, solution_set
from exactgame.exact.numbers import simplest_between, to_rational
from exactgame.exact.points import defined, holds_at, interior, negation, real_at
from exactgame.exact.smt import from_z3, to_z3, variable
from exactgame.exact.terms import Expr, Term, all_of, free_names, subterms
from exactgame.running import seconds_left, tick

__all__ = ["BUDGET", "counterexample", "defined", "find_point", "is_satisfiable"]

BUDGET = 30_000_000
"""z3's units of work for one question."""
UNITS_A_SECOND = 250_000
"""z3 does not count all its work, so it is also stopped after this generous share of time."""


def find_point(
    condition: Term, integers: Collection[str] = (), budget: int = BUDGET
) -> dict[str, Term] | None:
    """A point at which the condition is true, or None if there is provably none.

    The names in `integers` are whole, and the others real. A comparison of something that has no
    value is not true, and neither is its negation. Simple rational coordinates are preferred.
    """
    whole = frozenset(integers) & free_names(condition)
    if not whole and is_univariate(condition):
        found = solution_set(condition)
        return dict.fromkeys(free_names(condition), real_term(member(found))) if found else None
    point = _solve(condition, whole, budget)
    if point is None:
        return None
    if any(isinstance(value, Expr) for value in point.values()):
        try:
            point = _solve(interior(condition), whole, budget // 10) or point
        except UndecidedError:
            tick()
    if not holds_at(condition, point):
        raise UndecidedError("z3 offered a point that does not satisfy the condition")
    for name in point:
        simpler = ({**point, name: value} for value in _roundings(point[name], name in whole))
        point = next((each for each in simpler if holds_at(condition, each)), point)
    return point


def is_satisfiable(condition: Term, integers: Collection[str] = (), budget: int = BUDGET) -> bool:
    """Whether `find_point` would find a point; faster, as it does not build one."""
    if free_names(condition).isdisjoint(integers) and is_univariate(condition):
        return bool(solution_set(condition))
    return _model(condition, frozenset(integers), budget) is not None


def counterexample(
    hypothesis: Term, claim: Term, integers: Collection[str] = (), budget: int = BUDGET
) -> dict[str, Term] | None:
    """A point of the hypothesis where the claim is false or has no value; None proves the claim."""
    failure = negation(all_of(defined(claim), claim))
    point = find_point(all_of(hypothesis, failure), integers, budget)
    if point is None:
        return None
    return {name: point.get(name, 0) for name in sorted(free_names(hypothesis, claim))}


def _solve(condition: Term, integers: frozenset[str], budget: int) -> dict[str, Term] | None:
    model = _model(condition, integers, budget)
    if model is None:
        return None
    names = sorted(free_names(condition))
    return {name: from_z3(model.eval(variable(name, integers), True)) for name in names}


def _model(condition: Term, integers: frozenset[str], budget: int) -> z3.ModelRef | None:
    tick()
    if condition is False:
        return None
    discrete = integers & free_names(condition) or any(
        part.op in ("//", "%") for part in subterms(condition)
    )
    solver = z3.Solver() if discrete else z3.Tactic("qfnra-nlsat").solver()
    seconds = min(
        budget / UNITS_A_SECOND + 2, math.inf if (left := seconds_left()) is None else left
    )
    solver.set(rlimit=max(budget, 1), timeout=math.ceil(1000 * seconds) + 1)
    solver.add(to_z3(condition, integers))
    outcome = solver.check()
    if outcome == z3.unknown:
        if "keyboard" in solver.reason_unknown():
            raise KeyboardInterrupt
        tick()
        raise UndecidedError("z3 did not settle a system of inequalities within its budget")
    return solver.model() if outcome == z3.sat else None


def _roundings(value: Term, whole: bool) -> Iterator[Term]:
    """Rationals simpler than the value, and ever nearer to it."""
    number = real_at(value)
    yield from (
        small for small in (0, 1, -1, 2) if isinstance(value, Expr) or abs(small) < abs(value)
    )
    for bits in () if whole else (0, 1, 2, 4, 8, 16, 32, 64):
        width = Fraction(1, 2**bits)
        low, high = enclosure(number, width)
        rounded = simplest_between(low - width, high + width)
        if not isinstance(value, Expr) and rounded.denominator >= value.denominator:
            return
        yield to_rational(rounded)
