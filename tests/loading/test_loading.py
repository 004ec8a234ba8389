import json
import os
from fractions import Fraction

import numpy
import pandas
import pytest
import sympy
from openpyxl import load_workbook

import exactgame as eg

MATRIX = [[2, -1], [-1, 1]]
FORMULA = """[game]
kind = "matrix"
rows = "i in 1..n"
columns = "j in 1..n"
payoff = "w if i == j else 0"
let = {w = "2*half", half = "a/2"}
defaults = {a = 1}
where = "n >= 1"
"""


@pytest.mark.parametrize(
    "matrix",
    [
        MATRIX,
        (("2", "-1"), (-1.0, Fraction(1))),
        numpy.array(MATRIX),
        numpy.array(MATRIX, dtype="float32"),
        pandas.DataFrame(MATRIX, index=["up", "down"]),
        sympy.Matrix(MATRIX),
    ],
    ids=lambda matrix: type(matrix).__name__,
)
def test_python_matrices(matrix):
    solution = eg.solve(matrix)
    assert (type(solution.value), solution.value) == (Fraction, Fraction(1, 5))
    assert solution.strategies == ((Fraction(2, 5), Fraction(3, 5)),) * 2


def test_a_frame_of_mixed_types_keeps_large_integers():
    assert eg.solve(pandas.DataFrame({"x": [2**60 + 1], "y": [1e30]})).value == 2**60 + 1


@pytest.mark.parametrize(
    "matrix",
    [
        [],
        [[]],
        [[1], [1, 2]],
        [1, 2],
        [[None]],
        [[float("nan")]],
        [[1j]],
        3,
        {"a": 1},
        [[sympy.sin(1)]],
    ],
    ids=str,
)
def test_bad_python_matrices(matrix):
    with pytest.raises(eg.InputError):
        eg.solve(matrix)


def test_assumptions_of_symbols_count():
    a, b = sympy.symbols("a b", positive=True)
    value = eg.solve(sympy.diag(a, b)).value
    assert sympy.simplify(value - a * b / (a + b)) == 0


def test_assumptions_count_in_claims_too():
    a = sympy.Symbol("a", positive=True)
    assert eg.verify({"claim": [{"value": a / (a + 1)}]}, sympy.diag(a, 1)).verdict == "proved"


def test_an_answer_remembers_its_settings_for_another_copy_of_the_game(write):
    name = write("game.csv", "p,1\n1,0.7\n")
    assert eg.verify(eg.solve(name, p=0), name).verdict == "proved"


def test_a_file_that_a_game_refers_to_is_not_written_over(cli, write):
    write("game.csv", "1,2\n")
    assert cli("solve", write("game.toml", '[game]\nfile = "game.csv"'), "-o", "game.csv").code == 2
    assert eg.load("game.csv").payoffs == ((1, 2),)


def test_a_matrix_that_starts_like_a_size_reads_back(cli, write):
    cli("convert", write("game.csv", "2,2\n1,2\n3,4\n0,-1\n-2,-3\n"), "-o", "game.txt")
    assert eg.load("game.txt").payoffs == eg.load("game.csv").payoffs


