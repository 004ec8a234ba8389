import random
from dataclasses import replace
from fractions import Fraction
from itertools import product

import pytest

from exactgame.checking.base import NotAStrategyError
from exactgame.checking.board.guarantees import check_guarantee
from exactgame.checking.board.induction import induct
from exactgame.checking.board.long_games import reply_to
from exactgame.checking.board.replies import Replies, best_reply
from exactgame.exact.parser import parse_condition, parse_term
from exactgame.exact.terms import evaluate, make, symbol
from exactgame.games.board.game import BoardGame
from tests.random_boards import (
    LEE,
    PROPOSITIONS,
    N,
    against,
    brute_force,
    random_board,
    random_mixture,
    written_out,
)

X, Y = PROPOSITIONS[1]


def outcome(mixture, amount, where="n >= 1", game=LEE, player=0):
    weights = {text: parse_term(str(weight)) for text, weight in mixture.items()}
    return check_guarantee(
        game.restrict(parse_condition(where)), player, weights, parse_term(amount)
    )


def failing_n(*args, **keywords):
    found = outcome(*args, **keywords)
    assert found.obstacle is None
    return found.failure and found.failure["n"]


def drawn(seed):
    rng = random.Random(seed)
    game, player = random_board(rng), seed % 2
    return game, player, random_mixture(rng, game.moves[player], endings=seed % 3 == 0)


@pytest.mark.parametrize("seed", range(42))
def test_the_template_agrees_with_brute_force(seed):
    game, player, mixture = drawn(seed)
    induction = induct(Replies(game, player, mixture))
    for n in (2, 3, 4, 6):
        best = best_reply(replace(game, rounds=n), player, mixture)
        assert induction.payoff(n) == best.payoff == brute_force(game, player, mixture, n)
        reply = written_out(best.reply.removeprefix("the path "), n)
        assert against(game, player, mixture, reply) == best.payoff
    for n in (37, 100, 101):
        assert induction.payoff(n) == best_reply(replace(game, rounds=n), player, mixture).payoff


@pytest.mark.parametrize("seed", range(18))
def test_a_false_bound_fails_at_its_least_n(seed):
    game, player, mixture = drawn(seed)
    game, sign = replace(game, rounds=2 * N + 1), -1 if player else 1
    payoffs = {
        n: best_reply(game.substitute({"n": n}), player, mixture).payoff for n in range(1, 21)
    }
    amount = (payoffs[20] + sign) * (N - 10) / 10 - sign * 3 * (20 - N)
    expected = next(n for n in payoffs if sign * (payoffs[n] - evaluate(amount, {"n": n})) < 0)
    found = check_guarantee(game.restrict(make(">=", N, 1)), player, mixture, amount)
    assert (found.failure, found.obstacle) == ({"n": expected}, None)


@pytest.mark.parametrize("player", (0, 1))
@pytest.mark.parametrize("size", (300, 700))
def test_a_long_transient_is_crossed_in_strides(player, size):
    # The reply gains a trifle a round on one circuit, and it costs something to get there.
    sign = -1 if player else 1
    labels = tuple(sign * label for label in (0, 1, -Fraction(1, size), 1))
    moves = ((0,), (0, 1))
    game = BoardGame(labels, (1, 0, 0, 0), N, moves[::sign])
    induction = induct(Replies(game, player, {"(0)": 1}))
    assert induction.strides[0].laps
    replies, totals = Replies(game, player, {"(0)": 1}), {0: 0}
    for n in range(1, 3 * size):
        totals = replies.advance(totals, n)
        assert induction.payoff(n) == sign * min(totals.values())


def test_a_trifle_a_round_fails_at_a_million():
    game = BoardGame((0, 1, -Fraction(2, 2 * 10**6 - 4), 1), (1, 0, 0, 0), N, ((0,), (0, 1)))
    assert failing_n({"(0)": 1}, "0", game=game) == 10**6
    assert failing_n({"(0)": 1}, "0", "n < 10^6", game=game) is None


@pytest.mark.parametrize("seed", range(8))
def test_a_named_reply_in_a_long_game_pays_what_is_said(seed, monkeypatch):
    monkeypatch.setattr("exactgame.checking.board.long_games.MAX_PLAYED", 600)
    game, player, mixture = drawn(seed)
    game = replace(game, rounds=601 + seed)
    best = reply_to(game, player, mixture)
    assert best.payoff == best_reply(game, player, mixture).payoff
    if best.reply != "a best reply":
        reply = written_out(best.reply.removeprefix("the path "), game.length)
        assert against(game, player, mixture, reply) == best.payoff


def test_lemmas_1_and_2():
    def ends(mixture, n):
        places = [sum(written_out(text, n)) for text in mixture]
        return {tuple(LEE.labels[(place + d) % 3] for place in places) for d in range(3)}

    odd = {(1, 2, 2, -3), (2, -3, -3, 1), (-3, 1, 1, 2)}
    even = {(1, 1, 2, 2), (2, 2, -3, -3), (-3, -3, 1, 1)}
    for n in range(3, 9):
        assert (ends(X, n), ends(Y, n)) == (odd, odd if n % 2 else even)


@pytest.mark.parametrize("player", (0, 1))
def test_lemmas_3_and_4(player):
    replies = Replies(LEE, player, PROPOSITIONS[1][player])
    assert {cost for t in range(4, 10) for *_, cost in replies.costs(range(3), t)} == {0}


def test_player_1_may_share_any_tail():
    for tail in ["(+)", "(-)", *("".join(t) + "(+--)" for t in product("+-", repeat=3))]:
        assert failing_n({text[:3] + tail: w for text, w in X.items()}, "-2/9", "n >= 2") is None
    assert failing_n({text[:3] + "(+)": w for text, w in Y.items()}, "-2/9", player=1) == 4


