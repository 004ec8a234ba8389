import random

import pytest

from exactgame.checking.cells import cells, first_failure
from exactgame.errors import UndecidedError, UndefinedError
from exactgame.exact.parser import parse_condition, parse_term
from exactgame.exact.points import holds_at
from exactgame.exact.spans import Span
from exactgame.exact.terms import any_of, make, symbol


def least(claim, hypothesis="1 == 1"):
    point = first_failure(parse_condition(hypothesis), parse_condition(claim), "n", Span(1))
    return point and point["n"]


def cut(text):
    return [(span, term) for span, (term,) in cells([parse_term(text)], "n", Span(1))]


def formula(rng, depth):
    if depth == 0:
        return rng.choice(["n", "n", "(n - 7)", "(-1)^n", "2^n/99", str(rng.randint(-9, 30))])
    a, b, k = formula(rng, depth - 1), formula(rng, depth - 1), rng.choice([2, 3, -4, 7])
    forms = ["({} + {})", "({} - {})", "({} * {})", "({} / {})", "min({}, {})", "max({}, {})"]
    forms += ["abs({})", "sign({})", f"({{}} % {k})", f"({{}} // {k})", "({} if {} < n else 1)"]
    return rng.choice([*forms, "({} // {})"]).format(a, b)


@pytest.mark.parametrize("seed", range(80))
def test_every_failure_is_found_in_order(seed):
    rng = random.Random(seed)
    text = f"{formula(rng, 2)} + n - n {rng.choice(['<', '<=', '!=', '>='])} {formula(rng, 1)}"
    try:
        claim = parse_condition(text)
    except UndefinedError:
        claim = parse_condition("n < 9")
    found, span = [], Span(1, 40)
    while span and (point := first_failure(True, claim, "n", span)):
        found.append(point["n"])
        span = span.between(point["n"] + 1)
    assert found == [n for n in range(1, 41) if not holds_at(claim, {"n": n})]


@pytest.mark.parametrize(
    ("claim", "n"),
    [
        ("n^2 < 10^12", 10**6),
        ("n // 10^6 == 0", 10**6),
        ("n % 10^9 != 0", 10**9),
        ("n^2 != 2*10^12", None),
        ("n % 2 == 0 or n < 100", 101),
        ("(n - 1) // 2 + n // 2 == n - 1", None),
        ("1/(n - 500) != 0", 500),
        ("(n - 500)^-1 != 0", 500),
        ("(n - 500)/(n - 500) == 1", 500),
        ("(n - 500)^-1*(n - 500) == 1", 500),
        ("3^-n > 0 and 2^n > n", None),
        ("(1/3)^n == 1/3^n", None),
        ("(-2)^n > 0 or n % 2 == 1", None),
        ("1000*n > (11/10)^n", 123),
        ("n^3*(9/10)^n < 1000", 21),
        ("2^n + 2^n + 2^n > 2*2^n - 3^n/10^6 + n", None),
        ("(11/10)^n < 50 + 1/2^n", 42),
        ("n*2^n >= 2^n", None),
        ("2^n <= 2 or n % 2 == 0", 3),
        ("0^(n - 1) > 0 or n % 2 == 0", 3),
        ("(2^n*2^n - 4^n)*n + 3^n - n > 0", None),
    ],
)
def test_late_failures(claim, n):
    assert least(claim) == n


def test_real_names_beside_n():
    assert least("a*n < 10^6", "0 < a <= 1") == 10**6
    assert least("a*n >= a", "a >= 0") is None
    assert least("a < 2", "a*n == 7 - n") == 1
    assert least("(n - 5/2)^2 > a", "a <= 1/5") is None
    assert least("a < 0 or (n < 9 if n % 2 else n < 5)") == 6


def test_what_cannot_be_followed_is_undecided(monkeypatch):
    monkeypatch.setattr("exactgame.checking.cells.MAX_CELLS", 50)
    with pytest.raises(UndecidedError, match="no one form"):
        least("sum(k for k in 1..n % 3) + n // 361 >= 0")


@pytest.mark.parametrize(
    ("claim", "n"),
    [
        ("n % 2 == 0 and n < 30 or n % 2 == 1 and n*a < 9", 9),
        ("n % 2 == 1 and n*a < 31 or n % 2 == 0 and n*a < 8", 8),
        ("n % 2 == 1 and n*a < 7 or n % 2 == 0 and n*a < 30", 7),
        ("a/(n - 50) < 9", 50),
        ("a*(n - 50)^-1 < 9", 50),
        ("0^n == 0 and 1^n == 1 and n < 9", 9),
    ],
)
def test_the_least_failure_is_found_across_cells_with_a_real_name(claim, n):
    assert least(claim, "0 <= a <= 1") == n


def test_a_remainder_by_zero_has_no_value():
    n = symbol("n")
    claim = any_of(make("<", n, 5), make("==", make("%", n, 0), 0))
    assert first_failure(True, claim, "n", Span(1)) == {"n": 5}


def test_the_longest_period_is_split_by_residue(monkeypatch):
    monkeypatch.setattr("exactgame.checking.cells.MAX_PERIOD", 6)
    monkeypatch.setattr("exactgame.checking.cells.MAX_CELLS", 20)
    assert cut("n % 6") == [(Span(k, None, 6), k % 6) for k in range(1, 7)]
    for longer in ("n % 7", "n % 3 + n % 4"):
        with pytest.raises(UndecidedError, match="no one form"):
            cut(longer)


@pytest.mark.parametrize("text", ["(n - 5)^0", "(n - 5)^2", "0^n", "2^n"])
def test_a_power_without_a_pole_or_a_negative_base_does_not_branch(text):
    assert all(span.last is None and term == parse_term(text) for span, term in cut(text))


def test_a_power_that_leads_from_the_start_needs_no_small_cases():
    assert cut("sign(3^n - 2^n)") == [(Span(1, None, 2), 1), (Span(2, None, 2), 1)]


def test_a_power_that_cancels_does_not_count_as_the_fastest():
    term = "sign(3^n - 2^n + 2^n*4^n - 8^n)"
    assert cut(term) == [(Span(1, None, 2), 1), (Span(2, None, 2), 1)]
