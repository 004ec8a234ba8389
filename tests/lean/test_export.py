"""What is written, and what is refused. These tests need no Lean."""

import re
from pathlib import Path

import pytest

import exactgame as eg
from exactgame.errors import InputError
from exactgame.lean.source import DEFINITIONS, PROOFS, library

TWO_CLAIMS = """
game = "kuhn-example"
[[claim]]
source = "the value"
value = 2
[[claim]]
source = "the count"
count = {rows = 3}
"""


def test_the_library_has_no_way_round_the_kernel():
    whole = library("definitions", DEFINITIONS) + library("proofs", PROOFS)
    assert "theorem weak_duality" in whole
    assert not re.search(
        r"sorry|native|\baxiom\b|unsafe|implemented_by|extern|^import", whole, re.M
    )


def test_a_file_holds_only_the_parts_that_it_needs(exported):
    text = exported("solve", "kuhn-poker")
    assert "def treeGame" in text
    assert not re.search("def matrixGame|def boardGame|inductive Cert", text)
    assert text.endswith("#print axioms main\n")


def test_the_ending_of_the_output_picks_the_format(cli):
    assert cli("solve", "morra", "-o", "proof.lean").code == 0
    assert Path("proof.lean").read_text(encoding="utf-8") == eg.solve("morra").render("lean")


def test_only_solve_and_verify_give_proofs(cli):
    run = cli("show", "morra", "-o", "proof.lean")
    assert (run.code, "solve or verify" in run.err, Path("proof.lean").exists()) == (2, True, False)
    with pytest.raises(InputError, match="solve or verify"):
        eg.kernels("matching-pennies").render("lean")


@pytest.mark.parametrize(
    ("game", "reason"),
    [
        (
            'kind = "matrix"\npayoffs = [["sqrt(2)", 0], [0, 1]]',
            "not every ordered field has roots",
        ),
        (
            'kind = "matrix"\nrows = "i in 1..n"\ncolumns = "j in 1..n"\npayoff = "1"',
            "no rules for",
        ),
    ],
)
def test_what_has_no_proof_is_refused_with_the_reason(cli, write, game, reason):
    run = cli("solve", write("game.toml", "[game]\n" + game), "-o", "proof.lean")
    assert (run.code, reason in run.err, Path("proof.lean").exists()) == (3, True, False), run.err


def test_a_claim_that_is_left_out_is_named(cli, write):
    run = cli("verify", write("claims.toml", TWO_CLAIMS), "--format", "lean")
    assert (run.code, "does not prove the count" in run.err) == (3, True)
    assert "-- This file does NOT prove:\n--   the count: " in run.out
    assert "HasValue (game1 K) 2" in run.out


def test_a_list_for_a_tree_is_not_dropped_in_silence(cli):
    run = cli("solve", "kuhn-poker", "--all", "--format", "lean")
    assert (run.code, "constrained games only" in run.err, "IsSolution" in run.out) == (
        3,
        True,
        True,
    )


def test_a_stored_answer_is_exported_whole(cli, exported):
    cli("solve", "kuhn-exercise-8", "-o", "answer.json")
    assert exported("verify", "answer.json").count("Secures (game1 K a b c)") >= 2


def test_a_label_cannot_leave_its_comment(exported, write):
    game = '[game]\nkind = "matrix"\npayoffs = [[1]]\nrow_labels = ["a\\naxiom bad : False"]'
    lines = exported("solve", write("game.toml", game)).splitlines()
    assert [line for line in lines if "bad" in line] == ["    row![1]  -- a\\naxiom bad : False"]


def test_a_formula_that_lean_is_not_given_is_named(cli, write):
    game = 'rows = "S in subsets(1..4, 2)"\ncolumns = "j in 1..4"\npayoff = "1 if j in S else 0"'
    run = cli("solve", write("game.toml", f'[game]\nkind = "matrix"\n{game}'), "--format", "lean")
    assert run.code == 0
    assert "does not check them against the formula" in run.out
    assert "does not check them against the formula" in run.err
