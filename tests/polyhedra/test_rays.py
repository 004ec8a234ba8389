import random
from itertools import combinations, islice, product
from operator import mul

import pytest

from exactgame.checking.extreme.enumeration import all_rays
from exactgame.errors import UndecidedError
from exactgame.exact.linear import nullspace
from exactgame.polyhedra import rays as module
from exactgame.polyhedra.rays import extreme_rays


def holds(rows, ray):
    return all(sum(map(mul, row, ray)) >= 0 for row in rows)


def by_definition(size, inequalities):
    """Try every choice of size - 1 tight inequalities."""
    rows = [[int(i == j) for j in range(size)] for i in range(size)] + inequalities
    lines = (nullspace(chosen, size) for chosen in combinations(rows, size - 1))
    return {tuple(line[0]) for line in lines if len(line) == 1 and holds(rows, line[0])}


def listed(batches):
    rays = [tuple(ray) for batch in batches for ray in batch]
    assert len(rays) == len(set(rays))
    return set(rays)


def random_cone(seed):
    rng = random.Random(seed)
    size, scale = rng.randint(2, 6), rng.choice([1, 1, 1, 2**30, 2**61, 10**30])
    entry = lambda: rng.choice([-1, 0, 1, 1]) * scale + rng.choice([0, 0, 0, 1])  # noqa: E731
    return size, [[entry() for _ in range(size)] for _ in range(rng.randint(0, 6))]


def cube(dimension):
    return [[-int(i == j) for j in range(dimension)] + [1] for i in range(dimension)]


@pytest.mark.parametrize("seed", range(120))
def test_both_enumerators_agree_with_the_definition(seed):
    size, rows = random_cone(seed)
    expected = by_definition(size, rows)

    def separate(ray):
        return next((row for row in rows if not holds([row], ray)), None)

    assert listed(extreme_rays(size, rows)) == expected
    assert listed(extreme_rays(size, [], separate)) == expected
    assert all_rays(size, rows) == expected


def test_a_degenerate_polytope_with_more_than_64_facets():
    signs = [[*row, 1 - sum(row)] for row in product((-1, 1), repeat=7)]
    corners = {(*(1 + s * (i == k) for i in range(7)), 1) for k in range(7) for s in (-1, 1)}
    assert listed(extreme_rays(8, signs)) == all_rays(8, signs) == corners


def test_previews_neither_lose_nor_repeat_a_ray():
    expected = {(*corner, 1) for corner in product((0, 1), repeat=12)}
    assert listed(extreme_rays(13, cube(12))) == expected


def test_other_walls_give_the_same_rays():
    walls = [*cube(3), [0, 0, 0, 1]]
    assert listed(extreme_rays(4, cube(3), walls=walls)) == listed(extreme_rays(4, cube(3)))


def test_the_first_of_2_to_the_60_rays_come_at_once():
    first = list(islice((ray for batch in extreme_rays(61, cube(60)) for ray in batch), 500))
    assert len(first) == 500
    assert all(set(ray) <= {0, 1} and ray[-1] for ray in first)


def test_both_enumerators_stop_at_their_limits(monkeypatch):
    assert all_rays(9, cube(8), budget=1_000) is None
    monkeypatch.setattr(module, "MAX_ENTRIES", 900)
    with pytest.raises(UndecidedError, match="limit of 100 rays"):
        listed(extreme_rays(9, cube(8)))
