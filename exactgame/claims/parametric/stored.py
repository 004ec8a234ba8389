"""Check a stored answer again: each of its pieces, and that they cover the domain."""

from collections.abc import Iterator, Sequence
from typing import Any

from exactgame.checking.reals import find_point, is_satisfiable
from exactgame.checking.regions import Case, RegionChecker, gap
from exactgame.claims.model import Finding, proved, refuted
from exactgame.claims.parametric import faults
from exactgame.claims.parametric.faults import Fault
from exactgame.exact.points import Point, complement
from exactgame.exact.terms import Term, all_of
from exactgame.formats.fields import Field
from exactgame.games.base import PLAYERS, FiniteGame
from exactgame.games.constrained import Vector
from exactgame.kinds.registry import finite_kind_of
from exactgame.running import progress
from exactgame.solvers.conditions import parts_of


def recheck(game: FiniteGame[Any], answer: Field) -> Iterator[tuple[str, Finding]]:
    checker = RegionChecker(game)
    domain = all_of(game.where, checker.validity)
    if not is_satisfiable(domain):
        raise answer.error(f"no point satisfies the game's condition, {domain}")
    if answer.entries().keys() & {"value", "strategies", "extreme"} or "pieces" not in answer:
        yield "the value and the strategies", _piece(checker, domain, answer)
    if "pieces" in answer:
        pieces = answer["pieces"].items()
        regions = [piece["where"].condition() for piece in pieces]
        for k, (piece, region) in enumerate(zip(pieces, regions, strict=True), 1):
            progress(f"piece {k:,} of {len(pieces):,}")
            yield f"piece {k}", _piece(checker, all_of(region, game.where), piece)
        yield "the cover", _cover(checker, regions, answer)
    if "kernels" in answer:
        from exactgame.claims.parametric.census import recheck_census

        yield "the kernels", recheck_census(game, answer)
    for key, true in finite_kind_of(game).remarks(game).data.items():
        if key in answer and answer[key].data != true:
            yield key, refuted(f"It should be {true}.")


def _piece(checker: RegionChecker, region: Term, piece: Field) -> Finding:
    value, fields = piece["value"].term(), piece["strategies"].items(2)
    if (point := gap(region, [checker.validity])) is not None:
        return Fault(point, "the game is not defined").finding()
    strategies = []
    for player in PLAYERS:
        strategy = faults.read_strategy(checker.game, region, player, fields[player])
        fault = strategy if isinstance(strategy, Fault) else None
        fault = fault or faults.strategy_fault(checker, region, player, strategy)
        duals = _duals(checker, player, piece)
        if fault := fault or faults.guarantee_fault(
            checker, region, player, strategy, value, duals
        ):
            return Fault(fault.point, (f"for player {player + 1}, ", fault.cause)).finding()
        strategies.append(strategy)
    if "extreme" not in piece or _is_unlisted(piece):
        return proved("Both strategies secure the value, throughout its region.")
    case = Case(region, value, (strategies[0], strategies[1]), ((), ()))
    for player, listed in zip(PLAYERS, piece["extreme"].items(2), strict=True):
        read = [faults.read_strategy(checker.game, region, player, item) for item in listed.items()]
        fault = next((each for each in read if isinstance(each, Fault)), None)
        if fault := fault or faults.list_fault(checker, case, player, read):
            return Fault(fault.point, (f"for player {player + 1}, ", fault.cause)).finding()
    return proved("The value and the lists of extreme strategies hold throughout its region.")


def _is_unlisted(piece: Field) -> bool:
    """Whether it says that its extreme strategies were not listed, as after a stop."""
    empty = piece.get("extreme", None).data == [[], []]
    return empty and not piece.get("complete", True).flag()


def _duals(checker: RegionChecker, player: int, piece: Field) -> list[Vector]:
    length = len(checker.constrained.polytopes[1 - player].equations)
    return [item.terms(length) for item in piece.get("duals", [[], []]).items(2)[player].items()]


def _cover(checker: RegionChecker, regions: Sequence[Term], answer: Field) -> Finding:
    where, valid = checker.game.where, checker.validity
    point: Point | None
    uncovered = answer["uncovered"].condition()
    if "excluded" in answer:
        excluded = answer["excluded"].condition()
        if (point := find_point(all_of(where, valid, excluded))) is not None:
            return Fault(point, "the game is defined, but is said not to be").finding()
        if (point := gap(all_of(where, complement(valid)), [excluded])) is not None:
            return Fault(point, "the game is not defined, but that is not said").finding()
    # Where no piece holds, the parts of `uncovered` that say so are true.
    outside = parts_of(all_of(*map(complement, regions)), "and")
    rest = all_of(*(part for part in parts_of(uncovered, "and") if part not in outside))
    domain = all_of(where, valid)
    if gap(domain, [rest]) is not None and (point := gap(domain, [*regions, rest])) is not None:
        return Fault(point, "there is no piece").finding()
    complete = answer.get("complete", False).flag()
    if complete and any(map(_is_unlisted, answer["pieces"].items())):
        return refuted("The answer is called complete, and yet a piece has no list.")
    if uncovered is False:
        return proved("The pieces cover the whole domain.")
    if complete:
        return refuted("The answer is called complete, and yet leaves something uncovered.")
    return proved("The pieces cover the domain, except for the part that is called uncovered.")
