import random
from fractions import Fraction
from itertools import combinations, product

import pytest
import z3

import exactgame as eg

SKIN, POKER, EXAMPLE = '"skin-game"', '"simplified-poker"', '"kuhn-example"'
TREE, FORGETFUL = '"kuhn-poker"', '"kuhn-imperfect-recall"'
WEAK, DIAGONAL = '"kuhn-weak-dominance"', '"kuhn-exercise-8"'
PENNIES_TREE = '"matching-pennies-tree"'
FREE = '{kind = "matrix", payoffs = [["a", 2], [0, 1]]}'
DRIVER = """{kind = "tree", nodes.a = {player = 1, infoset = "X", actions = {exit = 0, on = "b"}}, \
nodes.b = {player = 1, infoset = "X", actions = {exit = 4, on = 1}}}"""
SLOPE = 'for_all = ["x"]; where = "%s"; derivative = {of = "%s", by = "x", equals = "%s"}'
PAIR = 'strategies = [{"#1" = {heads = "%s", tails = "%s"}}, {coin = {heads = 1}}]'


@pytest.fixture
def judge(write):
    def verdict(game, *lines):
        lines = [line.replace("; ", "\n") for line in lines]
        text = "\n".join(["[[claim]]", f"game = {game}" if game else "", *lines])
        return eg.verify(write("claims.toml", text)).claims[0]

    return verdict


def matrix_table(rows):
    return f'{{kind = "matrix", payoffs = {rows}}}'


TRUE = [
    (SKIN, "payoffs = [[1, -1, -2], [-1, 1, 1], [2, -1, 0]]"),
    (DIAGONAL, 'payoffs = [["a*b/b", 0, 0], [0, "b", 0], [0, 0, "abs(c)"]]'),
    ('"lee"', "set = {n = 1}; payoffs = [[-1, 3], [-2, -1]]"),
    ('{kind = "matrix", payoffs = [["1/a"]]}', 'payoffs = [["a/a^2"]]'),
    (SKIN, 'submatrix = {rows = [3, "ace of clubs"], columns = [1], payoffs = [[2], [-1]]}'),
    (SKIN, 'player = 2; earns = {strategy = "two of clubs", payoffs = [-2, 1, 0]}'),
    (SKIN, 'expectation = {strategies = [[0, "1/2", "1/2"], [1, 0, 0]], payoff = "1/2"}'),
    (PENNIES_TREE, 'expectation = {%s, payoff = "-1/3"}' % (PAIR % ("1/3", "2/3"))),
    (FREE, 'where = "0 <= a <= 2"; saddle_point = [1, 1]'),
    (FREE, 'where = "0 < a < 2"; saddle_points = [[1, 1]]'),
    (SKIN, "player = 1; dominates = {better = 3, worse = 1}"),
    (SKIN, "player = 2; dominates = {better = 2, worse = 3, against = [3], strictly = true}"),
    (EXAMPLE, 'player = 2; dominates = {better = ["1/2", "1/2", 0], worse = 3, strictly = true}'),
    (WEAK, "reduces_to = {rows = [1], columns = [1]}"),
    (matrix_table([[1], [1], [1]]), "reduces_to = {rows = [2]}"),
    (WEAK, "player = 1; unique = true"),
    (WEAK, "unique = false"),
    (TREE, "player = 1; unique = false"),
    (WEAK, "player = 1; not_optimal = [0, 1]"),
    (EXAMPLE, "kernel = {rows = [3], columns = [1], mixed = [true, true], optimal = false}"),
    (EXAMPLE, "kernel = {rows = [1, 3], columns = [1, 3], mixed = [false, true]}"),
    (EXAMPLE, "kernel = {rows = [3, 1], columns = [1, 2], value = 2, optimal = true}"),
    (matrix_table([[1, 2], [3, 5]]), "kernel = {cofactors = [[5, -3], [-2, 1]]}"),
    (POKER, "count = {order = 2, submatrices = 168, singular = 26, kernels = 2}"),
    (POKER, "player = 1; count = {extreme = 12, pure_strategies = 8}"),
    (TREE, "player = 2; count = {information_sets = 6, reduced_strategies = 64, extreme = 1}"),
    ('"kuhn-exercise-6"', "rank = 2; nullity = 1"),
    (FORGETFUL, "player = 2; perfect_recall = true"),
    (SKIN, 'player = 1; in_hull = [0, 0, "-1/2"]'),
    (SKIN, "player = 1; in_cone = [0, 0, -7]"),
    ("", 'for_all = ["x"]; where = "x > 0"; holds = "x + 1/x >= 2"'),
    ('"matching"', 'holds = "n == 1 or n >= 2"'),
    ("", 'for_all = ["x"]; equal = ["abs(x)", "max(x, -x)"]'),
    ("", SLOPE % ("x > 0", "x^3/(1 + x^2)", "x^2*(x^2 + 3)/(1 + x^2)^2")),
    ("", SLOPE % ("x > 0", "sqrt(x)", "sqrt(x)/(2*x)")),
]

