import copy
import json
from fractions import Fraction as F

import pytest

import exactgame as eg
from exactgame.checking.extreme import numeric
from exactgame.solvers.extreme import Search

ENDS = [["4/5", "1/5", 0], ["2/5", "3/5", 0]]


def judged(listed, player=2, game="kuhn-example"):
    claims = {"game": {"name": game}, "claim": [{"player": player, "extreme": listed}]}
    (verdict,) = json.loads(eg.verify(claims).render("json"))["claims"]
    return verdict["verdict"], verdict["reason"]


def stored(result):
    return json.loads(result.render("json"))


def test_a_true_list_is_proved_in_any_order_and_spelling():
    assert judged(ENDS[::-1])[0] == "proved"
    assert judged([{"1": "0.8", "2": "1/5"}, *ENDS])[0] == "proved"


@pytest.mark.parametrize(
    ("listed", "reason"),
    [
        (ENDS[:1], "lacks the extreme optimal strategy (2/5, 3/5, 0)"),
        ([], "lacks"),
        ([*ENDS, ["3/5", "2/5", 0]], "Entry 3, (3/5, 2/5, 0), is optimal but not extreme"),
        ([*ENDS, [1, 0, 0]], "against row 1 it concedes 3, and the value is 2"),
        ([[0, 0, 1], *ENDS], "Entry 1, (0, 0, 1), is not optimal"),
        ([ENDS[0], ["2/5", "3/5"]], "Entry 2 is not a strategy: its length is 2"),
        ([ENDS[0], ["4/5", "6/5", "0"]], "add up to 2"),
        ([["2", "-1", "0"]], "negative"),
    ],
)
def test_a_false_list_is_refuted_with_its_witness(listed, reason):
    verdict, said = judged(listed)
    assert verdict == "refuted"
    assert reason in said


def test_a_refutation_gives_the_right_answer():
    claims = {"game": {"name": "kuhn-example"}, "claim": [{"player": 2, "extreme": []}]}
    assert "Player 2 has 2 extreme optimal strategies" in eg.verify(claims).render()


def poker(alpha):
    chances = {"J": alpha, "J pass bet": 0, "Q": 0, "Q pass bet": alpha + F(1, 3), "K": 3 * alpha}
    return {name: {"bet": p, "pass": 1 - p} for name, p in (chances | {"K pass bet": 1}).items()}


@pytest.mark.parametrize(
    ("alphas", "verdict", "reason"),
    [
        ((0, F(1, 3)), "proved", "no other"),
        ((0,), "refuted", "lacks"),
        ((0, F(1, 9), F(1, 3)), "refuted", "not extreme"),
    ],
)
def test_lists_of_behaviour_strategies(alphas, verdict, reason):
    found, said = judged(list(map(poker, alphas)), 1, "kuhn-poker")
    assert (found, reason in said) == (verdict, True)


def test_past_the_budget_only_completeness_is_undecided(monkeypatch):
    monkeypatch.setattr(numeric, "all_rays", lambda *_: None)
    assert judged(ENDS)[0] == "undecided"
    assert judged(ENDS[1:])[0] == "refuted"


def test_a_vertex_that_the_solver_misses_too_is_not_proved_absent(monkeypatch):
    monkeypatch.setattr(Search, "vertices", lambda self: iter([]))
    assert judged(ENDS[1:])[0] == "undecided"


def test_a_false_witness_refutes_nothing(monkeypatch):
    ends = lambda self, ray: self.region.locate([(F(4, 5), F(1, 5), 0)] * 2)  # noqa: E731
    monkeypatch.setattr(Search, "segment_through", ends)
    assert judged([["3/5", "2/5", 0]])[0] == "undecided"


def alterations(data):
    for player in (0, 1):
        own = data["extreme"][player]
        middle = [str((F(a) + F(b)) / 2) for a, b in zip(*own[:2], strict=True)]
        for changed in (own[1:], own[:-1], [*own, middle], [*own, own[0]], [middle, *own[1:]]):
            lists = [changed, data["extreme"][1]] if player == 0 else [data["extreme"][0], changed]
            yield {key: item for key, item in data.items() if key != "extreme_kernels"} | {
                "extreme": lists
            }
        for key, change in [
            ("dimensions", lambda dimension: dimension + 1),
            ("extreme_kernels", lambda kernels: kernels[1:]),
            ("extreme_kernels", lambda kernels: [{"rows": [1], "columns": [1]}, *kernels[1:]]),
        ]:
            altered = copy.deepcopy(data)
            altered[key][player] = change(altered[key][player])
            yield altered


@pytest.mark.parametrize("name", ["simplified-poker", "morra"])
def test_each_false_alteration_of_an_answer_is_refuted(name):
    data = stored(eg.solve(name, all=True))
    assert eg.verify(data).exit_code == 0
    for altered in alterations(data):
        assert eg.verify(altered).exit_code == 1


def test_an_incomplete_list_need_only_be_sound():
    data = stored(eg.solve("kuhn-example", all=True)) | {"complete": False}
    del data["extreme_kernels"], data["extreme"][1][0]
    assert eg.verify(data).exit_code == 0
    data["extreme"][1].append(["3/5", "2/5", "0"])
    assert eg.verify(data).exit_code == 1


def test_a_trees_ranges_are_worked_out_afresh():
    data = stored(eg.solve("kuhn-poker", all=True))
    assert eg.verify(data).exit_code == 0
    assert eg.verify(data | {"ranges": data["ranges"][::-1]}).exit_code == 3


@pytest.mark.parametrize(
    "change",
    [
        {"extreme": [[]]},
        {"extreme": [[5], []]},
        {"extreme": [[["x", "0", "1"]], []]},
        {"complete": "yes"},
        {"dimensions": 3},
        {"extreme_kernels": [[{"rows": [9], "columns": [1]}], []]},
    ],
)
def test_a_malformed_answer_is_bad_input(cli, write, change):
    data = stored(eg.solve("kuhn-example", all=True)) | change
    assert cli("verify", write("answer.json", json.dumps(data))).code == 2


@pytest.mark.parametrize("change", [{"total": 20}, {"rank": 2}, {"kernels": []}, {"by_order": []}])
def test_a_stored_census_is_taken_again(change):
    data = stored(eg.kernels("kuhn-example", show=[([1, 2], [1, 3])]))
    assert eg.verify(data).exit_code == 0
    assert eg.verify(data | change).exit_code == 1


def test_a_stored_lesson_is_worked_again():
    data = stored(eg.explain("skin-game", steps=7))
    assert eg.verify(data).exit_code == 0
    assert eg.verify(data | {"bounds": ["1/4", "1/3"]}).exit_code == 1
    assert eg.verify(data | {"steps": data["steps"][1:]}).exit_code == 3
