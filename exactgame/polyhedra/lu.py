"""Sparse Gaussian elimination in rational numbers."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from heapq import heapify, heappop, heappush

from exactgame.exact.numbers import Mpq
from exactgame.polyhedra.program import Sparse
from exactgame.running import tick


def subtract(vector: Sparse, factor: Mpq, other: Sparse) -> None:
    """Take `factor` times `other` from `vector`, in place. The factor must not be zero."""
    opposite = -factor
    for key, entry in other.items():
        if key not in vector:
            vector[key] = opposite * entry
        elif rest := vector[key] + opposite * entry:
            vector[key] = rest
        else:
            del vector[key]


def transpose(lines: Iterable[tuple[int, Sparse]]) -> dict[int, Sparse]:
    """The columns of numbered rows, or the rows of numbered columns."""
    crossing: dict[int, Sparse] = defaultdict(dict)
    for i, line in lines:
        for j, entry in line.items():
            crossing[j][i] = entry
    return dict(crossing)


class SparseLU:
    """The factors LU of a largest nonsingular submatrix of the given rows, which it uses up.

    Exact arithmetic needs no care for stability, so each pivot is chosen for sparsity alone, by
    Markowitz's rule: it is in a shortest row or column, and changes the fewest entries.
    """

    def __init__(self, rows: dict[int, Sparse]) -> None:
        self.pivots: list[tuple[int, int, Mpq]] = []
        """The row, column and entry of each step."""
        self._lower_columns: dict[int, Sparse] = {}
        self._upper_rows: dict[int, Sparse] = {}
        active = _ActiveMatrix(rows)
        for i, j in active.choose_pivots():
            entry, self._upper_rows[i], multipliers = active.eliminate(i, j)
            self.pivots.append((i, j, entry))
            if multipliers:
                self._lower_columns[i] = multipliers
        self._lower_rows = transpose(self._lower_columns.items())
        self._upper_columns = transpose(self._upper_rows.items())
        self.entries = len(self.pivots) + sum(
            map(len, (*self._lower_columns.values(), *self._upper_rows.values()))
        )

    def solve(self, totals: Sparse) -> Sparse:
        """The x, by column, with Mx = `totals` in the pivot rows."""
        rest, found = dict(totals), {}
        for i, multipliers in self._lower_columns.items():
            if i in rest:
                subtract(rest, rest[i], multipliers)
        for i, j, entry in reversed(self.pivots):
            if i in rest:
                tick()
                found[j] = value = rest.pop(i) / entry
                if j in self._upper_columns:
                    subtract(rest, value, self._upper_columns[j])
        return found

    def solve_transposed(self, totals: Sparse) -> Sparse:
        """The y, by row, with y'M = `totals` in the pivot columns."""
        rest, found = dict(totals), {}
        for i, j, entry in self.pivots:
            if j in rest:
                tick()
                found[i] = value = rest.pop(j) / entry
                subtract(rest, value, self._upper_rows[i])
        for i, _, _ in reversed(self.pivots):
            if i in found and i in self._lower_rows:
                subtract(found, found[i], self._lower_rows[i])
        return found


class _ActiveMatrix:
    """The part not yet eliminated, with its rows and columns queued by length."""

    def __init__(self, rows: dict[int, Sparse]) -> None:
        self._rows = rows
        self._columns: dict[int, set[int]] = defaultdict(set)
        for i, row in rows.items():
            for j in row:
                self._columns[j].add(i)
        self._row_queue = [(len(row), i) for i, row in rows.items()]
        self._column_queue = [(len(column), j) for j, column in self._columns.items()]
        heapify(self._row_queue)
        heapify(self._column_queue)

    def choose_pivots(self) -> Iterator[tuple[int, int]]:
        rows, columns = self._rows, self._columns
        while (j := _shortest(self._column_queue, columns)) is not None:
            if len(columns[j]) == 1:
                yield next(iter(columns[j])), j
                continue
            i = _shortest(self._row_queue, rows)
            assert i is not None
            across, best_column = min((len(columns[k]), k) for k in rows[i])
            down, best_row = min((len(rows[k]), k) for k in columns[j])
            if (len(rows[i]) - 1) * (across - 1) <= (len(columns[j]) - 1) * (down - 1):
                yield i, best_column
            else:
                yield best_row, j

    def eliminate(self, i: int, j: int) -> tuple[Mpq, Sparse, Sparse]:
        """Pivot on (i, j). Gives that entry, the rest of its row, and each row's multiplier."""
        rows, columns = self._rows, self._columns
        pivot_row, below = rows.pop(i), columns.pop(j)
        entry = pivot_row.pop(j)
        below.remove(i)
        multipliers = {}
        for k in below:
            tick()
            row = rows[k]
            multipliers[k] = factor = row.pop(j) / entry
            opposite = -factor
            for column, above in pivot_row.items():
                if column not in row:
                    row[column] = opposite * above
                    columns[column].add(k)
                elif rest := row[column] + opposite * above:
                    row[column] = rest
                else:
                    del row[column]
                    columns[column].remove(k)
            heappush(self._row_queue, (len(row), k))
        for column in pivot_row:
            members = columns[column]
            members.remove(i)
            heappush(self._column_queue, (len(members), column))
        return entry, pivot_row, multipliers


def _shortest(
    queue: list[tuple[int, int]], lines: dict[int, Sparse] | dict[int, set[int]]
) -> int | None:
    """The number of a shortest line that is not empty. Stale entries leave the queue."""
    while queue:
        length, k = queue[0]
        if length and k in lines and len(lines[k]) == length:
            return k
        heappop(queue)
    return None