FALSE = [
    (SKIN, "payoffs = [[1, -1, -2], [-1, 1, 1], [2, -1, 1]]", "is 0, not 1"),
    (SKIN, "payoffs = [[1, -1, -2], [-1, 1, 1]]", "number of rows is 3, not 2"),
    (SKIN, "payoffs = [[1, -1], [-1, 1], [2, -1]]", "number of columns is 3, not 2"),
    (FREE, 'payoffs = [["abs(a)", 2], [0, 1]]', "At a = -1"),
    (FREE, 'payoffs = [["a^2/a", 2], [0, 1]]', "At a = 0 these are 0 and undefined"),
    (SKIN, "submatrix = {rows = [3, 2], columns = [1], payoffs = [[-1], [2]]}", "is 2, not -1"),
    (SKIN, "player = 1; earns = {strategy = 1, payoffs = [1, -1]}", "columns is 3, not 2"),
    (SKIN, "player = 1; earns = {strategy = [2, 0, 0], payoffs = [2, -2, -4]}", "is 2, not 1"),
    (SKIN, "player = 1; earns = {strategy = [2, -1, 0], payoffs = [3, -3, -5]}", "negative"),
    (SKIN, "player = 1; earns = {strategy = [1, 0], payoffs = [1, -1, -2]}", "is 2, not 3"),
    (SKIN, "expectation = {strategies = [[0, 0, 1], [1, 0, 0]], payoff = -2}", "is 2, not -2"),
    (SKIN, "expectation = {strategies = [[0, 0, 1], [1, 0]], payoff = 2}", "length is 2"),
    (PENNIES_TREE, "expectation = {%s, payoff = 0}" % (PAIR % (1, 1)), "add up"),
    (PENNIES_TREE, "expectation = {%s, payoff = 3}" % (PAIR % (2, -1)), "negative"),
    (FREE, 'where = "a >= 0"; saddle_point = [1, 1]', "that row pays less"),
    (FREE, 'where = "a <= 2"; saddle_point = [1, 1]', "that column pays more"),
    (FREE, 'where = "0 < a <= 2"; saddle_points = [[1, 1]]', "fails at a = 2"),
    (SKIN, "player = 1; dominates = {better = 3, worse = 1, strictly = true}", "column 2"),
    (SKIN, "player = 2; dominates = {better = 2, worse = 3}", "row 1"),
    (WEAK, "player = 2; dominates = {better = 1, worse = 2, strictly = true}", "row 1"),
    (SKIN, "player = 1; dominates = {better = [0, 0, 2], worse = 3, against = [1]}", "not 1"),
    (SKIN, "reduces_to = {rows = [2, 3], columns = [1]}", "dominates column ace of clubs"),
    (SKIN, "reduces_to = {columns = [1, 2]}", "dominates column two of clubs"),
    (SKIN, "player = 1; dominates = {better = 3, worse = [0, 0, 0], against = [1]}", "not 1"),
    (WEAK, "unique = true", "Player 2's optimal strategies form a set of dimension 1"),
    (SKIN, "unique = false", "only one"),
    (WEAK, "player = 1; not_optimal = [1, 0]", "secures the value"),
    (EXAMPLE, "kernel = {rows = [3], columns = [1], optimal = true}", "does not solve"),
    (EXAMPLE, "kernel = {value = 1}", "v = 0"),
    (EXAMPLE, "kernel = {mixed = [false, true]}", "Y = (1, 1/2, -1/2)"),
    (EXAMPLE, "kernel = {strategies = [[1, 1, -1], [1, 1, -1]]}", "Y = (1, 1/2, -1/2)"),
    (EXAMPLE, "kernel = {cofactors = [[20, 20, -20], [10, 10, -10], [-10, -10, 10]]}", "(20, 10"),
    (matrix_table([[1, 1], [1, 1]]), "kernel = {value = 1}", "add up to zero"),
    (POKER, "count = {submatrices = 486}", "The difference, 8, is"),
    (POKER, "count = {rows = 8, columns = 8}", "columns is 4, not 8"),
    (POKER, "player = 2; count = {extreme = 3}", "is 2, not 3"),
    (TREE, "player = 1; count = {pure_strategies = 27}", "is 64, not 27"),
    (
        '"lee"',
        'set = {n = 2}; expectation = {strategies = [{"+" = 1}, {"++" = 1}], payoff = 0}',
        "length 1",
    ),
    (POKER, "rank = 3", "rank of A - v is 2, not 3"),
    (POKER, "nullity = 6", "is 2, not 6"),
    (FORGETFUL, "perfect_recall = true", "player 1 cannot tell"),
    (TREE, "perfect_recall = false", "one sequence"),
    (WEAK, "player = 2; in_hull = [0, 2]", "nearest point of their hull is (0, 1)"),
    (WEAK, "player = 2; in_cone = [1, 2]", "X = (-1, 0)"),
    (WEAK, "player = 2; in_cone = [0]", "length 1"),
    ("", 'for_all = ["x"]; where = "x > 0"; holds = "x + 1/x > 2"', "x = 1"),
    ("", 'for_all = ["x"]; holds = "x/x == 1"', "x = 0"),
    ("", 'holds = "1 > 2"', "false"),
    ("", 'for_all = ["x"]; equal = ["sqrt(x)^2", "x"]', "undefined"),
    ("", 'for_all = ["x"]; derivative = {of = "x^3", by = "x", equals = "3*x"}', "is 3*x**2"),
    ("", 'for_all = ["x", "a"]; derivative = {of = "x + 1/a", by = "x", equals = 1}', "no value"),
]

