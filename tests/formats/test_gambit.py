import contextlib
import json
import os
import random
import subprocess
import sys
from fractions import Fraction

import pytest

import exactgame as eg
from exactgame.formats.efg import efg_text, read_efg
from exactgame.formats.gambit import tokens
from exactgame.formats.nfg import nfg_text, read_nfg
from exactgame.games.matrix import MatrixGame
from tests.random_trees import game_of, random_tree

HEADER = 'EFG 2 R "Bluff" { "Ann" "Ben" }\n'
BLUFF = (
    HEADER
    + r""""A comment with t \"\" 1 and { braces }"
c "deal" 1 "" { "high" 1/4 "low" .75 } 1 "fee" { -1, 2 }
p "" 1 7 "say \"hi\" {" { "bet" "fold" } 0
p "" 2 1 "" { "call" "fold" } 0
t "" 2 "big" { 3.0, -3 }
t "" 3 "small" { +1 -1e+0, }
t "" 0
p "" 1 2 "a\\b" { "bet" "fold" } 0
p "" 2 1 0
t "" 9 "loss" { -3 3 }
t "" 3
t "" 0
"""
)
TABLE = 'NFG 1 R "" { "A" "B" } { 2 3 } 1 1 2 0 3 -1 4 -2 .5 3/2 6 -4'
OUTCOMES = """NFG 1 D "Game" { "A" "B" } { { "u" "d" } { "l" "r" } } "comment"
{ { "win" 1, -1 } { "" -2 2 } { "unused" 5 5 } } 1 2 0 1"""


def test_a_tree_is_read():
    game = read_efg(BLUFF, "bluff.efg")
    assert (game.title, game.players, game.constant) == ("Bluff", ("Ann", "Ben"), 1)
    assert game.payoffs == (-1, 0, 0, 3, 1, 0, 0, 0, -3, 1, 0)
    assert [list(named) for named in game.named_infosets] == [["a\\b", 'say "hi" {'], ["#1"]]
    assert game.infosets[-1].probabilities == (Fraction(1, 4), Fraction(3, 4))
    assert game.node_labels == {0: "deal"}


@pytest.mark.parametrize(
    "respell",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: text.replace("\n", "\n\n   "),
        lambda text: " ".join(tokens(text)),
        lambda text: "\n".join(tokens(text)),
        lambda text: text.replace(' { "', '{"').replace('" } ', '"}').replace('t ""', 't""'),
        lambda text: text.replace("2 R", "2 D").replace("-3", "−3"),
    ],
)
def test_layout_means_nothing(respell):
    assert read_efg(respell(BLUFF), "") == read_efg(BLUFF, "")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("EFG 2", "EFG 3", "line 1: expected the header EFG 2 R"),
        ('"Ben"', '"Ben" "Cy"', "two players are solved, and this has 3"),
        (".75", ".7", "line 3: chance probabilities add up to 19/20, not 1"),
        ('1/4 "low" .75', '-1 "low" 2', "line 3: the chance probability -1 is negative"),
        (" .75", "", 'line 3: the action "low" has no probability'),
        ("1/4", "1/0", "line 3: '1/0' divides by zero"),
        ("3.0", "-", "line 6: expected a number, and found '-'"),
        ("3.0", "1e999999999", "line 6: the exponent"),
        ("3.0,", "3.0,,", "line 6: expected a number, and found ','"),
        ("3.0, -3", "3", "line 6: an outcome needs 2 payoffs"),
        ("3.0", "4", "add up to 2 on the play that ends at line 6, but to 1 on .* line 7"),
        ('p "" 2 1 0', 'p "" 2 5 0', "line 10: information set 5 of player 2 is new"),
        ('p "" 2 1 0', 'p "" 3 1 0', "line 10: there is no player 3"),
        ('p "" 2 1 0', 'p "" 2 1', "line 10: expected the number of an outcome"),
        ('p "" 2 1 0', "p 2 1 0", "line 10: expected the node's name"),
        ('p "" 2 1 0', 'p "" 2 1 "" { "call" } 0', "line 10: .* differs in its actions"),
        ('p "" 2 1 0', 'p "" 2 4 "" { } 0', "line 10: a node needs at least one action"),
        ('p "" 2 1 0', 'p "" 2 4 "" { a b } 0', "line 10: expected an action in quotes"),
        ('t "" 3\n', 't "" 4\n', "line 12: outcome 4 is new"),
        ('t "" 3\n', 't "" 3 "small" { 2 -2 }\n', "line 12: outcome 3 differs"),
        ('t "" 3\n', 't "" 0 "" { 0 0 }\n', "line 12: outcome 0"),
        ('t "" 3\n', 't "" 3 # note\n', "line 12: expected the next node.* found '#'"),
        ('t "" 3\n', "", "lacks at least 1 node"),
        ('t "" 3\n', 't "" 3\nt "" 3\n', "line 14: the tree is already complete"),
    ],
)
def test_a_faulty_tree_is_refused_with_the_place_and_the_cause(old, new, message):
    with pytest.raises(eg.InputError, match=f"^bluff.efg.*{message}"):
        read_efg(BLUFF.replace(old, new), "bluff.efg")


