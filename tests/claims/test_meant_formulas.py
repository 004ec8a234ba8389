"""Sets, states and powers mean what the user wrote, or are refused."""

import pytest

import exactgame as eg


def verdict(game, /, **claim):
    return eg.verify({"game": game, "claim": [claim]}, timeout=60).verdict


def matrix(rows, columns, payoff, **keys):
    return {"kind": "matrix", "rows": rows, "columns": columns, "payoff": payoff, **keys}


def states(*rules, **keys):
    tables = [dict(zip(("name", "payoffs", "when"), rule, strict=False)) for rule in rules]
    return {"kind": "stochastic", "state": tables, **keys}


@pytest.mark.parametrize(
    ("label", "amount", "expected"),
    [
        ("({1, 2}, {1})", 2, "refuted"),
        ("((1, 2), {1})", 2, "refuted"),
        ("((2, 1), {1})", 1, "proved"),
    ],
)
def test_a_label_names_one_member_of_a_set_that_is_not_listed(label, amount, expected):
    game = matrix(
        "e in edges(D), T in subsets(1..14, 1)",
        "S in subsets(1..30, 15)",
        "1 + sum(k == max(T) for k in S)",
        digraphs={"D": [[1, 2], [2, 1]]},
    )
    assert verdict(game, player=1, strategy={label: 1}, guarantees=amount) == expected


def test_a_rule_that_play_does_not_reach_leaves_the_domain_whole():
    rules = ("V(0)", "a"), ("V(t)", "V(t - 1)", "t <= 5"), ("V(t)", "a*V(t - 1)")
    game = states(*rules, start="V(n)", where="1 <= n <= 3 and a > 0")
    assert verdict(game, value_at_most=1) == "refuted"
    assert verdict(game, value="a") == "proved"


@pytest.mark.slow
def test_the_first_state_narrows_the_domain_only_at_the_sizes_that_use_its_rule():
    game = states(("V(0)", "p"), ("V(t)", "p*V(t - 1)"), start="V(n)", where="n >= 0")
    assert verdict(game, value_at_most=1) == "refuted"
    assert verdict(game, value="p^(n + 1)", where="n >= 1") == "proved"


def test_a_proof_says_which_parameters_are_whole():
    game = matrix("i in 1..2", "j in 1..2", "m*m - m + a*a", integers=["m"])
    report = eg.verify({"game": game, "claim": [{"value_at_least": 0}]})
    assert "for all whole m and all real a." in report.claims[0].reason


def test_one_part_is_never_negative():
    assert (
        verdict(matrix("x in compositions(A, 1)", "j in 1..2", "x[1]"), value_at_least=0)
        == "proved"
    )


LINE = {"G": [[1, 2], [2, 3]]}


@pytest.mark.parametrize(
    ("game", "message"),
    [
        (matrix("e in edges(G)", "j in 1..1", "1", graphs={"G": [[1, 2], [2, 1]]}), "given twice"),
        (matrix("v in nodes(G)", "P in paths(G, 1, 3)", "1*(v in P)", graphs=LINE), "another sort"),
        (matrix("e in edges(G)", "w in walks(G, 2)", "1*(e in w)", graphs=LINE), "another sort"),
        (
            matrix("x in permutations(c)", "j in 1..1", "sum(x)", data={"c": [5, 5, 1]}),
            "item twice",
        ),
        (
            matrix("e in edges(G)", "j in 1..1", "c[e]", graphs={"G": [[1, 2]]})
            | {"data": {"c": {"(1, 2)": 3, "(2, 1)": 4}}},
            "both ways round",
        ),
        (states(("G", 1, "0 < p < 1"), ("G", 0)), "is about whole numbers"),
        (states(("G", "1 + total/2"), ("total", "4 + G/2")), "cannot name a state"),
        ({"kind": "square", "payoff": "(x - 2)^(x*y)"}, "has no value"),
        (
            {
                "kind": "constrained",
                "row_variables": ["x", "v"],
                "row_constraints": ["v <= 1", "x <= v for v in 2..3"],
                "column_variables": ["y"],
                "column_constraints": ["y == 1"],
                "payoff": "x*y",
            },
            "both a variable and an index",
        ),
    ],
)
def test_what_can_hardly_be_meant_is_refused(game, message):
    with pytest.raises(eg.InputError, match=message):
        eg.solve(game)


