"""Make a cover short: drop needless cells, share strategies, and join those with equal formulas."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import replace
from functools import cache, lru_cache, partial
from typing import Any, TypeVar

from exactgame.checking.base import NotAStrategyError
from exactgame.checking.pieces import Piece
from exactgame.checking.registry import finite_checker
from exactgame.checking.statements import Secures, Statement
from exactgame.checking.theorems import check
from exactgame.errors import OutOfTimeError, UndecidedError, UndefinedError
from exactgame.exact.intervals import (
    comparisons,
    is_univariate,
    solution_set,
)
from exactgame.exact.leaves import has_formulas, leaves, map_leaves
from exactgame.exact.points import interior, real_at, value_at
from exactgame.exact.signs import truth_at
from exactgame.exact.terms import Expr, Term, all_of, any_of, make
from exactgame.games.base import PLAYERS, FiniteGame
from exactgame.running import tick
from exactgame.solvers.conditions import implies, simplified_condition
from exactgame.solvers.parametric.cells import is_dense
from exactgame.solvers.parametric.guarantees import duals_or_reply

T = TypeVar("T")

MOST_POLISHED = 20
"""A longer list of cases is not read as a whole, and is not worth the last refinements."""
MOST_POLISHED_IN_SPACE = 8
"""The same in three or more parameters, where the refinements cost far more."""


def merged(cells: Sequence[Piece], domain: Term, game: FiniteGame[Any]) -> list[Piece]:
    """Fewer cells with the same union."""
    on_line = _on_line(cells)
    cells = _needed(in_order(cells) if on_line else cells)
    by_value = groups(cells, lambda cell: cell.value)
    most = MOST_POLISHED if len(game.parameters) <= 2 else MOST_POLISHED_IN_SPACE
    short = not is_dense(game) or len(by_value) <= most
    joined: list[Piece] = []
    for group in by_value:
        if short and is_dense(game):
            group = [replace(cell, where=simplified_condition(cell.where)) for cell in group]
        if len(group) == 1:
            joined += group
            continue
        for player in PLAYERS:
            group = _sharing(group, player, game, on_line and len(cells) > MOST_POLISHED)
        joined += (_union(own, short) for own in groups(group, lambda cell: repr(cell.strategies)))
    if short:
        joined = _needed(joined)
    if short and len(joined) <= MOST_POLISHED and not _on_line(joined):
        for k, cell in enumerate(joined):
            others = [other.where for other in joined if other is not cell]
            where = _without_shared_edges(cell.where, domain, others)
            joined[k] = cell if where is None else replace(cell, where=where)
    return joined


def joined_on_line(cells: Sequence[Piece]) -> list[Piece]:
    """With one parameter, one cell for each set of formulas. This is quick, unlike `merged`."""
    if not _on_line(cells):
        return list(cells)
    return list(map(_union, groups(in_order(cells), lambda c: (c.value, repr(c.strategies)))))


def _on_line(cells: Sequence[Piece]) -> bool:
    return all(is_univariate(cell.where) for cell in cells)


def in_order(cells: Sequence[Piece]) -> list[Piece]:
    """The cells from left to right, or with several parameters from the simplest."""
    if _on_line(cells):
        return sorted(cells, key=lambda cell: (_set_of(cell.where), repr(cell.point)))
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
    if _on_line(cells):
        return _needed_on_line(cells)
    kept = dict(enumerate(cells))
    for k, cell in enumerate(cells):
        tick()
        regions = [kept[j].where for j in kept if j != k]
        if (
            cell.point
            and any(map(truth_at(cell.point), regions))
            and implies(cell.where, any_of(*regions))
        ):
            del kept[k]
    return list(kept.values())


def _needed_on_line(cells: Sequence[Piece]) -> list[Piece]:
    """The cells' ends cut the line into stretches. A cell is needed if it is alone in one."""
    sets = [_set_of(cell.where) for cell in cells]
    cuts = sorted({cut for own in sets for interval in own for cut in interval})
    ranks = {cut: k for k, cut in enumerate(cuts)}
    stretches = [[k for a, b in own for k in range(ranks[a], ranks[b])] for own in sets]
    counts = Counter(k for own in stretches for k in own)
    kept = []
    for cell, own in zip(cells, stretches, strict=True):
        if any(counts[k] == 1 for k in own):
            kept.append(cell)
        else:
            counts.subtract(own)
    return kept


def _sharing(
    cells: Sequence[Piece], player: int, game: FiniteGame[Any], nearby: bool
) -> list[Piece]:
    """Cells of one value, in which a strategy replaces another wherever it serves as well.

    With `nearby`, a strategy is tried only in the cells that touch its own on the line.
    """
    users = groups(cells, lambda cell: repr(cell.strategies[player]))
    users.sort(key=lambda group: len(repr(group[0].strategies[player])))
    for own in reversed(users):
        for other in users:
            if own and other and other is not own and (not nearby or _touch(own, other)):
                strategy = other[0].strategies[player]
                if changed := _served(own, player, strategy, game):
                    other += changed
                    own.clear()
    return [cell for group in users for cell in group]


def _touch(first: Sequence[Piece], second: Sequence[Piece]) -> bool:
    ours, theirs = (
        [each for cell in own for each in _set_of(cell.where)] for own in (first, second)
    )
    return any(a <= d and c <= b for a, b in ours for c, d in theirs)


_set_of = lru_cache(maxsize=1 << 12)(solution_set)


def _fails_at(cell: Piece, player: int, strategy: Any, game: FiniteGame[Any]) -> bool:
    """Whether the strategy is seen not to be optimal at the cell's own point. This is quick."""
    there = map_leaves(cache(partial(value_at, point=cell.point)), strategy)
    if any(real_at(weight) < 0 for weight in set(leaves(there))):
        return True
    if has_formulas(there) or has_formulas(cell.point):
        return False
    fixed: Any = replace(game.substitute(cell.point), where=True)
    try:
        best = fixed.is_numeric and finite_checker(fixed).best_reply(player, there)
    except NotAStrategyError:
        return True
    except UndecidedError:
        tick()
        return False
    return bool(best) and best.payoff != value_at(cell.value, cell.point)


def _served(
    cells: Sequence[Piece], player: int, strategy: Any, game: FiniteGame[Any]
) -> list[Piece]:
    """The cells with this strategy in place of the player's; empty unless it serves in all."""
    changed = []
    try:
        if any(not cell.point or _fails_at(cell, player, strategy, game) for cell in cells):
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


def _union(cells: Sequence[Piece], short: bool = True) -> Piece:
    if len(cells) == 1:
        return cells[0]
    q, p = (list(dict.fromkeys(dual for cell in cells for dual in cell.hints[k])) for k in PLAYERS)
    where = any_of(*(cell.where for cell in cells))
    return replace(cells[0], where=simplified_condition(where) if short else where, hints=(q, p))


def alike_joined(cells: Sequence[Piece]) -> list[Piece]:
    """One cell for each set of formulas, without those that the others cover."""
    joined = []
    for group in groups(_needed(cells), lambda cell: (cell.value, repr(cell.strategies))):
        where = any_of(*(cell.where for cell in group))
        whole = Piece(simplified_condition(where), group[0].value, group[0].strategies)
        joined.append(replace(whole, point=group[0].point) if len(group) > 1 else group[0])
    return joined
