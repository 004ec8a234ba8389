"""Read a claims file into claims, each with its own game."""

import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

from exactgame.claims.model import Claim
from exactgame.claims.reading.assertions import ASSERTIONS, FURTHER, GAMELESS
from exactgame.errors import InputError, located
from exactgame.exact.names import note_names
from exactgame.exact.terms import (
    CONSTANTS,
    Term,
    all_of,
    free_names,
    restricted,
    substitute,
    symbol,
)
from exactgame.formats.fields import Field
from exactgame.formats.game_files import Reading
from exactgame.games.base import Game
from exactgame.games.matrix import MatrixGame
from exactgame.kinds.reading import read_where
from exactgame.loading.family import Family, Settings, mended_settings, scope
from exactgame.loading.games import mentioned_names, read_let, read_settings, table_family
from exactgame.running import note

NO_GAME = "Formulas"
"""The title of the one-cell game that carries the `where` of a claim about formulas alone."""

_CONTEXT_KEYS = (
    "source",
    "game",
    "set",
    "where",
    "for_all",
    "integers",
    "let",
    "player",
    "strategy",
)


@dataclass(frozen=True, slots=True)
class Context:
    """What the caller adds to the file."""

    open_game: Callable[[Reading], Family] | None
    """Reads a game that stands in for the file's own."""
    settings: Settings
    where: Term
    reading: Reading

    def knowing(self, names: Iterable[str]) -> Reading:
        return self.reading.knowing([*names, *self.settings, *free_names(self.where)])


def read_claims(root: Field, context: Context) -> list[tuple[str, list[Claim]]]:
    """Each `[[claim]]` table's source, and its assertions."""
    root.only("format", "title", "game", "claim")
    tables = (
        root.get("claim", []).items() if not root.get("claim", []).is_table else [root["claim"]]
    )
    if not tables:
        raise root.error("there is no [[claim]] in it, so there is nothing to verify")
    folder = os.path.dirname(root.file)
    context = replace(
        context, settings=mended_settings(context.settings, context.reading.rationalize)
    )
    if context.open_game is not None and all("game" in table for table in tables):
        note(f"{root.file}: each claim names its own game, so the one that was given is not used")
    for name in sorted(context.settings):
        if all(name in table.get("set", {}) for table in tables):
            note(f"{root.file}: each claim sets {name}, so the value that was given is not used")
    reading = context.knowing(n for t in tables if "game" not in t for n in mentioned_names(t))
    shared = None
    if context.open_game is not None:
        shared = context.open_game(reading)
    elif "game" in root:
        shared = table_family(root["game"], folder, reading)
    reader = _Reader(shared, folder, context)
    claims = [
        (table.get("source", f"claim {k}").label(), reader.assertions(table))
        for k, table in enumerate(tables, 1)
    ]
    if unused := context.settings.keys() - reader.settable:
        raise root.error(f"cannot set {min(unused)}: no game here has that parameter")
    return claims


def _needs_no_game(table: Field) -> bool:
    return set(table.without_comments()) <= {*_CONTEXT_KEYS, *GAMELESS}


def _unheeded(table: Field, let: Settings, unset: frozenset[str]) -> str:
    """What the claim says and no assertion would take up, so that a verdict would mislead."""
    if hidden := let.keys() & unset:
        return f"'let' does not change the game's parameter {min(hidden)}; use 'set'"
    if "strategy" in table and "guarantees" not in table:
        return (
            "nothing is claimed of 'strategy'; say what it 'guarantees', or claim it as 'optimal'"
        )
    return ""


class _Subject(NamedTuple):
    """A claim's game, with what it was built from."""

    game: Game
    family: Family
    settings: Settings
    obstacle: str = ""


