"""What the commands ask of a kind of game.

`read` and `read_strategy` say what the user meant, so they are trusted, and stand in each kind's
`reading` module. All else here may be wrong, and can then only cost time or end undecided.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import TYPE_CHECKING, Any, ClassVar, Generic, TypeVar

from exactgame.checking.counterexamples import Counterexample
from exactgame.checking.finite import Reply
from exactgame.checking.pieces import Piece
from exactgame.checking.registry import checker_of, finite_checker
from exactgame.checking.statements import Bound, Fact, Secures, Statement
from exactgame.checking.theorems import Theorem
from exactgame.errors import InputError
from exactgame.exact.leaves import has_formulas, map_leaves
from exactgame.exact.printing import term_text
from exactgame.exact.terms import (
    Expr,
    Point,
    Term,
    all_of,
    is_transcendental,
    parts_of,
    subterms,
)
from exactgame.formats.fields import Field, Json
from exactgame.games.base import FiniteGame, Game
from exactgame.report.document import Document, Line
from exactgame.solvers.options import Options

if TYPE_CHECKING:
    from matplotlib.figure import Figure

G = TypeVar("G", bound=Game)
F = TypeVar("F", bound=FiniteGame[Any])
S = TypeVar("S")


@dataclass(frozen=True, slots=True)
class Details:
    """A part of an answer, both for people and as keys of its JSON."""

    document: Document = ()
    data: dict[str, Json] = field(default_factory=dict)


class Kind(ABC, Generic[G, S]):
    """How games of one class are read, searched and shown. A strategy has the type `S`."""

    pictures: ClassVar[Mapping[str, str]] = {}
    """The names of the kind's own pictures, the most suitable first, with what each needs."""
    piece_keys: ClassVar[frozenset[str]] = frozenset()
    """The further keys of a stored piece, which `stored_statements` reads."""

    @abstractmethod
    def read(self, table: Field) -> G:
        """The game of a `[game]` table, with its parameters free. Refuses unknown keys."""

    def review(self, game: G) -> None:
        """Refuse or point out what a user's table says, but can hardly have meant."""
        return

    @abstractmethod
    def read_strategy(self, game: G, player: int, data: Field) -> S:
        """A strategy as a claim or a JSON answer spells it.

        A wrong length or sum is left to the checker, since it refutes and is no input error.
        """

    def stored_statements(self, game: G, where: Term, fact: Fact, piece: Field) -> list[Statement]:
        """All that a stored piece says of one player. It is trusted, as `read` is."""
        return [Statement(game, fact, where)]

    @abstractmethod
    def write(self, game: G) -> dict[str, Json]:
        """The table that `read` turns into this game, without `title` and `where`."""

    @abstractmethod
    def write_strategy(self, game: G, player: int, strategy: S) -> Json:
        """The strategy as a JSON answer spells it."""

    @abstractmethod
    def pieces(self, game: G, options: Options) -> Iterator[Piece]:
        """The search. If it leaves something open, it ends by raising why, as `UndecidedError`."""

    def shortened(self, game: G, pieces: Sequence[Piece], covered: bool) -> Sequence[Piece]:
        """Fewer pieces with the same union, in the order in which they are read."""
        return pieces

    def hints(self, game: G, where: Term, fact: Secures) -> Iterator[object]:
        """What the checker may need, to settle what a strategy secures. It is sought on demand."""
        yield from ()

    def bound_hints(self, game: G, where: Term, fact: Bound) -> Iterable[object]:
        """What may let the checker prove a claimed amount, with no strategy stated."""
        return ()

    def write_hints(self, game: G, piece: Piece) -> dict[str, Json]:
        """The keys of a piece that let it be checked without a search."""
        return {}

    def read_hints(self, game: G, player: int, piece: Field) -> object:
        """The player's hint in those keys, or None."""
        return None

    def lists(self, game: G, piece: Piece, player: int) -> Iterator[tuple[Term, Sequence[object]]]:
        """Regions that cover a piece, each with the hints for a list of extreme strategies."""
        yield piece.where, ()

    def plain_strategies(self, game: G, player: int) -> Iterator[S]:
        """Strategies that are worth a try where the search has failed."""
        yield from ()

    def cost(self, game: G, sizes: Point) -> int:
        """About how many numbers a search works on, with the whole parameters set to these."""
        return game.size

    @abstractmethod
    def summary(self, game: G) -> str:
        """A phrase such as `a 3×3 matrix game`."""

    @abstractmethod
    def describe(self, game: G) -> Document:
        """The game as it was read, for `show`."""

    @abstractmethod
    def describe_strategy(self, game: G, player: int, strategy: S) -> Document:
        """The strategy for people, without a heading."""

    @abstractmethod
    def weights(self, game: G, player: int, strategy: S) -> list[tuple[str, Line]]:
        """The strategy as labelled weights, with zeros left out: for CSV, tables and verdicts."""

    def choices(self, game: G, player: int) -> Sequence[str]:
        """Every label that `weights` can have, in order, if the kind can list them."""
        return ()

    def brief(self, game: G, player: int, strategy: S) -> Line | None:
        """The strategy within a sentence; None if it needs `describe_strategy`."""
        return None

    def public(self, game: G, player: int, strategy: S, convert: Callable[[Term], Any]) -> Any:
        """The strategy as Python's callers get it, with each term converted."""
        return map_leaves(convert, strategy)

    def state_values(self, game: G, piece: Piece) -> Mapping[Hashable, Any]:
        """The value of each state, or its bounds, if the game has states."""
        return {}

    def at(self, game: G, piece: Piece, point: Point) -> tuple[Game, Piece]:
        """The game and a piece of its answer, at a point that fixes every parameter."""
        from exactgame.exact.points import value_at

        parts = piece.value, piece.strategies, piece.bounds, piece.extreme
        there = Piece(True, *map_leaves(lambda term: value_at(term, point), parts))
        return replace(game.substitute(point), where=True), there

    def remarks(self, game: G) -> Details:
        """What every answer about this game should say, such as that recall is imperfect."""
        return Details()

    def caveat(self, game: G) -> str:
        """A sentence that every verdict on this game needs, if there is one."""
        return ""

    def comments(self, game: G, pieces: Sequence[Piece], covered: bool) -> Document:
        """What to say below these pieces."""
        return ()

    def proof(self, theorems: Sequence[Theorem]) -> Document:
        """What a referee reads of the checker's work on some strategies of one game."""
        return ()

    def exploitation(
        self, game: G, tried: Secures, best: Secures, found: Counterexample
    ) -> Details:
        """What to add on how a strategy is beaten, given an optimal one of the opponent."""
        return Details()

    def convert(self, game: G, form: str) -> Game:
        """The game in `normal-form` or `reduced-form`."""
        if (matrix := game.normal_form(reduced=form == "reduced-form")) is None:
            raise InputError(f"{self.summary(game)} has no {form.replace('-', ' ')}")
        return matrix

    def picture(self, game: G, name: str, solved: Callable[[], Piece | None]) -> Figure | None:
        """One of `pictures`, or None if it does not suit. `solved` gives the game's solution."""
        return None

    def picture_on(
        self, axes: Any, game: G, name: str, solved: Callable[[], Piece | None]
    ) -> Figure | None:
        """As `picture`, on the caller's axes."""
        raise InputError(f"the picture '{name}' lays out a figure of its own, and takes no axes")


