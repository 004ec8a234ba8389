"""Cover a domain by cells, in each of which one basis is optimal."""

from collections.abc import Iterable, Iterator, Sequence, Set
from functools import cache, partial
from typing import Any, NamedTuple

from exactgame.checking.pieces import Piece
from exactgame.checking.regions import Inequality
from exactgame.checking.registry import finite_checker
from exactgame.errors import InputError, UndecidedError, UndefinedError
from exactgame.exact.algebraic import Real, quotient_at, real_term
from exactgame.exact.intervals import Interval, difference, is_univariate, member, solution_set
from exactgame.exact.leaves import leaves, map_leaves
from exactgame.exact.points import Branches, has_branches, real_at
from exactgame.exact.polynomials import (
    RationalFunction,
    Ring,
    dot,
    is_rational_function,
    simplified,
)
from exactgame.exact.terms import Expr, Point, Term, free_names, parts_of, substitute
from exactgame.games.base import PLAYERS, FiniteGame, point_text
from exactgame.games.constrained import Vector
from exactgame.polyhedra.program import Basis
from exactgame.solvers.parametric.bases import SymbolicProgram, sign_of
from exactgame.solvers.parametric.critical import region_at
from exactgame.solvers.parametric.remainder import Remainder

MAX_CELLS = 2_000


class NoOptimumError(InputError):
    """At this point a player has no strategy, or the game is unbounded."""


class Gap(NamedTuple):
    """An interval that is still to be covered, and the basis of the cell that left it."""

    interval: Interval
    start: Basis | None


def limited(cells: Iterable[Piece]) -> Iterator[Piece]:
    for count, cell in enumerate(cells):
        if count == MAX_CELLS:
            raise UndecidedError(f"there are more than {MAX_CELLS:,} regions, which is the limit")
        yield cell


class Cover:
    """Yields cells until none of the domain is left. The game must be valid throughout it."""

    def __init__(self, game: FiniteGame[Any], domain: Term, floats: bool = True) -> None:
        self._game, self._domain, self._floats = game, domain, floats
        self._constrained = finite_checker(game).constrained
        self._names = game.parameters | free_names(domain)
        self._branching = any(list(map(has_branches, self._constrained.terms())))
        self._is_rational = is_rational_function(*self._constrained.terms())
        self._plain: SymbolicProgram | None = None

    def __iter__(self) -> Iterator[Piece]:
        return limited(self._in_space() if (gaps := self.gaps()) is None else self.on_line(gaps))

    def gaps(self) -> list[Gap] | None:
        """The domain as intervals, if there is one parameter and every cell will be such a set."""
        plain = self._domain is True or is_univariate(self._domain)
        if len(self._names) != 1 or not plain or not self._is_rational:
            return None
        return [Gap(each, None) for each in reversed(solution_set(self._domain))]

    def on_line(self, gaps: list[Gap]) -> Iterator[Piece]:
        """Cover the last gap of the list again and again, and put in its place what is left of it.

        A cell depends on its gap alone, so the gaps may be covered in any order, and anywhere.
        """
        while gaps:
            interval, start = gaps.pop()
            cell, basis = self.cell_at({min(self._names): real_term(member((interval,)))}, start)
            left = difference((interval,), solution_set(cell.where))
            gaps += [Gap(each, basis) for each in reversed(left)]
            yield cell

    def _in_space(self) -> Iterator[Piece]:
        remainder, basis = Remainder(self._domain, self._names), None
        while (point := remainder.point()) is not None:
            cell, basis = self.cell_at(point, basis)
            yield cell
            remainder.remove(cell.where)

    def cell_at(self, point: Point, start: Basis | None) -> tuple[Piece, Basis]:
        """The formulas of a basis that is optimal at the point, and where they hold; and the basis."""
        branches = Branches(point)
        branches.require(self._domain)
        program = self._program(branches)
        ring = program.ring
        values = [real_at(atom, point) for atom in ring.atoms]
        if (
            basis := program.optimal_basis(
                values, start if not self._branching else None, self._floats
            )
        ) is None:
            place = f"at {point_text(point)}, " if point else ""
            raise NoOptimumError(
                f"{place}a player has no strategy or the game is unbounded"
                + "; leave such points out with a condition" * bool(point)
            )
        levels, prices = program.solved(basis, program.bounds, program.costs)
        bounds = [
            *_bounds(levels, program.free, program.fixed),
            *_bounds(prices, program.fixed, program.free),
        ]
        height, width = (polytope.size for polytope in self._constrained.polytopes)
        primal = [levels.get(k, program.zero) for k in range(program.size)]
        rows = width + len(self._constrained.polytopes[0].equations)
        dual = [prices.get(program.size + i, program.zero) for i in range(rows)]
        value = dot(((cost, primal[j]) for j, cost in program.costs.items()), program.zero)

        spell = cache(lambda function: formula(function, ring, values))
        strategies = []
        for player, vector in zip(PLAYERS, (primal[:height], dual[:width]), strict=True):
            strategy, more = strategy_at(self._game, player, vector, ring, values)
            strategies.append(strategy)
            bounds += more
        where = region_at(branches.condition, ring, bounds, values)
        duals = [tuple(map(spell, primal[height:]))], [tuple(map(spell, dual[width:]))]
        value_term, (first, second), (q, p) = on_equations(where, (spell(value), strategies, duals))
        return Piece(
            where, value_term, (first, second), hints=(list(q), list(p)), point=point
        ), basis

    def _program(self, branches: Branches) -> SymbolicProgram:
        if self._branching:
            return SymbolicProgram(self._constrained.map_terms(branches.value), self._names)
        self._plain = self._plain or SymbolicProgram(self._constrained, self._names)
        return self._plain


