import json
import random
import re
from dataclasses import replace
from fractions import Fraction

import pytest

import exactgame as eg
from exactgame.errors import CheckFailedError
from exactgame.exact.parser import parse_condition, parse_term
from exactgame.exact.points import holds_at, value_at
from exactgame.exact.terms import substitute, symbol
from exactgame.games.board.game import BoardGame
from exactgame.kinds.board.search import discovery
from tests.random_boards import N, brute_force, random_board

pytestmark = pytest.mark.slow


def board(*labels):
    return BoardGame(labels, (1, *[0] * (len(labels) - 1)), N)


def check_by_brute_force(game, answer, rounds, **point):
    there = answer.at(n=rounds, **point)
    fixed = game.substitute({"n": rounds, **point})
    assert not any("(" in text for text in there.strategies[0])
    for player in (0, 1):
        assert brute_force(fixed, player, there.strategies[player], rounds) == there.value
    return there.value


@pytest.mark.parametrize(
    ("name", "start", "values"),
    [
        ("lee", 1, ["-1", "-2/9"]),
        ("lee", 2, ["-7/6", "-7/9"]),
        ("lee", 3, ["7/9"]),
        ("lee-negated", 1, ["1", "7/9", "4/3"]),
        ("lee-negated", 2, ["7/6", "7/9", "4/3"]),
        ("lee-negated", 3, ["-7/9"]),
    ],
)
def test_lees_games_from_the_rules_alone(cli, name, start, values):
    run = cli("solve", name, "--set", f"start={start}", "--format", "json")
    assert (run.code, run.json["uncovered"]) == (0, "False")
    assert [piece["value"] for piece in run.json["pieces"]] == values
    assert run.json["pieces"][-1]["where"] == f"n >= {len(values)}"


def test_a_value_that_grows():
    answer = eg.solve(board(1, 2, -4))
    assert answer.at(n=1).value == -2
    assert answer.at(n=10**9).value == Fraction(-19, 11) - Fraction(2 * (10**9 - 2), 3)


@pytest.mark.parametrize("seed", range(5))
def test_random_boards_against_brute_force(seed, monkeypatch):
    monkeypatch.setattr(discovery, "CASES", (8, 16))
    game = random_board(random.Random(seed))
    answer = eg.solve(game)
    for rounds in (1, 2, 5, 6):
        check_by_brute_force(game, answer, rounds)
    if answer.exit_code == 0:
        assert answer.at(n=23).value == eg.solve(game, n=23).value


def test_a_value_that_never_becomes_linear(cli, write):
    game = board(2, -2, 1, 1)
    answer = eg.solve(game)
    assert answer.exit_code == 0
    for n in range(1, 7):
        assert check_by_brute_force(game, answer, n) == n + Fraction(3, 2) * (1 - Fraction(1, 3**n))
    stored = json.loads(answer.render("json"))
    assert cli("verify", write("a.json", json.dumps(stored))).code == 0
    stored["pieces"][-1]["value"] = "n + 3/2"
    assert cli("verify", write("a.json", json.dumps(stored))).code == 1
    stored["pieces"][-1]["strategies"][0]["loop"] = 0
    assert cli("verify", write("a.json", json.dumps(stored))).code == 2


def test_what_is_not_proved_is_a_conjecture(monkeypatch):
    monkeypatch.setattr(discovery, "FADING_LOOPS", ())
    monkeypatch.setattr(discovery, "CASES", (8, 16))
    answer = eg.solve(board(2, -2, 1, 1))
    stored = json.loads(answer.render("json"))
    assert (answer.exit_code, stored["uncovered"]) == (3, "n >= 17")
    assert stored["conjecture"]["checked"] == "1 <= n <= 16"
    assert answer.conjecture.value.subs("n", 3) == Fraction(40, 9)
    assert all(piece["where"].startswith("n == ") for piece in stored["pieces"])


def test_labels_that_change_with_n_give_small_cases():
    answer = eg.solve(board(N, 2 * N, -3 * N))
    assert answer.exit_code == 3
    assert answer.conjecture.value.subs("n", 90) == -20


def test_a_wrong_discovery_does_not_leave(monkeypatch):
    real = discovery.Discovery.search

    def wrong(self):
        real(self)
        self.form = replace(self.form, intercepts=(0,))

    monkeypatch.setattr(discovery.Discovery, "search", wrong)
    with pytest.raises(CheckFailedError):
        eg.solve(board(1, 2, -3))


def test_omega_on_the_whole_triangle():
    game, rng = eg.load("lee-omega"), random.Random(0)
    answer = eg.solve(game)
    assert answer.exit_code == 0
    points = [(9, 0), (0, 9), (0, 0), (3, 3), (1, 4), (4, 1), (2, 2), (5, 2), (1, 7), (6, 3)]
    for a, b in points:
        point = {"a": Fraction(a, 9), "b": Fraction(b, 9)}
        for rounds in (1, 2, rng.randint(3, 5)):
            check_by_brute_force(game, answer, rounds, **point)
    text = answer.render()
    assert len(text.splitlines()) < 45
    q = parse_term(re.search(r"Write q = (.*)\.", text)[1])
    for rounds, listed in enumerate(text.split(", value =\n")[1:], 1):
        cases = [line.split(" if ") for line in listed.split("\n\n")[0].splitlines()]
        for a, b in points:
            point = {"a": Fraction(a, 9), "b": Fraction(b, 9)}
            held = [value for value, where in cases if holds_at(parse_condition(where), point)]
            values = {value_at(substitute(parse_term(v), {"q": q}), point) for v in held}
            assert values == {answer.at(n=rounds, **point).value}


@pytest.mark.parametrize("rounds", (1000, 10**12))
def test_a_long_game(cli, write, rounds):
    run = cli("solve", "lee", "--set", f"n={rounds}", "--format", "json")
    assert run.json["value"] == "-2/9"
    assert all(len(path) == 1000 or rounds > 1000 for path in run.json["strategies"][0])
    assert cli("verify", write("a.json", run.out)).code == 0


def test_a_long_game_with_a_parameter_is_a_case_of_the_theorem():
    game = replace(board(symbol("a"), 2 * symbol("a"), -3 * symbol("a")), rounds=500)
    answer = eg.solve(game)
    assert (answer.at(a=9).value, answer.at(a=-3).value) == (-2, 4)


def test_a_long_game_without_repeating_strategies():
    value = eg.solve(board(2, -2, 1, 1), n=130).value
    assert value == 130 + Fraction(3, 2) * (1 - Fraction(1, 3**130))


def test_every_extreme_mixture_of_paths(cli):
    run = cli("solve", "lee", "--set", "n=4", "--all", "--format", "json")
    assert list(map(len, run.json["extreme"])) == [6, 2]
    assert cli("solve", "lee", "--all").code == 2
