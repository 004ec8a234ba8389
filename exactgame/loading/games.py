"""Find a game by its path or catalog name, or in a `[game]` table, and read it."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain

from exactgame.catalog import index
from exactgame.errors import InputError, located
from exactgame.exact.parser import declaring, is_name
from exactgame.exact.terms import CONSTANTS, Term, all_of, free_names, whole_in
from exactgame.formats.fields import Field, suggestion
from exactgame.formats.files import STANDARD_INPUT, display_name, read_bytes
from exactgame.formats.game_files import Reading, read_game_file
from exactgame.formats.json_text import read_mapping
from exactgame.formats.rounding import note_rounded, rationalized
from exactgame.games.base import Game, refuse_bound_names
from exactgame.kinds.reading import COMMON_KEYS, DATA_KEYS, read_data, read_where
from exactgame.kinds.registry import kind_for_table
from exactgame.loading.family import Family, Settings
from exactgame.loading.names import formulas_in, review_names, with_products
from exactgame.loading.tables import LARGEST_EMBEDDED, check_format, digest_of
from exactgame.running import note

VERBATIM = Reading(verbatim=True)

_MOST_HOPS = 10
_ANSWER_KEYS = frozenset(["strategies", "pieces", "bounds", "rows", "value"])
_FILE_KEYS = frozenset(["format", "title", "description", "game", "claim"])
_GAME_KEYS = frozenset(
    ["kind", "where", "let", "defaults", "set", "constants", "integers", *DATA_KEYS]
) | {"intervals", "sequences", "state", "discount", "criterion", "delay"}


def open_family(source: str, reading: Reading) -> Family:
    """The game at a path or with a catalog name. A file wins over a catalog game."""
    if source == STANDARD_INPUT or (os.path.exists(source) and not os.path.isdir(source)):
        return _Loader(reading).file(source)
    if source in index.names("games"):
        return _Loader(VERBATIM).catalog(source)
    if os.path.splitext(source)[1] or os.sep in source or os.path.isdir(source):
        return _Loader(reading).file(source)
    raise InputError(
        f"{source}: no such file, and no such game in the catalog; "
        f"{suggestion(source, index.names('games'))}"
    )


def table_family(table: Field, folder: str, reading: Reading | None = None) -> Family:
    """The game of a `[game]` table, or of a bare name or path. Paths start from `folder`."""
    loader = _Loader(reading or Reading(), folder)
    if table.is_table:
        return loader.table(table)
    is_file = table.text() not in index.names("games") and "." in table.text()
    return loader.table(replace(table, data={"file" if is_file else "name": table.text()}))


def game_table_in(data: object) -> Field | None:
    """The `[game]` table, if a caller's dictionary is one or is a file's contents."""
    if not isinstance(data, dict):
        return None
    if isinstance(data.get("kind"), str):
        data = {"game": data}
    if not isinstance(inner := data.get("game"), dict) or not inner.keys() & {
        "kind",
        "name",
        "file",
    }:
        return None
    return _game_table(read_mapping(data, "the dictionary"))


def _game_table(root: Field) -> Field:
    """A key beside the table would be left out of the game, so it does not pass in silence."""
    check_format(root)
    is_result = "type" in root or _ANSWER_KEYS & root.entries().keys()
    for key in root.without_comments():
        if key in _GAME_KEYS:
            raise root[key].error("this key belongs in the [game] table")
        if key not in _FILE_KEYS and "game" in root and not is_result:
            note(f"{root[key].place}: this is outside the [game] table, and is not read")
    return root["game"]


def read_settings(table: Field) -> dict[str, Term]:
    """A table of names and their formulas, such as `set`."""
    for name in table.entries():
        if not is_name(name):
            raise table[name].error("this cannot be a parameter's name")
    return {name: entry.value() for name, entry in table.entries().items()}


def mentioned_names(table: Field) -> set[str]:
    """The names that a game's or a claim's table treats as parameters."""
    table = replace(table, values={}, known=None)
    keys = "set", "defaults", "sequences", *DATA_KEYS
    settings = (name for key in keys for name in table.get(key, {}).entries())
    return {*settings, *free_names(table.get("where", True).condition())}


def read_let(table: Field) -> dict[str, Term]:
    """A `let` table, with each name that it defines put into the formulas that use it."""
    waiting = read_settings(table)
    done: dict[str, Term] = {}
    while waiting:
        ready = [name for name, term in waiting.items() if not free_names(term) & waiting.keys()]
        if not ready:
            raise table[min(waiting)].error("this is defined in terms of itself")
        for name in ready:
            done[name] = replace(table[name], values=done).resolve(waiting.pop(name))
    return done


def _read_constants(table: Field) -> dict[str, Term]:
    listed = table.get("constants", [])
    items = listed.items() if listed.is_list else [listed]
    for item in items:
        if item.text() not in CONSTANTS:
            raise item.error("the constants are pi and e; give any other number a name in 'let'")
        if item.text() in table.get("let", {}):
            raise item.error(f"'let' gives {item.text()} another meaning")
    return {item.text(): CONSTANTS[item.text()] for item in items}


def _definitions(table: Field, earlier: Mapping[str, Term]) -> dict[str, Term]:
    """What the names of `constants` and of `let` stand for."""
    known = {**earlier, **_read_constants(table)}
    return known | read_let(replace(table.get("let", {}), values=known))


@dataclass(frozen=True, slots=True)
class _Loader:
    reading: Reading
    folder: str = ""
    hops: int = 0

    def file(self, path: str) -> Family:
        name, data = display_name(path), read_bytes(path)
        content = read_game_file(data, name, self.reading)
        if isinstance(content, Field):
            table = _game_table(content)
            reading = replace(self.reading, verbatim=any(key in content for key in _ANSWER_KEYS))
            family = _Loader(reading, os.path.dirname(path), self.hops).table(table)
        else:
            family = self._family(content, name)
        if path == STANDARD_INPUT or family.origin.name or family.origin.file:
            return replace(family, place=name)
        origin = replace(
            family.origin,
            file=path,
            # Only a large game is stored by its digest, and each number takes at least a byte.
            digest=digest_of(data) if len(data) > LARGEST_EMBEDDED else "",
            rationalize=self.reading.rationalize,
            sheet=self.reading.sheet,
            encoding=self.reading.encoding,
        )
        return replace(family, place=name, origin=origin)

    def catalog(self, name: str) -> Family:
        root = index.entry("games", name)
        family = _rules_family(root) if "rules" in root else self.table(root["game"])
        return replace(family, place=name, origin=replace(family.origin, name=name))

    def table(self, table: Field) -> Family:
        table = replace(table, values={}, known=None)
        if "kind" in table:
            with declaring(
                {*self.reading.names, *mentioned_names(table), *table.get("let", {}).entries()}
            ):
                table, game = _read(table) if self.reading.verbatim else self._reviewed(table)
            return _with_common_keys(self._family(game, table.file), table, table.values)
        family = self._referred(table)
        let = _definitions(table, family.origin.let)
        if taken := _read_constants(table).keys() & family.parameters:
            raise table["constants"].error(f"that game has {min(taken)} as a parameter")
        _refuse_idle_names(table, family, let)
        table = replace(table, values=let)
        if not self.reading.verbatim:
            own = dict.fromkeys(table.get("defaults", {}).entries(), 1)
            tested = family.tested_defaults(own, read_where(table))
            family = replace(family, tested=frozenset(tested))
        return _with_common_keys(family, table, let)

    def _reviewed(self, table: Field) -> tuple[Field, Game]:
        """Read a table as its author meant it, and say which of its names nothing declares."""
        read, game = _read(table)
        declared = self.reading.names | mentioned_names(table)
        declared |= free_names(*(read.values.get(name, 0) for name in declared))
        used = game.parameters | free_names(*read.values.values())
        if spelt_out := with_products(table, used - declared - game.variables, game.variables):
            read, game = _read(spelt_out)
        for name in sorted(read.values.keys() & game.variables):
            note(f"{table.file}: {name} is an index or a variable, which hides its 'let'")
        others = game.variables | (game.parameters & declared)
        review_names(table.file, formulas_in(read), game.parameters - declared, others)
        with located(table.place):
            kind_for_table(table).review(game)
        return read, game

    def _referred(self, table: Field) -> Family:
        if "name" in table:
            table.only(*COMMON_KEYS, "name")
            name, known = table["name"].text(), index.names("games")
            if name not in known:
                raise table["name"].error(f"no such game in the catalog; {suggestion(name, known)}")
            return _Loader(VERBATIM).catalog(name)
        if "file" not in table:
            raise table.error("a game needs one of the keys 'kind', 'name' and 'file'")
        table.only(*COMMON_KEYS, "file", "digest", "rationalize", "sheet", "encoding")
        if self.hops >= _MOST_HOPS:
            raise table["file"].error("the files refer to each other in a circle")
        path = os.path.join(self.folder, table["file"].text())
        if "digest" in table:
            path = _matching_file(table, path)
        reading = replace(
            self.reading.knowing(mentioned_names(table)),
            rationalize=table.get("rationalize", self.reading.rationalize).flag(),
            sheet=table.get("sheet", self.reading.sheet).text(),
            encoding=table.get("encoding", self.reading.encoding).text(),
        )
        return _Loader(reading, hops=self.hops + 1).file(path if path != STANDARD_INPUT else "./-")

    def _family(self, game: Game, place: str) -> Family:
        if self.reading.rationalize:
            game = rationalized(game, place)
        elif not self.reading.verbatim:
            note_rounded(game, place)
        return Family.of(game, place)


def _refuse_idle_names(table: Field, family: Family, let: Mapping[str, Term]) -> None:
    """A `let` or data that would leave the game that the table refers to as it is."""
    settings = table.get("set", {})
    for name, entry in table.get("let", {}).entries().items():
        is_parameter = name in family.parameters and name not in settings
        if is_parameter or family.origin.let.get(name, let[name]) != let[name]:
            raise entry.error(f"'let' cannot change that game's {name}; use 'set' for a parameter")
    settable = family.settable(read_settings(settings))
    if unknown := read_data(table).keys() - settable:
        name = min(unknown)
        raise table.error(f"that game has no {name}; {suggestion(name, sorted(settable))}")


def _read(table: Field) -> tuple[Field, Game]:
    """The table with its `let` in force, and its game."""
    table = replace(table, values=_definitions(table, {}))
    return table, kind_for_table(table).read(table)


def _matching_file(table: Field, path: str) -> str:
    """The file that a stored answer is about: where it says, beside it, or from here."""
    written = table["file"].text()
    beside = os.path.join(os.path.dirname(table.file), os.path.basename(written))
    found = [each for each in (path, written, beside) if os.path.isfile(each)]
    for each in found:
        if digest_of(read_bytes(each)) == table["digest"].text():
            return each
    cause = "has changed since this was written" if found else "is not found"
    raise table["file"].error(f"{written} {cause}; name the game's file with --game")


def _with_common_keys(family: Family, table: Field, let: Mapping[str, Term]) -> Family:
    own = read_where(table)
    if family.template is not None:
        with located(table.get("where", True).place):
            refuse_bound_names(own, family.template.variables)
    formulas = (read_settings(table.get(key, {})).values() for key in ("defaults", "set"))
    used = family.settable({}) | free_names(*chain(*formulas))
    if stray := free_names(own) - used:
        place = table["integers" if min(stray) in whole_in(own) else "where"].place
        note(f"{place}: {min(stray)} is nowhere else in the game; is it misspelt?")
    where = all_of(family.where, own)
    family = replace(family, where=where, origin=replace(family.origin, let=let))
    defaults = {**family.defaults, **(data := read_data(table))}
    for key in ("let", "defaults"):
        if twice := data.keys() & table.get(key, {}).entries().keys():
            raise table[key][min(twice)].error("this is given twice")
    for key in ("defaults", "set"):
        values = read_settings(table.get(key, {}))
        if unknown := values.keys() - family.settable(defaults | values):
            raise table[key][min(unknown)].error("the game has no such parameter")
        defaults |= values
    fixed = family.fixed | table.get("set", {}).entries().keys()
    title = table.get("title", family.title).text()
    return replace(family, defaults=defaults, fixed=fixed, title=title)


def _rules_family(root: Field) -> Family:
    """A catalog game that a function of `catalog.rules` builds from its parameters."""
    table = root["game"]
    where = table.get("where", True).condition()
    parameters = frozenset(table.get("defaults", {}).entries()) | free_names(where)
    build = partial(_built_by_rules, root["rules"].text())
    return _with_common_keys(Family(root.file, build, parameters), table, {})


def _built_by_rules(rules: str, values: Settings) -> Game:
    from exactgame.catalog.rules.builders import BUILDERS

    return BUILDERS[rules](**values)
