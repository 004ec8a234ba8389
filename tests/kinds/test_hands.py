"""Trees with continuous hands, against published solutions and against grids of hands."""

import json
import random
from fractions import Fraction
from itertools import product

import numpy as np
import pytest
import sympy
from matplotlib.figure import Figure

import exactgame as eg
from benchmarks.hands import betting_tree, grid_value
from exactgame.checking.hands.replies import best_reply
from exactgame.drawing.floats import evaluate_floats
from exactgame.exact.parser import parse_term
from exactgame.exact.points import holds_at, value_at
from exactgame.exact.terms import all_of
from exactgame.games.hands import Stretch
from exactgame.kinds.hands.search import vertex

RELANCE = {"name": "la-relance-hands"}
FIXED = {"name": "la-relance-hands", "set": {"a": 1, "b": 2}}


def tree(nodes, **keys):
    return {"kind": "tree", "hands": ["s", "t"], "nodes": nodes, **keys}


def one_bet(call, check="sign(s - t)", fold=1):
    return {
        "start": {"player": 1, "actions": {"bet": "facing", "check": check}},
        "facing": {"player": 2, "actions": {"call": call, "fold": fold}},
    }


def both_bet(call, check="sign(s - t)"):
    return one_bet(call, "checked") | {
        "checked": {"player": 2, "actions": {"bet": "back", "check": check}},
        "back": {"player": 1, "actions": {"call": call, "fold": -1}},
    }


@pytest.fixture
def load(tmp_path):
    def loaded(game):
        (path := tmp_path / "game.json").write_text(json.dumps({"game": game}))
        return eg.load(path)

    return loaded


def judged(game, **claim):
    report = eg.verify({"game": game, "claim": [claim]})
    return json.loads(report.render("json"))["claims"][0] | {"text": report.render()}


def same(value, formula):
    only = value.args[0].expr if isinstance(value, sympy.Piecewise) else sympy.sympify(value)
    return sympy.simplify(only - sympy.sympify(formula)) == 0


def test_la_relance_has_the_thresholds_of_kuhn():
    answer = eg.solve("la-relance-hands")
    assert same(answer.value, "-a*((b - a)/(a + b))**2")
    stored = json.loads(eg.solve("la-relance-hands", a=1, b=5).render("json"))
    assert stored["strategies"] == [
        {"start": {"bet": "s > 4/9", "drop": "s <= 4/9"}},
        {"facing": {"see": "t > 2/3", "drop": "t <= 2/3"}},
    ]


def test_von_neumann_bluffs_with_the_worst_hands():
    assert same(eg.solve("von-neumann-hands").value, "B/((B + 1)*(B + 4))")
    first, second = json.loads(eg.solve("von-neumann-hands", B=2).render("json"))["strategies"]
    assert first["start"]["check"] == "1/9 < s <= 7/9"
    assert second["facing"]["call"] == "t > 5/9"


def test_both_may_bet(load):
    answer = eg.solve(load(tree(both_bet("(1 + B)*sign(s - t)"), where="B > 0")))
    assert answer.exit_code == 0
    assert same(answer.value, "-B**2/((B + 1)*(B + 2)**2)")


@pytest.mark.parametrize("bet", ["1/1000", "1000", "sqrt(2)"])
def test_unusual_bets(bet):
    value = eg.solve("von-neumann-hands", B=bet).value
    assert same(value, "B/((B + 1)*(B + 4))".replace("B", f"({bet})"))


@pytest.mark.parametrize("seed", [3, 9, 10, 15])
def test_a_betting_tree_agrees_with_a_grid_and_folds_only_worse_hands(seed, load):
    nodes = betting_tree(seed)
    answer = eg.solve(load(tree(nodes)))
    assert float(answer.value) == pytest.approx(grid_value(nodes, 30), abs=0.01)
    rows = [line.split(",")[1] for line in answer.render("csv").splitlines()[2:]]
    for name in (name for name in nodes if set(nodes[name]["actions"]) == {"fold", "call"}):
        order = [row.split()[1] for row in rows if row.startswith(f"{name}:")]
        assert order == sorted(order, reverse=True)


