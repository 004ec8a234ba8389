"""Boards with a delay, in files and in answers."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar, cast

from exactgame.checking.delay.endless import Potentials
from exactgame.checking.delay.inference import behavioural
from exactgame.checking.pieces import Piece
from exactgame.checking.statements import Secures
from exactgame.checking.theorems import Theorem
from exactgame.errors import UndecidedError
from exactgame.exact.leaves import has_formulas
from exactgame.exact.numbers import to_rational
from exactgame.exact.printing import term_text
from exactgame.exact.terms import Point, Term, evaluate
from exactgame.formats.fields import Field, Json
from exactgame.games.board.game import FEW_PATHS
from exactgame.games.delay.automata import Automaton
from exactgame.games.delay.game import DelayedBoard, DelayGame, EndlessGame
from exactgame.kinds.base import Details, FiniteKind, Kind
from exactgame.kinds.board.kind import BoardKind
from exactgame.kinds.delay import automata, reading
from exactgame.report.document import Block, Document, Line, Math, Paragraph, Table, counted, prose
from exactgame.solvers.options import Options

B = TypeVar("B", bound=DelayedBoard)

_TOLD = "Before each move, the player is told every move but the last."
_NOTATION = (
    "Each strategy is an automaton, and + is clockwise. In each state the player draws a step. By "
    "their next turn they are told the opponent's step just before it, and go to the next state."
)


class _Delayed(Kind[B, Automaton]):
    """What is the same with and without a last round."""

    read_strategy = staticmethod(reading.read_strategy)

    def read(self, table: Field) -> B:
        """The table's `rounds` says which of the two games it is."""
        return cast("B", reading.read(table))

    def write(self, game: B) -> dict[str, Json]:
        return BoardKind().write(game.board) | {"delay": 1}

    def describe(self, game: B) -> Document:
        return BoardKind().describe(game.board, _TOLD)

    def write_strategy(self, game: B, player: int, strategy: Automaton) -> Json:
        return automata.spelt(game.board, strategy, term_text)

    def public(
        self, game: B, player: int, strategy: Automaton, convert: Callable[[Term], Any]
    ) -> Any:
        return automata.spelt(game.board, strategy, convert)

    def describe_strategy(self, game: B, player: int, strategy: Automaton) -> Document:
        return automata.describe(game.board, strategy)

    def weights(self, game: B, player: int, strategy: Automaton) -> list[tuple[str, Line]]:
        return automata.labelled_weights(game.board, strategy)

    def remarks(self, game: B) -> Details:
        return Details([Paragraph(_NOTATION)])


class DelayKind(_Delayed[DelayGame], FiniteKind[DelayGame, Automaton]):
    def summary(self, game: DelayGame) -> str:
        return f"{BoardKind().summary(game.board)}, with a delay of one move"

    def solve(self, game: DelayGame, floats: bool) -> Piece:
        """Only the first piece can be exact."""
        if (piece := next(self.pieces(game, Options(floats=floats)))).value is None:
            raise UndecidedError("the exact solution is too large")
        return piece

    def pieces(self, game: DelayGame, options: Options) -> Iterator[Piece]:
        if game.integers:
            raise UndecidedError(
                "a board with a delay is solved for one number of rounds at a time; "
                f"set {min(game.integers)}, or make a table"
            )
        if has_formulas(game.board.rewards):
            return super().pieces(game, options)
        from exactgame.kinds.delay.search.rounds import pieces_of

        return pieces_of(game.board, options)

    def has_short_strategies(self, game: DelayGame) -> bool:
        """A point of the sequence form has a state for each history."""
        return game.has_at_most(FEW_PATHS)

    def cost(self, game: DelayGame, sizes: Point) -> int:
        return 20 * int(evaluate(game.board.rounds, sizes)) ** 3

    def proof(self, theorems: Sequence[Theorem]) -> Document:
        return [
            Paragraph(
                (
                    f"Going back from the last round, through every state of player "
                    f"{fact.player + 1}'s automaton, every position and every reply, ",
                    "the payoff is ",
                    (("at least ", "at most ")[fact.player], each.working, "."),
                )
            )
            for each in theorems
            if each.rule == "backward induction"
            and isinstance(fact := each.statement.fact, Secures)
        ]


