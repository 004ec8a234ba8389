import csv
import json
import subprocess
import sys
from fractions import Fraction

import numpy as np
import pytest

import exactgame as eg
from exactgame.games.tree import LEAF
from exactgame.kinds.tree.search import optimum, parts, regret, supports
from exactgame.kinds.tree.search.subgames import subgame_roots
from tests.random_trees import (
    Node,
    expected,
    game_of,
    nodes,
    normal_form,
    pure_strategies,
    random_tree,
    secured,
)

LEDUC = Fraction(-1454920850547486749701863871533, 16995463438839962469905132501930)


@pytest.fixture(params=[0, 10**9], ids=["reply by reply", "all replies"])
def guessing(monkeypatch, request):
    """Send even the smallest trees down the paths for large ones."""
    monkeypatch.setattr(supports, "MOST_NEW_ROWS", request.param)
    monkeypatch.setattr(optimum, "GUESSING_SEQUENCES", 0)


@pytest.mark.parametrize("recall", [True, False])
def test_the_value_is_that_of_the_normal_form(recall):
    mixed = 0
    for seed in range(120):
        tree = random_tree(seed, recall)
        solution = eg.solve(game_of(tree), floats=seed % 2 == 0)
        matrix = normal_form(tree)
        assert solution.value == eg.solve(matrix).value
        assert [secured(tree, p, solution.strategies[p]) for p in (0, 1)] == [solution.value] * 2
        mixed += solution.value != max(map(min, matrix))
    assert mixed > 5


def test_guessed_supports_give_the_same_values(guessing):
    for seed in range(25):
        game = game_of(random_tree(seed, depth=6, most_sets=30))
        assert eg.solve(game).value == eg.solve(game, floats=False).value


@pytest.mark.parametrize("guess", [np.zeros, np.ones])
def test_a_useless_guess_changes_nothing(guessing, monkeypatch, guess):
    monkeypatch.setattr(supports, "_guess", lambda play: [guess(len(t), bool) for t in play.totals])
    assert eg.solve(eg.load("kuhn-poker", cards=13)).value == Fraction(-5, 78)


@pytest.mark.parametrize("fault", ["no basis", "random basis", "nan"])
def test_wrong_floats_change_nothing(guessing, monkeypatch, fault):
    def basis(costs, _limits, _matrix, sides, *_, **__):
        marks = np.random.default_rng(0).random(len(costs) + len(sides[0])) < 0.5
        return marks if fault == "random basis" else None

    if fault == "nan":
        monkeypatch.setattr(
            regret.FloatForm, "gains", lambda game, p, _: np.full(game.trees[p].size, np.nan)
        )
    else:
        monkeypatch.setattr(parts, "basic_variables", basis)
    assert eg.solve(eg.load("kuhn-poker", cards=13)).value == Fraction(-5, 78)


@pytest.mark.parametrize("ante", [10**400, Fraction(1, 10**400)])
def test_payoffs_out_of_the_range_of_floats(guessing, ante):
    assert eg.solve(eg.load("kuhn-poker", ante=ante, bet=ante)).value == -Fraction(ante) / 18
    bet = Fraction(ante) / 10**40
    value = -(bet**2) / (6 * (2 * ante + bet))
    assert eg.solve(eg.load("kuhn-poker", ante=ante, bet=bet)).value == value


@pytest.mark.parametrize(
    ("name", "parameters", "value"),
    [
        ("kuhn-poker", {}, Fraction(-1, 18)),
        ("kuhn-poker", {"cards": 13}, Fraction(-5, 78)),
        ("kuhn-poker", {"bet": "1/2"}, Fraction(-1, 60)),
        ("kuhn-poker", {"bet": 3}, 0),
        ("kuhn-drop-or-bet", {}, Fraction(530, 13 * 51)),
        ("kuhn-imperfect-recall", {}, 2),
        ("matching-pennies-tree", {}, 0),
        ("leduc", {}, LEDUC),
        ("liars-dice", {}, Fraction(-1, 8)),
        ("liars-dice", {"sides": 5}, Fraction(-3, 25)),
        ("liars-dice", {"dice1": 2, "wild": 4}, Fraction(33, 152)),
    ],
)
def test_published_values(name, parameters, value):
    assert eg.solve(eg.load(name, **parameters)).value == value