UNDECIDED = [
    (DIAGONAL, "unique = true", "extreme"),
    (DIAGONAL, "rank = 2", "set a"),
    ('"matching"', "saddle_points = []", "set n"),
    ("", 'for_all = ["x"]; derivative = {of = "abs(x)", by = "x", equals = "sign(x)"}', "pieces"),
    (
        "",
        'for_all = ["x"]; derivative = {of = "sqrt(x^4)", by = "x", equals = "2*x"}',
        "chain rule",
    ),
    (
        DRIVER,
        "expectation = {strategies = [{X = {exit = 0.5, on = 0.5}}, {}], payoff = 0.5}",
        "absent",
    ),
]

MALFORMED = [
    (SKIN, "saddle_point = [4, 1]", "numbered from 1 to 3"),
    (SKIN, "saddle_point = [0, 1]", "numbered from 1 to 3"),
    (SKIN, 'saddle_point = ["ace of club", 1]', "did you mean 'ace of clubs'"),
    (SKIN, "payoffs = [[1], [1, 2]]", "needs 1"),
    (SKIN, "payoffs = []", "at least one row"),
    (SKIN, "support = [1]", "'player' is missing"),
    (SKIN, "player = 1; support = [1, 1]", "listed twice"),
    (SKIN, "player = 1; dominates = {better = 1, worse = 2, against = []}", "empty"),
    (SKIN, "kernel = {rows = [1], value = 1}", "square"),
    (SKIN, "kernel = {rows = [1], columns = [1]}", "claims nothing"),
    (SKIN, "count = {order = 2}", "counts nothing"),
    (SKIN, "count = {order = 2, rows = 3}", "goes only with"),
    (SKIN, "count = {order = 0, submatrices = 1}", "at least 1"),
    (SKIN, "count = 3", "expected a table"),
    (SKIN, "dominates = 3; player = 1", "expected a table"),
    ("", 'for_all = ["x"]; where = "x^2 < 0"; holds = "x > 1"', "satisf"),
    ("", 'for_all = ["x"]; derivative = {of = "x", by = "2*x", equals = 1}', "expected a name"),
]


