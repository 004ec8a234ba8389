"""Stochastic games, their strategies and their proofs, for people."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from exactgame.checking.pieces import Piece
from exactgame.checking.statements import Bound, Family, Secures
from exactgame.checking.stochastic.certificates import Limit
from exactgame.checking.theorems import Theorem
from exactgame.exact.leaves import leaves
from exactgame.exact.printing import term_text
from exactgame.exact.terms import Term, make, subterms, symbol
from exactgame.games.stochastic.game import Cell, Stationary, StochasticGame
from exactgame.report.document import Block, Document, Heading, Line, Paragraph, Table, joined

MAX_SHOWN = 24
"""How many states a table lists. The JSON has them all."""


def criterion_phrase(discount: Term, criterion: str) -> str:
    if criterion == "average":
        return ", paid by the limit of the mean"
    return "" if discount == 1 else f", with the discount {term_text(discount)}"


def describe(game: StochasticGame) -> Document:
    def entry(cell: Cell) -> Line:
        parts: list[Line] = [cell.payoff] * (cell.payoff != 0 or not cell.moves)
        for k, chance in cell.moves:
            factor = chance if getattr(chance, "op", "") != "+" else ("(", chance, ")")
            parts.append((() if chance == 1 else (factor, "·"), f"[{game.states[k].name}]"))
        return joined(parts, " + ")

    blocks: list[Block] = [
        Paragraph(
            f"Play starts in {game.states[game.start].name}, and player 1 picks the row. An entry "
            "is the payoff now, plus each next [state] times its chance."
        )
    ]
    for state in game.states[: 4 * MAX_SHOWN]:
        rows = [
            (label, *map(entry, row))
            for label, row in zip(state.labels(0), state.cells, strict=True)
        ]
        blocks += [Heading(f"State {state.name}", 2), Table(("", *state.labels(1)), rows)]
    return [*blocks, *_omitted(len(game.states) - 4 * MAX_SHOWN)]


def _omitted(count: int) -> Document:
    return [Paragraph(f"The JSON form has the other {count:,} states too.")] * (count > 0)


def describe_strategy(game: StochasticGame, player: int, strategy: Stationary) -> Document:
    rows: list[tuple[Line, ...]] = []
    for name, mix in islice(strategy.mixes.items(), MAX_SHOWN):
        labels = game.states[game.positions[name]].labels(player)
        used = [pair for pair in zip(labels, mix, strict=False) if pair[1] != 0]
        rows += [("" if k else name, *pair) for k, pair in enumerate(used)]
    if not rows:
        return [Paragraph(f"Player {player + 1} never has a choice.")]
    header = ("state", ("row", "column")[player], "probability")
    return [Table(header, rows), *_omitted(len(strategy.mixes) - MAX_SHOWN)]


def state_amounts(piece: Piece) -> dict[str, Any]:
    """Each state's value, or its two bounds, as far as both players' proofs speak of it."""
    low, high = map(_promised, piece.strategies, piece.hints)
    if piece.bounds:
        return {name: (x, high[name]) for name, x in low.items() if name in high}
    return dict(low or high)


def _promised(strategy: Any, hint: Any) -> dict[str, Term]:
    if isinstance(strategy, Family):
        from exactgame.exact.terms import substitute

        return {s: substitute(x, {strategy.name: 0}) for s, x in strategy.strategy.promises.items()}
    return dict(strategy.promises if strategy else hint.limits if hint else {})


def stopping_caveat(game: StochasticGame) -> str:
    """Under the mean, a number alone in a cell is easily taken for what is paid ever after."""
    if game.criterion == "average" and any(
        cell.payoff != 0 and not cell.moves for cell in game.cells()
    ):
        return (
            "A cell without a next state is paid once, and so adds nothing to the mean; "
            'for a payoff of 1 ever after, lead to a state A with the entry "1 + A".'
        )
    return ""


def comments(game: StochasticGame, pieces: Sequence[Piece]) -> Document:
    blocks: list[Block] = []
    for number, piece in enumerate(pieces, 1):
        case = f" in case {number}" * (len(pieces) > 1)
        for player, hint in enumerate(piece.hints):
            if isinstance(hint, Limit):
                blocks += _limit_blocks(game, player, hint, case)
        if len(amounts := state_amounts(piece)) > 1:
            header = ("state", "at least", "at most") if piece.bounds else ("state", "value")
            rows = [
                (s, *(x if piece.bounds else [x])) for s, x in islice(amounts.items(), MAX_SHOWN)
            ]
            blocks += [Heading(f"The value of each state{case}", 2), Table(header, rows)]
            blocks += _omitted(len(amounts) - MAX_SHOWN)
    shown = (
        x for piece in pieces for x in [piece.value, *leaves(state_amounts(piece))[:MAX_SHOWN]]
    )
    if any(part.op == "root" for term in shown for part in subterms(term)):
        blocks.append(
            Paragraph("Here root(p, k) is the k-th real root of the polynomial p, from the least.")
        )
    return [*blocks, *[Paragraph(caveat := stopping_caveat(game))] * bool(caveat)]


def _limit_blocks(game: StochasticGame, player: int, hint: Limit, case: str) -> Iterator[Block]:
    t = symbol(hint.name)
    yield Heading(f"How player {player + 1} comes as near as they like{case}", 2)
    lead: Line = ("No optimal stationary strategy was found. For each small ", t, " > 0, this one ")
    if game.criterion == "total":
        yield Paragraph((lead, "comes within ", t, ":"))
    else:
        discount = make("+", 1, -(t**hint.rate))
        yield Paragraph(
            (
                (
                    lead,
                    "comes within ",
                    t,
                    " in the mean that is weighted by the discount ",
                    discount,
                ),
                ". By the theorem of Mertens and Neyman, strategies with memory then come as near "
                "as one likes in the limit of the mean.",
            )
        )
    yield from describe_strategy(game, player, Stationary(hint.mixes))


_ARGUMENTS = {
    "total": "against each reply in each state, the payoff now plus the next state's amount is at "
    "least as good as the present amount, and endless play that ties is no worse than its amount",
    "average": "no reply worsens the expected gain, and against each that keeps it, the payoff now "
    "plus the next state's bias is at least as good as the present gain plus bias",
}


def proof(theorems: Sequence[Theorem]) -> Document:
    lines = []
    for theorem in theorems:
        game, fact = theorem.statement.game, theorem.statement.fact
        assert isinstance(game, StochasticGame)
        assert isinstance(fact, Secures | Bound)
        lead = f"For player {fact.player + 1}, "
        if isinstance(fact, Secures):
            lines.append(
                f"{lead}a certificate gives each state an amount: {_ARGUMENTS[game.criterion]}."
            )
        elif game.criterion == "total":
            lines.append(f"{lead}stationary strategies come as near to it as one likes.")
        else:
            lines.append(
                f"{lead}stationary strategies come near to it as the discount tends to 1, and the "
                "limit of the discounted values is the value (Mertens and Neyman)."
            )
    return list(map(Paragraph, dict.fromkeys(lines)))
