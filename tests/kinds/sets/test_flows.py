"""The flow form, against the listed matrix."""

import json
import random
from fractions import Fraction

import networkx as nx
import pytest

import exactgame as eg
from exactgame.checking.flows import best_reply
from exactgame.exact.parser import parse_index_set, parse_term
from exactgame.exact.terms import substitute
from exactgame.games.formula import SetGame
from exactgame.loading.objects import Terms
from tests.kinds.sets.helpers import load, matrix, verdict

GAMES = [
    ("S in subsets(1..3)", "T in subsets((3, 2, 1), 2)", "c[1]*(S == T) + c[2]*(S == (2, 1))"),
    (
        "x in compositions(5, 3)",
        "y in compositions(4, 3)",
        "sum(c[k]*sign(x[k] - y[k]) for k in 1..3)",
    ),
    ("x in compositions(5, 3) if x[1] <= x[3]", "j in 1..3", "c[j]*x[j]/2 - x[2]^2"),
    (
        "a in 0..3, b in 0..3 - a, d in 0..3 if a + d != 2",
        "u in 0..2, v in u..2",
        "c[a + 1]*u - abs(b - v) + d*c[v + 1]",
    ),
    ("S in subsets(1..5, 2)", "T in subsets(1..5)", "sum(c[k] for k in S if k in T) - len(T)/2"),
    (
        "p in permutations(1..4)",
        "q in permutations(1..4)",
        "sum(c[k]*sign(p[k] - q[k]) for k in 1..4)",
    ),
    ("w in walks(G, 4)", "v in nodes(G), t in 1..3", "c[v + 1]*any(w[k] == v for k in t..t + 1)"),
    (
        "w in walks(G, 3)",
        "u in walks(G, 3)",
        "sum(c[k]*(w[k] == u[k]) for k in 1..3) - sum(w[k] != w[k + 1] for k in 1..2)",
    ),
    ("e in edges(G)", "P in paths(G, 0, 4)", "len(P) + (abs(c[e[1] + 1]) if e in P else 0)"),
    ("P in paths(D, 0, 4)", "Q in paths(D, 0, 4)", "sum(c[e[2] + 1] for e in P if e not in Q)"),
]


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize(("rows", "columns", "payoff"), GAMES)
def test_the_flow_form_agrees_with_the_matrix(rows, columns, payoff, seed):
    rng = random.Random(f"{payoff}{seed}")
    edges = [(u, v) for v in range(5) for u in range(v) if v == u + 1 or rng.random() < 0.5]
    data = {
        "c": [rng.randint(-3, 6) for _ in range(5)],
        "G": nx.Graph(edges),
        "D": nx.DiGraph(edges),
    }
    values = {name: Terms().value(value) for name, value in data.items()}
    sets = (parse_index_set(text).given(values) for text in (rows, columns))
    game = SetGame(*sets, substitute(parse_term(payoff), values))
    listed = game.written_out()
    assert eg.solve(game, floats=seed > 0).value == eg.solve(listed).value
    for player, members in enumerate(listed.origin.indices):
        lines = listed.payoffs if player == 0 else list(zip(*listed.payoffs, strict=True))
        k = rng.randrange(len(members))
        reply = best_reply(game.form, player, [(tuple(members[k].values()), 1)])
        assert reply.payoff == (min, max)[player](lines[k])


@pytest.mark.parametrize(
    ("a", "b", "fields", "value"), [(12, 10, 3, "62/387"), (12, 6, 6, "1/2"), (24, 20, 6, "1/6")]
)
def test_blotto(a, b, fields, value):
    assert eg.solve("blotto", a=a, b=b, fields=fields).value == fields * Fraction(value)


def test_a_forged_mixture_is_refuted():
    answer = eg.solve("blotto", a=14, b=9, fields=6)
    assert all(sum(x) == 14 for x in answer.strategies[0])
    stored = json.loads(answer.render("json"))
    assert eg.verify(stored).verdict == "proved"
    honest = stored["strategies"][0]
    first = next(iter(honest))
    for forged in (
        {"(14, 14, 14, 14, 14, 14)": 1},
        {"(15, -1, 0, 0, 0, 0)": 1},
        {"(3, 3, 3, 3, 2)": 1},
        {"(3, 3, 2, 2, 2, 2)": 1},
        honest | {first: 1},
        honest | {"(0, 0, 0, 0, 0, 14)": "-1/99", "(0, 0, 0, 0, 14, 0)": "1/99"},
    ):
        stored["strategies"][0] = forged
        assert eg.verify(stored).verdict == "refuted"


def test_a_path_against_an_edge():
    table = matrix("e in edges(G)", "P in paths(G, s, t)", "1 if e in P else 0")
    grid = nx.convert_node_labels_to_integers(nx.grid_2d_graph(8, 8))
    answer = eg.solve(load(table, G=grid, s=9, t=54))
    assert answer.value == Fraction(1, nx.edge_connectivity(grid, 9, 54))
    assert eg.verify(answer).verdict == "proved"
    table |= {"graphs": {"G": list(map(list, grid.edges))}, "set": {"s": 0, "t": 1}}
    for path, result in (
        ("{(1, 0)}", "proved"),
        ("{(0, 8), (9, 1)}", "refuted"),
        ("{(0, 1), (20, 21)}", "refuted"),
        ("{}", "refuted"),
    ):
        assert verdict(table, player=2, strategy={path: 1}, guarantees=1) == result
    with pytest.raises(eg.InputError, match="may be a gain"):
        load(table | {"payoff": "-1 if e in P else 0"})


def test_what_has_no_flow_form_is_refused_with_its_size():
    sets = "x in compositions(120, 6)", "y in compositions(100, 6)"
    with pytest.raises(eg.InputError, match=r"234,531,275 members.*no sum over"):
        load(matrix(*sets, "sign(sum(sign(x[k] - y[k]) for k in 1..6))"))
    with pytest.raises(eg.InputError, match="division by zero"):
        load(matrix("x in compositions(30, 6)", "y in compositions(30, 6)", "x[2]/(x[2] + y[2])"))