def test_settings_defaults_and_let(write):
    name = write("game.toml", FORMULA)
    assert eg.solve(name, n=4).value == Fraction(1, 4)
    assert eg.solve(name, n=4, a="2*b", b=3).value == Fraction(3, 2)
    assert eg.load(name, a="b").parameters == {"b", "n"}
    assert eg.solve(eg.load(name, a=3), n=6).value == Fraction(1, 2)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--set", "m=3"], "cannot set m: the game's parameters are a, n"),
        (["--set", "n=0"], "n >= 1"),
        (["--set", "n=3/2"], "whole number"),
        (["--set", "n=10**12"], "limit"),
        (["--set", "n=10**5"], "limit"),
        (["--set", "n=2", "--set", "n=3"], "twice"),
        (["--set", "a=i"], "the game uses i"),
        (["--where", "z > 0"], "the condition uses z"),
        (["--where", ""], "empty"),
        (["--set", "n=2", "--where", "n > 2"], "does not hold"),
    ],
)
def test_bad_settings(cli, write, words, message):
    run = cli("solve", write("game.toml", FORMULA), *words)
    assert run.code == 2
    assert message in run.err


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('format = 2\n[game]\nname = "morra"', "format: this release reads format 1"),
        ('[game]\nkind = "matrix"\npayofs = [[1]]', "did you mean 'payoffs'"),
        ('[game]\nkind = "matrix"\npayoffs = [[1/3]]', "line 3, column 14"),
        ('[game]\nkind = "matrix"\npayoffs = [[1, nan]]', r"game.payoffs\[1\]\[2\]"),
        ('[game]\nkind = "matrix"\npayoffs = [[1], [2, 3]]', "row 2 has 2 entries"),
        ('[game]\nkind = "matrix"\npayoffs = [["a"]]\nlet = {a = "b", b = "a"}', "itself"),
        ('[game]\nfile = "game.toml"', "circle"),
        ('where = "a > 0"\n[game]\nname = "morra"', "belongs in the"),
        ('[game]\nname = "mora"', "did you mean 'morra'"),
    ],
)
def test_bad_game_files(write, text, message):
    with pytest.raises(eg.InputError, match=message):
        eg.load(write("game.toml", text))


def test_toml_decimals_are_exact(write):
    text = '[game]\nkind = "matrix"\npayoffs = [[0.10000000000000000000001, 1_0.5]]'
    assert eg.solve(write("game.toml", text)).value == Fraction(10**22 + 1, 10**23)


@pytest.mark.parametrize("suffix", ["csv", "tsv", "txt", "xlsx", "toml", "json", "nfg"])
@pytest.mark.parametrize(
    "labels",
    [
        ["=1+1", "50% & $x_1", 'a,"b"'],
        ["1", "2", "3"],
        ["-2", "0", "2"],
        ["a", "b", "c"],
        ["# a", "a|b;c", "a&b"],
    ],
)
def test_a_converted_matrix_reads_back(cli, write, suffix, labels):
    payoffs = [["-1/18", "2", "0"], [str(10**15 + 1), "1/2", "-3"], ["1", "2", "3"]]
    table = {"kind": "matrix", "payoffs": payoffs, "row_labels": labels, "column_labels": labels}
    source = write("source.json", json.dumps({"game": table}))
    assert cli("convert", source, "-o", f"out.{suffix}").code == 0
    before, after = eg.load(source), eg.load(f"out.{suffix}")
    assert after.payoffs == before.payoffs
    assert after.labels(0) == after.labels(1) == tuple(labels)
    if suffix == "xlsx":
        cells = [cell for row in load_workbook("out.xlsx").active.iter_rows() for cell in row]
        assert all(cell.data_type != "f" for cell in cells)


def test_a_large_game_is_stored_by_its_digest(cli, write):
    os.mkdir("data")
    row = ",".join(["1"] * 150) + "\n"
    name = write("data/large.csv", row * 150)
    assert cli("solve", name, "-o", "data/answer.json").code == 0
    with open("data/answer.json") as file:
        assert set(json.load(file)["game"]) == {"file", "digest"}
    assert cli("verify", "data/answer.json").code == 0
    write(name, row * 149 + row.replace("1", "2"))
    assert "has changed" in cli("verify", "data/answer.json").err
    assert cli("verify", "data/answer.json", "--game", name).code == 1


def test_every_catalog_game_loads_and_survives_toml(cli):
    games = cli("list", "--format", "json").json["games"]
    assert len(games) > 20
    for name in (game["name"] for game in games):
        assert cli("convert", name, "-o", "game.toml").code == 0, name
        shown = [cli("show", source, "--format", "json").json for source in (name, "game.toml")]
        assert shown[0]["game"] == shown[1]["game"], name
