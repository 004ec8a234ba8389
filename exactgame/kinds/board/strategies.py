"""A mixture of paths for people: path by path, and move by move as Lee's figures give it."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence

from exactgame.exact.terms import Expr, Term, make
from exactgame.games.board.game import BoardGame, Mixture
from exactgame.games.board.paths import SHORTEST_PATTERN, Path, Steps, parse_path, shortened
from exactgame.report.document import Block, Document, Line, Math, Paragraph, Table, joined

MAX_SHOWN_PATHS = 32
"""A longer mixture is not told a second time, move by move."""
MAX_SHOWN_ROUNDS = 40


def shown(path: Path, moves: Steps) -> Math:
    """The path as mathematics, in which a step back is a minus sign and no hyphen."""
    return Math(path.text(moves), tight=True)


def describe_mixture(game: BoardGame, player: int, mixture: Mixture) -> Document:
    moves = game.moves[player]
    weights = [(parse_path(text), weight) for text, weight in mixture.items() if weight != 0]
    weights = [(path if path.tail else shortened(path.prefix), w) for path, w in weights]
    blocks: list[Block] = [
        Table(("path", "probability"), [(shown(p, moves), w) for p, w in weights])
    ]
    if 1 < len(weights) <= MAX_SHOWN_PATHS and not any(isinstance(w, Expr) for _, w in weights):
        blocks += _move_by_move(game, moves, weights)
    return blocks


def notation(game: BoardGame) -> Document:
    """How to read the paths."""
    text = "A path lists a player's own steps, and + is clockwise."
    if isinstance(game.rounds, Expr) or game.length > SHORTEST_PATTERN:
        text += " A bracket repeats for as long as needed, and any steps after it come last."
    return [Paragraph(text)]


def _move_by_move(game: BoardGame, moves: Steps, weights: Sequence[tuple[Path, Term]]) -> Document:
    paths = [path for path, _ in weights]
    if not isinstance(game.rounds, Expr) and game.length <= MAX_SHOWN_ROUNDS:
        rounds = game.length
    elif all(path.tail and not path.ending for path in paths):
        # Two patterns that agree this far agree for ever.
        rounds = max(len(p.prefix) for p in paths) + math.lcm(*(len(p.tail) for p in paths))
    else:
        return []
    if rounds > MAX_SHOWN_ROUNDS:
        return []
    rows = list(_choices(moves, [(path.steps(rounds), w) for path, w in weights], 0))
    return [
        Paragraph(
            "Move by move, it leaves these steps to chance, and otherwise keeps to its path:"
        ),
        Table(("move", "after", "step and its probability"), rows),
    ]


def _choices(
    moves: Steps, weights: Sequence[tuple[Steps, Term]], known: int
) -> Iterator[tuple[Line, ...]]:
    """A row for each history after which the paths part, from those that share `known` steps."""
    later = range(known, len(weights[0][0]))
    shared = next((k for k in later if len({steps[k] for steps, _ in weights}) > 1), None)
    if shared is None:
        return
    branches: dict[int, list[tuple[Steps, Term]]] = defaultdict(list)
    for steps, weight in weights:
        branches[steps[shared]].append((steps, weight))
    total = make("+", *(weight for _, weight in weights))
    chances = [
        (shown(Path((step,)), moves), " with ", make("/", make("+", *(w for _, w in part)), total))
        for step, part in branches.items()
    ]
    yield (
        shared + 1,
        shown(Path(weights[0][0][:shared]), moves) if shared else "the start",
        joined(chances),
    )
    for part in branches.values():
        yield from _choices(moves, part, shared + 1)
