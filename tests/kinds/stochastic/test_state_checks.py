"""The checkers of games with states reject what is false, whatever certificate comes with it."""

import math
import random
from fractions import Fraction
from itertools import combinations_with_replacement, product

import pytest

import exactgame as eg
from exactgame.checking.statements import Bound, Secures, Statement
from exactgame.checking.stochastic.certificates import Certificate, Limit, Refutation
from exactgame.checking.stochastic.induction import Induction
from exactgame.checking.stochastic.shifts import Prover
from exactgame.checking.theorems import check
from exactgame.exact.number_fields import field_with
from exactgame.exact.parser import parse_condition, parse_term
from exactgame.exact.points import holds_at
from exactgame.exact.terms import symbol
from exactgame.games.stochastic.game import Stationary
from exactgame.games.stochastic.policies import Clause, Policy
from tests.random_states import by_enumeration, judged, load, random_stages, stored, table, verdict

EVERETT = table(("G", [["G", 1], [1, 0]]))
HALF = Fraction(1, 2)
t = symbol("t")


def is_proved(game, fact, hint):
    try:
        return not check(Statement(game, fact), [hint]).statement.denied
    except eg.UndecidedError:
        return False


def test_a_solution_of_shapleys_equation_is_no_proof():
    first_row = Stationary({"G": (1, 0)})
    assert not is_proved(load(EVERETT), Secures(0, first_row, 1), Certificate({"G": 1}))
    assert is_proved(load(EVERETT), Secures(0, first_row, 0), Certificate({"G": 0}))
    assert verdict(table(("G", "G")), value=5) == "refuted"


def test_one_parameter_value_at_which_play_never_stops_refutes():
    game = table(("G", "p + (1 - p)*G"))
    assert judged(game, value=1)["witness"]["at"] == {"p": "0"}
    assert judged(game, player=1, strategy={}, guarantees=1)["witness"]["at"] == {"p": "0"}
    assert verdict(game, where="p > 0", value=1) == "proved"


def test_a_false_refutation_refutes_nothing():
    fact = Secures(0, Stationary({"G": (HALF, HALF)}), HALF)
    for column, amount in product((0, 1), (0, HALF)):
        hint = Refutation({}, "G", {"G": column}, Certificate({"G": amount}))
        with pytest.raises(eg.UndecidedError):
            check(Statement(load(EVERETT), fact), [hint])


def test_gains_need_biases():
    game = load(table(("A", "1 + B"), ("B", "A"), criterion="average"))
    for gain, holds in ((HALF, True), (Fraction(2, 3), False)):
        hint = Certificate({"A": gain, "B": gain}, {"A": HALF, "B": 0})
        assert is_proved(game, Secures(0, Stationary({}), gain), hint) == holds


def test_a_limit_must_hold_for_all_small_numbers():
    game = load(EVERETT)
    assert is_proved(game, Bound(0, 1), Limit("t", {"G": (1 - t, t)}, {"G": 1 - t}, {"G": 1}))
    for mix, amount, limit in [
        ((1, 0), 1, 1),
        ((1 + t, -t), 1, 1),
        ((1 - t, t), 1 - t, 2),
        ((1 - t, t), 2, 2),
    ]:
        assert not is_proved(
            game, Bound(0, limit), Limit("t", {"G": mix}, {"G": amount}, {"G": limit})
        )


@pytest.mark.parametrize(
    ("strategy", "words"),
    [
        ({"G": ["3/2", "-1/2"]}, "not a strategy"),
        ({"G": ["1/2", "1/3"]}, "not a strategy"),
        ({"G": [1]}, "not a strategy"),
        ({}, "says nothing of the state G"),
        ({"G": ["1/2", "1/2"]}, "column 2 in G"),
    ],
)
def test_refutations_say_why(strategy, words):
    found = judged(EVERETT, player=1, strategy=strategy, guarantees="2/3")
    assert found["verdict"] == "refuted"
    assert words in found["reason"]


