"""Answers by cases: in this region of the parameters, this value and these strategies."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from typing import Any, Self

from exactgame.answers.base import Answer
from exactgame.answers.boundaries import Boundaries, about
from exactgame.errors import InputError, UndecidedError, located
from exactgame.exact.leaves import map_leaves
from exactgame.exact.numbers import from_python, to_fraction
from exactgame.exact.parser import parse_term
from exactgame.exact.points import holds_at, value_at
from exactgame.exact.printing import term_text
from exactgame.exact.terms import Expr, Term, any_of, free_names
from exactgame.formats.fields import Json, suggestion
from exactgame.games.base import PLAYERS, point_text
from exactgame.report.document import (
    Block,
    Bullets,
    Cases,
    Document,
    Heading,
    Line,
    Paragraph,
    Table,
)

LONGEST_REGION = 50
REPEATED_SIZE = 100
"""The largest formula for the value that is repeated beside its strategies, and the
largest region that is spelt out as not settled."""


@dataclass(frozen=True, slots=True)
class Piece:
    """Wherever `where` holds, this is the value and these strategies are optimal.

    Inside the package the parts are terms. `PiecewiseAnswer.pieces` gives them in sympy.
    """

    where: Any
    value: Any
    strategies: tuple[Any, Any]
    proof: Mapping[str, Json] = field(default_factory=dict, repr=False, compare=False)
    """Further keys of the piece's JSON, which let it be checked without a solver."""
    extreme: Any = None
    """Each player's extreme optimal strategies, if they were asked for."""


