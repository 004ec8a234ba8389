"""Paths on a board: one player's steps, written out or as a pattern for any number of rounds."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import TypeAlias

from exactgame.errors import InputError, excerpt

Steps: TypeAlias = tuple[int, ...]

SHORTEST_PATTERN = 12
"""A path of at most this many steps is always shown in full."""

_SIGNS = {"+": 1, "-": -1, "0": 0}
_LETTERS = {step: sign for sign, step in _SIGNS.items()}
_PATTERN = re.compile(r"([^()]*)(?:\(([^()]*)\)([^()]*))?")
_NUMBER = re.compile(r"[+-]?[0-9]{1,9}")


@dataclass(frozen=True)
class Path:
    """The steps `prefix`, then `tail` over and over, and `ending` in the last rounds.

    Without a tail, the path is just its prefix, and fits one number of rounds only. With one,
    the prefix and the tails are cut off where the ending has to begin.
    """

    prefix: Steps
    tail: Steps = ()
    ending: Steps = ()

    def fits(self, rounds: int) -> bool:
        return len(self.ending) <= rounds if self.tail else len(self.prefix) == rounds

    def steps(self, rounds: int) -> Steps:
        """The path written out, for a number of rounds that it fits."""
        before = rounds - len(self.ending)
        tails = self.tail * (before // len(self.tail) + 1) if self.tail else ()
        return (self.prefix + tails)[:before] + self.ending

    @cached_property
    def _sums(self) -> tuple[list[int], ...]:
        return tuple([0, *accumulate(part)] for part in (self.prefix, self.tail, self.ending))

    def displacement(self, done: int, rounds: int | None = None) -> int:
        """The sum of `steps(rounds)[:done]`. Without `rounds`, the ending never comes."""
        prefix, tail, ending = self._sums
        before = done if rounds is None else min(done, rounds - len(self.ending))
        if before <= len(self.prefix):
            return prefix[before] + ending[done - before]
        laps, rest = divmod(before - len(self.prefix), len(self.tail))
        return prefix[-1] + laps * tail[-1] + tail[rest] + ending[done - before]

    def text(self, moves: Collection[int]) -> str:
        """`+-(+)` for a player who has no step longer than 1, and else like `2,-1,(0,2)`."""
        separator, letters = ("", _LETTERS) if _LETTERS.keys() >= set(moves) else (",", {})

        def written(steps: Sequence[int]) -> str:
            return separator.join(letters.get(step) or str(step) for step in steps)

        parts = written(self.prefix), f"({written(self.tail)})" * bool(self.tail)
        return separator.join(filter(None, (*parts, written(self.ending))))


def shortened(steps: Steps, longest_tail: int = 24) -> Path:
    """The path as a pattern about its middle, if that is much shorter than its steps."""
    best, middle = Path(steps), len(steps) // 2
    saved = max(SHORTEST_PATTERN - 1, len(steps) // 4)
    for period in range(1, min(longest_tail, middle // 2) + 1):
        first = last = middle
        while first and steps[first - 1] == steps[first - 1 + period]:
            first -= 1
        while last + period < len(steps) and steps[last] == steps[last + period]:
            last += 1
        if last - first > saved:
            saved = last - first
            best = Path(steps[:first], steps[first : first + period], steps[last + period :])
    return best


def parse_path(text: str) -> Path:
    """Read either spelling of `Path.text`."""
    match = _PATTERN.fullmatch(text.replace("−", "-"))
    if match is not None:
        signs = not re.search(r"[1-9]", text)
        parts = [re.findall(r"[^\s,]" if signs else r"[^\s,]+", part) for part in match.groups("")]
        if parts[0 if match[2] is None else 1] and all(
            word in _SIGNS or _NUMBER.fullmatch(word) for part in parts for word in set(part)
        ):
            return Path(*(tuple(_SIGNS[w] if w in _SIGNS else int(w) for w in p) for p in parts))
    raise InputError(
        f"{excerpt(text)} is not a path; write one like '+-+(+-)' or '2,-1,(0,2)', "
        "where the bracket repeats"
    )
