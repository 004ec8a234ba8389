"""Settings, comparisons and trends are about the game that the user meant."""

import json
from typing import NamedTuple

import pytest
import sympy

import exactgame as eg


def cell(payoff, **keys):
    return {"kind": "matrix", "payoffs": [[payoff]], **keys}


def verdict(game, /, **claim):
    return eg.verify({"game": game, "claim": [claim]}).verdict


@pytest.mark.parametrize(
    ("payoff", "claim", "expected"),
    [
        ("a", {"set": {"a": "b"}, "value": {"set": {"b": "2*b"}}}, "refuted"),
        ("a^2", {"set": {"a": "b"}, "value": {"set": {"b": "-b"}}}, "proved"),
        ("a + b", {"value": {"set": {"a": "a + b", "b": 0}}}, "proved"),
        ("a - b", {"value": {"set": {"a": "b", "b": "a"}}}, "refuted"),
        ("a - b", {"set": {"a": 0}, "value": {"set": {"a": "b", "b": 0}}}, "refuted"),
        ("a", {"game": cell("(a - 4)^2"), "set": {"a": 5}, "value": {"set": {"a": 3}}}, "proved"),
    ],
)
def test_the_settings_of_a_compared_game_are_made_at_once(payoff, claim, expected):
    assert verdict(cell(payoff), **claim) == expected


def test_a_compared_game_has_no_setting_that_is_misspelt():
    with pytest.raises(eg.InputError, match="z"):
        verdict(cell("a"), for_all="z", value={"set": {"z": "2*z"}})


def test_a_default_follows_the_parameters_in_it():
    game = cell("a + 10*b + 100*c", defaults={"c": "b", "a": 1, "b": "a"})
    t = sympy.Symbol("t")
    assert eg.solve(game).value == 111
    assert eg.solve(game, a=t).value == 111 * t
    assert eg.solve(game, b=2).value == 221
    doubled = {"set": {"a": 2}}
    assert verdict(cell("a - b", defaults={"a": 1, "b": "a"}), value=doubled) == "proved"


def test_a_point_is_resolved_as_settings_are():
    game = cell("a + 10*b")
    assert eg.solve(game).at(a="b", b=2).value == eg.solve(game, a="b", b=2).value == 22


def test_a_trend_is_not_proved_where_the_parameter_cannot_move():
    game = cell("p", where="p + q == 1")
    assert verdict(game, decreasing_in="p") == "undecided"
    with pytest.raises(eg.UndecidedError, match="cannot change"):
        eg.study(game, "p")


@pytest.mark.parametrize(
    "payoff", ["t if t*t != 2 else 0", "1 if t == a else t", "t - 5*sign(t - a)"]
)
def test_a_single_point_has_no_slope(payoff):
    found = eg.study(cell(payoff), "t")
    assert found.constant == sympy.false
    assert {slope for slope, _ in found.derivative.args} == {1}


def test_a_slope_that_vanishes_with_another_parameter():
    assert eg.study(cell("a*t"), "t").constant.subs({"a": 0, "t": 1}) == sympy.true


def test_a_strategy_needs_a_claim_about_it():
    with pytest.raises(eg.InputError, match="guarantees"):
        verdict(cell(1), player=1, strategy=[1], value=1, unique=True)


def test_a_table_is_checked_against_the_game_that_is_given():
    table = json.loads(eg.table(cell("a"), over={"a": [1, 2]}).render("json"))
    assert eg.verify(table, game=cell("a")).verdict == "proved"
    assert eg.verify(table, game=cell("2*a")).verdict == "refuted"
    with pytest.raises(eg.InputError, match="its own parameters"):
        eg.verify(table, a=3)


STAKE = 1


class Staked(NamedTuple):
    picked: int = 0

    def player(self):
        return None if self.picked else 1

    def actions(self):
        return [1, 2]

    def play(self, action):
        return Staked(action)

    def information(self):
        return "start"

    def payoff(self):
        return STAKE * self.picked


def test_a_time_limit_does_not_load_the_users_rules_afresh(monkeypatch):
    monkeypatch.setitem(globals(), "STAKE", 7)
    assert eg.solve(eg.from_rules(Staked(), lazy=True), timeout=60).value == 14


def test_a_time_limit_is_a_number():
    with pytest.raises(eg.InputError, match="number of seconds"):
        eg.solve([[1]], timeout=float("nan"))


def test_a_matrix_of_huge_entries_is_refused():
    game = {"kind": "matrix", "payoff": "10^(i*j)", "rows": "i in 1..900", "columns": "j in 1..900"}
    with pytest.raises(eg.InputError, match="digits in all"):
        eg.solve(game)
