import random
from fractions import Fraction

import pytest

from exactgame.exact.parser import parse_term
from exactgame.exact.terms import evaluate
from exactgame.solvers.guessing import guess_formula, guess_sequence


def cases(text, last=24):
    return {n: evaluate(parse_term(text), {"n": n}) for n in range(1, last + 1)}


@pytest.mark.parametrize(
    ("text", "period", "start"),
    [
        ("-1 if n == 1 else -2/9", 1, 2),
        ("(n - 1)/2", 1, 1),
        ("6/(n*(n + 1)*(2*n + 1))", 1, 1),
        ("-2 if n == 1 else -19/11 - 2*(n - 2)/3", 1, 2),
        ("1/((n + 2)//3)", 3, 1),
        ("0 if n < 5 else n*n//4", 2, 5),
        ("n + 3/2 - (3/2)*3**-n", 1, 1),
        ("2**n/(2**n - 1)", 1, 1),
        ("n*2**n + 5", 1, 1),
        ("3**(n//2) + n % 2", 2, 1),
        ("1/sum(1/k for k in 1..n)", 1, 1),
    ],
)
def test_a_guess_predicts_cases_that_it_never_saw(text, period, start):
    guess = guess_sequence(cases(text), "n")
    assert (guess.period, guess.start) == (period, start)
    for n, value in cases(text, 40).items():
        holding = [formula for formula, where in guess.cases() if evaluate(where, {"n": n})]
        assert [evaluate(formula, {"n": n}) for formula in holding] == [value] * (n >= start)
        assert n < start or evaluate(guess.term, {"n": n}) == value


def test_noise_gives_no_guess():
    rng = random.Random(1)
    noise = {n: Fraction(rng.randint(1, 999), rng.randint(1, 999)) for n in range(1, 25)}
    assert guess_sequence(noise, "n") is None


def test_a_fit_that_predicts_too_little_is_no_guess():
    squares = [(n, n * n + 1) for n in range(1, 7)]
    assert guess_formula(squares[:5], "n") is None
    assert guess_formula(squares, "n") == (parse_term("n**2 + 1"), 1)
