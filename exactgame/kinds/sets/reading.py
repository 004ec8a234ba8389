"""Read a mixture of the members of a set that is not listed."""

from exactgame.checking.mixtures import Entries, side
from exactgame.errors import located
from exactgame.exact.terms import substitute
from exactgame.formats.fields import Field
from exactgame.games.formula import SetGame
from exactgame.kinds.reading import read_member

MAX_LISTED = 100_000


def read_strategy(game: SetGame, player: int, data: Field) -> Entries:
    """A table by member; or for a set that is small enough, a formula or a list."""
    over = side(game, player)
    if data.is_table:
        entries = [(read_member(over.indices, k, e), e.term()) for k, e in data.entries().items()]
        return tuple(entry for entry in entries if entry[1] != 0)
    if over.parameters or not (size := over.size()).is_exact or size.number > MAX_LISTED:
        raise data.error(
            'this set is not listed, so give a table, as in {"(3, 0, 1)" = "1/2", ...}'
        )
    members = over.members()
    if data.is_list:
        weights = data.terms(len(members))
    else:
        formula = data.allowing(over.indices).term()
        with located(data.place):
            weights = tuple(substitute(formula, member) for member in members)
    return tuple((tuple(m.values()), w) for m, w in zip(members, weights, strict=True) if w != 0)
