import random
from fractions import Fraction

import mpmath
import pytest
import sympy

from exactgame.checking.reals import counterexample
from exactgame.errors import InputError, UndecidedError, UndefinedError
from exactgame.exact.elementary import normal
from exactgame.exact.parser import parse_condition, parse_term
from exactgame.exact.points import bounds_at, holds_at, value_at
from exactgame.exact.symbolic import from_sympy, to_sympy
from exactgame.exact.terms import CONSTANTS, all_of, negation, substitute

OMEGA = "root(exp(-t) - t, 0, 1)"


def term(text):
    return substitute(parse_term(text), CONSTANTS)


def condition(text):
    return substitute(parse_condition(text), CONSTANTS)


@pytest.mark.parametrize(
    ("left", "right"),
    [
        ("log(6) - ln(2)", "log(3)"),
        ("log(1 + sqrt(2))", "-log(sqrt(2) - 1)"),
        ("4*atan(1/5) - arctan(1/239)", "pi/4"),
        ("atan(1) + atan(2) + atan(3)", "pi"),
        ("atan(2 - sqrt(3))", "pi/12"),
        ("e^(1/2)*exp(1/3)", "exp(5/6)"),
        ("exp(log(8)/3)", "2"),
        ("4^(1/3)*2^(1/3)", "2"),
        ("2^sqrt(2)*2^(1 - sqrt(2))", "2"),
        (f"{OMEGA}*exp({OMEGA})", "1"),
        (OMEGA, "root(u*exp(u) - 1, 1/2, 2)"),
        ("integral(2u/(1 + u^2), u, 0, 2)", "log(5)"),
        ("floor(100*pi) + max(e, pi) - pi", "314"),
    ],
)
def test_an_equality_is_proved_and_a_near_miss_is_not(left, right):
    assert holds_at(condition(f"{left} == {right}"))
    assert holds_at(condition(f"{left} < {right} + 10^-200"))


@pytest.mark.parametrize(
    "text",
    [
        "exp(pi*sqrt(163)) == 262537412640768744",
        "atan(2) + atan(3) == -pi/4",
        "log(-1)*0 == 0",
        "log(log(2) - 1) == log(log(2) - 1)",
        "1/(exp(2) - e*e) > 0 or 1/(exp(2) - e*e) <= 0",
        "exp(1/(sqrt(2)^2 - 2)) > 0",
        "(1 - e)^(1/3) < 0",
        "integral(1/(t^2 - 2), t, 0, 2) < 9",
        "root(exp(t) - 3, 0, 1) > 0",
    ],
)
def test_what_is_false_or_has_no_value_does_not_hold(text):
    try:
        assert not holds_at(condition(text))
    except UndefinedError:
        assert "log(-1)" in text


def test_digits_prove_no_equality():
    with pytest.raises(UndecidedError, match="not proved"):
        holds_at(condition("integral(4/(1 + t^2), t, 0, 1) == pi"))
    with pytest.raises(UndecidedError, match="rise or to fall"):
        value_at(term("root(t^3 - t, -2, 2)"))


def test_a_relation_that_digits_suggest_is_confirmed(monkeypatch):
    monkeypatch.setattr("exactgame.exact.elementary.integer_relation", lambda x, _: [1] * len(x))
    assert normal(term("log(3 + sqrt(11)) + log(4 + sqrt(11))")) != 0
    assert normal(term("pi + atan(7/9)")) != 0


def random_formula(rng, depth, names):
    if not depth:
        return rng.choice([*names, *names, "1", "2", "(1/3)", "(-1)", "sqrt(2)"])
    a, b = (random_formula(rng, rng.randrange(depth), names) for _ in range(2))
    shapes = ["({} + {})", "({} - {})", "({}*{})", "({}/{})", "exp({}/2)", "log({})", "atan({})"]
    return rng.choice([*shapes, "log({}*{})", "sqrt({}*{})", "({})^(2/3)", "abs({})"]).format(a, b)


def oracle(formula, **values):
    """In mpmath's floats; None where a step leaves the real numbers."""
    if not hasattr(formula, "op"):
        return mpmath.mpf(formula.numerator) / formula.denominator
    if formula.op == "name":
        return oracle(values[formula.name])
    args = [oracle(arg, **values) for arg in formula.args]
    own = {"+": lambda *a: sum(a), "*": lambda *a: mpmath.fprod(a), "/": mpmath.fdiv, "abs": abs}
    own |= {"**": mpmath.power, "radical": mpmath.power, "pi": lambda: +mpmath.pi}
    if None in args or (formula.op in ("/", "log") and abs(args[-1]) < 1e-11):
        return None
    found = (own.get(formula.op) or getattr(mpmath, formula.op))(*args)
    return found if isinstance(found, mpmath.mpf) and abs(found) < 1e6 else None


