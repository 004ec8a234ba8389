"""Games with indexed states, for all sizes."""

import math
from fractions import Fraction

import pytest
import sympy

import exactgame as eg
from tests.random_states import judged, load, table, verdict

DRESHER = "-binomial(n - 1, m)/sum(binomial(n, i) for i in 0..m)"
INSPECTION = {"name": "inspection"}
DIAGONAL = table(
    ("V(1)", 1), ("V(t)", [["a", 0], [0, "V(t - 1)"]]), start="V(n)", where="n >= 1 and a > 0"
)


def test_one_size_of_the_inspection_game():
    expected = Fraction(-math.comb(39, 9), sum(math.comb(40, i) for i in range(10)))
    assert eg.solve("inspection", n=40, m=9).value == expected


def test_dreshers_formula_is_proved_for_all_sizes():
    assert verdict(INSPECTION, where="n >= 1", value=DRESHER) == "proved"


def test_a_false_formula_is_refuted_where_it_first_fails():
    found = judged(INSPECTION, where="n >= 1", value="(m - n)/(n + m)")
    assert found["witness"]["at"] == {"m": "2", "n": "3"}


@pytest.mark.parametrize(
    ("game", "value"),
    [
        (
            table(("V(0)", 1), ("V(t)", [[2, 0], [0, "V(t - 1)/2"]]), start="V(n)", where="n >= 0"),
            "2/(3*2**n - 1)",
        ),
        (
            table(
                ("V(0)", 0),
                ("V(t)", [["p + (1 - p)*V(t - 1)"], [0]]),
                start="V(n)",
                where="n >= 0, 0 < p < 1",
            ),
            "1 - (1 - p)**n",
        ),
    ],
)
def test_closed_forms_are_guessed_and_proved(game, value):
    answer = eg.solve(load(game))
    assert sympy.simplify(answer.value - sympy.sympify(value)) == 0
    assert eg.verify(answer).verdict == "proved"


def test_moves_may_go_both_ways_between_bounds():
    ruin = [("V(0)", 0), ("V(k)", 1, "k == n"), ("V(k)", "V(k + 1)/2 + V(k - 1)/2")]
    assert verdict(table(*ruin, start="V(m)", where="0 <= m <= n, n >= 1"), value="m/n") == "proved"


def test_a_strategy_by_formulas_is_judged_at_each_size():
    good = {"V(t)": ["1/(a + t - 1)", "(a + t - 2)/(a + t - 1)"]}
    bad = {"V(3)": ["1/2", "1/2"], **good}
    assert verdict(DIAGONAL, set={"n": 4, "a": 2}, player=1, optimal=good) == "proved"
    assert verdict(DIAGONAL, set={"n": 4, "a": 2}, player=1, optimal=bad) == "refuted"
    assert judged(DIAGONAL, set={"a": 2}, player=1, optimal=bad)["witness"]["at"] == {"n": "3"}


def test_choices_that_depend_on_the_state():
    rule = {
        "name": "V(t)",
        "rows": "i in 1..t",
        "columns": "j in 1..t",
        "payoff": "1 if i == j else V(t - 1)",
    }
    game = table(("V(0)", 0), start="V(n)", where="n >= 0")
    game["state"].insert(1, rule)
    assert eg.solve(load(game, n=4)).value == 1
    assert verdict(game, value=0) == "refuted"


def test_an_index_that_takes_few_values():
    assert sympy.simplify(eg.solve("inspection", m=1).value - sympy.sympify("(1 - n)/(n + 1)")) == 0
