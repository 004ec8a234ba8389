"""Values that are approached, where a tie or an open end keeps a strategy from being optimal.

The game is solved with each tie settled one way or the other. An atom that sits on a tie is then
moved off it, or spread over a short interval beside it, by an amount in proportion to ε.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import product

from exactgame.checking.pieces import Piece
from exactgame.checking.statements import Family, Secures, Statement
from exactgame.checking.theorems import check
from exactgame.exact.branches import is_leaf
from exactgame.exact.polynomials import Ring, simplified
from exactgame.exact.terms import COMPARISONS, Expr, Point, Term, make, substitute, subterms, symbol
from exactgame.games.base import PLAYERS
from exactgame.games.square import Atom, Density, Distribution, SquareGame
from exactgame.kinds.square.search.solved import Solved
from exactgame.running import unless_undecided

MAX_TIES = 3
SMALL = Fraction(1, 10**4)
RATES = (1, 2, 4, 20, 1000)
EDGES = (Fraction(1, 10), Fraction(1, 1000))


def _tie(term: Expr, variables: frozenset[str]) -> tuple[Term, int] | None:
    """For a comparison or a `sign` that a player's choice decides: ± the gap, and that sign."""
    if term.op not in (*COMPARISONS, "sign") or not term.names & variables:
        return None
    gap = term.args[0] if term.op == "sign" else term.args[0] - term.args[1]
    ring = Ring.of(gap)
    if not (top := ring.quotient(gap).numerator):
        return None
    lead = top.leading_coefficient()
    return ring.expanded(top / lead), 1 if lead > 0 else -1


def _settled(term: Term, ways: Mapping[Term, int], variables: frozenset[str]) -> Term:
    """The term with each tie treated as a gap of the given sign."""
    if not isinstance(term, Expr) or is_leaf(term):
        return term
    args = [_settled(arg, ways, variables) for arg in term.args]
    if (tie := _tie(term, variables)) is None:
        return make(term.op, *args)
    above, below = (">=", "<") if ways[tie[0]] == tie[1] else (">", "<=")
    if term.op == "sign":
        return make("if", make(above, args[0], 0), 1, -1)
    if term.op in ("==", "!="):
        return term.op == "!="
    return make(above if ">" in term.op else below, *args)


def variants(game: SquareGame) -> Iterator[SquareGame]:
    """The game with its constraints closed, and its ties settled in each possible way."""
    found = (_tie(part, game.variables) for part in subterms(game.payoff, closed=False))
    ties = list(dict.fromkeys(tie[0] for tie in found if tie))
    first, second = map(_closed, game.constraints)
    for ways in product((1, -1), repeat=len(ties)) if len(ties) <= MAX_TIES else ():
        payoff = _settled(game.payoff, dict(zip(ties, ways, strict=True)), game.variables)
        if (variant := replace(game, payoff=payoff, constraints=(first, second))) != game:
            yield variant


def _closed(condition: Term) -> Term:
    if not isinstance(condition, Expr):
        return condition
    if condition.op in ("and", "or"):
        return make(condition.op, *map(_closed, condition.args))
    closed = {"<": "<=", ">": ">="}.get(condition.op, condition.op)
    return condition.op == "!=" or Expr(closed, condition.args)


def _nudged(strategy: Distribution, step: Term) -> Iterator[Distribution]:
    """With one atom, or all, moved or spread to the right or to the left."""
    count = len(strategy.atoms)
    chosen = [*([k] for k in range(count)), *[list(range(count))] * (count > 1)]
    for spread, indices, way in product((False, True), chosen, (1, -1)):
        atoms, densities = [], list(strategy.densities)
        for k, atom in enumerate(strategy.atoms):
            side = {0: 1, 1: -1}.get(atom.at[0], way)  # type: ignore[arg-type]
            moved = atom.at[0] + side * step
            if k not in indices:
                atoms.append(atom)
            elif spread and len(atom.at) == 1:
                start, end = (atom.at[0], moved)[::side]
                densities.append(Density(start, end, simplified(make("/", atom.weight, step))))
            else:
                atoms.append(Atom((moved, *atom.at[1:]), atom.weight))
        yield Distribution(tuple(atoms), tuple(densities))


def _secures(game: SquareGame, player: int, strategy: Distribution | Family, amount: Term) -> bool:
    with unless_undecided():
        return not check(Statement(game, Secures(player, strategy, amount))).statement.denied
    return False


def _approach(
    game: SquareGame, player: int, solved: Solved, point: Point
) -> Distribution | Family | None:
    """The variant's strategy if it is optimal in the game too, and else a family near it."""
    strategy, value = solved.strategies[player], solved.value
    if _secures(game, player, strategy, value):
        return strategy
    name = "epsilon"
    while name in game.parameters | game.variables:
        name += "_"
    there = replace(game, where=True).substitute(point)
    assert isinstance(there, SquareGame)
    fixed, nearly = strategy.map_terms(partial(substitute, values=point)), substitute(value, point)
    nearly += SMALL * (2 * player - 1)
    tried = enumerate(_nudged(fixed, SMALL / RATES[-1]))
    size = 1 + make("+", *(symbol(each) ** 2 for each in point))
    ways = (k for k, each in tried if _secures(there, player, each, nearly))
    options = list(product(dict.fromkeys([1, size]), RATES, EDGES))
    for k, (scale, rate, edge) in ((k, option) for k in ways for option in options):
        members = list(_nudged(strategy, make("/", symbol(name), rate * scale)))[k]
        quick = members.map_terms(partial(substitute, values={**point, name: SMALL}))
        family = Family(members, name, edge)
        if _secures(there, player, quick, nearly) and _secures(game, player, family, value):
            return family
    return None


def approached(game: SquareGame, solutions: Iterable[Solved], point: Point) -> Piece | None:
    """A piece for the game's domain, which holds the point, from solutions of its variants."""
    found: dict[Term, dict[int, Distribution | Family]] = {}
    for solved in solutions:
        known = found.setdefault(solved.value, {})
        for player in (player for player in PLAYERS if player not in known):
            if (strategy := _approach(game, player, solved, point)) is not None:
                known[player] = strategy
        if len(known) == 2:
            return Piece(game.where, solved.value, (known[0], known[1]))
    return None
