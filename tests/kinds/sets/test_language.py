"""Sets, data and the loading of formula matrices, against Python's own."""

import itertools
import random
from fractions import Fraction

import networkx as nx
import pytest
import sympy

import exactgame as eg
from exactgame.exact.grids import grid_values
from exactgame.exact.parser import parse_index_set, parse_term, parse_value
from exactgame.exact.terms import Expr, substitute
from exactgame.exact.values import python_value
from exactgame.loading.objects import Terms
from tests.kinds.sets.helpers import load, matrix, verdict


def members(text, **values):
    over = parse_index_set(text).given({k: Terms().value(v) for k, v in values.items()})
    found = [tuple(map(python_value, member.values())) for member in over.members()]
    assert over.size() == (len(found), True)
    return [each[0] if len(each) == 1 else each for each in found]


def test_sets_agree_with_itertools():
    tuples = list(itertools.product(range(5), repeat=3))
    assert members("x in compositions(4, 3)") == [x for x in tuples if sum(x) == 4]
    assert members("p in permutations(0..3)") == list(itertools.permutations(range(4)))
    pairs = list(map(frozenset, itertools.combinations(range(5), 2)))
    assert members("S in subsets(0..4, 2) if 3 not in S") == [s for s in pairs if 3 not in s]
    assert len(set(members("S in subsets(1..5)"))) == 32
    assert members("k in 1..2, S in subsets({7, 8}, k)")[-1] == (2, {7, 8})
    six = ", ".join(f"{x} in 0..12" for x in "abcdef")
    assert len(members(f"{six} if a + b + c + d + e + f == 12")) == 6188


@pytest.mark.parametrize("seed", range(8))
def test_graphs_agree_with_networkx(seed):
    graph = nx.gnp_random_graph(6, 0.5, seed, directed=seed % 2)
    edge = tuple if seed % 2 else frozenset
    paths = [frozenset(map(edge, p)) for p in nx.all_simple_edge_paths(graph, 0, 5)]
    found = members("P in paths(G, 0, 5)", G=graph)
    assert (len(found), set(found)) == (len(paths), set(paths))
    assert members("w in walks(G, 3)", G=graph) == [
        w
        for w in itertools.product(range(6), repeat=3)
        if all(u == v or graph.has_edge(u, v) for u, v in itertools.pairwise(w))
    ]


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("prod(k for k in 1..n) + max(k*j for k in 1..n, j in k + 1..n)", 24 + 12),
        ("any(k*k == n for k in 1..n) + 2*all(x > 0 for x in (1, n - 4))", 1),
        ("min([3, n, 9]) + sum(x for x in [n, n, 1] if x > 1) + len({n, 4})", 12),
        ("[[1, 2], [3, n]][2, n - 2] + {'a': n}['a'] + (n in 1..3)", 8),
        ("((n, 1) in edges(graph([[1, 4]]))) + 2*((n, 1) in edges(digraph([[1, 4]])))", 1),
        ("sum(k for k in [1, 2, 3] if k < n - 1) + count([n, 4, 5], n)", 5),
    ],
)
def test_formulas_and_their_printed_forms(text, value):
    term = parse_term(text)
    assert substitute(term, {"n": 4}) == substitute(parse_term(str(term)), {"n": 4}) == value


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        (matrix("i in 0..2", "j in 1..2", "c[i]", data={"c": [1, 2]}), "count from 1"),
        (matrix("i in 1..2", "j in 1..2", "c[i]"), "set c"),
        (matrix("x in compositions(2, 2)", "j in 1..2", "x + j"), "where a number is needed"),
        (matrix("v in G", "j in 1..2", "v", graphs={"G": [[1, 2]]}), r"write nodes\("),
        (matrix("P in paths(G, 1, 3)", "j in 1..2", "j", graphs={"G": [[1, 2]]}), "no node"),
        (matrix("i in 1..2", "j in 1..2", "sum(k for k in 1..inf)"), "own range"),
        (matrix("i in 1..inf + 1", "j in 1..2", "i"), "own range"),
        (
            matrix("p in permutations(1..20)", "k in 1..20", "sum(p)^3*k"),
            "2,432,902,008,176,640,000",
        ),
    ],
)
def test_bad_input_is_named(table, cause):
    with pytest.raises(eg.InputError, match=cause):
        load(table)


