"""Make a cover short: drop needless cells, share strategies, and join those with equal formulas."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import replace
from typing import Any, TypeVar

from exactgame.checking.pieces import Piece
from exactgame.checking.statements import Secures, Statement
from exactgame.checking.theorems import check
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
from exactgame.games.base import PLAYERS, FiniteGame
from exactgame.running import tick
from exactgame.solvers.conditions import implies, simplified_condition
from exactgame.solvers.parametric.guarantees import duals_or_reply

T = TypeVar("T")

MOST_POLISHED = 20
"""A longer list of cases is not read as a whole, and is not worth the last refinements."""


def merged(cells: Sequence[Piece], domain: Term, game: FiniteGame[Any]) -> list[Piece]:
    """Fewer cells with the same union."""
    joined: list[Piece] = []
    for group in groups(_needed(cells), lambda cell: cell.value):
        if len(group) == 1:
            joined += group
            continue
        for player in PLAYERS:
            group = _sharing(group, player, game)
        joined += map(_union, groups(group, lambda cell: repr(cell.strategies)))
    joined = _needed(joined)
    if len(joined) <= MOST_POLISHED and not _on_line(joined):
        for k, cell in enumerate(joined):
            others = [other.where for other in joined if other is not cell]
            where = _without_shared_edges(cell.where, domain, others)
            joined[k] = cell if where is None else replace(cell, where=where)
    return joined


def joined_on_line(cells: Sequence[Piece]) -> list[Piece]:
    """With one parameter, one cell for each set of formulas. This is quick, unlike `merged`."""
    if not _on_line(cells):
        return list(cells)
    return list(map(_union, groups(cells, lambda c: (c.value, repr(c.strategies)))))


def _on_line(cells: Sequence[Piece]) -> bool:
    return all(is_univariate(cell.where) for cell in cells)


def in_order(cells: Sequence[Piece]) -> list[Piece]:
    """The cells from left to right, or with several parameters from the simplest."""
    if _on_line(cells):
        return sorted(cells, key=lambda cell: solution_set(cell.where))
    return sorted(cells, key=_reading_order)


def _reading_order(cell: Piece) -> tuple[bool, int, str]:
    """Simple values first, and boundaries last."""
    value = repr(cell.value)
    return any(each.op == "==" for each in comparisons(cell.where)), len(value), value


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


def _needed(cells: Sequence[Piece]) -> list[Piece]:
    """The cells, without those that the others cover."""
    kept = dict(enumerate(cells))
    on_line = _on_line(cells)
    sets = [solution_set(cell.where) for cell in cells] if on_line else []
    for k, cell in enumerate(cells):
        tick()
        others = [j for j in kept if j != k]
        if on_line:
            shared = union(part for j in others for part in intersection(sets[k], sets[j]))
            covered = not difference(sets[k], shared)
        else:
            regions = [kept[j].where for j in others]
            covered = any(holds_at(region, cell.point) for region in regions)
            covered = covered and implies(cell.where, any_of(*regions))
        if covered:
            del kept[k]
    return list(kept.values())


def _sharing(cells: Sequence[Piece], player: int, game: FiniteGame[Any]) -> list[Piece]:
    """Cells of one value, in which a strategy replaces another wherever it serves as well."""
    users = groups(cells, lambda cell: repr(cell.strategies[player]))
    users.sort(key=lambda group: len(repr(group[0].strategies[player])))
    for own in reversed(users):
        for other in users:
            if own and other and other is not own:
                strategy = other[0].strategies[player]
                if changed := _served(own, player, strategy, game):
                    other += changed
                    own.clear()
    return [cell for group in users for cell in group]


def _served(
    cells: Sequence[Piece], player: int, strategy: Any, game: FiniteGame[Any]
) -> list[Piece]:
    """The cells with this strategy in place of the player's; empty unless it serves in all."""
    changed = []
    try:
        if any(real_at(weight, cell.point) < 0 for cell in cells for weight in leaves(strategy)):
            return []
        for cell in cells:
            asked = game, cell.where, player, strategy, cell.value
            statement = Statement(game, Secures(*asked[2:]), cell.where)
            theorem = check(statement, (duals_or_reply(*each) for each in [asked]))
            if theorem.statement.denied:
                return []
            strategies, hints = (
                _with(cell.strategies, player, strategy),
                _with(cell.hints, player, theorem.working),
            )
            changed.append(replace(cell, strategies=strategies, hints=hints))
    except OutOfTimeError:
        raise
    except (UndefinedError, UndecidedError):
        return []
    return changed


def _with(pair: tuple[T, T], player: int, item: T) -> tuple[T, T]:
    return (item, pair[1]) if player == 0 else (pair[0], item)


def _union(cells: Sequence[Piece]) -> Piece:
    if len(cells) == 1:
        return cells[0]
    q, p = (list(dict.fromkeys(dual for cell in cells for dual in cell.hints[k])) for k in PLAYERS)
    where = simplified_condition(any_of(*(cell.where for cell in cells)))
    return replace(cells[0], where=where, hints=(q, p))
