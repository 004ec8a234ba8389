"""Names, constants and Python objects keep their meaning from the input to the result."""

from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
import sympy

import exactgame as eg


def single(payoff, **keys):
    return {"kind": "matrix", "payoffs": [[payoff]], **keys}


@pytest.mark.parametrize("name", ["e", "pi"])
def test_a_name_that_a_claim_sets_a_parameter_to_is_a_parameter(name):
    claim = {"set": {"a": name}, "value_at_least": 0}
    assert eg.verify({"game": single("a"), "claim": [claim]}).verdict == "refuted"


@pytest.mark.parametrize("condition", ["S", "S != 0", "S == 0"])
def test_a_set_is_no_condition(condition):
    game = {
        "kind": "matrix",
        "rows": "S in subsets(1..2, 0)",
        "columns": "j in 1..1",
        "payoff": f"1 if {condition} else 0",
    }
    with pytest.raises(eg.InputError):
        eg.solve(game)


def test_float_chances_that_fall_just_short_of_one_are_refused():
    with pytest.raises(eg.InputError, match="just short of 1"):
        eg.from_states(0, lambda _: (0, dict.fromkeys(range(3), 1 / 3)))


def test_a_series_is_not_read_by_position_in_silence(caplog):
    game = {"kind": "matrix", "rows": "i in 1..2", "columns": "j in 1..1", "payoff": "c[i]"}
    with pytest.raises(eg.InputError, match="by position or by label"):
        eg.solve(game, c=pd.Series([3, 4]))
    assert eg.solve(game, c=np.array([3, 4])).value == 4
    assert eg.solve(game | {"data": {"c": pd.Series([3, 4])}}).value == 4
    assert "a Series is read by position" in caplog.text


def test_a_logarithm_keeps_its_base():
    assert eg.solve([[sympy.log(8, 2, evaluate=False)]]).value == 3


def test_a_declared_parameter_may_be_called_inf():
    game = {"kind": "matrix", "rows": "i in 1..inf", "columns": "j in 1..1", "payoff": "i"}
    assert eg.solve(game, inf=3).value == 3


def test_a_superscript_n_is_a_power():
    assert eg.solve(single("2ⁿ⁺¹"), n=3).value == 16


def test_a_labelled_frame_of_three_columns_is_a_matrix():
    rows = [[i, j, i * j] for i in (1, 2, 3) for j in (1, 2)]
    frame = pd.DataFrame(rows, index=list("abcdef"), columns=["x", "y", "z"])
    assert eg.solve(frame).value == max(map(min, rows))


def test_pi_stays_the_number_in_a_table_and_at_a_point():
    game = single("pi*a", constants=["pi"])
    assert eg.table(game, {"a": [2]}).rows[0].value == 2 * sympy.pi
    assert eg.solve(game).at(a="1/pi").value == 1


def test_a_table_gives_back_the_symbols_of_the_caller():
    a, b = sympy.symbols("a b", positive=True)
    assert eg.table([[a * b]], {"a": [2]}).rows[0].value == 2 * b


def test_an_iterator_of_rows_is_read_once():
    assert eg.solve(iter([[2, 0], [0, 1]]), select="any").value == Fraction(2, 3)
