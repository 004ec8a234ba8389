"""Find a region of the parameters, around a point, in which no step of a proof fails."""

from collections.abc import Iterator, Sequence

from exactgame.checking.cases.feasible import least, possible, some_point
from exactgame.checking.cases.steps import Step, examine
from exactgame.checking.mixtures import whole_names
from exactgame.errors import UndefinedError
from exactgame.exact.points import holds_at
from exactgame.exact.polynomials import is_rational_function, simplified
from exactgame.exact.terms import (
    Expr,
    Point,
    Term,
    all_of,
    make,
    negation,
    parts_of,
    pinned,
    substitute,
    symbol,
)
from exactgame.games.formula import FormulaGame
from exactgame.solvers.whole_conditions import tidy

MAX_BOUNDS = 24
_NEAR = 12
"""Failures this near are looked for one by one, which is easier for z3."""


def region_near(
    game: FormulaGame, domain: Term, steps: Sequence[Step], base: Point, period: int
) -> Term | None:
    """A part of the domain that holds the base point; None if a step may fail at that point."""
    integers = whole_names(game)
    failures = []
    for step in steps:
        for each in examine(step, integers):
            if each.verdict != "holds":
                if possible(all_of(each.where, pinned(base)), integers):
                    return None
                failures.append(each.where)
    if not failures:
        return domain
    if len(base) == 1:
        bounds: Term | None = _interval(failures, base, period, integers)
    else:
        bounds = _exclusions(failures, base, game)
    return None if bounds is None else tidy(all_of(domain, bounds), integers)


def _interval(failures: list[Term], base: Point, period: int, integers: frozenset[str]) -> Term:
    """The longest progression through the base point, with the least step that goes on for ever."""
    ((name, start),) = base.items()
    assert isinstance(start, int)
    n = symbol(name)

    def nearest(residue: Term, direction: int) -> int | None:
        """How far it is to a failure."""
        for k in range(1, _NEAR):
            point: Point = {name: start + direction * k}
            there = (all_of(each, pinned(point)) for each in failures)
            if holds_at(residue, point) and any(possible(each, integers) for each in there):
                return k
        distance = direction * (n - start)
        beyond = (all_of(each, residue, make(">", distance, 0)) for each in failures)
        found = (least(each, distance, integers) for each in beyond if possible(each, integers))
        return min((k for k in found if k is not None), default=None)

    for step in (k for k in range(1, period + 1) if period % k == 0):
        residue = step == 1 or make("==", make("%", n, step), start % step)
        above = nearest(residue, 1)
        if above is None:
            break
    below = nearest(residue, -1)
    return all_of(
        below is None or make(">", n, start - below),
        above is None or make("<", n, start + above),
        residue,
    )


def _exclusions(failures: list[Term], base: Point, game: FormulaGame) -> Term | None:
    """Conditions, true at the base point, each of which shuts out a failure that was found."""
    integers = whole_names(game)
    bounds: list[Term] = []
    for failure in failures:
        while (point := some_point(all_of(failure, *bounds), integers)) is not None:
            parts = _projected(parts_of(failure, "and"), sorted(game.variables), point)
            false = [part for part in parts if not holds_at(part, base)]
            if not false or len(bounds) >= MAX_BOUNDS:
                return None
            bounds.append(_opposite(false[-1], base))
    for bound in reversed(bounds):
        others = all_of(*(each for each in bounds if each != bound))
        if not any(possible(all_of(failure, others), integers) for failure in failures):
            bounds.remove(bound)
    return all_of(*bounds)


def _opposite(part: Term, base: Point) -> Term:
    """The negation; but for a residue class, the class of the base point."""
    match part:
        case Expr("==", (Expr("%") as residue, _)):
            return make("==", residue, substitute(residue, base))
    return negation(part)


def _projected(parts: list[Term], indices: Sequence[str], point: Point) -> list[Term]:
    """The parts, with each index replaced by one of its bounds so that they hold at the point."""
    for index in (name for name in indices if name in point):
        for value in (*_bounds(parts, index), point[index]):
            try:
                changed = [substitute(part, {index: value}) for part in parts]
            except UndefinedError:
                continue
            if value is point[index] or all(holds_at(part, point) for part in changed):
                parts = changed
                break
    return parts


def _bounds(parts: list[Term], index: str) -> Iterator[Term]:
    """The values of the index at which a part that is linear in it is an equation."""
    for part in parts:
        if isinstance(part, Expr) and index in part.names and is_rational_function(*part.args):
            term = part.args[0] - part.args[1]
            slope = simplified(substitute(term, {index: symbol(index) + 1}) - term)
            if not isinstance(slope, Expr) and slope:
                yield simplified(symbol(index) - make("/", term, slope))
