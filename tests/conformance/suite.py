"""The sample games on which every kind is tested. A kind joins with a file in `samples`.

A `[[sample]]` has a `name`, a `game` table, its true `value`, and a `bad` strategy, which is not
optimal for player 1. With `points`, a list of values for each parameter, it is also given random
conditions, which are compared with brute force at those points.
"""

import json
import tomllib
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import NamedTuple

import exactgame as eg


class Guess(NamedTuple):
    """Player 1 hides left or right, and is paid 2 or 1 if player 2 picks the same side."""

    moves: tuple = ()

    def player(self):
        return len(self.moves) + 1 if len(self.moves) < 2 else None

    def actions(self):
        return ["left", "right"]

    def play(self, action):
        return Guess((*self.moves, action))

    def information(self):
        return self.player()

    def payoff(self):
        return {("left", "left"): 2, ("right", "right"): 1}.get(self.moves, 0)


@dataclass(frozen=True, eq=False)
class Sample:
    kind: str
    name: str
    value: str
    bad: object
    game: dict = field(default_factory=dict)
    rules: str = ""
    points: dict = field(default_factory=dict)

    def __repr__(self):
        return f"{self.kind}-{self.name}"

    def load(self, path):
        """The game, read afresh from a file at this path."""
        if self.rules:
            return eg.from_rules({"Guess": Guess}[self.rules](), lazy=True)
        Path(path).write_text(json.dumps({"game": self.game}))
        return eg.load(path)

    def verify(self, data, **options):
        """The report on claims or on a stored answer, given as a dictionary."""
        if self.rules:
            return eg.verify(data, self.load(""), **options)
        return eg.verify({"game": self.game, **data}, **options)

    def verdict(self, data, **options):
        """Its verdict, or `refused`."""
        try:
            return self.verify(data, **options).verdict
        except eg.InputError:
            return "refused"


@cache
def samples():
    return [
        Sample(path.stem, **table)
        for path in sorted((Path(__file__).parent / "samples").glob("*.toml"))
        for table in tomllib.loads(path.read_text())["sample"]
    ]


def probes(sample):
    """Claims and answers about the sample, each with whether it is true."""
    above = f"({sample.value}) + 10^-30"
    yield {"claim": [{"value": sample.value}]}, True
    yield {"claim": [{"value": above}]}, False
    yield {"claim": [{"value_at_least": above}]}, False
    yield {"claim": [{"player": 1, "optimal": sample.bad}]}, False
    answer = json.loads(eg.solve(sample.load("game.json")).render("json"))
    *others, last = answer.get("pieces", [answer])
    if "value" in last:
        forged = last | {"value": f"({last['value']}) + 10^-30"}
        yield (answer | {"pieces": [*others, forged]} if "pieces" in answer else forged), False
    if others:
        yield answer | {"pieces": others}, False
