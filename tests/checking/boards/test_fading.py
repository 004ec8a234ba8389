from dataclasses import replace
from fractions import Fraction

import pytest

from exactgame.checking.board.guarantees import check_guarantee
from exactgame.checking.board.rounds import Rounds
from exactgame.errors import UndecidedError
from exactgame.exact.parser import parse_condition, parse_term
from exactgame.exact.terms import evaluate, symbol
from exactgame.games.board.fading import FadingFlow
from exactgame.games.board.game import BoardGame
from tests.random_boards import N, brute_force

U, W = symbol("u"), symbol("w")
HALF = Fraction(1, 2)
# Player 1 alone moves, and is paid 2 in each round that ends on the second label.
GAME = BoardGame((0, 1), (1, 0), N, ((0, 1), (0,)))


def flow(chances, potential, rise=2):
    return FadingFlow(HALF, 1, 1, (chances,), rise, ({0: potential},))


# The chip is still on the first label after round t with the chance u.
FORWARD = flow({0: {0: U, 1: U}, 1: {0: 1 - 2 * U}}, 2 * U - 2)
# It is back there after round t with the chance w.
BACKWARD = FadingFlow(
    HALF,
    2,
    1,
    ({0: {0: W, 1: 1 - W}}, {0: {0: W / 2}, 1: {1: W / 2, 0: 1 - W}}),
    2,
    ({0: -2 * W}, {0: 4 * U * W - 4 * W}),
)


def proved(strategy, amount, where="n >= 2", player=0, game=GAME):
    outcome = check_guarantee(
        game.restrict(parse_condition(where)), player, strategy, parse_term(amount)
    )
    assert outcome.failure is None
    return outcome.obstacle is None


@pytest.mark.parametrize(
    ("strategy", "amount"), [(FORWARD, "2*n - 2 + 2/2^n"), (BACKWARD, "2*n - 4 + 4/2^n")]
)
def test_a_flow_secures_what_its_paths_do(strategy, amount):
    assert proved(strategy, amount)
    assert not proved(strategy, amount + " + 1/4^n")
    assert not proved(strategy, amount + " + (n > 10^4)")
    for n in range(2, 7):
        mixture = strategy.mixture(replace(GAME, rounds=n), 0)
        assert brute_force(GAME, 0, mixture, n) == evaluate(parse_term(amount), {"n": n})


def test_player_2_is_bounded_from_above():
    game = replace(GAME, moves=GAME.moves[::-1])
    strategy = replace(FORWARD, potentials=({0: 3 * U - 3},))
    assert proved(strategy, "2*n - 3 + 3/2^n", player=1, game=game)
    assert not proved(strategy, "2*n - 3", player=1, game=game)
    assert not proved(replace(strategy, rise=1), "9*n", player=1, game=game)


@pytest.mark.parametrize("potentials", [{0: 0, 1: 1}, {1: 1, 0: 0}])
def test_the_reply_ends_where_it_likes(potentials):
    game = replace(GAME, moves=GAME.moves[::-1])
    strategy = FadingFlow(HALF, 1, 1, ({0: {0: 1}},), 0, (potentials,))
    assert proved(strategy, "0", game=game)
    assert not proved(strategy, "1", game=game)


def test_only_the_rounds_that_it_serves():
    assert not proved(BACKWARD, "-9", "n >= 1")
    twice = FadingFlow(HALF, 1, 2, FORWARD.chances * 2, 2, FORWARD.potentials * 2)
    assert proved(twice, "0", "n % 2 == 1")
    assert not proved(twice, "0")


@pytest.mark.parametrize(
    "strategy",
    [
        replace(FORWARD, ratio=2),
        replace(FORWARD, ratio=Fraction(1, 3)),
        replace(FORWARD, first=0),
        replace(FORWARD, first=2),
        replace(BACKWARD, first=1),
        replace(FORWARD, potentials=({0: 2 * U - 1},)),
        replace(FORWARD, potentials=({1: 0},)),
        replace(FORWARD, potentials=({0: -5 + U * (1 - 2 * U) * (1 - 4 * U)},), rise=0),
        replace(FORWARD, potentials=({0: -5},), rise=2),
        replace(BACKWARD, potentials=({0: -2 * W}, {0: 4 * U * W - 3 * W})),
        flow({0: {0: 1}}, 16 * U - 9, 1),
        flow({0: {0: 1}}, 7 - 16 * W, 1),
        FadingFlow(
            2,
            2,
            1,
            ({0: {0: 1 - U / 16, 1: U / 16}}, {0: {0: 1 - U / 16, 1: U / 32}, 1: {0: U / 32}}),
            0,
            ({0: 0},) * 2,
        ),
        flow({0: {2: 1}}, 0, 0),
        flow({0: {0: HALF}}, 0, 0),
        flow({0: {1: 1}}, 0, 0),
        flow({0: {0: 3 * U, 1: -U}, 1: {0: 1 - 2 * U}}, -9, -9),
        FadingFlow(HALF, 2, 1, ({0: {0: -1, 1: 2}}, {0: {0: -1}, 1: {0: 2}}), 0, ({0: 0},) * 2),
        FadingFlow(HALF, 2, 1, ({0: {0: 2 * W - 1, 1: 2 - 2 * W}}, {}), 0, ({0: 0},) * 2),
    ],
)
def test_a_false_certificate_proves_nothing(strategy):
    assert not proved(strategy, "-99*n")


@pytest.mark.parametrize("ratio", [0, 1])
def test_a_flow_must_fade(ratio):
    game = replace(GAME, moves=GAME.moves[::-1])
    strategy = FadingFlow(ratio, 1, 1, ({0: {0: 1}},), 0, ({0: 0, 1: 1},))
    assert not proved(strategy, "0", game=game)


def test_rounds_that_do_not_grow_have_no_induction():
    with pytest.raises(UndecidedError, match="number of rounds"):
        Rounds.of(replace(GAME, rounds=parse_term("n - n + 2")))


def test_a_round_before_the_loop_is_never_the_last():
    """So w is at most 1/2 after the first round, and a potential there need not hold at w = 1."""
    stay = ({0: {0: 1}},) * 2
    assert proved(FadingFlow(HALF, 2, 1, stay, 0, ({0: 2 * W - 1}, {0: -1})), "-1")
    assert not proved(FadingFlow(HALF, 2, 1, stay, 0, ({0: 3 * W - 1}, {0: -1})), "-1")
