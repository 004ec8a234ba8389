import random
from fractions import Fraction

import pytest

from exactgame.checking.square.guarantees import beating_reply, flaw_in
from exactgame.checking.square.line import line_for
from exactgame.errors import UndecidedError, UndefinedError
from exactgame.exact.parser import parse_condition, parse_term
from exactgame.exact.points import holds_at, real_at
from exactgame.exact.relations import in_field
from exactgame.games.square import Atom, Density, Distribution, SquareGame

DUEL = "x - y + x*y if x < y else 0 if x == y else x - y - x*y"
TINY = Fraction(1, 10**30)


def game(payoff, where="True", constraints=("True", "True")):
    limits = tuple(map(parse_condition, constraints))
    return SquareGame(parse_term(payoff), constraints=limits, where=parse_condition(where))


def mix(*atoms, density=()):
    return Distribution(
        tuple(Atom((parse_term(str(at)),), parse_term(str(weight))) for at, weight in atoms),
        tuple(Density(*(parse_term(str(part)) for part in each)) for each in density),
    )


@pytest.mark.parametrize("where", ["True", "a > 0"], ids=["by root isolation", "by z3"])
@pytest.mark.parametrize(
    ("payoff", "player", "strategy", "amount"),
    [
        ("(x - y)^2", 0, mix((0, "1/2"), (1, "1/2")), "1/4"),
        ("(x - y)^2", 1, mix(("1/2", 1)), "1/4"),
        ("y^3 - y + x", 0, mix((0, 1)), "-2*sqrt(3)/9"),
        ("x + y if y > 0 else 5", 0, mix((1, 1)), "1"),
        ("x - y if y < 1 else 5", 0, mix((1, 1)), "0"),
        ("-1 if y^2 == x else 0", 0, mix(("1/2", 1)), "-1"),
        ("-1 if y == x else 0", 0, mix(("sqrt(2)/2", "1/3"), (1, "2/3")), "-2/3"),
        ("y", 0, mix((0, 1)), "0"),
        ("x", 1, mix((0, 1)), "1"),
        ("1/(1 + x*y)", 0, mix((1, 1)), "1/2"),
        (DUEL, 0, mix(density=[("1/3", 1, "1/(4x^3)")]), "0"),
        (DUEL, 1, mix(density=[("1/3", 1, "1/(4y^3)")]), "0"),
        ("abs(x - y)", 0, mix((0, "1/4"), (1, "1/4"), density=[(0, 1, "1/2")]), "3/8"),
    ],
)
def test_a_guarantee_is_exact(payoff, player, strategy, amount, where):
    square, amount = game(payoff, where), parse_term(amount)
    assert flaw_in(square, player, strategy) is None
    assert beating_reply(square, player, strategy, amount) is None
    reply = beating_reply(square, player, strategy, amount + (1 - 2 * player) * TINY)
    assert holds_at(square.choices(1 - player), reply)


@pytest.mark.parametrize("seed", range(25))
@pytest.mark.slow
def test_root_isolation_agrees_with_z3(seed):
    rng = random.Random(seed)

    def part():
        a, b, c, d = (rng.randint(-3, 3) for _ in range(4))
        return f"({a}*x + {b}*y + {c}*y^2 + {d}/2)"

    op = rng.choice(["<", "<=", "=="])
    payoff = f"max({part()}, {part()}) if {part()} {op} 0 else abs({part()})*sign({part()})"
    strategy = mix((Fraction(rng.randint(0, 4), 4), "1/3"), (Fraction(rng.randint(0, 3), 3), "2/3"))
    player = seed % 2
    for amount in (-2, Fraction(-1, 2), 0, 1, 3):
        swept, decided = (
            beating_reply(game(payoff, where), player, strategy, amount) is None
            for where in ("True", "a > 0")
        )
        assert swept == decided


@pytest.mark.parametrize("where", ["True", "a > 0"])
def test_only_allowed_replies_count(where):
    square = game("x - 1/y", where, ("True", "y >= 1/4 and y != 1/2"))
    assert beating_reply(square, 0, mix((1, 1)), -3) is None
    assert beating_reply(square, 0, mix((1, 1)), -3 + TINY)["y"] >= Fraction(1, 4)
    square = game("-1 if y == 1/2 else 0", where, ("True", "y != 1/2"))
    assert beating_reply(square, 0, mix((1, 1)), 0) is None


