"""Run a kind's search, and have the kernel check each piece and then the cover."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial

from exactgame.answers.solution import Solution
from exactgame.checking.pieces import Piece
from exactgame.checking.registry import checker_of
from exactgame.checking.statements import Excludes, Secures, Statement, covering
from exactgame.checking.theorems import check
from exactgame.errors import CheckFailedError, UndecidedError
from exactgame.exact.leaves import map_leaves
from exactgame.exact.terms import (
    Point,
    Term,
    all_of,
    any_of,
    is_transcendental,
    parts_of,
    restricted,
    substitute,
)
from exactgame.games.base import PLAYERS, FiniteGame, Game, point_text
from exactgame.kinds.registry import kind_of
from exactgame.running import STOPPED, checkpoint, expire, note, overtime, progress, share_of_time
from exactgame.solvers.options import Options


def checked(game: Game, piece: Piece) -> Piece:
    """The piece with its theorems. The check may run a moment past the time limit."""
    if piece.is_proved(game):
        return piece
    theorems = []
    for player in PLAYERS:
        statement = piece.statement(game, player)
        with overtime(2 / 3):
            theorems.append(check(statement, hints_for(statement, piece.hints[player])))
        if theorems[-1].statement.denied:
            place = point_text(theorems[-1].working.at)
            raise CheckFailedError(
                f"player {player + 1}'s strategy does not secure what it should"
                + f" at {place}" * bool(place)
            )
    return replace(piece, theorems=tuple(theorems))


def hints_for(statement: Statement, given: object = None) -> Iterator[object]:
    """A hint that is at hand, and then those that the kind has to search for."""
    if given is not None:
        yield given
    if isinstance(fact := statement.fact, Secures):
        yield from kind_of(statement.game).hints(statement.game, statement.where, fact)


def checked_pieces(game: Game, options: Options) -> Iterator[Piece]:
    """The search's pieces, each proved. It ends by raising why, if something is left open."""
    checker_of(game).domain  # noqa: B018 - An empty domain is refused before any search.
    for count, piece in enumerate(kind_of(game).pieces(game, options), 1):
        yield checked(game, piece)
        progress(f"regions found: {count:,}")


def optimum(game: Game, floats: bool = True) -> Piece:
    """The proved value and strategies of a game that has no free parameter."""
    solution = solve(game, Options(floats=floats))
    if solution.uncovered is not False:
        raise UndecidedError(solution.reason)
    return solution.only_piece


def solve(game: Game, options: Options) -> Solution:
    """As much as the search finds in the time that there is."""
    pieces: list[Piece] = []
    reason = ""
    try:
        for piece in checked_pieces(game, options):
            pieces.append(piece)
            if game.parameters:
                checkpoint(partial(_stopped, game, tuple(pieces)))
    except CheckFailedError:
        raise
    except (UndecidedError, KeyboardInterrupt) as error:
        is_stop = isinstance(error, STOPPED) or isinstance(game, FiniteGame)
        if not pieces and not game.integers and (is_stop or not game.parameters):
            raise
        reason = stop_reason(error)
    if not game.parameters:
        return concluded(game, _chosen(game, pieces[-1:], options.select, reason), reason)
    with _if_time_allows(), overtime(1 / 3) if reason else share_of_time(1.25):
        shorter = kind_of(game).shortened(game, pieces, not reason)
        pieces = [checked(game, piece) for piece in shorter]
    return concluded(game, _chosen(game, pieces, options.select, reason), reason)


def _chosen(game: Game, pieces: Sequence[Piece], select: str, reason: str) -> Sequence[Piece]:
    """With the strategies that were asked for. If time is short, those found will do by default."""
    if select == "any" or reason or not isinstance(game, FiniteGame):
        return pieces
    from exactgame.answers.selection import selected

    if select == "undominated" and any(map(is_transcendental, game.formulas)):
        return pieces
    if select != "undominated":
        return [checked(game, each) for each in selected(game, pieces, select)]
    with _if_time_allows(), share_of_time(1.5):
        return [_with_hints(game, checked(game, each)) for each in selected(game, pieces, select)]
    note("the strategies are optimal, but there was no time to make them undominated")
    return pieces


def _with_hints(game: Game, piece: Piece) -> Piece:
    """With the duals that the checker has used, so that the JSON needs no search."""
    first, second = (each.working for each in piece.theorems)
    if None in piece.hints and isinstance(first, list) and isinstance(second, list):
        return replace(piece, hints=(first, second))
    if None in piece.hints and piece.hints != (None, None):
        x, y = (h or next(hints_for(piece.statement(game, p))) for p, h in enumerate(piece.hints))
        return replace(piece, hints=(x, y))
    return piece


