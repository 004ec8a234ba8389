"""The best reply to a strategy, hand by hand.

Fix one player's strategy. For each hand of the opponent, the expected payoff is linear in the
weights of the opponent's sequences, and the coefficients are integrals over the first player's
hand. With perfect recall, working backward through the opponent's information sets gives the best
that any play can do with that hand. No measurable strategy does better than the integral of this,
and the reply that is found attains it.
"""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Mapping, Sequence
from operator import mul
from typing import NamedTuple, TypeAlias

from exactgame.checking.counterexamples import Words
from exactgame.checking.hands.amounts import Amount, at, primitive
from exactgame.checking.hands.cells import Cell, Span, spans
from exactgame.checking.hands.signs import Case, at_sample
from exactgame.errors import UndecidedError, UndefinedError, excerpt
from exactgame.exact.leaves import leaves
from exactgame.exact.points import value_at
from exactgame.exact.polynomials import atoms_of
from exactgame.exact.terms import Point, Term, free_names, substitute, symbol
from exactgame.games.hands import HandsGame, Row, Strategy, formulas
from exactgame.running import tick

Plan: TypeAlias = Mapping[str, str]
"""The action at each information set that the player's own actions do not rule out."""
Amounts: TypeAlias = tuple[Amount, ...]


class FlawError(Exception):
    """At the sample, what was offered is no strategy. The argument says why, as `Words`."""


class Best(NamedTuple):
    worth: Amount
    """The first player's expected payoff, given the hand of the one who replies."""
    plan: Plan


def weights(game: HandsGame, player: int, strategy: Strategy) -> Callable[[Cell], Amounts]:
    """For the hands of a cell, the probability of making all the moves of each sequence."""
    hand, decisions = game.hands[player], game.decisions[player]
    rows = {name: formulas(stretches, hand) for name, stretches in strategy.items()}
    choices = {each.name: each.actions.keys() for each in decisions}
    if not all(name in choices and row.keys() <= choices[name] for name, row in rows.items()):
        raise FlawError("it names an information set or an action that the player does not have")
    if game.hands[1 - player] in free_names(*leaves(rows)):
        raise UndecidedError("a strategy cannot depend on the opponent's hand")

    def on(cell: Cell) -> Amounts:
        case = cell.case
        reach = [case.one] * game.sequences(player)
        for name, parent, actions in decisions:
            row = _distribution(cell, name, rows.get(name, {}), reach[parent])
            for action, sequence in actions.items():
                reach[sequence] = reach[parent] * row.get(action, case.zero)
        return tuple(reach)

    return on


def _distribution(cell: Cell, name: str, row: Row, reach: Amount) -> dict[str, Amount]:
    """The row on the cell. It may be all zeros for hands that never come to its set."""
    case = cell.case

    def flaw(*cause: Words) -> FlawError:
        start = substitute(case.term(cell.start), case.sample)
        hands = "for ", symbol(case.hands[cell.hand]), " just above ", start
        return FlawError((f"at {excerpt(name)}, ", hands, ", ", cause))

    try:
        found = {action: cell.value(term) for action, term in row.items()}
    except UndefinedError:
        raise flaw("a probability has no value") from None
    for action, probability in found.items():
        if not cell.at_least(probability, case.zero):
            raise flaw(f"the probability of {excerpt(action)} is negative")
    total = sum(found.values(), case.zero)
    if not (cell.compare("==", total, case.one) or cell.compare("==", total + reach, case.zero)):
        shown = substitute(case.term(total), case.sample)
        raise flaw("the probabilities add up to ", shown) if row else flaw("no play is given")
    return found


