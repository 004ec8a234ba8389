"""Strategies of a matrix whose size is free: a formula in the indices, or a table by label."""

from exactgame.checking.formula import label_text
from exactgame.checking.mixtures import Label, Mixture, side
from exactgame.exact.printing import term_text
from exactgame.exact.ranges import IndexSet
from exactgame.exact.terms import Expr, Term, make, symbol
from exactgame.formats.fields import Json
from exactgame.games.formula import FormulaGame
from exactgame.report.document import Document, Line, Paragraph, Table, vector

SIDES = ("row", "column")


def label_line(label: Label) -> Line:
    return label[0] if len(label) == 1 else vector(label)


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
    """The mixture as `read_strategy` reads it."""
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
