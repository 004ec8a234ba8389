"""All of a player's optimal plans at a glance: the range of each choice, and how they are tied."""

from collections.abc import Sequence
from fractions import Fraction

from exactgame.exact.numbers import number_text
from exactgame.exact.printing import term_text
from exactgame.exact.terms import Term, make, symbol
from exactgame.formats.fields import Json
from exactgame.games.tree import Infoset, TreeGame
from exactgame.kinds.base import Details
from exactgame.kinds.tree.search.families import Vertices, family, probability_ranges
from exactgame.report.document import Block, Bullets, Line, Paragraph, Table

_LETTERS = ("αβγδεζ", "ξηθλμν")
"""The names of each player's parameters, while they last."""

Range = tuple[Fraction, Fraction]
Decision = tuple[str, Infoset, int, range]
"""An information set's name, the set, the sequence before it, and those that its actions make."""


def describe_family(game: TreeGame, player: int, vertices: Vertices) -> Details:
    """The ranges and the linear relations, from the complete list of extreme optimal plans."""
    form = game.sequence_form()
    tree = form.trees[player]
    placed = {index: (parent, span) for index, parent, span in tree}
    decisions = [(n, game.infosets[k], *placed[k]) for n, k in game.named_infosets[player].items()]
    ranges = probability_ranges(tree, vertices)
    hull = family(vertices, [k for *_, span in decisions for k in reversed(span)])
    letters = _LETTERS[player]
    few = len(hull.free) <= len(letters)
    free = [symbol(letters[k] if few else f"{letters[0]}{k + 1}") for k in range(len(hull.free))]
    weights = [_affine(coefficients, free) for coefficients in hull.forms]

    blocks: list[Block] = []
    if free:
        labels = form.labels(player)
        parameters: list[Line] = []
        for name, k in zip(free, hull.free, strict=True):
            span = min(plan[k] for plan in vertices), max(plan[k] for plan in vertices)
            parameters.append((name, f" is the weight of {labels[k]}, from ", _range_text(span)))
        blocks += [Paragraph(_introduction(len(free))), Bullets(parameters)]
    if decisions:
        blocks += _table(decisions, ranges, weights if free else None)
    return Details(blocks, {"ranges": _json(decisions, ranges, weights)})


def _affine(coefficients: Sequence[Fraction], free: Sequence[Term]) -> Term:
    constant, *slopes = coefficients
    parts = [slope * name for slope, name in zip(slopes, free, strict=True) if slope]
    constant_first = constant > 0 and next(filter(None, slopes), 0) < 0
    return make("+", constant, *parts) if constant_first else make("+", *parts, constant)


def _introduction(dimension: int) -> str:
    weight = (
        "An action's weight is its probability times those of the player's own earlier actions. "
    )
    if dimension == 1:
        return weight + "The optimal plans are a family in one parameter, free within its range:"
    return weight + (
        f"The optimal plans are a family in {dimension} parameters, which take together the values "
        "that they have in mixtures of the extreme plans:"
    )


def _range_text(span: Range | None) -> Line:
    if span is None:
        return "unreached"
    return span[0] if span[0] == span[1] else (span[0], " to ", span[1])


def _table(
    decisions: Sequence[Decision], ranges: dict[int, Range], weights: Sequence[Term] | None
) -> list[Block]:
    rows: list[tuple[Line, ...]] = [
        ("" if k > span.start else name, action, _range_text(ranges.get(k)))
        + (() if weights is None else (weights[k],))
        for name, infoset, _, span in decisions
        for action, k in zip(infoset.choices, span, strict=True)
    ]
    header = ("information set", "action", "probability", "weight")[: len(rows[0])]
    lead = "The probability of each action, over the optimal plans whose own moves reach it:"
    return [Paragraph(lead), Table(header, rows)]


def _json(decisions: Sequence[Decision], ranges: dict[int, Range], weights: Sequence[Term]) -> Json:
    return [
        {
            "infoset": infoset.number,
            "label": infoset.label,
            "actions": list(infoset.actions),
            "ranges": [
                list(map(number_text, ranges[k])) if k in ranges else "unreached" for k in span
            ],
            "weights": [term_text(weights[k]) for k in span],
        }
        for _, infoset, _, span in sorted(decisions, key=lambda decision: decision[1].number)
    ]
