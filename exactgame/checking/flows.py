"""Best replies in a game whose sets are not listed, as shortest routes.

A mixture's members are each traced through their player's network, which shows that they exist.
Against the mixture, a reply pays the sum of the prices of its features, which lie on the arcs of
its route. The replies are just the simple routes. If no arc can lower a distance, no route is
shorter than the distance, so the route along which the distance was found is a best reply.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from typing import Any

from exactgame.checking.base import Answered, BestReply, Checker, NotAStrategyError, Proof
from exactgame.checking.mixtures import Entries
from exactgame.checking.statements import as_good
from exactgame.errors import UndecidedError
from exactgame.exact.numbers import number_text, to_integers
from exactgame.exact.terms import Term
from exactgame.exact.values import outline
from exactgame.games.flows import FlowForm
from exactgame.games.formula import SetGame, member_label
from exactgame.games.networks import Arc, Label
from exactgame.running import tick


class FlowChecker(Checker[SetGame, Entries]):
    @cached_property
    def validity(self) -> Term:
        """The flow form holds every payoff, so each has a value."""
        self.game.form  # noqa: B018
        return True

    def secures(
        self, region: Term, player: int, strategy: Entries, amount: Term, hints: Iterable[Any]
    ) -> Answered:
        if any(outline(term) is None for label, weight in strategy for term in (*label, weight)):
            raise UndecidedError("in a set that is not listed, a strategy is given in rationals")
        try:
            best = best_reply(self.game.form, player, strategy)
        except NotAStrategyError as error:
            point = self.failure(region, False)
            return replace(point, flaw=str(error)) if point else Proof("real algebra")
        if point := self.failure(region, as_good(player, best.payoff, amount)):
            return replace(point, reply=best.reply, payoff=best.payoff)
        return Proof("best reply", best)


def best_reply(form: FlowForm, player: int, mixture: Sequence[tuple[Label, Any]]) -> BestReply:
    own, other = form.networks[player], form.networks[1 - player]
    weights, scale = to_integers([weight for _, weight in mixture])
    marginals: Counter[int] = Counter()
    totals: Counter[tuple[Arc, ...]] = Counter()
    for (label, _), weight in zip(mixture, weights, strict=True):
        if (route := own.route(label)) is None:
            shown = member_label(label)
            raise NotAStrategyError(f"it gives weight to {shown}, which is none of the choices")
        totals[tuple(route)] += weight
    for arcs, weight in totals.items():
        if weight < 0:
            shown = member_label(own.label(arcs))
            raise NotAStrategyError(f"it gives {shown} a negative probability")
        for arc in arcs:
            marginals.update(dict.fromkeys(arc.features, weight))
    if sum(weights) != scale:
        total = number_text(Fraction(sum(weights), scale))
        raise NotAStrategyError(f"its probabilities add up to {total}, not 1")
    distance, last = distances(other.arcs, losses(form, player, marginals))
    payoff = Fraction(-distance[1] if player else distance[1], scale * form.scale)
    reply = member_label(other.label(route_to(1, last)))
    return BestReply(payoff, f"{('column', 'row')[player]} {reply}")


def losses(form: FlowForm, player: int, marginals: Mapping[int, Any]) -> list[Any]:
    """What each of the opponent's features loses them, against these marginals of the player."""
    if player == 1:
        return [
            -sum(entry * marginals[g] for g, entry in row.items() if g in marginals)
            for row in form.payoffs
        ]
    prices = [0] * form.networks[1].width
    for f, weight in marginals.items():
        for g, entry in form.payoffs[f].items():
            prices[g] += weight * entry
    return prices


def distances(
    arcs: Sequence[Arc], prices: Sequence[Any], source: int = 0
) -> tuple[dict[int, Any], dict[int, Arc]]:
    """Each node's distance from the source, and the last arc of a shortest route (Bellman-Ford)."""
    lengths = [sum(map(prices.__getitem__, arc.features)) for arc in arcs]
    distance, last = {source: 0}, {}
    for _ in range(len(arcs) + 1):
        tick()
        is_settled = True
        for arc, length in zip(arcs, lengths, strict=True):
            if (start := distance.get(arc.tail)) is not None and (
                arc.head not in distance or start + length < distance[arc.head]
            ):
                distance[arc.head], last[arc.head], is_settled = start + length, arc, False
        if is_settled:
            return distance, last
    raise UndecidedError("a cycle gains, so a best simple path is not known")


def route_to(node: int, last: Mapping[int, Arc]) -> list[Arc]:
    route = []
    while node in last:
        route.append(last[node])
        node = last[node].tail
    return route[::-1]