def test_two_rounds_with_a_public_card(load):
    nodes = {
        "start": {"player": 1, "actions": {"bet": "facing", "check": "sign(s - t)"}},
        "facing": {"player": 2, "actions": {"call": "card", "fold": 1}},
        "card": {"player": "chance", "actions": {"high": "high", "low": "low"}},
        "high": {"player": 2, "actions": {"bet": "again", "check": "2*sign(s - t)"}},
        "again": {"player": 1, "actions": {"call": "4*sign(s - t)", "fold": -2}},
        "low": {"player": 1, "actions": {"bet": "last", "check": "2*sign(t - s)"}},
        "last": {"player": 2, "actions": {"call": "3*sign(t - s)", "fold": 2}},
    }
    value = eg.solve(load(tree(nodes))).value
    assert float(value) == pytest.approx(grid_value(nodes, 40), abs=0.005)


def test_a_hidden_move_needs_mixed_play(load):
    """Von Neumann and Morgenstern's symmetric poker, with the bids 1 and 2 made at once."""
    nodes = {
        "first": {"player": 1, "actions": {"high": "h", "low": "l"}},
        "h": {"player": 2, "infoset": "bid", "actions": {"high": "2*sign(s - t)", "low": 1}},
        "l": {"player": 2, "infoset": "bid", "actions": {"high": -1, "low": "sign(s - t)"}},
    }
    stored = json.loads(eg.solve(load(tree(nodes))).render("json"))
    assert stored["value"] == "0"
    assert stored["strategies"][0]["first"]["high"] == "1/3 if s <= 1/2 else 1"


@pytest.mark.parametrize(
    "nodes",
    [
        one_bet("3*sign(s - t - 1/10)", "sign(s - t - 1/10)"),
        both_bet("4*sign(s - t - 1/7)", "sign(s - t - 1/7)"),
        one_bet("3*max(s, t)*sign(s - t)"),
        one_bet("4 if s > 9/10 else 2*sign(s - t)"),
        one_bet("3*s*sign(s - t)", "t*sign(s - t)"),
    ],
)
def test_other_payoffs_agree_with_a_grid(nodes, load):
    answer = eg.solve(load(tree(nodes)))
    assert float(answer.value) == pytest.approx(grid_value(nodes, 60), abs=0.02)
    assert eg.verify(json.loads(answer.render("json"))).verdict == "proved"


def test_a_handicap_gives_regions(load):
    game = load(tree(one_bet("3*sign(s - t - d)", "sign(s - t - d)"), where="0 <= d <= 1/4"))
    answer = eg.solve(game)
    assert answer.exit_code == 0
    for d in ("1/20", "1/5"):
        nodes = one_bet(f"3*sign(s - t - {d})", f"sign(s - t - {d})")
        value = answer.value.subs("d", sympy.Rational(d))
        assert float(value) == pytest.approx(grid_value(nodes, 61), abs=0.02)


def test_bounds_where_the_equations_are_not_solved(load, monkeypatch):
    monkeypatch.setattr(vertex, "_exact", lambda *_: None)
    stored = json.loads(eg.solve("von-neumann-hands", B=2).render("json"))
    low, high = map(Fraction, stored["bounds"])
    assert low < Fraction(1, 9) < high < low + Fraction(1, 10**6)
    assert eg.verify(stored).verdict != "refuted"


PAYOFFS = ["2*sign(s - t)", "3*(s - t)", "sign(2*s - t - 1/3)", "4*abs(s - t) - 1", "max(s, t)^2"]
PROBABILITIES = ["1 if H > {} else 0", "H*{}", "min(1, H + {})", "1/3 if H*H < {} else H"]


