import json
import random
from fractions import Fraction
from typing import NamedTuple

import numpy as np
import pytest

import exactgame as eg
from exactgame.catalog.rules import liars_dice
from exactgame.games.rules import lazy
from exactgame.kinds.lazy import exploring
from exactgame.kinds.tree.search import parts, regret, supports
from tests.random_trees import Node, game_of, random_behaviour, random_tree, secured


class Walk(NamedTuple):
    """The rules of a tree of `random_trees`."""

    node: Node

    def player(self):
        return {0: 1, 1: 2}.get(self.node.mover, self.node.mover)

    def actions(self):
        names = [f"a{k}" for k in range(len(self.node.children))]
        return dict(zip(names, self.node.chances, strict=True)) if self.node.chances else names

    def play(self, action):
        return type(self)(self.node.children[int(action[1:])])

    def information(self):
        return f"s{self.node.infoset}"

    def payoff(self):
        return self.node.payoff

    reward = payoff


def lazily(tree, **methods):
    return eg.from_rules(type("Variant", (Walk,), methods)(tree), lazy=True)


def matrix_tree(matrix):
    return Node(0, 0, 1, tuple(Node(0, 1, 1, tuple(map(Node, row))) for row in matrix))


def guarantee(game, player, strategy, amount):
    claim = {"player": player + 1, "strategy": strategy, "guarantees": amount}
    return eg.verify({"claim": [claim]}, game).claims[0]


PENNIES = matrix_tree([[2, -1], [-1, 1]])


@pytest.fixture
def lazy_dice(monkeypatch):
    monkeypatch.setattr(liars_dice, "LARGEST_BUILT", 0)


@pytest.mark.parametrize("floats", [True, False])
def test_the_strategies_secure_the_value_of_the_whole_tree(floats):
    for seed in range(60):
        tree = random_tree(seed)
        solution = eg.solve(lazily(tree), floats=floats)
        assert [secured(tree, p, solution.strategies[p]) for p in (0, 1)] == [solution.value] * 2


@pytest.mark.parametrize("most_new_rows", [0, 10**9])
def test_larger_trees_have_the_value_that_they_have_when_built(most_new_rows, monkeypatch):
    monkeypatch.setattr(supports, "MOST_NEW_ROWS", most_new_rows)
    for seed in range(15):
        tree = random_tree(seed, depth=7, most_sets=60)
        assert eg.solve(lazily(tree)).value == eg.solve(game_of(tree)).value


def test_without_perfect_recall_there_is_the_mixed_value_or_none():
    undecided = 0
    for seed in range(60):
        tree = random_tree(seed, recall=False)
        try:
            assert eg.solve(lazily(tree)).value == eg.solve(game_of(tree)).value
        except eg.UndecidedError as error:
            undecided += "needs perfect recall" in str(error)
    assert 5 < undecided < 55


@pytest.mark.parametrize("recall", [True, False])
def test_a_guarantee_is_exactly_that_against_the_best_pure_reply(recall):
    rng, judged = random.Random(0), 0
    for seed in range(40):
        tree, player = random_tree(seed, recall), seed % 2
        strategy = random_behaviour(rng, tree, player)
        amount = secured(tree, player, strategy)
        exact, bolder = (
            guarantee(lazily(tree), player, strategy, amount + more)
            for more in (0, Fraction(1 - 2 * player, 10**30))
        )
        if "absent-minded" not in exact.reason:
            judged += 1
            assert (exact.verdict, bolder.verdict) == ("proved", "refuted")
    assert judged == 40 if recall else 10 < judged < 40


@pytest.mark.parametrize(
    ("strategy", "reason"),
    [
        ({}, "makes no choice at 's1'"),
        ({"s1": {"a0": 0}}, "add up to 0"),
        ({"s1": {"a0": "1/2"}}, "add up to 1/2"),
        ({"s1": {"a0": 2, "a1": -1}}, "negative -1"),
        ({"s1": "a7"}, "the actions at 's1' are a0, a1"),
    ],
)
def test_what_is_no_strategy_guarantees_nothing(strategy, reason):
    verdict = guarantee(lazily(PENNIES), 0, strategy, -100)
    assert verdict.verdict == "refuted"
    assert reason in verdict.reason


