import json
import re
from fractions import Fraction

import pytest

import exactgame as eg
from exactgame.exact.parser import parse_term
from exactgame.exact.terms import evaluate
from exactgame.kinds.registry import kind_of
from tests.random_trees import Node, efg, game_of, random_tree

KUHN = '[game]\nname = "kuhn-poker"\n[[claim]]\nplayer = 1\n'
OPTIMAL = (
    'optimal = {J = {bet = "1/3", pass = "2/3"}, "J pass bet" = "pass", Q = [1, 0], '
    '"#4" = {pass = "1/3", "#2" = "2/3"}, K = {bet = 1}}'
)
DRIVER = efg(Node(0, 0, 1, (Node(0), Node(0, 0, 1, (Node(4), Node(1))))))


def verdict(cli, write, text, name="claims.toml"):
    run = cli("verify", write(name, text), "--format", "json")
    return run.code, run.err or " ".join(claim["reason"] for claim in run.json["claims"])


def test_the_answer_lists_every_set_in_order_of_first_visit(cli):
    answer = cli("solve", "kuhn-poker", "--format", "json").json
    second = answer["strategies"][1]
    assert [entry["infoset"] for entry in second] == [1, 2, 3, 4, 5, 6]
    assert second[1] == {
        "infoset": 2,
        "label": "Q bet",
        "actions": ["pass", "bet"],
        "probabilities": ["2/3", "1/3"],
    }


def test_sets_that_play_never_reaches_get_the_sensible_action():
    for strategy in eg.extreme_strategies(eg.load("kuhn-poker"), 1):
        assert strategy["K pass bet"] == {"pass": 0, "bet": 1}


@pytest.mark.parametrize(
    ("old", "new", "code", "reason"),
    [
        ("", "", 0, "secures the value"),
        ("K = {bet = 1}", 'K = "pass", "K pass bet" = "bet"', 1, "Q bet: bet.*exploited by 1/6"),
        ("[1, 0]", "[1]", 1, "has length 1"),
        ("K = {bet = 1}", 'K = {bet = "1/2"}', 1, "at 'K' add up to 1/2"),
        (", K = {bet = 1}", "", 1, "no choice at 'K'"),
        ("K = {bet", "K = {bets", 2, "did you mean 'bet'"),
        ("K = {", '"K pass" = {', 2, "no information set named 'K pass'"),
        ("K = {", "1 = {", 2, "'J' is given twice"),
    ],
)
def test_claimed_behaviour_strategies(cli, write, old, new, code, reason):
    found = verdict(cli, write, KUHN + OPTIMAL.replace(old, new))
    assert found[0] == code
    assert re.search(reason, found[1])


def test_behaviour_strategies_secure_less_without_recall(cli, write):
    claim = KUHN.replace("kuhn-poker", "kuhn-imperfect-recall")
    behaviour = '{first = ["1/3", "2/3"], third = ["1/2", "1/2"]}'
    assert verdict(cli, write, f"{claim}strategy = {behaviour}\nguarantees = 1")[0] == 0
    assert verdict(cli, write, f"{claim}optimal = {behaviour}")[0] == 1
    plans = ", ".join(f"{{weight = 0.5, plan = {{first = {k}, third = {3 - k}}}}}" for k in (1, 2))
    assert verdict(cli, write, f"{claim}optimal = [{plans}]")[0] == 0


@pytest.mark.parametrize("assertion", ["optimal = ", 'guarantees = "4/3"\nstrategy = '])
def test_an_absent_minded_players_behaviour_is_left_undecided(cli, write, assertion):
    run = cli("solve", write("driver.efg", DRIVER))
    assert "Value: 1\n" in run.out
    assert "Player 1 is absent-minded" in run.out
    claim = (
        f'[game]\nfile = "driver.efg"\n[[claim]]\nplayer = 1\n{assertion}{{s1 = ["1/3", "2/3"]}}'
    )
    code, reason = verdict(cli, write, claim)
    assert (code, "absent-minded" in reason) == (3, True)


@pytest.mark.parametrize("recall", [True, False])
def test_answers_are_their_own_certificates(cli, write, recall):
    for seed in range(12):
        path = write("game.efg", efg(random_tree(seed, recall, depth=3)))
        answer = cli("solve", path, "--all", "--format", "json").json
        assert verdict(cli, write, json.dumps(answer), "answer.json")[0] == 0
        answer["value"] = str(Fraction(answer["value"]) + Fraction(1, 10**9))
        assert verdict(cli, write, json.dumps(answer), "answer.json")[0] == 1


