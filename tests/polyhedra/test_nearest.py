import random
from fractions import Fraction

import pytest

from exactgame.polyhedra.nearest import nearest_in_cone, nearest_in_hull


def inner(left, right):
    return sum(a * b for a, b in zip(left, right, strict=True))


def sample(seed):
    rng = random.Random(seed)
    size, reach = rng.randint(1, 4), rng.choice([1, 4])
    points = [[rng.randint(-reach, reach) for _ in range(size)] for _ in range(rng.randint(2, 8))]
    return points[1:], points[0]


def offset(weights, points, target):
    nearest = [inner(weights, coordinates) for coordinates in zip(*points, strict=True)]
    return nearest, [v - u for v, u in zip(nearest, target, strict=True)]


@pytest.mark.parametrize("seed", range(60))
def test_no_ray_leads_nearer(seed):
    rays, target = sample(seed)
    weights = nearest_in_cone(rays, target)
    nearest, normal = offset(weights, rays, target)
    assert min(weights) >= 0
    assert inner(normal, nearest) == 0
    assert all(inner(normal, ray) >= 0 for ray in rays)


@pytest.mark.parametrize("seed", range(60))
def test_no_point_of_the_hull_is_nearer(seed):
    points, target = sample(seed)
    weights = nearest_in_hull(points, target)
    nearest, normal = offset(weights, points, target)
    assert min(weights) >= 0 and sum(weights) == 1
    assert all(inner(normal, point) >= inner(normal, nearest) for point in points)


def test_the_foot_of_a_perpendicular():
    assert nearest_in_hull([[2, 0], [0, 1]], [0, 0]) == [Fraction(1, 5), Fraction(4, 5)]