def test_actions_that_look_like_numbered_ones_keep_their_meaning():
    game = lazily(matrix_tree([[0, 0], [1, 1], [2, 2]]), actions=lambda s: ["#1", "#0"])
    assert guarantee(game, 0, {"s1": {"#1": "1/4", "#0": "3/4"}}, "1/4").verdict == "proved"
    assert guarantee(game, 0, {"s1": {"#1": "1/4", "#0": "3/4"}}, "1/3").verdict == "refuted"


def test_an_opponent_tells_apart_sets_whose_texts_agree():
    seeing = Node(0, 0, 1, tuple(row._replace(infoset=k) for k, row in enumerate(PENNIES.children)))
    game = lazily(seeing, information=lambda state: ["1", 1][state.node.infoset])
    assert guarantee(game, 0, {"1": {"a0": "2/5", "a1": "3/5"}}, 0).verdict == "refuted"
    with pytest.raises(eg.InputError, match="two information sets of player 2 have the text '1'"):
        eg.solve(game)


class Heap(NamedTuple):
    stones: int
    mover: int = 1

    def player(self):
        return self.mover if self.stones else None

    def actions(self):
        return range(1, min(self.stones, 3) + 1)

    def play(self, take):
        return Heap(self.stones - take, 3 - self.mover)

    def payoff(self):
        return 1 if self.mover == 2 else -1


def test_without_information_a_set_is_named_by_the_moves():
    values = [eg.solve(eg.from_rules(Heap(n), lazy=True)).value for n in range(10)]
    assert values == [1 if n % 4 else -1 for n in range(10)]
    first, _ = eg.solve(eg.from_rules(Heap(5), lazy=True, order=len)).strategies
    assert list(first) == ["start", "1 1", "1 2", "1 3"]


class Guess(NamedTuple):
    """Chance picks one of two outcomes, and player 1 wins 1 by saying which."""

    outcomes: tuple
    moves: tuple = ()

    def player(self):
        return ["chance", 1, None][len(self.moves)]

    def actions(self):
        return [0, 1] if self.moves else self.outcomes

    def play(self, action):
        return type(self)(self.outcomes, (*self.moves, action))

    def payoff(self):
        return int(self.outcomes[self.moves[1]] == self.moves[0])


@pytest.mark.parametrize("outcomes", [(1, "1"), (((1,), (2, 3)), ((1, 2), (3,))), ("", ())])
def test_outcomes_that_print_alike_are_still_seen(outcomes):
    assert eg.solve(eg.from_rules(Guess(outcomes), lazy=True)).value == 1


@pytest.mark.parametrize("lazy", [True, False])
def test_later_states_may_have_methods_that_the_first_lacks(lazy):
    later = type("Later", (Guess,), {"information": lambda _: "blind", "reward": lambda _: 5})
    first = type("First", (Guess,), {"play": lambda s, action: later(s.outcomes, (action,))})
    assert eg.solve(eg.from_rules(first("ab"), lazy=lazy)).value == Fraction(11, 2)


def test_equal_sets_have_one_name():
    hands = {"information": lambda s: frozenset(s.moves[0])}
    game = eg.from_rules(type("Hands", (Guess,), hands)(((1, 9), (9, 1))), lazy=True)
    assert list(eg.solve(game).strategies[0]) == ["{1, 9}"]


def test_a_text_that_holds_an_address_is_refused():
    with pytest.raises(eg.InputError, match="give its class a __str__"):
        eg.solve(eg.from_rules(Guess((object(), object())), lazy=True))


def test_a_win_at_once_is_found_among_countless_ties(monkeypatch):
    monkeypatch.setattr(exploring, "MAX_NODES", 4_000)
    assert eg.solve("liars-dice", sides=1, dice1=30, timeout=60).value == 1


