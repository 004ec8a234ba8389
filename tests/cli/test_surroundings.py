"""The program among others: memory limits, notebooks and clusters."""

import os
import subprocess
import sys
import threading
import tracemalloc
from pathlib import Path

import pytest

import exactgame as eg
from exactgame.formats.files import read_bytes
from exactgame.running import LOG

TABLE = ("table", "kuhn-poker", "--over", "cards=3..4")
LOCAL = {"host": "127.0.0.1", "dashboard_address": None}


def test_reading_a_small_file_reserves_little_memory(write):
    name = write("game.csv", "1,2\n3,4\n")
    tracemalloc.start()
    try:
        assert read_bytes(name) == b"1,2\n3,4\n"
        assert tracemalloc.get_traced_memory()[1] < 10**7
    finally:
        tracemalloc.stop()


def test_plot_ignores_the_backend_that_jupyter_exports():
    command = [sys.executable, "-m", "exactgame", "plot", "morra", "-o", "out.svg"]
    subprocess.run(command, env=os.environ | {"MPLBACKEND": "not_installed"}, check=True)
    assert "<svg" in Path("out.svg").read_text()


def test_a_figure_shows_itself_in_a_notebook_without_pyplot():
    figure = eg.plot([[2, -1], [-1, 1]])
    assert figure._repr_png_()[0].startswith(b"\x89PNG")


def test_a_scheduler_without_the_package_is_named(cli):
    pytest.importorskip("distributed")
    script = f"""
import sys, distributed
sys.modules["exactgame"] = None
with distributed.LocalCluster(n_workers=0, processes=False, protocol="tcp", **{LOCAL}) as cluster:
    print(cluster.scheduler_address, flush=True)
    sys.stdin.read()
"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", script], **pipes) as scheduler:
        run = cli(*TABLE, "--scheduler", scheduler.stdout.readline().strip())
        scheduler.kill()
    assert run.code == 2
    assert "the scheduler cannot import exactgame" in run.err


def test_a_cluster_without_workers_says_so_and_waits_for_one(cli, monkeypatch):
    distributed = pytest.importorskip("distributed")
    options = {"n_workers": 0, "processes": False, "protocol": "tcp", "threads_per_worker": 1}
    with distributed.LocalCluster(**options, **LOCAL) as cluster:

        def start_a_worker(record):
            if "no workers" in record.getMessage():
                threading.Thread(target=cluster.scale, args=[1]).start()
            return True

        monkeypatch.setattr(LOG, "filters", [start_a_worker])
        run = cli(*TABLE, "--scheduler", cluster.scheduler_address, "--timeout", 60)
    assert "has no workers" in run.err
    assert (run.code, run.out) == (0, cli(*TABLE).out)
