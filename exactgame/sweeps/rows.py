"""Solve one row of a sweep, in this process or in another."""

from dataclasses import dataclass
from typing import TypeAlias

from exactgame.answers.answer import Answer
from exactgame.answers.choice import answer_for
from exactgame.errors import ExactGameError, InputError, OutOfTimeError, UndecidedError
from exactgame.formats.fields import Json
from exactgame.games.base import PLAYERS, FiniteGame
from exactgame.kinds.registry import finite_kind_of
from exactgame.loading.family import Request
from exactgame.report.text import line_text
from exactgame.running import checkpoints
from exactgame.solvers.options import Options
from exactgame.sweeps.points import Point

Record: TypeAlias = dict[str, Json]
"""A row's outcome as JSON, so that it can be sent and saved.

It has `error` and perhaps `bounds`, or else `value` and what was asked for: `strategies` as an
answer spells them, `weights` as each player's pairs of label and weight, and `extreme_counts`.
"""


@dataclass(frozen=True, slots=True)
class Job:
    """What is the same in every row."""

    request: Request
    strategies: bool
    extreme: bool
    floats: bool
    decimals: int | None = None

    def solve(self, point: Point) -> Record:
        try:
            options = Options(extreme=self.extreme, floats=self.floats, decimals=self.decimals)
            with checkpoints(None):
                return self._record(answer_for(self.request.game(point), options))
        except OutOfTimeError:
            raise
        except ExactGameError as error:
            return {"error": str(error), "bad_input": isinstance(error, InputError)}
        except MemoryError:
            return {"error": "out of memory"}

    def _record(self, answer: Answer) -> Record:
        keys = answer._keys()
        if keys.get("complete") is False:
            raise OutOfTimeError("out of time")
        if "bounds" in keys:
            error = "the value is not settled; it lies between {} and {}".format(*keys["bounds"])
            return {"error": error, "bounds": keys["bounds"]}
        if answer.exit_code:
            raise UndecidedError("the value is not settled")
        record = {"value": keys["value"] if "value" in keys else _by_cases(keys["pieces"])}
        if not self.strategies and not self.extreme:
            return record
        game = answer.game
        if not isinstance(game, FiniteGame) or "value" not in keys:
            raise InputError(
                "columns other than the value need a finite game with every parameter set or swept"
            )
        if self.extreme:
            record["extreme_counts"] = [len(vertices) for vertices in keys["extreme"]]
        if self.strategies:
            kind, strategies = finite_kind_of(game), answer._solution.only_piece.strategies
            weights = (kind.weights(game, p, strategies[p]) for p in PLAYERS)
            record["strategies"] = keys["strategies"]
            record["weights"] = [[[label, line_text(w)] for label, w in pairs] for pairs in weights]
        return record


def _by_cases(pieces: list[Json]) -> str:
    """The value over the parameters that are still free, as one formula."""
    *others, last = pieces
    cases = [
        f"({p['value']}) if ({p['where']}) else " for p in others if p["value"] != last["value"]
    ]
    return "".join(cases) + str(last["value"])