def _bounds(
    functions: dict[int, RationalFunction], unlimited: Set[int], pinned: Set[int]
) -> Iterator[Inequality]:
    for k, function in functions.items():
        if k in unlimited:  # It need only have a value.
            yield RationalFunction(function.denominator, function.denominator**0), "!="
        else:
            yield function, "==" if k in pinned else ">="


def formula(function: RationalFunction, ring: Ring, point: Sequence[Real]) -> Term:
    """The function as a term, in its simplest form if it is an irrational constant."""
    term = ring.term(function)
    if not isinstance(term, Expr) or all(atom.op == "name" for atom in ring.atoms):
        return term
    if not term.names and len(ring.atoms) == 1 and ring.atoms[0].op == "sqrt":
        return real_term(quotient_at(function.numerator, function.denominator, point))
    return 0 if not term.names and sign_of(function, point) == 0 else simplified(term)


def strategy_at(
    game: FiniteGame[Any],
    player: int,
    vector: Sequence[RationalFunction],
    ring: Ring,
    point: Sequence[Real],
) -> tuple[Any, list[Inequality]]:
    """A vector as a strategy in the game's own terms, and the bounds that this form adds.

    Behaviour divides by weights. If that fails at the point, the weights that vanish there are
    taken as zero, and the region is kept to where they are.
    """
    terms: Vector = tuple(formula(function, ring, point) for function in vector)
    strategy = game.strategy_of(player, terms)
    given = set(map(id, terms))
    if not (derived := {term for term in leaves(strategy) if id(term) not in given} - {0, 1}):
        return strategy, []
    shares = {term: ring.quotient(term) for term in derived}
    vanishing = [function for function in vector if function and sign_of(function, point) == 0]
    if vanishing and not all(_is_weight(share, point) for share in shares.values()):
        kept = [ring.quotient(0) if function in vanishing else function for function in vector]
        strategy, bounds = strategy_at(game, player, kept, ring, point)
        return strategy, bounds + [(function, "==") for function in vanishing]
    spelt = {term: formula(share, ring, point) for term, share in shares.items()}
    strategy = map_leaves(lambda term: spelt.get(term, term), strategy)
    return strategy, [(share, ">=") for share in shares.values()]


def _is_weight(function: RationalFunction, point: Sequence[Real]) -> bool:
    bottom = RationalFunction(function.denominator, function.denominator**0)
    return sign_of(bottom, point) != 0 and sign_of(function, point) >= 0


def on_equations(region: Term, formulas: Any) -> Any:
    """The formulas, without the names that the region's equations fix."""
    for part in parts_of(region, "and"):
        if isinstance(part, Expr) and part.op == "==":
            name, value = part.args
            if isinstance(name, Expr) and name.op == "name" and name.name not in free_names(value):
                formulas = map_leaves(partial(_put, name=name.name, value=value), formulas)
    return formulas


def _put(term: Term, name: str, value: Term) -> Term:
    try:
        return simplified(substitute(term, {name: value})) if name in free_names(term) else term
    except UndefinedError:
        return term
