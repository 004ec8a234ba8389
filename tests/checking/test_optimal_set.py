from dataclasses import replace
from fractions import Fraction as F

import pytest

from exactgame.checking.extreme.optimal_set import OptimalSet
from exactgame.checking.kernels import is_kernel
from exactgame.errors import CheckFailedError
from exactgame.games.constrained import ConstrainedGame, Optimum, Polytope, simplex
from exactgame.games.matrix import MatrixGame

GAME = MatrixGame(((3, -2, 4), (-1, 4, 2), (2, 2, 6)))
X, Y = (0, 0, 1), (F(3, 5), F(2, 5), 0)
ENDS = [(F(4, 5), F(1, 5), 0), (F(2, 5), F(3, 5), 0)]
PAIR = Optimum(F(2), (X, Y), ((2,), (2,)))


def second():
    return optimal_sets(GAME.constrained(), PAIR)[1]


def test_a_strictly_complementary_pair_gives_the_dimensions():
    assert [region.dimension for region in optimal_sets(GAME.constrained(), PAIR)] == [0, 1]


@pytest.mark.parametrize(
    "change",
    [
        {"value": F(3)},
        {"vectors": (X, ENDS[0])},
        {"vectors": (X, (F(9, 10), F(1, 10), 0))},
        {"vectors": (X, (F(3, 5), F(39, 100), F(1, 100)))},
        {"value": F(1), "duals": ((1,), (1,))},
    ],
)
def test_any_other_pair_is_rejected(change):
    with pytest.raises(CheckFailedError):
        optimal_sets(GAME.constrained(), replace(PAIR, **change))


@pytest.mark.parametrize("vector", [(2, -1), (1, 1), (F(1, 2), F(1, 2), 0)])
def test_a_pair_must_be_strategies_even_if_the_slacks_fit(vector):
    game = MatrixGame(((0,), (0,))).constrained()
    with pytest.raises(CheckFailedError, match="no strategy"):
        optimal_sets(game, Optimum(F(0), (vector, (1,)), ((0,), (0,))))


def test_only_the_ends_of_the_segment_are_vertices():
    region = second()
    others = [Y, (1, 0, 0), (F(9, 10), F(1, 10), 0), (2, -1, 0)]
    assert region.are_vertices(region.locate(ENDS + others)) == [True] * 2 + [False] * 4
    assert region.are_vertices([[-a for a in region.locate(ENDS)[0]], [0, 0]]) == [False, False]


def test_points_outside_the_hull_have_no_place():
    assert second().locate([(0, 0, 1), (F(4, 5), F(2, 5), 0)]) == [None, None]


def test_a_reply_must_be_a_strategy():
    with pytest.raises(CheckFailedError):
        second().add_reply((2, 0, -1))


def test_a_coordinate_is_a_reply_only_in_a_simplex():
    halves = Polytope("ab", ({0: 1, 1: 1}, {0: 1, 1: -1}), (1, 0))
    game = ConstrainedGame(({0: 1, 1: -1}, {0: -1, 1: 1}), (simplex("cd"), halves))
    half = (F(1, 2), F(1, 2))
    first, second = optimal_sets(game, Optimum(F(0), (half, half), ((0, 0), (0,))))
    assert (first.is_exact, second.is_exact) == (False, True)
    assert first.are_vertices(first.locate([(1, 0), half])) == [True, False]


def test_a_single_point_needs_no_replies():
    double = Polytope("a", ({0: 2},), (2,))
    game = ConstrainedGame(({},), (double, double))
    assert optimal_sets(game, Optimum(F(0), ((1,), (1,)), ((0,), (0,))))[0].is_exact


def test_a_direction_is_no_vertex():
    game = ConstrainedGame(({}, {}), (Polytope("ab", ({0: 1},), (1,)), simplex("c")))
    region = optimal_sets(game, Optimum(F(0), ((1, 1), (1,)), ((0,), (0,))))[0]
    assert region.are_vertices([[0, 1], [1, 0]]) == [True, False]


def test_kernels():
    assert is_kernel(GAME, 1, ENDS[0], 2, ((0, 2), (0, 1)))
    assert is_kernel(GAME, 0, X, 2, ((0, 2), (0, 1)))
    assert not is_kernel(GAME, 1, ENDS[0], 2, ((1, 2), (0, 1)))
    assert not is_kernel(GAME, 1, ENDS[0], 3, ((0, 2), (0, 1)))
    assert not is_kernel(GAME, 1, ENDS[0], 2, ((2, 2), (0, 1)))
    assert not is_kernel(GAME, 0, X, 2, ((2,), (0, 1)))
    zeros = MatrixGame(((0, 0), (0, 0)))
    assert not is_kernel(zeros, 0, (1, 0), 0, ((1,), (0,)))
    assert not is_kernel(zeros, 0, (1, 0), 0, ((0, 0), (0,)))


def test_inequalities_that_follow_from_the_signs_are_left_out():
    game = MatrixGame(((0,), (0,))).constrained()
    half = F(1, 2)
    region = optimal_sets(game, Optimum(F(0), ((half, half), (1,)), ((0,), (0,))))[0]
    assert region.inequalities == [(-1, 1)]


def optimal_sets(game, optimum):
    return [OptimalSet(game, player, optimum) for player in (0, 1)]
