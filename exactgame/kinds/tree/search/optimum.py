"""One optimal strategy for each player of a numeric tree."""

from collections.abc import Mapping
from fractions import Fraction

from exactgame.exact.numbers import Mpq, to_fraction, to_mpq
from exactgame.exact.terms import Term
from exactgame.games.base import PLAYERS
from exactgame.games.tree import CHANCE, LEAF, Behaviour, Strategy, TreeGame
from exactgame.games.tree.parts import pure_row
from exactgame.kinds.tree.search.backward import step
from exactgame.kinds.tree.search.subgames import subgame, subgame_roots
from exactgame.running import progress, tick

GUESSING_SEQUENCES = 1_500
"""From this many sequences of the two players together, guessing the supports pays."""


def solve_tree(game: TreeGame, floats: bool) -> tuple[Fraction, tuple[Strategy, Strategy]]:
    """The value and optimal strategies: subgame-perfect with perfect recall, and else mixed."""
    if game.perfect_recall:
        return _by_subgames(game, floats)
    from exactgame.solvers.optimum import solve_matrix

    optimum = solve_matrix(game.reduced_form().matrix.numbers, floats=floats)
    x, y = optimum.vectors
    return optimum.value, (game.strategy_of(0, x), game.strategy_of(1, y))


def is_refined_whole(game: TreeGame) -> bool:
    """Whether one program solves the game, and a second then picks undominated strategies."""
    from exactgame.kinds.tree.search.program import REFINED_SEQUENCES

    sequences = sum(game.sequence_form().trees[player].size for player in PLAYERS)
    small = sequences < min(REFINED_SEQUENCES, GUESSING_SEQUENCES)
    return small and game.perfect_recall and len(subgame_roots(game)) == 1


def _by_subgames(game: TreeGame, floats: bool) -> tuple[Fraction, tuple[Behaviour, Behaviour]]:
    """Solve the innermost subgames first, and put their values in their place.

    Under perfect information this is backward induction.
    """
    values: dict[int, Mpq] = {}
    rows: dict[int, Mapping[str, Term]] = {}
    roots = subgame_roots(game)
    for done, root in enumerate(reversed(roots)):
        tick()
        if done % 1024 == 1023:
            progress(f"{done:,} of {len(roots):,} subgames solved")
        children = list(game.children(root))
        if all(child in values or game.nodes[child] == LEAF for child in children):
            infoset = game.infosets[game.nodes[root]]
            options = [values.pop(k) if k in values else to_mpq(game.payoffs[k]) for k in children]
            onward, pick = step(infoset, options)
            values[root] = onward + game.payoffs[root]
            if infoset.player != CHANCE:
                rows[game.nodes[root]] = pure_row(infoset, pick)
        elif len(roots) == 1:
            value, strategies = _solve_whole(game, floats)
            return to_fraction(value), strategies
        else:
            part, indices = subgame(game, root, values)
            values[root], strategies = _solve_whole(part, floats)
            for named, strategy in zip(part.named_infosets, strategies, strict=True):
                rows.update((indices[index], strategy[name]) for name, index in named.items())
    first, second = ({n: rows[k] for n, k in game.named_infosets[p].items()} for p in PLAYERS)
    return to_fraction(values[0] if roots else game.payoffs[0]), (first, second)


def _solve_whole(game: TreeGame, floats: bool) -> tuple[Mpq, tuple[Behaviour, Behaviour]]:
    form = game.sequence_form()
    if floats and form.trees[0].size + form.trees[1].size >= GUESSING_SEQUENCES:
        from exactgame.kinds.tree.search.supports import solve_by_supports

        return solve_by_supports(form)
    from exactgame.kinds.tree.search.program import solve_sequence_form

    return solve_sequence_form(form, floats)
