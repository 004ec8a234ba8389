"""Read a matrix that is given by a formula, and its strategies."""

from dataclasses import replace

from exactgame.checking.mixtures import Label, Mixture, side
from exactgame.errors import excerpt, located
from exactgame.exact.parser import parse_index_set
from exactgame.exact.ranges import IndexSet
from exactgame.exact.terms import (
    Expr,
    Term,
    are_whole,
    free_names,
    is_algebraic,
    is_object,
    symbol,
    whole_in,
)
from exactgame.formats.fields import Field
from exactgame.games.formula import TERM, FormulaGame
from exactgame.kinds.reading import COMMON_KEYS, read_member, read_where

MAX_ENTRIES = 200


def read(table: Field) -> FormulaGame:
    table.only(*COMMON_KEYS, "rows", "columns", "payoff", "sequences")
    rows, columns = _index_set(table["rows"]), _index_set(table["columns"])
    payoff = table["payoff"].allowing(rows.indices + columns.indices).term()
    sequences = tuple(_sequence(*each) for each in table.get("sequences", {}).entries().items())
    with located(table.place):
        game = FormulaGame(rows, columns, payoff, sequences)
    for name, _ in sequences:
        if name in game.integers | game.variables or name not in game.parameters:
            raise table["sequences"][name].error("a sequence stands in the payoff, and only there")
    return replace(game, where=are_whole(sorted(whole_in(read_where(table)) & game.parameters)))


def _sequence(name: str, field: Field) -> tuple[str, Term]:
    """The condition on each term. If no number met it, every claim would be true."""
    from exactgame.checking.reals import is_satisfiable

    def on_term(part: Term) -> Term:
        match part:
            case Expr("item", (Expr("name", name=base), Expr("name") as index)) if base == name:
                indices.add(index)
                return symbol(TERM)
            case Expr(op, args) if args and op != "root":
                return Expr(op, tuple(map(on_term, args)))
        return part

    indices: set[Term] = set()
    condition = on_term(field.condition())
    if len(indices) > 1 or free_names(condition) - {TERM} or not is_algebraic(condition):
        raise field.error(f"write a condition on one term and numbers, such as '{name}[i] > 0'")
    if not is_satisfiable(condition):
        raise field.error("no number meets this condition")
    return name, condition


def _index_set(field: Field) -> IndexSet:
    text = field.text()
    with located(field.place):
        indices = parse_index_set(text)
    return indices.map_terms(field.allowing(indices.indices).resolve)


def read_strategy(game: FormulaGame, player: int, data: Field) -> Mixture:
    """A formula, a table such as `{1 = "1/2", n = "1/2"}`, or a list for a fixed set of choices."""
    over = side(game, player)
    if not data.is_table and not data.is_list:
        return data.allowing(over.indices).term()
    if data.is_table:
        entries = [
            (read_label(over, k, entry), entry.term()) for k, entry in data.entries().items()
        ]
    elif over.is_infinite:
        raise data.error("the choices have no end, so give a formula, or a table by label")
    elif over.parameters:
        raise data.error(
            f"the number of {('row', 'column')[player]}s depends on {min(over.parameters)}, so a "
            f"list will not do; give a formula in {', '.join(over.indices)}, or a table by label"
        )
    else:
        labels = [tuple(member.values()) for member in over.members()]
        entries = list(zip(labels, data.terms(len(labels)), strict=True))
    entries = [entry for entry in entries if entry[1] != 0]
    if len(entries) > MAX_ENTRIES:
        raise data.error(f"it lists more than {MAX_ENTRIES} choices, the limit; give a formula")
    return tuple(entries)


def read_label(over: IndexSet, key: str, place: Field) -> Label:
    label = read_member(over.indices, key, place)
    if any(map(is_object, label)):
        raise place.error(f"{excerpt(key)} is not a label of the form ({', '.join(over.indices)})")
    return label
