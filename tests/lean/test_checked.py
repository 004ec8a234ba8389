"""Lean itself is the oracle here. These tests skip without it."""

import json
import random
from pathlib import Path

import pytest

from tests.random_trees import efg, random_tree


@pytest.fixture
def solved(exported, write):
    """The Lean file for a game's table."""

    def run(game, *words):
        table = "".join(f"{key} = {json.dumps(value)}\n" for key, value in game.items())
        return exported("solve", write("game.toml", "[game]\n" + table), *words)

    return run


def entries(rng, height, width, choices=(-3, -1, 0, 1, 2, 5, "1/2", "-2/3")):
    return [[rng.choice(choices) for _ in range(width)] for _ in range(height)]


def test_a_file_works_alone(lean, exported):
    code, output = lean.run(exported("solve", "simplified-poker"))
    assert (code, output) == (
        0,
        "'main' depends on axioms: [propext, Classical.choice, Quot.sound]\n",
    )


def test_no_definition_is_vacuous(lean):
    lean.proves((Path(__file__).parent / "definitions.lean").read_text(encoding="utf-8"))


@pytest.mark.parametrize(
    ("words", "stated"),
    [
        (["simplified-poker", "--all"], "AreExtreme (game1 K) .two"),
        (["kuhn-poker"], "IsSolution (game1 K) (-1/18)"),
        (["kuhn-poker", "--set", "bet=b", "--where", "b > 0"], "(-(b ^ 2) / (6 * (b + 2)))"),
        (["lee"], "IsSolution (game1 K n) (-2/9)"),
        (["la-relance"], "(-a * (b - a) ^ 2 / (a + b) ^ 2)"),
        (["kuhn-imperfect-recall"], "planGame"),
    ],
)
def test_published_results(lean, exported, words, stated):
    text = exported("solve", *words)
    assert stated in text
    lean.accepts(text)


def test_random_games_of_numbers(lean, solved, exported, write):
    rng, texts = random.Random(1), []
    for seed in range(2):
        texts.append(solved({"kind": "matrix", "payoffs": entries(rng, 4, 5)}))
        texts.append(solved({"kind": "matrix", "payoffs": entries(rng, 4, 2, (0, 1))}, "--all"))
        sides = {
            "E": entries(rng, 1, 3, (1, 2)),
            "e": [2],
            "F": [[1, 1, 0], [0, 1, 2]],
            "f": [1, 3],
        }
        texts.append(
            solved({"kind": "constrained", "payoffs": entries(rng, 3, 3, (0, 1)), **sides}, "--all")
        )
        for recall in (True, False):
            tree = efg(random_tree(seed, recall, depth=3, most_sets=3))
            texts.append(exported("solve", write("tree.efg", tree)))
        board = {"labels": entries(rng, 1, 4)[0], "start": ["1/2", "1/3", 0, "1/6"], "rounds": 3}
        texts.append(solved({"kind": "board", **board}))
    lean.accepts(*texts)


def test_random_games_with_parameters(lean, solved):
    rng = random.Random(2)
    a, b, c = (rng.randint(1, 4) for _ in range(3))
    choices = (-1, 0, 2, 3, "t", "1 - t")
    lean.accepts(
        solved({"kind": "matrix", "payoffs": entries(rng, 2, 3, choices)}),
        solved({"kind": "matrix", "payoffs": [["s", -a], [-b, "t"]], "where": "s > 0 and t > 0"}),
        solved(
            {"kind": "matrix", "payoffs": [["t", 0], [0, c], [0, 0]], "where": "t > 0"}, "--all"
        ),
        solved(
            {
                "kind": "constrained",
                "payoffs": [["t", 0], [0, a]],
                "E": [[1, b]],
                "e": [2],
                "F": [[1, 1]],
                "f": [c],
            }
        ),
        solved({"kind": "square", "payoff": f"(y - 1/{a})^2 - t*abs(x - 1/{b})", "where": "t > 0"}),
        solved({"kind": "square", "payoff": f"{c}*(x - y)^2"}),
        solved({"kind": "board", "labels": rng.sample(range(-3, 4), 2), "start": 1, "rounds": "n"}),
    )


def test_a_comparison_of_numerals_is_not_made_in_the_natural_numbers(lean, solved):
    """With 1/2 read as 0, these would be other games, with other values."""
    ranges = {"kind": "matrix", "rows": "i in 1..2", "columns": "j in 1..2"}
    lean.accepts(
        solved(ranges | {"payoff": "1 if (1 if i > j else 0) >= 1/2 else 0"}),
        solved(ranges | {"payoff": "1 if min(2 if i > j else 0, 1) >= 1/2 else 0"}),
        solved({"kind": "matrix", "payoffs": [["2 if (1 if t > 0 else 0) >= 1/2 else 0"]]}),
    )


def test_a_formula_is_stated_as_it_was_given(lean, solved):
    sides = {"rows": "i in 0..n, k in 0..i if (i + k) % 2 == 0", "columns": "j in 1..3"}
    payoff = "sum(m*j for m in 1..i) - max(k, j)//2 + (-1)**(i + j)*sign(i - j) + abs(k - 1)/3"
    payoff += " + binomial(j, i)/factorial(k)"
    plain = {"kind": "matrix", "rows": "i in 1..2", "columns": "j in 1..2", "where": "t > 0"}
    texts = [
        solved({"kind": "matrix", **sides, "payoff": payoff}, "--set", "n=2"),
        solved({**plain, "payoff": "t*i if i == j else 0"}),
    ]
    assert "(between 0 2).flatMap" in texts[0]
    assert not any("row![" in text.split("Part 2")[-1] for text in texts)
    lean.accepts(*texts)


