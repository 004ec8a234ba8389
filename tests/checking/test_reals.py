import random
from fractions import Fraction

import pytest
import z3

from exactgame import running
from exactgame.checking.reals import counterexample, find_point, is_satisfiable
from exactgame.errors import OutOfTimeError, UndecidedError
from exactgame.exact.parser import parse_condition
from exactgame.exact.points import holds_at
from exactgame.exact.smt import context, to_z3
from exactgame.solvers.conditions import simplified_condition


def found(text, integers=""):
    point = find_point(parse_condition(text), integers)
    return point and {name: str(value) for name, value in point.items()}


@pytest.mark.parametrize(
    "text",
    [
        "1/a == 7 and a == 0",
        "a/b == 7 and b == 0",
        "a/b + c == 7 and b == 0",
        "abs(a/b) >= 0 and b == 0",
        "a/a != 1",
        "sqrt(a) < 0",
        "sqrt(a) >= 0 and a < 0",
        "min(a, b, 1/a) > 1",
        "max(a, b) < a",
        "sign(a)*a != abs(a)",
        "a % 2 >= 2",
        "a % -2 > 0",
        "a^2 + b^2 < 0",
        "a*b > 1 and a^2 + b^2 <= 2",
        "(1/a if a > 0 else 2) <= 0",
        "a == root(x^3 - 3x + 1, 2) and a > 1",
        "sqrt(2) > 3/2",
    ],
)
def test_there_is_no_point(text):
    assert found(text) is None


@pytest.mark.parametrize(
    ("text", "point"),
    [
        ("a^2 == 2 and a > 0", {"a": "sqrt(2)"}),
        ("0 < a < 1", {"a": "1/2"}),
        ("a*b >= 1 and a^2 + b^2 <= 2 and a > 0", {"a": "1", "b": "1"}),
        ("(a^2 - 2)^2 + (b - a)^2 <= 0 and a < 0", {"a": "-sqrt(2)", "b": "-sqrt(2)"}),
        ("a^2 + b^2 <= 1 and a + b >= sqrt(2)", {"a": "sqrt(2)/2", "b": "sqrt(2)/2"}),
        ("a^2 + b^2 <= 1 and (a + b)^2 >= 2 and a > 0", {"a": "sqrt(2)/2", "b": "sqrt(2)/2"}),
        ("a^2 == 2 and b^2 == 3 and 0 < a < b", {"a": "sqrt(2)", "b": "sqrt(3)"}),
        ("a^2 == 2 and a > 0 and 0 < b < 1", {"a": "sqrt(2)", "b": "1/2"}),
        ("sign(a) == 0 and (1/a if a != 0 else 3) == 3", {"a": "0"}),
        ("a // 1 == -2 and a % 1 == 1/2", {"a": "-3/2"}),
    ],
)
def test_the_point_is_found(text, point):
    assert found(text) == point


def test_a_point_beyond_the_crossing_of_two_curves():
    point = find_point(parse_condition("(b > a or b > 5) and b < a"))
    assert 5 < point["b"] < point["a"]


def test_whole_numbers():
    assert found("0 < n < 1", "n") is None
    assert found("n % 3 == 2 and n // -4 == -6 and n > 20", "n") == {"n": "23"}
    assert found("(-1)^n == -1 and 3 < n < 7", "n") == {"n": "5"}
    assert found("n/2 + a == 1/3 and 2 < n < 4", "n") == {"a": "-7/6", "n": "3"}


def test_a_claim_without_a_value_is_not_proved():
    assert counterexample(True, parse_condition("a/a == 1")) == {"a": 0}
    assert counterexample(parse_condition("a > 0"), parse_condition("a/a == 1")) is None


def test_a_narrow_set_gives_a_rational_point():
    point = find_point(parse_condition("2 < a^2 + b^2 < 2 + 10^-12 and a > b > 0"))
    assert all(isinstance(value, int | Fraction) for value in point.values())
    assert 2 < point["a"] ** 2 + point["b"] ** 2 < 2 + Fraction(1, 10**12)


@pytest.mark.parametrize(
    "text", ["a*b*c > 1 and a^2 + b^2 + c^2 < 3", "a*b > 1 and a^2 + b^2 < 2 or a^2 + b^2 < 0"]
)
def test_a_small_budget_leaves_it_undecided(text):
    with pytest.raises(UndecidedError, match="budget"):
        find_point(parse_condition(text), budget=1)


