"""What a file or a call gives is used, or else refused or pointed out."""

import pytest
import sympy

import exactgame as eg

KUHN = {"name": "kuhn-poker"}
SHIFTED = {"kind": "matrix", "payoffs": [["c"]], "let": {"c": "a + 1"}, "defaults": {"a": 1}}
CHAIN = {
    "kind": "stochastic",
    "start": "V(n)",
    "where": "n >= 1",
    "state": [
        {"name": "V(1)", "payoffs": 1},
        {"name": "V(t)", "payoffs": [[1, 0], [0, "V(t - 1)"]]},
    ],
}
SLACK = {
    "kind": "constrained",
    "row_variables": ["x[i] for i in 1..2"],
    "row_constraints": ["x[1] + x[2] <= 1"],
    "column_variables": ["y[i] for i in 1..2"],
    "column_constraints": ["y[1] + y[2] == 1"],
    "payoff": "x[1]*y[1] + x[2]*y[2]",
}
LATE = {"player": 1, "optimal": {"V(t)": ["1/t", "(t - 1)/t"], "V(2)": [1, 0]}}


def verdict(game, claim, **keywords):
    return eg.verify({"game": game, "claim": [claim]}, **keywords).verdict


@pytest.mark.parametrize(
    ("game", "claim", "expected"),
    [
        (SHIFTED, {"where": "c > 0", "value": 2}, "refuted"),
        (KUHN | {"where": "bet > 0"}, {"value": "-1/18"}, "refuted"),
        (KUHN, {"value": "-1/18", "comment": "Kuhn's"}, "proved"),
        (SLACK, {"player": 1, "optimal": ["1/2", "1/2", -99]}, "refuted"),
        (SLACK, {"player": 1, "optimal": ["1/2", "1/2"]}, "proved"),
    ],
)
def test_the_claim_is_read_whole(game, claim, expected):
    assert verdict(game, claim) == expected


@pytest.mark.parametrize(
    ("game", "claim", "message"),
    [
        (KUHN, {"set": {"cards": 4}, "value": {"game": "kuhn-poker"}}, "which the other has"),
        (KUHN | {"let": {"bet": 2}}, {"value": 0}, "use 'set'"),
        (KUHN | {"data": {"bets": [2]}}, {"value": 0}, "has no bets"),
        (SHIFTED | {"data": {"a": [2]}}, {"value": 0}, "given twice"),
        (CHAIN, LATE, "an earlier key"),
        (CHAIN | {"set": {"n": 3}}, LATE, "an earlier key"),
    ],
)
def test_what_would_be_passed_over_is_refused(game, claim, message):
    with pytest.raises(eg.InputError, match=message):
        verdict(game, claim)


def test_a_key_beside_the_game_is_not_passed_over(caplog):
    with pytest.raises(eg.InputError, match="belongs in the"):
        eg.solve({"game": KUHN, "set": {"bet": 2}})
    eg.load({"game": KUHN, "bet": 2})
    assert "bet: this is outside" in caplog.text


def test_verify_reads_settings_as_solve_does():
    game = {"kind": "matrix", "payoffs": [["abs(a)"]]}
    assert verdict(game, {"value": "1/3"}, a=1 / 3, rationalize=True) == "proved"
    assert verdict(game, {"value": "p"}, a=sympy.Symbol("p", positive=True)) == "proved"


def test_a_table_keeps_its_settings_against_a_named_game():
    assert (
        eg.verify(eg.table("kuhn-poker", {"cards": [3]}, bet=2), "kuhn-poker").verdict == "proved"
    )


def test_a_condition_on_a_table_may_use_a_default():
    table = eg.table("kuhn-poker", {"cards": [3, 4]}, where="cards > 3*ante")
    assert [row.parameters["cards"] for row in table.rows] == [4]


def test_a_key_of_the_game_is_refused_beside_an_answer_too():
    with pytest.raises(eg.InputError, match="belongs in the"):
        eg.load({"game": KUHN, "value": "0", "set": {"bet": 2}})
