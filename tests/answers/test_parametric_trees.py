import json
import random
from fractions import Fraction

import pytest

import exactgame as eg
from exactgame.checking.registry import finite_checker
from tests.random_trees import random_tree


def tree_file(seed, recall):
    """A random tree, some of whose payoffs depend on t, and some of whose chances are p."""
    rng, lines = random.Random(seed), []

    def add(node):
        name, place = f"n{len(lines)}", len(lines)
        lines.append("")
        keys = [f'payoff = "{node.payoff}{rng.choice(["", "", " + t", "*t"])}"']
        if node.children:
            actions = ", ".join(f'a{k} = "{add(child)}"' for k, child in enumerate(node.children))
            keys.append(f"actions = {{{actions}}}")
        if node.mover == "chance":
            chances = ["p", "1 - p"] if len(node.chances) == 2 else list(map(str, node.chances))
            keys.append(f'player = "chance", probabilities = {json.dumps(chances)}')
        elif node.children:
            keys.append(f'player = {node.mover + 1}, infoset = "s{node.infoset}"')
        lines[place] = f"{name} = {{{', '.join(keys)}}}"
        return name

    add(random_tree(seed, recall, depth=3))
    return '[game]\nkind = "tree"\nwhere = "t < 9"\n[game.nodes]\n' + "\n".join(lines)


@pytest.mark.parametrize("seed", range(5, 17))
@pytest.mark.slow
def test_random_trees_agree_with_the_numeric_solver(seed, write):
    game = eg.load(write("tree.toml", tree_file(seed, recall=seed % 4 != 3)))
    answer = eg.solve(game)
    assert answer.exit_code == 0
    for t, p in [(-2, 0), (-1, 1), (0, 0), (0, "1/2"), ("1/2", 1), (1, "1/3"), (2, "1/2"), (3, 1)]:
        point = {
            name: Fraction(x) for name, x in {"t": t, "p": p}.items() if name in game.parameters
        }
        there, numeric = answer.at(**point), game.substitute(point)
        assert there.value == eg.solve(numeric).value
        for player, strategy in enumerate(there.strategies):
            assert finite_checker(numeric).best_reply(player, strategy).payoff == there.value
    assert eg.verify(write("answer.json", answer.render("json")))


def test_behaviour_where_a_weight_vanishes(write):
    """Player 1 enters with chance (a + b)/(1 + a + b), and then goes left with a/(a + b)."""
    text = """
    [game]
    kind = "tree"
    where = "a >= 0 and b >= 0 and a + b <= 1"
    [game.nodes]
    start = {player = 1, actions = {out = "out", enter = "inside"}}
    inside = {player = 1, actions = {left = "left", right = "right"}}
    out = {player = 2, infoset = "guess", actions = {x = 0, y = "-b", z = "a"}}
    left = {player = 2, infoset = "guess", actions = {x = "b", y = 0, z = -1}}
    right = {player = 2, infoset = "guess", actions = {x = "-a", y = 1, z = 0}}
    """
    answer = eg.solve(write("tree.toml", text))
    assert answer.exit_code == 0 and answer.value.subs({"a": 0, "b": 0}) == 0
    assert answer.at(a="1/2", b="1/4").strategies[0]["inside"]["left"] == Fraction(2, 3)
    assert sum(answer.at(a=0, b=0).strategies[0]["inside"].values()) == 1
