import json
from fractions import Fraction

import pytest

DIAGONAL = """
[game]
kind = "matrix"
payoffs = [["a", 0], [0, "b"]]
where = "a > 0 and b > 0"
"""
POKER = '[game]\nname = "kuhn-poker"\n'


@pytest.fixture
def judge(cli, write):
    def run(claim, game=DIAGONAL):
        done = cli(
            "verify", write("claims.toml", f"{game}\n[[claim]]\n{claim}"), "--format", "json"
        )
        (verdict,) = done.json["claims"]
        assert done.code == {"proved": 0, "refuted": 1, "undecided": 3}[verdict["verdict"]]
        return verdict

    return run


@pytest.mark.parametrize(
    "claim",
    [
        'value = "1/(1/a + 1/b)"',
        'value_at_most = "sqrt(a*b)/2"',
        'value_at_least = "min(a, b)/2"',
        'player = 1\noptimal = ["b/(a + b)", "a/(a + b)"]',
        'player = 2\noptimal = ["1/2", "1/2"]\nwhere = "a == b"',
        'player = 2\nextreme = [["b/(a + b)", "a/(a + b)"]]',
        'player = 2\nstrategy = ["1/2", "1/2"]\nguarantees = "max(a, b)/2"',
        'same_as = {game = {kind = "matrix", payoffs = [[1, 0], [0, "b/a"]]}, factor = "a"}',
    ],
)
def test_true_claims(judge, claim):
    assert judge(claim)["verdict"] == "proved"


@pytest.mark.parametrize(
    "claim",
    [
        'value = "(a + b)/4"',
        'value = "a*b*(a - 1)/((a + b)*(a - 1))"',
        'value_at_least = "sqrt(a*b)/2"',
        'value_at_most = "min(a, b)/2"',
        'player = 1\noptimal = ["a/(a + b)", "b/(a + b)"]',
        'player = 1\noptimal = ["b", "a"]',
        'player = 1\noptimal = ["b/(a + b)", "a/(a + b)", 0]',
        'player = 2\noptimal = ["1/2", "1/2"]\nwhere = "a^2 == 2 and b == 1"',
        'player = 2\nextreme = [["b/(a + b)", "a/(a + b)"], [1, 0]]',
        "player = 2\nextreme = []",
        'player = 2\nstrategy = ["1/2", "1/2"]\nguarantees = "min(a, b)/2"',
        'same_as = {game = {kind = "matrix", payoffs = [[1, 0], [0, "b"]]}, factor = "a"}',
    ],
)
def test_false_claims_are_refuted_at_a_point(judge, claim):
    verdict = judge(claim)
    assert verdict["verdict"] == "refuted"
    assert "a = " in verdict["reason"]


def witness(verdict):
    assert verdict["verdict"] == "refuted"
    return verdict["witness"]["at"]


@pytest.mark.parametrize("fixed", ["", "\nset = {b = 1}"])
def test_a_formula_that_is_wrong_almost_nowhere(judge, fixed):
    def wrong_if(condition):
        return witness(judge(f'value = "a*b/(a + b) + (1 if {condition} else 0)"{fixed}'))["a"]

    assert 0 < Fraction(wrong_if("1/3 < a < 1/3 + 10^-12")) - Fraction(1, 3) < Fraction(1, 10**12)
    assert wrong_if("a == 22/7") == "22/7"
    assert wrong_if("a^2 == 2") == "sqrt(2)"


def test_a_breakpoint_that_is_slightly_off(judge):
    claim = 'set = {{bet = "b"}}\nwhere = "b > 0"\nvalue = "{}"'
    value = "-b*min(b, 2 - b)/(6*(2 + b)) if b <= {} else 0"
    assert judge(claim.format(value.format(2)), POKER)["verdict"] == "proved"
    at = witness(judge(claim.format(value.format("2 + 10^-12")), POKER))
    assert 2 < Fraction(at["b"]) <= 2 + Fraction(1, 10**12)


FAMILY = """
for_all = ["γ"]
where = "0 <= γ <= {most}"
player = 1
[claim.optimal]
J = {{bet = "γ/3", pass = "1 - γ/3"}}
Q = {{pass = 1}}
K = {{bet = "γ", pass = "1 - γ"}}
"J pass bet" = {{pass = 1}}
"Q pass bet" = {{bet = "{call}", pass = "1 - ({call})"}}
"K pass bet" = {{bet = 1}}
"""


def test_kuhns_family(judge):
    assert judge(FAMILY.format(most=1, call="γ/3 + 1/3"), POKER)["verdict"] == "proved"
    assert Fraction(witness(judge(FAMILY.format(most=2, call="γ/3 + 1/3"), POKER))["γ"]) > 1
    assert Fraction(witness(judge(FAMILY.format(most=1, call="1/3"), POKER))["γ"]) > 0


