"""The claim that one game's payoffs are a multiple of another's, for all parameters."""

from typing import Any

from exactgame.checking.reals import counterexample
from exactgame.checking.regions import validity
from exactgame.claims.model import Claim, Finding, proved, refuted, undecided
from exactgame.claims.parametric.faults import Fault, filled
from exactgame.errors import UndecidedError
from exactgame.exact.points import Point, defined, value_at
from exactgame.exact.polynomials import simplified
from exactgame.exact.terms import Term, all_of, make
from exactgame.games.base import FiniteGame
from exactgame.games.constrained import ConstrainedGame
from exactgame.loading.saving import as_matrix
from exactgame.running import tick


def judge_multiple(claim: Claim, game: FiniteGame[Any], domain: Term) -> Finding:
    """Compare the games entry by entry, in their constrained forms or else their normal forms."""
    factor, other = claim.stated.get("factor", 1).term(), claim.load(claim.stated)
    if not isinstance(other, FiniteGame) or other.integers:
        raise UndecidedError("the other game is not a finite game of a fixed size")
    if (point := counterexample(domain, all_of(defined(factor), validity(other)))) is not None:
        return Fault(point, "the factor or the other game is not defined").finding()
    own, theirs = game.constrained(), other.constrained()
    same_sets = all(
        (a.size, a.equations, a.totals) == (b.size, b.equations, b.totals)
        for a, b in zip(own.polytopes, theirs.polytopes, strict=True)
    )
    if not same_sets or _difference(own, theirs, factor, domain):
        if "constrained" in (game.kind, other.kind):
            return undecided("The constraints or the payoffs differ, which may not matter in play.")
        first, second = as_matrix(game), as_matrix(other)
        if first.shape != second.shape:
            return refuted(
                "The matrix is {}×{}, and the other {}×{}.".format(*first.shape, *second.shape)
            )
        if found := _difference(first.constrained(), second.constrained(), factor, domain):
            i, j, witness = found
            payoffs = first.payoffs[i][j], factor * second.payoffs[i][j]
            there = filled(witness, *payoffs)
            true, stated = (value_at(payoff, there) for payoff in payoffs)
            place = f"the payoff for {first.choice_name(0, i)} and {first.choice_name(1, j)} is "
            return Fault(there, (place, true, ", and not ", stated)).finding()
    scope = () if domain is True else (", wherever ", domain)
    return proved("Every payoff is ", factor, " times the other game's", scope, ".")


def _difference(
    game: ConstrainedGame, other: ConstrainedGame, factor: Term, domain: Term
) -> tuple[int, int, Point] | None:
    for i, (row, other_row) in enumerate(zip(game.payoffs, other.payoffs, strict=True)):
        tick()
        for j in sorted(row.keys() | other_row.keys()):
            excess = simplified(row.get(j, 0) - factor * other_row.get(j, 0))
            if (point := counterexample(domain, make("==", excess, 0))) is not None:
                return i, j, point
    return None