@pytest.mark.parametrize(
    ("game", "message"),
    [
        (matrix("i in 1..k", "j in 1..1", "sum(w for k in 1..3)", let={"w": "i*k"}), "the k in w"),
        ({"kind": "square", "payoff": "x - y", "let": {"y": "1/2"}}, "hides its 'let'"),
        (states(("V(t)", 0, "t == T"), ("V(t)", "1 + V(t + 1)"), start="V(0)"), "taken as whole"),
    ],
)
def test_a_name_that_may_be_misunderstood_gets_a_note(game, message, caplog):
    eg.load(game)
    assert message in caplog.text


def test_a_text_is_no_row_of_a_state():
    with pytest.raises(eg.InputError, match="rows of equal length"):
        eg.from_states(0, lambda _: ["10", "25"])


def test_states_that_print_alike_stay_apart():
    stages = {"1 #2": (1, {1: 1}), 1: (10, {"1": 1}), "1": 100}
    assert eg.solve(eg.from_states("1 #2", stages.get)).value == 111


@pytest.mark.parametrize("base", ["x", "1 + exp(x)", "log(3 + x)"])
def test_a_real_power_of_a_base_that_is_never_negative(base):
    game = {"kind": "square", "payoff": f"({base})^y"}
    assert verdict(game, player=2, strategy="0", guarantees=1) == "proved"


@pytest.mark.parametrize(
    ("claim", "expected"),
    [
        ({"where": "bet > 0", "value": "-1/18"}, "refuted"),
        ({"where": "bet >= 2", "value": 0}, "proved"),
        ({"where": "bet == 1", "value": "-1/18"}, "proved"),
        ({"where": "b >= 2*ante", "set": {"bet": "b"}, "value": 0}, "proved"),
        ({"where": "cards >= 3", "value": "-1/18"}, "undecided"),
    ],
)
def test_a_condition_on_a_default_frees_it(claim, expected):
    assert verdict({"name": "kuhn-poker"}, **claim) == expected


def test_a_condition_leaves_what_the_game_has_set():
    assert (
        verdict({"name": "kuhn-poker", "set": {"bet": 1}}, where="bet > 0", value="-1/18")
        == "proved"
    )


def test_a_condition_that_changes_nothing_in_solve_gets_a_note(caplog):
    eg.load("kuhn-poker", where="bet > 0")
    assert "bet keeps its default" in caplog.text


@pytest.mark.parametrize(
    "claim",
    [
        {"let": {"bet": 2}, "value": "-1/18"},
        {"player": 1, "strategy": {"J": "bet"}, "holds": "1 > 0"},
    ],
)
def test_a_key_that_would_go_unheeded_leaves_the_claim_undecided(claim):
    assert verdict({"name": "kuhn-poker"}, **claim) == "undecided"


def test_a_size_is_not_rounded_down_in_silence(caplog):
    game = matrix("i in 1..n", "j in 1..n", "1 if i == j else 0")
    other = {"set": {"n": "(n + 1)/2"}}
    assert verdict(game, where="n == 2", value_at_most=other) == "refuted"
    assert verdict(game, where="n % 2 == 1", value_at_most=other) == "proved"
    assert verdict(game, set={"n": "m/2"}, value="2/m") == "refuted"
    assert "may not be whole" in caplog.text


def test_a_condition_is_not_said_to_hold_where_there_is_no_game():
    claims = {"game": matrix("i in 1..1", "j in 1..1", "sqrt(a)"), "claim": [{"holds": "a >= 0"}]}
    assert "wherever the game is defined" in eg.verify(claims).claims[0].reason


def test_an_amount_that_is_only_approached_is_not_said_to_be_secured():
    game = matrix("i in 1..inf", "j in 1..inf", "1 if i == j else 0")
    report = eg.verify({"game": game, "claim": [{"player": 2, "optimal": "1/2^j"}]})
    assert "player 2 can come as near as one likes to 0" in report.claims[0].reason
