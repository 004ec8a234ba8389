import json
import random
from fractions import Fraction as F
from itertools import combinations, islice, product
from operator import mul

import pytest

import exactgame as eg
from exactgame.answers.extreme import listing, numeric
from exactgame.checking.extreme.enumeration import all_rays
from exactgame.checking.extreme.optimal_set import costs
from exactgame.errors import CheckFailedError, OutOfTimeError, UndecidedError
from exactgame.exact.linear import primitive, rank, solve
from exactgame.games.constrained import ConstrainedGame, Polytope
from exactgame.solvers.extreme import Search
from tests.random_trees import game_of, pure_strategies, random_tree


def degenerate(seed):
    rng = random.Random(seed)
    height, width = rng.randint(1, 5), rng.randint(1, 5)
    rows = [[rng.randint(-1, 1) for _ in range(width)] for _ in range(height)]
    return rows + [rng.choice(rows)] * rng.randint(0, 1)


def sets(answer):
    assert all(len(own) == len(set(own)) for own in answer.extreme)
    return [set(own) for own in answer.extreme]


def vertices(equations, inequalities, size):
    """By definition: the feasible points at which enough of the rows (g, b), g·x >= b, meet."""
    inequalities = inequalities + [([int(i == j) for j in range(size)], 0) for i in range(size)]
    found = set()
    for chosen in combinations(inequalities, size - rank([g for g, _ in equations])):
        rows, totals = zip(*equations, *chosen, strict=True)
        point = solve(rows, totals) if rank(rows) == size else None
        if point and all(sum(map(mul, g, point)) >= b for g, b in inequalities):
            found.add(tuple(point))
    return found


@pytest.mark.parametrize("batch", range(6))
def test_the_sets_equal_those_of_the_literal_kernel_search(batch):
    for seed in range(50 * batch, 50 * batch + 50):
        rows = degenerate(seed)
        answer = eg.solve(rows, all=True)
        assert answer.complete
        assert sets(answer) == sets(eg.kernels(rows)), rows
        assert answer.dimensions == tuple(rank(own) - 1 for own in answer.extreme)


def random_polytope(rng, size):
    point = [rng.randint(0, 2) for _ in range(size)]
    rows = [[1] * size, [rng.randint(-1, 1) for _ in range(size)]]
    totals = tuple(sum(map(mul, row, point)) for row in rows)
    sparse = tuple({j: a for j, a in enumerate(row) if a} for row in rows)
    return Polytope(list("abcde")[:size], sparse, totals), list(zip(rows, totals, strict=True))


@pytest.mark.parametrize("seed", range(60))
def test_constrained_games_agree_with_the_definition(seed):
    rng = random.Random(seed)
    sizes = rng.randint(3, 5), rng.randint(3, 5)
    rows = [[rng.choice([-1, 0, 0, 0, 1]) for _ in range(sizes[1])] for _ in range(sizes[0])]
    polytopes, equations = zip(*(random_polytope(rng, size) for size in sizes), strict=True)
    game = ConstrainedGame(tuple(dict(enumerate(row)) for row in rows), polytopes)

    answer = eg.solve(game, all=True)

    views = rows, [[-a for a in column] for column in zip(*rows, strict=True)]
    for p, due in enumerate((answer.value, -answer.value)):
        replies = vertices(equations[1 - p], [], sizes[1 - p])
        limits = [([sum(map(mul, line, y)) for line in views[p]], due) for y in replies]
        assert sets(answer)[p] == vertices(equations[p], limits, sizes[p])
    assert eg.verify(answer).exit_code == 0


def coarse(node):
    """The tree with payoffs of -1, 0 and 1 only, for many ties."""
    return node._replace(
        payoff=int(node.payoff / 2) % 3 - 1, children=tuple(map(coarse, node.children))
    )


