import json
import random
from fractions import Fraction as F

import pytest

import exactgame as eg
from exactgame.answers.explain import dominance, simplex
from exactgame.errors import CheckFailedError
from exactgame.solvers.dominance import Removal, Round
from exactgame.solvers.graphical import envelope
from tests.dominance import undominated

METHODS = ("saddle", "dominance", "graphical", "simplex", "fictitious-play")


def worked(game, method, **options):
    return json.loads(eg.explain(game, method, **options).render("json"))


def small(seed):
    rng = random.Random(seed)
    shape = rng.sample([rng.randint(1, 3), rng.randint(1, 7)], 2)
    return [[rng.randint(-2, 2) for _ in range(shape[1])] for _ in range(shape[0])]


@pytest.mark.parametrize("seed", range(60))
def test_each_method_agrees_with_the_extreme_strategies(seed):
    rows = small(seed)
    answer = eg.solve(rows, all=True)
    data = {method: worked(rows, method) for method in METHODS}
    assert {F(each["value"]) for each in data.values()} == {answer.value}

    picture = data["graphical"]
    for key, player in (("corners", picture["player"] - 1), ("contacts", 2 - picture["player"])):
        best = {tuple(map(F, p["mixture"])) for p in picture[key] if F(p["payoff"]) == answer.value}
        assert best == set(answer.extreme[player])

    pure = [[x.index(1) + 1 for x in own if 1 in x] for own in answer.extreme]
    assert data["saddle"]["saddle_points"] == [[i, j] for i in pure[0] for j in pure[1]]

    for player, side in enumerate(("rows", "columns")):
        used = {k + 1 for x in answer.extreme[player] for k, weight in enumerate(x) if weight}
        assert set(data["dominance"]["lost"][player]) == used - set(data["dominance"][side])

    for step in data["fictitious-play"]["steps"]:
        assert F(step["bounds"][0]) <= answer.value <= F(step["bounds"][1])


def test_johnsons_tableaux():
    steps = worked("johnson-example", "simplex")["steps"]
    assert [step.get("pivot") for step in steps] == [[1, 1], [3, 3], [3, 2], None]
    assert steps[-1]["M"] == "5/8"
    assert steps[2]["tableau"][3][:6] == ["0", "5/12", "0", "-1/4", "0", "-1/6"]


def test_long_runs_keep_only_the_pivots_and_the_outer_tableaux(monkeypatch):
    monkeypatch.setattr(simplex, "_SHOWN_ENTRIES", 1)
    steps = worked("johnson-example", "simplex")["steps"]
    assert ["tableau" in step for step in steps] == [True, False, False, True]


def test_kuhns_contact_points():
    contacts = worked("kuhn-example", "graphical")["contacts"]
    assert [point["payoff"] for point in contacts] == ["3", "4", "6", "2", "2", "10/3", "10/3"]


def test_a_crowd_of_tied_columns_is_left_to_the_solver():
    assert "30 columns tie" in eg.explain([[0] * 30] * 3, "graphical").render()


def test_the_envelope_of_lines():
    assert envelope([(-1, 2), (1, -1), (5, 5)]) == [(0, -1), (F(2, 5), F(1, 5)), (1, -1)]


def test_dominance_by_a_mixture():
    (step,) = worked([[3, 0], [0, 3], [1, 1]], "dominance")["steps"]
    by = {"1": "1/2", "2": "1/2"}
    assert step["removals"] == [{"player": 1, "removed": 3, "by": by, "dominance": "strict"}]
    assert undominated([[3, 0], [0, 3], [1, 1]]) == ((0, 1, 2), (0, 1))
    assert undominated([[2, 0, 0], [0, 2, 2], [1, 1, 0]], mixtures=True)[0] == (0, 1)


def test_weak_dominance_says_what_it_loses(cli):
    text = cli("explain", "kuhn-weak-dominance", "--method", "dominance").out
    assert "may be lost" in text
    assert "were lost: those that use column 2" in text
    assert undominated([[0, 0], [-1, 1]], weak=False) == ((0, 1), (0, 1))


def test_poker_reduces_to_the_books_matrix():
    data = worked("kuhn-poker", "dominance")
    payoffs = data["game"]["payoffs"]
    kept = [[F(payoffs[i - 1][j - 1]) for j in data["columns"]] for i in data["rows"]]
    assert (len(payoffs), len(payoffs[0])) == (27, 64)
    assert tuple(map(tuple, kept)) == eg.load("simplified-poker").payoffs


@pytest.mark.parametrize(
    "removal",
    [Removal(0, 0, {1: 1}, "weak"), Removal(0, 1, {0: 1}, "strict"), Removal(0, 1, {0: 2}, "weak")],
)
def test_a_false_removal_is_caught(monkeypatch, removal):
    monkeypatch.setattr(dominance, "rounds", lambda *_, **__: [Round((removal,), (0,), (0, 1))])
    with pytest.raises(CheckFailedError, match="not dominated"):
        eg.explain([[1, 1], [1, 0]], "dominance")


def test_fictitious_play_closes_in():
    data = worked("skin-game", None, steps=5_000)
    low, high = map(F, data["bounds"])
    assert low <= F(1, 5) <= high < low + F(1, 100)
    assert data["steps"][-1]["round"] == 5_000


def test_symmetry_is_recognised():
    assert "The game is symmetric" in eg.explain("rock-paper-scissors").render()
    assert worked([[1, 2], [0, 1]], "saddle")["symmetric"]
    assert not worked([[1, 2], [0, 2]], "saddle")["symmetric"]


def test_the_default_method_suits_the_game():
    cycle = [[(i + j) % 4 for j in range(4)] for i in range(4)]
    games = [[[1, 2], [0, 3]], "skin-game", [*cycle, [-1] * 4], cycle]
    assert [eg.explain(game).method for game in games] == [
        *("saddle", "graphical", "dominance", "simplex")
    ]


@pytest.mark.parametrize(
    ("game", "options", "cause"),
    [
        ("morra", {"method": "graphical"}, "at most 3 choices"),
        ("morra", {"method": "simplex", "steps": 3}, "only the method fictitious-play"),
        ("morra", {"method": "simplx"}, "did you mean 'simplex'"),
        ("morra", {"steps": 0}, "from 1 to"),
        ([["a", 0], [0, 1]], {}, "give a a value"),
        ([[0] * 60] * 60, {"method": "simplex"}, "at most 2,500"),
    ],
)
def test_refusals(game, options, cause):
    with pytest.raises(eg.ExactGameError, match=cause):
        eg.explain(game, **options)


def test_latex_compiles(pdflatex):
    assert "Overfull" not in pdflatex(eg.explain("skin-game", "simplex").render("latex"))
