"""Boards with a delay, against the same games as trees, and against plain simulation."""

import json
import random
from fractions import Fraction
from itertools import product
from typing import NamedTuple

import numpy as np
import pytest

import exactgame as eg
from exactgame.checking.delay.endless import Potentials, Rebuttal
from exactgame.checking.statements import Secures, Statement
from exactgame.checking.theorems import check
from exactgame.games.delay.automata import Automaton, State
from exactgame.kinds.delay.kind import EndlessKind

COIN = {"states": {"A": {"step": {"+": "1/2", "-": "1/2"}}}}
BOTH_WAYS = [[1, -1], [1, -1]]


def board(labels, rounds="inf", **keys):
    return {"kind": "board", "labels": labels, "rounds": rounds, "delay": 1, **keys}


def load(table, **settings):
    with open("game.json", "w") as file:
        json.dump({"game": table}, file)
    return eg.load("game.json", **settings)


def judged(table, **claim):
    (verdict,) = eg.verify({"game": table, "claim": [claim]}).claims
    return verdict


def least(table, **claim):
    """What a strategy secures, from the witness against a claim that cannot hold."""
    impossible = claim | {"guarantees": 10**6 * (3 - 2 * claim["player"])}
    (verdict,) = stored(eg.verify({"game": table, "claim": [impossible]}))["claims"]
    return Fraction(verdict["witness"]["payoff"])


def stored(answer):
    return json.loads(answer.render("json"))


@pytest.fixture
def no_search(monkeypatch):
    def forbid():
        monkeypatch.setattr(EndlessKind, "hints", lambda *_: iter(()))
        monkeypatch.setattr(EndlessKind, "pieces", lambda *_: iter(()))

    return forbid


class Play(NamedTuple):
    """The rules, move by move. The start is drawn first, and is never told."""

    labels: tuple
    chances: tuple
    steps: tuple
    rounds: int
    start: int = -1
    moves: tuple = ()

    def player(self):
        if self.start < 0:
            return "chance"
        return len(self.moves) % 2 + 1 if len(self.moves) < 2 * self.rounds else None

    def actions(self):
        if self.start < 0:
            return {k: p for k, p in enumerate(self.chances) if p}
        return self.steps[len(self.moves) % 2]

    def play(self, action):
        if self.start < 0:
            return self._replace(start=action)
        return self._replace(moves=(*self.moves, action))

    def information(self):
        return len(self.moves), self.moves[:-1]

    def payoff(self):
        places = self.start + np.cumsum(self.moves)
        return sum(self.labels[place % len(self.labels)] for place in places)


def random_rules(rng):
    size = rng.randint(2, 6)
    steps = tuple(tuple(rng.sample(range(-2, 3), rng.choice([1, 2, 2, 2, 3]))) for _ in "ab")
    weights = [rng.choice([0, 0, 1, 2]) for _ in range(size - 1)] + [1]
    chances = tuple(Fraction(w, sum(weights)) for w in weights)
    rounds = rng.randint(1, 3 if len(steps[0]) * len(steps[1]) < 7 else 2)
    return Play(tuple(rng.randint(-5, 5) for _ in range(size)), chances, steps, rounds)


def table_of(rules):
    start, moves = list(map(str, rules.chances)), list(map(list, rules.steps))
    return board(list(rules.labels), rules.rounds, start=start, moves=moves)


def random_automaton(rng, own, theirs, lots):
    def chances(outcomes):
        weights = [rng.randint(0, 2) for _ in outcomes[1:]] + [1]
        return {str(x): Fraction(w, sum(weights)) for x, w in zip(outcomes, weights, strict=True)}

    def lottery():
        return chances("ABC") if lots else {rng.choice("ABC"): 1}

    keys = [*map(str, own), *(f"{b},{a}" for b, a in product(theirs, own))]
    states = {s: {"step": chances(own), "next": {k: lottery() for k in keys}} for s in "ABC"}
    return {"start": lottery(), "states": states}


def typed(automaton):
    return json.loads(json.dumps(automaton, default=str))


def worst_case(rules, player, automaton):
    """What the automaton secures: the best choice in each set of plays that look alike."""

    def worth(plays):
        play = plays[0][0]
        if play.player() is None:
            return sum(weight * each.payoff() for each, _, weight in plays)
        if play.player() != player:
            sets = {}
            for each in plays:
                sets.setdefault(each[0].information(), []).append(each)
            return sum(
                (min if player == 1 else max)(
                    worth([(each.play(step), s, w) for each, s, w in alike])
                    for step in play.actions()
                )
                for alike in sets.values()
            )
        onward = []
        for each, name, weight in plays:
            state = automaton["states"][name]
            for step, p in state["step"].items():
                key = ",".join([*map(str, each.moves[-1:]), step])
                moved = each.play(int(step))
                onward += [(moved, s, weight * p * q) for s, q in state["next"][key].items()]
        return worth(onward)

    starts = product(rules.actions().items(), automaton["start"].items())
    return worth([(rules.play(k), name, p * q) for (k, p), (name, q) in starts])


