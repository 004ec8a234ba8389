"""Small files of kinds on which solvers have gone wrong, each with its right answer."""

import json
from pathlib import Path

import pytest

FOLDER = Path(__file__).parent / "cases"
CASES = json.loads((FOLDER / "expected.json").read_text())
CAUSES = {
    "chance-sum.efg": "line 3: chance probabilities add up to 9/10, not 1",
    "too-few-payoffs.nfg": "needs 12, and the file has 10",
    "not-available.json": "'n/a' is not a payoff",
    "unsaved-formulas.xlsx": "the formula has no saved result",
    "wide-range.toml": "intervals",
}


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["file"])
def test_each_case_gets_its_answer(cli, case):
    flags = [*case.get("flags", []), *["--all"] * ("extreme_counts" in case)]
    run = cli("solve", FOLDER / case["file"], "--format", "json", *flags)
    if case["file"] in CAUSES:
        assert "refuse" in case or "or_refuse" in case
        assert run.code == 2
        assert CAUSES[case["file"]] in run.err
    elif "no_value" in case:
        assert run.code in (2, 3)
    else:
        assert (run.code, run.json["value"]) == (0, case["value"])
    if "extreme_counts" in case:
        assert list(map(len, run.json["extreme"])) == case["extreme_counts"]
