"""Theorems, and every way to make one, after the manner of LCF (Milner) and HOL Light.

A rule is given the statement that is wanted. It returns a theorem of that statement or of its
denial, or None if it settles neither. The rules rest on weak duality alone: what one player can
secure, the other cannot beat. So they hold for a game that has no value, too.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import InitVar, dataclass, replace
from functools import partial
from typing import Any, Literal

from exactgame.checking.base import Answered, Checker, Proof
from exactgame.checking.counterexamples import Counterexample
from exactgame.checking.registry import checker_of
from exactgame.checking.statements import (
    Bound,
    Ceiling,
    Compared,
    Excludes,
    Extreme,
    Fact,
    Family,
    Holds,
    Measure,
    Misshapen,
    Monotone,
    Multiple,
    Optimal,
    Secures,
    Statement,
    Trend,
    Unique,
    Value,
    Vertices,
    as_good,
    covering,
)
from exactgame.errors import CheckFailedError, UndecidedError
from exactgame.exact.terms import (
    Term,
    all_of,
    any_of,
    free_names,
    is_total,
    make,
    pinned,
    restricted,
    substitute,
    symbol,
)
from exactgame.games.base import PLAYERS, Game

_KEY = object()


@dataclass(frozen=True, eq=False, repr=False)
class Theorem:
    statement: Statement
    rule: str
    premises: tuple[Theorem, ...]
    working: Any
    """What the rule worked out. For a denial, that is its `Counterexample`."""
    key: InitVar[object]

    def __post_init__(self, key: object) -> None:
        if key is not _KEY:
            raise TypeError("only the rules of the kernel make a theorem")

    def __getstate__(self) -> dict[str, object]:
        """The working may hold FLINT's objects, which do not pickle."""
        return vars(self) | {"working": None}


def verdict(
    statement: Statement, theorem: Theorem | None
) -> Literal["proved", "refuted", "undecided"]:
    """What a theorem makes of a statement."""
    if type(theorem) is Theorem and theorem.statement == statement:
        return "proved"
    if type(theorem) is Theorem and theorem.statement == statement.denial():
        return "refuted"
    return "undecided"


def _conclude(statement: Statement, answer: Answered, *premises: Theorem) -> Theorem:
    if isinstance(answer, Proof):
        return Theorem(
            replace(statement, denied=False), answer.rule, premises, answer.working, _KEY
        )
    return Theorem(replace(statement, denied=True), "counterexample", premises, answer, _KEY)


def _region(statement: Statement) -> tuple[Checker[Any, Any], Term]:
    checker = checker_of(statement.game)
    return checker, all_of(checker.domain, statement.where)


def _require_within(statement: Statement, where: Term) -> None:
    checker, region = _region(statement)
    if where != statement.where and checker.failure(region, where):
        raise CheckFailedError("a theorem was used outside its region")


def _fact(statement: Statement, premise: Theorem, denied: bool = False) -> Fact:
    """What the premise says, once it is seen to speak of the statement's game and points."""
    given = premise.statement
    if type(premise) is not Theorem or given.game != statement.game or given.denied != denied:
        raise CheckFailedError("a theorem was used for another than it is")
    _require_within(*((given, statement.where) if denied else (statement, given.where)))
    return given.fact


def _secured(fact: Fact, player: int) -> Term | None:
    """What the fact shows that the player can secure, or come near to."""
    if isinstance(fact, Value) or (isinstance(fact, Secures | Bound) and fact.player == player):
        return fact.amount
    return None


def _ceiling(fact: Fact, player: int) -> Term | None:
    """What the fact shows that the player cannot beat."""
    if isinstance(fact, Ceiling) and fact.player == player:
        return fact.amount
    return _secured(fact, 1 - player)


def check(statement: Statement, hints: Iterable[Any] = (), *premises: Theorem) -> Theorem:
    """Ask the game's checker. Raises `UndecidedError` if it cannot tell."""
    (checker, region), fact = _region(statement), statement.fact
    given = [_fact(statement, premise) for premise in premises]
    answer: Answered
    match fact:
        case Secures(player, Family() as family, amount):
            return _in_the_limit(statement, player, family, amount, hints)
        case Secures(_, Misshapen(cause)) if point := checker.failure(region, False):
            answer = replace(point, flaw=cause)
        case Secures(_, _, amount) | Bound(_, amount) | Ceiling(_, amount) if point := _lacks_value(
            checker, region, amount
        ):
            answer = point
        case Secures(player, strategy, amount):
            answer = checker.secures(region, player, strategy, amount, hints)
        case Bound(player, amount):
            answer = checker.bound(region, player, amount, hints)
        case Ceiling(player, amount):
            answer = checker.ceiling(region, player, amount, hints)
        case Unique(player):
            answer = checker.unique(region, player, _solution(given), hints)
        case Extreme():
            answer = checker.extreme(region, fact, _solution(given), hints)
        case Multiple(other, factor):
            answer = _multiple(checker, region, checker_of(other), factor)
        case Holds(conditions):
            answer = _holds(checker, region, conditions)
        case Excludes(regions, excluded):
            answer = _excludes(checker, regions, excluded)
        case Vertices() | Measure() if statement.game.is_numeric and region is True:
            from exactgame.checking.measures import measured

            answer = measured(checker, fact, given, hints)
        case _:
            raise UndecidedError("this is judged only for a game whose data are rational numbers")
    return _conclude(statement, answer, *premises)


