"""From the solution at one value of the parameters to formulas in them."""

from exactgame.errors import UndecidedError
from exactgame.exact.terms import Point
from exactgame.games.square import Distribution, SquareGame
from exactgame.kinds.square.search.elimination import Elimination
from exactgame.kinds.square.search.equations import Sum, System
from exactgame.kinds.square.search.exact import TINY, Finisher, mixture_of
from exactgame.kinds.square.search.newton import independent, pinned
from exactgame.kinds.square.search.rounding import BITS
from exactgame.kinds.square.search.solved import Solved


def lifted(game: SquareGame, sample: Point, solved: Solved, finisher: Finisher) -> Solved:
    """Formulas that give this solution at the sample, and most likely a solution near it."""
    mixtures = list(map(mixture_of, solved.strategies))
    system = System(game, mixtures, TINY**2, sample, BITS + 64)
    if independent(system.equations, system.start, system.size)[1]:
        tied = finisher.with_ties(mixtures, TINY**2)
        system = System(game, tied, TINY**2, sample, BITS + 64)
    square = pinned(system, system.start, TINY**2, BITS)
    if square is None:
        raise UndecidedError("the equations for the atoms are singular")
    formulas = Elimination(system, *square)

    def strategy(unknown: Distribution) -> Distribution:
        used = Distribution(tuple(atom for atom in unknown.atoms if atom.weight != 0))
        return used.map_terms(lambda term: formulas.of(Sum((system.ring.quotient(term),))))

    first, second = map(strategy, system.strategies)
    return Solved(formulas.of(system.value), (first, second))
