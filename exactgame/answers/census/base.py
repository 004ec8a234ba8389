"""The result of `kernels`."""

from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, cast

from exactgame.answers.answer import Answer
from exactgame.checking.kernels import COUNTS
from exactgame.formats.fields import Json
from exactgame.games.matrix import MatrixGame
from exactgame.report.document import Table


@dataclass(frozen=True, eq=False, repr=False)
class Census(Answer):
    """What the cofactor formulas make of each square submatrix."""

    _type = "census"
    by_order: tuple[Mapping[str, int], ...]
    """For each `order`, the `total`, and how many are `singular`, `infeasible` and `optimal`.

    With parameters, `singular` means everywhere, and `optimal` somewhere.
    """
    rank: int | None
    """The rank of A - v; None if it is not the same throughout the domain."""

    @property
    def game(self) -> MatrixGame:
        return cast("MatrixGame", self._solution.game)

    @property
    def total(self) -> int:
        """The number of square submatrices."""
        return sum(counts["total"] for counts in self.by_order)

    @property
    def nullity(self) -> int | None:
        """The column nullity of A - v."""
        return None if self.rank is None else self.game.shape[1] - self.rank

    @property
    @abstractmethod
    def kernels(self) -> Any:
        """The rows and the columns, from 0, of each submatrix that solves the game.

        With parameters, a dictionary from each to the region in which it does.
        """

    def _keys(self) -> dict[str, Json]:
        counts = {"total": self.total, "by_order": list(map(dict, self.by_order))}
        return super()._keys() | counts | {"rank": self.rank, "nullity": self.nullity}

    def _sheet(self) -> Table:
        return Table(COUNTS, [[counts[key] for key in COUNTS] for counts in self.by_order])
