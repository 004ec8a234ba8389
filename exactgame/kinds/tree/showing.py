"""A tree as it was read, and Romanovskii's quasi-game that it reduces to."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from exactgame.exact.numbers import to_rational
from exactgame.exact.printing import term_text
from exactgame.exact.terms import Expr, Term
from exactgame.games.base import PLAYERS
from exactgame.games.tree import CHANCE, LEAF, TreeGame
from exactgame.games.tree.plans import count_plans, count_text
from exactgame.games.tree.sequences import InformationTree
from exactgame.report.document import (
    Block,
    Bullets,
    Document,
    Heading,
    Line,
    Paragraph,
    Table,
    Verbatim,
    counted,
)

MAX_DRAWN = 300
MAX_INDENT = 30
MAX_SEQUENCES = 5_000
MAX_COLUMNS = 12

Cells = Mapping[tuple[int, int], Term]


def describe_tree(game: TreeGame) -> Document:
    blocks: list[Block] = [Heading("The tree", 2), *drawing(game), Heading("Its size", 2)]
    blocks += [Paragraph(_character(game)), _sizes(game)]
    if game.perfect_recall:
        blocks += [Heading("The quasi-strategy constraints", 2), *_quasi_game(game)]
    return blocks


def drawing(game: TreeGame, remarks: Mapping[int, str] | None = None) -> Document:
    """The first nodes of the tree, a line for each, with any remark on a node after it."""
    lines: list[str] = []
    waiting = [(0, "")]
    for node in range(min(game.size, MAX_DRAWN)):
        depth, move = waiting.pop()
        indent = "  " * min(depth, MAX_INDENT) + f"(depth {depth}) " * (depth > MAX_INDENT)
        lines.append(f"{indent}{move}{_node_text(game, node)}{(remarks or {}).get(node, '')}")
        if game.nodes[node] != LEAF:
            infoset = game.infosets[game.nodes[node]]
            chances = [f" ({term_text(p)})" for p in infoset.probabilities]
            moves = zip(infoset.choices, chances or [""] * len(infoset.actions), strict=True)
            waiting += reversed([(depth + 1, f"{action}{chance}: ") for action, chance in moves])
    if game.size <= MAX_DRAWN:
        return [Verbatim(lines)]
    return [Verbatim(lines), Paragraph(f"These are the first {MAX_DRAWN} of {game.size:,} nodes.")]


def _node_text(game: TreeGame, node: int) -> str:
    index, pays = game.nodes[node], f"pays {term_text(game.payoffs[node])}"
    if index == LEAF:
        return pays
    player = game.infosets[index].player
    mover = (
        "chance" if player == CHANCE else f"player {player + 1} at [{game.infoset_names[index]}]"
    )
    return f"{pays}, then {mover}" if game.payoffs[node] else mover


def _character(game: TreeGame) -> str:
    plays = counted(game.nodes.count(LEAF), "play")
    if game.perfect_information:
        return f"The game has {plays}, and perfect information."
    return f"The game has {plays}, and {'perfect' if game.perfect_recall else 'imperfect'} recall."


def _sizes(game: TreeGame) -> Table:
    form = game.sequence_form()
    rows: list[Sequence[Line]] = [
        ("information sets", *(f"{len(named):,}" for named in game.named_infosets)),
        ("sequences", *(f"{form.trees[player].size:,}" for player in PLAYERS)),
    ]
    for label, reduced in (("pure strategies", False), ("reduced pure strategies", True)):
        counts = (count_plans(form, player, reduced) for player in PLAYERS)
        rows.append((label, *("too many" if n is None else count_text(n) for n in counts)))
    return Table(("", "player 1", "player 2"), rows)


def _quasi_game(game: TreeGame) -> Document:
    """The constraints and the matrix on the sequences with which a play can end."""
    form = game.sequence_form()
    if max(form.trees[player].size for player in PLAYERS) > MAX_SEQUENCES:
        return [Paragraph(f"They are shown for up to {MAX_SEQUENCES:,} sequences a player.")]
    cells = _play_payoffs(game)
    blocks: list[Block] = [
        Paragraph(
            "Player 1's p, and player 2's q, is the probability that the player makes the move "
            "named and all of their own moves before it. There is one for each move that can be "
            "their last in a play, and none is negative."
        )
    ]
    names = []
    for player, letter in zip(PLAYERS, "pq", strict=True):
        labels = form.labels(player)
        names.append(
            {k: f"{letter}({labels[k]})" for k in sorted({cell[player] for cell in cells})}
        )
        equations = list(_constraints(form.trees[player], names[player]))
        heading = f"Player {player + 1} has {counted(len(names[player]), 'variable')}:"
        blocks += [Paragraph(heading), Bullets(equations)]
    blocks.append(Heading("The payoffs of the quasi-game", 2))
    blocks.append(Paragraph("The expected payoff is the sum of p × q × their entry."))
    if len(names[1]) > MAX_COLUMNS:
        entries = [(names[0][i], names[1][j], a) for (i, j), a in sorted(cells.items()) if a]
        return [*blocks, Table(("player 1", "player 2", "entry"), entries)]
    rows = [(name, *(cells.get((i, j), 0) for j in names[1])) for i, name in names[0].items()]
    return [*blocks, Table(("", *names[1].values()), rows)]


def _play_payoffs(game: TreeGame) -> Cells:
    """For each pair of sequences that ends a play, those plays' payoffs times their chances."""
    form = game.sequence_form()
    spans = {index: span for player in PLAYERS for index, _, span in form.trees[player]}
    cells: dict[tuple[int, int], Term] = defaultdict(int)
    waiting: list[tuple[int, int, Term, Term]] = [(0, 0, 1, 0)]
    for index, payoff in zip(game.nodes, game.payoffs, strict=True):
        i, j, chance, paid = waiting.pop()
        paid += payoff
        if index == LEAF:
            cells[i, j] += chance * paid
        elif (infoset := game.infosets[index]).player == CHANCE:
            waiting += [(i, j, chance * p, paid) for p in reversed(infoset.probabilities)]
        else:
            pairs = ((i, k) if infoset.player else (k, j) for k in reversed(spans[index]))
            waiting += [(*pair, chance, paid) for pair in pairs]
    return {cell: a if isinstance(a, Expr) else to_rational(a) for cell, a in cells.items()}


def _constraints(tree: InformationTree, names: Mapping[int, str]) -> Iterator[str]:
    """Each decision's total weight is that of the sequence before it, and the first weight is 1.

    A sequence with no variable of its own stands for the total of the first decision after it.
    """
    sums = {sequence: name for sequence, name in names.items() if sequence}
    totals = []
    for _, parent, span in reversed(list(tree)):
        totals.append((parent, " + ".join(sums[sequence] for sequence in span)))
        if parent not in names:
            sums[parent] = totals[-1][1]
    sums[0] = "1"
    if 0 in names:
        yield f"{names[0]} = 1"
    for parent, total in reversed(totals):
        if total != sums[parent]:
            yield (
                f"{sums[parent]} = {total}"
                if parent and parent not in names
                else f"{total} = {sums[parent]}"
            )
