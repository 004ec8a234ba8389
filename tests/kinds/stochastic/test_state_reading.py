"""Games with states in files, in Python, and as trees that return."""

from fractions import Fraction

import pytest

import exactgame as eg
from tests.random_states import load, table


@pytest.mark.parametrize(
    ("game", "words"),
    [
        (table(("G", [[0, "1 - G/2"]])), "state G, row 1, column 2: a next state has the negative"),
        (table(("G", [[0], ["G/2 + 2*H/3"]]), ("H", 1)), "state G, row 2, column 1: .* 7/6"),
        (table(("G", [["G*G/2"]])), "state G, row 1, column 1: the entry is not linear"),
        (table(("G", [["max(G, 0)"]])), "not linear"),
        (table(("G", [["1/G"]])), "not linear"),
        (table(("G", [["1 if G > 0 else 0"]])), "not linear"),
        (table(("G", [[1, "H/2"]])), "state G, row 1, column 2: the state H is not defined"),
        (table(("mine", "yuors/2"), ("yours", 1)), "did you mean 'yours'"),
        (
            table(("V(t)", "V(t - 1)", "t > 0"), start="V(2)"),
            r"state V\(1\), row 1, column 1: the state V\(0\) is not",
        ),
        (table(("V(t)", "W(t)"), start="V(2)"), r"payoffs: .*W is not a function"),
        (table(("V(t)", "V(t, 1)"), start="V(2)"), "has 1 index"),
        (table(("V(0)", 1), ("V(t)", "V(t/2)"), start="V(2)"), "no whole number"),
        (table(("V(t)", "2*V(t - 1)"), start="V(n)"), r"state V\(t\), row 1, column 1: .* up to 2"),
        (table(("G", [[5, -2], [2, "2 + H"]]), ("H", [[-4, 5], ["G - 2", 3]])), "diverges"),
        (table(("V(t)", 1)), "say where play begins"),
        (table(("V(n)", 1), start="V(n)"), "n has two meanings"),
        (table(("G", 1), ("G", 2)), "defined twice"),
        (table(("G", 1), start="H"), "there is no state 'H'"),
        (table(("min", 1)), "cannot name a state"),
        (table(("G", [[1, 2], [3]])), "row 2 has 1 entries"),
        (table(("G", "G"), discount="3/2"), "from 0 to 1"),
        (table(("G", "G"), criterion="mean"), "'total' or 'average'"),
        (
            table(("G", [["H", "H"]]), ("H", [[0], ["1 + H"]])),
            "diverges.* state H, row 2, column 1",
        ),
        (table(("G", [["1 + G", "G"], ["G", "1 + G"]])), "diverges.* state G, row 1, column 1"),
        (table(("G", "1 + H"), ("H", "G - 1")), "diverges"),
    ],
)
def test_errors_name_the_file_the_state_and_the_cell(game, words):
    with pytest.raises(eg.InputError, match=f"game.json.*{words}"):
        eg.solve(load(game))


def test_a_setting_that_spoils_a_chance_is_refused():
    with pytest.raises(eg.InputError, match="state G, row 1, column 1"):
        load(table(("G", "1 + p*G")), p=2)


def test_any_hashable_values_are_states(cli):
    stages = {
        (1, 2): {"stop": {"only": 1}, "go": {"only": (0, {1: 0.5, "1": "1/4"})}},
        1: 4,
        "1": (2, {None: 1}),
        None: [[0]],
    }
    answer = eg.solve(eg.from_states((1, 2), stages.__getitem__))
    assert answer.values == {(1, 2): Fraction(5, 2), 1: 4, "1": 2, None: 0}
    assert answer.strategies == ({(1, 2): (0, 1)}, {})
    assert eg.verify(answer).verdict == "proved"


@pytest.mark.parametrize("stage", [None, [], [[1], [1, 2]], [[(1, 2)]], (0, {0: 2}), {"a": 1}])
def test_a_function_that_returns_no_matrix_is_refused(stage):
    with pytest.raises(eg.InputError, match="state 0"):
        eg.from_states(0, lambda _: stage)


def test_a_tree_may_return(shared):
    assert eg.solve(shared / "cases/recursive.toml").value == Fraction(1, 2)


def hiding(after_a_miss):
    def guess(**actions):
        return {"player": 2, "infoset": "guess", "actions": actions}

    nodes = {
        "hide": {"player": 1, "actions": {"left": "L", "right": "R"}},
        "L": guess(left=0, right="again"),
        "R": guess(left=1, right=0),
        "again": {"player": "chance", "payoff": 1, "actions": {"on": after_a_miss, "off": 0}},
    }
    return {"kind": "tree", "nodes": nodes}


def test_information_sets_are_kept_in_a_tree_that_returns():
    same = table(("G", [[0, "1 + G/2"], [1, 0]]))
    assert eg.solve(load(hiding("hide"))).value == eg.solve(load(same)).value


def test_a_tree_returns_only_to_a_subgame():
    with pytest.raises(eg.InputError, match="would have to start a subgame"):
        load(hiding("L"))
