"""The one way in which the kernel decides a condition: for a cover, a comparison or a claim.

Real names go to `reals`. One whole name that has a least value goes to `cells`, and sums or several
whole names to `cases`. Each is sound alone, so where one gives up the next is tried.
"""

from dataclasses import replace
from functools import partial

from exactgame.checking.counterexamples import Counterexample
from exactgame.checking.reals import counterexample
from exactgame.errors import TooLargeError, UndecidedError
from exactgame.exact.algebraic import floor
from exactgame.exact.intervals import is_univariate, solution_set
from exactgame.exact.points import defined
from exactgame.exact.polynomials import Ring
from exactgame.exact.spans import Span
from exactgame.exact.terms import (
    COUNTING,
    STRUCTURAL,
    Expr,
    Term,
    all_of,
    free_names,
    is_total,
    is_transcendental,
    parts_of,
    subterms,
    whole_in,
)
from exactgame.running import tick


def failure(region: Term, condition: Term, integers: frozenset[str]) -> Counterexample | None:
    """A point of the region, with the least whole names, at which the condition is not true.

    None proves that there is no such point.
    """
    if region is False or condition is True or _is_identity(condition):
        return None
    names = free_names(region, condition)
    whole = (integers | whole_in(region)) & names
    methods = [_by_cases, _by_reals] if whole else [_by_reals]
    has_sum = any(part.op == "sum" for term in (region, condition) for part in subterms(term))
    if whole and is_transcendental(all_of(region, condition)):
        methods = [_by_reals]
    elif len(whole) == 1 and not has_sum and (first := _least(region, min(whole))) is not None:
        plain = all(map(_suits_cells, (region, condition)))
        methods.insert(0 if plain else 1, partial(_by_cells, first=first))
    if isinstance(condition, Expr) and condition.op == "==" and len(set(condition.args)) == 1:
        methods.append(_by_definition)
    errors = []
    for method in methods:
        try:
            found = method(region, condition, whole)
        except (UndecidedError, TooLargeError) as error:
            tick()
            errors.append(error)
        else:
            order = sorted(names, key=lambda name: (name not in whole, name))
            return found and replace(found, at={name: found.at.get(name, 0) for name in order})
    raise UndecidedError(str(errors[0]))


def _is_identity(condition: Term) -> bool:
    """Whether this is an equation between polynomials that agree term by term."""
    if not (isinstance(condition, Expr) and condition.op == "==" and is_total(condition)):
        return False
    left, right = condition.args
    return not Ring.of(left, right).quotient(left - right)


def _least(region: Term, name: str) -> int | None:
    """A whole number below which the name cannot be, if a part of the region plainly says so."""
    ends = []
    for part in parts_of(region, "and"):
        plain = is_univariate(part) and free_names(part) == {name}
        if plain and (found := solution_set(part)) and not found[0][0].infinite:
            ends.append(floor(found[0][0].number))
    return max(ends, default=None)


def _suits_cells(term: Term) -> bool:
    """Whether it is free of factorials and remainders by a name, which make endless cells."""
    return not any(
        part.op in (*COUNTING, *STRUCTURAL)
        or (part.op in ("%", "//") and isinstance(part.args[1], Expr))
        for part in subterms(term)
    )


def _by_definition(region: Term, condition: Term, whole: frozenset[str]) -> Counterexample | None:
    """A term equals itself just where it has a value."""
    return failure(region, defined(condition), whole)


def _by_reals(region: Term, condition: Term, whole: frozenset[str]) -> Counterexample | None:
    point = counterexample(region, condition, whole)
    return None if point is None else Counterexample(point, least=not whole)


def _by_cells(
    region: Term, condition: Term, whole: frozenset[str], first: int
) -> Counterexample | None:
    from exactgame.checking.powers import first_wrong

    point = first_wrong(region, condition, min(whole), Span(first))
    return None if point is None else Counterexample(point)


def _by_cases(region: Term, condition: Term, whole: frozenset[str]) -> Counterexample | None:
    from exactgame.checking.cases.steps import Failure, Step, condition_step, first_failure_of

    step = condition_step(region, condition)
    if isinstance(condition, Expr) and condition.op in ("==", ">=", "<="):
        step = Step("identity", region, condition.args[0], condition.op, condition.args[1])
    found = first_failure_of([step], whole, sorted(whole))
    return Counterexample(found.point, found.least) if isinstance(found, Failure) else found
