"""Fictitious play, with the exact bounds that each round proves."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction

from exactgame.answers.explain.lesson import Lesson, require_payoff, spread
from exactgame.errors import InputError
from exactgame.exact.numbers import number_text
from exactgame.formats.fields import Json
from exactgame.games.base import PLAYERS
from exactgame.games.matrix import MatrixGame
from exactgame.kinds.registry import kind_of
from exactgame.report.document import Block, Heading, Line, Paragraph, Table, counted, prose
from exactgame.running import progress
from exactgame.solvers.fictitious import Play, fictitious_play

MAX_ROUNDS = 1_000_000

_LISTED = 100


def teach(game: MatrixGame, rounds: int = 20) -> Lesson:
    if type(rounds) is not int or not 1 <= rounds <= MAX_ROUNDS:
        raise InputError(f"the number of steps must be a whole number from 1 to {MAX_ROUNDS:,}")
    choices: list[tuple[int, int]] = []
    listed: dict[int, Play] = {}
    best: dict[int, tuple[int, Fraction]] = {}
    for number, play in enumerate(fictitious_play(game.numbers, rounds), 1):
        choices.append(play.choices)
        if number == 1 or play.bounds[0] > best[0][1]:
            best[0] = number, play.bounds[0]
        if number == 1 or play.bounds[1] < best[1][1]:
            best[1] = number, play.bounds[1]
        if rounds <= _LISTED or number <= 20 or number == rounds or not str(number)[1:].strip("0"):
            listed[number] = play
        if number % 10_000 == 0:
            progress(f"round {number:,} of {rounds:,}")
    blocks = _play_table(game, listed, rounds)
    records = []
    for player, (number, bound) in best.items():
        counts = Counter(choice[player] for choice in choices[:number])
        record = spread(game.shape[player], ((k, Fraction(n, number)) for k, n in counts.items()))
        require_payoff(game, player, record, bound)
        records.append(list(map(number_text, record)))
        verb = ("earns at least", "concedes at most")[player]
        lead = f"Player {player + 1}'s record after {counted(number, 'round')} {verb} "
        blocks += [
            Paragraph((lead, bound, ":")),
            *kind_of(game).describe_strategy(game, player, record),
        ]
    low, high = (best[player][1] for player in PLAYERS)
    gap = ("a gap of ", high - low) if low < high else "and the bounds have met"
    blocks.append(Paragraph(("So ", low, prose(" $≤$ value $≤$ "), high, ", ", gap, ".")))
    data = {
        "rounds": rounds,
        "bounds": [number_text(low), number_text(high)],
        "records": records,
        "steps": [_step_data(number, play) for number, play in listed.items()],
    }
    return Lesson(blocks, data)


def _play_table(game: MatrixGame, listed: dict[int, Play], rounds: int) -> list[Block]:
    labels = [game.labels(player) for player in PLAYERS]
    rows: list[Sequence[Line]] = [
        (number, *(labels[p][play.choices[p]] for p in PLAYERS), *play.bounds)
        for number, play in listed.items()
    ]
    some = f" Of the {rounds:,} rounds, {len(rows)} are shown." if len(rows) < rounds else ""
    return [
        Heading("Fictitious play", 2),
        Paragraph(
            "Player 1 starts with the first row. Then the players take turns, each making the "
            "first best reply to all of the other's choices so far. A player's record is a mixed "
            f"strategy, so what it secures is a bound on the value.{some}"
        ),
        Table(("round", "row", "column", "lower bound", "upper bound"), rows),
        Heading("The best bounds", 3),
    ]


def _step_data(number: int, play: Play) -> Json:
    row, column = play.choices
    bounds = list(map(number_text, play.bounds))
    return {"round": number, "row": row + 1, "column": column + 1, "bounds": bounds}