def toss(*chances):
    actions = " ".join(f'"" {chance}' for chance in chances)
    return read_efg(f'{HEADER}c "" 1 "" {{ {actions} }} 0' + ' t "" 0' * len(chances), "toss.efg")


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        (["0.3333333333333333"] * 3, ["1/3"] * 3),
        (["0.1666666666666667"] * 6, ["1/6"] * 6),
        (["0.0192307692307692"] * 52, ["1/52"] * 52),
        (["0.333333"] * 3, ["1/3"] * 3),
        (["0.1666666666666667", "0.8333333333333334"], ["1/6", "5/6"]),
        (["0.3333333333333333", "0.6666666666666667"], ["1/3", "2/3"]),
        (["3.333333333333333e-1", "1/6", "0.5", "0"], ["1/3", "1/6", "1/2", "0"]),
    ],
)
def test_rounded_chances_are_restored_with_a_note(typed, meant, caplog):
    assert toss(*typed).infosets[0].probabilities == tuple(map(Fraction, meant))
    assert caplog.text.count("toss.efg, line 2: rounded chance probabilities") == 1


@pytest.mark.parametrize(
    "typed",
    [
        ["0.333333", "0.666667"],
        ["0.1234567890123456", "0.8765432109876544"],
        ["0.2500000000000000", "0.7500000000000000"],
        ["3333333333333333/10000000000000000", "6666666666666667/10000000000000000"],
        ["0.0000000000000001", "0.9999999999999999"],
    ],
)
def test_other_chances_are_read_as_typed(typed, caplog):
    assert toss(*typed).infosets[0].probabilities == tuple(map(Fraction, typed))
    assert not caplog.text


@pytest.mark.parametrize("typed", [["0.33"] * 3, ["0.3333333333"] * 2, ["0.500000", "0.499990"]])
def test_chances_that_rounding_does_not_explain_are_refused(typed):
    with pytest.raises(eg.InputError, match="line 2: chance probabilities add up to"):
        toss(*typed)


def test_matrices_are_read_down_their_columns():
    game = read_nfg(TABLE, "")
    assert (game.payoffs, game.constant) == (((1, 3, Fraction(1, 2)), (2, 4, 6)), 2)
    game = read_nfg(OUTCOMES, "")
    assert game == MatrixGame(((1, 0), (-2, 1)), ("u", "d"), ("l", "r"), title="Game")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (TABLE + " 1", "too many payoffs: a 2 by 3 game needs 12, and the file has 13"),
        (TABLE.replace("4 -2", "4 -3"), "2 in row 1, column 1, but to 1 in row 2, column 2"),
        (TABLE.replace(" .5", "\n0,5"), "line 2: '0,5': commas"),
        (TABLE.replace("2 3 }", "0 3 }"), "player 1 has no strategy"),
        (TABLE.replace("2 3 }", "99999 99999 }"), "past the limit"),
        (OUTCOMES[:-1], "too few outcome numbers"),
        (OUTCOMES[:-1] + "4", "line 2: '4' is no outcome number from 0 to 3"),
        (OUTCOMES.replace("-2 2", "-2"), "line 2: an outcome needs 2 payoffs"),
    ],
)
def test_a_faulty_matrix_is_refused(text, message):
    with pytest.raises(eg.InputError, match=message):
        read_nfg(text, "game.nfg")


