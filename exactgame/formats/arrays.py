"""NumPy's .npy and .npz files. Nothing in them is unpickled."""

import io
from typing import Any

from exactgame.errors import ExactGameError, InputError, excerpt, located
from exactgame.formats.grids.grid import Grid, Row
from exactgame.formats.grids.matrix import grid_game
from exactgame.formats.grids.workbook import open_archive
from exactgame.formats.pairs import paired
from exactgame.games.matrix import MAX_ENTRIES, MatrixGame


def read_arrays(data: bytes, name: str) -> MatrixGame:
    """The game of one matrix, or of the two players' matrices."""
    import numpy

    try:
        if data.startswith(b"PK"):
            open_archive(data, name).close()
        loaded = numpy.load(io.BytesIO(data), allow_pickle=False)
        arrays = [loaded[key] for key in loaded.files] if hasattr(loaded, "files") else [loaded]
        shapes = [array.shape for array in arrays]
    except ExactGameError:
        raise
    except Exception as error:
        # NumPy passes on whatever its zip reader and its header's parser raise.
        cause = "it holds Python objects" if "pickle" in str(error) else excerpt(str(error))
        raise InputError(f"{name}: this is not a readable NumPy array ({cause})") from None
    if len(shapes) == 1 and len(shapes[0]) == 3 and shapes[0][0] == 2 and shapes[0][2] != 2:
        arrays = list(arrays[0])
    if len(arrays) not in (1, 2) or any(array.ndim != 2 for array in arrays):
        found = ", ".join(map(str, shapes[:5])) or "nothing"
        raise InputError(f"{name}: expected one matrix, or one for each player, and found {found}")
    first, *others = (_matrix(array, name) for array in arrays)
    with located(name):
        return paired(first, others[0], arrays[1].dtype.kind == "f") if others else first


def _matrix(array: Any, name: str) -> MatrixGame:
    if array.dtype.kind not in "biufU":
        raise InputError(f"{name}: the array holds {array.dtype}, and not real numbers")
    if not 0 < array.size <= MAX_ENTRIES:
        raise InputError(f"{name}: a matrix has from 1 to {MAX_ENTRIES:,} entries")
    if array.dtype.kind in "biu":
        return MatrixGame(tuple(map(tuple, (array * 1).tolist())))
    # As text, each float is the shortest decimal of its own precision.
    rows = [Row(i, row.astype(str).tolist()) for i, row in enumerate(array, 1)]
    return grid_game(Grid(name, rows, "&", may_have_labels=False))
