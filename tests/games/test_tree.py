import random
import subprocess
import sys
from fractions import Fraction
from typing import NamedTuple

import networkx
import pytest
import sympy

import exactgame as eg
from exactgame.games.rules import listing
from exactgame.games.tree.plans import count_plans
from exactgame.games.tree.recall import met_twice
from tests.random_trees import (
    expected,
    game_of,
    nodes,
    normal_form,
    pure_strategies,
    random_behaviour,
    random_tree,
)


def own_histories(node, player, history=()):
    """Each of the player's nodes, with all of their own moves before it."""
    if node.mover == player:
        yield node.infoset, history
    for k, child in enumerate(node.children):
        step = ((node.infoset, k),) * (node.mover == player)
        yield from own_histories(child, player, history + step)


def possible(node, player, pure):
    """The choices that a pure strategy makes at the sets that it does not rule out."""
    if node.mover != player:
        return {choice for child in node.children for choice in possible(child, player, pure)}
    (action,) = pure[f"s{node.infoset}"]
    return {(node.infoset, action)} | possible(node.children[int(action[1:])], player, pure)


@pytest.mark.parametrize("recall", [True, False])
def test_recall_and_normal_forms_follow_their_definitions(recall):
    for seed in range(60):
        tree = random_tree(seed, recall)
        game, matrix = game_of(tree), normal_form(tree)
        met = [list(own_histories(tree, player)) for player in (0, 1)]
        assert game.perfect_recall == all(len(set(own)) == len(dict(own)) for own in met)
        assert game.perfect_information == all(len(own) == len(dict(own)) for own in met)
        form = game.sequence_form()
        assert game.normal_form().payoffs == tuple(map(tuple, matrix))

        firsts = [{}, {}]
        for player in (0, 1):
            assert bool(met_twice(game, player)) == any(k in dict(own) for k, own in met[player])
            for k, pure in enumerate(pure_strategies(tree, player)):
                firsts[player].setdefault(frozenset(possible(tree, player, pure)), k)
            assert count_plans(form, player, reduced=True) == len(firsts[player])
        reduced = [[matrix[i][j] for j in firsts[1].values()] for i in firsts[0].values()]
        ours = game.normal_form(reduced=True).payoffs
        assert sorted(map(sorted, ours)) == sorted(map(sorted, reduced))


@pytest.mark.parametrize("recall", [True, False])
def test_the_constrained_game_pays_as_the_tree_does(recall):
    for seed in range(60):
        rng, tree = random.Random(seed), random_tree(seed, recall)
        game = game_of(tree)
        if met_twice(game, 0) or met_twice(game, 1):
            continue
        pair = [random_behaviour(rng, tree, player) for player in (0, 1)]
        x, y = (game.vector_of(player, pair[player]) for player in (0, 1))
        rows = game.constrained().payoffs
        paid = sum(x[i] * a * y[j] for i, row in enumerate(rows) for j, a in row.items())
        assert paid == expected(tree, pair)
        assert game.vector_of(0, game.strategy_of(0, x)) == x


def test_simplified_poker_is_derived_in_the_books_order():
    from tests.dominance import undominated

    matrix = eg.load("kuhn-poker").normal_form(reduced=True)
    assert matrix.shape == (27, 64)
    rows, columns = undominated(matrix.payoffs, weak=True)
    assert list(rows) == [int(a + b + c, 3) for a in "02" for b in "01" for c in "12"]
    assert list(columns) == [int(code, 4) for code in ("003", "013", "203", "213")]
    kept = tuple(tuple(matrix.payoffs[i][j] for j in columns) for i in rows)
    assert kept == eg.load("simplified-poker").payoffs


def test_kuhns_game_without_recall_has_his_matrix():
    matrix = eg.load("kuhn-imperfect-recall").normal_form(reduced=True)
    assert matrix.payoffs == ((1, -1), (1, 3), (3, 1), (-1, 1))


def test_johnsons_matrix_is_part_of_her_tree():
    tree, matrix = eg.load("johnson-three-tree", n=2), eg.load("johnson-three", n=2)
    reduced = tree.normal_form(reduced=True)
    blind = [
        [
            next(
                k
                for k, label in enumerate(reduced.labels(player))
                if set(label.split("/")) - {"*"} == {amount, bet}
            )
            for amount in "12"
            for bet in ("pass", "bet")
        ]
        for player in (0, 1)
    ]
    assert tuple(tuple(reduced.payoffs[i][j] for j in blind[1]) for i in blind[0]) == matrix.payoffs


def test_the_catalog_has_the_games_of_the_benchmarks(shared, write):
    for name, game in (
        ("leduc-2", eg.load("leduc", ranks=2)),
        ("liars-dice-3", eg.load("liars-dice", sides=3)),
    ):
        text = subprocess.check_output([sys.executable, shared / "workloads.py", name])
        other = eg.load(write("game.efg", text))
        assert (game.payoffs, game.constrained().payoffs) == (
            other.payoffs,
            other.constrained().payoffs,
        )