def test_what_is_written_is_read_back():
    for seed in range(30):
        game = game_of(random_tree(seed, recall=seed % 2))
        assert read_efg(efg_text(game), "") == game
    game = read_nfg(TABLE, "")
    assert read_nfg(nfg_text(game), "").payoffs == game.payoffs
    assert read_nfg(nfg_text(game), "").constant == 2


def test_formulas_cannot_be_written():
    with pytest.raises(eg.InputError, match="give b a value"):
        efg_text(eg.load("kuhn-poker", bet="b"))


def test_labels_are_respelt_for_gambit(caplog):
    labels = ("α é", " a\\", "x", "x", "", 'two\n"lines"', "x #3", "猫")
    game = read_nfg(nfg_text(MatrixGame(((0,) * len(labels),), (), labels)), "")
    spelt = ("alpha e", "a/", "x #3 #3", "x #4", "#5", 'two "lines"', "x #3", "U+732B")
    assert game.column_labels == spelt
    assert "respelt" in caplog.text


@pytest.mark.parametrize(
    ("read", "text"), [(read_efg, BLUFF), (read_nfg, TABLE), (read_nfg, OUTCOMES)]
)
def test_damaged_files_give_a_game_or_a_clear_error(read, text):
    rng, words = random.Random(0), tokens(text)
    noise = [*words, *'"\\{},-./0\n\0é٣', "9" * 5000, "1e-9", "\n"]
    solved = 0
    for _ in range(1000):
        damaged = list(words)
        for _ in range(rng.randint(1, 2)):
            k = rng.randrange(len(damaged))
            damaged[k : k + rng.randint(0, 2)] = rng.choices(noise, k=rng.randint(0, 2))
        with contextlib.suppress(eg.InputError):
            eg.solve(read(rng.choice([" ", " ", "\n", ""]).join(damaged), "damaged"))
            solved += 1
    assert 10 < solved < 500


GAMBIT_VALUES = """
import json, sys, pygambit
for path in sys.argv[1:]:
    game = (pygambit.read_efg if path.endswith("efg") else pygambit.read_nfg)(path)
    tables = [[[str(payoff) for payoff in row] for row in own] for own in game.to_arrays()]
    print(json.dumps(tables))
"""


def test_gambit_reads_our_files_as_the_same_games(write):
    python = os.environ.get("GAMBIT_PYTHON", sys.executable)
    if subprocess.run([python, "-c", "import pygambit"], capture_output=True).returncode:
        pytest.skip("needs pygambit, here or in the interpreter that GAMBIT_PYTHON names")
    trees = [game_of(random_tree(seed)) for seed in range(20)]
    trees += [read_efg(BLUFF, ""), eg.load("kuhn-poker")]
    trees.append(eg.load("romanovskii", **{f"h{k}": k * k % 7 for k in range(1, 18)}))
    matrices = [tree.reduced_form().matrix for tree in trees]
    paths = [write(f"{k}.efg", efg_text(tree)) for k, tree in enumerate(trees)]
    paths += [write(f"{k}.nfg", nfg_text(matrix)) for k, matrix in enumerate(matrices)]
    done = subprocess.run([python, "-c", GAMBIT_VALUES, *paths], capture_output=True, check=True)

    def unordered(rows):
        return sorted(map(sorted, rows)), sorted(map(sorted, zip(*rows, strict=True)))

    for matrix, line in zip(matrices * 2, done.stdout.splitlines(), strict=True):
        first, second = ([list(map(Fraction, row)) for row in own] for own in json.loads(line))
        assert unordered(first) == unordered(matrix.payoffs)
        assert second == [[matrix.constant - payoff for payoff in row] for row in first]