@pytest.mark.parametrize("seed", range(60))
def test_trees_agree_with_the_list_of_all_pure_replies(seed):
    tree = coarse(random_tree(seed, most_sets=5))
    game = game_of(tree)
    form, answer = game.constrained(), eg.solve(game, all=True)
    for p, polytope in enumerate(form.polytopes):
        rows = [
            [sign * a for a in (*(row.get(i, 0) for i in range(polytope.size)), -total)]
            for row, total in zip(polytope.equations, polytope.totals, strict=True)
            for sign in (1, -1)
        ]
        for reply in pure_strategies(tree, 1 - p):
            losses = costs(form, 1 - p, game.vector_of(1 - p, reply))
            rows.append([*(-loss for loss in losses), answer.value * (-1, 1)[p]])
        rays = all_rays(polytope.size + 1, list(map(primitive, rows)))
        expected = sorted(tuple(F(a, ray[-1]) for a in ray[:-1]) for ray in rays)
        assert sorted(game.vector_of(p, each) for each in answer.extreme[p]) == expected
    assert eg.verify(answer).exit_code == 0


def test_unbounded_strategy_sets():
    ray = Polytope("ab", ({0: 1},), (1,))
    mixtures = Polytope("cd", ({0: 1, 1: 1},), (1,))
    answer = eg.solve(ConstrainedGame(({1: 1}, {1: -1}), (mixtures, ray)), all=True)
    assert set(answer.extreme[0]) == {(1, 0), (F(1, 2), F(1, 2))}
    answer = eg.solve(ConstrainedGame(({}, {}), (mixtures, ray)), all=True)
    assert not answer.complete
    assert "unbounded" in answer.render()


def test_simplified_poker(cli):
    data = cli("solve", "simplified-poker", "--all", "--format", "json").json
    assert (data["value"], data["complete"], data["dimensions"]) == ("-1/18", True, [5, 1])
    assert len(data["extreme"][0]) == 12
    assert ["1/3", "0", "0", "1/2", "1/6", "0", "0", "0"] in data["extreme"][0]
    assert data["extreme"][1] == [["2/3", "0", "0", "1/3"], ["1/3", "1/3", "1/3", "0"]]
    census = cli("kernels", "simplified-poker", "--format", "json").json["kernels"]
    for player in (0, 1):
        for mixture, kernel in zip(
            *(data[k][player] for k in ("extreme", "extreme_kernels")), strict=True
        ):
            (entry,) = (each for each in census if kernel.items() <= each.items())
            assert entry["strategies"][player] == mixture


@pytest.mark.parametrize(
    ("name", "settings", "counts"),
    [
        ("morra", {}, (4, 4)),
        ("blotto", {"a": 7, "b": 7}, (20, 20)),
        ("blotto", {"a": 8, "b": 7}, (18, 20)),
        ("johnson-three", {"n": 3}, (5, None)),
        ("lee", {"n": 4}, (6, 2)),
        ("kuhn-poker", {}, (2, 1)),
    ],
)
def test_known_counts(name, settings, counts):
    answer = eg.solve(name, all=True, **settings)
    assert all(count in (None, len(own)) for count, own in zip(counts, answer.extreme, strict=True))
    assert eg.verify(answer).exit_code == 0


def test_the_reference_cases(shared):
    for name, lists in json.loads((shared / "cases/extremes.json").read_text()).items():
        expected = [{tuple(map(F, each)) for each in lists[side]} for side in ("row", "column")]
        assert sets(eg.solve(shared / "cases" / name, all=True)) == expected


@pytest.mark.parametrize("scale", [10**400, F(1, 10**40), 7**6000], ids=["huge", "tiny", "long"])
def test_extreme_sizes_stay_exact(scale):
    answer = eg.solve([[1, -1, 0], [-scale, scale, 0]], all=True)
    mixed = (F(scale) / (scale + 1), 1 / F(scale + 1))
    assert sets(answer) == [{mixed}, {(0, 0, 1), (F(1, 2), F(1, 2), 0)}]
    assert eg.verify(answer).exit_code == 0
    assert "2 extreme strategies" in answer.render()


