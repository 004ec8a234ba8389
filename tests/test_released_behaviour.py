"""What programs and files of an earlier release rely on."""

import json
from fractions import Fraction

import pytest

import exactgame as eg

SIZED = {"kind": "matrix", "rows": "i in 1..inf", "columns": "j in 1..2", "payoff": "-1/i"}


def test_a_name_of_let_may_be_called_inf():
    assert eg.solve(SIZED | {"let": {"inf": "2"}}).value == Fraction(-1, 2)


def test_a_stored_table_may_sweep_a_size_called_inf():
    rows = [{"parameters": {"inf": "2"}, "value": "-1/2"}]
    assert eg.verify({"format": 1, "game": SIZED, "rows": rows}).verdict == "proved"


@pytest.mark.parametrize("name", ["jobs", "select", "scheduler"])
def test_a_keyword_does_not_swallow_a_parameter_that_a_setting_brings_in(name):
    assert eg.solve("kuhn-poker", bet=f"2*{name}", **{name: 1}).value == 0


def test_a_frame_holds_fractions_and_none():
    values = list(eg.table([["1/a"]], {"a": [0, 1, 2]}).to_pandas()["value"])
    assert values == [None, 1, Fraction(1, 2)]
    assert isinstance(values[1], Fraction)


@pytest.mark.parametrize(
    ("claims", "value"),
    [
        ({"game": {"kind": "square", "payoff": "x - y"}, "claim": [{"value": 1}]}, "0"),
        (
            {
                "game": {"kind": "matrix", "payoffs": [[2, -1], [-1, 1]]},
                "value": "1/4",
                "strategies": [["2/5", "3/5"], ["2/5", "3/5"]],
            },
            "1/5",
        ),
    ],
)
def test_a_wrong_value_has_the_right_one_as_its_witness(claims, value):
    assert json.loads(eg.verify(claims).render("json"))["claims"][0]["witness"]["value"] == value
