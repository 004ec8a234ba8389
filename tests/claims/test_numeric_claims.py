import json
import random
from fractions import Fraction

import pytest

import exactgame as eg
from exactgame.checking.pieces import Piece

GAME = {"kind": "matrix", "payoffs": [[2, -1], [-1, 1]], "row_labels": ["up", "down"]}
DOUBLED = {"kind": "matrix", "payoffs": [[4, -2], [-2, 2]]}
TINY = Fraction(1, 10**40)


def judged(game=GAME, **claim):
    return eg.verify({"game": game, "claim": [claim]}).claims[0]


@pytest.mark.parametrize(
    "claim",
    [
        {"value": "1/5"},
        {"value": 0.2},
        {"value_at_least": "1/5", "value_at_most": "1/5"},
        {"player": 1, "optimal": {"up": "2/5", "down": 0.6}},
        {"player": 2, "optimal": ["2/5", "3/5"]},
        {"player": 1, "strategy": {"up": 1}, "guarantees": -1},
        {"player": 2, "strategy": [1, 0], "guarantees": 2},
        {"player": 2, "extreme": [["2/5", "3/5"]]},
        {"same_as": {"game": DOUBLED, "factor": "1/2"}},
        {"let": {"v": "1/5"}, "value": "v"},
    ],
    ids=str,
)
def test_true_claims(claim):
    assert judged(**claim).verdict == "proved"


@pytest.mark.parametrize(
    ("claim", "reason"),
    [
        ({"value": Fraction(1, 5) + TINY}, "The value is 1/5"),
        ({"value": Fraction(1, 5) - TINY}, "The value is 1/5"),
        ({"value": "sqrt(2)"}, "1/5"),
        ({"value_at_least": Fraction(1, 5) + TINY}, "less than"),
        ({"value_at_most": Fraction(1, 5) - TINY}, "more than"),
        ({"value": "1/5", "value_at_most": 0}, "more than"),
        ({"player": 1, "optimal": [1, 0]}, "against column 2 it earns only -1"),
        ({"player": 2, "optimal": [1, 0]}, "against row 1 (up) it concedes 2"),
        ({"player": 1, "optimal": [1]}, "its length is 1"),
        ({"player": 1, "optimal": ["2/5", "3/5", 0]}, "its length is 3"),
        ({"player": 1, "optimal": [0.8, 1.2]}, "add up to 2"),
        ({"player": 2, "optimal": [0.2, 0.3]}, "add up to 1/2"),
        ({"player": 1, "strategy": [2, -1], "guarantees": -9}, "negative"),
        ({"player": 1, "strategy": [1, 0], "guarantees": TINY - 1}, "column 2"),
        ({"player": 2, "strategy": [1, 0], "guarantees": 2 - TINY}, "row 1"),
        ({"same_as": {"game": DOUBLED}}, "is 2, and not 4"),
        ({"same_as": {"game": "morra"}}, "9×9"),
    ],
    ids=str,
)
def test_false_claims_are_refuted_with_a_witness(claim, reason):
    verdict = judged(**claim)
    assert verdict.verdict == "refuted"
    assert reason in verdict.reason


@pytest.mark.parametrize(
    ("claim", "message"),
    [
        ({"vaule": 1}, "did you mean 'value'"),
        ({"source": "nothing"}, "claims nothing"),
        ({"value": "v"}, "unknown name v"),
        ({"optimal": [1, 0]}, "'player' is missing"),
        ({"player": 0, "optimal": [1, 0]}, "1 or 2"),
        ({"player": 1, "optimal": {"top": 1}}, "no strategy is labelled 'top'"),
        ({"player": 1, "strategy": [1, 0], "value": 0}, "guarantees"),
        ({"where": "1 > 2", "value": 7}, "does not hold"),
    ],
    ids=str,
)
def test_malformed_claims_are_errors(claim, message):
    with pytest.raises(eg.InputError, match=message):
        judged(**claim)


def test_strategies_of_a_formula_matrix_at_a_fixed_size():
    game = {"name": "matching", "set": {"n": 3}}
    assert judged(game, player=1, optimal="1/n").verdict == "proved"
    assert judged(game, player=1, optimal="i/6").verdict == "refuted"
    by_key = {"1": "1/3", "n - 1": "1/3", "n": "1/3"}
    assert judged(game, player=2, optimal=by_key).verdict == "proved"


def test_exit_codes_and_order(cli, write):
    text = '[game]\nname = "morra"\n[[claim]]\nsource = "A"\nvalue = 0\n'
    assert cli("verify", write("claims.toml", text)).code == 0
    run = cli("verify", write("claims.toml", text + "[[claim]]\nvalue = 1\n"), "--format", "json")
    verdicts = [(claim["source"], claim["verdict"]) for claim in run.json["claims"]]
    assert (run.code, verdicts) == (1, [("A", "proved"), ("claim 2", "refuted")])
    assert cli("verify", "claims.toml", "--game", "skin-game").code == 1


@pytest.mark.parametrize("seed", range(40))
def test_an_altered_answer_is_proved_only_if_it_is_still_true(seed):
    rng = random.Random(seed)
    rows = [[rng.randint(-2, 2) for _ in range(3)] for _ in range(3)]
    answer = json.loads(eg.solve(rows).render("json"))
    assert eg.verify(answer).verdict == "proved"
    value = Fraction(answer["value"])
    for wrong in (value + TINY, value - TINY):
        assert eg.verify(answer | {"value": wrong}).verdict == "refuted"

    x, y = (list(map(Fraction, strategy)) for strategy in answer["strategies"])
    moved = rng.choice([x, y])
    source, target = rng.sample(range(3), 2)
    moved[source] -= TINY
    moved[target] += TINY
    floor = min(sum(x[i] * rows[i][j] for i in range(3)) for j in range(3))
    ceiling = max(sum(y[j] * rows[i][j] for j in range(3)) for i in range(3))
    true = min(moved) >= 0 and floor == ceiling == value
    assert bool(eg.verify(answer | {"strategies": [x, y]})) == true


@pytest.mark.parametrize(
    "found",
    [Piece(True, Fraction(0), ((1, 0), (1, 0))), Piece(True, Fraction(2), ((1, 1), (1, 0)))],
)
def test_a_wrong_solver_gives_no_answer(monkeypatch, found):
    monkeypatch.setattr("exactgame.kinds.matrix.kind.MatrixKind.solve", lambda *_: found)
    with pytest.raises(eg.UndecidedError, match="checker rejected"):
        eg.solve([[2, -1], [-1, 1]])
