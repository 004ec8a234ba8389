"""Seeded boards and strategies, and an oracle that moves the chip itself."""

import re
from fractions import Fraction
from itertools import product

from exactgame.exact.terms import symbol
from exactgame.games.board.game import BoardGame

N = symbol("n")
LEE = BoardGame((1, 2, -3), (1, 0, 0), N)


def lee_strategy(*terms):
    """Lee's notation: a weight in ninths, three moves, and the sign of each even move after."""
    tails = {"+": "(+-)", "-": "(-+)"}
    return {moves + tails[sign]: Fraction(ninths, 9) for ninths, moves, sign in terms}


def _printed(ninths, moves, signs):
    return lee_strategy(*zip(ninths, moves.split(), signs, strict=True))


PROPOSITIONS = {
    1: (
        _printed((3, 1, 2, 3), "+++ ++- +-+ +--", "++++"),
        _printed((2, 3, 3, 1), "+++ ++- +-+ +--", "-+-+"),
    ),
    2: (
        _printed((3, 1, 2, 3), "+-+ +-- --+ ---", "++++"),
        _printed((1, 3, 3, 2), "-++ -+- --+ ---", "--++"),
    ),
    3: (
        _printed((3, 1, 2, 3), "+++ +-+ -++ --+", "----"),
        _printed((2, 3, 3, 1), "++- +-+ -+- --+", "+-+-"),
    ),
}
SECOND_SOLUTION = _printed((2, 3, 3, 1), "+++ ++- +-+ +--", "--++")


def random_board(rng, rounds=N):
    nodes = rng.randint(1, 5)
    chances = shares(rng, nodes) if rng.random() < 0.3 else [1] + [0] * (nodes - 1)
    rng.shuffle(chances)
    moves = tuple(tuple(rng.sample([1, -1, 0, 2], rng.choice([1, 2, 2, 2]))) for _ in range(2))
    labels = tuple(rng.randint(-5, 5) for _ in range(nodes))
    return BoardGame(labels, tuple(chances), rounds, moves)


def shares(rng, count):
    parts = [rng.randint(1, 6) for _ in range(count)]
    return [Fraction(part, sum(parts)) for part in parts]


def random_mixture(rng, moves, endings=False):
    def steps(least, most):
        return ",".join(str(rng.choice(moves)) for _ in range(rng.randint(least, most)))

    paths = {f"{steps(0, 3)} ({steps(1, 3)}) {steps(0, 2 * endings)}" for _ in range(3)}
    return dict(zip(sorted(paths), shares(rng, len(paths)), strict=True))


def written_out(text, rounds):
    signs = not re.search("[1-9]", text)
    prefix, tail, ending = (
        [
            int(word + "1" * (word in "+-"))
            for word in re.findall("[-+0]" if signs else r"-?\d", part)
        ]
        for part in [*re.split("[()]", text), "", ""][:3]
    )
    return (prefix + tail * rounds)[: rounds - len(ending)] + ending


def play(game, first, second):
    total = 0
    for start, chance in enumerate(game.chances):
        chip = start
        for pair in zip(first, second, strict=True):
            for step in pair:
                chip = (chip + step) % len(game.labels)
                total += chance * game.labels[chip]
    return total


def against(game, player, mixture, reply):
    paths = [(written_out(text, len(reply)), weight) for text, weight in mixture.items()]
    return sum(w * play(game, *((reply, path) if player else (path, reply))) for path, w in paths)


def brute_force(game, player, mixture, rounds):
    """What the mixture secures, by trying every reply."""
    replies = product(game.moves[1 - player], repeat=rounds)
    return (min, max)[player](against(game, player, mixture, reply) for reply in replies)