def test_totals_without_bound():
    game = table(("G", [["1 + G", "G - 1"], [0, 0]]))
    assert verdict(game, player=1, strategy={"G": [1, 0]}, guarantees=-1000) == "refuted"
    assert verdict(game, player=2, strategy={"G": [0, 1]}, guarantees=0) == "proved"


@pytest.mark.parametrize("game", ["big-match", "goofspiel"])
@pytest.mark.parametrize("shift", ["+ 1/1000", "- 1/1000"])
def test_every_stored_value_is_checked(game, shift):
    data = stored(eg.solve(game))
    data["values"][list(data["values"])[-1]] += shift
    assert eg.verify(data).verdict == "refuted"


def test_stored_answers_need_no_search(monkeypatch):
    from exactgame.kinds.recurrence.kind import RecurrenceKind
    from exactgame.kinds.stochastic.kind import StochasticKind

    games = [load(EVERETT), "goofspiel", load(ONE_OVER_N)]
    answers = [stored(eg.solve(game)) for game in games]
    for kind, method in product((StochasticKind, RecurrenceKind), ("pieces", "hints")):
        monkeypatch.setattr(kind, method, lambda *_: iter(()))
    assert [eg.verify(data).verdict for data in answers] == ["proved"] * 3


ONE_OVER_N = table(("V(1)", 1), ("V(t)", [[1, 0], [0, "V(t - 1)"]]), start="V(n)", where="n >= 1")


def induction(when, amount, rank, *mix, reach=None):
    clause = Clause("V", ("t",), parse_condition(when), (parse_term(amount), parse_term(rank)))
    policy = Policy((clause._replace(when=True, terms=tuple(map(parse_term, mix))),))
    return Induction({"V": clause}, reach, policy)


@pytest.mark.parametrize(
    ("hint", "amount", "holds"),
    [
        (induction("t >= 1", "1/t", "t", "1/t", "1 - 1/t"), "1/n", True),
        (induction("t >= 1", "1/t", "t", "1/t", "1 - 1/t"), "2/n", False),
        (induction("t >= 2", "1/(t - 1)", "t", "1/(t - 1)", "1 - 1/(t - 1)"), "1/n", False),
        (induction("t >= 1", "1/(t - 1/2)", "t", "2/(2t - 1)", "1 - 2/(2t - 1)"), "1/n", False),
        (induction("t >= 1", "1", "t", "1", "1"), "1", False),
    ],
)
def test_inductions(hint, amount, holds):
    assert is_proved(load(ONE_OVER_N), Bound(0, parse_term(amount)), hint) == holds


@pytest.mark.parametrize(
    "entry", ["V(t)", "V(t + 1)", "V(t - 1)", "V(t/2)", "2*V(0)/(t + 1) + V(0)"]
)
@pytest.mark.parametrize(
    ("rank", "reach"), [("t", None), ("-t", None), ("1/(t^2 + 1)", 9), ("0", 9)]
)
def test_an_induction_must_end_and_be_lawful(entry, rank, reach):
    game = load(table(("V(0)", 5), ("V(t)", entry), start="V(n)", where="n != 0"))
    assert not is_proved(game, Bound(0, 5), induction("True", "5", rank, reach=reach))


S = "sum(binomial(a, i) for i in 0..b)"


