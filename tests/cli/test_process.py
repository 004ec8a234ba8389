"""The command as a process of its own: signals, pipes and files."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

COMMAND = [sys.executable, "-m", "exactgame"]
PATIENCE = 60  # The stuck call would take far longer, so this only tells stopped from hung.

STUCK = """
import sys
from exactgame.cli import commands, main

def stuck(arguments):
    import os
    from flint import fmpz
    print(os.getpid(), file=sys.stderr, flush=True)
    fmpz(2**4423 - 3).factor()

commands.COMMANDS["solve"] = stuck
main.run()
"""

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's signals and devices")


def start_stuck(*words):
    command = [sys.executable, "-c", STUCK, "solve", "morra", "-o", "out.txt", *words]
    Path("out.txt").write_text("earlier")
    return subprocess.Popen(command, stderr=subprocess.PIPE, text=True)


def assert_stopped_cleanly(process, worker):
    try:
        assert process.wait(PATIENCE) == 3
    finally:
        process.kill()
    assert process.stderr.read().startswith("undecided: ")
    assert os.listdir() == ["out.txt"]
    assert Path("out.txt").read_text() == "earlier"
    with pytest.raises(ProcessLookupError):
        os.kill(worker, 0)


def test_the_time_limit_ends_a_call_inside_flint():
    with start_stuck("--timeout", "2") as process:
        assert_stopped_cleanly(process, int(process.stderr.readline()))


def test_ctrl_c_ends_a_call_inside_flint():
    with start_stuck() as process:
        worker = int(process.stderr.readline())
        process.send_signal(signal.SIGINT)
        assert_stopped_cleanly(process, worker)


IN_Z3 = """
import sys, z3
from exactgame.checking.reals import find_point
from exactgame.cli import commands, main
from exactgame.exact.parser import parse_condition

def search(arguments):
    check = z3.Solver.check
    z3.Solver.check = lambda self: print(file=sys.stderr, flush=True) or check(self)
    try:
        find_point(parse_condition("x^3 + y^3 == z^3 and x > 0 and y > 0"), "xyz", 10**9)
    except KeyboardInterrupt:
        return "what was found"

commands.COMMANDS["solve"] = search
main.run()
"""


def test_ctrl_c_inside_z3_keeps_what_was_found():
    command = [sys.executable, "-c", IN_Z3, "solve", "morra"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stderr.readline()
        time.sleep(0.3)  # Only to let it get well inside the call.
        process.send_signal(signal.SIGINT)
        assert process.communicate(timeout=PATIENCE)[0] == b"what was found"


def test_a_closed_pipe_is_quiet():
    command = [*COMMAND, "show", "matching", "--set", "n=200"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert (process.wait(PATIENCE), process.stderr.read()) == (0, b"")


@pytest.mark.parametrize("words", [[], ["-o", "/dev/full"]])
def test_a_full_disk_is_an_error(words):
    with open("/dev/full", "w") as full:
        command = [*COMMAND, "solve", "morra", *words]
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert done.returncode == 2
    assert done.stderr.endswith("no space left on device\n")


def test_a_small_game_imports_no_heavy_library():
    script = (
        "import sys; from exactgame.cli.main import main; main(['solve', '-']);"
        "print(*{'numpy', 'sympy', 'z3', 'highspy', 'matplotlib'} & set(sys.modules), end='.')"
    )
    done = subprocess.run([sys.executable, "-c", script], input=b"2,-1\n-1,1", capture_output=True)
    assert b"Value: 1/5" in done.stdout
    assert done.stdout.endswith(b"\n.")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["solve", "missing.csv"], "missing.csv: cannot read it: no such file"),
        (["solve", "kuhn-pokr"], "did you mean 'kuhn-poker'"),
        (["solve", "."], "directory"),
        (["solve", "morra", "-o", "nowhere/out.txt"], "no such folder"),
        (["solve", "game.csv", "-o", "game.csv"], "this is the input"),
        (["solve", "morra", "--timeout", "0"], "positive number"),
        (["solve", "morra", "--set", "n"], "NAME=VALUE"),
        (["convert", "morra", "-o", "out.doc"], "name the format"),
        (["convert", "kuhn-poker", "-o", "out.csv"], "--as normal-form"),
        (["plot", "morra"], ".svg"),
        (["frobnicate"], "invalid choice"),
    ],
)
def test_bad_usage_is_one_line_and_writes_nothing(cli, write, words, message):
    write("game.csv", "1")
    run = cli(*words)
    assert (run.code, run.out, run.err.count("\n")) == (2, "", 1)
    assert message in run.err
    assert os.listdir() == ["game.csv"]
