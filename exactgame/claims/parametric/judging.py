"""Prove a claim throughout its domain, or refute it at an explicit point."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from exactgame.checking.reals import counterexample
from exactgame.checking.regions import Case, RegionChecker
from exactgame.claims import numeric
from exactgame.claims.model import Claim, Finding, proved
from exactgame.claims.parametric import faults
from exactgame.claims.parametric.faults import Fault, filled, point_data
from exactgame.claims.parametric.multiples import judge_multiple
from exactgame.errors import CheckFailedError, InputError, UndefinedError
from exactgame.exact.leaves import leaves
from exactgame.exact.points import Point, value_at
from exactgame.exact.terms import Expr, Term, make, substitute
from exactgame.games.base import FiniteGame
from exactgame.report.document import Line, point_line
from exactgame.solvers.parametric.cells import Cover
from exactgame.solvers.parametric.domain import Domain, domain_of
from exactgame.solvers.parametric.solution import checked_cells, confirm_cover

_RELATIONS = {
    "value": ("==", "The value is ", "not "),
    "value_at_least": (">=", "The value is at least ", "which is less than "),
    "value_at_most": ("<=", "The value is at most ", "which is more than "),
}


def judge(claim: Claim) -> Finding:
    game = claim.game
    assert isinstance(game, FiniteGame)
    try:
        domain = domain_of(game)
    except InputError as error:
        raise claim.table.error(str(error)) from None
    if claim.assertion == "same_as":
        return judge_multiple(claim, game, domain.kept)
    judges: dict[str, Callable[[Claim, RegionChecker, Term], Fault | tuple[Line]]] = {
        "optimal": _optimal,
        "guarantees": _guarantee,
        "extreme": _extreme,
    }
    outcome = judges.get(claim.assertion, _value)(claim, RegionChecker(game), domain.kept)
    if isinstance(outcome, Fault):
        return _explained(claim, outcome)
    return proved(outcome, _scope(claim, domain))


def _scope(claim: Claim, domain: Domain) -> Line:
    names = ", ".join(sorted(claim.game.parameters | claim.for_all))
    if domain.kept is True:
        return f", for all real {names}." if names else "."
    rest = (" The game is not defined where ", domain.excluded, ".")
    return ", wherever ", domain.kept, ".", () if domain.excluded is False else rest


def _cases(checker: RegionChecker, domain: Term) -> Iterator[Case]:
    """Proved cases that cover the domain. A refutation need not wait for them all."""
    regions = []
    for cell in checked_cells(Cover(checker.game, domain), checker):
        yield cell.case
        regions.append(cell.case.where)
    confirm_cover(domain, regions)


def _value(claim: Claim, checker: RegionChecker, domain: Term) -> Fault | tuple[Line]:
    op, statement, contrast = _RELATIONS[claim.assertion]
    stated = claim.stated.term()
    for case in _cases(checker, domain):
        if (point := counterexample(case.where, make(op, case.value, stated))) is not None:
            there = filled(point, case.value, stated, *checker.game.terms())
            true = ("the value is ", value_at(case.value, there), ", ")
            try:
                return Fault(there, (true, contrast, value_at(stated, there)))
            except UndefinedError:
                return Fault(there, (true, "and the formula has none"))
    return ((statement, stated),)


def _optimal(claim: Claim, checker: RegionChecker, domain: Term) -> Fault | tuple[Line]:
    strategy = _strategy(checker, domain, claim.player, claim.stated)
    if isinstance(strategy, Fault):
        return strategy
    for case in _cases(checker, domain):
        if fault := faults.guarantee_fault(checker, case.where, claim.player, strategy, case.value):
            return Fault(fault.point, (fault.cause, ", which is the value"))
    return ("It secures the value against every reply",)


def _guarantee(claim: Claim, checker: RegionChecker, domain: Term) -> Fault | tuple[Line]:
    player, amount = claim.player, claim.stated.term()
    strategy = _strategy(checker, domain, player, claim.table["strategy"])
    if isinstance(strategy, Fault):
        return strategy
    verb = ("It earns at least ", "It concedes at most ")[player]
    fault = faults.guarantee_fault(checker, domain, player, strategy, amount)
    return fault or ((verb, amount, " against every reply"),)


def _extreme(claim: Claim, checker: RegionChecker, domain: Term) -> Fault | tuple[Line]:
    strategies = [_strategy(checker, domain, claim.player, item) for item in claim.stated.items()]
    if fault := next((each for each in strategies if isinstance(each, Fault)), None):
        return fault
    for case in _cases(checker, domain):
        if fault := faults.list_fault(checker, case, claim.player, strategies):
            return fault
    if len(strategies) == 1:
        return ("It is the only optimal strategy",)
    return ("Each is optimal and extreme, and there is no other",)


def _strategy(checker: RegionChecker, domain: Term, player: int, data: Any) -> Any:
    strategy = faults.read_strategy(checker.game, domain, player, data)
    if isinstance(strategy, Fault):
        return strategy
    return faults.strategy_fault(checker, domain, player, strategy) or strategy


def _explained(claim: Claim, fault: Fault) -> Finding:
    """The refutation, in the words of the numeric judge if the point is rational."""
    point = dict.fromkeys(claim.game.parameters | claim.for_all, 0) | dict(fault.point)
    finding = _judged_at(claim, point)
    if finding is None or finding.verdict == "undecided":
        return fault.finding()
    if finding.verdict == "proved":
        raise CheckFailedError("a counterexample does not refute the claim")
    return replace(
        finding,
        reason=("It fails at ", point_line(point), ". ", finding.reason)
        if point
        else finding.reason,
        witness={"at": point_data(point), **finding.witness},
    )


def _judged_at(claim: Claim, point: Point) -> Finding | None:
    if not point or any(isinstance(value, Expr) for value in point.values()):
        return None
    try:
        game = claim.game.substitute(point)
        values = {name: substitute(term, point) for name, term in claim.table.values.items()}
        table = replace(claim.table, values=dict(point) | values)
        there = replace(claim, game=game, table=table, for_all=frozenset())
        return numeric.judge(there) if game.is_numeric and _is_rational(there) else None
    except InputError:
        return None


def _is_rational(claim: Claim) -> bool:
    """Whether the strategies of a claim about a numeric game hold only rational numbers."""
    assert isinstance(claim.game, FiniteGame)
    if claim.assertion in _RELATIONS:
        return True
    data = claim.table["strategy"] if claim.assertion == "guarantees" else claim.stated
    items = data.items() if claim.assertion == "extreme" else [data]
    strategies = [faults.read_strategy(claim.game, True, claim.player, item) for item in items]
    return not any(isinstance(weight, Expr) for weight in leaves(strategies))