@pytest.mark.parametrize("seed", range(10))
def test_given_rounds_agree_with_the_game_as_a_tree(seed):
    rules = random_rules(random.Random(seed))
    answer = eg.solve(load(table_of(rules)))
    assert answer.value == eg.solve(eg.from_rules(rules)).value
    assert eg.verify(stored(answer)).verdict == "proved"


@pytest.mark.parametrize("seed", range(9))
def test_what_an_automaton_secures_in_given_rounds_is_exact(seed):
    rng = random.Random(seed)
    rules, player = random_rules(rng), seed % 2 + 1
    own, theirs = rules.steps[player - 1], rules.steps[2 - player]
    automaton = random_automaton(rng, own, theirs, lots=seed % 4 < 2)
    true, table = worst_case(rules, player, automaton), table_of(rules)
    if seed % 3 == 0:  # The same through the sequence form.
        table["labels"][0] = f"{table['labels'][0]} + a"
        table["where"] = "a == 0"
    claim = {"player": player, "strategy": typed(automaton)}
    assert judged(table, **claim, guarantees=str(true)).verdict == "proved"
    better = f"{true} {'+-'[player - 1]} 10^-30"
    assert judged(table, **claim, guarantees=better).verdict == "refuted"


def test_free_labels_agree_with_numbers():
    table = board([1, "a", "-1 - a"], 2, where="0 <= a <= 3")
    answer = eg.solve(load(table))
    assert eg.verify(stored(answer)).verdict == "proved"
    for a in (0, Fraction(1, 5), Fraction(1, 4), 2):
        assert answer.at(a=a).value == eg.solve(load(table, a=a)).value


def test_a_claim_for_all_rounds_is_refuted_where_it_first_fails():
    verdict = judged("gleason-rounds", value_at_least=-1)
    assert verdict.verdict == "refuted" and "first fails at n = 6" in verdict.reason
    assert eg.solve("gleason-rounds").exit_code == 3


def test_eight_rounds_are_exact_without_the_sequence_form():
    answer = eg.solve("gleason-rounds", n=8)
    assert answer.exit_code == 0 and len(answer.strategies[0]["states"]) < 100
    with pytest.raises(eg.InputError, match="20,000 plays"):
        eg.solve("gleason-rounds", n=8, all=True)


def test_too_many_rounds_get_bounds_that_grow_by_gleasons_value(monkeypatch):
    monkeypatch.setattr("exactgame.kinds.delay.search.rounds.EXACT_WORK", 10_000)
    exact = Fraction(-6738097, 7267104)
    short, first, second = (
        eg.solve("gleason-rounds", n=n, tolerance="1e-4").bounds for n in (5, 15, 16)
    )
    assert short[0] <= exact <= short[1] and first[1] - first[0] <= 1e-4
    assert abs((second[0] - first[0]) / 2 + 0.0933353) < 2e-4


@pytest.mark.parametrize(("tolerance", "floats"), [("1e-12", True), ("1e-3", False)])
def test_gleasons_game_closes_and_verifies_with_no_search(tolerance, floats, no_search):
    answer = eg.solve("gleason", tolerance=tolerance, floats=floats)
    low, high = answer.bounds
    assert 0 < high - low <= Fraction(tolerance)
    assert low < Fraction("-0.093335347415") and high > Fraction("-0.093335347425")
    no_search()
    assert eg.verify(stored(answer)).verdict == "proved"


def test_five_positions_close_with_lines_spent_where_play_goes(no_search, monkeypatch):
    table = board([3, -2, 2, 2, 3])
    even = eg.solve(load(table), tolerance="1e-4")
    monkeypatch.setattr("exactgame.kinds.delay.search.endless.CROWDED", 10)
    answer = eg.solve(load(table), tolerance="1e-8")
    low, high = answer.bounds
    assert even.bounds[0] <= low < high <= even.bounds[1] and high - low <= 1e-8
    no_search()
    assert eg.verify(stored(answer)).verdict == "proved"


