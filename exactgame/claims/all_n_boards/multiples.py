"""The claim that a board's payoffs are a multiple of another's, for every number of rounds."""

import math
from typing import Any

from exactgame.checking.board.multiples import differences, rounds_agree
from exactgame.checking.board.rounds import Rounds, domain_of
from exactgame.checking.cells import Point, first_failure
from exactgame.claims.all_n_boards.strategies import board_at, place, whole_point, witness
from exactgame.claims.model import Finding, proved, refuted, undecided
from exactgame.exact.points import holds_at, value_at
from exactgame.exact.polynomials import simplified
from exactgame.exact.spans import Span
from exactgame.exact.terms import Term, all_of, free_names, make, substitute
from exactgame.games.base import PLAYERS, Game
from exactgame.games.board.game import BoardGame
from exactgame.games.board.paths import Path, shortened
from exactgame.report.document import Document, Paragraph, Table

MAX_ROUNDS = 64
"""The longest game whose payoffs are compared path by path."""


def judge(game: BoardGame, other: Game, factor: Term) -> Finding:
    rounds, domain = Rounds.of(game), domain_of(game)
    name = rounds.name
    if not isinstance(other, BoardGame):
        return undecided(f"While {name} is free, a board is compared with another board only.")
    if unknown := other.parameters - game.parameters - free_names(factor):
        return undecided(
            f"The other game leaves {min(unknown)} free, which this one does not have."
        )
    alike = [len(own) == len(theirs) for own, theirs in zip(game.moves, other.moves, strict=True)]
    sound = all_of(
        all(alike),
        make("==", game.rounds, other.rounds),
        domain_of(other),
        make("==", factor, factor),
    )
    unlike: Any = first_failure(domain, sound, name, rounds.span)
    span = rounds.span.between(rounds.span.first, unlike[name] - 1 if unlike else None)
    doubt: Any = span and first_failure(domain, rounds_agree(game, other, factor), name, span)
    for _ in range(2 * math.lcm(game.nodes, other.nodes)):
        if not doubt or rounds.at(doubt[name]) > MAX_ROUNDS:
            break
        if finding := _compared(game, other, factor, doubt[name]):
            return finding
        span = span and span.between(doubt[name] + 1)
        doubt = span and first_failure(domain, rounds_agree(game, other, factor), name, span)
    if doubt and (finding := _at_point(game, other, factor, doubt)):
        return finding
    if unlike:
        point = whole_point(game, unlike, factor)
        reason = "the games differ in their steps or rounds, or the other has no value."
        return refuted(place(game, point, not doubt), reason, at=witness(point))
    if doubt:
        return undecided(
            f"Nothing fails below {name} = {doubt[name]}, but some rounds pay otherwise."
        )
    return proved(
        "Every payoff is ",
        factor,
        f" times the other game's, for every {name}.",
        details=_proof(game, other, factor),
    )


def _compared(game: BoardGame, other: BoardGame, factor: Term, n: int) -> Finding | None:
    """Compare every pair of paths at one n, for all the parameters."""
    rounds = Rounds.of(game)
    at = {rounds.name: n}
    own, theirs = (board.map_terms(lambda term: substitute(term, at)) for board in (game, other))
    for excess, play in differences(own, theirs, substitute(factor, at), rounds.at(n)).items():
        if found := first_failure(domain_of(game), make("==", excess, 0), rounds.name, Span(n, n)):
            point = whole_point(game, found, factor)
            steps = [tuple(game.moves[p][choice[p]] for choice in play) for p in PLAYERS]
            first, second = (shortened(steps[p]).text(game.moves[p]) for p in PLAYERS)
            payoff = value_at(own.payoff(*steps), point)
            return refuted(
                (place(game, point, True), f"the paths {first} and {second} pay ", payoff),
                (", and not ", value_at(make("+", payoff, -excess), point), "."),
                at=witness(point),
            )
    return None


def _at_point(game: BoardGame, other: BoardGame, factor: Term, found: Point) -> Finding | None:
    """Far out, look for a difference between the games where each player repeats one step."""
    point = whole_point(game, found, factor)
    own, theirs = board_at(game, point), board_at(other, point)
    for i in range(len(game.moves[0])):
        for j in range(len(game.moves[1])):
            payoff, wanted = (
                _steady_payoff(board, board.moves[0][i], board.moves[1][j])
                for board in (own, theirs)
            )
            if not holds_at(make("==", payoff, factor * wanted), point):
                first, second = (
                    Path((), (game.moves[p][k],)).text(game.moves[p]) for p, k in enumerate((i, j))
                )
                return refuted(
                    (
                        place(game, point, True),
                        f"the paths {first} and {second} pay ",
                        value_at(payoff),
                    ),
                    (", and not ", value_at(factor * wanted, point), "."),
                    at=witness(point),
                )
    return None


def _steady_payoff(board: BoardGame, first: int, second: int) -> Term:
    """The payoff when both players always make the same step, which repeats with the board."""
    laps, rest = divmod(board.length, board.nodes)
    lap, last = (board.payoff((first,) * k, (second,) * k) for k in (board.nodes, rest))
    return make("+", laps * lap, last)


def _proof(game: BoardGame, other: BoardGame, factor: Term) -> Document:
    text = (
        "Proof. Play the same paths on both boards. From each pair of positions that the chips "
        "can reach, each pair of steps pays that multiple, and a payoff is the sum over the rounds."
    )
    if game.nodes != other.nodes or game.moves != other.moves:
        return [Paragraph(text)]
    rows = [
        (d, simplified(own), simplified(theirs))
        for d, (own, theirs) in enumerate(zip(game.rewards, other.rewards, strict=True))
    ]
    return [
        Paragraph(text),
        Table(("steps from the start", "expected label", "on the other board"), rows),
    ]