@pytest.mark.parametrize("fault", ["nan", "no basis"])
def test_wrong_floats_change_nothing(lazy_dice, monkeypatch, fault):
    monkeypatch.setattr(supports, "MOST_NEW_ROWS", 0)
    if fault == "nan":
        monkeypatch.setattr(
            regret.FloatForm, "gains", lambda game, p, _: np.full(game.trees[p].size, np.nan)
        )
    else:
        monkeypatch.setattr(parts, "basic_variables", lambda *_, **__: None)
    assert eg.solve("liars-dice", sides=3).value == Fraction(-1, 9)


def test_differences_that_floats_cannot_see():
    tiny = Fraction(1, 10**40)
    matrix = [[10**400 + tiny * entry for entry in row] for row in [[2, -1, 3], [-1, 1, 0]]]
    assert eg.solve(lazily(matrix_tree(matrix))).value == 10**400 + tiny / 5


def test_published_values_of_liars_dice(lazy_dice):
    assert eg.solve("liars-dice", sides=5).value == Fraction(-3, 25)
    assert eg.solve("liars-dice", sides=6).value == Fraction(-1, 9)


def test_a_stored_answer_verifies_and_an_altered_one_does_not(lazy_dice, cli, write):
    answer = cli("solve", "liars-dice", "--format", "json").json
    assert answer["game"]["name"] == "liars-dice"
    assert cli("verify", write("answer.json", json.dumps(answer))).code == 0
    assert cli("verify", write("value.json", json.dumps(answer | {"value": "-1/9"}))).code == 1
    answer["strategies"][1].pop(0)
    run = cli("verify", write("dropped.json", json.dumps(answer)))
    assert run.code == 1
    assert "makes no choice" in run.out


def test_an_answer_about_rules_in_python_needs_those_rules():
    game = lazily(PENNIES)
    solution = eg.solve(game)
    assert eg.verify(solution, game).verdict == "proved"
    assert eg.verify(solution, lazily(matrix_tree([[2, -1], [-1, 2]]))).verdict == "refuted"
    with pytest.raises(eg.InputError, match="pass it in Python"):
        eg.verify(solution)


@pytest.mark.parametrize(
    "words",
    [
        ["solve", "--all"],
        ["kernels"],
        ["explain", "--method", "saddle"],
        ["convert", "-o", "dice.efg"],
        ["convert", "-o", "dice.toml"],
    ],
)
def test_what_needs_the_whole_tree_is_refused(cli, words):
    run = cli(words[0], "liars-dice", "--set", "sides=6", "--set", "dice1=2", *words[1:])
    assert run.code == 2
    assert "66,060,184 nodes" in run.err


def test_the_stated_size_is_that_of_the_tree(monkeypatch):
    built = eg.load("liars-dice", sides=3, dice1=2)
    monkeypatch.setattr(liars_dice, "LARGEST_BUILT", 0)
    assert eg.load("liars-dice", sides=3, dice1=2).node_count == built.size


@pytest.mark.parametrize(
    ("methods", "message"),
    [
        ({"payoff": lambda _: "2*b"}, "the state .* needs rational numbers"),
        ({"actions": lambda _: ["a0", "a0"]}, "a text of its own"),
        ({"actions": lambda s: ["a0", "a1"][: 1 + (s.node != PENNIES.children[0])]}, "elsewhere"),
        ({"play": lambda s, _: s, "player": lambda _: "chance"}, "over 50 moves"),
    ],
)
def test_faulty_rules_are_refused(methods, message, monkeypatch):
    monkeypatch.setattr(lazy, "MAX_MOVES", 50)
    with pytest.raises(eg.InputError, match=message):
        eg.solve(lazily(PENNIES, **methods))


def test_too_many_plays_that_matter_leave_it_undecided(lazy_dice, monkeypatch):
    monkeypatch.setattr(exploring, "MAX_NODES", 4_000)
    with pytest.raises(eg.UndecidedError, match="over 4,000 nodes"):
        eg.solve("liars-dice", sides=6)


def test_a_claim_that_needs_the_whole_tree_leaves_the_others_standing():
    claims = [{"value": "1/5"}, {"value_at_most": "sqrt(2)"}, {"player": 1, "extreme": []}]
    report = eg.verify({"claim": claims}, lazily(PENNIES))
    assert [claim.verdict for claim in report.claims] == ["proved", "proved", "undecided"]
