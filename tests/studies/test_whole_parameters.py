"""The steps of a whole parameter, against the values themselves."""

import operator

import pytest
import sympy

import exactgame as eg

ORDERS = {"increasing": operator.lt, "decreasing": operator.gt, "constant": operator.eq}
DIAGONAL = {"kind": "matrix", "rows": "i in 1..n", "columns": "j in 1..n"}


@pytest.mark.parametrize(
    ("game", "sizes"),
    [
        (DIAGONAL | {"payoff": "abs(n - 5) if i == j else 0", "where": "n <= 5"}, range(1, 6)),
        ({"kind": "matrix", "payoffs": [["n*(7 - n)"]], "integers": ["n"]}, range(-4, 9)),
    ],
)
def test_each_step_goes_as_the_study_says(game, sizes):
    study = eg.study(game, "n")
    values = {n: eg.solve(game, n=n).value for n in sizes}
    for key, order in ORDERS.items():
        condition = sympy.sympify(getattr(study, key))
        for n in sizes if "where" in game else sizes[:-1]:
            said = condition.subs(dict.fromkeys(condition.free_symbols, n))
            assert bool(said) == (n + 1 in values and order(values[n], values[n + 1]))
