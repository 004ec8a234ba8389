"""The keys of an answer, or of a table's row, that explain and assert nothing new."""

from collections.abc import Sequence
from typing import Any

from exactgame.answers.solving import optimum
from exactgame.checking.statements import Misshapen
from exactgame.claims.reading.strategies import read_list, read_strategy
from exactgame.exact.leaves import has_formulas, map_leaves
from exactgame.exact.numbers import to_fraction
from exactgame.formats.fields import Field, Json
from exactgame.games.base import PLAYERS, FiniteGame, Game
from exactgame.games.matrix import MatrixGame
from exactgame.kinds.registry import finite_kind_of, kind_of
from exactgame.solvers.options import Options


def worked_keys(game: Game, stored: Field) -> dict[str, Json]:
    kind = kind_of(game)
    if "method" in stored:
        from exactgame.answers.explain.methods import explain

        rounds = stored["rounds"].integer() if "rounds" in stored else None
        return explain(game, stored["method"].text(), rounds)._data()
    keys = dict(kind.remarks(game).data)
    keys |= {"absent_minded": keys.get("absent_minded", [])} if "recall" in keys else {}
    if not isinstance(game, FiniteGame) or game.parameters:
        return keys
    if "supports" in stored:
        keys["supports"] = _supports(game, stored)
    if "extreme_counts" in stored and not game.is_numeric:
        from exactgame.answers.choice import answer_for

        keys["extreme_counts"] = list(map(len, answer_for(game, Options(extreme=True)).extreme))
    if "extreme" in stored and game.is_numeric and not isinstance(game, MatrixGame):
        keys |= _list_details(game, stored["extreme"].items(2))
    return keys


def _supports(game: Game, row: Field) -> list[list[str]]:
    """Those of the row's own strategies, if it has them; in the row's order, if they agree."""
    from exactgame.exact.points import value_at

    if "strategies" in row:
        pair = [read_strategy(game, p, each) for p, each in enumerate(row["strategies"].items(2))]
    else:
        pair = list(optimum(game).strategies)
    if any(isinstance(each, Misshapen) for each in pair):
        return []
    weights = (kind_of(game).weights(game, p, map_leaves(value_at, pair[p])) for p in PLAYERS)
    true = [[label for label, _ in own] for own in weights]
    stated = [[label.text() for label in own.items()] for own in row["supports"].items()]
    return stated if list(map(sorted, stated)) == list(map(sorted, true)) else true


def _list_details(game: FiniteGame[Any], lists: Sequence[Field]) -> dict[str, Json]:
    from exactgame.answers.extreme.numeric import paired_data

    details = []
    for player, listed in enumerate(lists):
        strategies = read_list(game, player, listed)
        if not strategies or has_formulas(strategies) or Misshapen in map(type, strategies):
            return {}
        vectors: Any = [map_leaves(to_fraction, game.vector_of(player, s)) for s in strategies]
        details.append(finite_kind_of(game).extreme_details(game, player, vectors))
    return paired_data(details)
