"""Nothing is proved because a set is empty, or because a key was passed over."""

import json

import pytest

import exactgame as eg


def square(payoff, claim, **keys):
    game = {"kind": "square", "payoff": payoff, **keys}
    return eg.verify({"game": game, "claim": [claim]}).claims[0]


@pytest.mark.parametrize(
    ("constraint", "where", "place"),
    [
        ("x^2 < 0", True, "no strategy$"),
        ("x > a", "0 <= a <= 1", "a = 1"),
        ("x >= a", "a >= 0", "a = 2"),
    ],
)
def test_a_player_without_a_strategy_is_an_error(constraint, where, place):
    claim = {"player": 2, "strategy": 1, "guarantees": -100}
    with pytest.raises(eg.InputError, match=place):
        square("x - y", claim, constraints=[constraint, True], where=where)


@pytest.mark.parametrize("constraint", ["x > a", "a < x < 1", "x == a", "2*x <= a"])
def test_a_constraint_that_moves_with_a_parameter(constraint):
    claim = {"player": 2, "strategy": 1, "guarantees": 0}
    found = square("x - y", claim, constraints=[constraint, True], where="0 <= a < 1")
    assert found.verdict == "proved"


def test_a_density_with_a_pole_is_not_refuted():
    strategy = {"density": [{"from": 0, "to": 1, "formula": "1/(2*sqrt(x))"}]}
    claim = {"player": 1, "strategy": strategy, "guarantees": 0}
    assert square("abs(x - y)", claim).verdict == "proved"


def test_a_second_pure_optimum_refutes_a_list():
    assert square("y - x*(1 - x)", {"player": 1, "extreme": [0]}).verdict == "refuted"


def test_an_undefined_value_of_a_parameter_must_be_listed(write):
    name = write("game.toml", '[game]\nkind = "square"\npayoff = "y/(a*x + a)"')
    answer = json.loads(eg.solve(name).render("json"))
    assert (answer["excluded"], eg.verify(answer).verdict) == ("a == 0", "proved")
    assert eg.verify(answer | {"excluded": "False"}).verdict == "refuted"


@pytest.mark.parametrize("game", [[[1]], [["a"]], "la-relance", "matching", "lee"], ids=str)
def test_bounds_beside_a_value_are_checked_too(game):
    answer = json.loads(eg.solve(game).render("json"))
    answer.get("pieces", [answer])[0]["bounds"] = ["77", "78"]
    assert eg.verify(answer).verdict == "refuted"


def test_lists_that_were_removed_are_not_complete():
    answer = json.loads(eg.solve([["a", 0]], all=True).render("json"))
    assert eg.verify(answer).verdict == "proved"
    del answer["pieces"][0]["extreme"]
    assert eg.verify(answer).verdict == "refuted"


def test_a_domain_of_whole_numbers_needs_a_point():
    assert eg.verify({"claim": [{"where": "2**n == 1024", "value": "1/n"}]}, "matching")
    with pytest.raises(eg.InputError, match="nothing satisfies"):
        eg.verify({"claim": [{"where": "2**n == 1000", "value": "1/n"}]}, "matching")


def test_a_piece_outside_the_domain_proves_nothing():
    answer = json.loads(eg.solve("lee", where="n >= 2").render("json"))
    answer["pieces"].append(answer["pieces"][0] | {"where": "n == 1", "value": "99"})
    assert eg.verify(answer).verdict == "undecided"


def test_a_plain_value_beside_a_theorem_is_not_proved():
    answer = json.loads(eg.solve("matching").render("json"))
    with pytest.raises(eg.InputError, match="'strategies' is missing"):
        eg.verify(answer | {"value": "7"})


def test_a_sum_in_an_answer_is_python(write):
    text = (
        'kind = "matrix"\nrows = "i in 1..n"\ncolumns = "j in 1..n"\npayoff = "i if i == j else 0"'
    )
    answer = json.loads(eg.solve(write("game.toml", f"[game]\n{text}")).render("json"))
    assert eval(answer["pieces"][-1]["value"], {"n": 3}) == pytest.approx(6 / 11)
    assert eg.verify(answer).verdict == "proved"


@pytest.mark.parametrize(
    "where",
    [
        "1/(n - 1) > 0 or n == 1",
        "n == 1 or 1/(n - 1) > 0",
        "n >= 1 and not (1/(n - 1) <= 0 and n != 1)",
        "n >= 1 and ((n > 5 or 1/(n - 1) > 0) or n == 1)",
    ],
)
@pytest.mark.parametrize(
    ("game", "claim"), [("matching", {"value_at_most": "1/2"}), ("lee", {"value": "-2/9"})]
)
def test_an_alternative_with_no_value_hides_no_other(game, claim, where):
    (verdict,) = eg.verify({"claim": [{**claim, "where": where}]}, game).claims
    assert verdict.verdict == "refuted"
    assert "n = 1" in verdict.reason


def test_an_alternative_with_no_value_hides_no_other_once_the_name_is_set():
    where = "1/(n - 1) > 0 or n == 1"
    assert eg.solve("matching", where=where, n=1).value == 1
    assert len(eg.table("matching", {"n": range(3)}, where=where).rows) == 2
    game = {"kind": "matrix", "payoffs": [["a + 2"]], "where": "1/a > 0 or a == 0"}
    assert eg.verify({"game": game, "claim": [{"set": {"a": 0}, "value": 2}]})


@pytest.mark.slow
def test_a_claim_is_refuted_where_the_value_is_too_long_to_write():
    game = {"kind": "board", "labels": [2, -2, 1, 1], "rounds": "n"}
    report = eg.verify({"game": game, "claim": [{"value_at_least": "n + n/10**9"}]})
    assert report.verdict == "refuted"
    assert "first fails at n = 1500000000" in report.claims[0].reason
    with pytest.raises(eg.InputError, match="million digits"):
        eg.verify({"game": game, "claim": [{"value": "9^9^9^9"}]})
