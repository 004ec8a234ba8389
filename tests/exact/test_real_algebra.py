import random
from fractions import Fraction

import pytest
import sympy
from flint import fmpz_poly

from exactgame.errors import InputError, UndecidedError, UndefinedError
from exactgame.exact.algebraic import enclosure, rational_between, real_roots, real_term
from exactgame.exact.intervals import solution_set
from exactgame.exact.parser import parse_condition, parse_term
from exactgame.exact.points import complement, defined, holds_at, real_at, value_at
from exactgame.exact.polynomials import Ring, dot, simplified
from exactgame.exact.symbolic import to_sympy
from exactgame.exact.terms import evaluate
from exactgame.solvers.elimination import TOTAL, solve_system
from exactgame.solvers.inequalities import polynomial_condition


@pytest.mark.parametrize(
    ("text", "factored"),
    [
        ("(2a*b^2 - a^3 - a*b^2 + 2a^2*b - 2a*b^2)/(a^2 + 2a*b + b^2)", "-a*(a - b)**2/(a + b)**2"),
        ("1/a + 1/b", "(a + b)/(a*b)"),
        ("-(b - 2)/(12 + 6b)", "(2 - b)/(6*(b + 2))"),
        ("(a^2 - 1)/(a - 1) - a", "1"),
        ("2abs(a) + abs(a)", "3*abs(a)"),
        ("sqrt(a)*sqrt(a)*sqrt(a)", "a*sqrt(a)"),
    ],
)
def test_formulas_are_factored_in_lowest_terms(text, factored):
    assert repr(simplified(parse_term(text))) == factored


def random_formula(rng, depth):
    if depth == 0:
        return rng.choice(["a", "b", "2", "(-3)", "(1/2)"])
    left, right = random_formula(rng, depth - 1), random_formula(rng, depth - 1)
    return rng.choice([f"({left} {op} {right})" for op in "++-**/"] + [f"({left})^2"])


@pytest.mark.parametrize("seed", range(40))
def test_simplifying_keeps_the_value_and_is_canonical(seed):
    rng = random.Random(seed)
    point = {"a": Fraction(101, 7), "b": Fraction(-53, 11)}
    text = random_formula(rng, 3)
    try:
        expected = evaluate(term := parse_term(text), point)
    except UndefinedError:
        term, expected = parse_term("a/b"), point["a"] / point["b"]
    short = simplified(term)
    assert evaluate(short, point) == expected
    assert simplified(parse_term(f"({short})*(a + 1) - a*({term})")) == short


def test_a_huge_expansion_is_refused():
    with pytest.raises(UndecidedError, match="limit"):
        simplified(parse_term("(a + b + c + d + 1)^900"))


@pytest.mark.parametrize("seed", range(25))
def test_real_roots_agree_with_sympy(seed):
    rng = random.Random(seed)
    parts = [fmpz_poly([rng.randint(-9, 9) for _ in range(rng.randint(1, 4))] + [2]) for _ in "abc"]
    polynomial = parts[0] ** 2 * parts[1] * parts[2]
    oracle = sympy.Poly([int(c) for c in polynomial.coeffs()[::-1]], sympy.Symbol("x"))
    expected = sorted(oracle.intervals(eps=sympy.Rational(1, 10**9)))
    roots = real_roots(polynomial)
    assert len(roots) == len(expected)
    for root, ((low, high), _) in zip(roots, expected, strict=True):
        assert Fraction(low.p, low.q) <= root <= Fraction(high.p, high.q)
        assert real_at(parse_term(str(real_term(root)))) == root