class EndlessKind(_Delayed[EndlessGame]):
    def write(self, game: EndlessGame) -> dict[str, Json]:
        return super().write(game) | {"rounds": "∞" if "inf" in game.parameters else "inf"}

    def summary(self, game: EndlessGame) -> str:
        positions = counted(game.board.nodes, "position")
        return f"a board game of {positions} and no last round, with a delay of one move"

    def describe(self, game: EndlessGame) -> Document:
        return [*super().describe(game), Paragraph("The payoff is the limit of the mean per move.")]

    def remarks(self, game: EndlessGame) -> Details:
        return Details([Paragraph(f"The payoff is the limit of the mean per move. {_NOTATION}")])

    def pieces(self, game: EndlessGame, options: Options) -> Iterator[Piece]:
        from exactgame.kinds.delay.search.endless import pieces_of

        return pieces_of(game, options)

    def hints(self, game: EndlessGame, where: Term, fact: Secures) -> Iterator[object]:
        from exactgame.kinds.delay.search.hints import hints_for

        yield from hints_for(game, fact.player, fact.strategy)

    def write_hints(self, game: EndlessGame, piece: Piece) -> dict[str, Json]:
        if not all(isinstance(hint, Potentials) for hint in piece.hints):
            return {}
        return {"hints": [automata.write_potentials(hint) for hint in piece.hints]}

    def read_hints(self, game: EndlessGame, player: int, piece: Field) -> object:
        return (
            automata.read_potentials(piece["hints"].items(2)[player]) if "hints" in piece else None
        )

    def proof(self, theorems: Sequence[Theorem]) -> Document:
        proved = [each for each in theorems if each.rule == "potentials"]
        return (
            [_ARGUMENT, *(block for each in proved for block in _certificate(each))]
            if proved
            else ()
        )


_ARGUMENT = Paragraph(
    prose(
        "Play against an automaton passes through nodes: its state, the chip's displacement, and "
        "the opponent's last step. Each node has a gain $g$ and a bias $h$. For every node and "
        "every next step of the opponent, it was checked that $g$ is at most the mean of the next "
        "$g$, and that $g + h$ is at most the automaton's mean payoff in the round plus the mean "
        "of the next $h$. So $n$ rounds pay its player at least $n$ times the first gain, less a "
        "constant, against every strategy."
    )
)


def _certificate(theorem: Theorem) -> Iterator[Block]:
    fact, game = (
        cast("Secures", theorem.statement.fact),
        cast("EndlessGame", theorem.statement.game),
    )
    amount, _, potentials = theorem.working
    nodes, automaton = potentials.gains, fact.strategy
    if potentials.inferred:
        automaton = behavioural(game.board, fact.player, automaton, None)
        yield Paragraph("The states here are what the opponent can infer about the stated ones.")
    yield Paragraph(
        (
            f"Player {fact.player + 1}'s automaton has "
            f"{counted(len(automaton.states), 'state')} and {counted(len(nodes), 'node')}. "
            "It holds the mean per move to ",
            (("at least ", "at most ")[fact.player], automata.readable(amount), "."),
        )
    )
    if len(nodes) <= automata.MAX_SHOWN:
        yield from automata.describe(game.board, automaton)
        rows = [
            (
                x.state,
                x.displacement,
                ""
                if x.told is None
                else Math(automata.steps_text(game.board, (x.told,)), tight=True),
                *(automata.readable(to_rational(own[x])) for own in (nodes, potentials.biases)),
            )
            for x in nodes
        ]
        yield Table(("state", "displacement", "last step", "gain", "bias"), rows)
