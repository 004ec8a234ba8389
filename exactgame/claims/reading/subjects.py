"""The game that a stored answer is about, and whether its `parameters` are that game's."""

import os
from dataclasses import replace

from exactgame.catalog import index
from exactgame.checking.statements import Multiple, Statement
from exactgame.checking.theorems import check
from exactgame.claims.model import Question, Step
from exactgame.claims.reading.files import Context
from exactgame.claims.reading.steps import holds
from exactgame.errors import InputError, UndecidedError
from exactgame.exact.terms import Term
from exactgame.formats.fields import Field
from exactgame.games.base import Game
from exactgame.games.matrix import MatrixGame
from exactgame.loading.family import Family, Settings
from exactgame.loading.games import VERBATIM, mentioned_names, read_settings, table_family


def answer_game(root: Field, context: Context) -> Game:
    if context.where is not True or (context.settings and context.open_game is None):
        raise InputError(f"{root.file}: an answer holds its own parameters and conditions")
    if context.open_game is None:
        return table_family(root["game"], os.path.dirname(root.file), VERBATIM).game({})
    stored = root.get("game", {})
    settings = read_settings(root.get("parameters", {}))
    family = context.open_game(context.knowing([*settings, *mentioned_names(stored)]))
    return family.game(
        _settable(family, settings) | dict(context.settings), stored.get("where", True).condition()
    )


def _settable(family: Family, settings: Settings) -> dict[str, Term]:
    return {name: settings[name] for name in sorted(family.settable(settings) & settings.keys())}


def family_of(game: Game, root: Field) -> Field | None:
    """The table that the parameters are checked against, if one can be found."""
    table = root["game"]
    if not table.is_table or "kind" not in table:
        return table
    if "family" in root:
        return root["family"]
    for name in index.names("games") if game.title else ():
        entry = index.entry("games", name)["game"]
        defaults = entry.get("defaults", {}).entries().keys()
        if (
            game.title == entry.get("title", name).text()
            and defaults <= root["parameters"].entries().keys()
        ):
            return replace(table, data={"name": name})
    return None


def parameter_questions(game: Game, root: Field, table: Field) -> list[Question]:
    """That setting the parameters in the family gives the game. A title alone refutes nothing."""
    settings = read_settings(root.get("parameters", {}))
    if table == root["game"]:
        true = game.origin.settings
        steps = (
            Step(true.get(x) == v, f"The game does not have that {x}.") for x, v in settings.items()
        )
        return [holds(game, steps, "They are those that the game's table sets.")]
    family = table_family(
        table, os.path.dirname(root.file), VERBATIM.knowing([*settings, *game.parameters])
    )
    other = family.game(_settable(family, settings))
    if isinstance(game, MatrixGame) and (reduced := other.normal_form(reduced=True)):
        other = reduced if reduced.shape == game.shape else other
    statement = Statement(game, Multiple(other, 1))
    if "family" not in root and check(statement).statement.denied:
        raise UndecidedError(f"with these parameters, the catalog's {family.place} is another game")
    success = "Setting them in the game's family gives this game."
    if unused := sorted(settings.keys() - family.settable(settings)):
        success += f" It does not depend on {', '.join(unused)}."
    return [Question(statement, success)]