@pytest.mark.parametrize(
    "claim",
    [
        "binomial(a + 1, b + 1) == binomial(a, b) + binomial(a, b + 1)",
        "binomial(a + 1, b) == binomial(a, b) + binomial(a, b - 1)",
        "binomial(a + 1, b) == binomial(a, b) + binomial(a, b + 1)",
        "binomial(a, b) >= 1",
        "binomial(a + 1, b) >= binomial(a, b)",
        "binomial(a, b + 1) >= binomial(a, b)",
        f"sum(binomial(a + 1, i) for i in 0..b) == 2*{S} - binomial(a, b)",
        f"sum(binomial(a, i) for i in 1..b) == {S} - 1",
        f"sum(binomial(a, i) for i in 3..b) == {S} - 1 - a - a*(a - 1)/2",
        f"{S} >= binomial(a, b)",
        f"{S} <= 2*binomial(a, b)",
        "sum(binomial(a, i) for i in 0..a) == 2^a",
        "factorial(a + 2) == (a + 1)*(a + 2)*factorial(a)",
        "factorial(a + 1) > factorial(a)",
        "2^(a + 1) >= a + 2",
        "(-2)^a >= 1",
        "(1/2)^a < 1",
    ],
)
def test_the_prover_agrees_with_small_cases(claim):
    condition, given = parse_condition(claim), parse_condition("a >= 0 and b >= 0")
    is_true = all(holds_at(condition, {"a": a, "b": b}) for a, b in product(range(8), repeat=2))
    assert Prover(frozenset("ab")).proves(given, condition) == is_true


def test_the_facts_about_partial_sums_are_true():
    for b, a in combinations_with_replacement(range(40), 2):
        c, s = math.comb(a, b), sum(math.comb(a, i) for i in range(b + 1))
        assert c * (a + 1) <= s * (a - b + 1)
        assert s * (a - 2 * b + 1) <= c * (a - b + 1)


def test_a_number_field_tells_conjugates_apart():
    terms = [
        parse_term(x)
        for x in ("sqrt(2)", "sqrt(3)", "root(x^4 - 10*x^2 + 1, 3)", "root(x^4 - 10*x^2 + 1, 2)")
    ]
    two, three, third, second = map(field_with(terms).number, terms)
    assert third == three - two
    assert second == two - three
    assert second < 0 < third
    assert 1 / third == two + three


def test_an_induction_reaches_finitely_many_states():
    """Half of the play goes on, to states whose amounts double: the total is 0, not 2^n."""
    game = load(table(("V(t)", "W(t)/2"), ("W(t)", "V(t + 1)"), start="V(n)", where="n >= 0"))
    first, second = (
        induction("t >= 0", *terms).states["V"] for terms in (("2^t", "t"), ("2^(t + 1)", "t + 2"))
    )
    hint = Induction({"V": first, "W": second._replace(head="W")})
    assert not is_proved(game, Bound(0, parse_term("2^n")), hint)


def test_a_power_of_a_negative_base_is_not_taken_for_positive():
    assert not Prover(frozenset("n")).proves(
        parse_condition("(-1)^n < 0"), parse_condition("n < 0")
    )


@pytest.mark.parametrize("criterion", ["total", "average"])
@pytest.mark.parametrize("seed", range(8))
def test_guarantees_agree_with_enumerated_replies(seed, criterion):
    loss, mean, rng = 1e-9, criterion == "average", random.Random(seed)
    stages = random_stages(seed, 3, (2, 2), stopping=0.15, paying=mean)
    rows = [rng.choice([(1, 0), (0, 1), (HALF, HALF)]) for _ in stages]

    def mixed(cells, mix):
        pairs = list(zip(mix, cells, strict=True))
        chances = {k: sum(w * ps.get(k, 0) for w, (_, ps) in pairs) for k in range(3)}
        return float(sum(w * x for w, (x, _) in pairs)), chances

    left = [
        [[mixed(column, mix) for column in zip(*stage, strict=True)]]
        for stage, mix in zip(stages, rows, strict=True)
    ]
    secured = by_enumeration(left, 1 - loss) * (loss if mean else 1)
    game = eg.from_states(0, stages.__getitem__, criterion=criterion)
    strategy = {str(k): list(map(str, rows[k])) for k in game.keys}
    claims = [
        {"player": 1, "strategy": strategy, "guarantees": f"{secured + shift:.6f}"}
        for shift in (-1e-3, 1e-3)
    ]
    assert [each.verdict for each in eg.verify({"claim": claims}, game).claims] == [
        "proved",
        "refuted",
    ]