@dataclass(frozen=True, repr=False)
class PiecewiseAnswer(Answer):
    """Pieces, each of whose conditions implies the game's domain. They may overlap.

    A game with no free parameter has one piece, which is presented as a plain answer.
    """

    _pieces: tuple[Piece, ...]
    _uncovered: Term = False
    """The part of the domain that no piece settles."""
    _excluded: Term = False
    """The part of `game.where` in which there is no game, as where a payoff has no value."""

    @abstractmethod
    def _write(self, player: int, strategy: Any) -> Json:
        """The strategy as JSON."""

    @abstractmethod
    def _describe(self, player: int, strategy: Any) -> Document:
        """The strategy for people, without a heading."""

    @abstractmethod
    def _weights(self, player: int, strategy: Any) -> Sequence[tuple[Line, Line]]:
        """The strategy as labelled weights, for CSV."""

    def _brief(self, player: int, strategy: Any) -> Line | None:
        """The strategy within a sentence; None if it needs `_describe`."""
        return None

    def _closing(self) -> Document:
        """What ends the document, such as how the answer was checked."""
        return ()

    @property
    def value(self) -> Any:
        """A sympy `Piecewise` in the parameters; with none free, the number itself."""
        if self._is_plain:
            return self._number(self._pieces[0].value)
        from sympy import Piecewise, nan

        cases = [tuple(map(self._sympy, case)) for case in self._values]
        return Piecewise(*cases) if cases else nan

    @property
    def strategies(self) -> tuple[Any, Any]:
        """An optimal strategy for each player, if one pair serves the whole domain."""
        first, second = self._public(self._only_piece().strategies)
        return first, second

    def _only_piece(self) -> Piece:
        if len(self._pieces) != 1 or self._uncovered is not False:
            raise InputError("the strategies differ by region: see `pieces`, or call `at`")
        return self._pieces[0]

    def _public(self, data: Any) -> Any:
        return map_leaves(self._number if self._is_plain else self._sympy, data)

    @property
    def pieces(self) -> tuple[Piece, ...]:
        """Each region with its value and strategies, in sympy."""
        return tuple(map_leaves(self._sympy, replace(piece, proof={})) for piece in self._pieces)

    @property
    def uncovered(self) -> Any:
        """The sympy condition for the points that are not settled; false if there are none."""
        return self._sympy(self._uncovered)

    @property
    def excluded(self) -> Any:
        """The sympy condition for the points at which the game is not defined."""
        return self._sympy(self._excluded)

    @property
    def exit_code(self) -> int:
        return 0 if self._uncovered is False else 3

    def at(self, /, **values: object) -> Self:
        """The answer at one point, with a plain `value` and `strategies`."""
        point = self._point(values)
        piece = next((piece for piece in self._pieces if holds_at(piece.where, point)), None)
        if piece is None:
            if holds_at(self._excluded, point):
                raise InputError(f"the game is not defined at {point_text(point)}")
            if not holds_at(self._uncovered, point):
                raise InputError(f"{point_text(point)} is outside the domain, {self.game.where}")
            raise UndecidedError(f"no piece covers {point_text(point)}")
        game = replace(self.game.substitute(point), where=True)
        value, extreme = map_leaves(lambda t: value_at(t, point), (piece.value, piece.extreme))
        there = Piece(True, value, self._strategies_at(piece, point), extreme=extreme)
        return replace(self, game=game, _pieces=(there,), _uncovered=False, _excluded=False)

    def _strategies_at(self, piece: Piece, point: Mapping[str, Term]) -> tuple[Any, Any]:
        first, second = map_leaves(lambda term: value_at(term, point), piece.strategies)
        return first, second

    def _point(self, values: Mapping[str, object]) -> dict[str, Term]:
        names = sorted(self.game.parameters)
        if unknown := sorted(values.keys() - set(names)):
            raise InputError(f"{unknown[0]} is not a parameter; {suggestion(unknown[0], names)}")
        if missing := [name for name in names if name not in values]:
            raise InputError(f"a point needs a value for {', '.join(missing)}")
        point = {}
        for name in names:
            with located(name):
                point[name] = value_at(_term_of(values[name]))
        return point

    @property
    def _is_plain(self) -> bool:
        return not self.game.parameters and len(self._pieces) == 1

    @property
    def _is_cut_short(self) -> bool:
        """Whether the work was stopped, so that no time goes into making the answer shorter."""
        return self._uncovered is not False

    def _sympy(self, term: Term) -> Any:
        from exactgame.exact.symbolic import to_sympy

        return to_sympy(term, self.game.origin.symbols)

    def _number(self, term: Term) -> Fraction | Any:
        return self._sympy(term) if isinstance(term, Expr) else to_fraction(term)

    def _value_pieces(self) -> Sequence[Piece]:
        return self._pieces

    @cached_property
    def _values(self) -> list[tuple[Term, Term]]:
        """Each formula for the value, with the whole region in which it holds."""
        from exactgame.solvers.conditions import simplified_condition

        regions: dict[Term, list[Term]] = {}
        for piece in self._value_pieces():
            regions.setdefault(piece.value, []).append(piece.where)
        return [
            (value, any_of(*parts))
            if len(parts) == 1 or self.game.integers or self._is_cut_short
            else (value, simplified_condition(any_of(*parts)))
            for value, parts in regions.items()
        ]

    def _keys(self) -> dict[str, Json]:
        if self._is_plain:
            keys = self._piece_keys(self._pieces[0])
            return {key: part for key, part in keys.items() if key != "where"}
        return {
            "pieces": list(map(self._piece_keys, self._pieces)),
            "uncovered": term_text(self._uncovered),
            "excluded": term_text(self._excluded),
        }

    def _piece_keys(self, piece: Piece) -> dict[str, Json]:
        return {
            "where": term_text(piece.where),
            "value": term_text(piece.value),
            "strategies": [self._write(player, piece.strategies[player]) for player in PLAYERS],
            **piece.proof,
        }

    def _sheet(self) -> Table:
        rows: list[tuple[Line, ...]] = []
        for piece in self._pieces:
            where = term_text(piece.where)
            rows.append((where, "value", "", piece.value))
            for player in PLAYERS:
                weights = self._weights(player, piece.strategies[player])
                rows += [(where, f"player {player + 1}", *weight) for weight in weights]
        for item, region in (("uncovered", self._uncovered), ("excluded", self._excluded)):
            rows += [] if region is False else [(term_text(region), item, "", "")]
        header = ("where", "item", "choice", "amount")
        skip = int(self._is_plain)
        return Table(header[skip:], [row[skip:] for row in rows])

    def _regions(self) -> list[Term]:
        """Every condition that the document shows."""
        return [*(piece.where for piece in self._pieces), self._uncovered, self._excluded]

    def _body(self) -> Document:
        ends = Boundaries(() if self.game.integers else self._regions())
        blocks = [*self._value_blocks(ends), *ends.legend(), *self._strategy_blocks(ends)]
        for words, region in (
            ("Excluded, as the game is not defined there: ", self._excluded),
            ("Not settled: ", self._uncovered),
        ):
            if region is not False:
                shown: Line = "every point" if region is True else ends.readable(region)
                if region is self._uncovered and _is_long(shown):
                    shown = "any point of the domain that is in none of the regions above"
                blocks.append(Paragraph((words, shown, ".")))
        return [*blocks, *self._closing()]

    def _value_blocks(self, ends: Boundaries) -> Iterator[Block]:
        if len(self._values) > 1:
            cases = ((value, ends.readable(where)) for value, where in self._values)
            yield Cases(
                "Value", [(value, part) for value, where in cases for part in alternatives(where)]
            )
        elif self._values:
            value, where = self._values[0]
            scope = () if where is True else (", for ", ends.readable(where))
            yield Paragraph(("Value: ", value, "" if free_names(value) else about(value), scope))

    def _strategy_blocks(self, ends: Boundaries) -> Iterator[Block]:
        return self._case_blocks(self._pieces, ends)

    @property
    def _has_cases(self) -> bool:
        return len(self._pieces) > 1

    def _case_blocks(self, pieces: Sequence[Piece], ends: Boundaries) -> Iterator[Block]:
        """One optimal strategy for each player, in each of these pieces."""
        briefs = [[self._brief(p, piece.strategies[p]) for p in PLAYERS] for piece in pieces]
        several = self._has_cases
        if several and not any(line is None for pair in briefs for line in pair):
            yield Heading("Optimal strategies", 2)
            yield Bullets(
                [
                    ("If ", ends.readable(piece.where), ": ", *self._sentence(pair))
                    for piece, pair in zip(pieces, briefs, strict=True)
                ]
            )
            return
        for number, piece in enumerate(pieces, 1):
            if several:
                short = not isinstance(piece.value, Expr) or piece.value.size <= REPEATED_SIZE
                value = ("the value is ", piece.value) if short else "the value is as above"
                yield Heading(f"Case {number}", 2)
                yield Paragraph(("If ", ends.readable(piece.where), ", ", value, "."))
            for player in PLAYERS:
                lead = f"An optimal strategy for player {player + 1}"
                yield Paragraph(f"{lead}:") if several else Heading(lead, 2)
                yield from self._describe(player, piece.strategies[player])

    def _sentence(self, briefs: Sequence[Any]) -> tuple[Line, ...]:
        return "player 1 plays ", briefs[0], " and player 2 plays ", briefs[1], "."


def _is_long(region: Line) -> bool:
    return isinstance(region, Expr) and region.size > REPEATED_SIZE


def alternatives(region: Term) -> Sequence[Term]:
    """The region, or its alternatives if it is too long for one line."""
    long = isinstance(region, Expr) and region.op == "or" and len(repr(region)) > LONGEST_REGION
    return region.args if long and isinstance(region, Expr) else [region]


def _term_of(value: object) -> Term:
    if (number := from_python(value)) is not None:
        return number
    if isinstance(value, str):
        return parse_term(value)
    if type(value).__module__.startswith("sympy"):
        from exactgame.exact.symbolic import from_sympy

        return from_sympy(value)
    raise InputError(f"expected a number, and found a {type(value).__name__}")
