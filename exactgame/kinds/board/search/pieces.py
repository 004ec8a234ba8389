"""What is found of a board for every number of rounds, as pieces."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from exactgame.checking.board.rounds import Rounds, domain_of
from exactgame.checking.cells import first_failure
from exactgame.checking.pieces import Piece
from exactgame.errors import UndecidedError
from exactgame.exact.leaves import map_leaves
from exactgame.exact.polynomials import simplified
from exactgame.exact.spans import Span
from exactgame.exact.terms import Term, all_of, free_names, parts_of, restricted, substitute
from exactgame.games.base import PLAYERS
from exactgame.games.board.game import BoardGame
from exactgame.kinds.board.search.discovery import Discovery
from exactgame.kinds.board.search.parts import find_parts, value_term
from exactgame.running import overtime
from exactgame.solvers.options import Options

MAX_SPELLED_ROUNDS = 100
"""With parameters, longer paths stay patterns, which the checker takes by induction."""


def for_all_rounds(game: BoardGame, options: Options) -> Iterator[Piece]:
    """The parts that meet the domain. Beyond them, a claim may still be settled by a bound."""
    found = find_parts(game, options.floats)
    with overtime(1 / 2):
        wheres = [_where(game, part.span, part.region) for part in found.parts]
    for part, where in zip(found.parts, wheres, strict=True):
        if where is not False:
            yield Piece(where, part.value, part.strategies)
    if options.for_claims and found.gaps and not free_names(*game.rewards):
        discovery, rounds = Discovery(replace(game, where=True)), Rounds.of(game)
        (low, first), (high, second) = map(discovery.bound, PLAYERS)
        late = Span(found.gaps[0][0].first).condition(rounds.name)
        yield Piece(
            late,
            None,
            (first[0][1], second[0][1]),
            (value_term(low, 0, rounds), value_term(high, 0, rounds)),
        )
    if found.gaps:
        raise UndecidedError(found.reason.strip())


def for_given_rounds(game: BoardGame, floats: bool) -> list[Piece]:
    """The pieces for a given number of rounds; none unless they cover the domain."""
    free = game.with_free_rounds()
    found = find_parts(free, floats)
    if any(_where(free, *gap) is not False for gap in found.gaps):
        return []
    at, pieces = {min(free.integers): game.length}, []
    for part in found.parts:
        if (where := _where(free, part.span, part.region)) is not False:
            first, second = (
                map_leaves(simplified, game.written_out(player, mixture))
                if game.length <= MAX_SPELLED_ROUNDS
                else mixture
                for player, mixture in enumerate(part.strategies)
            )
            value = simplified(substitute(part.value, at))
            pieces.append(Piece(restricted(where, at), value, (first, second)))
    return pieces


def _where(game: BoardGame, span: Span, region: Term) -> Term:
    """The condition for a span and a region, with what the domain adds to them."""
    (name,), domain = game.integers, domain_of(game)
    inside: Any = first_failure(all_of(domain, region), False, name, span)
    if inside is None:
        return False
    span = span.between(inside[name]) or span
    more = [
        condition
        for condition in parts_of(domain, "and")
        if first_failure(region, condition, name, span) is not None
    ]
    return all_of(span.condition(name), region, *more)
