"""Strategies of a matrix whose size is free: a formula in the indices, or a table by label."""

from collections.abc import Iterator

from exactgame.checking.cases.templates import Label, Mixture, side
from exactgame.errors import excerpt, located
from exactgame.exact.parser import parse_term
from exactgame.exact.printing import term_text
from exactgame.exact.ranges import IndexSet
from exactgame.exact.terms import Expr, Term, make, symbol
from exactgame.formats.fields import Field, Json
from exactgame.games.formula import FormulaGame
from exactgame.report.document import Document, Line, Paragraph, Table, vector

SIDES = ("row", "column")
MAX_ENTRIES = 200


def read_mixture(game: FormulaGame, player: int, data: Field) -> Mixture:
    """A formula, a table such as `{1 = "1/2", n = "1/2"}`, or a list for a fixed set of choices."""
    over = side(game, player)
    if not data.is_table and not data.is_list:
        return data.allowing(over.indices).term()
    if data.is_table:
        entries = [
            (read_label(over, k, entry), entry.term()) for k, entry in data.entries().items()
        ]
    elif over.parameters:
        raise data.error(
            f"the number of {SIDES[player]}s depends on {min(over.parameters)}, so a list will not "
            f"do; give a formula in {', '.join(over.indices)}, or a table by label"
        )
    else:
        labels = [tuple(member.values()) for member in over.members()]
        entries = list(zip(labels, data.terms(len(labels)), strict=True))
    entries = [entry for entry in entries if entry[1] != 0]
    if len(entries) > MAX_ENTRIES:
        raise data.error(f"it lists more than {MAX_ENTRIES} choices, the limit; give a formula")
    return tuple(entries)


def read_label(over: IndexSet, key: str, place: Field) -> Label:
    """A key such as `3`, `n - 1` or `(min(n, 2), 0)`."""
    texts = [key]
    if len(over.indices) > 1:
        bare = key.strip()
        texts = list(_split(bare[1:-1] if len(list(_split(bare))) == 1 else bare))
    if len(texts) != len(over.indices):
        raise place.error(f"{excerpt(key)} is not a label of the form ({', '.join(over.indices)})")
    with located(place.place):
        parts = list(map(parse_term, texts))
    return tuple(map(place.resolve, parts))


def _split(text: str) -> Iterator[str]:
    """The parts between the commas that no bracket encloses."""
    depth, start = 0, 0
    for position, character in enumerate(text):
        depth += (character == "(") - (character == ")")
        if character == "," and depth == 0:
            yield text[start:position]
            start = position + 1
    yield text[start:]


def label_line(label: Label) -> Line:
    return label[0] if len(label) == 1 else vector(label)


def label_text(label: Label) -> str:
    listed = ", ".join(map(term_text, label))
    return listed if len(label) == 1 else f"({listed})"


def index_label(over: IndexSet) -> Label:
    return tuple(map(symbol, over.indices))


def by_label(mixture: Mixture) -> dict[str, Term] | Term:
    """The formula, or else the weights under their labels' texts."""
    if not isinstance(mixture, tuple):
        return mixture
    table: dict[str, Term] = {}
    for label, weight in mixture:
        table[label_text(label)] = make("+", table.get(label_text(label), 0), weight)
    return table


def write_mixture(mixture: Mixture) -> Json:
    """The mixture as `read_mixture` reads it."""
    table = by_label(mixture)
    if isinstance(table, dict):
        return {key: term_text(weight) for key, weight in table.items()}
    return term_text(table)


def _branches(formula: Term) -> list[tuple[Term, Term]]:
    """The formulas of an `if`, each with its condition. That of the last is true."""
    if isinstance(formula, Expr) and formula.op == "if":
        return [(formula.args[1], formula.args[0]), *_branches(formula.args[2])]
    return [(formula, True)]


def brief_mixture(game: FormulaGame, player: int, mixture: Mixture) -> Line:
    """The mixture as the object of `plays`."""
    noun = SIDES[player]
    if isinstance(mixture, tuple):
        if len(mixture) == 1 and mixture[0][1] == 1:
            return (f"{noun} ", label_line(mixture[0][0]))
        labels = vector(label_line(label) for label, _ in mixture)
        return (f"{noun}s ", labels, " with probabilities ", vector(w for _, w in mixture))
    index = label_line(index_label(side(game, player)))
    branches = _branches(mixture)
    if len(branches) == 2 and branches[1][0] == 0:
        weight, where = branches[0]
        return (f"each {noun} ", index, " such that ", where, " with probability ", weight)
    return (f"each {noun} ", index, " with probability ", mixture)


def describe_mixture(game: FormulaGame, player: int, mixture: Mixture) -> Document:
    if isinstance(mixture, tuple) and len(mixture) > 1:
        rows = [(label_line(label), weight) for label, weight in mixture]
        return [Table((SIDES[player], "probability"), rows)]
    return [Paragraph(("Play ", brief_mixture(game, player, mixture), "."))]