def test_names_and_labels_stay_text(lean, solved):
    label = 'x\n#eval IO.println "ran" -/ /- \r\t\u202e'
    payoffs = [["fun", 0], [0, "K + α"]]
    game = {"kind": "matrix", "title": label, "row_labels": [label, "]"], "payoffs": payoffs}
    lean.accepts(solved({**game, "where": "fun > 0 and K > 0 and α > 0"}))


CLAIMS = {
    '{kind = "matrix", payoffs = [[1, -1, 1], [2, 3, 1]]}': [
        "value = 1",
        "value_at_most = 2",
        "value = 2",
        "value_at_least = 2",
        "player = 1\noptimal = [1, 0]",
        "player = 1\noptimal = [1, 1]",
        'player = 1\noptimal = ["1/2", "1/2"]',
        "player = 2\nstrategy = [1, 0, 0]\nguarantees = 1",
        'player = 1\nextreme = [[0, 1], ["1/2", "1/2"]]',
        "player = 1\nextreme = [[0, 1]]",
        'player = 1\nextreme = [[0, 1], ["1/2", "1/2"], ["1/4", "3/4"]]',
        "player = 1\nextreme = [[0, 1], [1, 0]]",
    ],
    '{kind = "matrix", payoffs = [["a", 0], [0, 1]]}': [
        'value = "0 if a <= 0 else a/(a + 1)"',
        'where = "a > -1/2"\nvalue = "a/(a + 1)"',
        'where = "a > 0"\nvalue_at_most = "a^3 - a + 1"',
    ],
    '{kind = "constrained", payoffs = [[1, 0], [0, 3]], E = [[1, 2]], e = [2], '
    "F = [[1, 1]], f = [2]}": ["player = 1\noptimal = [2, 0]", "player = 1\nextreme = []"],
    '{kind = "square", payoff = "(x - y)^2"}': ['player = 1\noptimal = "1/2"'],
    '"kuhn-poker"': ["value = 0"],
    '"lee"': ['value = "-2/9"', 'player = 1\noptimal = {"(+)" = 1}'],
    '{kind = "board", labels = [1, 0], start = 1, rounds = "n"}': ['value = "n"'],
}


def test_claims_and_refutations(lean, exported, cli, write):
    tables = (f"[[claim]]\ngame = {game}\n{each}\n" for game, own in CLAIMS.items() for each in own)
    verdicts = [
        c["verdict"]
        for c in cli("verify", write("c.toml", "".join(tables)), "--format", "json").json["claims"]
    ]
    text = exported("verify", "c.toml", code=1)
    assert text.count("-- Refuted: ") == verdicts.count("refuted") == text.count(",\n    ¬") == 15
    lean.accepts(text)


def test_a_changed_value_payoff_or_probability_is_rejected(lean, exported, solved):
    """The statement and the certificate change alike, so that the checker itself must refuse."""
    matrix = solved({"kind": "matrix", "payoffs": [[3, -1], [-2, 1]]})
    tree, board = exported("solve", "kuhn-poker"), exported("solve", "lee", "--set", "n=2")
    free = solved({"kind": "matrix", "payoffs": [["t", 0], [0, 7]], "where": "t > 0"})
    square = solved({"kind": "square", "payoff": "7*(x - y)^2"})
    always = solved({"kind": "board", "labels": [7, 0], "start": 1, "rounds": "n"})
    changes = [
        (matrix, {"(1/7)": "(2/7)", "(.div (.num 1) (.num 7))": "(.div (.num 2) (.num 7))"}),
        (matrix, {"(1/7)": "(2/7)"}),
        (matrix, {"row![3, -1]": "row![3, -2]"}),
        (matrix, {"[3/7, 4/7]": "[4/7, 4/7]", "(.div (.num 3) ": "(.div (.num 4) "}),
        (tree, {"(-1/18)": "(-1/17)", "(.num 18)": "(.num 17)"}),
        (
            tree,
            {".chance [(1/3 : Rat), (1/3 : Rat), (1/3": ".chance [(1/2 : Rat), (1/6 : Rat), (1/3"},
        ),
        (board, {"[1, 2, -3]": "[1, 2, -4]", "(.neg (.num 3))": "(.neg (.num 4))"}),
        (free, {"[0, 7]": "[0, 8]", "[(.num 0), (.num 7)]": "[(.num 0), (.num 8)]"}),
        (
            square,
            {
                "7 * (x": "8 * (x",
                "(.mul (.num 7) (.pow": "(.mul (.num 8) (.pow",
            },
        ),
        (always, {"[7, 0]": "[7, 1]", "[(.num 7), (.num 0)]": "[(.num 7), (.num 1)]"}),
    ]
    forged = []
    for text, change in changes:
        for old, new in change.items():
            assert old in text
            text = text.replace(old, new)
        forged.append(text)
    lean.rejects(*forged)
