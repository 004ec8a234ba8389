"""The pieces of a recurrence: formulas for all sizes, or else its small cases."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from exactgame.checking.cases.feasible import points_of, possible
from exactgame.checking.pieces import Piece
from exactgame.checking.registry import checker_of
from exactgame.checking.statements import Secures, Statement
from exactgame.checking.stochastic.induction import Induction, cases_of
from exactgame.checking.theorems import check
from exactgame.errors import UndecidedError
from exactgame.exact.points import complement
from exactgame.exact.terms import (
    Expr,
    Term,
    all_of,
    any_of,
    free_names,
    negation,
    parts_of,
    pinned,
    symbol,
)
from exactgame.games.base import PLAYERS
from exactgame.games.stochastic.game import Stationary, StochasticGame
from exactgame.games.stochastic.policies import Clause, Policy
from exactgame.games.stochastic.recurrence import Recurrence, state_of
from exactgame.kinds.recurrence.search.inductions import Search
from exactgame.kinds.recurrence.search.samples import points_in
from exactgame.kinds.stochastic.search.pieces import pieces_of
from exactgame.kinds.stochastic.search.regions import without_needless
from exactgame.running import tick
from exactgame.solvers.options import Options
from exactgame.solvers.whole_conditions import gaps, merged, tidy

MAX_SMALL_CASES = 24
_MOST_REGIONS = 6
_LONGEST_BITS = 2_000


def search_in(game: Recurrence, region: Term) -> Search:
    """The search stays with the game, as both players' proofs draw on it."""
    known: dict[Term, Search] = vars(game).setdefault("_searches", {})
    return known.get(region) or known.setdefault(region, Search(game, region))


def for_all_sizes(game: Recurrence, options: Options) -> Iterator[Piece]:
    domain, integers, covered = checker_of(game).domain, game.integers, list[Term]()
    reason = "no closed form was found that an induction proves"
    try:
        for region in _regions(game, domain, options):
            for part in merged(gaps(region, covered, integers), integers) if covered else [region]:
                for piece in _general(game, part):
                    covered.append(piece.where)
                    yield piece
            if covered and not gaps(domain, covered, integers):
                return
    except UndecidedError as error:
        tick()
        reason = str(error)
    if game.parameters == integers and not options.for_claims:
        left = any_of(*gaps(domain, covered, integers))
        for point in islice(points_of(left, sorted(integers), integers), MAX_SMALL_CASES):
            if not (piece := _small_case(game, point, options)):  # type: ignore[assignment]
                break
            yield piece
    raise UndecidedError(reason)


def _regions(game: Recurrence, domain: Term, options: Options) -> Iterator[Term]:
    """Where play goes on, with like base cases; the other base cases; and one size's regions."""
    final = [case for case, rule in cases_of(game, game.start) if game.is_final(rule)]
    going = all_of(domain, *map(complement, final))
    if going != domain and game.start.op in (search := search_in(game, going)).states:
        bounds = parts_of(search.sets[game.start.op], "and")
        own = all_of(*(each for each in bounds if not free_names(each) & game.parameters))
        alike = search.clause(game.start.op, own).at(game.start)[0]
        yield tidy(all_of(domain, alike), game.integers)
    for case in [going, *(all_of(domain, each) for each in final)]:
        if possible(case, game.integers):
            yield tidy(case, game.integers) if final else case
    sizes = [{x: point[x] for x in game.integers} for point in islice(points_in(game, domain), 4)]
    if game.parameters != game.integers and sizes:
        instance, found = game.substitute(sizes[-1]), list[Piece]()
        assert isinstance(instance, StochasticGame)
        with suppress(UndecidedError):
            found += islice(pieces_of(instance, options), 2 * _MOST_REGIONS)
        if 1 < len(found := without_needless(found)) <= _MOST_REGIONS:
            yield from (all_of(domain, piece.where) for piece in found)


def _general(game: Recurrence, region: Term) -> Iterator[Piece]:
    search = search_in(game, region)
    for proof in search.inductions():
        first, second = (search.policy(proof, player) for player in PLAYERS)
        if first and second:
            policies = spelt(game, first), spelt(game, second)
            proof = replace(
                proof, states={h: spelt_clause(game, c) for h, c in proof.states.items()}
            )
            for where, value in _branches(
                game, region, proof.states[game.start.op].at(game.start)[1]
            ):
                with suppress(UndecidedError):
                    facts = (Secures(player, policies[player], value) for player in PLAYERS)
                    theorems = tuple(check(Statement(game, fact, where), [proof]) for fact in facts)
                    yield Piece(where, value, policies, hints=(proof, proof), theorems=theorems)


def _branches(game: Recurrence, region: Term, value: Term) -> Iterator[tuple[Term, Term]]:
    """The value's cases, each as a piece of its own."""
    if isinstance(value, Expr) and value.op == "if":
        for side, branch in (
            (value.args[0], value.args[1]),
            (negation(value.args[0]), value.args[2]),
        ):
            for part in merged(gaps(all_of(region, side), [], game.integers), game.integers):
                yield from _branches(game, part, branch)
    else:
        names = sorted(game.integers)
        points = list(islice(points_of(region, names, game.integers), 2))
        yield (
            pinned(points[0])
            if len(points) == 1 and free_names(region) == game.integers
            else region,
            value,
        )


def spelt_clause(game: Recurrence, clause: Clause) -> Clause:
    """With the indices under the names that the game's own rules give them."""
    names = next(
        (r.indices for r in game.heads[clause.head] if not any("index_" in x for x in r.indices)),
        game.heads[clause.head][0].indices,
    )
    when, *terms = clause.at(Expr(clause.head, tuple(map(symbol, names))))
    return Clause(clause.head, names, when, tuple(terms))


def spelt(game: Recurrence, policy: Policy) -> Policy:
    return Policy(tuple(spelt_clause(game, clause) for clause in policy.clauses))


def _small_case(game: Recurrence, point: dict[str, Term], options: Options) -> Piece | None:
    instance = game.substitute(point)
    assert isinstance(instance, StochasticGame)
    piece = next(pieces_of(instance, options))
    if piece.value is None or not all(isinstance(each, Stationary) for each in piece.strategies):
        return None
    if not isinstance(piece.value, Expr) and piece.value.denominator.bit_length() > _LONGEST_BITS:
        return None

    def clause(name: str, mix: tuple[Term, ...]) -> Clause:
        state = state_of(name)
        indices = game.heads[state.op][-1].indices
        return Clause(state.op, indices, pinned(dict(zip(indices, state.args, strict=True))), mix)

    first, second = (Policy(tuple(clause(*x) for x in s.mixes.items())) for s in piece.strategies)
    return Piece(pinned(point), piece.value, (first, second), hints=piece.hints, point=point)


def hints_for_all(
    game: Recurrence, where: Term, player: int, amount: Term, policy: Policy | None
) -> Iterator[Induction]:
    """Inductions for a claimed amount; with a strategy, unless the claim has its own."""
    search = search_in(game, all_of(checker_of(game).domain, where))
    for proof in search.inductions(amount):
        if found := policy or search.policy(proof, player):
            states = {head: spelt_clause(game, clause) for head, clause in proof.states.items()}
            yield Induction(states, proof.reach, spelt(game, found))