def test_a_list_that_is_incomplete_only_on_a_boundary(judge):
    game = '[game]\nkind = "matrix"\npayoffs = [[0, "t"]]\n'
    claim = 'player = 2\nextreme = [[1, 0]]\nwhere = "t {} 0"'
    assert judge(claim.format(">"), game)["verdict"] == "proved"
    assert witness(judge(claim.format(">="), game)) == {"t": "0"}


def test_a_condition_that_nothing_satisfies_is_no_proof(cli, write):
    run = cli("verify", write("c.toml", DIAGONAL + '[[claim]]\nwhere = "a < 0"\nvalue = 7'))
    assert run.code == 2 and "satisfies" in run.err


@pytest.fixture
def recheck(cli, write):
    return lambda answer: cli("verify", write("answer.json", json.dumps(answer)))


def altered(answer, path, value):
    copy = node = json.loads(json.dumps(answer))
    for key in path[:-1]:
        node = node[key]
    if value is None:
        del node[path[-1]]
    else:
        node[path[-1]] = value
    return copy


POLE = '[game]\nkind = "matrix"\npayoffs = [["1/t", 0], [0, 1]]\n'


def test_a_stored_matrix_answer(cli, write, recheck):
    answer = cli("solve", write("g.toml", POLE), "--format", "json").json
    assert [piece["where"] for piece in answer["pieces"]] == ["t < 0", "t > 0"]
    assert recheck(answer).code == 0
    for path, value in [
        (("pieces", 1, "value"), "1/(t + 1) + 10^-40"),
        (("pieces", 1, "value"), "1/(t + 1) - 10^-40"),
        (("pieces", 1, "where"), "t >= 0"),
        (("pieces", 1, "where"), "t > 0 and t^2 != 2"),
        (("pieces", 0, "where"), "t != 0"),
        (("pieces", 1, "strategies", 0), ["1/2", "1/2"]),
        (("pieces", 1, "strategies", 1), ["t/(t + 1)", "1/(t + 1)", "0"]),
        (("pieces", 0), None),
        (("excluded",), "t <= 0"),
        (("excluded",), "False"),
        (("game", "payoffs", 1, 1), "2"),
    ]:
        assert recheck(altered(answer, path, value)).code == 1, path
    for path, value in [(("pieces", 0, "value"), "u"), (("pieces", 0), 3), (("uncovered",), None)]:
        assert recheck(altered(answer, path, value)).code == 2, path
    assert recheck(altered(altered(answer, ("pieces", 0), None), ("uncovered",), "t < 0")).code == 0


def test_a_stored_tree_answer_needs_no_solver(cli, recheck, monkeypatch):
    answer = cli(
        "solve", "kuhn-poker", "--set", "bet=b", "--where", "b > 0", "--format", "json"
    ).json
    for k, entry in enumerate(answer["pieces"][0]["strategies"][0]):
        path = ("pieces", 0, "strategies", 0, k, "probabilities")
        assert recheck(altered(answer, path, [*entry["probabilities"][:1], "2"])).code == 1
    assert recheck(altered(answer, ("pieces", 2, "value"), "10^-9")).code == 1
    assert recheck(altered(answer, ("pieces", 2, "duals"), None)).code == 0
    monkeypatch.delattr("exactgame.solvers.parametric.bases.solve_program")
    assert recheck(answer).code == 0


def test_stored_extreme_strategies_and_kernels(cli, write, recheck):
    answer = cli(
        "solve", write("g.toml", POLE.replace("1/t", "t")), "--all", "--format", "json"
    ).json
    assert recheck(answer).code == 0
    k = next(k for k, piece in enumerate(answer["pieces"]) if len(piece["extreme"][0]) == 2)
    assert recheck(altered(answer, ("pieces", k, "extreme", 0, 1), None)).code == 1
    assert recheck(altered(answer, ("pieces", k, "extreme", 0, 1), ["1/2", "1/2"])).code == 1
    census = cli("kernels", "g.toml", "--format", "json").json
    assert recheck(census).code == 0
    for path, value in [
        (("total",), 6),
        (("kernels", 0), None),
        (("kernels", 0, "where"), "t < -1"),
        (("kernels", 0, "determinant"), "5"),
        (("ranks", 0, "rank"), 0),
    ]:
        assert recheck(altered(census, path, value)).code == 1, path


def test_a_stored_answer_with_irrational_numbers(cli, write, recheck):
    answer = cli("solve", write("g.toml", POLE.replace("1/t", "sqrt(2)")), "--format", "json").json
    assert recheck(answer).code == 0
    assert recheck(altered(answer, ("value",), "0.5857864376269049")).code == 1