@pytest.mark.parametrize(
    ("strategy", "cause"),
    [
        (mix(), "less than 1"),
        (mix((0, "1/2"), (1, "1/2 - 1/10^30")), "less than 1"),
        (mix((0, "1/2"), (1, "1/2 + 1/10^30")), "more than 1"),
        (mix((0, "-1/10^30"), (1, "1 + 1/10^30")), "no probability"),
        (mix(("1 + 1/10^30", 1)), "not among"),
        (mix(("-1/10^30", 1)), "not among"),
        (mix(("1/2", 1)), "not among"),
        (mix(("1/(a - 1)*0", 1)), "not among"),
        (mix((0, "(a - 1)/(a - 1)")), "no probability"),
        (mix(density=[("-1/4", "1/4", 2)]), "no interval"),
        (mix(density=[("3/4", "5/4", 2)]), "no interval"),
        (mix((0, 1), density=[("1/4", 0, 2)]), "no interval"),
        (mix(density=[(0, "1/4", "96x - 8")]), "negative"),
        (mix(density=[(0, 1, 1)]), "constraint"),
        (mix(density=[("2/3", 1, "1/x")]), "less than 1"),
        (mix(density=[("2/3", 1, "5/(2x)")]), "more than 1"),
    ],
)
def test_what_is_no_distribution_has_a_flaw(strategy, cause):
    flaw = flaw_in(game("x*y", "a > 0", ("x <= 1/3 or x >= 2/3", "True")), 0, strategy)
    assert cause in "".join(map(str, flaw.cause))


def test_what_has_no_probability_may_lie_anywhere():
    square = game("y/(x - 2)", "True", ("x < 1/3 or x > 2/3", "True"))
    strategy = mix((2, 0), density=[(0, "1/3", 3), ("1/3", 1, 0), (1, 1, 5)])
    assert flaw_in(square, 0, strategy) is None
    assert beating_reply(square, 0, mix((2, 0), (0, 1)), Fraction(-1, 2)) is None


def test_a_density_may_end_where_the_choices_do():
    square = game("x*y", "True", ("1/4 < x < 3/4", "True"))
    assert flaw_in(square, 0, mix(density=[("1/4", "3/4", 2)])) is None


def test_a_logarithm_is_compared_exactly():
    square, uniform = game("1/(1 + x) + y"), mix(density=[(0, 1, 1)])
    assert beating_reply(square, 0, uniform, parse_term("0.693147180")) is None
    assert beating_reply(square, 0, uniform, parse_term("0.693147181")) == {"y": 0}
    assert beating_reply(square, 0, uniform, parse_term("log(6) - log(3)")) is None
    assert beating_reply(square, 0, uniform, parse_term("log(2) + 10^-90")) == {"y": 0}


def test_a_formula_with_a_pole_proves_nothing():
    with pytest.raises(UndecidedError, match="no value at"):
        beating_reply(game("x*y", "a >= 0"), 0, mix((0, 1)), parse_term("-1/a"))
    with pytest.raises(UndefinedError, match="no value at x = 1, y = 1"):
        beating_reply(game("1/(x + y - 2)"), 0, mix((0, 1)), -5)
    with pytest.raises(UndefinedError):
        line_for("y", []).cells(parse_term("1/(2y^2 - 1)^2"))


def test_constants_share_a_line_only_within_one_field(monkeypatch):
    cube_roots = [parse_term("root(t^3 - 2, 1)"), parse_term("root(t^3 - 4, 1)")]
    line = line_for("y", cube_roots)
    assert line.theta == real_at(cube_roots[0])
    assert line.negative_point([(1, cube_roots[0] ** 2), (-1, cube_roots[1])], True) is None
    assert line_for("y", [parse_term("sqrt(2) + sqrt(3)")]) is None
    assert line_for("y", [parse_term("sqrt(y)")]) is None
    monkeypatch.setattr("exactgame.exact.relations.coordinates", lambda *_: [0, 0, 1])
    monkeypatch.setattr("exactgame.checking.square.line.in_field", in_field.__wrapped__)
    assert line_for("y", [parse_term("root(t^3 - 5, 1) + root(t^3 - 26, 1)")]) is None


@pytest.mark.parametrize("formula", ["1/x^2", "1/(x - 1/4)^2", "1/(x - 1/8)^2"])
def test_a_density_without_a_value_is_not_judged(formula):
    with pytest.raises(UndecidedError, match=r"no value|unbounded"):
        flaw_in(game("x*y"), 0, mix(density=[(0, "1/4", formula)]))


def test_the_reply_that_is_named_is_the_best_one():
    reply = beating_reply(game("(y - 3/7)^2 + x"), 0, mix((0, 1)), 1)
    assert reply == {"y": Fraction(3, 7)}


def test_a_rational_polynomial_keeps_its_degree_in_a_number_field(monkeypatch):
    monkeypatch.setattr("exactgame.exact.algebraic.MAX_ROOT_DEGREE", 3)
    line = line_for("y", [parse_term("sqrt(2)")])
    assert line.negative_point([(1, parse_term("(3y - 1)^2*(y + 1)"))], True) is None
