"""Values of games with states, beside independent solvers and published figures."""

from fractions import Fraction
from functools import partial

import pytest
import sympy

import exactgame as eg
from tests.random_states import (
    by_enumeration,
    load,
    random_stages,
    stored,
    table,
    value_iteration,
    verdict,
)

SHAPLEY = ("G", [["1 + 3/5*G", "3 + G/5"], ["1 + 4/5*G", "2 + 2/5*G"]])
BIG_MATCH = [("G", [["a + ONE", "ZERO"], ["G", "1 + G"]]), ("ONE", "a + ONE"), ("ZERO", "ZERO")]


def solved(stages, tolerance=None, **options):
    answer = eg.solve(eg.from_states(0, stages.__getitem__, **options), tolerance=tolerance)
    assert eg.verify(answer).verdict == "proved"
    return answer


@pytest.mark.parametrize("seed", range(8))
def test_two_states_are_exact_and_agree_with_value_iteration(seed):
    stages = random_stages(seed, 2, (2, 2) if seed % 4 else (3, 3))
    answer, expected = solved(stages, discount="2/3"), value_iteration(stages, 2 / 3, 50)
    assert answer.exit_code == 0
    for state, value in answer.values.items():
        assert float(value) == pytest.approx(expected[state], abs=1e-7)


def test_many_mixing_states_get_bounds_to_the_tolerance():
    stages = random_stages(0, 12, (3, 3))
    answer, expected = solved(stages, "1e-40", discount="1/2"), value_iteration(stages, 0.5, 32)
    assert answer.value is None
    for state, (low, high) in answer.values.items():
        assert 0 < high - low <= Fraction(1, 10**40)
        assert float(low) == pytest.approx(expected[state], abs=1e-7)


@pytest.mark.parametrize("seed", range(8))
def test_players_in_turn_agree_with_enumeration(seed):
    loss = 1e-8
    stages = random_stages(seed, 6, None, stopping=0.3, paying=0)
    assert solved(stages).value == pytest.approx(by_enumeration(stages, 1 - loss), abs=1e-4)
    stages = random_stages(seed, 6, None)
    mean = loss * by_enumeration(stages, 1 - loss)
    assert solved(stages, criterion="average").value == pytest.approx(mean, abs=1e-4)


@pytest.mark.parametrize("options", [{"discount": "9/10"}, {}])
def test_floats_do_not_change_a_large_game_in_turn(options):
    stages = random_stages(3, 90, None, stopping=0.08, paying=bool(options))
    game = eg.from_states(0, stages.__getitem__, **options)
    assert len(game.states) > 60
    assert eg.solve(game).values == eg.solve(game, floats=False).values


@pytest.mark.parametrize("seed", range(5))
def test_recursive_games_agree_with_long_play(seed):
    stages = random_stages(seed, 2, (2, 2), stopping=0.5, paying=0)
    assert float(solved(stages).value) == pytest.approx(value_iteration(stages, 1, 250)[0], abs=0.1)


@pytest.mark.parametrize("seed", range(4))
def test_the_mean_agrees_with_long_play(seed):
    stages = random_stages(seed, 2, (2, 2))
    mean = (value_iteration(stages, 1, 200)[0] - value_iteration(stages, 1, 80)[0]) / 120
    assert float(solved(stages, criterion="average").value) == pytest.approx(mean, abs=0.02)


def test_everett_has_a_family_and_no_optimal_strategy():
    data = stored(eg.solve(load(table(("G", [["G", 1], [1, 0]])))))
    assert data["value"] == "1"
    assert data["strategies"][0]["family"] == {"G": ["1 - epsilon", "epsilon"]}


def test_endless_play_may_cost_if_it_can_be_escaped():
    assert eg.solve(load(table(("G", [["1 + G", 1], [1, "1 + G"]])))).value == 2


def test_goofspiel():
    def stage(state):
        mine, yours, prizes, shown = state
        if not shown:
            chances = {(mine, yours, prizes - {p}, p): Fraction(1, len(prizes)) for p in prizes}
            return 0, chances
        return [
            [(shown * sympy.sign(a - b), {(mine - {a}, yours - {b}, prizes, 0): 1}) for b in yours]
            for a in mine
        ]

    start = (*map(frozenset, [(1, 2, 4), (1, 3, 5), (1, 2, 3)]), 0)
    assert eg.solve(eg.from_states(start, stage)).value == Fraction(-21844, 10725)
    assert eg.solve("goofspiel").value == 0


@pytest.mark.parametrize(
    ("game", "point"),
    [
        (table(SHAPLEY, discount="d"), {"d": ["0", "1/2", "5/6", "9/10", "1"]}),
        (table(("G", [["G", "a"], [1, 0]])), {"a": ["-1", "0", "1/2", "1", "3"]}),
        (table(*BIG_MATCH, criterion="average", where="a > 0"), {"a": ["1/3", "2"]}),
        (table(("A", [["1 + B", 0], [0, 2]]), ("B", "1 + A/2"), discount="d"), {"d": ["0", "1"]}),
        (
            table(("A", [["p + (1 - p)*B"], ["1/3"]]), ("B", [["p*A", "1/2"]])),
            {"p": ["0", "1/5", "1/2", "1"]},
        ),
    ],
)
def test_regions_agree_with_numbers(game, point):
    answer = eg.solve(load(game))
    assert (answer.exit_code, eg.verify(answer).verdict) == (0, "proved")
    ((name, values),) = point.items()
    for value in values:
        exact = eg.solve(load(game, **{name: value})).value
        assert sympy.simplify(answer.at(**{name: value}).value - exact) == 0


def test_the_big_match_with_a_discount():
    game = table(*BIG_MATCH, discount="d", set={"a": 1})
    assert verdict(game, where="d < 1", value="1/(2*(1 - d))") == "proved"
    answer = eg.solve(load(game))
    assert str(answer.uncovered) == "Eq(d, 1)"
    assert "diverges" in answer.render()


def test_irrational_data_and_parts_in_order():
    game = table(("H", [["G/2", 0], [0, "sqrt(3)"]]), SHAPLEY)
    g = 5 * sympy.sqrt(2) / 4
    expected = g * sympy.sqrt(3) / (g + sympy.sqrt(3))
    assert float(eg.solve(load(game)).value) == pytest.approx(float(expected))


def test_tables_plots_and_latex(cli, pdflatex):
    game = partial(load, table(SHAPLEY, discount="d"))
    assert eg.verify(eg.table(game(), {"d": "0..1:1/2"})).verdict == "proved"
    assert [bar.get_width() for bar in eg.plot("big-match").axes[0].patches] == [0.5, 1, 0]
    pdflatex(cli("show", "inspection", "--format", "latex").out)
