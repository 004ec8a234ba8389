"""Studies against published values, against a grid of exact values, and against false claims."""

import json
import random
from fractions import Fraction
from itertools import pairwise

import pytest
import sympy

import exactgame as eg

T = sympy.Symbol("t")


def verdict(game, **claim):
    return eg.verify({"claim": [claim]}, game).verdict


def test_von_neumanns_best_bet(cli):
    found = cli("study", "von-neumann-poker", "--in", "B", "--format", "json").json
    assert found["maximum"] == {"value": "1/9", "at": "2", "attained": True}
    assert found["minimum"] == {"value": "0", "at": "0", "attained": False}
    assert (found["increasing"], found["decreasing"]) == ("0 < B < 2", "B > 2")
    assert [(each["at"], each["value"]) for each in found["limits"]] == [("0", "0"), ("inf", "0")]


def test_a_default_is_freed():
    study = eg.study("kuhn-poker", "bet", where="bet > 0")
    assert (study.minimum.value, study.minimum.at) == (Fraction(-1, 18), 1)


def test_an_extremum_at_an_irrational_point():
    study = eg.study([["t - t^3"]], "t", where="0 <= t <= 1")
    assert sympy.simplify(study.maximum.at - 1 / sympy.sqrt(3)) == 0
    assert sympy.simplify(study.maximum.value - 2 / sympy.sqrt(27)) == 0


def test_a_jump_ends_a_rise_and_hides_a_supremum():
    study = eg.study([["t if t < 1 else t - 1"]], "t", where="0 <= t <= 3/2")
    assert (study.maximum.value, study.maximum.attained) == (1, False)
    assert verdict([["t if t < 1 else t - 1"]], increasing_in="t") == "refuted"


def test_a_value_without_bound():
    study = eg.study([["1/t"]], "t")
    assert (study.maximum.value, study.minimum.value) == (sympy.oo, -sympy.oo)
    assert len(study.limits) == 4


@pytest.mark.parametrize("seed", range(6))
def test_a_study_agrees_with_a_grid(seed):
    rng = random.Random(seed)
    rows = [[f"{rng.randint(-4, 4)} + {rng.randint(-3, 3)}*t" for _ in range(3)] for _ in range(2)]
    rows[0][0] += " + t^2"
    study = eg.study(rows, "t", where="-2 <= t <= 2")
    assert study.exit_code == 0
    (t,) = study.answer.value.free_symbols
    grid = [Fraction(k, 8) for k in range(-16, 17, 2)]
    values = [eg.solve(rows, t=x).value for x in grid]
    assert study.minimum.value <= min(values) <= max(values) <= study.maximum.value
    for (x, before), (y, after) in pairwise(zip(grid, values, strict=True)):
        between = [x + (y - x) * k / 2 for k in range(3)]
        for region, sign in ((study.increasing, 1), (study.decreasing, -1), (study.constant, 0)):
            if all(region.subs(t, each) for each in between):
                assert sympy.sign(after - before) == sign


def test_other_parameters_give_conditions():
    study = eg.study([["a*t - t^2"]], "t", where="0 <= t <= 1")
    a = next(iter(study.maximum.value.free_symbols))
    assert [study.maximum.value.subs(a, x) for x in (-1, 1, 3)] == [0, Fraction(1, 4), 2]
    assert study.exit_code == 0


def test_a_whole_parameter(write):
    game = {"kind": "matrix", "rows": "i in 1..n", "columns": "j in 1..n", "payoff": "n*(10 - n)"}
    study = eg.study(write("game.json", json.dumps({"game": game})), "n")
    assert (study.maximum.value, study.maximum.at) == (25, 5)
    assert [each.value for each in study.limits] == [-sympy.oo]
    assert eg.study("matching", "n").limits[0].value == 0


HILL = [["t*(2 - t)"]]
OPEN = {"where": "0 < t < 1"}


@pytest.mark.parametrize(
    ("game", "claim", "expected"),
    [
        (HILL, {"increasing_in": "t", "where": "t <= 1"}, "proved"),
        (HILL, {"increasing_in": "t", "where": "t <= 1 + 10^-20"}, "refuted"),
        (HILL, {"increasing_in": "t", "where": "t <= 1 or t == 3"}, "refuted"),
        (HILL, {"decreasing_in": "t", "where": "t >= 1"}, "proved"),
        (HILL, {"maximum": {"over": "t", "value": 1}}, "proved"),
        (HILL, {"maximum": {"over": "t", "value": 1, "at": 2}}, "refuted"),
        (HILL, {"maximum": {"over": "t", "value": "1 + 10^-20"}}, "refuted"),
        (HILL, {"maximum": {"over": "t", "value": "1 - 10^-20"}}, "refuted"),
        (HILL, {"maximum": {"over": "t", "value": "t*(2 - t)", "at": "t"}}, "undecided"),
        (HILL, {"maximum": {"over": "t", "value": 1}, **OPEN}, "refuted"),
        (HILL, {"maximum": {"over": "t", "value": 1, "at": 1}, **OPEN}, "refuted"),
        (HILL, {"maximum": {"over": "t", "value": 1, "attained": False}, **OPEN}, "proved"),
        (HILL, {"maximum": {"over": "t", "value": 2, "attained": False}, **OPEN}, "undecided"),
        (HILL, {"maximum": {"over": "t", "value": 1, "attained": False}}, "refuted"),
        (HILL, {"minimum": {"over": "t", "value": "-inf", "attained": False}}, "proved"),
        (HILL, {"limit": {"over": "t", "to": "inf", "value": "-inf"}}, "proved"),
        (HILL, {"limit": {"over": "t", "to": "inf", "value": 5}, **OPEN}, "refuted"),
        (HILL, {"limit": {"over": "t", "to": 1, "from": "below", "value": 1}}, "proved"),
        (HILL, {"limit": {"over": "t", "to": 1, "from": "below", "value": 0}}, "refuted"),
        ([["a*t/(1 + a*t)"]], {"limit": {"over": "t", "to": "inf", "value": 1}}, "refuted"),
        ("matching", {"decreasing_in": "n"}, "proved"),
        ("matching", {"decreasing_in": "n", "where": "n % 3 == 0"}, "proved"),
        ("matching", {"increasing_in": "n", "where": "n % 3 == 0"}, "refuted"),
        (
            "matching",
            {"maximum": {"over": "n", "value": "2/3", "at": "3/2"}, "where": "n > 1"},
            "refuted",
        ),
        ("matching", {"limit": {"over": "n", "to": "inf", "value": 0}}, "proved"),
        ("kuhn-poker", {"value_at_least": {"set": {"cards": 5}}}, "proved"),
        ("kuhn-poker", {"value_at_most": {"set": {"cards": 5}}}, "refuted"),
    ],
)
def test_claims(game, claim, expected):
    assert verdict(game, **claim) == expected


@pytest.mark.parametrize(
    ("key", "other", "expected"),
    [
        ("value_at_least", [["t", 0], [0, 1]], "proved"),
        ("value", [["t", 0], [0, 1]], "refuted"),
        ("value", [["min(t, 1) + 0/(t - 3)"]], "refuted"),
        ("value", [["min(t, 1)"]], "proved"),
    ],
)
def test_a_comparison_with_another_game(key, other, expected):
    claim = {key: {"game": {"kind": "matrix", "payoffs": other}}, "where": "t > 0"}
    assert verdict([["t", 1]], **claim) == expected


def test_the_shared_claims(shared):
    report = eg.verify(shared / "cases/claims/studies-best-bet.toml")
    assert [each.verdict for each in report.claims] == ["proved", "proved", "refuted"]
