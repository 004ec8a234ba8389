import ast
import random
from fractions import Fraction

import pytest

from exactgame.errors import InputError, UndefinedError
from exactgame.exact.parser import parse_condition, parse_index_set, parse_term
from exactgame.exact.printing import term_text
from exactgame.exact.symbolic import from_sympy, to_sympy
from exactgame.exact.terms import evaluate, substitute, symbol

POINT = {"a": Fraction(3, 2), "b": -2, "n": 4}


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("0.1", Fraction(1, 10)),
        ("2e3", 2000),
        ("2a", 3),
        ("2a^2", Fraction(9, 2)),
        ("-2^2", -4),
        ("2^3^2", 512),
        ("2^-n", Fraction(1, 16)),
        ("(a + 1)(a − 1)", Fraction(5, 4)),
        ("a²", Fraction(9, 4)),
        ("1/(2a)", Fraction(1, 3)),
        ("-7 // 2 + -7 % 2", -3),
        ("sum(k*a for k in 1..n)", 15),
        ("sum(1 for i in 1..n, j in 1..i if i != j)", 6),
        ("sqrt(n) + 4^(3/2)", 10),
        ("1/0 if b > 0 else sign(b)", -1),
        ("(n == 4) * 3", 3),
        ("min(a, b, n) + max(a, abs(b))", 0),
    ],
)
def test_formulas(text, value):
    assert evaluate(parse_term(text), POINT) == value


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1/2a", "ambiguous"),
        ("2^3a", "ambiguous"),
        ("a(b + 1)", "not a function"),
        ("__import__('os')", "not a function"),
        ("a.b", "character 2"),
        ("3 apples", "character 3"),
        ("1/0", "zero"),
        ("1/(2 - 2)", "zero"),
        ("a > 0", "condition"),
        ("", "ends"),
        ("9^9^9^9", "limit"),
        ("1e999999999", "limit"),
        ("a^100000", "at most"),
        ("(" * 10_000 + "1" + ")" * 10_000, "limit"),
        ("-" * 10_000 + "1", "limit"),
        ("/".join("a" * 10_000), "limit"),
        ("sum(k for k in 1..10**12)", "limit"),
        ("sum(sum(j for j in 1..k*10**7) for k in 1..10**5)", "limit"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_refusals_give_the_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_term(text)


def test_folding_keeps_what_may_be_undefined():
    with pytest.raises(UndefinedError):
        evaluate(parse_term("0 * (1/a)"), {"a": 0})
    assert evaluate(parse_condition("a != 0 and 1/a > 2"), {"a": 0}) is False


def test_a_sum_does_not_capture_a_name():
    term = substitute(parse_term("sum(k*a for k in 1..n)"), {"a": symbol("k")})
    assert evaluate(term, {"k": 10, "n": 3}) == 60


def test_index_sets():
    indices = parse_index_set("h in 0..n, k in 0..n if h + k <= n")
    fixed = indices.map_terms(lambda term: substitute(term, {"n": 1}))
    assert fixed.members() == [{"h": 0, "k": 0}, {"h": 0, "k": 1}, {"h": 1, "k": 0}]
    assert parse_index_set(str(indices)) == indices
    with pytest.raises(InputError, match="limit"):
        parse_index_set("i in 1..10**12").members()


def random_formula(rng, depth):
    if depth == 0:
        return rng.choice(["a", "b", "n", "1", "2", "3", "0"])
    x, y, z = (random_formula(rng, rng.randrange(depth)) for _ in range(3))
    return rng.choice(
        [
            *(f"{x} {op} {y}" for op in ("+", "-", "*", "/", "//", "%")),
            *(f"({x}) {op} ({y})" for op in ("-", "*", "/")),
            *(f"-({x})", f"({x}) ** 2", f"abs({x})", f"max({x}, {y})"),
            f"({x} if {y} < {z} <= 2 or not {x} == 1 else {z})",
        ]
    )


class Exact(ast.NodeTransformer):
    def visit_Constant(self, node):
        return ast.parse(f"F({node.value})", mode="eval").body

    def visit_BinOp(self, node):
        return ast.Call(ast.Name("F", ast.Load()), [self.generic_visit(node)], [])


def python_value(text):
    tree = ast.fix_missing_locations(Exact().visit(ast.parse(text, mode="eval")))
    names = {"F": Fraction, **{name: Fraction(value) for name, value in POINT.items()}}
    return eval(compile(tree, "oracle", "eval"), names)


def test_reading_and_printing_agree_with_python():
    rng, compared = random.Random(1), 0
    for _ in range(1500):
        text = random_formula(rng, 4)
        try:
            expected = python_value(text)
        except ZeroDivisionError:
            continue
        term = parse_term(text)
        assert evaluate(term, POINT) == expected == python_value(term_text(term)), text
        compared += 1
    assert compared > 1000


@pytest.mark.parametrize("text", ["a/(a + b)**2", "max(a, abs(b)) - n % 3", "a if b < 0 else 1"])
def test_sympy_round_trip(text):
    term = parse_term(text)
    assert evaluate(from_sympy(to_sympy(term)), POINT) == evaluate(term, POINT)
