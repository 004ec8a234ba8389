"""A game before its parameters are set, from which any number of settings can be made."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, replace
from types import MappingProxyType
from typing import TypeAlias

from exactgame.errors import InputError, UndefinedError, located
from exactgame.exact.terms import (
    Expr,
    Term,
    all_of,
    free_names,
    parts_of,
    restricted,
    substitute,
    symbol,
    wholeness,
)
from exactgame.formats.rounding import mended_values
from exactgame.games.base import Game, Origin, point_text, refuse_bound_names
from exactgame.running import note

Settings: TypeAlias = Mapping[str, Term]


@dataclass(frozen=True, slots=True)
class Family:
    place: str
    """Names the source in errors."""
    build: Callable[[Settings], Game]
    """Makes the game from values for some of `parameters`."""
    parameters: frozenset[str]
    defaults: Settings = field(default_factory=dict)
    title: str = ""
    where: Term = True
    origin: Origin = field(default_factory=Origin)
    template: Game | None = None
    """The game with nothing set; None for a catalog game that rules build."""
    fixed: frozenset[str] = frozenset()
    """The defaults that a file's `set` has chosen."""
    tested: frozenset[str] = frozenset()
    """The `tested_defaults` of the `where` in a table that refers to this game."""

    @staticmethod
    def of(game: Game, place: str) -> Family:
        """The family of a game that is already built."""
        parameters = game.parameters
        return Family(place, game.substitute, parameters, {}, game.title, True, game.origin, game)

    def settable(self, settings: Settings) -> frozenset[str]:
        """The names that may be set, given that defaults and settings can bring in new ones."""
        formulas = (self.where, *self.defaults.values(), *settings.values())
        return self.parameters | free_names(*formulas)

    def check_names(self, settings: Settings, where: Term, own: frozenset[str]) -> None:
        """Refuse a setting or a condition that names no parameter, as it may be misspelt."""
        known = self.settable(settings)
        with located(self.place):
            if unknown := settings.keys() - known:
                raise InputError(f"cannot set {min(unknown)}: {_listing(self.settable({}))}")
            if stray := free_names(where) - known - own - self.origin.let.keys():
                raise InputError(f"the condition uses {min(stray)}, but {_listing(known)}")

    def values(self, settings: Settings, changes: Settings) -> dict[str, Term]:
        """A default that is a formula follows the parameters in it."""
        given = {name: value for name, value in settings.items() if name not in changes}
        rest = {x: v for x, v in self.defaults.items() if x not in given and x not in changes}
        for name in rest:
            if name not in free_names(rest[name]):
                rest |= {x: substitute(v, {name: rest[name]}) for x, v in rest.items()}
        rest = {name: substitute(value, given) for name, value in rest.items()}
        values = resolved(rest | given)
        values = {name: substitute(value, changes) for name, value in values.items()} | {**changes}
        return {name: values[name] for name in {**self.defaults, **values}}

    def tested_defaults(self, settings: Settings, where: Term) -> list[str]:
        """Those left at a default that settles a part of the condition, as 1 does `bet > 0`.

        Whoever writes such a condition means the parameter to be free, unless it is `bet == 1`.
        """
        if where is True and not self.tested:
            return []
        values = self.values(settings, {})
        parts = (
            part
            for part in parts_of(restricted(where, self.origin.let), "and")
            if isinstance(part, Expr)
        )
        settled = [part for part in parts if isinstance(restricted(part, values), bool)]
        tested = self.tested | free_names(*(part for part in settled if not _names_a_value(part)))
        unset = self.defaults.keys() - settings.keys() - self.fixed
        return sorted(name for name in tested & unset if not isinstance(values[name], Expr))

    def fractional_sizes(self, settings: Settings) -> list[str]:
        """The sizes that are set to a formula, such as n/2, which may not be whole."""
        formulas = {name for name, value in settings.items() if isinstance(value, Expr)}
        sizes = formulas & self.template.integers if formulas and self.template else ()
        return sorted(name for name in sizes if _may_be_fraction(settings[name]))

    def _whole(self, changes: Settings) -> Term:
        sizes = self.fractional_sizes(changes)
        return all_of(*(wholeness(changes[name]) for name in sizes))

    def game(
        self,
        settings: Settings,
        where: Term = True,
        own: frozenset[str] = frozenset(),
        changes: Settings = MappingProxyType({}),
    ) -> Game:
        """The game at these settings and the other defaults, restricted to `where`.

        The condition may use the game's parameters, and the names in `own`. The `changes` are
        made last and all at once, so their formulas are left as they are. There is no game where
        they give a size that is not whole.
        """
        with located(self.place):
            if self.template is not None:
                refuse_bound_names(all_of(self.where, where), self.template.variables)
        if constants := self.origin.constants:
            settings = {name: substitute(value, constants) for name, value in settings.items()}
        self.check_names({**dict.fromkeys(changes, 0), **settings}, where, own)
        for name in sorted(free_names(*settings.values()) & self.origin.let.keys()):
            note(f"{name} in a setting is a new parameter, and not the {name} of the game's 'let'")
        for name in self.fractional_sizes(settings):
            note(f"{name} = {settings[name]} may not be whole; a range stops at its whole part")
        with located(self.place):
            values = self.values(settings, changes)
            if (domain := restricted(self.where, values)) is False:
                raise InputError(f"{point_text(values)} is outside the game's domain, {self.where}")
            game = self.build({name: values[name] for name in values if name in self.parameters})
            origin = replace(
                self.origin,
                settings={**game.origin.settings, **values}
                if self.origin.settings
                else {**values, **game.origin.settings},
                indices=game.origin.indices,
                formula=game.origin.formula,
                template=self.origin.template if self.origin.settings else self.template,
            )
            game = replace(game, title=self.title or game.title, origin=origin)
            condition = all_of(domain, restricted(where, scope(game)), self._whole(changes))
            if condition is False:
                at = f" at {point_text(values)}" if values else ""
                raise InputError(f"the condition {where} does not hold{at}")
            if game.integers:
                return replace(game, where=restricted(all_of(game.where, condition), {}))
            return game.restrict(condition)


