"""Games on other intervals than [0, 1]."""

import json
import random
from fractions import Fraction

import pytest

import exactgame as eg

WIDE = {"kind": "square", "payoff": "(x - y)^2 + 1", "intervals": {"x": [0, 6], "y": [0, 6]}}


@pytest.fixture
def load(write):
    return lambda table: eg.load(write("game.json", json.dumps({"game": table})))


def verdict(table, **claim):
    return eg.verify({"game": table, "claim": [claim]}).verdict


def test_strategies_are_in_the_users_own_coordinates(load):
    answer = eg.solve(load(WIDE))
    assert answer.value == 10
    assert answer.strategies == ({0: Fraction(1, 2), 6: Fraction(1, 2)}, {3: 1})
    assert eg.verify(answer).verdict == "proved"
    assert "x in [0, 6]" in repr(load(WIDE))


@pytest.mark.parametrize("seed", range(6))
def test_a_bilinear_game_has_the_value_of_its_corners(load, seed):
    rng = random.Random(seed)
    a, b, c = (rng.randint(-5, 5) for _ in range(3))
    xs, ys = (sorted(rng.sample(range(-6, 7), 2)) for _ in "xy")
    table = WIDE | {"payoff": f"{a}*x + {b}*y + {c}*x*y", "intervals": {"x": xs, "y": ys}}
    corners = [[a * x + b * y + c * x * y for y in ys] for x in xs]
    assert eg.solve(load(table)).value == eg.solve(corners).value


def test_an_end_may_be_a_parameter(load):
    table = WIDE | {"payoff": "(x - y)^2", "intervals": {"x": ["-a", "a"], "y": ["-a", "a"]}}
    answer = eg.solve(load(table))
    assert (answer.exit_code, answer.at(a=3).value) == (0, 9)
    assert verdict(table, value="a^2", where="a > 0") == "proved"
    assert verdict(table, value="a^2/4", where="a > 0") == "refuted"
    with pytest.raises(eg.InputError, match="end above its start"):
        eg.load(load(table), a=-1)


@pytest.mark.parametrize(
    ("claim", "wanted"),
    [
        ({"value": "5/4"}, "refuted"),
        ({"player": 2, "strategy": "1/2", "guarantees": "5/4"}, "refuted"),
        ({"player": 2, "strategy": 7, "guarantees": 100}, "refuted"),
        ({"player": 2, "extreme": [3]}, "proved"),
        (
            {
                "player": 1,
                "strategy": {"density": [{"from": 0, "to": 6, "formula": "1/6"}]},
                "guarantees": 4,
            },
            "proved",
        ),
        (
            {
                "player": 1,
                "strategy": {"density": [{"from": 0, "to": 6, "formula": "1/6"}]},
                "guarantees": 4.1,
            },
            "refuted",
        ),
        (
            {
                "player": 1,
                "strategy": {"density": [{"from": -1, "to": 6, "formula": "1/7"}]},
                "guarantees": 0,
            },
            "refuted",
        ),
        ({"same_as": {"game": {"kind": "square", "payoff": WIDE["payoff"]}}}, "refuted"),
    ],
)
def test_claims_are_judged_on_the_whole_interval(claim, wanted):
    assert verdict(WIDE, **claim) == wanted


def test_a_narrow_interval_and_unequal_ones():
    table = {"kind": "square", "payoff": "x - y", "intervals": {"x": ["1/4", "1/2"]}}
    assert verdict(table, value="-1/2") == "proved"
    assert verdict(table, value_at_most=-1) == verdict(table, value=0) == "refuted"
    assert verdict(table, player=1, strategy=1, guarantees=0) == "refuted"
    assert verdict(table | {"intervals": {"x": [0, 2]}}, value_at_most=0) == "refuted"


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"intervals": {"z": [0, 1]}}, "unknown key 'z'"),
        ({"intervals": {"x": [2, 1]}}, "end above its start"),
        ({"intervals": {"x": [0, "y"]}}, "which a player picks"),
        ({"intervals": {"x": [0, "inf"]}}, "not a finite number"),
        ({"constraints": ["0 <= x <= 6", "True"]}, "wider range.*intervals"),
        ({"constraints": ["True", "y >= -1"]}, "wider range.*intervals"),
        ({"constraints": ["x^2 <= 4", "True"]}, "wider range.*intervals"),
        ({"variables": [["u", "x"], "y"], "constraints": ["u + x == 10", "True"]}, "intervals"),
    ],
)
def test_ranges_that_cannot_be_meant(load, keys, message):
    with pytest.raises(eg.InputError, match=message):
        load({"kind": "square", "payoff": "x*y"} | keys)


def test_a_constraint_that_may_reach_past_the_unit_interval_gets_a_note(load, caplog):
    load({"kind": "square", "payoff": "x*y", "constraints": ["1/4 <= x <= 1/2", "True"]})
    load(WIDE | {"constraints": ["x <= 7", "True"]})
    assert caplog.messages == []
    load(
        {
            "kind": "square",
            "payoff": "x*y",
            "constraints": ["0 <= x <= a", "True"],
            "where": "a > 0",
        }
    )
    assert "x lies in [0, 1]" in caplog.text
