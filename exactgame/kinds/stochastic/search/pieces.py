"""The pieces of a stochastic game's solution: exact, by regions, or within bounds."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from fractions import Fraction
from itertools import chain, combinations, count
from typing import Any, TypeVar, cast

from exactgame.checking.pieces import Piece
from exactgame.checking.registry import checker_of
from exactgame.checking.statements import Family, Secures, Statement
from exactgame.checking.stochastic.certificates import Certificate, Limit, approaches, confirms
from exactgame.checking.stochastic.processes import end_components
from exactgame.checking.theorems import check
from exactgame.errors import InputError, UndecidedError, UndefinedError
from exactgame.exact.leaves import map_leaves
from exactgame.exact.numbers import to_fraction
from exactgame.exact.points import complement
from exactgame.exact.polynomials import simplified
from exactgame.exact.terms import (
    Point,
    Term,
    all_of,
    any_of,
    free_names,
    make,
    pinned,
    substitute,
    symbol,
)
from exactgame.games.base import PLAYERS, point_text
from exactgame.games.stochastic.game import Stationary, StochasticGame
from exactgame.kinds.stochastic.search.arenas import (
    SMALL,
    NotExactError,
    arena_of,
    converted,
    field_at,
    moves_of,
)
from exactgame.kinds.stochastic.search.bounds import bounds_of
from exactgame.kinds.stochastic.search.guarantees import Plan, Terms, guarantee
from exactgame.kinds.stochastic.search.parts import solve_at
from exactgame.kinds.stochastic.search.regions import MAX_REGIONS, Recorder, is_on_edge, sample
from exactgame.kinds.stochastic.search.vanishing import Diverges
from exactgame.running import unless_undecided
from exactgame.solvers.conditions import implies, simplified_condition
from exactgame.solvers.options import Options

TOLERANCE = Fraction(1, 10**12)
"""How far apart bounds may be, unless the user says."""

_MOST_OBSTACLES = 6

T = TypeVar("T")


def pieces_of(game: StochasticGame, options: Options) -> Iterator[Piece]:
    if free_names(*game.terms()):
        yield from _by_regions(game, options)
        return
    try:
        try:
            yield _exact(game, {}, options)
        except NotExactError as error:
            yield from _bounded(game, options, str(error))
    except Diverges as error:
        raise InputError(_divergence(game, error.state, {})) from None


def _divergence(game: StochasticGame, state: int, point: Point) -> str:
    """It names a cell that pays and can be repeated for ever: in this state, or after it."""
    arena = arena_of(game, field_at(list(game.terms()), point))
    endless, order = end_components(moves_of(arena)), [state]
    for k in order:
        order += {t for move in moves_of({k: arena[k]})[k] for t in move.chances} - set(order)
    places = (
        game.states[k].place(i, j)
        for k in order
        for i, row in enumerate(arena[k])
        for j, move in enumerate(row)
        if any(move is each for each in endless.get(k, ())) and move.reward != 0
    )
    source = game.origin.file or game.origin.name
    return (
        f"{source}: "
        * bool(source and not point)
        + f"the total from the state {game.states[state].name} diverges, since play can come back "
        f"for ever to {next(places, 'a cell')}, which pays; give a discount below 1, "
        'or criterion = "average"'
    )


def _by_regions(game: StochasticGame, options: Options) -> Iterator[Piece]:
    """Solve at a point that is still open, and keep the region in which that solution holds."""
    domain = rest = checker_of(game).domain
    obstacles: list[str] = []
    for _ in range(MAX_REGIONS):
        if len(obstacles) > _MOST_OBSTACLES or (point := sample(rest, game.parameters)) is None:
            break
        try:
            piece = _round_point(game, point, is_on_edge(rest, point), options)
        except (Diverges, NotExactError) as error:
            is_total = isinstance(error, Diverges)
            why = _divergence(game, error.state, point) if is_total else str(error)  # type: ignore[union-attr]
            obstacles.append(f"at {point_text(point)}, {why}")
            # The same obstacle would stand at the points nearby, unless this one is special.
            reach = Fraction(len(obstacles), 2) * (not is_total and not is_on_edge(rest, point))
            ends = (
                make(op, symbol(x), v + k * reach)
                for x, v in point.items()
                for op, k in (("<", -1), (">", 1))
            )
            rest = all_of(rest, any_of(*ends))
            continue
        yield piece
        rest = all_of(rest, complement(piece.where))
        rest = simplified_condition(rest) if len(free_names(domain, rest)) == 1 else rest
    else:
        obstacles.append(f"there are more than {MAX_REGIONS} regions")
    if obstacles:
        raise UndecidedError(obstacles[0])


def _round_point(game: StochasticGame, point: Point, is_thin: bool, options: Options) -> Piece:
    """On an edge that the general formulas miss, some parameters may have to be put in first."""
    subsets = (names for k in range(len(point) + 1) for names in combinations(point, k))
    reason = "the formulas that were found have no value there"
    for names in subsets if is_thin else [()]:
        fixed = {name: point[name] for name in names}
        try:
            piece = _exact(cast("StochasticGame", game.substitute(fixed)), point, options)
        except NotExactError as error:
            reason = str(error)
        except (UndefinedError, ZeroDivisionError):
            continue
        else:
            if not is_thin or fixed == point or not implies(piece.where, pinned(point)):
                return replace(piece, where=all_of(pinned(fixed), piece.where))
    raise NotExactError(reason)


def named(game: StochasticGame, by_position: Mapping[int, T]) -> dict[str, T]:
    return {game.states[k].name: by_position[k] for k in sorted(by_position)}


def _exact(game: StochasticGame, point: Point, options: Options) -> Piece:
    values, plans = solve_at(game, point, options.floats)
    (first, second), hints = zip(
        *(_side(game, player, plans[player], values, point) for player in PLAYERS), strict=True
    )
    value = values[game.start]
    where: Term = True
    if point:
        recorder = Recorder(point)
        for player, (strategy, hint) in enumerate(zip((first, second), hints, strict=True)):
            if not (
                confirms(game, player, strategy, value, hint, recorder)
                if strategy
                else approaches(game, player, hint, recorder)
            ):
                raise NotExactError("the formulas that were found do not hold there")
        where = recorder.region(checker_of(game).domain)
    piece = Piece(where, value, (first, second), hints=hints, point=point)
    for player in PLAYERS:
        if piece.strategies[player] is None and game.criterion == "total":
            with unless_undecided():
                piece = _with_family(game, piece, player)
    return piece


def _side(
    game: StochasticGame, player: int, plan: Plan, values: Terms, point: Point, exact: bool = True
) -> tuple[Stationary | None, Any]:
    """The player's strategy and its certificate; or else no strategy, and a `Limit`."""
    mixes = named(game, {k: mix for k, mix in plan.mixes.items() if len(mix) > 1})
    promises, mean = named(game, values), game.criterion == "average"
    if exact and not mean and not plan.is_limit:
        return Stationary(mixes, promises), Certificate(promises)
    field = field_at(list(game.terms()), point)
    terms = converted(arena_of(game, field), field.term)
    if (found := guarantee(terms, player, plan, mean, point)) is None:
        raise NotExactError("what a strategy secures was not settled")
    amounts = named(game, found.amounts)
    if not plan.is_limit:
        return Stationary(mixes, promises), Certificate(amounts, named(game, found.biases))
    # With t² for t, an error of the order of t² is below t.
    name = _fresh(game, "t")
    mixes, amounts = _with(name, symbol(name) ** 2, (mixes, amounts), SMALL)
    return None, Limit(name, mixes, amounts, promises, 2 * plan.rate or 1)


