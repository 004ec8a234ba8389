"""How the value depends on a parameter, from formulas that are proved to give it on a cover.

Each question becomes conditions on those formulas. Two points are compared by giving the parameter
a second name, and limits come from `asymptotics`.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import product
from typing import Any, TypeAlias

from exactgame.checking.base import Answered, Checker, Proof
from exactgame.checking.cells import cells
from exactgame.checking.conditions import failure
from exactgame.checking.counterexamples import Counterexample
from exactgame.checking.statements import Compared, End, Extremum, Monotone, Slope, Tends, Trend
from exactgame.errors import UndecidedError
from exactgame.exact.asymptotics import Limit, eventually, limits
from exactgame.exact.calculus import derivative
from exactgame.exact.leaves import leaves
from exactgame.exact.points import defined
from exactgame.exact.spans import Span
from exactgame.exact.terms import (
    Term,
    all_of,
    any_of,
    free_names,
    make,
    pinned,
    restricted,
    substitute,
    symbol,
    whole_in,
    wholeness,
)
from exactgame.games.base import Game

Cases: TypeAlias = Sequence[tuple[Term, Term]]
"""Each formula for the value, after its region."""


def whole_names(game: Game) -> frozenset[str]:
    """The game's sizes, and the parameters that are declared whole."""
    return game.integers | whole_in(game.where)


def trend(
    checker: Checker[Any, Any],
    region: Term,
    fact: Trend,
    cases: Cases,
    others: Cases,
    hints: Iterable[Any],
) -> Answered:
    """`others` are the cases of a game that is compared. A hint is where an extremum may be."""
    integers = whole_names(checker.game)
    if isinstance(fact, Compared):
        pairs = ((all_of(region, a, b), v, w) for (a, v), (b, w) in product(cases, others))
        return _first_failure(pairs, fact.op, integers)
    if isinstance(fact, Slope):
        if point := failure(region, has_room(region, fact.name), integers):
            return replace(point, cause="the formula holds at a single point")
        slopes = ((where, derivative(value, fact.name)) for where, value in cases)
        given = all_of(region, defined(fact.formula))
        return _first_failure(
            ((all_of(given, w), s, fact.formula) for w, s in slopes), "==", integers
        )
    if isinstance(fact, Monotone):
        return _monotone(checker, region, fact, cases)
    if isinstance(fact, Extremum):
        return _extremum(region, fact, cases, integers, list(hints))
    return _tends(region, fact, cases, integers)


def _first_failure(
    questions: Iterable[tuple[Term, Term, Term]], op: str, integers: frozenset[str]
) -> Answered:
    for region, left, right in questions:
        if point := failure(region, make(op, left, right), integers):
            return replace(point, found={"sides": (left, right)})
    return Proof("real algebra")


def _fresh(name: str, *terms: Term) -> str:
    return max(free_names(*terms) | {name}, key=len) + "_"


def has_room(region: Term, name: str) -> Term:
    """Where the region goes on for a while on one side, as the parameter alone changes."""
    large = _fresh(name, region)
    sides = ({name: symbol(name) + make("/", side, symbol(large))} for side in (1, -1))
    return any_of(*(eventually(restricted(region, moved), large) for moved in sides))


def require_variation(checker: Checker[Any, Any], name: str) -> None:
    """A trend holds the other parameters fixed, and says nothing if they then fix this one too."""
    domain, integers = checker.domain, whole_names(checker.game)
    second = _fresh(name, domain)
    pair = all_of(
        domain, restricted(domain, {name: symbol(second)}), make("<", symbol(name), symbol(second))
    )
    if not failure(pair, False, integers | ({second} if name in integers else set())):
        raise UndecidedError(
            f"the parameter {name} cannot change in this domain while all else is fixed; "
            "write an equation between parameters with 'set', and not with 'where'"
        )


def _monotone(checker: Checker[Any, Any], region: Term, fact: Monotone, cases: Cases) -> Answered:
    name, integers = fact.name, whole_names(checker.game)
    x, second = symbol(name), _fresh(name, region, *leaves(cases))
    later: Term = symbol(second)
    within = region
    if name in integers and (fact.stepwise or _has_no_gaps(region, name, second, integers)):
        later, within = x + 1, checker.domain if fact.stepwise else region
    elif fact.stepwise:
        raise UndecidedError(f"the parameter {name} is not a whole number")
    moved = {name: later}
    order = all_of(
        region, make("<", x, later) if later != x + 1 else True, restricted(within, moved)
    )
    pairs = (
        (all_of(order, here, restricted(there, moved)), substitute(w, moved), v)
        for (here, v), (there, w) in product(cases, cases)
    )
    found = _first_failure(pairs, fact.op, integers | ({second} if name in integers else set()))
    return (
        found if isinstance(found, Proof) else replace(found, found={**found.found, "later": later})
    )