def best_reply_in_floats(nodes, player, chances, count=600):
    """By backward induction on a fine grid, for a tree in which every node has two actions."""
    s, t = np.meshgrid(*[(np.arange(count) + 0.5) / count] * 2, indexing="ij")
    hands = {"s": s, "t": t + 1e-9}

    def worth(name, reach):
        if name not in nodes:
            return (reach * evaluate_floats(parse_term(str(name)), hands)).mean(axis=player - 1)
        first, second = nodes[name]["actions"].values()
        if nodes[name]["player"] != player:
            pick = np.minimum if player == 1 else np.maximum
            return pick(worth(first, reach), worth(second, reach))
        chance = evaluate_floats(parse_term(chances[name]), hands)
        return worth(first, reach * chance) + worth(second, reach * (1 - chance))

    return worth("start", 1).mean()


@pytest.mark.parametrize("seed", range(8))
def test_what_any_strategy_secures_agrees_with_a_grid(seed):
    rng = random.Random(seed)
    nodes, player = both_bet(*rng.sample(PAYOFFS, 2)), 1 + seed % 2
    chances = {
        name: rng.choice(PROBABILITIES)
        .format(f"{rng.randint(1, 6)}/7")
        .replace("H", "st"[seed % 2])
        for name in nodes
        if nodes[name]["player"] == player
    }
    strategy = {name: [chance, f"1 - ({chance})"] for name, chance in chances.items()}
    near, margin = best_reply_in_floats(nodes, player, chances), 0.01 * (3 - 2 * player)
    for amount, verdict in ((near - margin, "proved"), (near + margin, "refuted")):
        found = judged(tree(nodes), player=player, strategy=strategy, guarantees=f"{amount:.4f}")
        assert found["verdict"] == verdict


def test_a_refutation_names_the_hands_that_gain():
    found = judged(
        RELANCE, set={"a": 1, "b": 2}, player=1, optimal={"start": ["s > 1/3", "s <= 1/3"]}
    )
    assert found["witness"]["payoff"] == "-1/6"
    assert found["witness"]["gains"] == [
        {"from": "1/3", "to": "1/2", "play": {"facing": "drop"}, "gain": "1/18"}
    ]


def test_the_gains_add_up_to_the_loss():
    found = judged(FIXED, player=2, optimal={"facing": {"see": "t < 2/3", "drop": "t > 2/3"}})
    listed = sum(Fraction(each["gain"]) for each in found["witness"]["gains"])
    rest = Fraction(found["witness"]["payoff"]) + Fraction(1, 9) - listed
    assert f"itself gains {rest} " in " ".join(found["text"].split())


@pytest.mark.parametrize(
    "threshold",
    [
        "c + 10^-30",
        "c if b != 7*a else 0",
        "c if abs(b - 5) > 10^-20 else c^2",
        "c*(b - 3)/(b - 3)",
        "c + sqrt(b - 2) - sqrt(b - 2)",
    ],
)
def test_a_threshold_that_is_wrong_anywhere_is_refuted(threshold):
    let = {"c": "(b - a)/(a + b)", "x": threshold}
    found = judged(RELANCE, let=let, player=2, optimal={"facing": ["t > x", "t <= x"]})
    assert found["verdict"] == "refuted"


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ({"see": "t > 1/3", "drop": "t < 1/3 - 10^-20"}, "add up to 0"),
        ({"see": "t > 1/3", "drop": True}, "add up to 2"),
        (
            {"see": "2*t", "drop": "1 - 2*t"},
            "just above 1/2, the probability of 'drop' is negative",
        ),
        ({"see": "1/0 if t > 1/2 else 1"}, "no value"),
        (None, "no play is given"),
    ],
)
def test_what_is_no_strategy(row, cause):
    found = judged(FIXED, player=2, strategy={"facing": row} if row else {}, guarantees=100)
    assert found["verdict"] == "refuted"
    assert cause in " ".join(found["text"].split())


def test_single_hands_and_sets_that_are_not_reached_do_not_count():
    optimal = {"facing": {"see": "t > 1/3", "drop": "t < 1/3"}}
    assert judged(FIXED, player=2, optimal=optimal)["verdict"] == "proved"
    game = tree(both_bet("3*sign(s - t)"))
    assert judged(game, player=1, strategy={"start": "bet"}, guarantees=-1)["verdict"] == "proved"
    assert (
        judged(game, player=1, strategy={"start": "check"}, guarantees=-9)["verdict"] == "refuted"
    )


