from dataclasses import replace
from fractions import Fraction

import pytest

from exactgame.checking.pieces import Piece
from exactgame.checking.registry import checker_of
from exactgame.checking.statements import Excludes, Secures, Statement, covering
from exactgame.checking.theorems import check
from exactgame.errors import UndecidedError
from exactgame.exact.parser import parse_condition, parse_term
from exactgame.games.constrained import ConstrainedGame, Polytope
from exactgame.games.matrix import MatrixGame


def terms(*texts):
    return tuple(map(parse_term, texts))


@pytest.fixture(params=["1", "b"], ids=["one parameter", "two"])
def b(request):
    return request.param


def diagonal(b):
    game = MatrixGame((terms("a", "0"), terms("0", b)))
    mixture = terms(f"{b}/(a + {b})", f"a/(a + {b})")
    where = parse_condition(f"a >= 0 and {b} > 0")
    return game, Piece(where, parse_term(f"a*{b}/(a + {b})"), (mixture, mixture))


def flaw(game, piece):
    """A point at which the kernel denies what the piece says."""
    for player in (0, 1):
        if (theorem := check(piece.statement(game, player))).statement.denied:
            return theorem.working.at
    return None


def gap(domain, regions):
    theorem = check(covering(MatrixGame(((0,),)), regions, domain))
    return theorem.working.at if theorem.statement.denied else None


def is_proved(game, player, amount, duals):
    try:
        return not check(Statement(game, Secures(player, (1,), amount)), [duals]).statement.denied
    except UndecidedError:
        return False


def test_a_true_case_has_no_flaw(b):
    game, case = diagonal(b)
    assert flaw(game, case) is None


@pytest.mark.parametrize("error", ["10^-30", "-10^-30", "(1 if a^2 == 2 else 0)", "0/(a - 5)"])
def test_a_wrong_value_has(b, error):
    game, case = diagonal(b)
    assert flaw(game, replace(case, value=case.value + parse_term(error))) is not None


def test_a_region_that_is_too_large_has(b):
    game, case = diagonal(b)
    point = flaw(game, replace(case, where=parse_condition(f"a > -10^-12 and {b} >= 1")))
    assert -Fraction(1, 10**12) < point["a"] < 0


@pytest.mark.parametrize("player", [0, 1])
@pytest.mark.parametrize("weights", [("1", "a"), ("1/2", "1/4"), ("a", "1 - a"), ("a/a", "0")])
def test_weights_must_be_a_distribution(b, player, weights):
    game, case = diagonal(b)
    assert checker_of(game).regions.no_strategy(case.where, player, terms(*weights)) is not None
    assert checker_of(game).regions.no_strategy(case.where, player, terms("1/2", "1/2")) is None


def test_a_denominator_may_be_negative(b):
    game, _ = diagonal(b)
    weights = terms("1/a", "1 - 1/a")
    assert (
        checker_of(game).regions.no_strategy(parse_condition(f"a > 1 and {b} > 0"), 0, weights)
        is None
    )
    assert (
        checker_of(game).regions.no_strategy(parse_condition(f"a < 0 and {b} > 0"), 0, weights)
        is not None
    )


def test_no_piece_may_apply_where_the_game_is_not_defined():
    game = MatrixGame((terms("0", "a/a"),))
    assert check(Statement(game, Excludes((True,), None))).working.at == {"a": 0}
    assert not check(Statement(game, Excludes((parse_condition("a != 0"),), None))).statement.denied


@pytest.mark.parametrize("player", [0, 1])
def test_duals_prove_only_what_they_bound(b, player):
    """One player has a single strategy, and the other spreads two units over payoffs a and b."""
    single, double = Polytope("s", ({0: 1},), (1,)), Polytope("uv", ({0: 1, 1: 1},), (2,))
    first, second = terms("a", b)
    if player == 0:
        game = ConstrainedGame(({0: first, 1: second},), (single, double))
    else:
        game = ConstrainedGame(({0: first}, {0: second}), (double, single))
    amount = parse_term(f"2*{('min', 'max')[player]}(a, {b})")
    both = [(first,), (second,)]
    assert is_proved(game, player, amount, both)
    assert not is_proved(game, player, amount + (1, -1)[player], both)
    assert not is_proved(game, player, amount, both[:1])
    assert not is_proved(game, player, amount, [])
    assert not is_proved(game, player, 2 * first, both)
    assert not is_proved(game, player, amount + parse_term("0/a"), both)
    holed = [terms("a + 0/(a - 7) + 0/(a + 7)"), (second,)]
    assert not is_proved(game, player, amount, holed)


def test_one_missing_point_is_a_gap(b):
    regions = [parse_condition(f"a^2 {op} 2*{b}^2") for op in "<>"]
    domain = parse_condition(f"a > 0 and {b} == 1")
    assert str(gap(domain, regions)["a"]) == "sqrt(2)"
    assert gap(domain, [*regions, parse_condition("a^2 == 2")]) is None


def test_a_negated_union_is_not_split_into_its_parts():
    domain = parse_condition("not (a < 0 or a > 1)")
    assert gap(domain, [parse_condition("0 <= a <= 1")]) is None
    assert gap(domain, [parse_condition("a != 1/2")]) == {"a": Fraction(1, 2)}
