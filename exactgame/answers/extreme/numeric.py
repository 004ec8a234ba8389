"""The answer of `solve --all`, and the run that fills it."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, partial
from typing import Any

from exactgame.answers.answer import Answer
from exactgame.answers.extreme.display import Kernel, describe, summary
from exactgame.answers.extreme.listing import (
    SHORT_LIST,
    Listing,
    batches,
    points_of,
    strategies_of,
    vectors_of,
)
from exactgame.answers.layout import Layout, value_paragraph
from exactgame.answers.solving import optimum, solve
from exactgame.checking.extreme.numeric import is_symmetric
from exactgame.checking.kernels import is_kernel
from exactgame.checking.theorems import Theorem
from exactgame.errors import CheckFailedError, OutOfTimeError, UndecidedError
from exactgame.formats.fields import Json
from exactgame.games.base import PLAYERS, FiniteGame
from exactgame.games.matrix import MatrixGame
from exactgame.kinds.base import Details
from exactgame.kinds.registry import finite_kind_of, kind_of
from exactgame.report.document import Block, Document, Heading, Line, Paragraph, Table
from exactgame.running import STOPPED, checkpoint, keep_time_for, tick, unlimited
from exactgame.solvers.extreme import searches
from exactgame.solvers.kernels import kernel_of
from exactgame.solvers.options import Options

MAX_NUMBERS = 20_000_000
"""The most numbers that one player's list may hold."""

_KERNEL_WORK = 2_000_000
"""Kernels are given while their number, times the size of the matrix, is within this."""

_PRINTED_A_SECOND = 2_000_000


@dataclass(frozen=True, eq=False, repr=False)
class ExtremeAnswer(Answer):
    """An answer with the extreme optimal strategies, of which every optimal one is a mixture."""

    _listings: Sequence[Listing] = ()
    """One for each player; none if the run stopped before the optimal sets were known."""
    _kernels: Sequence[Sequence[Kernel]] = ((), ())
    _stop: str = ""

    @cached_property
    def extreme(self) -> tuple[tuple[Any, ...], tuple[Any, ...]]:
        lists = [tuple(each.strategies()) for each in self._listings]
        return (lists[0], lists[1]) if lists else ((), ())

    @property
    def complete(self) -> bool:
        return bool(self._listings) and all(listing.complete for listing in self._listings)

    @property
    def dimensions(self) -> tuple[int, int] | None:
        if not self._listings:
            return None
        return self._listings[0].dimension, self._listings[1].dimension

    def _body(self) -> Document:
        remarks = kind_of(self.game).remarks(self.game).document
        stop = Paragraph(f"The list of extreme strategies is incomplete: {self._stop}.")
        if not self._listings:
            return [*super()._body(), stop]
        blocks: list[Block] = [value_paragraph(self.value), *remarks]
        if not self.complete:
            blocks.append(stop)
        if self.dimensions == (0, 0):
            blocks.append(
                Paragraph("The solution is unique: each player has one optimal strategy.")
            )
        shared = self._listings[0].points is self._listings[1].points
        for player, listing in enumerate(self._listings):
            blocks += [Heading(f"Player {player + 1}", 2), Paragraph(summary(listing))]
            if shared and player and len(listing.points) > SHORT_LIST:
                blocks.append(Paragraph("By symmetry, they are the same as player 1's."))
            else:
                blocks += describe(listing, player, self._kernels[player])
            blocks += self._details[player].document
        blocks.append(Paragraph("Checked: each strategy secures the value, and is extreme."))
        return blocks

    def _keys(self) -> dict[str, Json]:
        lists = [listing.written for listing in self._listings]
        keys = super()._keys() | {"extreme": lists or [[], []], "complete": self.complete}
        if self.dimensions is not None:
            keys["dimensions"] = list(self.dimensions)
        if any(self._kernels):
            keys["extreme_kernels"] = [list(map(_kernel_data, each)) for each in self._kernels]
        return keys | paired_data(self._details)

    def _sheet(self) -> Table:
        rows: list[Sequence[Line]] = [("", "complete", "", str(self.complete).lower())]
        for player, listing in enumerate(self._listings):
            rows.append(("", f"player {player + 1} dimension", "", listing.dimension))
            for number, weights in enumerate(_weights(listing, player), 1):
                item = f"player {player + 1} extreme {number}"
                rows += [("", item, label, weight) for label, weight in weights]
        return Layout(self._solution).sheet(rows)

    @cached_property
    def _details(self) -> list[Details]:
        if not self.complete or isinstance(self.game, MatrixGame):
            return [Details(), Details()]
        return [
            finite_kind_of(each.game).extreme_details(each.game, each.player, each.vectors)
            for each in self._listings
        ]


