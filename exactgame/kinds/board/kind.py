"""Board games in files and in answers."""

from collections.abc import Sequence
from fractions import Fraction

from exactgame.checking.replies import BestReply
from exactgame.errors import located
from exactgame.exact.printing import term_text
from exactgame.exact.terms import Expr, Term, make
from exactgame.formats.fields import Field, Json
from exactgame.games.base import PLAYERS, Game
from exactgame.games.board.fading import FadingFlow, Strategy
from exactgame.games.board.game import MAX_NODES, BoardGame, Mixture
from exactgame.games.board.paths import Steps, parse_path
from exactgame.kinds.base import COMMON_KEYS, Details, FiniteKind, Found
from exactgame.kinds.board.fading import describe_flow, flow_rows, write_flow
from exactgame.kinds.board.replies import reply_to
from exactgame.kinds.board.strategies import describe_mixture, notation
from exactgame.report.document import Document, Line, Paragraph, Table, counted, joined

MAX_STEP = 999_999_999


class BoardKind(FiniteKind[BoardGame, Mixture]):
    def read(self, table: Field) -> BoardGame:
        table.only(*COMMON_KEYS, "labels", "start", "rounds", "moves")
        labels = table["labels"].terms()
        if not 1 <= len(labels) <= MAX_NODES:
            raise table["labels"].error(f"a board has from 1 to {MAX_NODES:,} labels")
        chances = _read_start(table.get("start", 1), len(labels))
        first, second = map(_read_moves, table.get("moves", [[1, -1], [1, -1]]).items(2))
        rounds = table["rounds"].term()
        with located(table.place):
            return BoardGame(labels, chances, rounds, (first, second))

    def write(self, game: BoardGame) -> dict[str, Json]:
        start = _fixed_start(game)
        return {
            "kind": "board",
            "labels": list(map(term_text, game.labels)),
            "start": start or list(map(term_text, game.chances)),
            "rounds": term_text(game.rounds) if isinstance(game.rounds, Expr) else game.length,
            "moves": list(map(list, game.moves)),
        }

    def summary(self, game: BoardGame) -> str:
        rounds = counted(1, "round") if game.rounds == 1 else f"{term_text(game.rounds)} rounds"
        return f"a board game of {counted(game.nodes, 'position')} and {rounds}"

    def describe(self, game: BoardGame) -> Document:
        rows: list[Sequence[Line]] = [("label", *game.labels)]
        start = _fixed_start(game)
        if not start:
            rows.append(("chance of starting there", *game.chances))
        begins = f"at position {start}" if start else "at a position that neither player is told"
        first, second = (joined(game.moves[player], " or ") for player in PLAYERS)
        return [
            Table(("position, clockwise", *range(1, game.nodes + 1)), rows),
            Paragraph(
                (
                    (f"The chip starts {begins}. In each round player 1 moves it by ", first),
                    (", and then player 2 by ", second, ". Neither sees the other's moves. "),
                    "Player 1 is paid every label that the chip lands on.",
                )
            ),
        ]

    def convert(self, game: BoardGame, form: str) -> Game:
        """No two paths are the same plan, so the reduced normal form is the normal form."""
        return game.normal_form()

    def solve(self, game: BoardGame, floats: bool) -> Found[Mixture]:
        from exactgame.kinds.board.search.fixed import solve_board

        return Found(*solve_board(game, floats))

    def best_reply(
        self, game: BoardGame, player: int, strategy: Mixture, hint: Field | None = None
    ) -> BestReply:
        return reply_to(game, player, strategy)

    def read_strategy(self, game: BoardGame, player: int, data: Field) -> Mixture:
        """Weights by path; a path alone; or a list with a weight for each path, in order."""
        if data.is_list:
            with located(data.place):
                count = len(game.paths(player))
            return game.strategy_by_order(player, data.terms(count))
        weights: dict[str, Term] = (
            {text: field.term() for text, field in data.entries().items()}
            if data.is_table
            else {data.text(): 1}
        )
        with located(data.place):
            for text in weights:
                parse_path(text)
        return weights

    def write_strategy(self, game: BoardGame, player: int, strategy: Strategy) -> Json:
        if isinstance(strategy, FadingFlow):
            return write_flow(strategy)
        return {text: term_text(weight) for text, weight in strategy.items()}

    def describe_strategy(self, game: BoardGame, player: int, strategy: Strategy) -> Document:
        if isinstance(strategy, FadingFlow):
            return describe_flow(game, player, strategy)
        return describe_mixture(game, player, strategy)

    def weights(self, game: BoardGame, player: int, strategy: Strategy) -> list[tuple[str, Line]]:
        if isinstance(strategy, FadingFlow):
            rows = flow_rows(game, player, strategy)
            entries = [(f"rounds {t}: step {step.text} from {d}", x) for t, d, step, x in rows]
            return [("ratio", strategy.ratio), *entries]
        return [(text, weight) for text, weight in strategy.items() if weight != 0]

    def remarks(self, game: BoardGame) -> Details:
        return Details(notation(game))

    def extreme_details(
        self, game: BoardGame, player: int, vertices: Sequence[Sequence[Fraction]]
    ) -> Details:
        if game.has_few_paths:
            return Details()
        remark = (
            "These are extreme as flows: mixtures count as one if, in every round, they give the "
            "same chances to each step from each displacement."
        )
        return Details([Paragraph(remark)])


def _read_start(start: Field, nodes: int) -> tuple[Term, ...]:
    """The chance of each position. A position that is a formula gives chances of 0 or 1."""
    if start.is_list:
        return start.terms(nodes)
    position = start.term()
    if not isinstance(position, Expr) and position not in range(1, nodes + 1):
        raise start.error(f"a position counts the labels, from 1 to {nodes}")
    return tuple(make("if", make("==", position, k + 1), 1, 0) for k in range(nodes))


def _read_moves(moves: Field) -> Steps:
    steps = tuple(step.integer() for step in moves.items())
    if any(abs(step) > MAX_STEP for step in steps):
        raise moves.error(f"a step is past the limit of {MAX_STEP:,}")
    return steps


def _fixed_start(game: BoardGame) -> int:
    """The position at which the chip starts, from 1; or 0 if it is left to chance."""
    certain = game.chances.count(0) == game.nodes - 1 and 1 in game.chances
    return game.chances.index(1) + 1 if certain else 0


KIND = BoardKind()
