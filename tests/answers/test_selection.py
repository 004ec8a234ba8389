"""The strategies that are returned, against z3 as an oracle for dominance."""

import random
from fractions import Fraction

import pytest
import sympy
import z3

import exactgame as eg
from exactgame.kinds.registry import finite_kind_of
from tests.random_trees import game_of, random_tree


def is_dominated(game, player, strategy):
    """Whether a mixture does as well against every pure reply, and better against one."""
    matrix, bilinear = game.normal_form(reduced=True), game.constrained()
    lines = (
        [[-x for x in line] for line in zip(*matrix.payoffs, strict=True)]
        if player
        else matrix.payoffs
    )
    own, earned = game.vector_of(player, strategy), []
    for k in range(len(lines[0])):
        pure = [int(j == k) for j in range(len(lines[0]))]
        reply = game.vector_of(
            1 - player, finite_kind_of(game).from_mixture(game, 1 - player, pure)
        )
        x, y = (reply, own) if player else (own, reply)
        payoff = sum(
            x[i] * a * y[j] for i, row in enumerate(bilinear.payoffs) for j, a in row.items()
        )
        earned.append(z3.RealVal(str(-payoff if player else payoff)))
    weights = z3.RealVector("p", len(lines))
    gains = [
        sum(w * z3.RealVal(str(line[k])) for w, line in zip(weights, lines, strict=True)) - e
        for k, e in enumerate(earned)
    ]
    oracle = z3.Solver()
    oracle.add(sum(weights) == 1, sum(gains) > 0, *(x >= 0 for x in [*weights, *gains]))
    return oracle.check() == z3.sat


def test_the_oracle_sees_dominance():
    game = eg.load([[0, 0], [0, 1]])
    assert is_dominated(game, 0, (1, 0)) and not is_dominated(game, 0, (0, 1))
    assert eg.solve(game).strategies == ((0, 1), (1, 0))


@pytest.mark.parametrize("seed", range(25))
def test_no_strategy_of_a_random_game_is_dominated(seed):
    rng = random.Random(seed)
    matrix = eg.load([[rng.randint(0, 2) for _ in range(4)] for _ in range(4)])
    for game in (matrix, game_of(random_tree(seed, depth=3))):
        strategies = eg.solve(game).strategies
        assert not any(is_dominated(game, p, strategies[p]) for p in (0, 1))


def assert_undominated_inside_each_piece(answer):
    rng = random.Random(0)
    for piece in answer.pieces:
        names = sorted(piece.where.free_symbols | answer.value.free_symbols, key=str)
        draws = ({x: Fraction(rng.randint(-4000, 4000), 997) for x in names} for _ in range(60))
        for point in [each for each in draws if piece.where.subs(each) == sympy.true][:3]:
            values = dict.fromkeys(answer.game.parameters, 1) | {
                str(x): v for x, v in point.items()
            }
            there = answer.at(**values)
            assert not any(is_dominated(there.game, p, there.strategies[p]) for p in (0, 1))


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.slow
def test_nor_with_parameters(seed):
    rng = random.Random(seed)
    entries = ["0", "0", "1", "t", "1 - t", "s" if seed % 3 == 0 else "2"]
    rows = [[rng.choice(entries) for _ in range(3)] for _ in range(3)]
    rows[0][0] = "t"
    answer = eg.solve(rows)
    assert_undominated_inside_each_piece(answer)
    assert eg.verify(answer)


def test_the_king_never_folds():
    answer = eg.solve("kuhn-poker", bet="b", where="b > 0")
    assert answer.at(b=100).strategies[1]["K bet"]["pass"] == 0
    assert_undominated_inside_each_piece(answer)
    assert eg.verify(answer)


def test_dreshers_optimum_does_best_against_a_mistake():
    """Both rows are optimal and undominated. Only an even mixture gets 1 from either mistake."""
    assert eg.solve([[0, 2, 0], [0, 0, 2]], select="proper").strategies[0] == (Fraction(1, 2),) * 2
    assert eg.solve([[0, 3, 0], [0, 0, 1]], select="proper").strategies[0][0] == Fraction(1, 4)


def test_the_centre_is_the_mean_of_the_extreme_strategies():
    extreme = eg.solve("kuhn-example", all=True).extreme[1]
    mean = tuple(sum(column) / 2 for column in zip(*extreme, strict=True))
    assert eg.solve("kuhn-example", select="centre").strategies[1] == mean


@pytest.mark.parametrize("name", ["select", "jobs", "scheduler"])
def test_a_new_keyword_does_not_swallow_a_parameter(name):
    assert eg.solve([[name]], **{name: 3}).value == 3
