import json
import random
from dataclasses import replace
from fractions import Fraction

import pytest

import exactgame as eg
from exactgame.formats.fields import Field
from exactgame.kinds.tree.nodes import read_tree, write_tree
from tests.random_trees import game_of, random_tree

BLUFF = """
[game]
kind = "tree"
[game.nodes]
deal = {player = "chance", actions = {high = "H", low = "L"}, probabilities = ["p", "1 - p"]}
H = {player = 1, actions = {bet = "HB", check = 1}}
L = {player = 1, actions = ["bet", "check"], next = ["LB", -1]}
HB = {player = 2, infoset = "bet", actions = {call = "1 + b", fold = 1}}
LB = {player = 2, infoset = "bet", actions = {call = "-1 - b", fold = 1}}
"""


def test_a_tree_with_formulas(write):
    game = eg.load(write("bluff.toml", BLUFF))
    assert game.parameters == {"b", "p"}
    assert [list(named) for named in game.named_infosets] == [["H", "L"], ["bet"]]
    assert eg.solve(game, p="1/2", b=1).value == Fraction(1, 3)
    with pytest.raises(eg.InputError, match=r"domain|negative"):
        eg.load(game, p=2, b=1)


def test_a_node_used_twice_is_copied(write):
    piles = [
        f'n{k} = {{player = {k % 2 + 1}, actions = ["a", "b"], next = ["n{k + 1}", "n{k + 1}"]}}'
        for k in range(40)
    ]
    start = ['[game]\nkind = "tree"\n[game.nodes]']
    game = eg.load(write("small.toml", "\n".join([*start, *piles[:3], "n3 = {payoff = 2}"])))
    assert (game.size, game.perfect_information, eg.solve(game).value) == (15, True, 2)
    with pytest.raises(eg.InputError, match="past the limit"):
        eg.load(write("huge.toml", "\n".join([*start, *piles])))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"HB", c', '"Hb", c', "no action leads to 'deal', and none to 'HB'"),
        ('"1 + b"', '"H"', "would have to start a subgame"),
        ('"HB", c', '"H B", c', "actions.bet: .* nor is it a node: did you mean 'HB'"),
        ('"1 - p"', '"q"', r"nodes.deal: chance probabilities add up to p \+ q, not 1"),
        ('"p", "1 - p"', "0.5, 0.4", "nodes.deal: chance probabilities add up to 9/10"),
        ('{call = "-1 - b", fold = 1}', "{call = 0}", "nodes.LB: .* as game.nodes.HB.* call, fold"),
        ("H = {player = 1", "H = {player = 0", 'nodes.H.player: .* 1, 2 or "chance"'),
        ("H = {player = 1", "H = {probabilities = [1, 0], player = 1", "nodes.H: only a node"),
        ("H = {player", "H = {playr", "nodes.H: unknown key 'playr'"),
        ('["LB", -1]', '["LB"]', "nodes.L.next: the list has 1 entries, and needs 2"),
        ('{bet = "HB", check = 1}', "{}", "nodes.H: .* at least one action"),
    ],
)
def test_a_faulty_table_is_refused_naming_the_node(write, old, new, message):
    with pytest.raises(eg.InputError, match=message):
        eg.load(write("bluff.toml", BLUFF.replace(old, new)))


def test_tables_are_read_back_in_any_order_of_keys():
    for seed in range(40):
        game = game_of(random_tree(seed, recall=seed % 2))
        game = replace(game, constant=seed % 3, node_labels={0: ("1", "start", "#2")[seed % 3]})
        again = read_tree(Field(json.loads(json.dumps(write_tree(game), sort_keys=True)), ""))
        assert (again.payoffs, again.constant) == (game.payoffs, game.constant)
        assert [k < 0 or again.infosets[k] for k in again.nodes] == [
            k < 0 or game.infosets[k] for k in game.nodes
        ]


def test_damaged_tables_give_a_game_or_a_clear_error():
    rng = random.Random(0)
    noise = [0, 1, 2, -1, True, None, "chance", "#0", "#1", "", "1/2", [], [1, 2], {}, {"a": "#1"}]
    refused = 0
    for _ in range(600):
        table = write_tree(game_of(random_tree(rng.randrange(20), depth=2)))
        node = rng.choice(list(table["nodes"].values()))
        node[rng.choice([*node, "payoff", "probabilities"])] = rng.choice(noise)
        try:
            eg.solve(read_tree(Field(table, "damaged")))
        except eg.InputError:
            refused += 1
    assert 300 < refused < 600