def test_gambits_games(shared):
    folder = shared / "gambit-games"
    rows = list(csv.DictReader((folder / "expected.tsv").open(), delimiter="\t"))
    assert len(rows) > 40
    for row in rows:
        if row["value"] == "-":
            cause = "two players" if row["kind"] == "players" else "not constant-sum"
            with pytest.raises(eg.InputError, match=cause):
                eg.load(folder / row["file"])
            continue
        game = eg.load(folder / row["file"])
        assert eg.solve(game).value == Fraction(row["value"]), row
        assert game.constant == Fraction(row["constant"])
        assert row["kind"] == "matrix" or game.perfect_recall == (row["recall"] == "perfect")


def test_cases_from_bug_reports(shared, cli):
    cases = json.loads((shared / "cases" / "expected.json").read_text())
    runs = {
        case["file"]: (case, cli("solve", shared / "cases" / case["file"], "--format", "json"))
        for case in cases
        if case["file"].endswith("fg")
    }
    assert "line 3: chance probabilities add up to 9/10" in runs.pop("chance-sum.efg")[1].err
    assert "needs 12, and the file has 10" in runs.pop("too-few-payoffs.nfg")[1].err
    assert [run.json["value"] for _, run in runs.values()] == [c["value"] for c, _ in runs.values()]


def closed_subtrees(tree):
    def sets(part):
        return [(n.mover, n.infoset) for n in nodes(part) if n.mover in (0, 1)]

    everywhere = sets(tree)
    return {
        k: node
        for k, node in enumerate(nodes(tree))
        if node.children
        and all(sets(node).count(met) == everywhere.count(met) for met in sets(node))
    }


def test_play_is_optimal_in_every_subgame():
    for seed in range(80):
        tree = random_tree(seed)
        game, closed = game_of(tree), closed_subtrees(tree)
        assert subgame_roots(game) == list(closed)
        first, second = eg.solve(game).strategies
        for part in closed.values():
            assert secured(part, 0, first) == secured(part, 1, second)


def test_no_pure_strategy_dominates_the_answer():
    for seed in range(80):
        tree = random_tree(seed, depth=3)
        strategy, replies = eg.solve(game_of(tree)).strategies[0], pure_strategies(tree, 1)
        earned = [expected(tree, (strategy, reply)) for reply in replies]
        for row in normal_form(tree):
            assert row == earned or any(a < b for a, b in zip(row, earned, strict=True))


def test_a_mistake_that_optimal_play_never_makes_is_punished():
    hidden = [Node(0, 0, 1, (Node(payoff), Node(payoff + 5))) for payoff in (1, 2)]
    first, _ = eg.solve(game_of(Node(0, 1, 1, (Node(0), *hidden)))).strategies
    assert first == {"s1": {"a0": 0, "a1": 1}}


def chain(length, first_set=(1, 1)):
    """Players in turn stop the game at a loss, or go on."""
    for k in range(length):
        yield f'p "" {k % 2 + 1} {first_set[k % 2] + k // 2} "" {{ "stop" "go" }} 0'
        yield ('t "" 1 "" { -1, 1 }', 't "" 2 "" { 1, -1 }')[k % 2]


@pytest.mark.slow
def test_a_very_deep_tree(write, cli):
    pennies = ['p "" 1 0 "" { "h" "t" } 0', 'p "" 2 0 "" { "h" "t" } 0', 't "" 1', 't "" 2']
    pennies += ['p "" 2 0 0', 't "" 2', 't "" 3 "" { -1/2, 1/2 }']
    lines = ['EFG 2 R "" { "" "" }', *chain(100_000), *pennies]
    game = eg.load(write("deep.efg", "\n".join(lines)))
    assert game.nodes.count(LEAF) == 100_004
    assert eg.solve(game).value == Fraction(1, 7)
    with pytest.raises(eg.InputError, match="50,002 × 50,002"):
        game.reduced_form()


def test_a_deep_tree_with_no_subgames(write):
    lines = ['EFG 2 R "" { "" "" }', 'c "" 1 "" { "a" 1/2 "b" 1/2 } 0']
    lines += [*chain(2_000), 't "" 2', *chain(2_000, (5_000, 1)), 't "" 3 "" { 0, 0 }']
    assert eg.solve(eg.load(write("deep.efg", "\n".join(lines)))).value == Fraction(1, 2)


def test_a_small_tree_needs_no_heavy_library():
    code = (
        "import sys, exactgame as eg; eg.solve(eg.load('kuhn-poker')).render();"
        "assert not {'numpy', 'sympy', 'networkx'} & set(sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
