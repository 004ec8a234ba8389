"""The extreme rays of a cone, by double description (Motzkin and others, 1953).

The cone starts as the orthant u >= 0 and is cut by one inequality at a time. A cut keeps the rays
on its good side, and adds one on the hyperplane for each adjacent pair that it separates. Rays are
rows of a NumPy array: of `int64` while a bound rules out overflow, and else of Python's integers.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from exactgame.errors import UndecidedError
from exactgame.exact import linear
from exactgame.polyhedra.adjacency import Bits, adjacent_pairs, has_bit, packed, with_bit
from exactgame.running import tick

Integers: TypeAlias = NDArray[Any]
Separator: TypeAlias = Callable[[list[int]], Sequence[int] | None]
"""Gives an inequality of the cone that a ray breaks, or None if the ray is in the cone."""

MAX_ENTRIES = 30_000_000
"""The most numbers that the rays of an intermediate cone may hold."""

_BATCH = 1_000
_PREVIEW = 1_500


def extreme_rays(
    size: int,
    inequalities: Sequence[Sequence[int]],
    separate: Separator | None = None,
    report: Callable[[int], None] = lambda count: None,
    walls: Sequence[Sequence[int]] = (),
) -> Iterator[list[list[int]]]:
    """The extreme rays of {u >= 0 : g·u >= 0 for each inequality g}, in batches as they are found.

    Each comes once, as integers with no common factor. The inequalities cut in their order, and
    `separate` supplies further ones on demand. After each cut, `report` hears how many rays the
    cone has, and an empty batch lets the caller do other work. `walls` are `size` independent
    inequalities of the cone, to start from in place of u >= 0.
    """
    rays = identity = np.eye(size, dtype=np.int64)
    if walls:
        sign = 1 if linear.determinant(walls) > 0 else -1
        edges = linear.transposed(linear.adjugate(walls))
        rays = sign * _array(list(map(linear.primitive, edges)), size)
        inequalities = [*identity.tolist(), *inequalities]
    start = _Cone(rays, packed(identity == 0), size, np.zeros(size, dtype=bool), 0)
    search = _Search(_array(inequalities, size), separate, report)
    return search.run(start, np.arange(len(inequalities)))


@dataclass(frozen=True, slots=True)
class _Cone:
    rays: Integers
    tight: Bits
    """For each ray, the facets that it lies on: the walls, then the cuts."""
    facets: int
    final: NDArray[np.bool_]
    """Which rays are known to satisfy every inequality."""
    supplied: int
    """How many of the search's inequalities this cone has met, cut by or not."""

    def cut(self, slack: Integers) -> _Cone:
        """The part of the cone where a linear form, whose value on each ray is given, is >= 0."""
        size = self.rays.shape[1]
        inner, outer = np.flatnonzero(slack > 0), np.flatnonzero(slack < 0)
        kept = slack >= 0
        room = MAX_ENTRIES // size - len(slack)
        ends = [np.empty((2, 0), dtype=np.intp)]
        for pairs in adjacent_pairs(self.tight, inner, outer, size):
            ends.append(pairs)
            if (room := room - pairs.shape[1]) < 0:
                raise UndecidedError(f"the search passed its limit of {MAX_ENTRIES // size:,} rays")
        first, second = np.concatenate(ends, axis=1)
        rays = np.concatenate([self.rays[kept], _crossings(self.rays, slack, first, second)])
        tight = np.concatenate([self.tight[kept], self.tight[first] & self.tight[second]])
        on_cut = np.concatenate([slack[kept] == 0, np.ones(len(first), dtype=bool)])
        final = np.concatenate([self.final[kept], np.zeros(len(first), dtype=bool)])
        tight = with_bit(tight, self.facets, on_cut)
        return _Cone(_narrowed(rays), tight, self.facets + 1, final, self.supplied)

    def faces(self) -> Iterator[_Cone]:
        """The part of the cone on each facet: the smallest first, of those with a final ray."""
        members = [has_bit(self.tight, facet) for facet in range(self.facets)]
        for on in sorted(members, key=lambda on: (not self.final[on].any(), on.sum())):
            if on.any() and not on.all():
                yield replace(self, rays=self.rays[on], tight=self.tight[on], final=self.final[on])


