import json
import os
import signal
import subprocess
import sys
import time
from fractions import Fraction
from pathlib import Path

import pytest

import exactgame as eg
from exactgame.errors import OutOfTimeError
from exactgame.sweeps.processes import solve_in_processes
from exactgame.sweeps.rows import Job

SWEEP = ["table", "johnson-one", "--over", "n=2..12", "--columns", "value,strategies,extreme"]


def test_rows_come_in_order_with_exact_values(cli, write):
    name = write("game.csv", "a,0\n0,b\n")
    run = cli("table", name, "--over", "a=2,1", "--over", "b=1/2..1:1/4", "--format", "json")
    points = [(a, Fraction(b, 4)) for a in (2, 1) for b in (2, 3, 4)]
    assert run.json["rows"] == [
        {"parameters": {"a": str(a), "b": str(b)}, "value": str(a * b / (a + b))} for a, b in points
    ]


def test_columns(cli):
    words = ["--over", "n=4", "--columns", "supports,extreme", "--decimals", "3"]
    run = cli("table", "johnson-one", *words, "--common-denominator", "--format", "csv")
    assert run.out.splitlines()[1] == (
        '4,"{1, 3, 4}","{1, 2, 3}",1,1,4/21,0.190,"(13, 0, 7, 1)/21","(9, 11, 1, 0)/21"'
    )


def test_an_irrational_row_has_every_column(cli, write):
    columns = ["--columns", "value,strategies,supports,extreme", "--common-denominator"]
    words = ["table", write("game.csv", "sqrt(a),0\n0,1\n"), "--over", "a=1,2", *columns]
    assert "(sqrt(2) - 1, 2 - sqrt(2))" in cli(*words).out
    assert cli(*words, "-o", "table.json").code == 0
    assert cli("verify", "table.json").code == 0


def test_a_failed_row_is_reported_and_the_others_stand(cli, write):
    run = cli("table", write("game.csv", "1/a,5\n"), "--over", "a=-1..1", "--format", "json")
    assert [row["value"] for row in run.json["rows"]] == ["-1", None, "1"]
    assert "division by zero" in run.json["rows"][1]["error"]
    assert (run.code, "a = 0" in run.err) == (3, True)


def test_a_parameter_that_is_not_swept_stays_symbolic():
    (row,) = eg.table([["a", 0], [0, "b"]], {"a": [2]}, where="b > 0").rows
    assert row.value.subs("b", 2) == 1


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--over", "n=1..10**12"], "limit"),
        (["--over", "n=5..2"], "never reaches"),
        (["--over", "n=1..2:0"], "never reaches"),
        (["--over", "n=1..m"], "not a rational"),
        (["--over", "m=1..2"], "cannot set m"),
        (["--over", "n=0..1"], "n >= 2"),
        (["--over", "n=2", "--set", "n=3"], "both set and swept"),
        (["--over", "n=2", "--columns", "valeu"], "did you mean 'value'"),
        (["--over", "n=2", "--jobs", "0"], "jobs"),
    ],
)
def test_bad_sweeps(cli, words, message):
    run = cli("table", "johnson-one", *words)
    assert (run.code, message in run.err) == (2, True)


@pytest.mark.parametrize(
    ("key", "wrong"),
    [
        ("value", "1/7"),
        ("decimal", "0.14"),
        ("decimal", "0.12"),
        ("strategies", [["1", "0", "0"]] * 2),
        ("supports", [["1"], ["1"]]),
        ("extreme_counts", [1, 2]),
    ],
)
def test_a_stored_table_is_verified_row_by_row(key, wrong):
    columns = ["strategies", "supports", "extreme"]
    table = eg.table("johnson-one", {"n": "2..3"}, columns=columns, decimals=2)
    stored = json.loads(table.render("json"))
    assert eg.verify(stored).verdict == "proved"
    stored["rows"][1][key] = wrong
    assert eg.verify(stored).verdict != "proved"


def test_a_condition_leaves_points_out():
    table = eg.table([["a", "b"]], {"a": "1..2", "b": "1..2"}, where="a <= b")
    assert ([row.value for row in table.rows], table.exit_code) == ([1, 1, 2], 0)


def test_pandas_keeps_numbers_exact():
    frame = eg.table("matching", {"n": range(2, 4)}, decimals=2).to_pandas()
    assert frame.values.tolist() == [[2, Fraction(1, 2), "0.50"], [3, Fraction(1, 3), "0.33"]]


