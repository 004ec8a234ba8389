"""Claims about what a game pays: its entries, and the expectations of given strategies."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import chain
from typing import Any

from exactgame.checking.base import NotAStrategyError
from exactgame.checking.registry import finite_checker
from exactgame.checking.statements import Family, Misshapen
from exactgame.claims.model import Claim, Question, Step
from exactgame.claims.reading.matrices import (
    SIDES,
    against,
    choices_text,
    finite_game_of,
    matrix_of,
    mixture_steps,
    read_entries,
    read_lines,
    read_mixture,
)
from exactgame.claims.reading.steps import holds, same
from exactgame.claims.reading.strategies import read_strategy
from exactgame.errors import excerpt
from exactgame.exact.terms import Expr, Term, make
from exactgame.formats.fields import Field
from exactgame.games.base import PLAYERS, FiniteGame
from exactgame.games.board.game import BoardGame
from exactgame.games.board.paths import parse_path
from exactgame.games.constrained import SparseRow, Vector
from exactgame.games.matrix import MatrixGame
from exactgame.kinds.registry import finite_kind_of
from exactgame.report.document import vector


def read_payoffs(claim: Claim) -> Question:
    """`payoffs`: the game's matrix is the one written out."""
    game = matrix_of(claim)
    height, width = game.shape
    steps = entry_steps(game, range(height), range(width), claim.stated)
    return holds(claim.game, steps, f"The {height}×{width} matrix agrees in every entry.")


def read_submatrix(claim: Claim) -> Question:
    """`submatrix`: the given rows and columns meet in the given payoffs."""
    game, table = matrix_of(claim), claim.stated
    table.only("rows", "columns", "payoffs")
    rows, columns = (read_lines(game, player, table) for player in PLAYERS)
    place = f"{choices_text(game, 0, rows)} and {choices_text(game, 1, columns)}"
    steps = entry_steps(game, rows, columns, table["payoffs"])
    return holds(claim.game, steps, f"Every entry agrees in {place}.")


def entry_steps(
    game: MatrixGame, rows: Sequence[int], columns: Sequence[int], field: Field
) -> Iterator[Step]:
    """That the field holds the game's entries in these rows and columns."""
    stated = read_entries(field)
    yield same("The number of rows", len(rows), len(stated))
    yield same("The number of columns", len(columns), len(stated[0]))
    for i, line in zip(rows, stated, strict=True):
        for j, payoff in zip(columns, line, strict=True):
            if isinstance(payoff, Expr) or payoff != game.payoffs[i][j]:
                place = f"The entry in {game.choice_name(0, i)} and {game.choice_name(1, j)}"
                yield same(place, game.payoffs[i][j], payoff)


def read_earns(claim: Claim) -> Question:
    """`earns`: the first player's `payoffs` when a `strategy` meets each pure reply in turn."""
    game, player, table = matrix_of(claim), claim.player, claim.stated
    table.only("strategy", "payoffs")
    mixture, stated = read_mixture(game, player, table["strategy"]), table["payoffs"].terms()
    side = SIDES[1 - player]

    def steps() -> Iterator[Step]:
        yield from mixture_steps(game, player, mixture)
        yield same(f"The number of {side}s", game.shape[1 - player], len(stated))
        for reply, amount in enumerate(stated):
            subject = f"The payoff against {game.choice_name(1 - player, reply)}"
            yield same(subject, against(game, player, mixture, reply), amount)

    return holds(claim.game, steps(), f"Against the {side}s in turn it pays ", vector(stated), ".")


def read_expectation(claim: Claim) -> Question:
    """`expectation`: the first player's expected payoff from a strategy for each player."""
    game, table = finite_game_of(claim), claim.stated
    table.only("strategies", "payoff")
    stated = table["payoff"].term()
    fields = table["strategies"].items(2)
    strategies = [read_strategy(game, player, fields[player]) for player in PLAYERS]
    for player, strategy in enumerate(strategies):
        try:
            if isinstance(strategy, Misshapen | Family):
                raise NotAStrategyError(getattr(strategy, "cause", "it is a family of them"))
            finite_checker(game).require_shape(player, strategy)
        except NotAStrategyError as error:
            return holds(game, [Step(False, f"One of these is not a strategy: {error}.")])

    def payoff_step() -> Iterator[Step]:
        x, y = (game.vector_of(player, strategies[player]) for player in PLAYERS)
        rows = zip(x, game.constrained().payoffs, strict=True)
        payoff = make("+", *(weight * _product(row, y) for weight, row in rows if weight != 0))
        yield same("The expected payoff", payoff, stated)

    steps = chain(*(_strategy_steps(game, p, strategies[p]) for p in PLAYERS), payoff_step())
    return holds(claim.game, steps, "The two strategies give the expected payoff ", stated, ".")


def _strategy_steps(game: FiniteGame[Any], player: int, strategy: Any) -> Iterator[Step]:
    """That the strategy stands for a point of the player's polytope."""
    if isinstance(game, BoardGame):
        for path in strategy:
            fault = game.fault(player, parse_path(path))
            yield Step(not fault, f"The path {excerpt(path)} {fault}.")
    point = game.vector_of(player, strategy)
    if isinstance(game, MatrixGame):
        yield from mixture_steps(game, player, point)
        return
    polytope, whose = game.constrained().polytopes[player], f"player {player + 1}'s strategy"
    yield same(f"The length of {whose}", len(point), polytope.size)
    given = finite_kind_of(game).weights(game, player, strategy)
    for label, weight in [*given, *zip(polytope.labels, point, strict=True)]:
        if isinstance(weight, int | Fraction | Expr):
            failure = (f"In {whose}, {label} has the negative weight ", weight, ".")
            yield Step(make(">=", weight, 0), failure)
    for equation, total in zip(polytope.equations, polytope.totals, strict=True):
        labels = "; ".join(polytope.labels[k] for k in list(equation)[:6] if polytope.labels[k])
        sums = f"In {whose}, the weights of {labels} do not add up as they must."
        yield Step(make("==", _product(equation, point), total), sums)


def _product(row: SparseRow, point: Vector) -> Term:
    return make("+", *(amount * point[k] for k, amount in row.items() if point[k] != 0))