def _lacks_value(checker: Checker[Any, Any], region: Term, term: Term) -> Counterexample | None:
    point = None if is_total(term) else checker.failure(region, make("==", term, term))
    return point and replace(point, cause=("the formula ", term, " has no value"))


def _solution(facts: Sequence[Fact]) -> Sequence[Secures]:
    match facts:
        case [Secures(0) as first, Secures(1) as second] if first.amount == second.amount:
            if not any(isinstance(each.strategy, Family) for each in (first, second)):
                return first, second
    raise UndecidedError("this needs an optimal strategy for each player, and none is known")


def _multiple(
    checker: Checker[Any, Any], region: Term, other: Checker[Any, Any], factor: Term
) -> Answered:
    if point := _lacks_value(checker, region, factor):
        return point
    if (
        factor == 1
        and replace(other.game, title=checker.game.title, where=checker.game.where) == checker.game
    ):
        outside = checker.failure(region, other.game.where)
    elif other.game.integers - checker.game.integers:
        raise UndecidedError("the other game has a free size that this one does not have")
    elif not (outside := checker.failure(region, all_of(other.scope, other.validity))):
        return checker.multiple(region, other, factor)
    return replace(outside, cause="the other game is not defined") if outside else Proof("identity")


def _holds(checker: Checker[Any, Any], region: Term, conditions: Sequence[Term]) -> Answered:
    for k, condition in enumerate(conditions):
        if point := checker.failure(region, condition):
            return replace(point, found={"condition": k})
    return Proof("real algebra")


def _excludes(
    checker: Checker[Any, Any], regions: Sequence[Term], excluded: Term | None
) -> Answered:
    scope, valid = checker.scope, checker.validity
    questions = [
        (all_of(scope, each), valid, "a piece applies, but the game is not defined")
        for each in regions
    ]
    if excluded is not None:
        questions += [
            (all_of(scope, valid, excluded), False, "the game is defined, but is said not to be"),
            (scope, any_of(valid, excluded), "the game is not defined, but that is not said"),
        ]
    for region, condition, cause in questions:
        if point := checker.failure(region, condition):
            return replace(point, cause=cause)
    return Proof("real algebra")


def _in_the_limit(
    statement: Statement, player: int, family: Family, amount: Term, hints: Iterable[Any]
) -> Theorem:
    """The members secure the amount, less their own name, which comes as near 0 as one likes."""
    (checker, region), small = _region(statement), symbol(family.name)
    taken = statement.game.parameters | statement.game.variables
    if family.name in taken | free_names(region, amount, family.edge):
        raise UndecidedError(f"the name {family.name} of a family has another meaning already")
    if checker.failure(region, make(">", family.edge, 0)):
        raise UndecidedError("a family of strategies has no members")
    where = all_of(statement.where, make("<", 0, small), make("<=", small, family.edge))
    fact = Secures(player, family.strategy, amount + (small if player else -small))
    members = check(Statement(statement.game, fact, where), hints)
    if members.statement.denied:
        return _conclude(statement, replace(members.working, flaw=()), members)
    return _conclude(statement, Proof("limit"), members)


def value(statement: Statement, first: Theorem, second: Theorem) -> Theorem | None:
    """A `Value`, from what each player secures."""
    secured = _secured(_fact(statement, first), 0), _secured(_fact(statement, second), 1)
    if isinstance(statement.fact, Value) and secured == (statement.fact.amount,) * 2:
        return _conclude(statement, Proof("minimax"), first, second)
    return None


def compare(statement: Statement, known: Theorem) -> Theorem | None:
    """A `Value` or a `Bound`, or its denial, from another."""
    (checker, region), fact, given = _region(statement), statement.fact, _fact(statement, known)
    if not isinstance(fact, Value | Bound):
        return None
    players = (fact.player,) if isinstance(fact, Bound) else PLAYERS
    if isinstance(given, Value):
        op = "==" if isinstance(fact, Value) else (">=", "<=")[fact.player]
        point = checker.failure(region, make(op, given.amount, fact.amount))
        return _conclude(statement, point or Proof("comparison"), known)
    for player in players:
        if (most := _ceiling(given, player)) is not None and (
            point := checker.failure(region, as_good(player, most, fact.amount))
        ):
            return _conclude(statement, point, known)
    if (
        isinstance(fact, Bound)
        and (least := _secured(given, fact.player)) is not None
        and not checker.failure(region, as_good(fact.player, least, fact.amount))
    ):
        return _conclude(statement, Proof("comparison"), known)
    return None


