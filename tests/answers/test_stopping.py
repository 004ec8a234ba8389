"""A run that is stopped gives what it has established, and that verifies."""

import json
from itertools import count
from pathlib import Path

import pytest

from exactgame import running
from exactgame.answers import solving
from exactgame.answers.extreme import parametric
from exactgame.errors import OutOfTimeError
from exactgame.kinds.board.search import pieces as board_search


def stop_at(monkeypatch, module, name, call):
    """End the time limit just after a function's call of this number."""
    function, calls = getattr(module, name), count(1)

    def stopping(*arguments):
        result = function(*arguments)
        if next(calls) == call:
            running.expire()
        return result

    monkeypatch.setattr(module, name, stopping)


@pytest.mark.parametrize(
    ("module", "name", "value_known"),
    [(solving, "checked", False), (parametric, "_checked_cell", True)],
)
def test_all_extreme_strategies_by_region(cli, write, monkeypatch, module, name, value_known):
    words = ["solve", write("game.csv", "a,0\n0,b\n"), "--all"]
    stop_at(monkeypatch, module, name, 1)
    assert cli(*words, "-o", "answer.json").code == 3
    stop_at(monkeypatch, module, name, 1)
    assert "is incomplete: out of time" in cli(*words).out
    answer = json.loads(Path("answer.json").read_text())
    assert (answer["complete"], answer["uncovered"] == "False") == (False, value_known)
    assert [piece["complete"] for piece in answer["pieces"]].count(True) == value_known
    assert cli("verify", "answer.json").code == 0
    assert cli("verify", write("false.json", json.dumps(answer | {"complete": True}))).code == 1


def test_neighbours_are_joined_after_a_stop(cli, write, monkeypatch):
    monkeypatch.setattr(running, "_OVERTIME", 1_000)
    stop_at(monkeypatch, solving, "checked", 5)
    run = cli("solve", write("game.csv", "1,2\n0,a % 2\n"), "--where", "a > 0", "--format", "json")
    assert (run.code, len(run.json["pieces"])) == (3, 1)


def test_a_board_checks_what_it_found_before_the_stop(cli, monkeypatch):
    monkeypatch.setattr(running, "_OVERTIME", 1_000)
    stop_at(monkeypatch, board_search, "find_parts", 1)
    run = cli("solve", "lee-omega", "--set", "b=0", "--format", "json")
    assert (run.code, run.json["uncovered"]) == (0, "False")


def test_work_that_can_be_done_without_gives_way(monkeypatch):
    monkeypatch.setattr(running, "_LEAST_SHARE", 0)
    with running.time_limit(1_000):
        with running.share_of_time(10**15):
            running.tick()
            pytest.fail("its share was up")
        running.tick()


def test_a_stop_outlasts_a_share_of_the_time():
    with running.time_limit(1_000), pytest.raises(OutOfTimeError), running.share_of_time(2):
        running.expire()
