"""Prove comparisons of sums for all values of their names, or find where one first fails."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import islice
from typing import Literal

from exactgame.checking.cases.cases import Case, split
from exactgame.checking.cases.closed_forms import ClosedForms
from exactgame.checking.cases.feasible import least_values, points_of, some_point
from exactgame.checking.counterexamples import Counterexample
from exactgame.errors import InputError, UndecidedError, UndefinedError
from exactgame.exact.polynomials import simplified
from exactgame.exact.terms import (
    Point,
    Term,
    all_of,
    any_of,
    free_names,
    make,
    pinned,
    symbol,
)
from exactgame.games.base import point_text
from exactgame.running import progress, tick

MAX_POINTS = 300
"""How many sizes are tried one by one."""


@dataclass(frozen=True, slots=True)
class Step:
    """The statement that `left op right` at every point where `given` holds."""

    topic: Literal["payoff", "weight", "label", "total", "reply", "identity"]
    given: Term
    left: Term
    op: str
    right: Term
    label: tuple[Term, ...] = ()
    """The entry of a mixture that the step is about."""


@dataclass(frozen=True, slots=True)
class Outcome:
    """How a step ends in one case. The terms are in the game's own names."""

    classes: tuple[Term, ...]
    conditions: tuple[Term, ...]
    verdict: Literal["holds", "fails", "undefined", "unknown"]
    left: Term = 0
    right: Term = 0
    reason: str = ""

    @property
    def where(self) -> Term:
        return all_of(*self.classes, *self.conditions)


def condition_step(given: Term, condition: Term) -> Step:
    """The condition is true."""
    return Step("identity", given, make("if", condition, 1, 0), "==", 1)


def is_proved(
    steps: Iterable[Step], integers: frozenset[str], fixed: tuple[tuple[str, Term], ...] = ()
) -> bool:
    return all(e.verdict == "holds" for step in steps for e in examine(step, integers, fixed))


@lru_cache(maxsize=1 << 10)
def examine(
    step: Step, integers: frozenset[str], fixed: tuple[tuple[str, Term], ...] = ()
) -> tuple[Outcome, ...]:
    """The step's outcome in each of some cases that cover what is given. All must hold.

    The names in `integers` are whole, and the others real. Those in `fixed` have that value.
    """

    def outcomes(step: Step) -> tuple[Outcome, ...]:
        results = split(lambda case: outcome(case, step, dict(fixed)), integers)
        return tuple(filter(None, results))

    try:
        return outcomes(step)
    except UndecidedError as error:
        tick()
        everywhere = outcomes(condition_step(step.given, False))
        return tuple(replace(each, verdict="unknown", reason=str(error)) for each in everywhere)


def outcome(case: Case, step: Step, values: Mapping[str, Term]) -> Outcome | None:
    """The step's outcome in the case; None if the case lies outside what is given."""
    left: Term = 0
    right: Term = 0
    verdict: Literal["holds", "fails", "undefined", "unknown"]
    reason, forms = "", ClosedForms(case, values)
    try:
        if not forms.holds(step.given):
            return None
        left, right = forms.value(step.left), forms.value(step.right)
        verdict = "holds" if forms.compare(step.op, left, right) else "fails"
    except UndefinedError as error:
        verdict, reason = "undefined", str(error)
    except (UndecidedError, InputError) as error:
        tick()
        verdict, reason = "unknown", str(error)
    classes = (make("==", make("%", symbol(x), d), r) for x, (d, r) in case.classes.items())
    conditions = tuple(map(case.unscaled, case.conditions))
    left, right = (simplified(case.unscaled(each)) for each in (left, right))
    return Outcome(tuple(classes), conditions, verdict, left, right, reason)


@dataclass(frozen=True, slots=True)
class Failure:
    """A step that fails where its names take these values."""

    step: Step
    outcome: Outcome
    point: Point
    least: bool = True


def first_failure_of(
    steps: Sequence[Step],
    integers: frozenset[str],
    sizes: Sequence[str],
    check_at: Callable[[Point], Counterexample | None] | None = None,
) -> Failure | Counterexample | None:
    """None proves the steps. Where their cases do not, the `sizes` are tried from the least.

    If the steps are still in doubt at some sizes, `check_at` settles what they stand for.
    """
    doubts = [e for step in steps for e in examine(step, integers) if e.verdict != "holds"]
    reasons = [each.reason for each in doubts if each.verdict == "unknown"]
    reason = reasons[0] if reasons else "an inequality was neither proved nor refuted"
    cleared = ""
    suspects = points_of(any_of(*(each.where for each in doubts)), sizes, integers)
    for count, point in enumerate(suspects):
        progress(f"trying {point_text(point)}")
        if failure := _refutation(steps, integers, point) or _contradiction(steps, integers, point):
            return failure
        if count == MAX_POINTS:
            break
        if not is_proved(steps, integers, tuple(point.items())):
            if check_at is None:
                break
            try:
                if found := check_at(point):
                    return found
            except UndecidedError:
                tick()
                break
        cleared = f"; it holds in every case up to {point_text(point)}, which is no proof"
    else:
        return None
    failing = any_of(*(each.where for each in doubts if each.verdict != "unknown"))
    for point in islice(points_of(failing, sizes, integers), 3):
        if failure := _refutation(steps, integers, point):
            return replace(failure, least=False)
    raise UndecidedError(f"no template applies: {reason}{cleared}")


def _refutation(steps: Sequence[Step], integers: frozenset[str], point: Point) -> Failure | None:
    """A failure of a step at these sizes, confirmed with every name fixed."""
    for step in steps:
        names = sorted(free_names(step.given, step.left, step.right) - point.keys())
        for each in examine(step, integers, tuple(point.items())):
            if each.verdict not in ("fails", "undefined"):
                continue
            try:
                indices = least_values(each.where, [x for x in names if x in integers], integers)
                found = some_point(all_of(each.where, pinned(indices or {})), integers) or {}
            except UndecidedError:
                tick()
                continue
            witness = {**point, **{name: found.get(name, 0) for name in names}}
            result = outcome(Case(integers), step, witness)
            if result and not result.conditions and result.verdict in ("fails", "undefined"):
                return Failure(step, result, witness)
    return None


def _contradiction(steps: Sequence[Step], integers: frozenset[str], point: Point) -> Failure | None:
    """A comparison that is false at a size where its sums and powers cannot be written out."""
    for step in steps:
        if free_names(step.given, step.left, step.right) - point.keys() or is_proved(
            [step], integers, tuple(point.items())
        ):
            continue
        # Bounds in place of an equation keep the sums as formulas.
        here = all_of(*(make(op, symbol(x), k) for x, k in point.items() for op in ("<=", ">=")))
        if not is_proved([condition_step(here, step.given)], integers):
            continue
        for op in {"==": "<>", ">=": "<", "<=": ">"}.get(step.op, ""):
            found = examine(replace(step, given=here, op=op), integers)
            if found and all(each.verdict == "holds" for each in found):
                return Failure(step, replace(found[0], verdict="fails"), point)
    return None