def random_terms(seed, names, count):
    rng = random.Random(seed)
    while count:
        try:
            yield term(random_formula(rng, 4, names))
            count -= 1
        except InputError:
            continue


def test_the_normal_form_and_the_balls_keep_the_value():
    compared = 0
    for formula in random_terms(1, "xy", 120):
        try:
            form = normal(formula)
        except (UndecidedError, UndefinedError):
            continue
        for x, y in ((Fraction(3, 7), Fraction(-8, 5)), (Fraction(-2, 9), Fraction(-7, 3)), (3, 5)):
            if (true := oracle(formula, x=x, y=y)) is not None:
                for each in (formula, form):
                    low, _ = bounds_at(each, Fraction(1, 10**12), {"x": x, "y": y})
                    assert float(low) == pytest.approx(true, abs=1e-6), formula
                compared += 1
    assert compared > 150


@pytest.mark.parametrize(("names", "count"), [("x", 60), ("xy", 12)])
def test_a_proved_inequality_holds_on_a_grid(names, count):
    box = condition(" and ".join(f"1/4 <= {name} <= 2" for name in names))
    marks = [Fraction(k, 4) for k in range(1, 9)]
    outcomes = []
    for formula in random_terms(2, names, count):
        claim = substitute(parse_condition("f > -1/2"), {"f": formula})
        try:
            outcomes.append(point := counterexample(box, claim, budget=10**6))
        except UndecidedError:
            continue
        if point is None:
            assert all(oracle(formula, x=x, y=y) > -0.5 for x in marks for y in marks[::3]), formula
        else:
            assert not holds_at(claim, point) and holds_at(box, point)
    assert outcomes.count(None) > count / 4 and len(outcomes) > count * 3 / 4


@pytest.mark.parametrize(
    ("hypothesis", "claim"),
    [
        ("True", "exp(x) >= 1 + x"),
        ("x > 0", "x*log(x) >= -1/e"),
        ("x > 0", "log(1 + x) >= 2x/(2 + x)"),
        ("x > 0", "atan(x) + atan(1/x) == pi/2"),
        ("x > 0", "x^(1/3) <= (x + 2)/3"),
        ("0 <= x <= 1", "max(exp(-x), x) >= 0.567"),
        ("True", "2^x > x"),
        ("x > 0 and y > 0", "log(x*y) == log(x) + log(y)"),
        ("x < y", "exp(x) < exp(y)"),
        ("0 < x < 1 and 0 < y < 1", "exp(x*y) < 2.72"),
    ],
)
def test_true_statements_are_proved(hypothesis, claim):
    assert counterexample(condition(hypothesis), condition(claim)) is None


@pytest.mark.parametrize(
    ("hypothesis", "claim"),
    [
        ("True", "exp(x) > 1 + x"),
        ("x > 0", "x*log(x) >= -0.36787944117"),
        ("x > 0", "x*log(x) > -1/e"),
        ("x != 0", "atan(x) + atan(1/x) == pi/2"),
        ("True", "exp(-x) != x"),
        ("True", "sqrt(exp(x)*x^2) == x*exp(x/2)"),
        ("0 < x < 1 and 0 < y < 1", "exp(x*y) < 2.7"),
    ],
)
def test_false_statements_get_a_witness(hypothesis, claim):
    point = counterexample(condition(hypothesis), condition(claim))
    assert holds_at(all_of(condition(hypothesis), negation(condition(claim))), point)


@pytest.mark.parametrize(
    ("hypothesis", "claim"),
    [("x >= 0", "log(x) <= x - 1"), ("x*y > 0", "log(x*y) == log(x) + log(y)")],
)
def test_a_statement_fails_where_it_has_no_value(hypothesis, claim):
    assert counterexample(condition(hypothesis), condition(claim))["x"] <= 0


@pytest.mark.parametrize(
    "text",
    ["4/pi", "exp(-x)*log(2)", "x^(2/3)", "atan(x)^2", OMEGA, "integral(1/(s^3 + 2), s, 0, x)"],
)
def test_a_formula_survives_printing_and_sympy(text):
    formula = term(text)
    assert term(str(formula)) == formula
    assert normal(from_sympy(to_sympy(formula)) - formula) == 0
    near = bounds_at(formula, Fraction(1, 10**12), {"x": 2})[0]
    assert float(to_sympy(formula).subs(sympy.Symbol("x"), 2)) == pytest.approx(float(near))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("(-8)^(1/3)", "negative"),
        ("log(0)", "not positive"),
        ("x^0.0001", "at most 1,000"),
        ("log(8, 2)", "takes 1 argument"),
        ("root(exp(t) - a, 0, 1)", "write root"),
        ("integral(a*t, t, 0, 1)", "in t alone"),
    ],
)
def test_bad_formulas_are_refused(text, message):
    with pytest.raises(InputError, match=message):
        parse_term(text)
