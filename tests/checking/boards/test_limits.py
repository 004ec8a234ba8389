"""The inductions begin as early as they may, and work just as far as their limits say."""

from dataclasses import replace
from fractions import Fraction

import pytest

from exactgame.checking.board import bounds, induction, multiples, parameters
from exactgame.checking.board.guarantees import check_guarantee
from exactgame.checking.board.outcomes import Bounded, Case
from exactgame.checking.board.parameters import SymbolicReplies
from exactgame.checking.board.replies import Replies
from exactgame.errors import UndecidedError
from exactgame.exact.parser import parse_condition
from exactgame.exact.terms import symbol
from exactgame.games.board.game import BoardGame
from tests.random_boards import N

A = symbol("a")
# Player 1 stays put, and player 2 picks one of the labels in each round.
PICK = BoardGame((0, A), (1, 0), N, ((0,), (0, 1)))
STILL = BoardGame((A,), (1,), N, ((0,), (0,)))
STAY = {"(0)": 1}


def test_the_induction_starts_where_the_prefixes_end():
    work = induction.induct(Replies(replace(STILL, labels=(3,)), 0, {"00(0)": 1}))
    assert [(stride.start, stride.period) for stride in work.strides] == [(2, 1)]


def test_only_the_first_rows_are_kept(monkeypatch):
    monkeypatch.setattr(induction, "MAX_ROWS", 3)
    work = induction.induct(Replies(replace(STILL, labels=(3,)), 0, {"00000(0)": 1}))
    assert work.rows == {0: {0: 0}, 1: {0: 6}, 2: {0: 12}}


def test_a_stride_is_no_shorter_than_the_wait_for_it(monkeypatch):
    monkeypatch.setattr(induction, "LAPS_BEFORE_A_STRIDE", 5)
    lengths = set()
    for size in range(8, 32):
        board = BoardGame((0, 1, -Fraction(1, size), 1), (1, 0, 0, 0), N, PICK.moves)
        lengths |= {stride.laps for stride in induction.induct(Replies(board, 0, STAY)).strides}
    assert min(lengths - {None}) == 5


def base_cases(mixture, where):
    outcome = check_guarantee(STILL.restrict(parse_condition(where)), 0, mixture, 2 * A * N)
    assert outcome.is_proved
    assert isinstance(outcome.arguments[-1], Bounded)
    return [argument.n for argument in outcome.arguments if isinstance(argument, Case)]


def test_the_induction_with_parameters_starts_where_the_prefixes_end():
    assert base_cases({"000(0)": 1}, "n >= 3") == [3]


def test_only_a_far_cell_is_proved_from_earlier_cases(monkeypatch):
    monkeypatch.setattr(bounds, "MAX_CASES", 5)
    assert base_cases(STAY, "n >= 5") == [5]
    assert base_cases(STAY, "n >= 6") == [1]


def test_the_limit_on_rounds_with_parameters(monkeypatch):
    monkeypatch.setattr(parameters, "MAX_ROUNDS", 3)
    replies = SymbolicReplies(STILL, 0, STAY, True)
    assert replies.payoff(3) == 6 * A
    with pytest.raises(UndecidedError, match="at most 3 rounds"):
        replies.payoff(4)


def test_the_limit_on_best_replies(monkeypatch):
    monkeypatch.setattr(parameters, "MAX_CANDIDATES", 2)
    assert set(SymbolicReplies(PICK, 0, STAY, True).payoff(1).args) == {0, A}
    three = BoardGame((0, A, -A), (1, 0, 0), N, ((0,), (0, 1, 2)))
    with pytest.raises(UndecidedError, match="more than 2 replies"):
        SymbolicReplies(three, 0, STAY, True).payoff(1)


def test_a_reply_that_at_best_ties_is_dropped():
    for region in ("a >= 0", "a == 0"):
        assert SymbolicReplies(PICK, 0, STAY, parse_condition(region)).payoff(3) == 0


def test_the_limit_on_differences_between_two_boards(monkeypatch):
    monkeypatch.setattr(multiples, "MAX_SUMS", 2)
    board, blank = replace(PICK, labels=(0, 1)), replace(PICK, labels=(0, 0))
    assert multiples.differences(board, blank, 1, 1) == {0: ((0, 0),), 1: ((0, 1),)}
    with pytest.raises(UndecidedError, match="too many ways"):
        multiples.differences(board, blank, 1, 2)
