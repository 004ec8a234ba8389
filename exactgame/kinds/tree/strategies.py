"""A tree's strategies as claims and answers spell them, and as people read them."""

from collections.abc import Mapping

from exactgame.exact.printing import term_text
from exactgame.exact.terms import Term
from exactgame.formats.fields import Json
from exactgame.games.tree import Behaviour, Strategy, TreeGame
from exactgame.games.tree.parts import ONE, ZERO, Plan
from exactgame.report.document import Document, Line, Paragraph, Table, counted

MAX_LISTED = 200
"""With more information sets than this, text leaves out those that are never reached."""


def write_strategy(game: TreeGame, player: int, strategy: Strategy) -> Json:
    if not isinstance(strategy, Mapping):
        return [{"weight": term_text(weight), "plan": dict(plan)} for weight, plan in strategy]
    named = game.named_infosets[player]
    sets = sorted((game.infosets[named[name]], row) for name, row in strategy.items())
    return [
        {
            "infoset": infoset.number,
            "label": infoset.label,
            "actions": list(infoset.actions),
            "probabilities": [_text(row.get(action, ZERO)) for action in infoset.choices],
        }
        for infoset, row in sets
    ]


def _text(term: Term) -> str:
    """Like `term_text`, but quick on the two numbers that fill most of a large strategy."""
    return "0" if term is ZERO else "1" if term is ONE else term_text(term)


def reached_sets(game: TreeGame, player: int, behaviour: Behaviour) -> set[str]:
    """The information sets that the strategy's own moves do not rule out."""
    played, reached = {0}, set()
    for index, parent, span in game.sequence_form().trees[player]:
        if parent in played:
            reached.add(name := game.infoset_names[index])
            row, choices = behaviour.get(name, {}), game.infosets[index].choices
            played.update(k for k, action in zip(span, choices, strict=True) if row.get(action))
    return reached


def describe_strategy(game: TreeGame, player: int, strategy: Strategy) -> Document:
    if not game.named_infosets[player]:
        return [Paragraph(f"Player {player + 1} never moves.")]
    if not isinstance(strategy, Mapping):
        return [Table(("plan", "weight"), [(_plan_text(plan), w) for w, plan in strategy])]
    reached = reached_sets(game, player, strategy)
    unreached = len(strategy) - len(reached)
    listed = len(strategy) <= MAX_LISTED
    rows: list[tuple[Line, ...]] = []
    for name, row in strategy.items():
        if name in reached or listed:
            heading = name if name in reached else f"{name} (unreached)"
            used = [(action, probability) for action, probability in row.items() if probability]
            rows += [("" if k else heading, *pair) for k, pair in enumerate(used)]
    table = Table(("information set", "action", "probability"), rows)
    if listed or not unreached:
        return [table]
    left_out = counted(unreached, "more information set")
    return [table, Paragraph(f"Its own moves rule out {left_out}; the JSON answer has them all.")]


def labelled_weights(strategy: Strategy) -> list[tuple[str, Line]]:
    if not isinstance(strategy, Mapping):
        return [(_plan_text(plan), weight) for weight, plan in strategy if weight]
    return [(f"{name}: {a}", p) for name, row in strategy.items() for a, p in row.items() if p]


def _plan_text(plan: Plan) -> str:
    return ", ".join(f"{name}: {action}" for name, action in plan.items()) or "no choice"
