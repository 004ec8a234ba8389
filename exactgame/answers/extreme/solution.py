"""The answer of `solve --all`, and the run that fills it."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from exactgame.answers import numeric
from exactgame.answers.base import Options
from exactgame.answers.extreme.display import Kernel, describe, summary
from exactgame.answers.extreme.listing import SHORT_LIST, Listing, listings
from exactgame.checking.kernels import is_kernel
from exactgame.errors import CheckFailedError, OutOfTimeError, UndecidedError
from exactgame.formats.fields import Json
from exactgame.games.base import PLAYERS, FiniteGame
from exactgame.games.matrix import MatrixGame
from exactgame.kinds.base import Details
from exactgame.kinds.registry import finite_kind_of
from exactgame.report.document import Block, Document, Heading, Line, Paragraph, Table
from exactgame.running import STOPPED, keep_time_for, tick
from exactgame.solvers.kernels import kernel_of

MAX_NUMBERS = 20_000_000
"""The most numbers that one player's list may hold."""

_KERNEL_WORK = 2_000_000
"""Kernels are given while their number, times the size of the matrix, is within this."""

_PRINTED_A_SECOND = 2_000_000


@dataclass(frozen=True, repr=False)
class ExtremeSolution(numeric.Solution):
    """A solution with the extreme optimal strategies, of which every optimal one is a mixture."""

    _listings: Sequence[Listing] = ()
    """One for each player; none if the run stopped before the optimal sets were known."""
    _kernels: Sequence[Sequence[Kernel]] = ((), ())
    _stop: str = ""

    @cached_property
    def extreme(self) -> tuple[tuple[Any, ...], tuple[Any, ...]]:
        """Each player's extreme optimal strategies: all of them, if `complete`."""
        lists = [tuple(each.strategies(each.rays)) for each in dict.fromkeys(self._listings)]
        return (lists[0], lists[-1]) if lists else ((), ())

    @property
    def complete(self) -> bool:
        return bool(self._listings) and all(listing.complete for listing in self._listings)

    @property
    def dimensions(self) -> tuple[int, int] | None:
        """The dimension of each player's optimal set; None if the run stopped too soon to tell."""
        if not self._listings:
            return None
        return self._listings[0].region.dimension, self._listings[1].region.dimension

    @property
    def exit_code(self) -> int:
        return 0 if self.complete else 3

    def _body(self) -> Document:
        remarks = finite_kind_of(self.game).remarks(self.game).document
        stop = Paragraph(f"The list of extreme strategies is incomplete: {self._stop}.")
        if not self._listings:
            return [*super()._body(), stop]
        blocks: list[Block] = [numeric.value_paragraph(self.value), *remarks]
        if not self.complete:
            blocks.append(stop)
        if self.dimensions == (0, 0):
            blocks.append(
                Paragraph("The solution is unique: each player has one optimal strategy.")
            )
        shared = self._listings[0] is self._listings[1]
        for player, listing in enumerate(self._listings):
            blocks += [Heading(f"Player {player + 1}", 2), Paragraph(summary(listing))]
            if shared and player and len(listing.found) > SHORT_LIST:
                blocks.append(Paragraph("By symmetry, they are the same as player 1's."))
            else:
                blocks += describe(listing, player, self._kernels[player])
            blocks += self._details[player].document
        blocks.append(Paragraph("Checked: each strategy secures the value, and is extreme."))
        return blocks

    def _keys(self) -> dict[str, Json]:
        lists = [[written for _, written in listing.found] for listing in self._listings]
        keys = super()._keys() | {"extreme": lists or [[], []], "complete": self.complete}
        if self.dimensions is not None:
            keys["dimensions"] = list(self.dimensions)
        if any(self._kernels):
            keys["extreme_kernels"] = [list(map(_kernel_data, each)) for each in self._kernels]
        return keys | paired_data(self._details)

    def _sheet(self) -> Table:
        sheet = super()._sheet()
        rows: list[Sequence[Line]] = [*sheet.rows, ("complete", "", str(self.complete).lower())]
        for player, listing in enumerate(self._listings):
            rows.append((f"player {player + 1} dimension", "", listing.region.dimension))
            for number, weights in enumerate(_weights(listing, player), 1):
                item = f"player {player + 1} extreme {number}"
                rows += [(item, label, weight) for label, weight in weights]
        return Table(sheet.header, rows)

    @cached_property
    def _details(self) -> list[Details]:
        if not self.complete or isinstance(self.game, MatrixGame):
            return [Details(), Details()]
        kind = finite_kind_of(self.game)
        return [
            kind.extreme_details(self.game, player, listing.vectors(listing.rays))
            for player, listing in enumerate(self._listings)
        ]


def paired_data(details: Sequence[Details]) -> dict[str, Json]:
    """The keys that a kind adds about the players' lists, each with an entry for both."""
    return {
        key: [each.data.get(key) for each in details] for key in details[0].data | details[1].data
    }


def solve(game: FiniteGame[Any], options: Options) -> ExtremeSolution:
    """List the extreme strategies. Once the value is known, a run cut short still answers."""
    game.check_built()
    solution = numeric.solve(game, options)
    pair: Sequence[Listing] = ()
    kernels: Sequence[Sequence[Kernel]] = ((), ())
    stop = ""
    try:
        pair = listings(solution, options.floats)
        stop = _fill(pair)
        if isinstance(game, MatrixGame) and not stop:
            kernels = [_kernels(game, player, pair) for player in PLAYERS]
    except STOPPED as error:
        stop = (
            "the time ran out" if isinstance(error, OutOfTimeError) else "the run was interrupted"
        )
    except CheckFailedError:
        raise
    except UndecidedError as error:
        stop = str(error)
    return ExtremeSolution(
        game, solution.value, solution.strategies, solution._hints, pair, kernels, stop
    )


def iterate(game: FiniteGame[Any], player: int, floats: bool = True) -> Iterator[Any]:
    """The extreme optimal strategies of player 0 or 1, each checked, as the search finds them."""
    listing = listings(numeric.solve(game, Options(floats=floats)), floats)[player]
    for rays in listing.batches():
        yield from listing.strategies(rays)


def _fill(pair: Sequence[Listing]) -> str:
    """Run the searches by turns, so that both have results if time is short. Say what stops one."""
    running = {listing: listing.batches() for listing in pair}
    spent = dict.fromkeys(running, 0.0)
    stop = ""
    while running:
        listing, start = min(running, key=spent.__getitem__), time.monotonic()
        try:
            listing.keep(next(running[listing]))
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
    return len(listing.found) * listing.region.game.polytopes[listing.player].size


def _kernels(game: MatrixGame, player: int, pair: Sequence[Listing]) -> list[Kernel]:
    """For each of a short list, a kernel that gives it and the opponent's first vertex."""
    own, other = pair[player], pair[1 - player]
    count, value = len(own.found), own.region.value
    if count > SHORT_LIST or (count > 1 and count * game.size > _KERNEL_WORK):
        return []
    partner = other.vectors([other.found[0][0]])[0]
    kernels: list[Kernel] = []
    for mixture in own.vectors(own.rays):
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
        for _, texts in listing.found:
            yield [pair for pair in zip(labels, texts, strict=True) if pair[1] != "0"]
    else:
        for strategy in listing.strategies(listing.rays):
            yield finite_kind_of(game).weights(game, player, strategy)
