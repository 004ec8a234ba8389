"""The shape of a strategy: its intervals in order, with unknowns for the numbers."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import chain, groupby, pairwise

import numpy as np

from exactgame.exact.leaves import map_leaves
from exactgame.exact.terms import Point, Term, make, substitute, symbol
from exactgame.games.hands import Decision, Row, Strategy, Stretch
from exactgame.kinds.hands.search.grids import Side
from exactgame.kinds.hands.search.strategies import Pair, joined_stretches, near, tidy
from exactgame.polyhedra.lifting import Array


def shape_of(
    decisions: Sequence[Decision],
    masses: Array,
    walls: Mapping[float, Term],
    unknowns: dict[str, Term],
) -> Strategy:
    """The strategy with a name for each threshold and probability. `unknowns` gets their values."""

    def unknown(start: float) -> Term:
        unknowns[name := f"?{len(unknowns)}"] = Fraction(round(start * 10**9), 10**9)
        return symbol(name)

    used, cuts = masses > 1e-6 * masses[:, :1], np.append(0, masses[:, 0].cumsum())
    runs = [list(run) for _, run in groupby(range(len(used)), lambda k: used[k].tolist())]
    # A short run of mixed play is where a threshold lies.
    kept = [
        run
        for run in runs
        if len(run) > 2
        or all(used[run[0], [*each.actions.values()]].sum() < 2 for each in decisions)
    ] or runs
    kept = [list(chain(*same)) for _, same in groupby(kept, lambda run: used[run[0]].tolist())]
    ends: list[Term] = []
    for before, after in pairwise(kept):
        low, high = before[-1] + 1, after[0]
        gone = np.flatnonzero(used[low - 1] != used[high])[0]
        share = masses[low:high, gone].sum() / (
            masses[low - 1, gone] / masses[low - 1, 0] + masses[high, gone] / masses[high, 0]
        )
        place = cuts[low] + share if used[low - 1, gone] else cuts[high] - share
        place = min(max(place, cuts[low]), cuts[high])
        wall = [term for at, term in walls.items() if abs(at - place) < 1e-8]
        ends.append(wall[0] if wall else unknown(place))
    strategy = {}
    for name, parent, actions in decisions:
        rows: list[Row] = []
        for run in kept:
            mass, taken = (
                masses[run].sum(axis=0),
                [a for a, k in actions.items() if used[run[0], k]],
            )
            free = {a: unknown(mass[actions[a]] / mass[parent]) for a in taken[:-1]}
            rows.append(free | dict.fromkeys(taken[-1:], 1 - make("+", *free.values())))
        strategy[name] = joined_stretches(map(Stretch, [*ends, 1], rows))
    return strategy


def thresholds_of(shapes: Pair, point: Point) -> list[float]:
    ends = {each.end for own in shapes for row in own.values() for each in row}
    return sorted(float(near(end, point, 64)) for end in ends - {1})


def is_promising(sides: Sequence[Side], shapes: Pair, point: Point) -> bool:
    """Whether the strategies have next to no duality gap in floats, which is quick to tell."""
    pair = map_leaves(lambda term: float(near(term, point, 64)), shapes)
    rows = [row for own in pair for row in own.values()]
    if any(np.diff([0, *(each.end for each in row)]).min() < -1e-12 for row in rows):
        return False
    if any(p < -1e-12 for row in rows for each in row for p in each.row.values()):
        return False
    walls = [float(near(each, point, 64)) for side in sides for each in side.walls]
    cuts = np.unique(np.round([*np.linspace(0, 1, 97), *walls, *thresholds_of(shapes, point)], 9))
    gap = 0.0
    for side, own in zip(sides, pair, strict=True):
        masses = np.outer(np.diff(cuts), np.ones(side.game.sequences(side.player)))
        for name, parent, actions in side.game.decisions[side.player]:
            places = np.searchsorted([each.end for each in own[name]], (cuts[1:] + cuts[:-1]) / 2)
            for action, k in actions.items():
                masses[:, k] = masses[:, parent] * [own[name][n].row.get(action, 0) for n in places]
        gap -= side.secured(cuts, masses)
    return gap < 1e-5 * sides[0].scale


def filled(shapes: Pair, values: Point) -> Pair:
    solved = map_leaves(lambda term: tidy(substitute(term, values)), shapes)
    first, second = ({name: joined_stretches(row) for name, row in own.items()} for own in solved)
    return first, second