def optimal(statement: Statement, tried: Theorem, known: Theorem | None = None) -> Theorem | None:
    """`Optimal`, or its denial, from whether the strategy secures an amount that `known` names.

    It is optimal if it secures what the opponent can hold it to. It is not if it is no strategy,
    or fails to secure an amount beyond which the opponent can secure nothing.
    """
    fact, denied = statement.fact, tried.statement.denied
    secured = _fact(statement, tried, denied)
    if not (isinstance(fact, Optimal) and isinstance(secured, Secures)):
        return None
    if isinstance(fact.strategy, Family) or (fact.player, fact.strategy) != (
        secured.player,
        secured.strategy,
    ):
        return None
    if denied and tried.working.flaw:
        return _conclude(statement, tried.working, tried)
    given = known and _fact(statement, known)
    if (
        known
        and given
        and (_ceiling if denied else _secured)(given, 1 - fact.player) == secured.amount
    ):
        return _conclude(statement, tried.working if denied else Proof("saddle"), tried, known)
    return None


def by_cases(statement: Statement, parts: Sequence[Theorem]) -> Theorem:
    """The fact, if the parts prove it on regions that cover the statement's, and its denial if
    one denies it. Otherwise the denial of that cover, with a point that is left open."""
    for part in parts:
        given = part.statement
        if type(part) is not Theorem or (given.game, given.fact) != (
            statement.game,
            statement.fact,
        ):
            raise CheckFailedError("a theorem was used for another than it is")
        if given.denied:
            _fact(statement, part, denied=True)
            return _conclude(statement, part.working, part)
    regions = [part.statement.where for part in parts]
    cover = check(covering(statement.game, regions, statement.where))
    return cover if cover.statement.denied else _conclude(statement, Proof("cases"), *parts, cover)


def instance(statement: Statement, point: Mapping[str, Term]) -> Statement:
    """What the statement says where some of its names take these values."""
    game, fact = statement.game, statement.fact
    if free_names(*point.values()) or point.keys() & game.variables:
        raise CheckFailedError("a point gives a number to each of some parameters")
    strategy = partial(checker_of(game).strategy_at, point=point)
    match fact:
        case Secures(_, Family()) | Optimal(_, Family()):
            raise UndecidedError("a family of strategies is not judged point by point")
        case Secures(player, given, amount):
            fact = Secures(player, strategy(player, given), substitute(amount, point))
        case Optimal(player, given):
            fact = Optimal(player, strategy(player, given))
        case Extreme(player, listed):
            fact = replace(fact, strategies=tuple(strategy(player, each) for each in listed))
        case Bound(_, amount) | Value(amount):
            fact = replace(fact, amount=substitute(amount, point))
        case Multiple(other, factor):
            fact = Multiple(other.substitute(point), substitute(factor, point))
        case _:
            raise UndecidedError("this is not judged point by point")
    return Statement(game.substitute(point), fact, restricted(statement.where, point))


def from_instance(
    statement: Statement, point: Mapping[str, Term], theorem: Theorem
) -> Theorem | None:
    """What a theorem about that instance shows of the statement, at the point."""
    there = replace(statement, where=all_of(statement.where, pinned(point)))
    match verdict(instance(statement, point), theorem):
        case "proved":
            return _conclude(there, Proof("instance"), theorem)
        case "refuted":
            found = replace(theorem.working, at={**point, **theorem.working.at})
            checker, region = _region(there)
            return _conclude(there, found, theorem) if checker.failure(region, False) else None
    return None


def from_values(
    statement: Statement,
    values: Sequence[Theorem],
    others: Sequence[Theorem] = (),
    hints: Iterable[Any] = (),
) -> Theorem:
    """A `Trend`, or its denial, from the value on regions that cover the statement's.

    For `Compared`, the other game's value is needed in the same way.
    """
    from exactgame.checking.trends import trend

    (checker, region), fact = _region(statement), statement.fact
    if not isinstance(fact, Trend):
        raise CheckFailedError("a rule was used for another statement than it is for")
    whole = checker.domain if isinstance(fact, Monotone) and fact.stepwise else region
    cases, theirs = _cases(checker, whole, statement.game, values), []
    if isinstance(fact, Compared):
        other = checker_of(fact.other)
        if other.game.integers - checker.game.integers:
            raise UndecidedError("the other game has a free size that this one does not have")
        if point := checker.failure(region, all_of(other.scope, other.validity)):
            return _conclude(statement, replace(point, cause="the other game is not defined"))
        theirs = _cases(checker, region, fact.other, others)
    return _conclude(
        statement, trend(checker, region, fact, cases, theirs, hints), *values, *others
    )


def _cases(
    checker: Checker[Any, Any], region: Term, game: Game, values: Sequence[Theorem]
) -> list[tuple[Term, Term]]:
    """The regions and formulas of these theorems on the game's value, but for those that miss."""
    cases = []
    for each in values:
        given = each.statement
        if (
            type(each) is not Theorem
            or given.game != game
            or given.denied
            or not isinstance(given.fact, Value)
        ):
            raise CheckFailedError("a theorem was used for another than it is")
        if checker.failure(all_of(region, given.where), False):
            cases.append((given.where, given.fact.amount))
    if checker.failure(region, any_of(*(where for where, _ in cases))):
        raise UndecidedError("this needs the value everywhere, and that is not known")
    return cases