@dataclass(slots=True)
class _Search:
    inequalities: Integers
    separate: Separator | None
    report: Callable[[int], None]
    found: set[tuple[int, ...]] = field(default_factory=set)

    def run(self, cone: _Cone, pending: NDArray[np.intp]) -> Iterator[list[list[int]]]:
        """Cut the cone until no inequality is broken, and give out each ray once it is final."""
        preview = _PREVIEW + 20 * cone.rays.shape[1]
        while len(cone.rays):
            tick()
            if self.separate is not None:
                yield from self._ask(cone, pending, self.separate)
            pending = np.concatenate([pending, np.arange(cone.supplied, len(self.inequalities))])
            cone = replace(cone, supplied=len(self.inequalities))
            broken = _broken(cone.rays, self.inequalities[pending])
            if self.separate is None:
                yield from self._give(cone, np.flatnonzero(~broken.any(axis=1) & ~cone.final))
            pending = pending[broken.any(axis=0)]
            if not len(pending):
                return
            if len(cone.rays) > preview:
                preview = 16 * len(cone.rays)
                yield from self._preview(cone, pending)
            cone = cone.cut(_slacks(cone.rays, self.inequalities[pending[:1]])[:, 0])
            self.report(len(cone.rays))
            yield []

    def _preview(self, cone: _Cone, pending: NDArray[np.intp]) -> Iterator[list[list[int]]]:
        """Finish a small face first, so that a search that may never end has something to show."""
        before = len(self.found)
        for face in cone.faces():
            yield from self.run(face, pending)
            if len(self.found) > before:
                return

    def _ask(
        self, cone: _Cone, pending: NDArray[np.intp], separate: Separator
    ) -> Iterator[list[list[int]]]:
        """Put to the separator each new ray that no known inequality rules out."""
        known = np.concatenate([self.inequalities[pending], self.inequalities[cone.supplied :]])
        waiting = np.flatnonzero(~_broken(cone.rays, known).any(axis=1) & ~cone.final)
        while len(waiting):
            tick()
            ray = cone.rays[waiting[0]].tolist()
            inequality = None if tuple(ray) in self.found else separate(ray)
            if inequality is None:
                yield from self._give(cone, waiting[:1])
                waiting = waiting[1:]
            else:
                row = _array([inequality], len(ray))
                self.inequalities = np.concatenate([self.inequalities, row])
                waiting = waiting[~_broken(cone.rays[waiting], row)[:, 0]]

    def _give(self, cone: _Cone, indices: NDArray[np.intp]) -> Iterator[list[list[int]]]:
        cone.final[indices] = True
        for start in range(0, len(indices), _BATCH):
            tick()
            rays = cone.rays[indices[start : start + _BATCH]].tolist()
            if new := [ray for ray in rays if tuple(ray) not in self.found]:
                self.found.update(map(tuple, new))
                yield new


def _array(rows: Sequence[Sequence[int]], size: int) -> Integers:
    return _narrowed(np.array(rows, dtype=object).reshape(len(rows), size))


def _largest(numbers: Integers) -> int:
    return max(int(numbers.max(initial=1)), -int(numbers.min(initial=0)))


def _narrowed(numbers: Integers) -> Integers:
    return _holding(numbers, _largest(numbers))


def _holding(numbers: Integers, bound: int) -> Integers:
    """The numbers in a type that holds every integer up to the bound in size."""
    return numbers.astype(np.int64 if bound < 2**63 else object, copy=False)


def _slacks(rays: Integers, inequalities: Integers) -> Integers:
    bound = _largest(rays) * _largest(inequalities) * rays.shape[1]
    return _holding(rays, bound) @ _holding(inequalities, bound).T


def _broken(rays: Integers, inequalities: Integers) -> NDArray[np.bool_]:
    """For each ray, which of the inequalities it breaks."""
    broken = np.empty((len(rays), len(inequalities)), dtype=bool)
    step = 1 + 1_000_000 // (1 + inequalities.size)
    for start in range(0, len(rays), step):
        tick()
        broken[start : start + step] = _slacks(rays[start : start + step], inequalities) < 0
    return broken


def _crossings(
    rays: Integers, slack: Integers, inner: NDArray[np.intp], outer: NDArray[np.intp]
) -> Integers:
    """Where the segment between each inner ray and its outer one has no slack."""
    bound = 2 * _largest(rays) * _largest(slack)
    rays, slack = _holding(rays, bound), _holding(slack, bound)
    parts = [rays[:0]]
    for start in range(0, len(inner), _BATCH):
        tick()
        first, second = inner[start : start + _BATCH], outer[start : start + _BATCH]
        mixed = slack[first, None] * rays[second] - slack[second, None] * rays[first]
        parts.append(mixed // np.gcd.reduce(mixed, axis=1, keepdims=True))
    return np.concatenate(parts)