@pytest.mark.parametrize(
    ("key", "value", "code"),
    [
        ("probabilities", ["1/2", "1/2"], 1),
        ("probabilities", ["2/3", "1/3", "0"], 1),
        ("actions", ["bet", "pass"], 1),
        ("actions", ["pass", "pass"], 2),
        ("label", "K bet", 2),
        ("infoset", 1, 2),
        ("infoset", 7, 2),
    ],
)
def test_an_altered_answer_is_not_proved(cli, write, key, value, code):
    answer = cli("solve", "kuhn-poker", "--format", "json").json
    answer["strategies"][1][1][key] = value
    assert verdict(cli, write, json.dumps(answer), "answer.json")[0] == code


def test_kuhns_one_parameter_family(cli):
    words = " ".join(cli("solve", "kuhn-poker", "--all").out.split())
    assert "α is the weight of J: bet, from 0 to 1/3" in words
    assert "K pass 0 to 1 1 - 3*α bet 0 to 1 3*α" in words
    assert "bet 1/3 to 2/3 α + 1/3" in words


def test_ranges_and_relations_describe_the_extreme_plans():
    unreached = 0
    for seed in range(40):
        game = game_of(random_tree(seed, depth=3))
        strategies = list(eg.extreme_strategies(game, 1))
        vertices = [game.vector_of(0, strategy) for strategy in strategies]
        labels = game.constrained().polytopes[0].labels
        entries = kind_of(game).extreme_details(game, 0, vertices).data["ranges"]
        formulas = {
            labels.index(f"{entry['label']}: {action}"): parse_term(text)
            for entry in entries
            for action, text in zip(entry["actions"], entry["weights"], strict=True)
        }
        free = {term.name: k for k, term in formulas.items() if getattr(term, "name", "")}
        for vertex in vertices:
            point = {name: vertex[k] for name, k in free.items()}
            assert all(evaluate(term, point) == vertex[k] for k, term in formulas.items())
        for entry in entries:
            name, actions = entry["label"], entry["actions"]
            places = [labels.index(f"{name}: {action}") for action in actions]
            pairs = zip(strategies, vertices, strict=True)
            rows = [s[name] for s, vertex in pairs if any(vertex[k] for k in places)]
            ends = [
                [str(end(row[a] for row in rows)) for end in (min, max)] for a in actions if rows
            ]
            assert entry["ranges"] == (ends or ["unreached"] * len(actions))
            unreached += not rows
    assert unreached


def test_show_prints_romanovskiis_constraints_and_matrix(cli):
    words = " ".join(cli("show", "romanovskii").out.split())
    for line in (
        "p(U2: a) + p(U2: b) = p(U1: L)",
        "p(U3: d) + p(U3: e) = p(U4: f) + p(U4: g)",
        "p(U1: L) + p(U3: d) + p(U3: e) = 1",
        "q(V2: α) + q(V2: β) = q(V3: γ) + q(V3: δ)",
        "q(V2: α) + q(V2: β) + q(V1: ε) + q(V1: ζ) + q(V1: η) = 1",
        "p(U3: e) h13 0 0 0 0 h10 h11",
    ):
        assert line in words


def test_conversions(cli):
    for form, rows in (("normal-form", 64), ("reduced-form", 27)):
        assert cli("convert", "kuhn-poker", "--as", form, "-o", "poker.nfg").code == 0
        assert eg.load("poker.nfg").shape == (rows, 64)
    for path in ("poker.efg", "poker.toml"):
        assert cli("convert", "kuhn-poker", "-o", path).code == 0
        assert eg.solve(path).value == Fraction(-1, 18)
    run = cli("convert", "leduc", "--as", "reduced-form", "-o", "leduc.csv")
    assert (run.code, "104,653,580,078,125 ×" in run.err) == (2, True)


def test_backward_induction(cli, write):
    threat = Node(0, 1, 1, (Node(9), Node(-5)))
    toss = Node(1, "chance", 0, (Node(0), Node(3)), (Fraction(2, 3), Fraction(1, 3)))
    path = write("game.efg", efg(Node(0, 0, 1, (threat, toss))))
    words = " ".join(cli("explain", path, "--method", "backward").out.split())
    assert "after a0 player 2 a0: 9, a1: -5 a1 -5 root player 1 a0: -5, a1: 2 a1 2" in words
    assert "Value: 2 " in words
    for game, cause in (("kuhn-poker", "'J' has 2 nodes"), ("morra", "needs a tree")):
        run = cli("explain", game, "--method", "backward")
        assert (run.code, cause in run.err) == (2, True)


def test_latex_compiles(cli, pdflatex):
    pdflatex(cli("solve", "kuhn-poker", "--all", "--format", "latex").out)
    pdflatex(cli("show", "romanovskii", "--format", "latex").out)