def test_a_hilbert_matrix_with_alternating_signs():
    rows = [[F((-1) ** (i + j), i + j + 1) for j in range(7)] for i in range(7)]
    assert sets(eg.solve(rows, all=True)) == sets(eg.kernels(rows))


def test_a_unique_solution_is_called_so(cli):
    assert "The solution is unique" in cli("solve", "skin-game", "--all").out
    assert "unique" not in cli("solve", "kuhn-example", "--all").out


def cube_game(dimension):
    """Player 1 must keep each of the first rows below the last, and is otherwise free."""
    rows = [[0] + [-(i == j) for j in range(dimension)] for i in range(dimension)]
    return [*rows, [0] + [1] * dimension]


def test_the_iterator_is_lazy():
    first = list(islice(eg.extreme_strategies(cube_game(50), player=1), 300))
    assert len(set(first)) == 300
    assert all(sum(x) == 1 and set(x) <= {0, x[-1]} for x in first)


def test_a_long_list_in_each_format():
    answer = eg.solve(cube_game(8), all=True)
    corners = (tuple(F(a, sum(c) + 1) for a in (*c, 1)) for c in product((0, 1), repeat=8))
    assert sets(answer)[0] == set(corners)
    assert "X256 = " in answer.render()
    assert "player 1 extreme 256," in answer.render("csv")
    assert list(map(len, json.loads(answer.render("json"))["extreme_kernels"])) == [0, 1]


@pytest.mark.parametrize("stop", [KeyboardInterrupt(), OutOfTimeError("out of time")])
def test_a_stopped_run_keeps_what_it_found(monkeypatch, stop):
    keep = listing.Listing.keep

    def keep_some(self, rays):
        if len(self.points) > 20:
            raise stop
        keep(self, rays)

    monkeypatch.setattr(listing.Listing, "keep", keep_some)
    answer = eg.solve(cube_game(30), all=True)
    assert (answer.complete, answer.exit_code, answer.dimensions[0]) == (False, 3, 30)
    assert len(answer.extreme[0]) > 20
    assert "incomplete" in answer.render()
    assert eg.verify(answer).exit_code == 0


def test_a_run_stopped_before_the_hull_keeps_the_value(monkeypatch):
    def give_up(*_):
        raise UndecidedError("too large")

    monkeypatch.setattr(numeric, "searches", give_up)
    answer = eg.solve("kuhn-example", all=True)
    assert (answer.value, answer.extreme, answer.dimensions) == (2, ((), ()), None)
    assert "incomplete: too large" in answer.render()
    assert eg.verify(answer).exit_code == 0


def test_a_list_past_the_limit_is_incomplete(monkeypatch):
    monkeypatch.setattr(numeric, "MAX_NUMBERS", 100)
    answer = eg.solve(cube_game(12), all=True)
    assert not answer.complete
    assert "limit of 100 numbers" in answer.render()


@pytest.mark.parametrize("name", ["kuhn-example", "kuhn-poker"])
def test_a_wrong_vertex_never_leaves(monkeypatch, name):
    true = Search.vertices

    def midpoints(self, report):
        rays = [ray for batch in true(self, report) for ray in batch]
        yield [[sum(entries) for entries in zip(*rays, strict=True)]]

    monkeypatch.setattr(Search, "vertices", midpoints)
    with pytest.raises(CheckFailedError):
        eg.solve(name, all=True)


def test_a_vertex_that_a_reply_beats_never_leaves(monkeypatch):
    monkeypatch.setattr(Search, "_separate", lambda self, ray: None)
    capped = Polytope("ab", ({0: 2, 1: 2},), (2,))
    with pytest.raises(CheckFailedError, match="no vertex"):
        eg.solve(ConstrainedGame(({1: 1}, {1: -1}), (capped, capped)), all=True)


def test_latex_compiles(cli, pdflatex):
    assert "Overfull" not in pdflatex(cli("solve", "morra", "--all", "--format", "latex").out)