@pytest.mark.parametrize(("game", "claim"), TRUE)
def test_true_claims_are_proved(judge, game, claim):
    verdict = judge(game, claim)
    assert verdict.verdict == "proved", verdict.reason


@pytest.mark.parametrize(("game", "claim", "witness"), FALSE)
def test_false_claims_are_refuted_with_a_witness(judge, game, claim, witness):
    verdict = judge(game, claim)
    assert verdict.verdict == "refuted" and witness in verdict.reason, verdict.reason


@pytest.mark.parametrize(("game", "claim", "reason"), UNDECIDED)
def test_what_is_out_of_reach_is_undecided(judge, game, claim, reason):
    verdict = judge(game, claim)
    assert verdict.verdict == "undecided" and reason in verdict.reason, verdict.reason


@pytest.mark.parametrize(("game", "claim", "cause"), MALFORMED)
def test_malformed_claims_are_refused(judge, game, claim, cause):
    with pytest.raises(eg.ExactGameError, match=r"claims\.toml, claim") as caught:
        judge(game, claim)
    assert cause in str(caught.value)


def degenerate(seed):
    rng = random.Random(seed)
    width = rng.randint(1, 4)
    return [[rng.randint(-1, 1) for _ in range(width)] for _ in range(rng.randint(1, 4))]


def own_lines(rows, player):
    return rows if player == 1 else [[-a for a in column] for column in zip(*rows, strict=True)]


def mixtures(lines, floors, name="x", strictly=False):
    """A z3 solver for the mixtures of the lines that earn these amounts, and their weights."""
    weights, solver = z3.RealVector(name, len(lines)), z3.Solver()
    solver.add(z3.Sum(*weights, 0) == 1, *(weight >= 0 for weight in weights))
    for k, floor in enumerate(floors):
        earned = z3.Sum(*(w * line[k] for w, line in zip(weights, lines, strict=True)), 0)
        amount = z3.Q(Fraction(floor).numerator, Fraction(floor).denominator)
        solver.add(earned > amount if strictly else earned >= amount)
    return solver, weights


def assert_only_this_list(judge, game, template, true, size, seed):
    """The true list is proved, and refuted once one member is added or dropped."""
    altered = sorted(set(true) ^ {seed % size + 1})
    assert judge(game, template % true).verdict == "proved"
    assert judge(game, template % altered).verdict == "refuted"


@pytest.mark.parametrize("seed", range(24))
def test_dominated_agrees_with_z3(judge, seed):
    rows, player, strictly = degenerate(seed), seed % 2 + 1, seed % 3 == 0
    lines = own_lines(rows, player)
    for mixed in (True, False):
        true = []
        for k, line in enumerate(lines):
            others = lines[:k] + lines[k + 1 :]
            groups = [others] if mixed and others else [[other] for other in others]
            if any(mixtures(g, line, strictly=strictly)[0].check() == z3.sat for g in groups):
                true.append(k + 1)
        flags = f"mixtures = {mixed}, strictly = {strictly}".lower()
        template = f"player = {player}; dominated = {{choices = %s, {flags}}}"
        assert_only_this_list(judge, matrix_table(rows), template, true, len(lines), seed)


