"""A matrix that was given by a formula is stated by it. Lean works out the entries."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property, reduce

from exactgame.errors import UndefinedError
from exactgame.exact.ranges import IndexSet
from exactgame.exact.terms import (
    STRUCTURAL,
    UNDEFINED,
    Expr,
    Term,
    free_names,
    is_condition,
    substitute,
    subterms,
)
from exactgame.games.constrained import Vector
from exactgame.games.formula import FormulaGame
from exactgame.games.matrix import MatrixGame
from exactgame.lean.kinds.matrix import BY_ENTRIES, MatrixModel, check_size
from exactgame.lean.source import Source
from exactgame.lean.syntax import NotExportedError, Scope, Text, identifier, number, split_sign
from exactgame.running import note

_SIGNS = {"<=": "≤", ">=": "≥", "==": "=", "!=": "≠", "and": "∧", "or": "∨"}
_FUNCTIONS = {"//": "quotient", "%": "remainder", "abs": "Rat.abs", "not": "¬", "sign": "sign"}
_FUNCTIONS |= {name: name for name in ("factorial", "binomial")}


def matrix_model(game: MatrixGame, source: Source) -> MatrixModel:
    if isinstance(formula := game.origin.formula, FormulaGame) and _has_numbers_alone(formula):
        formula = formula.map_terms(lambda term: substitute(term, game.origin.settings))
        check_size(game.size)
        if formula.written_out().payoffs == game.payoffs:
            return FormulaModel(game, source, formula)
    if formula is not None:
        note(BY_ENTRIES)
    return MatrixModel(game, source)


def _has_numbers_alone(game: FormulaGame) -> bool:
    """A game on lists, sets or graphs is exported as its matrix."""
    return not any(part.op in STRUCTURAL for term in game.terms() for part in subterms(term))


def _is_whole(term: Term) -> bool:
    """Whether a term in the indices is plainly a whole number."""
    if not isinstance(term, Expr):
        return isinstance(term, int)
    if term.op in ("name", "//", "sign", "factorial"):
        return True
    args = term.args[term.op == "if" :]
    return term.op in ("+", "*", "%", "abs", "min", "max", "if") and all(map(_is_whole, args))


def rational(term: Term) -> str:
    """A term in the indices, which Lean can compute. It is bracketed unless it is one word.

    Each operation that could take its type from numerals alone is marked as `Rat`. Lean would
    otherwise work in `Nat`, where 1/2 is 0.
    """
    if isinstance(term, bool):
        return str(term)
    if not isinstance(term, Expr):
        return number(term).within()
    parts = list(map(rational, term.args))
    match term.op, term.args:
        case "name", _:
            return identifier(term.name)
        case "+", (_, *others):
            signed = (f" {'+-'[minus]} {rational(rest)}" for minus, rest in map(split_sign, others))
            return f"({parts[0]}{''.join(signed)})"
        case "*", (-1, _):
            return f"(-{parts[1]})"
        case "**", (_, exponent) if _is_whole(exponent):
            whole = f"Rat.floor {parts[1]}" if isinstance(exponent, Expr) else f"({exponent} : Int)"
            return f"(({parts[0]} : Rat) ^ {whole})"
        case "min" | "max", _:
            return reduce(lambda a, b: f"({term.op} {a} {b} : Rat)", parts)
        case "if", _:
            return "(if {} then {} else {} : Rat)".format(*parts)
        case "sum", _:
            return "((between {2} {3}).map fun {1} : Rat => ({0} : Rat)).sum".format(*parts)
        case op, _ if op in _FUNCTIONS:
            return f"({_FUNCTIONS[op]} {' '.join(parts)})"
        case op, _ if op in ("*", "/") or is_condition(term):
            return f"({f' {_SIGNS.get(op, op)} '.join(parts)})"
    raise NotExportedError(f"the formula {term} cannot be worked out in the rationals")


def _pattern(over: IndexSet) -> str:
    names = ", ".join(map(identifier, over.indices))
    return names if len(over.indices) == 1 else f"({names})"


def _members(over: IndexSet) -> str:
    """The type and the definition of the list of an index set's members."""
    body = f"[{_pattern(over)}]"
    if over.filter is not True:
        body = f"if {rational(over.filter)} then {body} else []"
    loops = "".join(
        f"(between {rational(each.first)} {rational(each.last)}).flatMap "
        f"fun {identifier(each.name)} =>\n  "
        for each in over.ranges
    )
    return f": List ({' × '.join('Rat' for _ in over.ranges)}) :=\n  {loops}{body}"


class FormulaModel(MatrixModel):
    definitions = "matrix ranges"

    def __init__(self, game: MatrixGame, source: Source, formula: FormulaGame) -> None:
        super().__init__(game, source)
        self.formula = formula

    @property
    def notes(self) -> Sequence[str]:
        return ()

    def _is_rational(self, term: Term) -> bool:
        return free_names(term) <= self.formula.variables and not is_condition(term)

    def _given(self, term: Expr) -> Text | None:
        if not self._is_rational(term):
            return None
        return Text(f"(ofRat {rational(term)} : K)", f"(.rat {rational(term)})")

    def _unfolded(self, term: Term, indices: Mapping[str, Term]) -> Term:
        if isinstance(term, Expr) and not self._is_rational(term):
            return replace(term, args=tuple(self._unfolded(arg, indices) for arg in term.args))
        try:
            return substitute(term, indices)
        except UndefinedError:
            return UNDEFINED

    @cached_property
    def entries(self) -> Sequence[Vector]:
        payoff, columns = self.formula.payoff, self.formula.columns.members()
        rows = self.formula.rows.members()
        return [tuple(self._unfolded(payoff, row | column) for column in columns) for row in rows]

    def _parts(self, scope: Scope) -> tuple[list[str], list[str], Text]:
        """The lists of the rows and the columns, the names of their members, and the payoff."""
        sides = {"rows": self.formula.rows, "columns": self.formula.columns}
        lists = [self.source.define(stem, _members(over)) for stem, over in sides.items()]
        entry = replace(scope, given=self._given).text(self.formula.payoff)
        return lists, list(map(_pattern, sides.values())), entry

    def payoffs(self, scope: Scope) -> Text:
        (rows, columns), (row, column), entry = self._parts(scope)
        loops = f"{rows}.map fun {row} => {columns}.map fun {column} =>"
        return Text(
            f"({loops}\n    {entry.shown})", f"({loops} {entry.data} : List (List Formula))"
        )

    def exact(self, scope: Scope) -> str:
        (rows, columns), (row, column), entry = self._parts(scope)
        payoff = f"fun {row} => fun {column} => {entry.data}"
        return f"(formula_exact {scope.env} {rows} {columns} {payoff})"