def _without_lattices(domain: Term) -> Term:
    """Without conditions such as `m % 2 == 0`, each of whose points would be a region."""
    return all_of(
        *(
            part
            for part in parts_of(domain, "and")
            if not (isinstance(part, Expr) and part.op == "==")
            or not any(each.op == "%" for each in subterms(part))
        )
    )


class FiniteKind(Kind[F, S]):
    """A kind whose games reduce to the constrained game, so that the shared searches serve it."""

    weight: ClassVar[str] = "probability"
    """What the numbers of a strategy are called."""

    @abstractmethod
    def solve(self, game: F, floats: bool) -> Piece:
        """The value and an optimal strategy for each player, where all the data are rational."""

    def pieces(self, game: F, options: Options) -> Iterator[Piece]:
        if game.is_numeric:
            yield self.solve(game, options.floats)
            return
        from exactgame.solvers.conditions import simplified_condition
        from exactgame.solvers.parametric.sharing import shared_cells

        def cells(game: FiniteGame[Any], domain: Term) -> Iterator[Piece]:
            return shared_cells(game, simplified_condition(_without_lattices(domain)), options)

        if any(map(is_transcendental, (game.where, *game.formulas))):
            from exactgame.solvers.parametric.stand_ins import with_stand_ins

            yield from with_stand_ins(game, checker_of(game).domain, cells)
        else:
            yield from cells(game, checker_of(game).domain)

    def shortened(self, game: F, pieces: Sequence[Piece], covered: bool) -> Sequence[Piece]:
        if len(pieces) < 2:
            return pieces
        from exactgame.solvers.parametric.merging import in_order, joined_on_line, merged

        return in_order(
            merged(pieces, checker_of(game).domain, game) if covered else joined_on_line(pieces)
        )

    def hints(self, game: F, where: Term, fact: Secures) -> Iterator[object]:
        if game.is_numeric and where is True and not has_formulas(fact.strategy):
            from exactgame.solvers.optimum import best_replies

            yield from best_replies(game, fact.player, fact.strategy)
        else:
            from exactgame.solvers.parametric.guarantees import duals_or_reply

            region = all_of(checker_of(game).domain, where)
            yield duals_or_reply(game, region, fact.player, fact.strategy, fact.amount)

    def write_hints(self, game: F, piece: Piece) -> dict[str, Json]:
        """The duals, unless the value alone serves as one."""
        if not all(isinstance(duals, list) for duals in piece.hints):
            return {}
        from exactgame.checking.regions import is_simplex

        if all(map(is_simplex, finite_checker(game).constrained.polytopes)):
            return {}
        return {"duals": [[list(map(term_text, dual)) for dual in own] for own in piece.hints]}

    def read_hints(self, game: F, player: int, piece: Field) -> object:
        if "duals" in piece:
            return [item.terms() for item in piece["duals"].items(2)[player].items()]
        if (hint := piece.get("hints", [None, None]).items(2)[player]).data is not None:
            return Reply(hint["reply"].terms(), hint["dual"].terms())
        return None

    def lists(self, game: F, piece: Piece, player: int) -> Iterator[tuple[Term, Sequence[object]]]:
        if game.integers:
            yield piece.where, ()
        elif game.is_numeric and not has_formulas((piece.value, piece.strategies)):
            from exactgame.solvers.extreme import searches

            yield piece.where, [searches(game, piece)[player]]
        else:
            from exactgame.solvers.parametric.vertices import vertex_cells

            yield from ((cell.where, [cell.point]) for cell in vertex_cells(game, piece, [player]))

    def finds_undominated(self, game: F) -> bool:
        """Whether `solve` itself gives strategies that no other weakly dominates."""
        return False

    def has_short_strategies(self, game: F) -> bool:
        """Whether a point of the polytope makes a strategy as readable as the search's own."""
        return True

    def completed(self, game: F, player: int, strategy: S, earlier: S) -> S:
        """The strategy, with the choices of an earlier one where its own make no difference."""
        return strategy

    def from_mixture(self, game: F, player: int, weights: Sequence[Term]) -> Any:
        """The strategy that mixes the lines of the reduced normal form."""
        return tuple(weights)

    def extreme_details(
        self, game: F, player: int, vertices: Sequence[Sequence[Fraction]]
    ) -> Details:
        """What to add about a player's complete list of extreme points."""
        return Details()
