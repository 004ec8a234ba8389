"""A solution for people: the value, the strategies, what is left open, and what was checked."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, Any

from exactgame.answers.solution import Solution, small_case
from exactgame.checking.pieces import Piece
from exactgame.checking.statements import Family
from exactgame.exact.leaves import has_formulas, leaves, map_leaves
from exactgame.exact.numbers import decimal_text, number_text, to_fraction
from exactgame.exact.printing import term_text
from exactgame.exact.terms import Expr, Term, all_of, make, symbol
from exactgame.games.base import PLAYERS, FiniteGame, Game
from exactgame.games.matrix import MatrixGame
from exactgame.kinds.registry import kind_of
from exactgame.report.document import (
    Block,
    Bullets,
    Cases,
    Document,
    Heading,
    Line,
    Paragraph,
    Table,
    joined,
    sentence,
)
from exactgame.report.letters import Letters
from exactgame.report.text import line_text

if TYPE_CHECKING:
    from exactgame.answers.boundaries import Boundaries

REPEATED_SIZE = 100
"""The largest formula for the value that is repeated beside its strategies, and the largest region
that is spelt out as not settled."""
MAX_SPELLED_OUT = 6
"""More small cases than this are shown as a table of values. The JSON has their strategies."""
MAX_LISTED = 6
"""With whole and real parameters and more pieces than this, the value is listed size by size."""
MAX_DESCRIBED = 12
"""With whole and real parameters and more pieces than this, the strategies are left to the JSON."""
MAX_ACROSS = 8
WIDEST_TABLE = 110


class Layout:
    def __init__(self, solution: Solution) -> None:
        self.solution, self.game, self.kind = solution, solution.game, kind_of(solution.game)
        self.pieces = solution.pieces
        self.small: Sequence[Piece] = ()
        if integers := self.game.integers:
            small = [p for p in self.pieces if small_case(p).keys() == self.game.parameters]
            if solution.uncovered is not False or len(small) > MAX_SPELLED_OUT:
                self.small, self.pieces = small, tuple(p for p in self.pieces if p not in small)
        self.mixed = len(self.pieces) if integers and self.game.parameters - integers else 0

    def regions(self) -> list[Term]:
        """Every condition that the document shows."""
        solution = self.solution
        return [*(piece.where for piece in self.pieces), solution.uncovered, solution.excluded]

    @cached_property
    def ends(self) -> Boundaries:
        from exactgame.answers.boundaries import Boundaries

        return Boundaries(() if self.game.integers else self.regions())

    def readable(self, region: Term) -> Term:
        return self.ends.readable(self.solution.distinctive(region))

    def blocks(self) -> Document:
        legend = self.ends.legend() if self.game.parameters else ()
        remarks = self.kind.remarks(self.game).document
        if self.solution.is_plain:
            return [*self.value_blocks(), *remarks, *self.strategy_blocks(), *self.closing()]
        settled = [*self.value_blocks(), *legend, *self.strategy_blocks()] if self.pieces else []
        order = [settled, list(self._open_blocks())][:: -1 if self.game.integers else 1]
        return [
            *order[0],
            *order[1],
            *self._excluded_blocks(),
            *self._small_table(),
            *(remarks if self.pieces and self.mixed <= MAX_DESCRIBED else ()),
            *self.closing(),
        ]

    def brief_blocks(self) -> Document:
        """The value alone, and where it is not known."""
        if self.solution.is_plain:
            return list(self.value_blocks())
        from exactgame.answers.boundaries import Boundaries

        regions = [] if self.game.integers else [where for _, where in self.solution.values]
        self.ends = Boundaries([*regions, self.solution.uncovered] if regions else ())
        return [
            *self.value_blocks(),
            *self.ends.legend(),
            *self._open_blocks(),
            *self._small_table(),
        ]

    def value_blocks(self) -> Iterator[Block]:
        if self.solution.is_plain:
            piece = self.pieces[0]
            yield from self._bounds(piece) if piece.bounds else [value_paragraph(piece.value)]
            return
        from exactgame.answers.boundaries import alternatives
        from exactgame.answers.by_size import value_by_size

        shown = replace(self.solution, pieces=self.pieces) if self.small else self.solution
        values, readable = [(shown.upright(w, v), w) for v, w in shown.values], self.readable
        if self.mixed > MAX_LISTED and len(values) > 1:
            yield from value_by_size(self.game, self.pieces)
        elif len(values) > 1:
            cases = ((value, readable(where)) for value, where in values)
            yield Cases("Value", [(v, part) for v, where in cases for part in alternatives(where)])
        elif values:
            value, where = values[0]
            region = readable(where)
            yield value_paragraph(value, () if region is True else (", for ", region))

    def _bounds(self, piece: Piece) -> Iterator[Block]:
        low, high = piece.amounts
        near = ["", ""]
        if not has_formulas(piece.amounts):
            gap = to_fraction(high - low)
            places = len(str(gap.denominator // gap.numerator)) + 2 if gap else 4
            near = [
                f" (about {decimal_text(b, places)})" * (b.denominator > 1) for b in (low, high)
            ]
        yield Paragraph(("Bounds: ", low, near[0], " and ", high, near[1]))
        yield Paragraph(
            f"{sentence(self.solution.reason or 'no exact solution was found')} "
            "If the game has a value, it lies between the bounds."
        )

    def strategy_blocks(self) -> Iterator[Block]:
        if self.mixed <= MAX_DESCRIBED:
            yield from self.case_blocks(self.pieces)
        else:
            yield Paragraph(
                f"The JSON and CSV forms give optimal strategies in each of {len(self.pieces)} "
                "cases. To read them here, narrow the domain with a condition, or set a parameter."
            )

    def case_blocks(self, pieces: Sequence[Piece]) -> Iterator[Block]:
        """One strategy for each player, in each of these pieces."""
        several = len(self.pieces) > 1
        pieces = [self._written(piece) for piece in pieces]
        if several and (tables := self._tables_by_case(pieces)):
            yield from tables
            return
        briefs = [[several and self.brief(p, each) for p in PLAYERS] for each in pieces]
        if several and all(map(all, briefs)):
            yield Heading("Optimal strategies", 2)
            yield Bullets(
                [
                    (
                        ("If ", self.readable(piece.where), ": player 1 plays ", first or ""),
                        (" and player 2 plays ", second or "", "."),
                    )
                    for piece, (first, second) in zip(pieces, briefs, strict=True)
                ]
            )
            return
        for number, piece in enumerate(pieces, 1):
            if several:
                yield Heading(f"Case {number}", 2)
                yield Paragraph(("If ", self.readable(piece.where), ", ", _amount(piece), "."))
            if piece.strategies == (None, None):
                yield Paragraph("No optimal strategy is known: the value is proved without one.")
            strategies, legend = self._abbreviated(piece.strategies)
            for player, strategy in enumerate(strategies):
                if strategy is not None:
                    lead = _lead(piece, player)
                    yield Paragraph((lead, ":")) if several else Heading(lead, 2)
                    yield from self.kind.describe_strategy(self.game, player, members_of(strategy))
            yield from (Paragraph(("Here ", each, ".")) for each in legend)

    def _written(self, piece: Piece) -> Piece:
        value, strategies = self.solution.upright(piece.where, (piece.value, piece.strategies))
        return replace(piece, value=value, strategies=strategies)

    def _abbreviated(self, data: Any) -> tuple[Any, list[Line]]:
        """The data with a name for a denominator that recurs, and what that name stands for."""
        if not (isinstance(self.game, FiniteGame) and self.game.parameters and has_formulas(data)):
            return data, []
        from exactgame.report.formulas import named_denominator, with_name

        found = named_denominator(leaves(data), self.game.parameters | self.game.variables)
        if found is None:
            return data, []
        return map_leaves(lambda term: with_name(term, *found), data), [(found[0], " = ", found[1])]

    def _tables_by_case(self, pieces: Sequence[Piece]) -> Document:
        """The cases, and for each player a table of the choices by case, if those fit on a page."""
        if (
            not isinstance(self.game, FiniteGame)
            or self.game.integers
            or any(None in p.strategies for p in pieces)
        ):
            return ()
        pairs, legends = zip(
            *(self._abbreviated(piece.strategies) for piece in pieces), strict=True
        )
        listed = [
            (k, self.readable(piece.where), *((joined(legend),) if any(legends) else ()))
            for k, (piece, legend) in enumerate(zip(pieces, legends, strict=True), 1)
        ]
        blocks: list[Block] = [
            Heading("Optimal strategies", 2),
            Table(("case", "condition", "with")[: len(listed[0])], listed),
        ]
        for player in PLAYERS:
            weights = [dict(self.kind.weights(self.game, player, pair[player])) for pair in pairs]
            if not (table := weights_by_case(self.game, player, weights)):
                return ()
            blocks += [Paragraph(f"Player {player + 1} plays:"), table]
        return blocks

    def brief(self, player: int, piece: Piece) -> Line | None:
        strategy = piece.strategies[player]
        if (
            strategy is None
            or piece.bounds
            or isinstance(strategy, Family)
            or isinstance(self.game, FiniteGame)
        ):
            return None
        return self.kind.brief(self.game, player, strategy)

    def _open_blocks(self) -> Iterator[Block]:
        solution, why = self.solution, sentence(self.solution.reason)
        if (region := solution.uncovered) is False:
            return
        if self.game.integers:
            scope: Line = "at any point" if region is True else ("for ", region)
            yield Paragraph(("Undecided ", scope, ". ", why))
        else:
            shown: Line = "every point" if region is True else self.ends.readable(region)
            if isinstance(shown, Expr) and shown.size > REPEATED_SIZE:
                shown = "any point of the domain that is in none of the regions above"
            yield Paragraph(("Not settled: ", shown, "."))
            yield Paragraph(f"The search stopped: {solution.reason}.")
        if guess := solution.conjecture:
            yield Paragraph(("Conjecture: the value is ", guess.value, ", for ", guess.where, "."))
            yield Paragraph(
                ("The conjecture was checked for ", guess.checked, ", which is no proof.")
            )

    def _excluded_blocks(self) -> Iterator[Block]:
        if (region := self.solution.excluded) is not False:
            lead = "Excluded, as the game is not defined there: "
            yield Paragraph((lead, self.ends.readable(region), "."))

    def _small_table(self) -> Document:
        if not self.small:
            return ()
        names = list(map(symbol, small_case(self.small[0])))
        rows = [(*(small_case(each)[x.name] for x in names), each.value) for each in self.small]
        return [Heading("Small cases, each solved exactly", 2), Table((*names, "value"), rows)]

    def closing(self) -> Document:
        """What the kind has to say, and what the kernel has checked."""
        solution, pieces = self.solution, self.pieces
        comments = self.kind.comments(self.game, pieces, solution.uncovered is False)
        if not pieces or not solution.is_checked:
            return comments
        amount = "its bound" if any(piece.bounds for piece in pieces) else "the value"
        secures = f"each strategy secures {amount} against every reply"
        if all(piece.strategies == (None, None) for piece in pieces):
            secures = "neither player can secure more than the value"
        if self.game.integers:
            return [
                *comments,
                Paragraph(
                    f"Proved for every such size: {secures}. "
                    "To read the proof, save this answer as JSON and verify it."
                ),
            ]
        if solution.is_plain:
            by_reply = all(each.rule == "best reply" for each in pieces[0].theorems)
            secures = secures.replace("every", "a best") if by_reply else secures
        elif not solution.is_covered:
            secures += ", throughout its region"
        elif len(pieces) > 1:
            secures += ", throughout its region, and the regions cover the domain"
        else:
            secures += ", throughout the domain"
        return [*comments, Paragraph(f"Checked: {secures}.")]

    def sheet(self, more: Iterable[Sequence[Line]] = ()) -> Table:
        """The CSV form. Each further row has a condition, an item, a choice and an amount."""
        solution = self.solution
        rows: list[Sequence[Line]] = []
        for piece in solution.pieces:
            where = term_text(piece.where)
            items = ("lower bound", "upper bound") if piece.bounds else ("value",)
            rows += [(where, item, "", x) for item, x in zip(items, piece.amounts, strict=False)]
            for player, strategy in enumerate(piece.strategies):
                if strategy is not None:
                    weights = self.kind.weights(self.game, player, members_of(strategy))
                    rows += [(where, f"player {player + 1}", *weight) for weight in weights]
        for item, region in (("uncovered", solution.uncovered), ("excluded", solution.excluded)):
            if region is not False and not solution.is_plain:
                rows.append((term_text(region), item, "", ""))
        if guess := solution.conjecture:
            rows.append((term_text(guess.where), "conjecture", "", guess.value))
        skip = int(solution.is_plain)
        header = ("where", "item", "choice", "amount")
        return Table(header[skip:], [row[skip:] for row in (*rows, *more)])


def weights_by_case(
    game: Game, player: int, weights: Sequence[Mapping[str, Line]], noun: str = "case"
) -> Table | None:
    """A row for each case if the choices are few, and else a column; None if neither fits."""
    choices = kind_of(game).choices(game, player)
    used = list(dict.fromkeys(label for each in weights for label in each))
    labels = (
        list(choices)
        if 0 < len(choices) <= MAX_ACROSS
        else [c for c in choices if c in used] or used
    )
    if len(set(labels)) < len(labels) or not set(used) <= set(labels):
        return None
    grid = [[each.get(label, 0) for label in labels] for each in weights]
    if all(label.isdigit() for label in labels):
        side = ("row", "column")[player] if isinstance(game, MatrixGame) else "choice"
        labels = [f"{side} {label}" for label in labels]
    numbers = range(1, len(grid) + 1)
    across = Table((noun, *labels), [(k, *row) for k, row in zip(numbers, grid, strict=True)])
    down = Table(
        ("choice", *(f"{noun} {k}" for k in numbers)), list(zip(labels, *grid, strict=True))
    )
    for table in (across, down):
        columns = zip(table.header, *table.rows, strict=True)
        if (
            len(table.header) <= MAX_ACROSS + 1
            and sum(2 + max(len(line_text(c)) for c in each) for each in columns) <= WIDEST_TABLE
        ):
            return table
    return None


def members_of(strategy: Any) -> Any:
    return strategy.strategy if isinstance(strategy, Family) else strategy


def _lead(piece: Piece, player: int) -> Line:
    if isinstance(family := piece.strategies[player], Family):
        small = symbol(family.name)
        span = all_of(make("<", 0, small), make("<=", small, family.edge))
        return (f"Strategies with which player {player + 1} comes within ", small, ", for ", span)
    if piece.bounds:
        aim = ("earns at least ", "concedes at most ")[player]
        return (f"A strategy with which player {player + 1} {aim}", piece.bounds[player])
    return f"An optimal strategy for player {player + 1}"


def _amount(piece: Piece) -> Line:
    if piece.bounds:
        return ("any value lies between ", piece.bounds[0], " and ", piece.bounds[1])
    short = not isinstance(piece.value, Expr) or piece.value.size <= REPEATED_SIZE
    return ("the value is ", piece.value) if short else "the value is as above"


def value_paragraph(value: Term, scope: Line = ()) -> Paragraph:
    """The value, with a rounded decimal beside a number that is hard to read."""
    near = ""
    if isinstance(value, Expr):
        from exactgame.report.decimals import about

        near, letters = "" if value.names else about(value), Letters([value])
        value, scope = letters.short(value), (letters.legend(), scope)
    elif len(number_text(value)) > 12 and value.denominator > 1:
        readable = Fraction(1, 10**6) < abs(Fraction(value)) < 10**12
        near = f" (about {decimal_text(value, 10)})" * readable
    return Paragraph(("Value: ", value, near, scope))
