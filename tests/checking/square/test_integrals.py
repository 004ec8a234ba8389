import re
from fractions import Fraction
from functools import partial

import mpmath
import pytest

from exactgame.checking.square.integrals import integral
from exactgame.checking.square.primitives import Integrator
from exactgame.errors import UndecidedError
from exactgame.exact.parser import parse_condition, parse_term
from exactgame.exact.points import bounds_at, value_at

UNIT = parse_condition("0 <= y <= 1")
CLOSE = Fraction(1, 10**12)


def number(term, y):
    return bounds_at(term, CLOSE, {"y": y})[0]


def midpoint_rule(text, low, high, y, steps=4000):
    """Python itself reads the formula here, in floats."""
    function = eval(
        f"lambda x, y: {text.replace('^', '**')}", {"sign": lambda t: (t > 0) - (t < 0)}
    )
    width = float(high - low) / steps
    return width * sum(function(float(low) + (k + 0.5) * width, float(y)) for k in range(steps))


@pytest.mark.parametrize(
    "text",
    [
        "abs(x - y)",
        "max(x, y, 1 - 2*x)*min(x^2, y)",
        "sign(y - 2*x)*x",
        "x if x*y < 1/4 else -1",
        "1 if (2*y - 1)*x^2 + x > 1/2 else x",
        "1 if x^2 + y^2 < 1 else -x",
        "1 if (x - 1/2)^2 + y > 1/8 else 0",
        "1 if (x - y)^2 > 0 and not (x < 1/4 or x > 3/4) else 0",
        "2 if 3*x^3 > 1 else y",
        "1 if y*(x - 1/2) == 0 else 3",
        "sign(max(x, 1/2) - 1/2)",
        "1 if x < 1/4 or x > y else 0",
        "1/(1 + x*y)^2",
        "x/(1 + x^2)^2 + y",
    ],
)
def test_an_integral_agrees_with_the_midpoint_rule(text):
    term, low = parse_term(text), Fraction(1, 10)
    exact = integral(term, "x", low, 1, UNIT)
    for y in (0, Fraction(1, 16), Fraction(1, 2), Fraction(7, 9), 1):
        assert abs(number(exact, y) - midpoint_rule(text, low, 1, y)) < 0.001


def test_an_end_may_depend_on_the_other_names():
    exact = integral(parse_term("abs(x - 1/2)"), "x", 0, parse_term("y"), UNIT)
    values = [value_at(exact, {"y": y}) for y in (0, Fraction(1, 2), 1)]
    assert values == [0, Fraction(1, 8), Fraction(1, 4)]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("exp(x^2)", "no method here integrates"),
        ("1/x", "unbounded"),
        ("1/(x - y)^2 if x != y else 0", "unbounded"),
        ("1/x^2 if x > 0 else 0", "unbounded"),
        ("1/(1 - x)^2 if x < 1 else 0", "unbounded"),
        ("floor(3x)", "no method here integrates"),
        ("1 if x^3 + x > y else 0", "degree 3"),
    ],
)
def test_what_cannot_be_integrated_is_undecided(text, reason):
    with pytest.raises(UndecidedError, match=reason):
        integral(parse_term(text), "x", 0, 1, UNIT)


def test_the_limit_on_cuts(monkeypatch):
    monkeypatch.setattr("exactgame.checking.square.integrals.MAX_CUTS", 1)
    assert integral(parse_term("abs(x - 1/2)"), "x", 0, 1, True) == Fraction(1, 4)
    with pytest.raises(UndecidedError, match="more than 1 cases"):
        integral(parse_term("abs(x - 1/3) + abs(x - 2/3)"), "x", 0, 1, True)


@pytest.mark.parametrize(
    "text",
    [
        "1/(sqrt(x)*(1 + x))",
        "exp(-abs(x - y))",
        "1/(1 + x*y)",
        "1/(1 + y*x^2)",
        "x/(3 - x^2) + 1/(1 + (x - y)^2)",
        "abs(x - y)/sqrt(x*(1 - x))",
        "-log(x)",
        "x*log(1 + x) + atan(x)",
        "log(1 + x)/(1 + x)",
        "x^(1/3) + 2^x",
        "1/(1 + exp(x))",
        "sqrt(1 + x^2)",
        "x/sqrt(x^2 + 2x + 3)^3",
        "(x + y)/(x^3 + x + 1)",
        "x^2*exp(x*y)",
        "sqrt(abs(x - y))",
    ],
)
def test_an_elementary_integral_agrees_with_quadrature(text):
    exact = integral(parse_term(text), "x", 0, 1, UNIT)
    source = re.sub(r"(\d)x", r"\1*x", text).replace("^", "**")
    function = eval(f"lambda x, y: {source}", dict(vars(mpmath)))
    for y in (0, Fraction(1, 4), 1):
        true = mpmath.quad(partial(function, y=float(y)), sorted({0, float(y), 1}))
        assert float(number(exact, y)) == pytest.approx(true, abs=1e-7)


@pytest.mark.parametrize("guess", ["2*atan(x)", "-atan(1/(2x - 1))/2"])
def test_a_wrong_antiderivative_is_rejected(monkeypatch, guess):
    """The second has the right derivative, but jumps at 1/2."""
    monkeypatch.setattr(Integrator, "primitive", lambda *_: parse_term(guess))
    with pytest.raises(UndecidedError):
        integral(parse_term("1/(1 + (2x - 1)^2)"), "x", 0, 1, True)