def test_a_path_that_strays_late():
    strayed = dict(X)
    strayed["+++" + "+-" * 18 + "(-+)"] = strayed.pop("+++(+-)")
    assert failing_n(strayed, "-2/9", "n >= 2") == 40
    assert failing_n(strayed, "-2/9", "2 <= n < 40") is None
    assert failing_n(strayed, "-2/9", "n >= 2 and n % 7 == 0") == 42


@pytest.mark.parametrize(
    ("mixture", "amount", "n"),
    [
        (X, "-2/9", 1),
        (X, "-1 if n == 1 else -2/9", None),
        (X, "-1 - 1/n", None),
        (X, "-2 - 1/(n - 50)", 50),
        (X, "-1 + n/10^6 - 1/10^6 - (7/9 if n == 1 else 0)", 777_779),
        ({"+": 1}, "-9", 2),
        ({"(+)-+": 1}, "-9*n", 1),
        ({"(2)": 1}, "-9*n", 1),
        ({"(+)": 1, "(2)": 0}, "-9*n", None),
        ({"(+)": "1/2"}, "-9*n", 1),
        ({"(+)": 2, "(-)": -1}, "-99*n", 1),
        ({"(+)": "n/77", "(-)": "1 - n/77"}, "-9*n", 78),
        ({"+": "1 if n == 1 else 0", "(+)": "0 if n == 1 else 1"}, "-9*n", None),
        ({**X, "+++(+-)": "1/3 if n < 10^6 else 0", "(+)": "0 if n < 10^6 else 1/3"}, "-1", 10**6),
    ],
)
def test_claims_on_lees_board(mixture, amount, n):
    assert outcome(mixture, amount).failure == (n and {"n": n})


def test_weights_that_keep_changing_are_not_proved_from_small_cases():
    found = outcome({"(+)": "1/n", "(-)": "1 - 1/n"}, "-9*n")
    assert found.failure is None
    assert found.obstacle[0] == 65
    assert failing_n({"(+)": "1/n", "(-)": "1 - 1/n"}, "-9*n", "n <= 20") is None
    assert outcome({"(+)": "1/n", "(-)": "1 - 1/n"}, "-9*n if n < 7 else n").failure == {"n": 7}


def test_best_reply_refuses_what_is_no_strategy():
    game = replace(LEE, rounds=2)
    for mixture in ({"+": 1}, {"++": 2, "--": -1}, {"++": Fraction(1, 2)}, {"+0": 1}, {}):
        with pytest.raises(NotAStrategyError):
            best_reply(game, 0, mixture)


SCALED = BoardGame(tuple(symbol("a") * x + symbol("c") for x in (1, 2, -3)), (1, 0, 0), N)


@pytest.mark.parametrize(
    ("player", "amount", "where", "n"),
    [
        (0, "2*c*n - 2*a/9", "a >= 0 and n >= 2", None),
        (1, "2*c*n - 2*a/9", "a >= 0 and n >= 2", None),
        (1, "2*c*n - 2*a/9", "a >= 0 and n >= 10^6", None),
        (0, "2*c*n - 2*a/9", "a >= 0", 1),
        (0, "2*c*n - 2*a/9", "n >= 2", 2),
        (1, "2*c*n - 2*a/9 - (n == 4)", "a >= 0 and n >= 2", 4),
        (0, "2*c*n - 2*a/9", "a*n >= 1 and n >= 2", None),
        (0, "2*c*n - 1 + a*n/20", "0 <= a <= 1 and n >= 2", 16),
        (1, "2*c*n + 1 - a*n/20", "0 <= a <= 1 and n >= 2", 25),
    ],
)
def test_parameters(player, amount, where, n):
    assert failing_n(PROPOSITIONS[1][player], amount, where, SCALED, player) == n


def test_parameters_and_a_late_failure():
    strayed = dict(X)
    strayed["+++" + "+-" * 4 + "(-+)"] = strayed.pop("+++(+-)")
    assert failing_n(strayed, "2*c*n - 2*a/9", "a >= 0 and n >= 2", SCALED) == 12
    late = outcome(X, "2*c*n - 2*a/9 + (n >= 10^6)", "a >= 0 and n >= 2", SCALED)
    assert late.failure["n"] == 10**6
    drift = outcome(X, "2*c*n - 1 + n*a/10^6", "0 < a <= 1 and n >= 2", SCALED)
    assert drift.failure["n"] > 777_000
    assert drift.obstacle is not None


@pytest.mark.parametrize("seed", range(16))
def test_the_two_templates_agree(seed):
    game, player, mixture = drawn(seed)
    mixture = {min(mixture): 1}
    induction, sign = induct(Replies(game, player, mixture)), -1 if player else 1
    rise = Fraction(induction.runs[-1].rise) / induction.runs[-1].span.step
    slack, n = min((sign * (induction.payoff(n) - rise * n), n) for n in range(2, 60))
    a = symbol("a")
    scaled = replace(game, labels=tuple(a * x + a for x in game.labels))
    scaled = scaled.restrict(parse_condition("a > 0 and n >= 2"))
    for more, failure in ((0, None), (Fraction(1, 1000), n)):
        found = check_guarantee(
            scaled, player, mixture, a * ((rise + 2) * N + sign * (slack + more))
        )
        assert (found.failure and found.failure["n"], found.obstacle) == (failure, None)


def test_a_path_without_weight_is_ignored():
    game = replace(LEE, rounds=2)
    best = best_reply(game, 0, {"++": 1, "--": 0, "2,2,2": 0})
    assert best.payoff == brute_force(game, 0, {"++": 1}, 2)