def test_an_exponent_that_is_a_name():
    assert find_point(parse_condition("2^a < 0")) is None
    with pytest.raises(UndecidedError):
        find_point(parse_condition("(-2)^a < 0"))


def test_the_time_limit_holds():
    with pytest.raises(OutOfTimeError), running.time_limit(0):
        find_point(parse_condition("a > 0"))


CURVES = [
    *("a", "b", "a - b", "a + b - 1", "a^2 - 2", "b^2 - 2", "a*b - 1", "a*b - 2", "b - a^2"),
    *(
        "a^2 + b^2 - 2",
        "a^2 + b^2 - 4",
        "a^2 + b^2",
        "b^2 - a^3",
        "a^2 - 2b^2",
        "b^2 - a^2*(a - 1)",
    ),
]


def random_condition(rng, clauses):
    def comparison():
        op = rng.choice(["<", "<=", "<=", "==", ">=", ">=", ">", "!="])
        other = rng.choice(["", "", f"*({rng.choice(CURVES)})", f"/({rng.choice(CURVES)})"])
        return f"({rng.choice(CURVES)}){other} {op} 0"

    parts = (
        " or ".join(comparison() for _ in range(rng.choice([1, 1, 2]))) for _ in range(clauses)
    )
    return parse_condition(" and ".join(f"({part})" for part in parts))


@pytest.mark.parametrize("seed", range(150))
def test_the_sweep_of_the_plane_agrees_with_z3(seed):
    condition = random_condition(random.Random(seed), 5)
    oracle = z3.Tactic("qfnra-nlsat", context()).solver()
    oracle.add(to_z3(condition))
    point = find_point(condition)
    assert oracle.check() == (z3.unsat if point is None else z3.sat)
    assert point is None or holds_at(condition, point)


@pytest.mark.parametrize("seed", range(15))
def test_a_simplified_condition_is_the_same_set(seed):
    condition = random_condition(random.Random(seed), 3)
    short = simplified_condition(condition)
    oracle = z3.Tactic("qfnra-nlsat", context()).solver()
    oracle.add(z3.Xor(to_z3(condition), to_z3(short)))
    assert oracle.check() == z3.unsat
    assert is_satisfiable(short) == is_satisfiable(condition)


@pytest.mark.parametrize(
    ("text", "short"),
    [
        ("a > 0 and b > a and b > 0 and (b - a)/(a + b) >= 0", "0 < a < b"),
        ("(a > 0 and 0 <= b <= 1) or (a > 0 and 1 <= b < 2)", "a > 0 and 0 <= b < 2"),
        ("a >= 0 and a <= 0 and b > a", "a == 0 and b > 0"),
        ("1/t > 0 or t < 0", "t != 0"),
        ("(t^2 - 2)*(t^2 + 1) <= 0 and t > 0", "t > 0 and t**2 <= 2"),
        ("t^2 >= 0", "True"),
    ],
)
def test_only_the_inequalities_that_matter_are_kept(text, short):
    assert str(simplified_condition(parse_condition(text))) == short


@pytest.mark.parametrize(
    ("first", "text", "simplest"),
    [
        (1, "a^2 == 1", 1),
        (-1, "a^2 == 1", -1),
        (-2, "a^2 == 4", -2),
        (7, "a^2 >= 1", 1),
        (7, "a >= 5", 7),
        (-7, "a^2 >= 4", 2),
        (Fraction(2, 3), "1/4 < a < 3/4 and a != 1/2", Fraction(2, 3)),
        (Fraction(5, 7), "1/4 < a < 3/4", Fraction(1, 2)),
    ],
)
def test_a_coordinate_gives_way_only_to_a_simpler_one(first, text, simplest, monkeypatch):
    monkeypatch.setattr("exactgame.checking.reals._any_point", lambda *_: {"a": first, "b": 0})
    assert find_point(parse_condition(f"{text} and b == 0")) == {"a": simplest, "b": 0}


def test_an_algebraic_number_keeps_its_polynomial_among_three_names():
    cubic = "a + b + c == root(x^3 - 3x + 1, 2)"
    assert not is_satisfiable(parse_condition(f"{cubic} and a + b + c > 7/20"))
    assert is_satisfiable(parse_condition(f"{cubic} and a + b + c > 17/50"))
