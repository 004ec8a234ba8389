"""Make a cover short: drop needless cells, share strategies, and join those with equal formulas."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, TypeVar

from exactgame.checking.regions import RegionChecker
from exactgame.errors import OutOfTimeError, UndecidedError, UndefinedError
from exactgame.exact.intervals import (
    comparisons,
    difference,
    intersection,
    is_univariate,
    solution_set,
    union,
)
from exactgame.exact.leaves import leaves
from exactgame.exact.points import holds_at, interior, real_at
from exactgame.exact.terms import Expr, Term, all_of, any_of, make
from exactgame.games.base import PLAYERS
from exactgame.running import tick
from exactgame.solvers.conditions import implies, simplified_condition
from exactgame.solvers.parametric.cells import Cell
from exactgame.solvers.parametric.guarantees import secure

T = TypeVar("T")

MOST_POLISHED = 20
"""A longer list of cases is not read as a whole, and is not worth the last refinements."""


def merged(cells: Sequence[Cell], domain: Term, checker: RegionChecker) -> list[Cell]:
    """Fewer cells with the same union."""
    joined: list[Cell] = []
    for group in groups(_needed(cells), lambda cell: cell.case.value):
        if len(group) == 1:
            joined += group
            continue
        for player in PLAYERS:
            group = _sharing(group, player, checker)
        joined += map(_union, groups(group, lambda cell: repr(cell.case.strategies)))
    joined = _needed(joined)
    if len(joined) <= MOST_POLISHED and not _on_line(joined):
        for k, cell in enumerate(joined):
            others = [other.case.where for other in joined if other is not cell]
            where = _without_shared_edges(cell.case.where, domain, others)
            joined[k] = (
                cell if where is None else replace(cell, case=replace(cell.case, where=where))
            )
    return joined


def joined_on_line(cells: Sequence[Cell]) -> list[Cell]:
    """With one parameter, one cell for each set of formulas. This is quick, unlike `merged`."""
    if not _on_line(cells):
        return list(cells)
    return list(map(_union, groups(cells, lambda c: (c.case.value, repr(c.case.strategies)))))


def _on_line(cells: Sequence[Cell]) -> bool:
    return all(is_univariate(cell.case.where) for cell in cells)


def in_order(cells: Sequence[Cell]) -> list[Cell]:
    """The cells from left to right, or with several parameters from the simplest."""
    if _on_line(cells):
        return sorted(cells, key=lambda cell: solution_set(cell.case.where))
    return sorted(cells, key=_reading_order)


def _reading_order(cell: Cell) -> tuple[bool, int, str]:
    """Simple values first, and boundaries last."""
    value = repr(cell.case.value)
    return any(each.op == "==" for each in comparisons(cell.case.where)), len(value), value


def _without_shared_edges(region: Term, domain: Term, others: Sequence[Term]) -> Term | None:
    """The region with strict inequalities, if that is shorter and the others cover its edges."""
    tests = list(comparisons(region))
    if not {"<", ">", "!="} & {each.op for each in tests}:
        return None
    opened = simplified_condition(all_of(domain, _opened(region, domain)))
    shorter = len(list(comparisons(opened))) < len(tests)
    return opened if shorter and implies(region, any_of(opened, *others)) else None


def _opened(condition: Term, domain: Term) -> Term:
    if isinstance(condition, Expr) and condition.op in ("and", "or"):
        return make(condition.op, *(_opened(part, domain) for part in condition.args))
    return condition if implies(domain, condition) else interior(condition)


def groups(items: Iterable[T], key: Callable[[T], Hashable]) -> list[list[T]]:
    """The items, gathered by equal keys."""
    gathered: dict[Hashable, list[T]] = {}
    for item in items:
        gathered.setdefault(key(item), []).append(item)
    return list(gathered.values())


def _needed(cells: Sequence[Cell]) -> list[Cell]:
    """The cells, without those that the others cover."""
    kept = dict(enumerate(cells))
    on_line = _on_line(cells)
    sets = [solution_set(cell.case.where) for cell in cells] if on_line else []
    for k, cell in enumerate(cells):
        tick()
        others = [j for j in kept if j != k]
        if on_line:
            shared = union(part for j in others for part in intersection(sets[k], sets[j]))
            covered = not difference(sets[k], shared)
        else:
            regions = [kept[j].case.where for j in others]
            covered = any(holds_at(region, cell.point) for region in regions)
            covered = covered and implies(cell.case.where, any_of(*regions))
        if covered:
            del kept[k]
    return list(kept.values())


def _sharing(cells: Sequence[Cell], player: int, checker: RegionChecker) -> list[Cell]:
    """Cells of one value, in which a strategy replaces another wherever it serves as well."""
    users = groups(cells, lambda cell: repr(cell.case.strategies[player]))
    users.sort(key=lambda group: len(repr(group[0].case.strategies[player])))
    for own in reversed(users):
        for other in users:
            if own and other and other is not own:
                strategy = other[0].case.strategies[player]
                if changed := _served(own, player, strategy, checker):
                    other += changed
                    own.clear()
    return [cell for group in users for cell in group]


def _served(
    cells: Sequence[Cell], player: int, strategy: Any, checker: RegionChecker
) -> list[Cell]:
    """The cells with this strategy in place of the player's; empty unless it serves in all."""
    changed = []
    try:
        if any(real_at(weight, cell.point) < 0 for cell in cells for weight in leaves(strategy)):
            return []
        for cell in cells:
            case = cell.case
            if checker.no_strategy(case.where, player, strategy) is not None:
                return []
            duals = secure(checker, case.where, player, strategy, case.value)
            if isinstance(duals, Mapping):
                return []
            strategies, all_duals = (
                _with(case.strategies, player, strategy),
                _with(case.duals, player, duals),
            )
            changed.append(
                replace(cell, case=replace(case, strategies=strategies, duals=all_duals))
            )
    except OutOfTimeError:
        raise
    except (UndefinedError, UndecidedError):
        return []
    return changed


def _with(pair: tuple[T, T], player: int, item: T) -> tuple[T, T]:
    return (item, pair[1]) if player == 0 else (pair[0], item)


def _union(cells: Sequence[Cell]) -> Cell:
    if len(cells) == 1:
        return cells[0]
    cases = [cell.case for cell in cells]
    q, p = (list(dict.fromkeys(dual for case in cases for dual in case.duals[k])) for k in PLAYERS)
    where = simplified_condition(any_of(*(case.where for case in cases)))
    return replace(cells[0], case=replace(cases[0], where=where, duals=(q, p)))
