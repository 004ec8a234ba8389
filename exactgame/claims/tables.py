"""Re-check a stored table, row by row."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from exactgame.answers.base import Options
from exactgame.answers.solving import solve_game
from exactgame.claims.model import Claim, Finding, proved, refuted, undecided
from exactgame.exact.leaves import map_leaves
from exactgame.exact.numbers import parse_number
from exactgame.exact.points import value_at
from exactgame.formats.fields import Field, Json
from exactgame.games.base import PLAYERS, FiniteGame, Game
from exactgame.kinds.registry import finite_kind_of
from exactgame.loading.family import Family
from exactgame.loading.games import read_settings
from exactgame.report.document import Line, point_line
from exactgame.running import tick


def recheck_table(
    family: Family, root: Field, judge: Callable[[Claim], Finding]
) -> Iterator[tuple[Line, Finding]]:
    for row in root["rows"].items():
        row.only(
            "parameters", "value", "error", "decimal", "strategies", "supports", "extreme_counts"
        )
        settings = read_settings(row["parameters"])
        source = point_line(settings)
        if row["value"].data is None:
            yield source, undecided("The table has no value in this row.")
            continue
        game = family.game(settings)
        for about, key, table in _assertions(row):
            stated = replace(row, data=table, known=game.parameters)
            claim = Claim(key, game, stated, frozenset(), _no_other_game)
            yield (source, f", {about}"), judge(claim)
        for key in ("supports", "extreme_counts"):
            if key in row:
                yield (source, ", ", key.replace("_", " ")), _compared(game, row, key)


def _no_other_game(reference: Field) -> Game:
    raise reference.error("a table refers to no other game")


def _assertions(row: Field) -> Iterator[tuple[str, str, dict[str, Json]]]:
    """What the row says that an ordinary claim can say: a name for it, its key and its table."""
    yield "value", "value", {"value": row["value"].data}
    if row.get("decimal", None).data is not None:
        decimal = row["decimal"].text()
        if "/" in decimal or parse_number(decimal) is None:
            raise row["decimal"].error("this is not a decimal")
        half = f"5e-{len(decimal.partition('.')[2]) + 1}"
        for key, sign in (("value_at_least", "-"), ("value_at_most", "+")):
            yield "decimal", key, {key: f"{decimal} {sign} {half}"}
    for player, strategy in enumerate(row["strategies"].items(2) if "strategies" in row else [], 1):
        yield f"strategy {player}", "optimal", {"player": player, "optimal": strategy.data}


def _compared(game: Game, row: Field, key: str) -> Finding:
    """Solve the row again, and compare."""
    if not isinstance(game, FiniteGame) or game.parameters:
        raise row[key].error("only a finite game with every parameter set has these")
    tick()
    answer = solve_game(game, Options(extreme=key == "extreme_counts"))
    if answer.exit_code:
        return undecided("The extreme strategies could not all be listed.")
    if key == "extreme_counts":
        counts = [len(vertices) for vertices in answer._keys()["extreme"]]
        verdict = proved if row[key].data == counts else refuted
        return verdict("The players have {} and {} extreme optimal strategies.".format(*counts))
    kind, stored = finite_kind_of(game), "strategies" in row
    source = row["strategies"] if stored else replace(row, data=answer._keys()["strategies"])
    strategies = [kind.read_strategy(game, p, source.items(2)[p]) for p in PLAYERS]
    if not game.is_numeric:
        strategies = map_leaves(value_at, strategies)
    supports = [sorted(label for label, _ in kind.weights(game, p, strategies[p])) for p in PLAYERS]
    if [sorted(label.text() for label in own.items()) for own in row[key].items()] == supports:
        return proved("They are those of ", "the row's" if stored else "optimal", " strategies.")
    if stored:
        return refuted("They are not those of the row's strategies.")
    return undecided("The optimal strategies that were found here have other supports.")
