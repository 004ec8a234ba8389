"""What a fading flow secures, for every number of rounds that it serves.

Every formula is linear in u and in w. So an equation or inequality between them holds throughout
a rectangle of (u, w) if it holds at the corners. One rectangle holds every (u, w) that a round of
the loop meets, in any lap of any game. Hence finitely many checks show that the chances are a
flow, and, by induction on t, that a reply that is at d after round t has cost at least
t·rise + potential[d]. For player 2, costs and potentials are negated.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from fractions import Fraction
from itertools import product
from typing import Any

from exactgame.exact.polynomials import Ring, is_rational_function
from exactgame.exact.terms import Expr, Term, evaluate, is_total, make, substitute
from exactgame.games.board.fading import FADES, FadingFlow
from exactgame.games.board.game import BoardGame
from exactgame.running import tick

_Point = dict[str, Term]


def flow_fault(game: BoardGame, player: int, flow: FadingFlow) -> str:
    """Why the chances are not shown to be a strategy; empty if they are."""
    if not (0 < flow.ratio < 1 and 0 <= flow.stem < flow.first <= flow.stem + flow.loop):
        return "its ratio or its first number of rounds is out of range"
    tables = [*flow.potentials, *(steps for layer in flow.chances for steps in layer.values())]
    if not all(_is_bilinear(term) for table in tables for term in table.values()):
        return "a formula is not linear in u and in w"
    for t, before, after in _corners(flow):
        leaving: dict[int, Any] = defaultdict(int)
        for d, steps in flow.chances[flow.layer(t)].items():
            for step, chance in steps.items():
                if step not in game.moves[player] or evaluate(chance, after) < 0:
                    return f"a step or a chance of round {t} is impossible"
                leaving[d] += evaluate(chance, after)
        arrived = _places(game, flow, t - 1, before)
        if any(leaving[d] != arrived[d] for d in {*leaving, *arrived}):
            return f"round {t} does not begin where the one before it ends"
    return ""


def potential_fault(game: BoardGame, player: int, flow: FadingFlow) -> str:
    """Why the potentials are not shown to bound the replies; empty if they are."""
    rewards: Any = game.rewards
    if any(isinstance(reward, Expr) for reward in rewards):
        return "the labels are not numbers"
    for t, before, after in _corners(flow):
        earlier, later = _places(game, flow, t - 1, before), _places(game, flow, t, after)
        known = flow.potentials[flow.layer(t - 1)] if t > 1 else {0: 0}
        for (d, potential), step in product(known.items(), game.moves[1 - player]):
            target = (d + step) % game.nodes
            landings = (
                ((later, d), (later, target))
                if player == 0
                else ((earlier, target), (later, target))
            )
            payoff = sum(
                chance * rewards[(a + b) % game.nodes]
                for places, b in landings
                for a, chance in places.items()
            )
            bound = flow.potentials[flow.layer(t)].get(target)
            if bound is None:
                return f"round {t} has no potential for the displacement {target}"
            slack = evaluate(potential, before) + payoff - flow.rise - evaluate(bound, after)
            if (-slack if player else slack) < 0:
                return f"a reply beats the potentials in round {t}"
    return ""


def secured(flow: FadingFlow, player: int, rounds: Term) -> Term:
    """The payoff that a flow without fault secures, as a formula in the number of rounds."""
    end = {"u": make("**", flow.ratio, rounds), "w": 1}
    last = dict.fromkeys(substitute(h, end) for h in flow.potentials[flow.first - 1].values())
    worst = next(iter(last)) if len(last) == 1 else make(("min", "max")[player], *last)
    return make("+", flow.rise * rounds, worst)


def _is_bilinear(term: Term) -> bool:
    if not isinstance(term, Expr):
        return True
    plain = term.names <= set(FADES) and is_rational_function(term) and is_total(term)
    return plain and max(Ring(FADES).polynomial(term).degrees()) <= 1


def _corners(flow: FadingFlow) -> Iterator[tuple[int, _Point, _Point]]:
    """Each round until the loop has closed, with the corners' u and w before it and after it."""
    ratio = Fraction(flow.ratio)
    for t in range(1, flow.stem + flow.loop + 2):
        tick()
        left = flow.first - t if t <= flow.stem else (flow.first - t) % flow.loop
        us = [ratio**t] if t <= flow.stem + 1 else [ratio**t, Fraction(0)]
        for u, w in product(us, (ratio**left, Fraction(0))):
            yield t, {"u": u / ratio, "w": w * ratio}, {"u": u, "w": w}


def _places(game: BoardGame, flow: FadingFlow, t: int, point: _Point) -> Mapping[int, Any]:
    """The chance of each of the player's displacements after round t."""
    places: dict[int, Any] = defaultdict(int, {0: int(t == 0)})
    for d, steps in flow.chances[flow.layer(t)].items() if t else ():
        for step, chance in steps.items():
            places[(d + step) % game.nodes] += evaluate(chance, point)
    return places