def mean_payoff(labels, automata, moves=200):
    """Of two automata in the last of many rounds, from the distribution of their joint states."""
    first, second = (
        {x["start"]: 1} if isinstance(x["start"], str) else x["start"] for x in automata
    )
    joint = {(s, t, 0, ()): float(p * q) for s, p in first.items() for t, q in second.items()}
    paid = []
    for move in range(moves):
        onward = {}
        for (name, other, place, told), weight in joint.items():
            state = automata[move % 2]["states"][name]
            for step, p in state["step"].items():
                after = state["next"][",".join([*told, step])]
                there = (place + {"+": 1, "-": -1, "0": 0}[step]) % len(labels)
                for target, q in ({after: 1} if isinstance(after, str) else after).items():
                    key = other, target, there, (step,)
                    onward[key] = onward.get(key, 0) + weight * float(p) * float(q)
        joint = onward
        paid.append(sum(weight * labels[key[2]] for key, weight in joint.items()))
    return sum(paid[-24:]) / 24


@pytest.mark.parametrize(
    ("labels", "moves"),
    [
        ([1, 2, -3], BOTH_WAYS),
        ([100, 104, 99], [[0, 1], [1, -1]]),
        ([2, -1, -2, 4], BOTH_WAYS),
        ([1, 2, -3], [[1, 0, -1], [1, -1]]),
        ([-3, -5, 0, 1], [[0], [1]]),
    ],
)
def test_the_automata_pay_what_is_proved_when_they_meet(labels, moves):
    answer = eg.solve(load(board(labels, moves=moves)), tolerance="1e-2")
    low, high = answer.bounds
    assert high - low <= 1e-2
    assert low - 1e-6 <= mean_payoff(labels, answer.strategies, 120) <= high + 1e-6


@pytest.mark.parametrize("seed", range(5, 9))
def test_the_long_run_agrees_with_many_rounds(seed):
    """An automaton that draws no lots for its states has an exact guarantee, found two ways."""
    rng, player = random.Random(seed), seed % 2 + 1
    labels = [rng.randint(-5, 5) for _ in range(rng.choice([3, 4, 5]))]
    claim = {"player": player, "strategy": typed(random_automaton(rng, (1, -1), (1, -1), False))}

    gain, early, late = (least(board(labels, rounds), **claim) for rounds in ("inf", 60, 120))
    assert abs((late - early) / 120 - gain) < 0.01
    assert judged(board(labels), **claim, guarantees=str(gain)).verdict == "proved"
    better = f"{gain} {'+-'[player - 1]} 10^-30"
    assert judged(board(labels), **claim, guarantees=better).verdict == "refuted"


def test_a_lot_that_settles_the_long_run_counts_by_its_mean():
    table = board([0, 6], moves=[[0, 1], [0]])
    states = {"stay": {"step": "0"}, "go": {"step": "+", "next": "stay"}}
    claim = {"player": 1, "strategy": {"start": {"stay": "2/3", "go": "1/3"}, "states": states}}
    assert judged(table, **claim, guarantees=2).verdict == "proved"
    assert judged(table, **claim, guarantees="2.001").verdict == "refuted"


def test_a_lot_is_not_seen_in_time():
    """Steps drawn a turn early are as good as steps drawn on the spot."""
    lot = {"up": "1/2", "down": "1/2"}
    states = {"up": {"step": "+", "next": {"*": lot}}, "down": {"step": "-", "next": {"*": lot}}}
    for player in (1, 2):
        amount = str(least("gleason", player=player, strategy=COIN))
        claim = {"player": player, "strategy": {"start": lot, "states": states}}
        assert judged("gleason", **claim, guarantees=amount).verdict == "proved"


def test_forged_potentials_prove_nothing(no_search):
    true = stored(eg.solve("gleason", tolerance="1e-3"))
    no_search()

    def raised(hints, column):
        return {
            state: {
                key: [f"{x} + {int(k == column)}" for k, x in enumerate(pair)]
                for key, pair in own.items()
            }
            for state, own in hints.items()
        }

    hints = true["hints"][0]
    closer = [str(Fraction(true["bounds"][1]) + 1), true["bounds"][1]]
    without_a_state = {state: own for state, own in hints.items() if state != "2"}
    off_the_board = hints | {"2": hints["2"] | {"7,1": ["0", "0"]}}
    for bounds, forged in [
        (closer, hints),
        (["0", true["bounds"][1]], raised(hints, 0)),
        (true["bounds"], hints | {"2": raised(hints, 1)["2"]}),
        (true["bounds"], hints | {"1": {"0": ["5", "-99"]}}),
        (true["bounds"], without_a_state),
        (true["bounds"], off_the_board),
        (true["bounds"], {}),
    ]:
        answer = true | {"bounds": bounds, "hints": [forged, true["hints"][1]]}
        assert eg.verify(answer).verdict == "undecided"
    assert eg.verify(true).verdict == "proved"


