import re
import runpy
import shlex
from pathlib import Path

import pytest

import exactgame as eg
from exactgame.claims.reading.assertions import FURTHER

DOCS = Path(__file__).resolve().parents[2] / "docs"
FINDINGS = runpy.run_path(str(DOCS / "findings.py"))
COMMANDS = re.findall(r"`exactgame ([^`]+)`", (DOCS / "sources.md").read_text(encoding="utf-8"))

SLIPS = {
    "kuhn": {
        "the second 2×2 kernel that gives no mixed strategy": "is -1, not -2",
        "the entries of the first kernel that solves": "is -2, not -1",
        "strategy 2 of the twelve": "-1/12",
        "strategy 8 of the twelve": "length is 7",
        "the number of kernels to examine": "494, not 486",
        "the chance of passing with the highest card": "γ = ",
        "the planes C1, C2 and C3": "x2 - 2*x1",
        "defined as chances of dropping out": "530/663",
        "the slope of the line segment": "(b - a)*(x - 1)",
        "the integral of x F(x) dx": "-4/9",
    },
    "johnson": {
        "the matrix in player 2's second product": "is -1, not -2",
        "as the inequalities after them have it": "x + 2*z",
        "which the scan prints as 5/5": "8/5",
        "some row is dominated all the same": "no row",
        "four cents: the value, of which": "4/21",
        "four cents: player 1's strategy": "column 3",
        "four cents: player 2's strategy": "row 1",
        "rule a": "is 1, not -1",
    },
    "romanovskii": {},
    "lee": {},
}


@pytest.fixture(scope="module")
def audits():
    return {name: eg.verify(name) for name in SLIPS}


@pytest.mark.parametrize("name", SLIPS)
def test_just_the_known_slips_are_refuted_and_nothing_is_undecided(audits, name):
    failed = [claim for claim in audits[name].claims if claim.verdict != "proved"]
    assert len(failed) == len(SLIPS[name]), [claim.source for claim in failed]
    for claim, (place, witness) in zip(failed, SLIPS[name].items(), strict=True):
        assert claim.verdict == "refuted" and place in claim.source and witness in claim.reason


@pytest.mark.parametrize("name", SLIPS)
def test_each_report_compiles(audits, pdflatex, name):
    assert "Output written" in pdflatex(audits[name].render("latex"))


def test_the_page_of_findings_is_in_step(audits):
    written = (DOCS / "findings.md").read_text(encoding="utf-8")
    assert written == FINDINGS["page"](audits), "run: python docs/findings.py"


@pytest.mark.parametrize("command", COMMANDS)
def test_each_command_in_the_map_of_the_sources_works(cli, command):
    run = cli(*shlex.split(command))
    assert run.code == 0, run.err


def test_each_further_assertion_is_in_the_manual():
    page = (DOCS / "further-claims.md").read_text(encoding="utf-8")
    assert [key for key in FURTHER if not re.search(f"`{key} = ", page)] == []
