"""Values that were computed apart from this project."""

import csv
import json
from fractions import Fraction

import pytest

import exactgame as eg


@pytest.mark.parametrize(
    ("game", "value"),
    [
        ([[1, -1, -2], [-1, 1, 1], [2, -1, 0]], "1/5"),
        ([[3, -2, 4], [-1, 4, 2], [2, 2, 6]], "2"),
        ([[1, -1, 1], [2, 3, 1]], "1"),
        ([[0, 0], [-1, 1]], "0"),
        ([[1, -1], [1, 3], [3, 1], [-1, 1]], "2"),
        ([[4, 1, 2], [2, 0, 1], [0, 2, 3]], "8/5"),
        ("simplified-poker", "-1/18"),
        ("morra", "0"),
        ("blotto", "4/9"),
    ],
    ids=str,
)
@pytest.mark.parametrize("floats", [True, False])
def test_values(game, value, floats):
    assert eg.solve(game, floats=floats).value == Fraction(value)


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("johnson-one", "-1 2/15 4/21 55/72 55/72 251/195 251/195 1657/922 1657/922"),
        ("johnson-two", "-1 -1 -4/5 -427/551 -8861/14305"),
        ("johnson-three", "-1 -1 -1 -1"),
    ],
)
def test_johnsons_games(name, values):
    for n, value in enumerate(values.split(), 2):
        assert eg.solve(name, n=n).value == Fraction(value)


def test_tables_on_which_other_solvers_failed(cli, shared):
    extremes = json.loads((shared / "cases/extremes.json").read_text())
    cases = [
        c for c in json.loads((shared / "cases/expected.json").read_text()) if c["file"] in extremes
    ]
    assert cases
    for case in cases:
        answer = cli("solve", shared / "cases" / case["file"], "--all", "--format", "json").json
        assert answer["value"] == case["value"]
        expected = [sorted(extremes[case["file"]][side]) for side in ("row", "column")]
        assert list(map(sorted, answer["extreme"])) == expected


def test_gambits_matrices(cli, shared):
    with open(shared / "gambit-games/expected.tsv") as file:
        rows = [row for row in csv.DictReader(file, delimiter="\t") if row["file"].endswith(".nfg")]
    assert rows
    for row in rows:
        run = cli("solve", shared / "gambit-games" / row["file"], "--format", "json")
        assert run.json["value"] == row["value"] if row["kind"] == "matrix" else run.code == 2