def test_a_reply_refutes_only_with_potentials_that_hold():
    game = eg.load("gleason")
    (piece,) = eg.solve(game, tolerance="1e-3")._solution.pieces
    reply, potentials = piece.strategies[1], piece.hints[1]
    forged = Potentials({x: g + 1 for x, g in potentials.gains.items()}, potentials.biases)

    def tried(amount, hint):
        fact = Secures(0, Automaton({"A": 1}, {"A": State({1: 1}, {})}), amount)
        return check(Statement(game, fact), [Rebuttal(reply, "it", hint, against_all=True)])

    assert tried(0, potentials).statement.denied
    for amount, hint in ((-3, potentials), (0, forged)):
        with pytest.raises(eg.UndecidedError):
            tried(amount, hint)


@pytest.mark.parametrize("rounds", [2, "inf"])
@pytest.mark.parametrize(
    ("state", "flaw"),
    [
        ({"step": {"+": "1/2"}}, "add up to 1/2"),
        ({"step": {"+": 2, "-": -1}}, "negative chance -1"),
        ({"step": "0"}, "step 0"),
        ({"step": "+", "next": {"*": {"A": 2}}}, "add up to 2"),
    ],
)
def test_what_is_no_strategy_is_refuted(rounds, state, flaw):
    claim = {"player": 1, "strategy": {"states": {"A": state}}, "guarantees": -99}
    verdict = judged(board([1, 2, -3], rounds), **claim)
    assert verdict.verdict == "refuted" and flaw in verdict.reason


@pytest.mark.parametrize(
    ("strategy", "message"),
    [
        ({"states": {"A": {"step": "+", "next": "B"}}}, "no state 'B'"),
        ({"states": {"A": {"step": "+", "next": {"0,+": "A"}}}}, "player 2 has no step 0"),
        ({"states": {"A": {"step": "+", "next": {"+,+": "A", "++": "A"}}}}, "two keys"),
        ({"states": {"A": {"step": "+-"}}}, "expected a step"),
        ({"states": {"A": {"step": "+", "next": {"A": 1}}}}, "a lottery goes under"),
        ({"states": {}}, "needs a state"),
        ({"+": "1/2", "-": "1/2"}, "an automaton with one state"),
    ],
)
def test_a_misspelt_automaton_is_refused(strategy, message):
    with pytest.raises(eg.InputError, match=message):
        judged("gleason", player=1, optimal=strategy)


def test_a_parameter_called_inf_or_delay_keeps_its_meaning(caplog):
    table = {"kind": "board", "labels": [1, "delay", -3], "rounds": "inf", "where": "inf > 0"}
    assert load(table).parameters == {"inf", "delay"}
    assert "inf can only be a parameter" in caplog.text
    assert eg.solve(load(table, inf=3, delay=2)).value == Fraction(-2, 9)
    assert eg.solve(load(board([1, "delay", -3], 3), delay=2)).value == Fraction(-68, 117)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"let": {"inf": 3}}, "also uses inf"),
        ({"where": "inf >= 1", "defaults": {"inf": 3}}, "also uses inf"),
        ({"labels": [1, "inf"]}, "also uses inf"),
        ({"rounds": "2*inf"}, "parameter called inf"),
        ({"rounds": "n", "set": {"n": "inf"}}, "parameter called inf"),
        ({"delay": 0}, "only delay is 1"),
        ({"delay": True}, "only delay is 1"),
        ({"delay": "d"}, "only delay is 1"),
    ],
)
def test_an_ambiguous_board_is_refused(keys, message):
    with pytest.raises(eg.InputError, match=message):
        load(board([1, 2, -3]) | keys)


def test_free_labels_with_no_last_round_are_undecided_or_refuted():
    table = board(["a", "2*a", "-3*a"])
    assert eg.solve(load(table)).exit_code == 3
    assert judged(table, value="1 + a^2").verdict == "refuted"
    assert judged(table, value_at_most="1 + a^2").verdict == "undecided"


def test_a_table_has_the_decimals_that_are_asked_for():
    with open("game.json", "w") as file:
        json.dump({"game": board([1, "a", -3])}, file)
    rows = stored(eg.table("game.json", {"a": [2, -1]}, decimals=9))["rows"]
    assert [(row["value"], row["decimal"]) for row in rows] == [
        (None, "-0.093335347"),
        ("-1", "-1.000000000"),
    ]


def test_answers_and_proofs_compile(pdflatex):
    answers = eg.solve("gleason", tolerance="1e-2"), eg.solve("gleason-rounds", n=3)
    for result in (answers[1], eg.verify(stored(answers[0]))):
        assert "Output written" in pdflatex(result.render("latex"))
