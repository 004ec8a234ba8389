"""False claims and forged answers that look right, and what the kernel makes of them."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

import exactgame as eg
from exactgame.checking.statements import Statement, Value
from exactgame.checking.theorems import Theorem

CASES = Path(__file__).parent / "cases"


@pytest.mark.parametrize(
    ("name", "verdict"),
    [
        ("divides-or-zero.toml", "refuted"),
        ("root-or-negative.toml", "refuted"),
        ("optimal-by-pairing.toml", "proved"),
        ("edited-parameters.json", "undecided"),
        ("false-cover.json", "refuted"),
        ("no-pieces.json", "undecided"),
        ("repeated-extreme.json", "refuted"),
    ],
)
def test_verdicts(name, verdict):
    assert eg.verify(CASES / name).verdict == verdict


@pytest.mark.parametrize("size", [{}, {"n": 3}])
def test_a_condition_on_an_index_is_refused(size):
    with pytest.raises(eg.InputError, match="'where' is for parameters, but uses j"):
        eg.verify(CASES / "where-names-index.toml", **size)


@pytest.mark.parametrize("game", ["kuhn-poker", [["bet", 1], [0, 2]]], ids=["catalog", "own"])
def test_parameters_are_checked(game):
    answer = json.loads(eg.solve(game, bet=3).render("json"))
    assert eg.verify(answer).verdict == "proved"
    answer["parameters"]["bet"] = "2"
    assert eg.verify(answer).verdict == "refuted"


def test_parameters_that_cannot_be_checked_are_said_to_be_unchecked():
    answer = json.loads(eg.solve([["bet", 1], [0, 2]], bet=3).render("json"))
    del answer["family"]
    assert "'parameters' is not checked" in eg.verify(answer).render()


def test_only_the_kernel_makes_a_theorem():
    (true,) = eg.verify({"claim": [{"value": 1}]}, [[1]]).claims[0]._theorems
    false = Statement(true.statement.game, Value(2))
    with pytest.raises(TypeError):
        Theorem(false, "trust", (), None, object())
    with pytest.raises((TypeError, ValueError)):
        replace(true, statement=false)


def test_a_set_of_probability_zero_does_not_spoil_a_density(write):
    game = write("game.toml", '[game]\nkind = "square"\npayoff = "x - y"')
    density = {"density": [{"from": 0, "to": 1, "formula": "-1 if x == 1/2 else 1"}]}
    assert eg.verify({"claim": [{"player": 1, "strategy": density, "guarantees": "-1/2"}]}, game)