class _Reader:
    def __init__(self, shared: Family | None, folder: str, context: Context) -> None:
        self.shared, self.folder, self.context = shared, folder, context
        self.settable: set[str] = set()
        self.tables: dict[str, list[Field]] = {}
        self.games: dict[str, _Subject] = {}

    def assertions(self, table: Field) -> list[Claim]:
        table.only(*_CONTEXT_KEYS, *ASSERTIONS, *FURTHER)
        made = [key for key in table.without_comments() if key not in _CONTEXT_KEYS]
        if not made:
            raise table.error(f"it claims nothing; add one of {', '.join(ASSERTIONS)}")
        if "strategy" in table and "guarantees" not in made and set(made) & set(ASSERTIONS):
            raise table["strategy"].error("say what it 'guarantees', or claim it as 'optimal'")

        listed = table.get("for_all", [])
        own = frozenset(item.name() for item in (listed.items() if listed.is_list else [listed]))
        let = read_let(table.get("let", {}))
        game, family, given, obstacle = self._game(replace(table, values=let), own)
        obstacle = obstacle or _unheeded(
            table, let, (family.settable({}) | family.origin.settings.keys()) - given.keys()
        )
        values = scope(game)
        values |= {name: substitute(term, values) for name, term in let.items()}
        if clash := own & (values.keys() | game.variables):
            raise listed.error(f"the game already gives {min(clash)} a meaning")
        settings = free_names(*game.origin.settings.values())
        table = replace(table, values=values, known=game.parameters | settings | own)

        def load(key: str, reference: Field) -> Game:
            if "game" in reference or "set" not in reference:
                return self._other_game(reference, game, is_compared=key.startswith("value"))
            changes = read_settings(reference["set"])
            with located(reference.place):
                return family.game(given, changes=changes)

        siblings = self.tables.setdefault(repr(table.get("game", "").data), [])
        siblings.append(table)
        return [
            Claim(key, game, table, own, partial(load, key), siblings, obstacle) for key in made
        ]

    def _game(self, table: Field, own: frozenset[str]) -> _Subject:
        key = repr([table.get(k, "").data for k in _CONTEXT_KEYS[1:-2]])
        if key not in self.games:
            family = self.shared
            if "game" in table:
                family = table_family(
                    table["game"], self.folder, self.context.knowing(mentioned_names(table))
                )
            if family is None and _needs_no_game(table):
                family = Family.of(MatrixGame(((0,),), title=NO_GAME), table.file)
            if family is None:
                raise table.error("there is no game; add a [game] table, or use --game")
            taken = family.settable(self.context.settings) | own | family.origin.let.keys()
            brought = free_names(*read_settings(table.get("set", {})).values()) - taken
            note_names(table.place, dict.fromkeys(sorted(brought & CONSTANTS.keys()), ""))
            taken |= brought
            constants = {name: term for name, term in CONSTANTS.items() if name not in taken}
            values = {name: substitute(term, constants) for name, term in table.values.items()}
            table = replace(table, values=constants | values)
            settings = read_settings(table.get("set", {}))
            settable = family.settable(settings)
            self.settable |= settable
            given = {k: v for k, v in self.context.settings.items() if k in settable}
            where = read_where(table)
            with located(table.place):
                self.games[key] = self._subject(family, given | settings, where, own)
        return self.games[key]

    def _subject(
        self, family: Family, settings: Settings, where: Term, own: frozenset[str]
    ) -> _Subject:
        """A default gives way to a condition on its parameter, so that `bet > 0` means any bet."""

        def subject(values: Settings) -> _Subject:
            game = family.game(values, where, own)
            extra = restricted(self.context.where, scope(game))
            return _Subject(Family.of(game, family.place).game({}, extra, own), family, values)

        if not (tested := family.tested_defaults(settings, all_of(where, self.context.where))):
            return subject(settings)
        try:
            return subject({**settings, **{name: symbol(name) for name in tested}})
        except InputError as error:
            cause = f"the condition frees {', '.join(tested)}, which cannot be done: {error}"
            return subject(settings)._replace(obstacle=cause)

    def _other_game(self, reference: Field, game: Game, is_compared: bool) -> Game:
        """A game that a claim names. Its parameters without a default follow the claim's game."""
        known = self.context.knowing([*game.parameters, *game.origin.settings])
        known = known.knowing(reference.get("set", {}).entries())
        family = table_family(reference["game"], self.folder, known)
        settings = read_settings(reference.get("set", {}))
        here = {name: symbol(name) for name in game.parameters} | dict(game.origin.settings)
        for name in sorted(here.keys() & family.defaults.keys() - family.fixed - settings.keys()):
            if is_compared and here[name] != family.defaults[name]:
                raise reference.error(
                    f"{name} is {here[name]} in the claim's game, and by default "
                    f"{family.defaults[name]} in the other; say in 'set' which the other has"
                )
        shared = family.parameters - family.defaults.keys()
        inner = {name: value for name, value in settings.items() if name not in family.settable({})}
        inherited = {k: v for k, v in game.origin.settings.items() if k in shared - settings.keys()}
        with located(reference.place):
            family.check_names(inherited | settings, True, frozenset())
            own = {name: value for name, value in settings.items() if name not in inner}
            return family.game(
                {}, changes={k: substitute(v, inner) for k, v in inherited.items()} | own
            )
