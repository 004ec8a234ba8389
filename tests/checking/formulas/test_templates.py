import random
from fractions import Fraction

import pytest

from exactgame.checking.base import NotAStrategyError
from exactgame.checking.cases.steps import examine, is_proved
from exactgame.checking.matrix import best_reply
from exactgame.checking.mixtures import (
    guarantee_steps,
    matrix_at,
    multiple_steps,
    weights_at,
    whole_names,
)
from exactgame.errors import UndefinedError
from exactgame.exact.parser import parse_condition, parse_index_set, parse_term
from exactgame.exact.points import holds_at
from exactgame.games.formula import FormulaGame

FROM_TWO = parse_condition("n >= 2")


def game(payoff, rows="i in 1..n", columns="j in 1..n"):
    return FormulaGame(parse_index_set(rows), parse_index_set(columns), parse_term(payoff))


def mixture(spelled):
    if isinstance(spelled, str):
        return parse_term(spelled)
    return tuple(((parse_term(label),), parse_term(weight)) for label, weight in spelled)


def failing(matrix, player, spelled, amount):
    steps = guarantee_steps(matrix, FROM_TWO, player, mixture(spelled), parse_term(amount))
    return {step.topic for step in steps if not is_proved([step], whole_names(matrix))}


@pytest.mark.parametrize(
    ("payoff", "player", "spelled", "amount", "topics"),
    [
        ("abs(i - j)", 0, [("1", "1/2"), ("n", "1/2")], "(n - 1)/2", set()),
        ("abs(i - j)", 0, [("1", "1/2"), ("n", "1/2")], "n/2", {"reply"}),
        ("abs(i - j)", 1, "1/n", "(n - 1)/2", set()),
        ("abs(i - j)", 1, "1/n", "(n - 1)/2 - 1/10**9", {"reply"}),
        ("1", 0, "2/n", "1", {"total"}),
        ("1", 1, "1/(n + 1)", "1", {"total"}),
        ("1", 0, "2 if i == 1 else -1 if i == n else 0", "1", {"weight"}),
        ("1", 0, [("1", "2"), ("n", "-1")], "1", {"weight"}),
        ("1", 0, [("1", "2"), ("1", "-1")], "1", set()),
        ("1", 0, [("1", "1"), ("n + 1", "1/2")], "1", {"label"}),
        ("1", 0, [("1", "1"), ("0", "1/2")], "1", {"label"}),
        ("0", 0, [("n/2", "1")], "0", {"label", "total"}),
        ("1", 0, "(n - 9)/(n*(n - 9))", "1", {"weight", "total", "reply"}),
        ("1 + 0/(i - 7)", 0, [("1", "1")], "1", {"payoff"}),
        ("0 if j == n else 1", 0, "1/n", "1", {"reply"}),
        ("0 if j == 1 else 1", 0, "1/n", "1", {"reply"}),
        ("0 if j == n + 1 or j == 0 else 1", 0, "1/n", "1", set()),
    ],
)
def test_each_fault_fails_its_own_step(payoff, player, spelled, amount, topics):
    assert failing(game(payoff), player, spelled, amount) == topics


def test_a_filter_keeps_choices_out():
    odd = game("i % 2 + j % 2", "i in 1..n if i % 2 == 1", "j in 1..n if j % 2 == 1")
    assert failing(odd, 0, "1/((n + 1)//2)", "2") == set()
    assert "label" in failing(odd, 0, [("2", "1")], "0")
    assert "payoff" in failing(game("1", columns="j in 0..n if 1/j > 0"), 0, "1/n", "1")


def best_reply_at(formula, player, played, point):
    matrix = matrix_at(formula, point)
    return best_reply(matrix, player, weights_at(matrix, player, played, point))


@pytest.mark.parametrize("seed", range(6))
def test_the_template_agrees_with_brute_force(seed):
    rng = random.Random(seed)
    a, b, c = (rng.randint(-3, 3) for _ in range(3))
    matrix = game(f"{a}*i + {b} if i {rng.choice(['<', '==', '>='])} j + {c} else abs(i - j)")
    spelled = rng.choice(["1/n", "2*{}/(n*(n + 1))", [("2", "1/3"), ("n - 1", "2/3")]])
    player = seed % 2
    played = mixture(spelled.format("ij"[player]) if isinstance(spelled, str) else spelled)
    amount = best_reply_at(matrix, player, played, {"n": 5}).payoff
    step = guarantee_steps(matrix, FROM_TWO, player, played, amount)[-1]
    failures = [e.where for e in examine(step, whole_names(matrix)) if e.verdict != "holds"]
    for n in range(2, 10):
        payoff = best_reply_at(matrix, player, played, {"n": n}).payoff
        points = [{"n": n, "ji"[player]: k} for k in range(1, n + 1)]
        fails = any(holds_at(each, point) for each in failures for point in points)
        assert fails == (payoff > amount if player else payoff < amount)


def test_at_one_size_weights_add_and_must_lie_on_choices():
    ends = mixture([("1", "1/2"), ("n", "1/2")])
    assert best_reply_at(game("i + j"), 0, ends, {"n": 1}).payoff == 2
    assert best_reply_at(game("i + j"), 1, ends, {"n": 4}).payoff == Fraction(13, 2)
    for wrong in ([("1", "1"), ("5", "1/2")], "1/(n - 4)"):
        with pytest.raises((NotAStrategyError, UndefinedError)):
            best_reply_at(game("1"), 0, mixture(wrong), {"n": 4})


@pytest.mark.parametrize(
    ("other", "same"),
    [
        (game("2*(h + 1) - 2*k", "h in 0..n - 1", "k in 1..n"), True),
        (game("2*j - 2*i", "j in 1..n", "i in 1..n"), True),
        (game("2*j - 2*i"), False),
        (game("2*i - 2*j + 1"), False),
        (game("2*i - 2*j - 1"), False),
        (game("2*i - 2*j", "i in 1..n + 1"), False),
        (game("2*i - 2*j", columns="j in 1..n - 1"), False),
    ],
)
def test_one_game_is_a_multiple_of_another(other, same):
    own = game("i - j")
    steps = multiple_steps(own, FROM_TWO, other, Fraction(1, 2))
    assert is_proved(steps, whole_names(own)) == same
