"""A value in whole and real parameters, set out as a paper would: one list for each size."""

from collections.abc import Iterator, Sequence

from exactgame.answers.boundaries import alternatives
from exactgame.checking.pieces import Piece
from exactgame.exact.intervals import is_univariate, solution_set
from exactgame.exact.polynomials import is_rational_function, simplified
from exactgame.exact.terms import Expr, Term, all_of, free_names, make, parts_of, subterms, symbol
from exactgame.games.base import Game
from exactgame.report.document import Block, Cases, Line, Paragraph, joined
from exactgame.solvers.inequalities import MIRRORED, turned

_SHORTEST_NAMED = 30
"""A polynomial of this many characters is given a name, if it stands in several cases."""
_NAMES = "qprsz"


def value_by_size(game: Game, pieces: Sequence[Piece]) -> Iterator[Block]:
    """The cases. With several real parameters they leave out the domain, as the heading has it."""
    domain = parts_of(game.where, "and") if len(game.parameters - game.integers) > 1 else []
    stated = {each for part in domain if free_names(part) - game.integers for each in _turns(part)}
    names = _abbreviations([piece.value for piece in pieces], game.parameters)
    sizes: dict[Term, dict[Term, list[Term]]] = {}
    for piece in pieces:
        parts = parts_of(piece.where, "and")
        whole = [part for part in parts if free_names(part) <= game.integers]
        rest = all_of(*(part for part in parts if part not in whole and part not in stated))
        cases = sizes.setdefault(all_of(*whole), {})
        cases.setdefault(_abbreviated(piece.value, names), []).append(rest)
    legend = [("Write ", name, " = ", polynomial, ".") for polynomial, name in names.items()]
    notes: list[Line] = ["Each case is meant within that domain."] if stated else []
    if notes or legend:
        yield Paragraph(joined([*notes, *legend], " "))
    for size, cases in sizes.items():
        lead = "Value" if size is True else ("For ", size, ", value")
        lines = [(v, line) for v, own in cases.items() for w in own for line in alternatives(w)]
        if len(game.parameters - game.integers) == 1 and all(is_univariate(w) for _, w in lines):
            lines.sort(key=lambda line: solution_set(line[1]))
        everywhere = next((value for value, where in lines if where is True), None)
        yield Cases(lead, lines) if everywhere is None else Paragraph((lead, " = ", everywhere))


def _turns(condition: Term) -> list[Term]:
    if isinstance(condition, Expr) and condition.op in MIRRORED:
        return [condition, turned(condition)]
    return [condition]


def _abbreviations(values: Sequence[Term], taken: frozenset[str]) -> dict[Expr, Expr]:
    """Names for the long polynomials that stand, with either sign, in three values or more."""
    uses: dict[Expr, list[Expr]] = {}
    for value in dict.fromkeys(values):
        for part in dict.fromkeys(subterms(value)):
            if part.op == "+" and len(repr(part)) >= _SHORTEST_NAMED and is_rational_function(part):
                like = next((known for known in uses if _is_opposite(known, part)), part)
                uses.setdefault(like, []).append(part)
    common = (min(own, key=_minus_signs) for own in uses.values() if len(own) >= 3)
    free = (symbol(name) for name in _NAMES if name not in taken)
    return dict(zip(common, free, strict=False))


def _is_opposite(first: Expr, second: Expr) -> bool:
    return simplified(first + second) == 0


def _minus_signs(term: Expr) -> int:
    return repr(term).count("-")


def _abbreviated(term: Term, names: dict[Expr, Expr]) -> Term:
    if not isinstance(term, Expr) or term.op not in ("+", "*", "/", "**"):
        return term
    for polynomial, name in names.items():
        if term == polynomial:
            return name
        if term.op == "+" and _is_opposite(term, polynomial):
            return -name
    return make(term.op, *(_abbreviated(arg, names) for arg in term.args))
