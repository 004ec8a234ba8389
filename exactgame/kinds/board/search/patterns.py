"""Turn a flow on a lasso into a mixture of repeating paths.

An amount is anything that can be subtracted and ordered, so that the same choices can be made
for formulas as for their values at one point.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any, TypeAlias

from exactgame.exact.spans import Span
from exactgame.games.board.paths import Path, Steps
from exactgame.kinds.board.search.lassos import Shape

Flow: TypeAlias = Mapping[tuple[int, int, int], Any]
"""The amount on each (layer, displacement, step) that has one."""
_Parts: TypeAlias = dict[int, list[tuple[Any, Any]]]
"""Parts of paths with their amounts, by the displacement at which they are to be joined."""


def patterns(flow: Flow, shape: Shape, nodes: int) -> Iterator[tuple[Span, dict[Path, Any]]]:
    """Mixtures that have this flow, each with the numbers of rounds for which it does."""
    walker = _Walker(flow, nodes)
    stems: _Parts = defaultdict(list)
    for _, steps, amount in walker.walks(0, shape.stem):
        stems[sum(steps) % nodes].append((steps, amount))
    tails = walker.cycles(shape.stem, shape.loop)
    lassos = [(Path(stem, tail), amount) for stem, tail, amount in _joined(stems, tails)]
    served = Span(shape.first)
    if shape.residue is not None:
        served = Span(shape.first + (shape.residue - shape.first) % shape.loop, None, shape.loop)
    if not shape.ending:
        yield served, _collected(lassos)
        return
    endings: _Parts = defaultdict(list)
    for start, steps, amount in walker.walks(shape.stem + shape.loop, shape.ending):
        endings[start].append((steps, amount))
    # Which ending follows which path depends on where the paths are when the endings begin.
    for part in served.classes(math.lcm(*(len(path.tail) for path, _ in lassos))):
        arrivals: _Parts = defaultdict(list)
        for path, amount in lassos:
            arrivals[path.displacement(part.first - shape.ending) % nodes].append((path, amount))
        whole = [(Path(p.prefix, p.tail, last), w) for p, last, w in _joined(arrivals, endings)]
        yield part, _collected(whole)


class _Walker:
    """Takes walks off a flow, always along the greatest amount that is left."""

    def __init__(self, flow: Flow, nodes: int) -> None:
        self.nodes = nodes
        self.leaving: dict[tuple[int, int], dict[int, Any]] = defaultdict(dict)
        for (layer, d, step), amount in flow.items():
            self.leaving[layer, d][step] = amount

    def _start(self, layer: int) -> int | None:
        return next((d for d in range(self.nodes) if self.leaving[layer, d]), None)

    def _walk(self, layer: int, length: int, d: int) -> list[tuple[int, int, int]]:
        edges = []
        for k in range(layer, layer + length):
            step = max(self.leaving[k, d], key=self.leaving[k, d].__getitem__)
            edges.append((k, d, step))
            d = (d + step) % self.nodes
        return edges

    def _take(self, edges: list[tuple[int, int, int]]) -> tuple[Steps, Any]:
        amount = min(self.leaving[k, d][step] for k, d, step in edges)
        for k, d, step in edges:
            self.leaving[k, d][step] -= amount
            if not self.leaving[k, d][step]:
                del self.leaving[k, d][step]
        return tuple(step for _, _, step in edges), amount

    def walks(self, layer: int, length: int) -> Iterator[tuple[int, Steps, Any]]:
        """The start, steps and amount of walks that use up some layers."""
        while length and (start := self._start(layer)) is not None:
            yield start, *self._take(self._walk(layer, length, start))

    def cycles(self, layer: int, length: int) -> _Parts:
        """Tails that use up a loop. A cycle that goes round it j times is begun in j places."""
        tails: _Parts = defaultdict(list)
        while (d := self._start(layer)) is not None:
            laps: dict[int, list[tuple[int, int, int]]] = {}
            while d not in laps:
                laps[d] = self._walk(layer, length, d)
                d = (d + sum(step for _, _, step in laps[d])) % self.nodes
            starts = list(laps)[list(laps).index(d) :]
            steps, amount = self._take([edge for start in starts for edge in laps[start]])
            for j, start in enumerate(starts):
                tails[start].append((steps[j * length :] + steps[: j * length], amount))
        return tails


def _joined(before: _Parts, after: _Parts) -> Iterator[tuple[Any, Any, Any]]:
    """Pair the parts that meet, with amounts that use up both."""
    for d, later in after.items():
        if not before:
            yield from (((), part, amount) for part, amount in later)
            continue
        left, right = (sorted(parts, key=lambda part: part[1]) for parts in (before[d], later))
        while left and right:
            (first, one), (second, other) = left.pop(), right.pop()
            yield first, second, (amount := min(one, other))
            left += [(first, one - amount)] if one - amount else []
            right += [(second, other - amount)] if other - amount else []


def _collected(paths: list[tuple[Path, Any]]) -> dict[Path, Any]:
    weights: dict[Path, Any] = {}
    for path, amount in paths:
        path = _shortest(path)
        weights[path] = weights[path] + amount if path in weights else amount
    return weights


def _shortest(path: Path) -> Path:
    """The same steps, with the shortest tail and then the shortest prefix."""
    prefix, tail = path.prefix, path.tail
    tail = next(tail[:k] for k in range(1, len(tail) + 1) if tail[:k] * (len(tail) // k) == tail)
    while prefix and prefix[-1] == tail[-1]:
        prefix, tail = prefix[:-1], tail[-1:] + tail[:-1]
    return Path(prefix, tail, path.ending)