def test_no_player_sees_the_other_hand():
    with pytest.raises(eg.InputError, match="cannot see the hand s"):
        judged(FIXED, player=2, optimal={"facing": {"see": "t > s", "drop": "t <= s"}})


@pytest.mark.parametrize("call", ["sqrt(s) - t", "1/(1 + s + t)", "sign(s*t - 1/4)"])
def test_other_formulas_are_undecided(call):
    assert judged(tree(one_bet(call)), value_at_least=-9)["verdict"] == "undecided"


FORGETS = {
    "a": {"player": 1, "actions": {"l": "b", "r": "c"}},
    "b": {"player": 1, "infoset": "i", "actions": {"l": "s", "r": 0}},
    "c": {"player": 1, "infoset": "i", "actions": {"l": 0, "r": "t"}},
}
LUCK = {"a": {"player": "chance", "actions": {"l": 1, "r": 0}, "probabilities": ["s", "1 - s"]}}


@pytest.mark.parametrize(
    ("game", "cause"),
    [
        (tree(one_bet(1), hands=["s"]), "needs 2"),
        (tree(one_bet(1), hands=["s", "s"]), "different names"),
        (tree(one_bet(1), where="s > t"), "is for parameters"),
        (tree(one_bet(1), let={"s": 1}), "name of a hand"),
        (tree(one_bet(1), hands=["start", "t"]), "name of a hand"),
        (tree(FORGETS), "perfect recall"),
        (tree(LUCK), "only payoffs"),
    ],
)
def test_bad_games(game, cause, load):
    with pytest.raises(eg.InputError, match=cause):
        load(game)


def test_the_picture_and_the_table():
    game = eg.load("von-neumann-hands", B=2)
    axes = Figure().subplots(2)[1]
    assert eg.plot(game, ax=axes) is axes.figure
    assert {"1/9", "7/9", "5/9", "bet", "fold"} <= {text.get_text() for text in axes.texts}
    widths = [patch.get_width() for patch in axes.patches if patch.get_fill()]
    assert widths == pytest.approx([1 / 9, 6 / 9, 2 / 9, 5 / 9, 4 / 9])
    assert r"t > \frac{5}{9}$ & call" in eg.solve(game).render("latex")


def test_cards_from_rounded_hands(load):
    nodes = one_bet("2*sign(floor(3*s) - floor(3*t))", "sign(floor(3*s) - floor(3*t))")
    assert float(eg.solve(load(tree(nodes))).value) == pytest.approx(grid_value(nodes, 3))


@pytest.mark.parametrize("seed", range(4))
def test_a_best_reply_holds_wherever_its_conditions_do(seed, load):
    """The formula that is found at one point is compared with fresh work at others."""
    rng = random.Random(seed)
    payoffs = ["a*sign(s - t)", "2*sign(s - t - b)", "a*(s - t)", "max(s, b) - a*t", "abs(a*s - t)"]
    game, player = load(tree(both_bet(*rng.sample(payoffs, 2)))), seed % 2
    strategy = {}
    for name, _, actions in game.decisions[player]:
        text = rng.choice(["1 if H > b else 0", "1/3 if a*H < b else 1", "0 if a < H < 1/2 else 1"])
        chance = parse_term(text.replace("H", game.hands[player]))
        strategy[name] = (Stretch(1, dict(zip(actions, (chance, 1 - chance), strict=True))),)
    points = [{x: Fraction(rng.randint(-2, 9), 6) for x in "ab"} for _ in range(12)]
    outcomes = [best_reply(game, player, strategy, point) for point in points]
    for found, (point, there) in product(outcomes, zip(points, outcomes, strict=True)):
        if holds_at(all_of(*found.conditions), point):
            assert value_at(found.payoff, point) == value_at(there.payoff, point)
        else:
            assert found is not there
