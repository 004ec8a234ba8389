"""The worked parts of a census: one submatrix's cofactor formulas, and rank and nullity."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from exactgame.answers.extreme.display import numbered
from exactgame.checking.kernels import Candidate, Mixture, Status, shifted
from exactgame.checking.matrix import best_reply
from exactgame.exact import linear
from exactgame.exact.numbers import number_text
from exactgame.formats.fields import Json
from exactgame.games.base import PLAYERS
from exactgame.games.matrix import MatrixGame
from exactgame.report.document import (
    Block,
    Bullets,
    Document,
    Heading,
    Line,
    Math,
    Paragraph,
    Table,
    counted,
    joined,
    prose,
    vector,
)


def outcome(game: MatrixGame, found: Candidate) -> tuple[Status, Line]:
    """A submatrix's status, and a phrase that gives the reason."""
    if found.mixtures is None:
        return "singular", "singular"
    for name, mixture in zip("XY", found.mixtures, strict=True):
        if min(mixture) < 0:
            return "infeasible", ("infeasible: ", Math(name), " has the entry ", min(mixture))
    for player, mixture in enumerate(found.mixtures):
        reply = best_reply(game, player, mixture)
        if reply.payoff != found.value:
            against = (f"infeasible: against {reply.reply}, ", Math("XY"[player]), " gives ")
            return "infeasible", (against, reply.payoff, ", not ", found.value)
    return "optimal", "optimal"


def candidate_data(game: MatrixGame, found: Candidate, worked: bool = False) -> dict[str, Json]:
    """A submatrix as JSON. A worked one also has its adjugate and its status."""
    status = {"status": found.status(game.numbers)} if worked else {}
    return {key: _spelt(part) for key, part in found.record(worked).items()} | status


def _spelt(data: Any) -> Json:
    if isinstance(data, list):
        return list(map(_spelt, data))
    return number_text(data) if isinstance(data, Fraction) else data


def worked_candidate(game: MatrixGame, found: Candidate) -> Document:
    payoffs = game.numbers
    blocks: list[Block] = [
        Heading(f"Rows {numbered(found.rows)} and columns {numbered(found.columns)}", 2),
        Paragraph(prose("The submatrix $K$:")),
        Table((), [[payoffs[i][j] for j in found.columns] for i in found.rows]),
        Paragraph("Its adjugate, the transpose of its matrix of cofactors:"),
        Table((), found.adjugate),
    ]
    facts: list[Line] = [
        (prose("$det K =$ "), found.determinant),
        (prose("the sum of the cofactors is $s =$ "), found.cofactor_sum),
    ]
    if found.mixtures is not None:
        facts += [
            (prose("$det K / s =$ "), found.value),
            (prose("$X =$ the adjugate's column sums $/ s =$ "), vector(found.mixtures[0])),
            (prose("$Y =$ the adjugate's row sums $/ s =$ "), vector(found.mixtures[1])),
        ]
    return [*blocks, Bullets(facts), Paragraph(("It is ", outcome(game, found)[1], "."))]


def rank_and_nullity(
    game: MatrixGame, value: Fraction, extreme: Sequence[Sequence[Mixture]]
) -> Document:
    """How the null spaces of A - v, on the choices that are used, fix the sets' dimensions."""
    fair = shifted(game.numbers, value)
    rank, (height, width) = linear.rank(fair), game.shape
    used = [[k for k in range(game.shape[p]) if any(m[k] for m in extreme[p])] for p in PLAYERS]
    core = linear.rank([[fair[i][j] for j in used[1]] for i in used[0]])
    ranks: list[Line] = [
        Math("B = A − v"),
        f" has rank {rank}, column nullity {width - rank} and row nullity {height - rank}.",
    ]
    if 0 < width - rank <= 8 and width <= 16:
        basis = joined(map(vector, linear.nullspace(fair, width)))
        ranks += [prose(" The solutions of $BY = 0$ are spanned by "), basis, "."]
    if (len(used[0]), len(used[1])) == game.shape:
        part = "Every row and every column is used by some optimal strategy."
    else:
        part = (
            f"The optimal strategies use {_named('row', used[0])} and {_named('column', used[1])}, "
            f"on which $B$ has rank {core}."
        )
    reason = (
        " An optimal strategy earns exactly $v$ against each choice that the opponent uses, so it "
        "lies in a null space of $B$ on those choices. Its sum of 1 takes one more dimension away."
    )
    dimensions = [
        f"Player {p + 1}'s optimal set has dimension "
        f"${len(used[p])} − {core} − 1 = {len(used[p]) - core - 1}$, and "
        f"{counted(len(extreme[p]), 'extreme point')}."
        for p in PLAYERS
    ]
    return [
        Heading("Rank and nullity", 2),
        Paragraph(tuple(ranks)),
        Paragraph(prose(part + reason)),
        Bullets(list(map(prose, dimensions))),
    ]


def _named(side: str, indices: Sequence[int]) -> str:
    return f"{side}{'s' * (len(indices) > 1)} {numbered(indices)}"
