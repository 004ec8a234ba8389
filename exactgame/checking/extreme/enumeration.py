"""A plain double description, to confirm that a list of vertices is complete.

The rays of the cone u >= 0 are the unit vectors. Each inequality keeps the rays that satisfy it,
and adds one on its boundary between each adjacent pair that it separates. Two rays are adjacent if
no third is tight wherever both are, which takes at least `size` - 2 shared inequalities.
"""

from collections.abc import Sequence
from operator import mul

from exactgame.exact.linear import primitive
from exactgame.running import progress, tick

BUDGET = 400_000_000
"""The most work that is done, in comparisons of two rays."""


def all_rays(
    size: int, inequalities: Sequence[Sequence[int]], budget: int = BUDGET
) -> set[tuple[int, ...]] | None:
    """The extreme rays of {u >= 0 : g·u >= 0 for each g}; None if the budget runs out."""
    rays = [[int(i == j) for j in range(size)] for i in range(size)]
    tight = [(1 << size) - 1 - (1 << i) for i in range(size)]
    count = size
    for done, inequality in enumerate(inequalities):
        tick()
        progress(f"confirming the list: inequality {done + 1:,} of {len(inequalities):,}")
        slack = [sum(map(mul, inequality, ray)) for ray in rays]
        inner = [(k, tight[k]) for k, s in enumerate(slack) if s > 0]
        outer = [(k, tight[k]) for k, s in enumerate(slack) if s < 0]
        budget -= len(inner) * len(outer) + len(rays) * size
        if not outer:
            continue
        holders = _holders(tight, count)
        new_rays = [ray for ray, s in zip(rays, slack, strict=True) if s >= 0]
        new_tight = [t | (s == 0) << count for t, s in zip(tight, slack, strict=True) if s >= 0]
        for i, own in inner:
            tick()
            if budget < 0:
                return None
            for j in [j for j, other in outer if (own & other).bit_count() >= size - 2]:
                shared, on_all = own & tight[j], (1 << len(rays)) - 1
                for bit in range(count):
                    if shared >> bit & 1:
                        on_all &= holders[bit]
                budget -= count * (1 + len(rays) // 4_000)
                if on_all.bit_count() == 2:
                    pairs = zip(rays[i], rays[j], strict=True)
                    new_rays.append(primitive([slack[i] * b - slack[j] * a for a, b in pairs]))
                    new_tight.append(shared | 1 << count)
        rays, tight, count = new_rays, new_tight, count + 1
    return set(map(tuple, rays))


def _holders(tight: Sequence[int], count: int) -> list[int]:
    """For each inequality, the rays at which it is tight, as bits."""
    digits = [f"{bits:0{count}b}" for bits in tight]
    return [int("".join(column), 2) for column in zip(*digits, strict=True)][::-1]