def _fresh(game: StochasticGame, name: str) -> str:
    names = chain([name], (f"{name}{k}" for k in count(1)))
    return next(each for each in names if each not in game.parameters | game.origin.settings.keys())


def _with(name: str, term: Term, data: T, old: str = "") -> T:
    found: T = map_leaves(lambda x: simplified(substitute(x, {old or name: term})), data)
    return found


def _with_family(game: StochasticGame, piece: Piece, player: int) -> Piece:
    """Turn "for all small t" into strategies that are within ε, for a range of ε that is stated."""
    hint: Limit = piece.hints[player]
    name, sign = _fresh(game, "epsilon"), 1 - 2 * player
    promises = {state: value - sign * symbol(name) for state, value in hint.limits.items()}
    sizes = [1 + make("+", *(symbol(x) ** 2 for x in sorted(free_names(*game.terms()))))]
    for scale, edge in ((1, 1), (4, 1), (16, 1), (256, 1), (2**16, 1), (2**32, 1)):
        for size in dict.fromkeys([1, *sizes]):
            root = make("sqrt", make("/", symbol(name), scale * size))
            mixes, amounts = _with(hint.name, root, (hint.mixes, hint.amounts))
            family = Family(Stationary(mixes, promises), name, edge)
            statement = Statement(game, Secures(player, family, piece.value), piece.where)
            with unless_undecided():
                check(statement, [certificate := Certificate(amounts)])
                strategies, hints = list(piece.strategies), list(piece.hints)
                strategies[player], hints[player] = family, certificate
                return replace(piece, strategies=tuple(strategies), hints=tuple(hints))
    return piece


def _bounded(game: StochasticGame, options: Options, reason: str) -> Iterator[Piece]:
    """For a claim, bounds that do not settle it are narrowed once more."""
    from exactgame.kinds.stochastic.search.arenas import surely_stops

    stops = surely_stops(arena_of(game, field_at(list(game.terms()), {})))
    tolerance = options.tolerance or min(
        TOLERANCE, Fraction(1, 10 ** ((options.decimals or 0) + 4))
    )
    for wanted in (tolerance, tolerance**8)[: 1 + options.for_claims]:
        narrowest = None
        for sides in bounds_of(game, wanted):
            gap = max(to_fraction(sides[1][1][k] - low) for k, low in sides[0][1].items())
            if narrowest is None or gap < narrowest:
                narrowest = gap
                strategies, hints = zip(
                    *(_side(game, p, *sides[p], {}, exact=stops) for p in PLAYERS), strict=True
                )
                bounds = sides[0][1][game.start], sides[1][1][game.start]
                yield Piece(True, None, strategies, bounds, hints=hints)
            if gap <= wanted:
                break
        else:
            raise UndecidedError(f"{reason}, and bounds did not narrow to the tolerance")
    raise UndecidedError(reason)