def test_latex(cli, pdflatex):
    run = cli(
        "table", "johnson-one", "--over", "n=2..30", "--common-denominator", "--format", "latex"
    )
    assert r"\toprule" in run.out
    assert "Overfull" not in pdflatex(run.out)


def test_two_jobs_give_the_same_output(cli):
    assert cli(*SWEEP, "--jobs", "2").out == cli(*SWEEP).out


class Fatal:
    """Stands in for a row's parameters, and kills the process that unpickles it."""

    def __reduce__(self):
        return os._exit, (1,)


def test_a_local_worker_that_dies_costs_only_its_row():
    job = Job(eg.table("matching", {"n": [1]})._request, False, False, True)
    records = dict(solve_in_processes(job, {0: Fatal(), 1: {"n": 4}}, 1))
    assert "died" in records[0]["error"]
    assert records[1] == {"value": "1/4"}


def test_a_stopped_sweep_resumes_only_its_own_rows(cli, write, monkeypatch):
    solve, solved = Job.solve, []

    def counting(job, point):
        if len(solved) == 3 and point["b"] == 4 and stop:
            raise OutOfTimeError("out of time")
        solved.append(point["b"])
        return solve(job, point)

    monkeypatch.setattr(Job, "solve", counting)
    words = ["table", "game.csv", "--over", "b=1..5", "-o", "out.csv"]
    for game, again, last in (
        ("1,0\n0,b\n", [4, 5], "5,5/6"),
        ("2,0\n0,b\n", [1, 2, 3, 4, 5], "5,10/7"),
    ):
        write("game.csv", "1,0\n0,b\n")
        stop = True
        solved.clear()
        assert cli(*words).code == 3
        write("game.csv", game)
        stop = False
        solved.clear()
        assert cli(*words).code == 0
        assert (solved, Path("out.csv").read_text().split()[-1]) == (again, last)
        assert sorted(os.listdir()) == ["game.csv", "out.csv"]


def test_a_killed_sweep_resumes_to_the_same_output(cli):
    words = ["table", "johnson-two", "--over", "n=2..45", "-o", "out.txt"]
    saved = Path("out.txt.progress")
    with subprocess.Popen([sys.executable, "-m", "exactgame", *words]) as process:
        while process.poll() is None and not (saved.exists() and saved.stat().st_size > 300):
            time.sleep(0.002)
        process.send_signal(signal.SIGKILL)
    assert not Path("out.txt").exists()
    run = cli(*words)
    assert (run.code, "resuming" in run.err) == (0, True)
    assert Path("out.txt").read_text() == cli(*words[:-2]).out


def test_dask_gives_the_same_output_although_a_worker_dies(cli, tmp_path):
    distributed = pytest.importorskip("distributed")

    class DieOnce(distributed.WorkerPlugin):
        def transition(self, key, start, finish, **_):
            if finish == "executing" and "solve" in str(key) and not (tmp_path / "died").exists():
                (tmp_path / "died").touch()
                os._exit(1)

    options = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with distributed.LocalCluster(n_workers=2, **options) as cluster:
        with distributed.Client(cluster) as client:
            client.register_plugin(DieOnce())
        run = cli(*SWEEP, "--scheduler", cluster.scheduler_address)
    assert (tmp_path / "died").exists()
    assert (run.code, run.out) == (0, cli(*SWEEP).out)


def test_a_trees_supports_verify_in_any_order_and_not_when_changed():
    table = eg.table("kuhn-poker", {"cards": [3, 4]}, columns="supports,strategies")
    stored = json.loads(table.render("json"))
    assert eg.verify(stored).verdict == "proved"
    stored["rows"][0]["supports"][1].pop()
    assert eg.verify(stored).verdict != "proved"


def test_a_row_with_only_bounds_shows_them_and_they_verify(write):
    payoff = "a*(-1 if x < y < x + 1/2 else 0 if y == x or y == x + 1/2 else 1)"
    game = write("g.toml", f'[game]\nkind = "square"\npayoff = "{payoff}"\n')
    table = eg.table(game, {"a": [0, 1]}, decimals=0)
    low, high = table.rows[1].bounds
    assert low <= Fraction(1, 3) < Fraction(3, 7) <= high  # Sion and Wolfe's game has no value.
    assert (table.exit_code, table.rows[1].value, table.rows[0].bounds) == (3, None, (0, 0))
    assert f"[{low}, {high}]" in table.render("text")
    stored = json.loads(table.render("json"))
    assert eg.verify(stored).verdict == "proved"
    stored["rows"][1]["bounds"][0] = "1"
    assert eg.verify(stored).verdict == "refuted"
