import random
from dataclasses import replace
from fractions import Fraction
from itertools import product

import pytest

import exactgame as eg
from exactgame.exact.leaves import map_leaves
from exactgame.exact.terms import substitute, symbol
from exactgame.games.board.paths import Path, parse_path, shortened
from tests.random_boards import LEE, play, random_board, shares, written_out


def test_the_normal_form_is_lees(cli):
    assert cli("convert", "lee", "--set", "n=2", "--as", "normal-form", "-o", "a.csv").code == 0
    assert eg.load("a.csv").payoffs == (
        (2, -3, 2, 6),
        (-2, 2, 1, 2),
        (-3, 1, -3, -2),
        (-4, -3, 2, -3),
    )
    assert eg.load("lee", n=1).normal_form().payoffs == ((-1, 3), (-2, -1))
    third = eg.load("lee", n=3).normal_form().payoffs
    assert (third[0], third[7]) == ((0, 1, 0, -5, 5, 0, 5, 9), (-6, -5, 0, -5, 5, 0, -4, 0))
    assert eg.load("lee", n=5).paths(0)[13] == (1, -1, -1, 1, -1)


@pytest.mark.parametrize("n", range(1, 5))
def test_lemma_5_and_the_matrix_of_omega(n):
    starts = [eg.load("lee", n=n, start=k).normal_form().payoffs for k in (1, 2, 3)]
    hidden = eg.load("lee-omega", n=n, a="1/2", b="1/3").normal_form().payoffs
    for i, j in product(range(2**n), repeat=2):
        one, two, three = (matrix[i][j] for matrix in starts)
        assert one + two + three == 0
        assert 6 * hidden[i][j] == 3 * one + 2 * two + three


@pytest.mark.parametrize("seed", range(25))
def test_both_constrained_forms_pay_what_the_chip_does(seed):
    rng = random.Random(seed)
    game = random_board(rng, rng.choice([2, 3, 7]))
    paths = [[rng.choice(moves) for _ in range(game.length)] for moves in game.moves]
    x, y = (game.vector_of(p, {Path(tuple(paths[p])).text(game.moves[p]): 1}) for p in (0, 1))
    rows = game.constrained().payoffs
    paid = sum(x[i] * entry * y[j] for i, row in enumerate(rows) for j, entry in row.items())
    assert paid == play(game, *paths)


@pytest.mark.parametrize("seed", range(10))
def test_a_flow_is_split_into_paths_that_have_it(seed):
    rng, game, a = random.Random(seed), replace(LEE, rounds=7), symbol("a")
    paths = sorted({"".join(rng.choices("+-", k=7)) for _ in range(4)})
    mixture = dict(zip(paths, shares(rng, len(paths)), strict=True))
    flow = game.vector_of(0, mixture)
    assert game.vector_of(0, game.strategy_of(0, flow)) == flow

    formulas = game.vector_of(0, {paths[0]: a, paths[1]: (1 - a) / 2, paths[2]: (1 - a) / 2})
    for value in (Fraction(1, 5), Fraction(1, 3)):
        split, flow = map_leaves(
            lambda term, value=value: substitute(term, {"a": value}),
            (game.strategy_of(0, formulas), formulas),
        )
        assert game.vector_of(0, split) == flow


@pytest.mark.parametrize("text", ["+-+(+-)", "(0+)-", "+-(+)--0", "2,-1,(0,2),-3", "(2)"])
def test_patterns(text):
    path = parse_path(text)
    assert path.text((2,) if "2" in text else (1,)) == text
    for rounds in range(3, 12):
        steps = path.steps(rounds)
        assert list(steps) == written_out(text, rounds)
        assert all(path.displacement(t, rounds) == sum(steps[:t]) for t in range(rounds + 1))
    assert shortened(path.steps(60)).steps(60) == path.steps(60)
    assert shortened(path.steps(60)).tail


@pytest.mark.parametrize("text", ["", "()", "+(", "+(-)(+)", "left", "1,x", "1" * 10, "+-1"])
def test_what_is_no_path(text):
    with pytest.raises(eg.ExactGameError, match="is not a path"):
        parse_path(text)


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ("labels = []\nrounds = 1", "from 1 to 1,000 labels"),
        ("labels = [1, 2]\nrounds = 0", "whole number from 1"),
        ("labels = [1, 2]\nrounds = 1.5", "whole number from 1"),
        ("labels = [1, 2]\nrounds = 1\nstart = 3", "from 1 to 2"),
        ("labels = [1, 2]\nrounds = 1\nstart = [1, 1]", "add up to 2"),
        ("labels = [1, 2]\nrounds = 1\nstart = [2, -1]", "negative chance"),
        ("labels = [1, 2]\nrounds = 1\nmoves = [[1, 1], [1]]", "all different"),
        ("labels = [1, 2]\nrounds = 1\nmoves = [[1], []]", "player 2 needs"),
        ("labels = [1, 2]\nrounds = 'n'\nwhere = 'n < 1'", "nothing satisfies"),
    ],
)
def test_bad_boards_are_refused(cli, write, keys, cause):
    run = cli("solve", write("g.toml", f'[game]\nkind = "board"\n{keys}'))
    assert run.code == 2
    assert cause in run.err