def random_formula(rng, depth):
    if not depth:
        return rng.choice(["i", "j", "i", "j", "x[1]", "2", "-3", "1/3", "a", str(2**61), "10^19"])
    shape = rng.choice(
        [
            *(f"({{}}) {op} ({{}})" for op in ("+", "-", "*", "*", "/", "//", "%")),
            *("abs({})", "sign({})", "min({}, {})", "max({}, {})", "({})^3", "({})^(j % 3)"),
            *("({}) if ({}) < ({}) else ({})", "({}) if i > 0 and ({}) != j or j == 1 else 0"),
            *("sum(({})*(k + i) for k in 1..j)", "max(k*j + ({}) for k in x)"),
        ]
    )
    return shape.format(*(random_formula(rng, rng.randrange(depth)) for _ in range(4)))


def test_arrays_agree_with_one_entry_at_a_time():
    rng, compared = random.Random(1), 0
    rows = [{"i": i, "x": parse_value(f"({i}, 2)")} for i in (-2, 0, 1, 2**31, -(2**62) + 1)]
    columns = [{"j": j} for j in (-1, 0, 1, 4)]
    for _ in range(400):
        try:
            term = parse_term(random_formula(rng, 4))
        except eg.InputError:
            continue
        for row, line in zip(rows, grid_values(term, rows, columns), strict=True):
            for column, entry in zip(columns, line, strict=True):
                if entry is not None:
                    true = substitute(term, row | column)
                    assert entry == true, term
                    assert type(entry) in (int, Fraction, Expr)
                    compared += 1
    assert compared > 5000


def test_a_large_matrix_is_exact_past_64_bits():
    game = load(
        matrix("i in 1..50", "j in 1..50", "(i*2^31)*(j*2^31) + (1/(i - j) if i != j else 0)")
    )
    assert game.payoffs[49][2] == 150 * 2**62 + Fraction(1, 47)
    with pytest.raises(eg.InputError, match="at i = 7, j = 49: division by zero"):
        load(matrix("i in 7..50", "j in 1..50", "1/(i*i - j)"))


def test_searching_boxes_in_some_order():
    cost = "sum(c[p[k]] for k in 1..n if all(p[m] != h for m in 1..k - 1))"
    table = matrix("h in 1..n", "p in permutations(1..n)", cost, let={"n": "len(c)"})
    table["data"] = {"c": [3, 1, 2, 5]}
    assert verdict(table, value="(sum(c)^2 + sum(x^2 for x in c))/(2*sum(c))") == "proved"
    assert verdict(table, player=1, optimal="c[h]/sum(c)") == "proved"
    assert verdict(table, player=2, optimal={"(1, 2, 3, 4)": 1}) == "refuted"
    assert eg.solve(load(table, c=[1, 1])).value == Fraction(3, 2)


def test_nodes_may_be_texts():
    table = matrix("e in edges(G)", "v in nodes(G)", "w[v] if v in e else 0")
    table |= {"graphs": {"G": [["a", "b"], ["b", "c"]]}, "data": {"w": {"a": 1, "b": 1, "c": 2}}}
    assert verdict(table, player=1, optimal={"{a, b}": "2/3", "('c', 'b')": "1/3"}) == "proved"
    assert eg.verify(eg.solve(load(table))).verdict == "proved"


def test_a_function_keeps_the_callers_objects():
    a = sympy.Symbol("a", positive=True)
    boxes = [frozenset({1}), ("x", 2)]
    answer = eg.solve(
        eg.from_function(lambda r, c: (a if r == boxes[0] else 1) * int(r == c), boxes, iter(boxes))
    )
    assert sympy.simplify(answer.value - a / (a + 1)) == 0
    assert answer.at(a=3).strategies[0] == {boxes[0]: Fraction(1, 4), boxes[1]: Fraction(3, 4)}
    assert eg.verify(answer).verdict == "proved"
    with pytest.raises(eg.InputError, match="tuples or frozensets"):
        eg.from_function(max, [[1]], [1])
    with pytest.raises(eg.InputError, match="the payoff at '1' and '2'"):
        eg.from_function(lambda r, c: None, [1], [2])
