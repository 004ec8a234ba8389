from fractions import Fraction
from itertools import permutations, product

import pytest

import exactgame as eg


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("simplified-poker", "-1/18"),
        ("simplified-poker-full", "-1/18"),
        ("skin-game", "1/5"),
        ("johnson-example", "8/5"),
        ("kuhn-example", "2"),
        ("modified-matching-pennies", "1/5"),
        ("rock-paper-scissors", "0"),
    ],
)
def test_published_values(name, value):
    assert eg.solve(eg.load(name)).value == Fraction(value)


def test_morra_has_the_four_published_strategies(cli):
    found = cli("solve", "morra", "--all", "--format", "json").json["extreme"][0]
    published = [(5, 4, 3), (16, 12, 9), (20, 15, 12), (25, 20, 16)]
    assert {tuple(Fraction(x[k]) for k in (2, 4, 6)) for x in found} == {
        tuple(Fraction(weight, sum(weights)) for weight in weights) for weights in published
    }


def test_blotto_counts_the_fields_won():
    rows, columns = ([s for s in product(range(5), repeat=3) if sum(s) == n] for n in (4, 3))
    assert eg.load("blotto", a=4, b=3).payoffs == tuple(
        tuple(sum((x > y) - (x < y) for x, y in zip(r, c, strict=True)) for c in columns)
        for r in rows
    )


def play(first, second, high):
    """One deal by the rules, from each player's plan as two binary digits."""
    showdown = 1 if high else -1
    if first & 2:
        return 2 * showdown if second & 1 else 1
    if second & 2:
        return 2 * showdown if first & 1 else -1
    return showdown


def test_the_full_poker_matrix_follows_the_rules():
    assert eg.load("simplified-poker-full").payoffs == tuple(
        tuple(
            Fraction(sum(play(a[k], b[m], k > m) for k, m in permutations(range(3), 2)), 6)
            for b in product(range(4), repeat=3)
        )
        for a in product(range(3), repeat=3)
    )