def test_roots_that_differ_by_almost_nothing_are_told_apart():
    low, high = (real_at(parse_term(text)) for text in ("sqrt(2)", "sqrt(2 + 10^-60)"))
    assert low < rational_between(low, high) < high
    left, right = enclosure(low, Fraction(1, 10**30))
    assert left**2 < 2 < right**2 and right - left <= Fraction(1, 10**30)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("sqrt(2)*sqrt(3) - sqrt(6)", "0"),
        ("sqrt(2) + sqrt(3)", "root(x**4 - 10*x**2 + 1, 4)"),
        ("sqrt(3 - 2*sqrt(2))", "sqrt(2) - 1"),
        ("2/(1 - sqrt(5))", "(-1 - sqrt(5))/2"),
        ("root(t^3 - 2, 1)^3", "2"),
        ("(sqrt(2) + sqrt(8)/2)/(sqrt(2) + sqrt(18)/3)", "1"),
        ("-sqrt(2) // 1 + 3 % sqrt(2)", "1 - 2*sqrt(2)"),
        ("min(sqrt(2), 3/2) + abs(1 - sqrt(2))*sign(1 - sqrt(2))", "1"),
    ],
)
def test_algebraic_numbers_have_one_form(text, value):
    assert str(value_at(parse_term(text))) == value


@pytest.mark.parametrize(
    "text", ["1/(sqrt(2)^2 - 2)", "sqrt(1 - sqrt(2))", "root(x^2 + 1, 1)", "0/(sqrt(8) - 2sqrt(2))"]
)
def test_a_constant_without_a_value_is_an_error(text):
    with pytest.raises(UndefinedError):
        value_at(parse_term(text))


def test_root_needs_a_polynomial():
    with pytest.raises(InputError, match="polynomial"):
        value_at(parse_term("root(1/x - 2, 1)"))


@pytest.mark.parametrize(
    "text",
    ["1/a", "1/a if a != 0 else 1/b", "sqrt(a - b)", "a^-2", "1 if a == 0 or b/a > 0 else 0"],
)
def test_defined_says_where_evaluation_succeeds(text):
    term = parse_term(text)
    for point in ({"a": a, "b": b} for a in (-1, 0, 1) for b in (-1, 0, 1)):
        try:
            value_at(term, point)
        except UndefinedError:
            assert not holds_at(defined(term), point)
        else:
            assert holds_at(defined(term), point)


def test_what_has_no_value_is_neither_true_nor_false():
    condition = parse_condition("1/a > 0")
    assert not holds_at(condition, {"a": 0})
    assert not holds_at(parse_condition("not (1/a > 0 and a < 5)"), {"a": 0})
    assert holds_at(complement(condition), {"a": 0})


@pytest.mark.parametrize("seed", range(30))
def test_solution_sets_agree_with_substitution(seed):
    rng = random.Random(seed)
    bases = ["(t^2 - 2)", "(t^3 - 3t + 1)", "t", "(2t - 1)", "(t^2 + 1)", "(t^2 - t - 1)"]

    def comparison():
        left, right = rng.sample(bases, 2)
        op = rng.choice(["<", "<=", "==", "!=", ">=", ">"])
        return f"{left}{rng.choice(['*', '/', '^2*'])}{right} {op} 0"

    condition = parse_condition(f"{comparison()} and not ({comparison()}) or {comparison()}")
    found = solution_set(condition)
    rewritten = polynomial_condition(found, "t")
    assert solution_set(rewritten) == found
    assert "root" not in str(rewritten) and "sqrt" not in str(rewritten)
    ring = Ring("t")
    roots = [r for base in bases for r in real_roots(ring.polynomial(parse_term(base)))]
    for t in [*map(real_term, roots), *(Fraction(k, 5) for k in range(-11, 12))]:
        assert holds_at(rewritten, {"t": t}) == holds_at(condition, {"t": t})


@pytest.mark.parametrize("seed", range(12))
def test_linear_systems_of_formulas(seed):
    rng = random.Random(seed)
    names = ["a", "b"][: 1 + seed % 2]
    texts = ["0", "0", "1", "-2", "a", "1/(a + 1)", f"{names[-1]}^2 - 3"]
    rows = [[parse_term(rng.choice(texts)) for _ in range(4)] for _ in range(3)]
    ring = Ring(names)
    system = [dict(zip((0, 1, 2, TOTAL), map(ring.quotient, row), strict=True)) for row in rows]
    solution = solve_system(system, ring)
    determinant = sympy.Matrix([list(map(to_sympy, row[:3])) for row in rows]).det("berkowitz")
    assert (solution is None) == (sympy.cancel(determinant) == 0)
    for row in system if solution else ():
        assert not dot(((row[j], x) for j, x in solution[0].items()), -row[TOTAL])
