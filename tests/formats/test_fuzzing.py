"""Damaged input ends in an answer or in a clear error, and never in a crash."""

import copy
import json
import random

import pytest

import exactgame as eg
from exactgame.exact.parser import parse_condition, parse_term

SAMPLES = [
    "Title,,\n,left,right\nup,3,-1/2\ndown,(1+2),2.5\n",
    '1,5;"2,25";3\n(4);5;6\n',
    "(3, -3) (1, -1)\n(0, 0) (2, -2)\n",
    "2 3\n\n1 2 3\n4 5 6\n\n-1 -2 -3\n-4 -5 -6\n",
    "\\begin{array}{cc} 1 & \\frac{1}{2} \\\\ 3 & 4 \\end{array}",
    "np.array([[1, 2], [Fraction(1, 3), 4]])",
    "| | a |\n|-|-|\n| b | 1 |\n",
    '[game]\nkind = "matrix"\nrows = "i in 1..n"\ncolumns = "j in 1..2"\n'
    'payoff = "c*i - j"\nlet = {c = "n/2"}\ndefaults = {n = 3}\nwhere = "n >= 1"\n',
    '[game]\nkind = "constrained"\npayoffs = [[1, 2], [3, 0.5]]\nE = [[1, 1]]\ne = [1]\n',
]
NOISE = [*"0123456789,;.\"'()[]{}\\&|/-+^ \t\n=#%e", "−", "½", "\0", "if", "..", "1e9", "²", "é"]
ODDITIES = [
    None,
    True,
    0,
    -1,
    1.5,
    "",
    "x",
    "1/0",
    "sqrt(2)",
    [],
    [[]],
    {},
    {"a": 1},
    ["1"],
    10**30,
]


def damaged(rng, text):
    characters = list(text)
    for _ in range(rng.randint(1, 4)):
        k = rng.randrange(len(characters) + 1)
        characters[k : k + rng.choice([0, 1, 1, 3])] = rng.choices(NOISE, k=rng.randint(0, 2))
    return "".join(characters)


def refusals(attempts):
    """How many attempts end in our own error. Any other exception fails the test."""
    count = 0
    for attempt in attempts:
        try:
            attempt()
        except eg.ExactGameError as error:
            assert str(error)
            count += 1
    return count


@pytest.mark.parametrize("sample", SAMPLES)
@pytest.mark.slow
def test_game_files(write, sample):
    rng = random.Random(sample)
    attempts = [lambda: repr(eg.load(write("game.txt", damaged(rng, sample))))] * 300
    assert refusals(attempts) > 0


def test_formulas():
    rng = random.Random(0)
    text = "sum(k^2 for k in 1..3) - abs(2a)/b if 0 < a <= 1 and not b == 2 else root(x^2 - 2, 1)"
    attempts = [lambda: rng.choice([parse_term, parse_condition])(damaged(rng, text))] * 2000
    assert 0 < refusals(attempts) < 2000


def places(data):
    if isinstance(data, dict | list):
        for key in data if isinstance(data, dict) else range(len(data)):
            yield data, key
            yield from places(data[key])


@pytest.mark.parametrize(
    ("game", "options"),
    [
        ([[2, -1], [-1, 1]], {"all": True}),
        ([["a", 0], [0, 1]], {"where": "a > 0"}),
        ("matching-pennies-tree", {}),
        ("squared-distance", {}),
        ("matching", {}),
        ("lee", {"n": 2}),
        ("lee", {}),
    ],
    ids=str,
)
@pytest.mark.slow
def test_stored_answers(game, options):
    rng, answer = random.Random(0), json.loads(eg.solve(game, **options).render("json"))

    def attempt():
        altered = copy.deepcopy(answer)
        holder, key = rng.choice(list(places(altered)))
        if rng.random() < 0.2:
            del holder[key]
        else:
            holder[key] = rng.choice(ODDITIES)
        str(eg.verify(altered, timeout=2))

    assert refusals([attempt] * 60) > 0
