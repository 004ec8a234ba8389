"""Where a statement about strategies fails. Each function gives a `Fault`, or None for a proof."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from exactgame.checking.reals import counterexample, find_point
from exactgame.checking.regions import Case, RegionChecker, gap
from exactgame.checking.replies import NotAStrategyError
from exactgame.claims.model import Finding, refuted
from exactgame.errors import InputError, UndecidedError, UndefinedError
from exactgame.exact.leaves import leaves
from exactgame.exact.points import Point, defined, real_at, value_at
from exactgame.exact.printing import term_text
from exactgame.exact.terms import Term, free_names
from exactgame.formats.fields import Field
from exactgame.games.base import FiniteGame
from exactgame.games.constrained import Vector
from exactgame.kinds.registry import finite_kind_of
from exactgame.report.document import Line, point_line
from exactgame.solvers.parametric.guarantees import secure
from exactgame.solvers.parametric.vertices import same_lists, vertex_cells


class Fault(NamedTuple):
    point: Point
    """Names that it leaves out may have any value."""
    cause: Line
    """What is wrong there, to follow `At a = 1, `."""

    def finding(self) -> Finding:
        if not self.point:
            return refuted("As it stands, ", self.cause, ".")
        return refuted(
            "At ", point_line(self.point), ", ", self.cause, ".", at=point_data(self.point)
        )


def point_data(point: Point) -> dict[str, str]:
    return {name: term_text(value) for name, value in sorted(point.items())}


def filled(point: Point, *terms: Term) -> Point:
    """The point, with 0 for each name of the terms that it leaves out."""
    return dict.fromkeys(free_names(*terms), 0) | dict(point)


def read_strategy(game: FiniteGame[Any], region: Term, player: int, data: Field) -> Any | Fault:
    """The strategy, or a fault if it has not even the shape of one."""
    kind = finite_kind_of(game)
    try:
        strategy = kind.read_strategy(game, player, data)
    except NotAStrategyError as error:
        return _misshapen(region, str(error))
    if reason := kind.open_question(game, player, strategy):
        raise UndecidedError(reason)
    try:
        length = len(game.vector_of(player, strategy))
    except InputError as error:
        return _misshapen(region, str(error))
    size = game.constrained().polytopes[player].size
    if length != size:
        return _misshapen(region, f"its length is {length}, and should be {size}")
    return strategy


def _misshapen(region: Term, cause: str) -> Fault:
    return Fault(find_point(region) or {}, f"this is not a strategy: {cause}")


def strategy_fault(
    checker: RegionChecker, region: Term, player: int, strategy: Any
) -> Fault | None:
    if (point := checker.no_strategy(region, player, strategy)) is None:
        return None
    weights = leaves(strategy)
    point = filled(point, region, checker.validity, *weights)
    try:
        negative = next((weight for weight in weights if real_at(weight, point) < 0), None)
    except UndefinedError:
        return Fault(point, "a weight of the strategy has no value")
    if negative is not None:
        return Fault(point, ("the strategy has the negative weight ", value_at(negative, point)))
    return Fault(point, "this is not a strategy, as its weights do not add up as they must")


def guarantee_fault(
    checker: RegionChecker,
    region: Term,
    player: int,
    strategy: Any,
    amount: Term,
    duals: Sequence[Vector] = (),
) -> Fault | None:
    """It must be a strategy throughout. Duals, which are not trusted, spare a search."""
    if (point := gap(region, [defined(amount)])) is not None:
        return Fault(point, (amount, " has no value"))
    if duals and checker.unsecured(region, player, strategy, amount, duals) is None:
        return None
    outcome = secure(checker, region, player, strategy, amount)
    if not isinstance(outcome, Mapping):
        return None
    there = filled(outcome, region, amount, *leaves(strategy), *checker.game.terms())
    return Fault(there, ("the strategy does not secure ", value_at(amount, there)))


def list_fault(
    checker: RegionChecker, case: Case, player: int, strategies: Sequence[Any]
) -> Fault | None:
    """Whether these are all the extreme optimal strategies, in the region of a proved case."""
    for strategy in strategies:
        if fault := strategy_fault(checker, case.where, player, strategy):
            return fault
    for cell in vertex_cells(checker, case, [player]):
        (true,) = cell.extreme
        point = counterexample(cell.where, same_lists(checker.game, player, true, strategies))
        if point is not None:
            count = f"there {'is' if len(true) == 1 else 'are'} {len(true)}"
            cause = f"these are not the extreme optimal strategies, of which {count}"
            return Fault(filled(point, *checker.game.terms()), cause)
    return None
