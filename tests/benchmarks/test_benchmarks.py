import sys
from dataclasses import replace
from fractions import Fraction

import pytest

from benchmarks import solvers, tables
from benchmarks.__main__ import main
from benchmarks.inputs import Inputs
from benchmarks.measuring import Answer, CutOffError, Meter, NoAnswerError
from benchmarks.race import Race, Result, Run
from benchmarks.solvers import OURS, PEERS, Solver
from benchmarks.workloads import SECTIONS, Workload


@pytest.fixture
def only(monkeypatch):
    """Leave just the named peers installed, and run each solver once."""

    def keep(*keys):
        monkeypatch.setattr("benchmarks.race._REPEATS", 1)
        for key in PEERS.keys() - keys:
            monkeypatch.setitem(PEERS, key, replace(PEERS[key], programs=("no such program",)))

    return keep


def test_a_run_prints_a_table_and_the_peers_agree(only, capsys):
    only("SymPy", "HiGHS simplex")
    assert main(["matrices/dense-3"]) == 0
    header, _, row = (line.split(" | ") for line in capsys.readouterr().out.splitlines()[-3:])
    cells = dict(zip(header, row, strict=True))
    assert cells["Best exact peer"] == "SymPy"
    assert float(cells["CPU s"]) > 0 and float(cells["MB"]) > 5


def test_a_different_answer_fails_the_run(only, monkeypatch, capsys):
    only()
    monkeypatch.setitem(PEERS, "SoPlex", Solver("SoPlex", lambda *_: Answer(Fraction(7))))
    assert main(["matrices/dense-3"]) == 1
    assert "the answers of exactgame and SoPlex differ" in capsys.readouterr().err


def test_what_counts_as_a_different_answer():
    third, points = Fraction(1, 3), (frozenset({(Fraction(1),)}),)
    assert not Answer(third).contradicts(Answer(1 / 3))
    assert not Answer(third).contradicts(Answer("1/"))
    assert not Answer(third, points).contradicts(Answer(third, points))
    for other in (third + Fraction(1, 10**40), 0.3334, float("nan"), "1/4", None):
        assert Answer(third).contradicts(Answer(other))
    assert Answer(third, points).contradicts(Answer(third, (frozenset(),)))


def test_a_peer_that_was_cut_off_is_spared_larger_games(monkeypatch, tmp_path):
    limits = []

    def slow(_, meter):
        limits.append(meter.limit)
        raise CutOffError

    def quick(_, meter):
        meter.cpu = 2.0
        return Answer()

    monkeypatch.setattr("benchmarks.race.OURS", Solver("exactgame", quick))
    monkeypatch.setitem(PEERS, "slow", Solver("slow", slow))
    monkeypatch.setitem(PEERS, "quick", Solver("quick", quick))
    race, inputs = Race(60), Inputs(Workload("game", family="games"), tmp_path)
    assert race.run(inputs, ["quick", "slow"]).best.solver.name == "quick"
    rows = [tables.row(race.run(inputs, ["slow"]), ["slow"]) for _ in range(2)]
    assert limits == [3, 60]
    assert rows[0] == rows[1] and "| >60 |" in rows[0] and rows[0].endswith("| >30.0 |")


def test_no_answer_of_ours_is_a_fault():
    assert Result("game", Run(OURS, 60), []).faults


def test_the_meter_stops_and_reports_programs(tmp_path):
    with pytest.raises(CutOffError):
        Meter(1, tmp_path).run(sys.executable, "-c", "while True: pass")
    with pytest.raises(NoAnswerError, match="broken"):
        Meter(9, tmp_path).run(sys.executable, "-c", "raise SystemExit('broken')")


def test_only_the_last_list_of_vertices_counts():
    listing = "V-representation\nbegin\n***** 3 rational\n 1 {} 1/2\n"
    text = listing.format(9) + "*overflow\n" + listing.format("1/2") + "end\n*Totals"
    assert solvers._listed_vertices(text) == {(Fraction(1, 2), Fraction(1, 2))}


def test_each_workload_names_peers_that_can_do_its_job():
    for section in SECTIONS:
        assert set(section.peers) <= PEERS.keys()
        assert all(set(workload.peers) <= set(section.peers) for workload in section.workloads)


def test_an_unknown_workload_is_refused(capsys):
    with pytest.raises(SystemExit):
        main(["dense-7"])
    assert "no workload matches 'dense-7'" in capsys.readouterr().err


def test_the_reduced_system_has_the_vertices_of_the_game(tmp_path):
    (workload,) = (w for s in SECTIONS for w in s.workloads if w.name == "blotto-5-5-3")
    whole = OURS.run(Inputs(workload, tmp_path), Meter(60, tmp_path))
    reduced = OURS.run(Inputs(replace(workload, reduced=True), tmp_path), Meter(60, tmp_path))
    assert len(reduced.vertices[0]) == len(whole.vertices[0]) > 1
