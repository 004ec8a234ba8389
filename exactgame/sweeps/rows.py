"""Solve one row of a sweep, in this process or in another."""

from dataclasses import dataclass
from typing import TypeAlias

from exactgame.answers.answer import Answer
from exactgame.answers.choice import answer_for
from exactgame.answers.layout import members_of
from exactgame.answers.solution import Solution
from exactgame.errors import ExactGameError, InputError, OutOfTimeError, UndecidedError
from exactgame.exact.parser import parse_term
from exactgame.exact.printing import term_text
from exactgame.exact.terms import PI, Term, make, substitute
from exactgame.formats.fields import Json
from exactgame.games.base import PLAYERS
from exactgame.kinds.registry import kind_of
from exactgame.loading.family import Request
from exactgame.loading.tables import whole_table
from exactgame.report.text import line_text
from exactgame.running import checkpoints
from exactgame.solvers.options import Options
from exactgame.sweeps.points import Point

Record: TypeAlias = dict[str, Json]
"""A row's outcome as JSON, so that it can be sent and saved.

It has `error` and perhaps `bounds`, or else `value` and what was asked for: `strategies` as an
answer spells them, `weights` as each player's pairs of label and weight, and `extreme_counts`.
"""


def term_in(record: Record, text: str) -> Term:
    """One of the record's formulas. In it `pi` is the number, unless `pi_is_free`."""
    term = parse_term(text)
    return term if "pi_is_free" in record else substitute(term, {"pi": PI})


@dataclass(frozen=True, slots=True)
class Job:
    """What is the same in every row."""

    request: Request
    strategies: bool
    extreme: bool
    floats: bool
    decimals: int | None = None
    with_game: bool = False
    """Whether each row keeps its game, as no one table gives them all."""

    def solve(self, point: Point) -> Record:
        try:
            select = "undominated" if self.strategies else "any"
            options = Options(self.extreme, self.floats, select=select, decimals=self.decimals)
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
        own = {"game": whole_table(answer.game)} if self.with_game else {}
        if "bounds" in keys:
            error = "the value is not settled; it lies between {} and {}".format(*keys["bounds"])
            return {"error": error, "bounds": keys["bounds"], **own}
        if answer.exit_code:
            raise UndecidedError("the value is not settled")
        record = {"value": keys["value"] if "value" in keys else _by_cases(answer._solution), **own}
        if "pi" in answer.game.parameters:
            record["pi_is_free"] = True
        if not self.strategies and not self.extreme:
            return record
        game = answer.game
        if "value" not in keys or None in keys["strategies"]:
            raise InputError("columns other than the value need every parameter set or swept")
        if self.extreme:
            record["extreme_counts"] = [len(vertices) for vertices in keys["extreme"]]
        if self.strategies:
            kind, strategies = (
                kind_of(game),
                map(members_of, answer._solution.only_piece.strategies),
            )
            weights = (kind.weights(game, p, each) for p, each in enumerate(strategies))
            record["strategies"] = keys["strategies"]
            record["choices"] = [list(kind.choices(game, player)) for player in PLAYERS]
            record["weights"] = [[[label, line_text(w)] for label, w in pairs] for pairs in weights]
        return record


def _by_cases(solution: Solution) -> str:
    """The value over the parameters that are still free, as one formula."""
    *others, (result, _) = [(solution.upright(w, v), w) for v, w in solution.values]
    for value, where in reversed(others):
        result = make("if", solution.distinctive(where), value, result)
    return term_text(result)
