"""What a stored table says, row by row."""

import os
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from exactgame.claims.model import Claim, Entry, Question, Referee
from exactgame.claims.reading.answers import objection, rounding, working_entries
from exactgame.claims.reading.assertions import questions
from exactgame.claims.reading.files import Context
from exactgame.claims.reading.steps import measure
from exactgame.errors import InputError
from exactgame.exact.numbers import number_text
from exactgame.formats.fields import Field, Json
from exactgame.games.base import Game
from exactgame.loading.family import Family
from exactgame.loading.games import VERBATIM, read_settings, table_family
from exactgame.report.document import point_line

_ROW_KEYS = {"parameters", "value", "bounds", "error", "decimal", "strategies", "game"}


def table_entries(root: Field, context: Context, referee: Referee) -> Iterator[Entry]:
    root.only("format", "type", "version", "game", "rows", "complete")
    folder = os.path.dirname(root.file)
    if context.where is not True or (context.settings and context.open_game is None):
        raise InputError(f"{root.file}: a table holds its own parameters and conditions")
    swept = {name for row in root["rows"].items() for name in row["parameters"].entries()}
    family: Family | None = None
    if context.open_game is not None:
        stored = read_settings(root.get("game", {}).get("set", {}))
        family = context.open_game(context.knowing([*swept, *stored]))
        settable = family.settable(stored)
        kept = {name: value for name, value in stored.items() if name in settable}
        context = replace(context, settings={**kept, **context.settings})
    elif "game" in root:
        family = table_family(root["game"], folder, VERBATIM.knowing(swept))
    for row in root["rows"].items():
        row.only(*_ROW_KEYS, "supports", "extreme_counts")
        settings = read_settings(row["parameters"])
        source = point_line(settings)
        if row["value"].data is None and "bounds" not in row:
            yield objection(source, "the table has no value in this row")
            continue
        if "game" in root and "game" in row:
            raise row.error("the table has a game, so a row cannot have its own")
        settings = {**context.settings, **settings}
        own = family or table_family(row["game"], folder, VERBATIM)
        game = own.game(settings if family else {})
        for about, key, table in _assertions(row):
            stated = replace(row, data=table, known=game.parameters)
            claim = Claim(key, game, stated, frozenset(), _no_other_game)
            yield Entry((source, f", {about}"), [partial(questions, claim)])
        counted = {"extreme_counts"} if "extreme_counts" in row and game.is_numeric else set()
        if counted:
            yield Entry(
                (source, ", extreme counts"), [partial(_counts, game, row["extreme_counts"])]
            )
        yield from working_entries(game, row, _ROW_KEYS | counted, referee, (source, ", "))


def _counts(game: Game, stated: Field) -> list[Question]:
    subject = "The number of player {}'s extreme optimal strategies"
    return [
        measure(game, "extreme_count", (player,), item.integer(), subject.format(player + 1))
        for player, item in enumerate(stated.items(2))
    ]


def _no_other_game(reference: Field) -> Game:
    raise reference.error("a table refers to no other game")


def _assertions(row: Field) -> Iterator[tuple[str, str, dict[str, Json]]]:
    """What the row says that an ordinary claim can say: a name for it, its key and its table."""
    if row["value"].data is not None:
        yield "value", "value", {"value": row["value"].data}
    if "bounds" in row:
        low, high = row["bounds"].items(2)
        yield "lower bound", "value_at_least", {"value_at_least": low.data}
        yield "upper bound", "value_at_most", {"value_at_most": high.data}
    if row.get("decimal", None).data is not None:
        for key, end in zip(
            ("value_at_least", "value_at_most"), rounding(row["decimal"]), strict=True
        ):
            yield "decimal", key, {key: number_text(end)}
    for player, strategy in enumerate(row["strategies"].items(2) if "strategies" in row else [], 1):
        yield f"strategy {player}", "optimal", {"player": player, "optimal": strategy.data}
