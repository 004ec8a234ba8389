"""The graphical method, for a game in which one player has at most three choices."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from exactgame.answers.explain.lesson import SIDES, Lesson, require_payoff
from exactgame.checking.kernels import own_payoffs
from exactgame.errors import InputError
from exactgame.exact.numbers import number_text
from exactgame.exact.terms import Term, make, symbol
from exactgame.formats.fields import Json
from exactgame.games.matrix import MatrixGame
from exactgame.report.document import (
    Block,
    Heading,
    Line,
    Math,
    Paragraph,
    Table,
    joined,
    prose,
    vector,
)
from exactgame.solvers.graphical import Point, contacts, corners

MAX_REPLIES = 200

_ALL_MIXED = 5
"""Up to this many replies, the second picture mixes them all, and not only the best."""

_MOST_MIXED = 20


def applies(game: MatrixGame) -> bool:
    return min(game.shape) <= 3 and max(game.shape) <= MAX_REPLIES


def teach(game: MatrixGame) -> Lesson:
    if not applies(game):
        raise InputError(
            f"the graphical method needs a player with at most 3 choices, against at most "
            f"{MAX_REPLIES}, and this game is {game.shape[0]}×{game.shape[1]}; try --method simplex"
        )
    player = int(game.shape[1] < game.shape[0])
    view, picture = own_payoffs(game.numbers, player), _Picture(game, player)
    envelope = corners(view)
    top = max(min(corner.payoffs) for corner in envelope)
    peaks = [corner for corner in envelope if min(corner.payoffs) == top]
    replies = list(range(len(view[0])))
    if len(replies) > _ALL_MIXED:
        replies = [j for j in replies if all(peak.payoffs[j] == top for peak in peaks)]
    points = contacts(view, replies) if len(replies) <= _MOST_MIXED else []
    touching = [point for point in points if max(point.payoffs) == top]
    value = picture.sign * top
    for owner, found in ((player, peaks), (1 - player, touching)):
        for point in found:
            require_payoff(game, owner, point.mixture, value)
    blocks = [*picture.lines(), *picture.envelope(envelope, peaks)]
    data = {
        "player": player + 1,
        "corners": [picture.data(corner, min(corner.payoffs)) for corner in envelope],
        "contacts": [picture.data(point, max(point.payoffs)) for point in points],
    }
    if not touching:
        crowd = f"{len(replies)} {picture.reply}s tie there, too many to mix one by one."
        return Lesson([*blocks, Paragraph(crowd)], data)
    blocks += picture.hull(replies, points, touching)
    own, other = peaks[0].mixture, touching[0].mixture
    return Lesson(blocks, data, (value, (other, own) if player else (own, other)))


@dataclass(frozen=True, slots=True)
class _Picture:
    """Puts the player's own payoffs back into the first player's terms."""

    game: MatrixGame
    player: int
    """The one with few choices."""

    @property
    def sign(self) -> int:
        return -1 if self.player else 1

    @property
    def reply(self) -> str:
        return SIDES[1 - self.player]

    def pick(self, first: str, second: str) -> str:
        return second if self.player else first

    def lines(self) -> list[Block]:
        count = self.game.shape[self.player]
        free = [symbol(name) for name in "pq"[: count - 1]]
        mixture: list[Term] = [*free, make("+", 1, *(-name for name in free))]
        rows: list[Sequence[Line]] = []
        lines = zip(*own_payoffs(self.game.numbers, self.player), strict=True)
        for label, line in zip(self.game.labels(1 - self.player), lines, strict=True):
            *rest, last = (self.sign * entry for entry in line)
            slopes = ((a - last) * name for a, name in zip(rest, free, strict=True) if a != last)
            rows.append((label, make("+", *slopes, last)))
        shape = ("a number", "a line over $0 ≤ p ≤ 1$", "a plane over the triangle of mixtures")
        intro = (
            (f"Player {self.player + 1} mixes the {SIDES[self.player]}s as ", vector(mixture)),
            prose(f". Against each {self.reply}, the payoff is {shape[count - 1]}."),
        )
        return [Heading("The envelope", 2), Paragraph(intro), Table((self.reply, "payoff"), rows)]

    def envelope(self, found: Sequence[Point], peaks: Sequence[Point]) -> list[Block]:
        labels, best = self.game.labels(1 - self.player), self.pick("highest", "lowest")
        rows = []
        for corner in found:
            height = min(corner.payoffs)
            replies = (a for a, paid in zip(labels, corner.payoffs, strict=True) if paid == height)
            mark = best if corner in peaks else ""
            rows.append((vector(corner.mixture), self.sign * height, joined(replies), mark))
        return [
            Paragraph(
                f"The opponent takes the {self.pick('lowest', 'highest')} of them, so a mixture "
                f"secures the height of their {self.pick('lower', 'upper')} envelope. "
                "Its corners are:"
            ),
            Table(("mixture", "height", "best replies", ""), rows),
            Paragraph(
                (
                    (f"The value is the {best} of these, ", self.sign * min(peaks[0].payoffs)),
                    (". ", _optimal(self.player, peaks)),
                )
            ),
        ]

    def hull(
        self, replies: Sequence[int], points: Sequence[Point], touching: Sequence[Point]
    ) -> list[Block]:
        other = 1 - self.player
        worst, best = self.pick("greatest", "least"), self.pick("least", "greatest")
        in_space = self.game.shape[self.player] == 3
        rows = []
        for point in points:
            t = [self.sign * payoff for payoff in point.payoffs]
            used = [(j, weight) for j, weight in enumerate(point.mixture) if weight]
            parts = joined(((weight, f" of {self.reply} {j + 1}") for j, weight in used), " + ")
            name = parts if len(used) > 1 else self.game.choice_name(other, used[0][0])
            drawn = [vector((t[0] - t[2], t[1] - t[2]))] if in_space else []
            mark = best if point in touching else ""
            rows.append((name, vector(t), *drawn, self.sign * max(point.payoffs), mark))
        text = (
            f"Take each {self.reply} as a point, with a coordinate for each {SIDES[self.player]}. "
            f"A mixture of player {other + 1} is a point $T$ of their convex hull. Against a best "
            f"reply it pays $E(T)$, its {worst} coordinate. $E$ is {best} at a {self.reply}, "
            f"or where coordinates tie for the {worst}."
        )
        if len(replies) < self.game.shape[other]:
            text += " Only the best replies at the marked corners need be mixed."
        if in_space:
            text += " In triangular coordinates, $T$ is drawn at $(t1 − t3, t2 − t3)$."
        header: list[Line] = ["mixture", Math("T"), *["drawn at"] * in_space, Math("E(T)"), ""]
        value = self.sign * max(touching[0].payoffs)
        return [
            Heading("The convex hull", 2),
            Paragraph(prose(text)),
            Table(header, rows),
            Paragraph((f"The {best} is the value again, ", value, ". ", _optimal(other, touching))),
        ]

    def data(self, point: Point, height: Fraction) -> Json:
        mixture = list(map(number_text, point.mixture))
        return {"mixture": mixture, "payoff": number_text(self.sign * height)}


def _optimal(player: int, points: Sequence[Point]) -> Line:
    if len(points[0].mixture) > 12:
        return f"The marked points are player {player + 1}'s extreme optimal strategies."
    if len(points) == 1:
        return (f"Player {player + 1}'s only optimal strategy is ", vector(points[0].mixture), ".")
    ends = joined((vector(point.mixture) for point in points), " and ")
    return (f"Player {player + 1}'s optimal strategies are the mixtures of ", ends, ".")
