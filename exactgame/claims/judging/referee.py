"""The untrusted side of one verification: it finds theorems, and puts them into words."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from exactgame.checking.pieces import Piece
from exactgame.checking.statements import Bound, Extreme, Measure, Secures, Trend
from exactgame.claims.judging.judge import Judge
from exactgame.claims.judging.knowledge import Knowledge
from exactgame.claims.judging.reasons import explained
from exactgame.claims.judging.wording import statement as claim_sentence
from exactgame.claims.model import Claim, Finding, Question
from exactgame.claims.reading.strategies import read_strategy
from exactgame.errors import TooLargeError, UndecidedError
from exactgame.formats.fields import Field, Json
from exactgame.games.base import PLAYERS, Game
from exactgame.kinds.registry import kind_of
from exactgame.report.document import Document
from exactgame.running import overtime, unless_undecided, unlimited


class Referee:
    def __init__(self) -> None:
        self._known: dict[int, Knowledge] = {}

    def _knowledge(self, game: Game, stated: Sequence[Field] = ()) -> Knowledge:
        return self._known.setdefault(id(game), Knowledge(game, stated))

    def finding(self, question: Question) -> Finding:
        statement = replace(question.statement, denied=False)
        known = self._knowledge(statement.game, question.stated)
        try:
            if isinstance(statement.fact, Measure):
                from exactgame.claims.judging.measures import measured_finding

                return measured_finding(question, known)
            if isinstance(statement.fact, Trend):
                from exactgame.claims.judging.trends import trend_finding

                if any(known.stated):  # They may give the value in a form that no method follows.
                    with unless_undecided():
                        return trend_finding(question, known)
                    known = Knowledge(statement.game)
                return trend_finding(question, known)
            judge = Judge(statement, known, _stored_piece(question))
            theorem = judge.theorem()
        except TooLargeError as error:  # The search, and not the user, has asked for too much.
            raise UndecidedError(str(error)) from None
        with overtime():
            return explained(question, judge, theorem)

    def wording(self, claims: Sequence[Claim]) -> Document:
        with unlimited():
            return claim_sentence(claims) if claims else ()

    def working(self, game: Game, stored: Field) -> Mapping[str, Json]:
        from exactgame.claims.judging.working import worked_keys

        return worked_keys(game, stored)


def _stored_piece(question: Question) -> Piece | None:
    """What the judge can use of it: a player's hint, or for a list the two strategies."""
    game, fact, data = question.statement.game, question.statement.fact, question.stored
    if data is None or not isinstance(fact, Secures | Bound | Extreme):
        return None
    first, second = (kind_of(game).read_hints(game, player, data) for player in PLAYERS)
    piece = Piece(question.statement.where, None, (None, None), hints=(first, second))
    if not isinstance(fact, Extreme) or "value" not in data:
        return piece
    x, y = (
        None if each.data is None else read_strategy(game, player, each)
        for player, each in enumerate(data["strategies"].items(2))
    )
    return replace(piece, value=data["value"].term(), strategies=(x, y))
