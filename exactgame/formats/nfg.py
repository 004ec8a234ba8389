"""Gambit's .nfg format, for games in normal form. Its cells go down each column in turn."""

import re
from collections.abc import Callable, Sequence
from functools import cache
from itertools import islice
from operator import add
from typing import TypeVar

from exactgame.errors import InputError, excerpt
from exactgame.exact.numbers import Rational, number_text, to_rational
from exactgame.formats import gambit
from exactgame.formats.gambit import Labeller, Scanner
from exactgame.games.matrix import MAX_ENTRIES, MatrixGame

_T = TypeVar("_T")

_OUTCOME = re.compile(rf'\s*\{{\s*{gambit.STRING}([^{{}}"]*+)\}}', re.DOTALL)


def read_nfg(text: str, name: str) -> MatrixGame:
    """The game of an .nfg file, in player 1's own payoffs. It must have a constant sum."""
    scanner = Scanner(text, name)
    title, _ = scanner.header("NFG", "1")
    (height, width), labels = _strategies(scanner)
    scanner.skip_comment()
    if scanner.peek() == "{":
        first, second = _outcome_cells(scanner, height, width)
    else:
        payoffs = _entries(scanner, gambit.number, 2 * height * width, "payoffs", (height, width))
        first, second = payoffs[::2], payoffs[1::2]
    constant = first[0] + second[0]
    for cell, total in enumerate(map(add, first, second)):
        if total != constant:
            raise InputError(
                f"{name}: the game is not constant-sum: the payoffs add up to "
                f"{number_text(constant)} in row 1, column 1, but to {number_text(total)} in "
                f"row {cell % height + 1}, column {cell // height + 1}"
            )
    rows = tuple(tuple(first[i::height]) for i in range(height))
    return MatrixGame(rows, labels[0], labels[1], to_rational(constant), title=title)


def _strategies(scanner: Scanner) -> tuple[list[int], list[tuple[str, ...]]]:
    """Each player's number of strategies, and their labels if they have any."""
    scanner.expect("'{' and the strategies", "{")
    counts: list[int] = []
    labels: list[tuple[str, ...]] = []
    for player in (1, 2):
        if re.fullmatch(gambit.WHOLE, scanner.peek()):
            counts.append(int(scanner.take()))
            labels.append(())
        else:
            given = scanner.strings(f"player {player}'s strategies")
            counts.append(len(given))
            labels.append(tuple(given) if any(given) else ())
        if not counts[-1]:
            raise scanner.error(f"player {player} has no strategy")
    if counts[0] * counts[1] > MAX_ENTRIES:
        size = f"{counts[0]:,} by {counts[1]:,}"
        raise scanner.error(f"a {size} game is past the limit of {MAX_ENTRIES:,} entries")
    scanner.expect("'}' after the strategies of two players", "}")
    return counts, labels


def _outcome_cells(
    scanner: Scanner, height: int, width: int
) -> tuple[Sequence[Rational], Sequence[Rational]]:
    """Each player's payoffs, from a list of outcomes and an outcome number for each cell."""
    scanner.take()
    outcomes: list[tuple[Rational, Rational]] = [(0, 0)]
    payoff_pair = cache(gambit.payoff_pair)
    while match := _OUTCOME.match(scanner.text, scanner.position):
        try:
            outcomes.append(payoff_pair(match[1]))
        except InputError as error:
            raise scanner.error(error, match.start(1)) from None
        scanner.position = match.end()
    scanner.expect("""an outcome such as { "name" 1, -1 }, or '}'""", "}")

    def outcome(token: str) -> tuple[Rational, Rational]:
        if not re.fullmatch(gambit.WHOLE, token) or int(token) >= len(outcomes):
            raise InputError(f"{excerpt(token)} is no outcome number from 0 to {len(outcomes) - 1}")
        return outcomes[int(token)]

    cells = _entries(scanner, outcome, height * width, "outcome numbers", (height, width))
    return [cell[0] for cell in cells], [cell[1] for cell in cells]


def _entries(
    scanner: Scanner, read: Callable[[str], _T], count: int, noun: str, shape: tuple[int, int]
) -> list[_T]:
    """The rest of the file, which must be that many words."""
    words = scanner.text[scanner.position :].split()
    values: dict[str, _T] = {}
    for word in dict.fromkeys(words):
        try:
            values[word] = read(word)
        except InputError as error:
            matches = re.compile(r"\S+").finditer(scanner.text, scanner.position)
            position = next(islice(matches, words.index(word), None)).start()
            cause = f"{excerpt(word)}: commas have no place among the {noun}"
            raise scanner.error(cause if "," in word else error, position) from None
    if len(words) != count:
        raise InputError(
            f"{scanner.file}: too {'few' if len(words) < count else 'many'} {noun}: a {shape[0]} "
            f"by {shape[1]} game needs {count}, and the file has {len(words)}"
        )
    return list(map(values.__getitem__, words))


def nfg_text(game: MatrixGame) -> str:
    """The game as an .nfg file, with a line for each column."""
    gambit.require_numbers(game, ".nfg")
    labeller = Labeller()
    lines = [labeller.header("NFG 1", game.title, ("Player 1", "Player 2")), "{"]
    lines += [f"{{ {' '.join(labeller.distinct(game.labels(player)))} }}" for player in (0, 1)]
    lines += ["}", '""', ""]
    for column in zip(*game.payoffs, strict=True):
        lines.append("  ".join(gambit.pair_text(payoff, game.constant) for payoff in column))
    return "\n".join(lines) + "\n"