@pytest.mark.parametrize("seed", range(24))
def test_support_and_uniqueness_agree_with_z3(judge, seed):
    rows, player = degenerate(seed), seed % 2 + 1
    lines, value = own_lines(rows, player), eg.solve(rows).value
    floors = [value if player == 1 else -value] * len(lines[0])
    (solver, x), (twin, y) = mixtures(lines, floors), mixtures(lines, floors, "y")
    used = [k for k, weight in enumerate(x, 1) if solver.check(weight > 0) == z3.sat]
    different = z3.Or(*(a != b for a, b in zip(x, y, strict=True)))
    unique = solver.check(*twin.assertions(), different) == z3.unsat
    game = matrix_table(rows)
    assert_only_this_list(judge, game, f"player = {player}; support = %s", used, len(x), seed)
    verdict = judge(game, f"player = {player}; unique = true").verdict
    assert verdict == ("proved" if unique else "refuted")


@pytest.mark.parametrize("seed", range(24))
def test_saddle_points_agree_with_the_definition(judge, seed):
    rows = degenerate(seed)
    cells = list(product(range(len(rows)), range(len(rows[0]))))
    true = {(i, j) for i, j in cells if min(rows[i]) == rows[i][j] == max(r[j] for r in rows)}
    for listed in (true, true ^ {cells[seed % len(cells)]}):
        claim = f"saddle_points = {[[i + 1, j + 1] for i, j in listed]}"
        assert (judge(matrix_table(rows), claim).verdict == "proved") == (listed == true)


def reachable(rows):
    """Every submatrix that some order of striking out dominated lines leaves."""
    views = own_lines(rows, 1), own_lines(rows, 2)
    found = [(frozenset(range(len(views[0]))), frozenset(range(len(views[1]))))]
    for left in found:
        for p in (0, 1):
            for k, other in product(left[p], repeat=2):
                if k != other and all(views[p][other][j] >= views[p][k][j] for j in left[1 - p]):
                    smaller = (left[0], left[1] - {k}) if p else (left[0] - {k}, left[1])
                    found += [smaller] * (smaller not in found)
    return found


@pytest.mark.parametrize("seed", range(12))
def test_reduces_to_agrees_with_trying_every_order(judge, seed):
    rows = [row[:3] for row in degenerate(seed)[:3]]
    ends = reachable(rows)
    sides = [
        [frozenset(c) for size in (1, 2) for c in combinations(range(count), size)]
        for count in (len(rows), len(rows[0]))
    ]
    for kept in product(*sides):
        first, second = ([k + 1 for k in side] for side in kept)
        verdict = judge(matrix_table(rows), f"reduces_to = {{rows = {first}, columns = {second}}}")
        assert (verdict.verdict == "proved") == (kept in ends)


def test_a_wrong_nearest_point_is_not_believed(judge, monkeypatch):
    for weights in ([Fraction(1), Fraction(0)], [Fraction(-1, 2), Fraction(3, 2)], [0, 2]):
        monkeypatch.setattr(
            "exactgame.claims.judging.measures.nearest_in_hull", lambda *_, w=weights: w
        )
        assert judge(WEAK, "player = 2; in_hull = [0, 2]").verdict != "proved"
        assert judge(WEAK, "player = 2; in_hull = [0, 0]").verdict == "undecided"


def test_a_hyperplane_through_the_point_separates_nothing(judge, monkeypatch):
    monkeypatch.setattr("exactgame.claims.judging.measures.nearest_in_cone", lambda *_: [1])
    assert judge(matrix_table([[1]]), "player = 1; in_cone = [0]").verdict == "undecided"


def test_a_count_needs_the_checker_to_confirm_the_list(judge, monkeypatch):
    monkeypatch.setattr("exactgame.checking.extreme.numeric.all_rays", lambda *_: None)
    assert judge(POKER, "player = 1; count = {extreme = 12}").verdict == "undecided"


@pytest.mark.parametrize(
    ("game", "claim", "cause"),
    [
        ("skin-game", {"count": {"plays": 9}}, "needs a game tree"),
        ("squared-distance", {"payoffs": [[1]]}, "has no rows and columns"),
        ("squared-distance", {"unique": True}, "needs a finite game"),
    ],
)
def test_a_claim_that_a_kind_cannot_judge_does_not_end_the_file(game, claim, cause):
    first, second = eg.verify({"claim": [claim, {"value_at_most": 9}]}, game).claims
    assert (first.verdict, cause in first.reason, second.verdict) == ("undecided", True, "proved")