@pytest.mark.parametrize(
    ("name", "parameters", "message"),
    [
        ("kuhn-poker", {"cards": "n"}, "cards shapes the tree, so it needs a number"),
        ("kuhn-poker", {"cards": 10**6}, "at least 8,999,991,000,000 nodes"),
        ("liars-dice", {"sides": 10**12}, "the limit is"),
        ("liars-dice", {"wild": 9}, "wild must be a face from 1 to 4"),
    ],
)
def test_sizes_are_checked_before_a_tree_is_built(name, parameters, message):
    with pytest.raises(eg.InputError, match=message):
        eg.load(name, **parameters)


def test_kuhns_theorem_both_ways():
    for seed in range(40):
        tree = random_tree(seed)
        game, behaviour = game_of(tree), random_behaviour(random.Random(seed), tree, 0)
        mixture = eg.mixed_strategy(game, 1, behaviour)
        again = eg.behaviour_strategy(game, 1, mixture)
        assert len(mixture) <= game.constrained().polytopes[0].size
        pures = [(w, {name: {a: 1} for name, a in plan.items()}) for w, plan in mixture]
        for reply in pure_strategies(tree, 1):
            paid = expected(tree, (behaviour, reply))
            assert sum(w * expected(tree, (pure, reply)) for w, pure in pures) == paid
            assert expected(tree, (again, reply)) == paid


def test_kuhns_theorem_needs_recall_and_a_strategy():
    with pytest.raises(eg.InputError, match=r"needs perfect recall, but at .* 'third'"):
        eg.behaviour_strategy(eg.load("kuhn-imperfect-recall"), 1, [(1, {"first": "1"})])
    with pytest.raises(eg.InputError, match="add up to 1/2"):
        eg.mixed_strategy(eg.load("matching-pennies-tree"), 2, {"coin": {"heads": 0.5}})


def test_export_to_networkx():
    tree = random_tree(3)
    graph = game_of(tree).to_networkx()
    assert networkx.is_arborescence(graph)
    for k, node in enumerate(nodes(tree)):
        assert graph.nodes[k]["payoff"] == node.payoff
        assert graph.nodes[k]["player"] == {0: 1, 1: 2}.get(node.mover, node.mover)
        chances = [edge.get("probability") for edge in graph[k].values()]
        assert chances == (list(node.chances) or [None] * len(node.children))


class Nim(NamedTuple):
    stones: int
    mover: int = 1

    def player(self):
        return self.mover if self.stones else None

    def actions(self):
        return [take for take in (1, 2) if take <= self.stones]

    def play(self, take):
        return type(self)(self.stones - take, 3 - self.mover)

    def payoff(self):
        return 1 if self.mover == 2 else -1


def variant(**methods):
    return type("Variant", (Nim,), methods)


def test_rules_without_information_give_perfect_information():
    values = [eg.solve(eg.from_rules(Nim(stones))).value for stones in range(7)]
    assert values == [-1, 1, 1, -1, 1, 1, -1]


def test_rules_may_pay_on_the_way_in_symbols():
    fee = sympy.Symbol("fee", positive=True)
    game = eg.from_rules(variant(reward=lambda _: -fee)(1))
    assert game.to_networkx().nodes[0]["payoff"] == -fee
    assert eg.solve(game, fee=0.25).value == Fraction(3, 4)
    with pytest.raises(eg.InputError, match="fee > 0"):
        eg.solve(game, fee=0)


def test_rules_may_give_chances_as_floats():
    thirds = variant(
        player=lambda state: "chance" if state.stones == 3 else None,
        actions=lambda _: dict.fromkeys((1, 2, 3), 1 / 3),
        payoff=lambda state: state.stones**2,
    )
    assert eg.solve(eg.from_rules(thirds(3))).value == Fraction(5, 3)


def test_a_set_may_list_its_actions_in_any_order():
    pennies = variant(
        player=lambda state: {0: 1, 1: 2, 2: 2}.get(state.stones),
        actions=lambda state: (2, 1) if state.stones == 2 else (1, 2),
        play=lambda state, coin: type(state)(10 * state.stones + coin),
        information=lambda _: "coin",
        payoff=lambda state: {11: 2, 12: -1, 21: -1, 22: 1}[state.stones],
    )
    assert eg.solve(eg.from_rules(pennies(0))).value == Fraction(1, 5)


@pytest.mark.parametrize(
    ("methods", "message"),
    [
        ({"information": lambda _: "blind"}, "after 1, 1: the actions are 1, but .* 1, 2"),
        ({"information": lambda _: []}, "the root: information.. must give a hashable"),
        ({"player": lambda _: 0}, "the root: player.. gave 0"),
        ({"player": lambda state: state.mover}, "after 1, 1, 1: there are no actions"),
        ({"payoff": lambda _: (1, -1)}, "after 1, 1, 1: .* neither a number nor a formula"),
        ({"play": lambda *_: None}, "play.. returned None"),
        ({"play": lambda state, _: state}, "more than 5,000 moves"),
        ({"payoff": None}, "no method payoff"),
        ({"player": lambda _: "chance", "actions": lambda _: {1: 0.5}}, "root: .* add up to 1/2"),
    ],
)
def test_faulty_rules_are_refused_naming_the_node(methods, message, monkeypatch):
    monkeypatch.setattr(listing, "MAX_DEPTH", 5_000)
    with pytest.raises(eg.InputError, match=message):
        eg.from_rules(variant(**methods)(3))
