"""Files that a release has written stay readable. Add a folder for each format, and edit none."""

from pathlib import Path

import pytest

import exactgame as eg

STORED = Path(__file__).parent / "stored"
VERIFIED = sorted([*STORED.glob("*/*.json"), *STORED.glob("*/claims.toml")])
GAMES = {
    "board": ({"n": 1}, "-1"),
    "constrained": ({}, "9/4"),
    "formula": ({"n": 3}, "-1"),
    "square": ({"B": 2}, "1/9"),
    "tree": ({}, "-1/18"),
}


@pytest.mark.parametrize("path", VERIFIED, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_answers_and_claims_still_verify(path):
    assert eg.verify(path).verdict == "proved"


@pytest.mark.parametrize("name", GAMES)
def test_games_keep_their_values(name):
    settings, value = GAMES[name]
    assert str(eg.solve(STORED / "1" / f"{name}.toml", **settings).value) == value
