"""Read a game on the square, and its strategies."""

from dataclasses import replace

from exactgame.errors import InputError, located
from exactgame.exact.terms import Term, all_of, free_names, make, negation, substitute, symbol
from exactgame.formats.fields import Field
from exactgame.formats.grids.grid import rejoined
from exactgame.games.square import Atom, Choice, Density, Distribution, SquareGame
from exactgame.kinds.reading import COMMON_KEYS
from exactgame.running import note, unless_undecided

MAX_PARTS = 5_000
"""The most atoms and densities that a strategy may have."""


def read(table: Field) -> SquareGame:
    table.only(*COMMON_KEYS, "payoff", "variables", "constraints", "intervals")
    first, second = map(_read_names, table.get("variables", ["x", "y"]).items(2))
    table = table.allowing(first + second)
    payoff = table["payoff"].term()
    limits = [each.condition() for each in table.get("constraints", [True, True]).items(2)]
    given = table.get("intervals", {})
    given.only(*first, *second)
    ends = {name: given[name].terms(2) for name in first + second if name in given}
    intervals = tuple((name, low, high) for name, (low, high) in ends.items())
    with located(table.place):
        return SquareGame(payoff, (first, second), (limits[0], limits[1]), intervals)


def review(game: SquareGame) -> None:
    """A constraint cannot widen [0, 1], so one that is written for a wider range is refused."""
    unstated = game.variables - {name for name, _, _ in game.intervals}
    for player, constraint in enumerate(game.constraints):
        if not (names := sorted(free_names(constraint) & unstated)):
            continue
        from exactgame.checking.reals import is_satisfiable
        from exactgame.exact.intervals import comparisons

        box, cure = game.box(player), f"as in intervals = {{{names[0]} = [0, 6]}}"
        with unless_undecided():
            for bound in comparisons(constraint):
                sides = (all_of(box, make(op, *bound.args)) for op in ("<=", ">="))
                if bound.names & unstated and not all(map(is_satisfiable, sides)):
                    raise InputError(
                        f"the constraint {bound} is for a wider range than [0, 1], in which each "
                        f"variable lies unless it is given another, {cure}"
                    )
            if is_satisfiable(all_of(constraint, negation(box))):
                note(
                    f"besides the constraint, {names[0]} lies in [0, 1]; give another range {cure}"
                )


def _read_names(names: Field) -> tuple[str, ...]:
    return tuple(each.name() for each in (names.items() if names.is_list else [names]))


def read_strategy(game: SquareGame, player: int, data: Field) -> Distribution:
    """A strategy as a JSON answer spells it, a table of weights by choice, or one choice alone.

    Whether it is a probability distribution is left to the checker.
    """
    if not data.is_table or data.entries().keys() & game.names[player]:
        return Distribution((Atom(_read_choice(game, player, data)),))
    entries = data.entries()
    weights = all(k not in ("atoms", "density") and not v.is_list for k, v in entries.items())
    if weights and 0 < len(entries) <= MAX_PARTS:
        return Distribution(tuple(_read_entry(game, player, *each) for each in entries.items()))
    data.only("atoms", "density")
    atoms, densities = data.get("atoms", []).items(), data.get("density", []).items()
    if len(atoms) + len(densities) > MAX_PARTS:
        raise data.error(f"it has more than {MAX_PARTS:,} atoms and densities, which is the limit")
    for atom in atoms:
        atom.only("at", "weight")
    return Distribution(
        tuple(Atom(_read_choice(game, player, a["at"]), _fixed(game, a["weight"])) for a in atoms),
        tuple(_read_density(game, player, each) for each in densities),
    )


def _read_entry(game: SquareGame, player: int, key: str, weight: Field) -> Atom:
    several = len(game.names[player]) > 1
    choice = rejoined(key.strip()[1:-1].split(","), ",") if several and key[:1] == "(" else key
    return Atom(_read_choice(game, player, replace(weight, data=choice)), _fixed(game, weight))


def _fixed(game: SquareGame, data: Field) -> Term:
    """A formula that does not depend on what the players pick."""
    term = data.allowing(game.variables).term()
    if picked := free_names(term) & game.variables:
        raise data.error(f"this cannot depend on {min(picked)}, which a player picks")
    return term


def _read_choice(game: SquareGame, player: int, data: Field) -> Choice:
    names = game.names[player]
    if data.is_table:
        data.only(*names)
        return tuple(_fixed(game, data[name]) for name in names)
    parts = data.items(len(names)) if data.is_list or len(names) > 1 else [data]
    return tuple(_fixed(game, part) for part in parts)


def _read_density(game: SquareGame, player: int, data: Field) -> Density:
    data.only("from", "to", "formula")
    if len(game.names[player]) > 1:
        raise data.error("a player with several variables can have atoms, but no density")
    (own,) = game.names[player]
    formula = data["formula"].allowing(game.variables).term()
    used = free_names(formula) & game.variables
    if len(used) > 1:
        raise data["formula"].error(f"a density is a formula in one variable, here {own}")
    # In a symmetric game, one formula in x serves for both players.
    formula = substitute(formula, dict.fromkeys(used, symbol(own)))
    return Density(_fixed(game, data["from"]), _fixed(game, data["to"]), formula)
