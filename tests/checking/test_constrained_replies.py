import json
import random
from fractions import Fraction

import pytest

import exactgame as eg
from exactgame.checking.base import NotAStrategyError
from exactgame.checking.constrained import certified_reply
from exactgame.checking.finite import Reply
from exactgame.checking.registry import finite_checker

PENNIES = eg.load([[2, -1], [-1, 1]]).constrained()
HALVES = [Fraction(1, 2)] * 2


def test_a_reply_needs_a_dual_that_proves_it():
    assert certified_reply(PENNIES, 0, HALVES, [0, 1], [0]).payoff == 0
    assert certified_reply(PENNIES, 1, HALVES, [1, 0], [Fraction(1, 2)]).payoff == Fraction(1, 2)
    assert certified_reply(PENNIES, 0, HALVES, [1, 0], [Fraction(1, 2)]) is None  # infeasible dual
    assert certified_reply(PENNIES, 1, HALVES, [0, 1], [0]) is None
    assert certified_reply(PENNIES, 0, HALVES, [1, 0], [0]) is None  # a gap remains
    assert certified_reply(PENNIES, 0, HALVES, [0, 2], [0]) is None  # the reply is no strategy
    assert certified_reply(PENNIES, 0, HALVES, [0, 1], [0, 0]) is None


@pytest.mark.parametrize("point", [[1], [1, 0, 0], [2, -1], [1, 1], [0, 0]])
def test_a_point_outside_the_polytope_is_no_strategy(point):
    with pytest.raises(NotAStrategyError):
        finite_checker(PENNIES).best_reply(0, point, [Reply((0, 1), (0,))])


@pytest.mark.parametrize("seed", range(15))
def test_two_independent_choices_equal_their_normal_form(write, seed):
    rng = random.Random(seed)
    rows = [[rng.randint(-4, 4) for _ in range(3)] for _ in range(4)]
    table = {"kind": "constrained", "payoffs": rows, "E": [[1, 1, 0, 0], [0, 0, 1, 1]], "e": [1, 2]}
    normal = [[rows[i][j] + 2 * rows[k][j] for j in range(3)] for i in (0, 1) for k in (2, 3)]
    solution = eg.solve(write("game.json", json.dumps({"game": table})))
    assert solution.value == eg.solve(normal).value

    answer = json.loads(solution.render("json"))
    assert eg.verify(answer)
    assert eg.verify({key: part for key, part in answer.items() if key != "hints"})
    assert eg.verify(answer | {"value": solution.value + 1}).verdict == "refuted"