def _stopped(game: Game, pieces: tuple[Piece, ...]) -> Solution:
    """What to say if the work has to be killed. It asks nothing more of the kernel."""
    return Solution(game, pieces, _outside(game, pieces), reason="out of time")


def stop_reason(error: BaseException) -> str:
    """Why a search ended. After Ctrl-C, any further search ends at once too."""
    if isinstance(error, KeyboardInterrupt):
        expire()
    return str(error) or "interrupted"


@contextmanager
def _if_time_allows(reasons: list[str] | None = None) -> Iterator[None]:
    """For work that the answer can do without."""
    try:
        yield
    except CheckFailedError:
        raise
    except (UndecidedError, KeyboardInterrupt) as error:
        ([] if reasons is None else reasons).append(stop_reason(error))


def concluded(game: Game, pieces: Sequence[Piece], reason: str = "") -> Solution:
    """The solution of these proved pieces. The kernel says what is left, and what is excluded."""
    regions = [piece.where for piece in pieces if piece.value is not None]
    reasons, cover = [reason] * bool(reason), None
    with _if_time_allows(reasons), overtime(5 / 6):
        cover = check(covering(game, regions))
    solution = Solution(game, tuple(pieces), False, excluded_part(game), cover=cover)
    if solution.is_covered:
        return solution
    reason = reasons[0] if reasons else "the search found no more"
    uncovered = _outside(game, pieces)
    with _if_time_allows(), overtime():
        short = _shorter(game, uncovered, regions) if regions else uncovered
        if short != uncovered and not check(covering(game, [*regions, short])).statement.denied:
            uncovered = short
    solution = replace(solution, uncovered=uncovered, reason=reason, cover=None)
    if len(game.integers) == len(game.parameters) == 1:
        from exactgame.answers.conjectures import conjecture

        with _if_time_allows(), overtime():
            return replace(solution, conjecture=conjecture(solution))
    return solution


def _outside(game: Game, pieces: Sequence[Piece]) -> Term:
    from exactgame.exact.points import complement

    regions = (piece.where for piece in pieces if piece.value is not None)
    checker = checker_of(game)
    return all_of(checker.scope, checker.validity, *map(complement, regions))


def _shorter(game: Game, outside: Term, regions: Sequence[Term]) -> Term:
    from exactgame.exact.intervals import is_univariate
    from exactgame.solvers.conditions import simplified_condition
    from exactgame.solvers.whole_conditions import gaps, union

    if game.integers:
        return union(gaps(checker_of(game).domain, regions, game.integers), game.integers)
    return simplified_condition(outside) if is_univariate(outside) or len(regions) < 5 else outside


def excluded_part(game: Game) -> Term:
    """The part of `game.where` in which there is no game."""
    checker = checker_of(game)
    if checker.validity is True:
        return False
    from exactgame.exact.points import complement
    from exactgame.solvers.conditions import simplified_condition

    excluded = all_of(game.where, complement(checker.validity))
    with _if_time_allows(), overtime():
        rules = parts_of(checker.validity, "and")
        broken = [complement(rule) for rule in rules if checker.failure(checker.scope, rule)]
        short = excluded = all_of(game.where, any_of(*broken))
        if broken and not game.integers:
            short = simplified_condition(excluded)
            if not check(Statement(game, Excludes((), short))).statement.denied:
                return short
    return excluded


def specialised(solution: Solution, game: Game, point: Point) -> Solution:
    """The pieces with these values put in, checked afresh in the game that this leaves."""
    checker, pieces = checker_of(game), []
    for piece in solution.pieces:
        where = restricted(piece.where, point)
        if not checker.failure(all_of(checker.domain, where), False):
            continue
        if None in piece.strategies or game.integers != solution.game.integers:
            return solve(game, Options())
        parts = piece.value, piece.strategies, piece.bounds
        pieces.append(Piece(where, *map_leaves(partial(_put, point), parts)))
    if not game.integers:
        from exactgame.solvers.conditions import simplified_condition

        pieces = [
            replace(p, where=simplified_condition(all_of(checker.domain, p.where))) for p in pieces
        ]
    return concluded(game, [checked(game, piece) for piece in pieces], solution.reason)


def _put(point: Point, term: Term) -> Term:
    from exactgame.exact.polynomials import simplified

    return simplified(substitute(term, point))