class Reply:
    """What the opponent's sequences earn against one player's strategy."""

    def __init__(self, case: Case, game: HandsGame, player: int, strategy: Strategy) -> None:
        self.case, self.game, self.player = case, game, player
        self.own = spans(case, player, weights(game, player, strategy))
        self._terms = list(dict.fromkeys(game.payoffs.values()))
        self._primitives: dict[Amounts, list[Amounts]] = {}

    def best(self) -> list[Span[Best]]:
        return spans(self.case, 1 - self.player, self.best_on)

    def best_on(self, cell: Cell) -> Best:
        totals, decisions = self.gains(cell), self.game.decisions[1 - self.player]
        side = self.case.one if self.player else -self.case.one
        chosen = {}
        for name, parent, actions in reversed(decisions):
            worths = {action: side * totals[sequence] for action, sequence in actions.items()}
            best = next(iter(actions))
            for action, worth in worths.items():
                best = action if cell.sign(worth - worths[best]) > 0 else best
            for worth in worths.values():
                cell.hold(worths[best] - worth)
            chosen[name] = best
            totals[parent] += totals[actions[best]]
        plan, reached = {}, {0}
        for name, parent, actions in decisions:
            if parent in reached:
                plan[name] = chosen[name]
                reached.add(actions[chosen[name]])
        return Best(totals[0], plan)

    def gains(self, cell: Cell) -> list[Amount]:
        """For each sequence of the opponent, whose hand is in the cell, the payoff that it ends."""
        totals = [self.case.zero] * self.game.sequences(1 - self.player)
        for start, end, payoffs in spans(cell, self.player, self._payoffs):
            if payoffs not in self._primitives:
                self._primitives[payoffs] = list(self._integrated(payoffs))
            low, high = (self._up_to(cell, self._primitives[payoffs], x) for x in (start, end))
            totals = [total + b - a for total, a, b in zip(totals, low, high, strict=True)]
        return totals

    def _payoffs(self, cell: Cell) -> Amounts:
        try:
            return tuple(map(cell.value, self._terms))
        except UndefinedError as error:
            raise UndecidedError(f"a payoff has no value for some hands: {error}") from None

    def _integrated(self, payoffs: Amounts) -> Iterator[Amounts]:
        """On each span of the weights, the integrals from 0 of these polynomials times them."""
        known, hand = dict(zip(self._terms, payoffs, strict=True)), self.player
        entries = [
            (pair[hand], pair[1 - hand], known[term]) for pair, term in self.game.payoffs.items()
        ]
        zeros = so_far = [self.case.zero] * self.game.sequences(1 - hand)
        for start, end, reach in self.own:
            tick()
            rates = list(zeros)
            for i, j, payoff in entries:
                if reach[i]:
                    rates[j] += reach[i] * payoff
            rising = zip((primitive(rate, hand) for rate in rates), so_far, strict=True)
            integrals = tuple(each - at(each, hand, start) + before for each, before in rising)
            so_far = [at(each, hand, end) for each in integrals]
            yield integrals

    def _up_to(self, cell: Cell, integrals: Sequence[Amounts], place: Amount) -> list[Amount]:
        k = bisect_left(self.own, 0, key=lambda span: cell.sign(span.end - place))
        cell.hold(place - self.own[k].start)
        cell.hold(self.own[k].end - place)
        return [at(each, self.player, place) for each in integrals[k]]


def integral(worth: Amount, hand: int, start: Amount, end: Amount) -> Amount:
    whole = primitive(worth, hand)
    return at(whole, hand, end) - at(whole, hand, start)


class Play(NamedTuple):
    """What the opponent does with an interval of hands, and what each of them is then worth."""

    start: Term
    end: Term
    worth: Term
    plan: Plan


class Outcome(NamedTuple):
    """Wherever the conditions hold, it is a strategy, and this is a best reply, with its payoff."""

    conditions: tuple[Term, ...]
    payoff: Term
    reply: tuple[Play, ...]


def best_reply(game: HandsGame, player: int, strategy: Strategy, sample: Point) -> Outcome:
    """The outcome round a point that fixes every parameter. Raises `FlawError`."""

    def work(case: Case) -> Outcome:
        found = Reply(case, game, player, strategy).best()
        parts = (integral(best.worth, 1 - player, start, end) for start, end, best in found)
        payoff = case.term(sum(parts, case.zero))
        if not free_names(payoff) and len(set(atoms_of(payoff))) == 1:
            payoff = value_at(payoff)
        reply = (
            Play(case.term(a), case.term(b), case.term(best.worth), best.plan)
            for a, b, best in found
        )
        return Outcome(tuple(case.conditions), payoff, tuple(reply))

    return at_sample(game.hands, sample, work)


def meeting(
    case: Case, game: HandsGame, player: int, own: Strategy, other: Strategy
) -> list[Span[Amount]]:
    """The expected payoff when two strategies meet, for each hand of the player's opponent."""
    reply, reach = Reply(case, game, player, own), weights(game, 1 - player, other)
    return spans(
        case, 1 - player, lambda cell: sum(map(mul, reach(cell), reply.gains(cell)), case.zero)
    )