def _has_no_gaps(region: Term, name: str, second: str, integers: frozenset[str]) -> bool:
    x, later = symbol(name), symbol(second)
    goes_on = all_of(region, make("<", x, later), restricted(region, {name: later}))
    return not failure(goes_on, restricted(region, {name: x + 1}), integers | {second})


def _extremum(
    region: Term, fact: Extremum, cases: Cases, integers: frozenset[str], hints: Sequence[Any]
) -> Answered:
    name, amount = fact.name, fact.amount
    if name in free_names(*leaves((amount, fact.at, hints))):
        raise UndecidedError(f"an extremum over {name}, and its place, cannot depend on {name}")
    if not isinstance(amount, str):
        sides = [(all_of(region, where), amount, value) for where, value in cases]
        op = fact.op if fact.attained else fact.op[0]
        if isinstance(found := _first_failure(sides, op, integers), Counterexample):
            return found
    elif fact.attained or (amount == "inf") != (fact.op == ">="):
        raise UndecidedError("an infinite extremum is one that is not attained")
    if not fact.attained:
        for end in (each for each in hints if isinstance(each, End)):
            if isinstance(_tends(region, Tends(name, end, amount), cases, integers), Proof):
                return Proof("limit")
        raise UndecidedError("the value stays short of that, and is not shown to come near it")
    assert not isinstance(amount, str)
    places = [fact.at] if fact.at is not None else [h for h in hints if not isinstance(h, End)]
    reached = any_of(*(all_of(region, where, make("==", value, amount)) for where, value in cases))
    hit = any_of(*(_holds_at(reached, name, place, name in integers) for place in places))
    if not (point := failure(region, hit, integers)):
        return Proof("real algebra")
    others = {key: at for key, at in point.at.items() if key != name}
    if fact.at is not None:
        return Counterexample(
            others, cause=("the value is not that at ", symbol(name), " = ", fact.at)
        )
    if failure(all_of(pinned(others), reached), False, integers):
        raise UndecidedError("no formula was found for where that is attained")
    return Counterexample(others, cause="the value never reaches that")


def _holds_at(condition: Term, name: str, place: Term, is_whole: bool) -> Term:
    return all_of(restricted(condition, {name: place}), not is_whole or wholeness(place))


def approaches(
    region: Term, name: str, end: End, cases: Cases, is_whole: bool
) -> Iterator[tuple[Term, Limit]]:
    """Conditions on the other names under which the region reaches the end, each with the limit.

    A whole name may reach it by several residues, whose conditions then overlap.
    """
    x = symbol(name)
    moved = {name: -end.side * x if end.at is None else end.at + make("/", end.side, x)}
    if end.at is not None and (is_whole or name in free_names(end.at)):
        raise UndecidedError(f"the parameter {name} cannot tend to {end.at}")
    for where, value in cases:
        terms = [restricted(all_of(region, where), moved), substitute(value, moved)]
        tails = (
            [t for span, t in cells(terms, name, Span(1)) if span.last is None]
            if is_whole
            else [terms]
        )
        for inside, formula in tails:
            if (reaches := eventually(inside, name)) is not False:
                yield from (
                    (all_of(reaches, given), limit) for given, limit in limits(formula, name)
                )


def _tends(region: Term, fact: Tends, cases: Cases, integers: frozenset[str]) -> Answered:
    if fact.name in free_names(*leaves(fact.limit)):
        raise UndecidedError(f"a limit in {fact.name} cannot depend on it")
    found = list(approaches(region, fact.name, fact.end, cases, fact.name in integers))
    if point := failure(region, any_of(*(given for given, _ in found)), integers):
        return replace(point, cause="the domain does not reach that end")
    for given, limit in found:
        same: Term = limit == fact.limit
        if not (isinstance(limit, str) or isinstance(fact.limit, str)):
            same = make("==", limit, fact.limit)
        if point := failure(all_of(region, given), same, integers):
            return replace(point, cause=("the value comes near to ", limit))
    return Proof("limit")
