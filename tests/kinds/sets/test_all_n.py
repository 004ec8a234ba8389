"""Whole parameters and sequences, for all n."""

import random

import pytest

import exactgame as eg
from exactgame.checking.conditions import failure
from exactgame.checking.registry import checker_of
from exactgame.checking.uniqueness import Complement, Pair, uniqueness
from exactgame.exact.parser import parse_condition, parse_term
from exactgame.exact.points import holds_at
from tests.kinds.sets.helpers import load, matrix, verdict

pytestmark = pytest.mark.slow


def square(payoff, **keys):
    return matrix("i in 1..n", "j in 1..n", payoff, **keys)


CYCLE = square("1 if (j - i) % n < m else 0", where="1 <= m <= n")
DIAGONAL = square("d[i] if i == j else 0", sequences={"d": "d[i] > 0"})
TOTAL = "sum(1/d[k] for k in 1..n)"


def test_a_whole_window():
    assert verdict(CYCLE, value="m/n", integers=["m"]) == "proved"
    assert verdict(CYCLE | {"integers": ["m"]}, value="m/n", set={"n": 5}) == "proved"
    assert verdict(CYCLE, value="m/n", set={"n": 3}) == "refuted"
    assert verdict(CYCLE, value="min(m, 9)/n", integers=["m"]) == "refuted"
    with pytest.raises(eg.InputError, match="m"):
        load(CYCLE | {"integers": ["m"]}, m="3/2", n=4)


def test_a_whole_parameter_of_a_plain_matrix():
    table = {"kind": "matrix", "payoffs": [["m*m - m"]]}
    assert verdict(table, value_at_least=0) == "refuted"
    assert verdict(table, value_at_least=0, integers=["m"]) == "proved"


def test_roundings_by_a_parameter_agree_with_brute_force():
    rng, proved = random.Random(2), 0
    for _ in range(14):
        a, b, c = (rng.randint(0, 2) for _ in range(3))
        text = (
            f"ceil((n - {a})/(m + {c})) {rng.choice(['==', '<=', '>='])} (n - {b})//(m + {c}) + 1"
        )
        claim = parse_condition(text)
        found = failure(parse_condition("n >= 0, m >= 1"), claim, frozenset("mn"))
        points = [{"n": n, "m": m} for n in range(12) for m in range(1, 8)]
        assert (found is None) == all(holds_at(claim, point) for point in points), text
        assert found is None or not holds_at(claim, found.at)
        proved += found is None
    assert proved


def test_every_diagonal_matrix():
    assert verdict(DIAGONAL, value=f"1/{TOTAL}") == "proved"
    assert verdict(DIAGONAL, player=2, optimal=f"1/d[j]/{TOTAL}") == "proved"
    assert verdict(DIAGONAL, value="d[1]*d[2]/(d[1] + d[2])", set={"n": 2}) == "proved"
    assert verdict(DIAGONAL, value="2/3", set={"n": 2, "d": [1, 2]}) == "proved"
    assert eg.verify(eg.solve(load(DIAGONAL))).verdict == "proved"


def test_false_claims_on_a_sequence_are_not_proved():
    assert verdict(DIAGONAL, value="d[1]/n") == "refuted"
    assert verdict(DIAGONAL, player=1, optimal="1/n") == "refuted"
    assert verdict(DIAGONAL | {"sequences": {"d": "d[i] != 0"}}, value=f"1/{TOTAL}") != "proved"
    with pytest.raises(eg.InputError, match="no number meets"):
        load(DIAGONAL | {"sequences": {"d": "d[i]^2 < 0"}})
    with pytest.raises(eg.InputError, match="does not meet"):
        load(DIAGONAL, n=2, d=[1, -1])


def test_uniqueness_for_all_n():
    assert verdict(square("1 if i == j else 0"), unique=True) == "proved"
    assert verdict(DIAGONAL, unique=True, player=1) == "proved"
    assert verdict(square("abs(i - j)"), unique=True, player=1) == "proved"
    assert verdict(square("abs(i - j)"), unique=True, player=2) == "refuted"
    late = square("1 if min(i, 20) == min(j, 20) else 0")
    assert verdict(late, unique=True, player=1, where="n >= 21") == "refuted"


@pytest.mark.parametrize("direction", [1, -1])
def test_no_hint_proves_a_false_uniqueness(direction):
    game = load(matrix("i in 1..2n", "j in 1..n", "1 if (i + 1)//2 == j else 0"))
    i, share = parse_term("i"), parse_term("1/n")
    checker = checker_of(game)
    for replies in ([(1, parse_term("(i + 1)//2"))], [(1, i)], [(0, i)], [(1, i), (-1, i + 1)]):
        hints = [Complement(share, [(direction, replies)]), Pair({"n": 1}, ((((1,), 1),),) * 2)]
        with pytest.raises(eg.UndecidedError):
            uniqueness(checker, checker.domain, 0, share, hints)


def test_a_modulus_that_is_a_parameter():
    window = square("1 if 0 <= i - j < m else 0", integers=["m"], where="m >= 1")
    comb = {"player": 2, "strategy": "1/ceil(n/m) if (j - 1) % m == 0 else 0"}
    assert verdict(window, **comb, guarantees="1/ceil(n/m)") == "proved"
    assert verdict(window, **comb, guarantees="1/(n//m + 1)", where="n <= 2") == "refuted"