@dataclass(frozen=True, slots=True)
class Request:
    """A family, with the settings and the condition that the user gave."""

    family: Family
    settings: Settings
    where: Term
    rationalize: bool = False

    @staticmethod
    def of(family: Family, settings: Settings, where: Term, rationalize: bool) -> Request:
        return Request(family, mended_settings(settings, rationalize), where, rationalize)

    def check_names(self, swept: Collection[str]) -> None:
        settings = {**self.settings, **dict.fromkeys(swept, 0)}
        self.family.check_names(settings, self.where, frozenset())
        self._note_defaults({**self.settings, **{name: symbol(name) for name in swept}})

    def admits(self, point: Settings) -> bool:
        """Whether the user's condition leaves this point of a sweep in."""
        if self.where is True:
            return True
        try:
            values = self.family.values({**self.settings, **point}, {})
            return restricted(restricted(self.where, self.family.origin.let), values) is not False
        except UndefinedError:
            return False

    def game(self, more: Settings | None = None) -> Game:
        game = self.family.game({**self.settings, **(more or {})}, self.where)
        if not more:
            self._note_defaults(self.settings)
        return game

    def _note_defaults(self, settings: Settings) -> None:
        for name in self.family.tested_defaults(settings, self.where):
            note(f"{name} keeps its default, whatever the condition; to free it, set {name}={name}")


def mended_settings(settings: Settings, rationalize: bool) -> Settings:
    """The settings, with the noise of floats in them mended or pointed out."""
    return {name: mended_values([settings[name]], name, rationalize)[0] for name in settings}


def scope(game: Game) -> dict[str, Term]:
    """What the game's former parameters and its `let` names stand for."""
    settings = game.origin.settings
    still_free = free_names(*settings.values())
    let = {name: substitute(term, settings) for name, term in game.origin.let.items()}
    return {name: value for name, value in settings.items() if name not in still_free} | let


def resolved(values: dict[str, Term]) -> dict[str, Term]:
    """Put the constant settings into the others, so that `bet = b, b = 2` sets `bet` to 2."""
    while True:
        constants = {name: value for name, value in values.items() if not free_names(value)}
        if not any(isinstance(v, Expr) and v.names & constants.keys() for v in values.values()):
            return values
        values = {name: substitute(value, constants) for name, value in values.items()}


def _may_be_fraction(size: Term) -> bool:
    """Whether a formula in whole numbers can be other than whole."""
    if not isinstance(size, Expr):
        return size.denominator != 1
    if size.op in ("+", "*", "min", "max", "abs", "%", "**", "if"):
        return any(map(_may_be_fraction, size.args))
    return size.op in ("/", "sqrt", "radical", "root", "exp", "log")


def _names_a_value(condition: Expr) -> bool:
    sides = [side for side in condition.args if isinstance(side, Expr)]
    return condition.op == "==" and len(sides) == 1 and sides[0].op == "name"


def _listing(names: frozenset[str]) -> str:
    if not names:
        return "the game has no parameters"
    return f"the game's parameters are {', '.join(sorted(names))}"
