"""Strategies of a tree with hands, for people and for JSON."""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from graphlib import CycleError, TopologicalSorter
from itertools import count, pairwise

from exactgame.exact.leaves import leaves
from exactgame.exact.numbers import decimal_text
from exactgame.exact.printing import term_text
from exactgame.exact.terms import Expr, Term, all_of, free_names, make, subterms, symbol
from exactgame.games.hands import HandsGame, Row, Strategy, Stretch, formulas
from exactgame.report.decimals import about
from exactgame.report.document import Block, Bullets, Document, Line, Math, Paragraph, Table, joined

MAX_ROWS = 200
WIDEST = 24
"""A formula that is longer than this gets a name in a table, and is spelt out below it."""


def intervals(stretches: Sequence[Stretch]) -> Iterator[tuple[Term, Term, Row]]:
    """The ends and the play of each stretch of hands that comes to the information set."""
    starts = [0, *(each.end for each in stretches)]
    for start, (end, row) in zip(starts, stretches, strict=False):
        if row and start != end:
            yield start, end, row


def hands_between(start: Term, end: Term, hand: str) -> Term:
    """The condition on the hand, in which the ends of [0, 1] go without saying."""
    if (start, end) == (0, 1):
        return all_of(make("<=", 0, symbol(hand)), make("<=", symbol(hand), 1))
    if end == 1:
        return make(">", symbol(hand), start)
    return all_of(start == 0 or make("<", start, symbol(hand)), make("<=", symbol(hand), end))


def play_line(row: Row, shown: Callable[[Term], Line] = lambda term: term) -> Line:
    """A row such as `call`, or `bet with probability 1/3, check with 2/3`."""
    used = [(action, weight) for action, weight in row.items() if weight != 0]
    if len(used) == 1 and used[0][1] == 1:
        return used[0][0]
    return joined(
        (action, " with " + "probability " * (k == 0), shown(weight))
        for k, (action, weight) in enumerate(used)
    )


class _Legend:
    """Short names for long formulas, which no parameter has."""

    def __init__(self, taken: Collection[str]) -> None:
        self.taken = {name.replace("_", "") for name in taken}
        self.names: dict[Term, Expr] = {}

    def named(self, term: Term, letter: str) -> Term:
        if term not in self.names:
            used = self.taken | {each.name for each in self.names.values()}
            name = next(f"{letter}{k}" for k in count(1) if f"{letter}{k}" not in used)
            self.names[term] = symbol(name)
        return self.names[term]

    def lines(self) -> Iterator[Line]:
        for term, name in sorted(self.names.items(), key=lambda pair: pair[1].name[0] in "pq"):
            yield name, " = ", term, "" if free_names(term) else _about(term)


def _about(number: Term) -> str:
    return about(number) if isinstance(number, Expr) else f" (about {decimal_text(number, 6)})"


def _decimal(term: Term) -> str:
    """The exact decimal of a number that was rounded to many places; otherwise nothing."""
    if isinstance(term, Expr) or term.denominator < 10**4 or 10**10 % term.denominator:
        return ""
    return decimal_text(term, 10).rstrip("0")


def _is_long(term: Term) -> bool:
    return len(term_text(term)) > WIDEST or any(part.op == "root" for part in subterms(term))


def describe_strategy(game: HandsGame, player: int, strategy: Strategy) -> Document:
    """A row for each information set and interval of the hands that come there."""
    hand, terms = game.hands[player], leaves(strategy)
    legend = _Legend(game.parameters | game.variables | free_names(*terms))
    ends = {each.end for row in strategy.values() for each in row} - {1}
    is_wide = any(map(_is_long, ends))
    in_decimals = all(not isinstance(x, Expr) and 10**10 % x.denominator == 0 for x in terms)

    def threshold(end: Term) -> Term:
        return (
            legend.named(end, hand if hand.isalpha() else "x") if is_wide and end in ends else end
        )

    def probability(term: Term) -> Line:
        if in_decimals and _decimal(term):
            return Math(_decimal(term))
        return legend.named(term, "pq"[player]) if _is_long(term) else term

    def between(start: Term, end: Term) -> Line:
        if not (in_decimals and any(map(_decimal, ends))):
            return hands_between(threshold(start), threshold(end), hand)
        low, high = (Math(_decimal(x) or term_text(x)) for x in (start, end))
        return low, " to ", high

    order = TopologicalSorter[Term]()
    for before, after in (pair for row in strategy.values() for pair in pairwise(row)):
        order.add(after.end, before.end)
    with suppress(CycleError):  # Thresholds may coincide at a point of the parameters.
        for end in order.static_order():
            threshold(end)
    rows: list[Sequence[Line]] = []
    for name, stretches in strategy.items():
        lines = [(between(a, b), play_line(row, probability)) for a, b, row in intervals(stretches)]
        rows += [(name * (k == 0), *line) for k, line in enumerate(lines or [("none", "–")])]
    if not rows:
        return [Paragraph("The player has no move.")]
    blocks: list[Block] = [Table(("at", "hands", "play"), rows[:MAX_ROWS])]
    if len(rows) > MAX_ROWS:
        rest = f"These are the first {MAX_ROWS} of {len(rows):,} rows. JSON and CSV have them all."
        blocks.append(Paragraph(rest))
    return [*blocks, Bullets(list(legend.lines()))] if legend.names else blocks


def labelled_weights(game: HandsGame, player: int, strategy: Strategy) -> list[tuple[str, Line]]:
    return [
        (f"{name}: {action} if {hands_between(start, end, game.hands[player])}", weight)
        for name, stretches in strategy.items()
        for start, end, row in intervals(stretches)
        for action, weight in row.items()
        if weight != 0
    ]


def complete(game: HandsGame, player: int, strategy: Strategy) -> dict[str, dict[str, Term]]:
    """A formula for every action. A set to which no hand comes takes its first action."""
    table = {}
    for name, _, actions in game.decisions[player]:
        row = formulas(strategy.get(name, ()), game.hands[player]) or {next(iter(actions)): 1}
        table[name] = {action: row.get(action, 0) for action in actions}
    return table


def probability_text(term: Term) -> str:
    """A probability that is 1 or 0 is written as its condition."""
    is_pure = isinstance(term, Expr) and term.op == "if" and term.args[1:] == (1, 0)
    return term_text(term.args[0] if isinstance(term, Expr) and is_pure else term)
