"""What every kind of game must do, with and without free parameters."""

import json
import pickle
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from functools import cache

import pytest

import exactgame as eg
from exactgame.claims.judging import judge
from exactgame.claims.judging.referee import Referee
from exactgame.claims.model import Finding
from exactgame.kinds.registry import kind_of
from exactgame.running import time_limit
from tests.conformance.suite import samples

every_sample = pytest.mark.parametrize("sample", samples(), ids=repr)
with_parameters = pytest.mark.parametrize("sample", [s for s in samples() if s.points], ids=repr)


@cache
def answer_of(sample):
    return eg.solve(sample.load("game.json"))


def stored(sample):
    return json.loads(answer_of(sample).render("json"))


def last_point(sample):
    return " and ".join(f"{name} == {values[-1]}" for name, values in sample.points.items())


def claim(**keys):
    return {"claim": [keys]}


@every_sample
def test_the_true_value_is_proved(sample):
    assert sample.verdict(claim(value=sample.value)) == "proved"
    assert sample.verdict(claim(value_at_least=f"({sample.value}) - 1")) == "proved"


@every_sample
def test_a_wrong_value_is_refuted(sample):
    above, below = (f"({sample.value}) {sign} 10^-30" for sign in "+-")
    for wrong in ({"value": above}, {"value_at_least": above}, {"value_at_most": below}):
        assert sample.verdict(claim(**wrong)) == "refuted"


@with_parameters
def test_a_value_that_is_wrong_at_one_point_is_refuted_there(sample):
    wrong = f"({sample.value}) + (1 if {last_point(sample)} else 0)"
    (verdict,) = json.loads(sample.verify(claim(value=wrong)).render("json"))["claims"]
    assert verdict["verdict"] == "refuted"
    assert verdict["witness"]["at"] == {name: str(xs[-1]) for name, xs in sample.points.items()}


@every_sample
def test_a_bad_strategy_is_refuted(sample):
    assert sample.verdict(claim(player=1, optimal=sample.bad)) == "refuted"
    guarantee = claim(player=1, strategy=sample.bad, guarantees=sample.value)
    assert sample.verdict(guarantee) == "refuted"


@every_sample
def test_an_answer_verifies_from_its_json(sample):
    assert answer_of(sample).exit_code == 0
    assert sample.verdict(stored(sample)) == "proved"


@every_sample
def test_an_answer_with_a_wrong_value_is_not_proved(sample):
    for shift in ("+ 10^-30", "- 10^-30"):
        data = stored(sample)
        piece = data.get("pieces", [data])[-1]
        piece["value"] = f"({piece['value']}) {shift}"
        assert sample.verdict(data) in ("refuted", "undecided")


@every_sample
def test_an_answer_with_a_bad_strategy_is_not_proved(sample):
    data = stored(sample)
    for piece in data.get("pieces", [data]):
        piece["strategies"][0] = sample.bad
    assert sample.verdict(data) in ("refuted", "undecided")


@with_parameters
def test_an_answer_with_a_missing_piece_is_not_proved(sample):
    data = stored(sample)
    data["pieces"].pop()
    assert sample.verdict(data) == ("refuted" if data["pieces"] else "undecided")


@every_sample
def test_an_empty_answer_is_not_proved(sample):
    for uncovered in ("True", "False"):
        empty = {"pieces": [], "uncovered": uncovered, "excluded": "False"}
        assert sample.verdict(empty) != "proved"
    assert sample.verdict({"strategies": []}) != "proved"


@with_parameters
@pytest.mark.parametrize("called_excluded", [False, True])
def test_an_answer_for_a_narrowed_domain_is_not_proved(sample, called_excluded):
    data = stored(sample)
    for piece in data["pieces"]:
        piece["where"] = f"({piece['where']}) and not ({last_point(sample)})"
    if called_excluded:
        data["excluded"] = f"({data['excluded']}) or ({last_point(sample)})"
    assert sample.verdict(data) in ("refuted", "refused")


@every_sample
def test_a_key_that_is_not_checked_is_not_believed(sample):
    assert sample.verdict(stored(sample) | {"unique": True}) == "undecided"


@every_sample
def test_a_time_limit_holds_and_leaves_nothing_behind(sample):
    for seconds in (0.001, 0.02):
        start = time.monotonic()
        with suppress(eg.UndecidedError):  # Time may run out while the game is read.
            assert sample.verdict(claim(value=sample.value), timeout=seconds) != "refuted"
        with suppress(eg.UndecidedError), time_limit(seconds):
            assert sample.verdict(claim(value=sample.value)) != "refuted"
        assert time.monotonic() - start < 30  # Only a hang fails this.
    assert sample.verdict(claim(value=sample.value)) == "proved"


@every_sample
@pytest.mark.slow
def test_threads_agree(sample):
    game = sample.load("game.json")

    def solved(_):
        answer = eg.solve(game)
        return sample.verdict(json.loads(answer.render("json")))

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(solved, range(4))) == ["proved"] * 4


@every_sample
def test_results_pickle_and_compare(sample):
    answer = answer_of(sample)
    report = sample.verify(claim(value=sample.value))
    for result in (answer, answer.game, report):
        copy = pickle.loads(pickle.dumps(result))
        assert copy == result
        assert repr(copy) == repr(result)
    assert report != sample.verify(claim(value=f"({sample.value}) + 1"))
    assert all(answer != answer_of(other) for other in samples()[:2] if other is not sample)


def with_wrong_values(pieces):
    return [replace(each, value=each.amounts[0] + 1, bounds=None, theorems=()) for each in pieces]


def with_kept_theorems(pieces):
    return [replace(each, value=each.amounts[0] + 1, bounds=None) for each in pieces]


def on_the_whole_domain(pieces):
    return [replace(with_wrong_values(pieces)[0], where=True)]


@every_sample
@pytest.mark.parametrize(
    "lie", [with_wrong_values, with_kept_theorems, on_the_whole_domain, lambda _: []]
)
def test_a_search_that_lies_proves_nothing(sample, lie, monkeypatch):
    solution = answer_of(sample)._solution
    kind = type(kind_of(solution.game))
    monkeypatch.setattr(kind, "pieces", lambda *_: iter(lie(solution.pieces)))
    monkeypatch.setattr(judge, "MAX_POINTS", 2)
    assert sample.verdict(claim(value=f"({sample.value}) + 1")) != "proved"
    with suppress(eg.UndecidedError):
        assert eg.solve(solution.game).exit_code == 3


@every_sample
def test_a_judge_that_offers_another_theorem_proves_nothing(sample, monkeypatch):
    (true,) = sample.verify(claim(value=sample.value)).claims[0]._theorems
    monkeypatch.setattr(Referee, "finding", lambda *_: Finding(true, "It is true."))
    assert sample.verdict(claim(value=f"({sample.value}) + 1")) == "undecided"
