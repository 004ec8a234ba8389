"""Games whose strategies are the members of two index sets, and whose payoff is a formula."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, fields, replace
from functools import cached_property
from itertools import chain, product
from typing import TYPE_CHECKING, TypeVar

from exactgame.errors import InputError, TooLargeError, UndecidedError
from exactgame.exact.ranges import IndexSet, Range
from exactgame.exact.sets import MAX_MEMBERS
from exactgame.exact.tabulation import tabulated
from exactgame.exact.terms import (
    Expr,
    Term,
    all_of,
    free_names,
    make,
    restricted,
    substitute,
    substitute_branch,
    subterms,
    symbol,
    whole_in,
)
from exactgame.exact.values import label_of, listed
from exactgame.games.base import Game
from exactgame.games.matrix import MAX_ENTRIES, MatrixGame
from exactgame.running import tick

if TYPE_CHECKING:
    from exactgame.games.flows import FlowForm

MAX_PREFERRED = 2_000_000
"""Past this many entries, sets other than ranges are not listed if they have a flow form."""
TERM = "#term"
"""Stands for a term of a sequence, in the condition that each of them meets."""

_F = TypeVar("_F", bound="FormulaGame")


@dataclass(frozen=True, repr=False)
class FormulaGame(Game):
    """A family of matrices. Fixing its integers with `substitute` gives a `MatrixGame`."""

    kind = "formula"

    rows: IndexSet
    columns: IndexSet
    payoff: Term
    sequences: tuple[tuple[str, Term], ...] = ()
    """The parameters that are sequences, each with its condition on `TERM`."""

    def __post_init__(self) -> None:
        for own, other in ((self.rows, self.columns), (self.columns, self.rows)):
            if shared := set(own.indices) & {*other.indices, *other.parameters}:
                raise InputError(f"the rows and the columns both use the index {min(shared)}")
        super().__post_init__()

    @property
    def variables(self) -> frozenset[str]:
        return frozenset(self.rows.indices + self.columns.indices)

    @cached_property
    def integers(self) -> frozenset[str]:
        return self.rows.parameters | self.columns.parameters | whole_in(self.where)

    @property
    def size(self) -> int:
        return 1

    def terms(self) -> Iterator[Term]:
        yield from self.rows.terms()
        yield from self.columns.terms()
        yield self.payoff

    def map_terms(self: _F, change: Callable[[Term], Term]) -> _F:
        rows, columns = self.rows.map_terms(change), self.columns.map_terms(change)
        return replace(self, rows=rows, columns=columns, payoff=change(self.payoff))

    def recast(self, cls: type[_F]) -> _F:
        return (
            self
            if type(self) is cls
            else cls(**{f.name: getattr(self, f.name) for f in fields(self)})
        )

    def substitute(self, values: Mapping[str, Term]) -> Game:
        game = super().substitute(values)
        assert isinstance(game, FormulaGame)
        for name, condition in self.sequences:
            if name in values:
                game = game._with_sequence(name, condition, values[name])
        return game._settled()

    def _with_sequence(self, name: str, condition: Term, value: Term) -> FormulaGame:
        if not isinstance(value, Expr) or value.op not in ("list", "table"):
            raise InputError(f"{name} is a sequence, so set it to a list, such as [3, 1, 2]")
        if (met := terms_meet(condition, value)) is False:
            shown = substitute(condition, {TERM: Expr("item", (symbol(name), symbol("i")))})
            raise InputError(f"a term of {name} does not meet the condition {shown}")
        others = tuple(each for each in self.sequences if each[0] != name)
        return replace(self, sequences=others, where=all_of(self.where, met))

    def _settled(self) -> Game:
        """The game in the class whose methods suit it."""
        sets = self.rows, self.columns
        plain = all(each.is_interval for over in sets for each in over.ranges)
        if any(over.is_infinite for over in sets):
            if not plain or self.sequences:
                raise InputError("beside an infinite range there may be ranges of numbers alone")
            return self.recast(InfiniteGame)
        if self.rows.parameters or self.columns.parameters or (plain and self.integers):
            return self.recast(FormulaGame) if plain else self._in_ranges()
        if self.sequences:
            return self.substitute(self.sequence_symbols())
        sizes = [over.size() for over in sets]
        entries = sizes[0].number * sizes[1].number
        listable = all(size.is_exact and size.number <= MAX_MEMBERS for size in sizes)
        listable = listable and entries <= MAX_ENTRIES
        if not entries or (listable and (plain or entries <= MAX_PREFERRED)):
            return self.written_out()
        game = self.recast(SetGame)
        try:
            game.form  # noqa: B018 - A game that has none is refused at once.
        except TooLargeError:
            if not listable:
                raise
            return self.written_out()
        return game

    def _in_ranges(self) -> FormulaGame:
        """With a composition x of known length spelt as x1, x2, ..., if that leaves only ranges."""
        lists: dict[str, Term] = {}
        sides = []
        taken = self.parameters | self.variables
        for over in (self.rows, self.columns):
            ranges = []
            for each in over.ranges:
                match each.over:
                    case Expr("range"):
                        ranges.append(each)
                    case Expr("compositions", (total, int(count))) if 0 < count <= 8:
                        names = [f"{each.name}{k + 1}" for k in range(count)]
                        if taken.intersection(names):
                            return self.recast(SetGame)
                        taken, lists[each.name] = taken.union(names), listed(map(symbol, names))
                        for name in names:
                            last = total if count > 1 else make("max", total, 0)
                            first = last if name == names[-1] else 0
                            ranges.append(Range(name, Expr("range", (first, total))))
                            total = total - symbol(name)
                    case _:
                        return self.recast(SetGame)
            sides.append(IndexSet(tuple(ranges), over.filter))
        game = replace(self.recast(FormulaGame), rows=sides[0], columns=sides[1])
        return game.map_terms(lambda term: substitute(term, lists))

    def sequence_symbols(self, more: Iterable[Term] = ()) -> dict[str, Term]:
        """For each sequence d, a table of the names d_1, d_2, ... for the terms that are used."""
        keys: dict[str, set[int]] = {name: set() for name, _ in self.sequences}
        entries = (substitute_branch(self.payoff, r | c) for r, c in product(*self._members()))
        for term in chain(entries, more):
            tick()
            for part in subterms(term):
                match part:
                    case Expr("item", (Expr("name", name=name), int(key), *_)) if name in keys:
                        keys[name].add(key)
        tables: dict[str, Term] = {}
        for name, used in keys.items():
            terms = {k: symbol(f"{name}_{k}".replace("-", "m")) for k in sorted(used)}
            if clash := free_names(*terms.values()) & (self.parameters | self.variables):
                raise InputError(f"{min(clash)} is the name of a term of the sequence {name}")
            tables[name] = Expr("table", tuple(part for pair in terms.items() for part in pair))
        return tables

    def _members(self) -> tuple[list[dict[str, Term]], list[dict[str, Term]]]:
        sizes = [over.size() for over in (self.rows, self.columns)]
        for size, over in zip(sizes, (self.rows, self.columns), strict=True):
            if not size.number:
                raise InputError(f"'{over}' is empty, so a player has no strategy")
        if sizes[0].number * sizes[1].number > MAX_ENTRIES:
            raise TooLargeError(self.too_large())
        return self.rows.members(), self.columns.members()

    def too_large(self) -> str:
        sizes = [(over, over.size()) for over in (self.rows, self.columns)]
        if all(size.is_exact and size.number <= MAX_MEMBERS for _, size in sizes):
            height, width = (size.number for _, size in sizes)
            return f"a {height:,} by {width:,} matrix is past the limit of {MAX_ENTRIES:,} entries"
        over, size = max(sizes, key=lambda pair: (not pair[1].is_exact, pair[1].number))
        return f"{over.size_text(size)}, which is past the limit for a list"

    def written_out(self) -> MatrixGame:
        """The matrix itself. No integer may be free."""
        rows, columns = self._members()
        return MatrixGame(
            tabulated(self.payoff, rows, columns),
            tuple(member_label(tuple(row.values())) for row in rows),
            tuple(member_label(tuple(column.values())) for column in columns),
            title=self.title,
            where=self.where,
            origin=replace(self.origin, indices=(tuple(rows), tuple(columns)), formula=self),
        )


@dataclass(frozen=True, repr=False)
class InfiniteGame(FormulaGame):
    """A range has no end. A strategy gives each member a probability. There may be no value."""

    kind = "infinite"


@dataclass(frozen=True, repr=False)
class SetGame(FormulaGame):
    """Its sets are not listed: they are too large, or their sizes are not yet set.

    A strategy is a tuple of members, each with its probability.
    """

    kind = "sets"

    @cached_property
    def form(self) -> FlowForm:
        from exactgame.games.flows import flow_form
        from exactgame.games.networks import NoFlowError

        if self.integers:
            name = min(self.integers)
            raise UndecidedError(f"games on these sets are solved one size at a time; set {name}")
        try:
            return flow_form(self.rows, self.columns, self.payoff)
        except NoFlowError as error:
            raise TooLargeError(f"{self.too_large()}, and {error}") from None


def member_label(values: tuple[Term, ...]) -> str:
    return label_of(values[0] if len(values) == 1 else listed(values))


def terms_meet(condition: Term, sequence: Term) -> Term:
    """That each entry of a list or table meets a sequence's condition."""
    assert isinstance(sequence, Expr)
    entries = sequence.args[1::2] if sequence.op == "table" else sequence.args
    return all_of(*(restricted(condition, {TERM: entry}) for entry in entries))
