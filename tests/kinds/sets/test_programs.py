"""Constrained games by formula."""

import json
from fractions import Fraction
from pathlib import Path

import pytest

import exactgame as eg
from tests.kinds.sets.helpers import load, verdict

GUARDS = {
    "kind": "constrained",
    "row_variables": ["x[i] for i in 1..n"],
    "row_constraints": ["sum(x[i] for i in 1..n) <= k", "x[i] <= 1 for i in 1..n"],
    "column_variables": ["y[j] for j in 1..n"],
    "column_constraints": ["sum(y[j] for j in 1..n) == 1"],
    "payoff": "5 - sum(i*(1 - x[i])*y[i] for i in 1..n)",
    "defaults": {"n": 4, "k": 2},
}


@pytest.mark.parametrize(("n", "value"), [(1, "1"), (3, "9/5"), (11, "187/62"), (21, "87/23")])
def test_number_guessing(n, value):
    assert eg.solve("number-guessing", n=n).value == Fraction(value)


def test_general_lotto_with_whole_means():
    for a, b in ((3, 2), (5, 1), (4, 4)):
        assert eg.solve("general-lotto", a=a, b=b).value == 1 - Fraction(b, a)


def test_marginals_agree_with_listed_subsets():
    table = {"kind": "matrix", "rows": "S in subsets(1..4, 2)", "columns": "j in 1..4"}
    value = eg.solve(load(table | {"payoff": "5 - j*(j not in S)"})).value
    answer = eg.solve(load(GUARDS))
    assert answer.value == value
    assert list(answer.strategies[0]) == ["x[1]", "x[2]", "x[3]", "x[4]"]
    assert eg.verify(json.loads(answer.render("json"))).verdict == "proved"
    own = {name: str(weight) for name, weight in answer.strategies[0].items()}
    assert verdict(GUARDS, player=1, optimal=own) == "proved"
    assert verdict(GUARDS, player=1, optimal=[1, 1, 1, 1]) == "refuted"
    assert verdict(GUARDS, player=1, optimal=own | {"x[1]": "1/2"}) == "refuted"


def test_a_real_parameter_stays_free_and_a_size_does_not():
    assert (
        verdict(GUARDS, set={"n": 2, "k": "k"}, where="1/2 <= k <= 2", value="5 - 2*(2 - k)/3")
        == "proved"
    )
    assert verdict(GUARDS, set={"n": "n"}, value=4) == "undecided"


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"payoff": "x[1]*x[2]"}, "two variables of one player"),
        ({"payoff": "abs(x[1] - y[1])"}, "not linear"),
        ({"payoff": "x[5]*y[1]"}, r"no variable x\[5\]"),
        ({"row_constraints": ["x[1] < k"]}, "==, <= or >="),
        ({"row_constraints": ["x[1] <= k*y[1]"]}, "own variables"),
        ({"column_variables": ["x[9]"]}, "both players"),
    ],
)
def test_bad_programs_are_named(change, cause):
    with pytest.raises(eg.InputError, match=cause):
        load(GUARDS | change)


def test_the_table_of_findings():
    lines = (Path(__file__).parents[3] / "docs/number-guessing.txt").read_text().splitlines()
    table = dict(map(str.split, lines))
    assert (table["52"], table["100"]) == ("265/54", "296/51")
    assert eg.solve("number-guessing", n=14).value == Fraction(table["14"])