def paired_data(details: Sequence[Details]) -> dict[str, Json]:
    """The keys that a kind adds about the players' lists, each with an entry for both."""
    return {
        key: [each.data.get(key) for each in details] for key in details[0].data | details[1].data
    }


def list_extreme(game: FiniteGame[Any], options: Options) -> ExtremeAnswer:
    """List the extreme strategies. Once the value is known, a run cut short still answers."""
    game.check_built()
    solution = solve(game, options)
    checkpoint(partial(ExtremeAnswer, solution, _stop="the time ran out"))
    found: list[Listing] = []
    kernels: Sequence[Sequence[Kernel]] = ((), ())
    stop = ""
    try:
        pair = searches(game, solution.only_piece, options.floats)[: 2 - is_symmetric(game)]
        found = [Listing(game, p, search.region.dimension) for p, search in enumerate(pair)]
        stop = _fill({each: batches(game, pair[each.player]) for each in found})
        if isinstance(game, MatrixGame) and not stop:
            value = solution.only_piece.value
            kernels = [_kernels(game, player, value, [found[0], found[-1]]) for player in PLAYERS]
    except STOPPED as error:
        stop = (
            "the time ran out" if isinstance(error, OutOfTimeError) else "the run was interrupted"
        )
    except CheckFailedError:
        raise
    except UndecidedError as error:
        stop = str(error)
    with unlimited():
        found += [found[0].mirrored()] if len(found) == 1 else []
    return ExtremeAnswer(solution, found, kernels, stop)


def iterate(game: FiniteGame[Any], player: int, floats: bool = True) -> Iterator[Any]:
    """The extreme optimal strategies of player 0 or 1, each checked, as the search finds them."""
    for theorem in filter(
        None, batches(game, searches(game, optimum(game, floats), floats)[player])
    ):
        yield from strategies_of(game, player, points_of(theorem))


def _fill(running: dict[Listing, Iterator[Theorem | None]]) -> str:
    """Run the searches by turns, so that both have results if time is short. Say what stops one."""
    pair = [next(iter(running)), next(reversed(running))]
    spent = dict.fromkeys(running, 0.0)
    stop = ""
    while running:
        listing, start = min(running, key=spent.__getitem__), time.monotonic()
        try:
            if theorem := next(running[listing]):
                listing.keep(theorem)
            spent[listing] += time.monotonic() - start
            _require_room(listing, pair)
        except StopIteration:
            del running[listing]
            listing.finish()
        except (OutOfTimeError, CheckFailedError):
            raise
        except UndecidedError as error:
            del running[listing]
            stop = str(error)
    return stop


def _require_room(listing: Listing, pair: Sequence[Listing]) -> None:
    """Stop while the list still fits in memory, and there is still time to print it."""
    if _numbers(listing) > MAX_NUMBERS:
        raise UndecidedError(
            f"a list is past the limit of {MAX_NUMBERS:,} numbers; "
            "exactgame.extreme_strategies has no such limit"
        )
    keep_time_for(sum(map(_numbers, pair)) / _PRINTED_A_SECOND)


def _numbers(listing: Listing) -> int:
    return len(listing.points) * (len(listing.points[0]) - 1) if listing.points else 0


def _kernels(
    game: MatrixGame, player: int, value: Fraction, pair: Sequence[Listing]
) -> list[Kernel]:
    """For each of a short list, a kernel that gives it and the opponent's first vertex."""
    own, other = pair[player], pair[1 - player]
    count = len(own.points)
    if count > SHORT_LIST or (count > 1 and count * game.size > _KERNEL_WORK):
        return []
    partner = vectors_of(other.points[:1])[0]
    kernels: list[Kernel] = []
    for mixture in own.vectors:
        tick()
        x, y = (partner, mixture) if player else (mixture, partner)
        kernels.append(kernel_of(game.numbers, value, x, y))
        if not is_kernel(game, player, mixture, value, kernels[-1]):
            raise CheckFailedError("a kernel does not give its strategy")
    return kernels


def _kernel_data(kernel: Kernel) -> Json:
    return {"rows": [i + 1 for i in kernel[0]], "columns": [j + 1 for j in kernel[1]]}


def _weights(listing: Listing, player: int) -> Iterator[list[tuple[str, Line]]]:
    game = listing.game
    if isinstance(game, MatrixGame):
        labels = game.labels(player)
        for texts in listing.written:
            yield [pair for pair in zip(labels, texts, strict=True) if pair[1] != "0"]
    else:
        for strategy in listing.strategies():
            yield finite_kind_of(game).weights(game, player, strategy)
