"""The answer for a game whose size is free: what is proved, what is guessed, and small cases."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

from exactgame.answers.boundaries import Boundaries
from exactgame.answers.by_size import value_by_size
from exactgame.answers.pieces import Piece, PiecewiseAnswer
from exactgame.errors import InputError
from exactgame.exact.printing import term_text
from exactgame.exact.terms import Expr, Term, all_of, make, substitute, symbol
from exactgame.formats.fields import Json
from exactgame.report.document import Block, Cases, Document, Heading, Line, Paragraph, Table
from exactgame.solvers.guessing import Guess

MAX_SPELLED_OUT = 6
"""More small cases than this are shown as a table of values. The JSON has their strategies."""
MAX_LISTED = 6
"""With real parameters and more pieces than this, the value is listed for each size apart."""
MAX_DESCRIBED = 12
"""With real parameters and more pieces than this, the strategies are left to the JSON."""


@dataclass(frozen=True, slots=True)
class Conjecture:
    """A formula for the value where `where` holds. It is known to be right only for `checked`."""

    where: Any
    value: Any
    checked: Any


@dataclass(frozen=True, repr=False)
class AllNAnswer(PiecewiseAnswer):
    """Pieces that are proved. A piece whose condition is `n == 3` is a small case."""

    _guess: Guess | None = None
    """A formula for the value that no template proved."""
    _checked: int = 0
    """The last n at which the guess was compared with the exact value."""
    _reason: str = ""
    """Why something is uncovered, in whole sentences."""

    @property
    def value(self) -> Any:
        """The value in sympy: a formula if one holds everywhere, and otherwise a `Piecewise`."""
        if not self._is_plain and len(self._values) == 1 and self._uncovered is False:
            one_point = _point_of(self._pieces[0]) and len(self._pieces) == 1
            return (self._number if one_point else self._sympy)(self._values[0][0])
        return super().value

    @cached_property
    def _values(self) -> list[tuple[Term, Term]]:
        """Each formula for the value, with its whole region. A small case joins one that fits."""
        from exactgame.kinds.formula.search.domains import union

        regions: dict[Term, list[Term]] = {}
        for piece in sorted(self._pieces, key=lambda piece: bool(_point_of(piece))):
            fitting = (value for value in regions if _gives(value, piece))
            regions.setdefault(next(fitting, piece.value), []).append(piece.where)
        order = [piece.where for piece in self._pieces]
        listed = sorted(regions.items(), key=lambda item: min(map(order.index, item[1])))
        return [
            (value, union(parts, self.game.integers) if len(parts) > 1 else parts[0])
            for value, parts in listed
        ]

    @property
    def conjecture(self) -> Conjecture | None:
        """The guess at the value that was not proved, in sympy; None if there is none."""
        if self._guess is None:
            return None
        return Conjecture(*map(self._sympy, self._conjecture(self._guess)))

    def at(self, /, **values: object) -> Self:
        return replace(super().at(**values), _guess=None, _reason="")

    def _point(self, values: Mapping[str, object]) -> dict[str, Term]:
        point = super()._point(values)
        for name in sorted(self.game.integers):
            if not isinstance(point[name], int):
                raise InputError(f"{name} must be a whole number, not {term_text(point[name])}")
        return point

    def _conjecture(self, guess: Guess) -> tuple[Term, Term, Term]:
        n = symbol(guess.name)
        checked = all_of(make("<=", guess.start, n), make("<=", n, self._checked))
        return all_of(make(">=", n, guess.start), *_others(self.game.where, n)), guess.term, checked

    def _keys(self) -> dict[str, Json]:
        keys = super()._keys()
        if self._guess is not None:
            parts = map(term_text, self._conjecture(self._guess))
            keys["conjecture"] = dict(zip(("where", "value", "checked"), parts, strict=True))
        return keys | ({"reason": self._reason} if self._reason else {})

    def _sheet(self) -> Table:
        sheet = super()._sheet()
        if self._guess is None:
            return sheet
        where, value, _ = self._conjecture(self._guess)
        return Table(sheet.header, [*sheet.rows, (term_text(where), "conjecture", "", value)])

    def _body(self) -> Document:
        small = [piece for piece in self._pieces if _point_of(piece).keys() == self.game.parameters]
        if self._is_plain or (self._uncovered is False and len(small) <= MAX_SPELLED_OUT):
            return super()._body()
        general = tuple(piece for piece in self._pieces if piece not in small)
        proved = PiecewiseAnswer._body(replace(self, _pieces=general, _uncovered=False))
        return [*self._open_blocks(), *(proved if general else ()), *_small_table(small)]

    @property
    def _mixed_pieces(self) -> int:
        """The number of pieces, if there are both whole and real parameters; else 0."""
        mixed = self.game.integers and self.game.parameters - self.game.integers
        return len(self._pieces) if mixed else 0

    def _value_blocks(self, ends: Boundaries) -> Iterator[Block]:
        if self._mixed_pieces > MAX_LISTED and len(self._values) > 1:
            return value_by_size(self.game, self._pieces)
        return super()._value_blocks(ends)

    def _strategy_blocks(self, ends: Boundaries) -> Iterator[Block]:
        if self._mixed_pieces <= MAX_DESCRIBED:
            yield from super()._strategy_blocks(ends)
        else:
            yield Paragraph(
                f"The JSON and CSV forms give optimal strategies in each of {len(self._pieces)} "
                "cases. To read them here, narrow the domain with a condition, or set a parameter."
            )

    def _open_blocks(self) -> Iterator[Block]:
        if self._uncovered is False:
            return
        scope: Line = ("for ", self._uncovered) if self._uncovered is not True else "at any point"
        yield Paragraph(("Undecided ", scope, ". ", self._reason))
        if self._guess is not None:
            where, value, checked = self._conjecture(self._guess)
            if self._guess.period == 1:
                yield Paragraph(("Conjecture: the value is ", value, ", for ", where, "."))
            else:
                yield Cases("Conjectured value", self._guess.cases())
            yield Paragraph(("The conjecture was checked for ", checked, ", which is no proof."))


def _others(where: Term, n: Expr) -> list[Term]:
    """The parts of the domain other than a lower bound on n."""
    parts = where.args if isinstance(where, Expr) and where.op == "and" else (where,)
    return [
        part
        for part in parts
        if not (isinstance(part, Expr) and part.op in (">=", ">") and part.args[0] == n)
    ]


def _point_of(piece: Piece) -> dict[str, Term]:
    """The point of a small case, whose condition is like `n == 3`; else nothing."""
    where, point = piece.where, {}
    for part in where.args if isinstance(where, Expr) and where.op == "and" else (where,):
        match part:
            case Expr("==", (Expr("name", name=name), int(value))):
                point[name] = value
            case _:
                return {}
    return dict(point)


def _gives(formula: Term, piece: Piece) -> bool:
    """Whether the formula has the value of a small case."""
    try:
        return bool(point := _point_of(piece)) and substitute(formula, point) == piece.value
    except InputError:
        return False


def _small_table(small: list[Piece]) -> Document:
    if not small:
        return ()
    names = list(map(symbol, _point_of(small[0])))
    rows = [(*(_point_of(piece)[x.name] for x in names), piece.value) for piece in small]
    return [Heading("Small cases, each solved exactly", 2), Table((*names, "value"), rows)]
