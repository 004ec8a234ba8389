"""The parameters that set the size of a tree."""

from exactgame.errors import InputError
from exactgame.exact.printing import term_text
from exactgame.exact.terms import Expr, Term
from exactgame.games.tree import MAX_NODES


def whole(name: str, value: Term, least: int) -> int:
    """The parameter as an integer. It shapes the tree, so it cannot be left free."""
    if isinstance(value, Expr) and value.names:
        raise InputError(f"{name} shapes the tree, so it needs a number; `table` can sweep it")
    if isinstance(value, Expr) or value.denominator != 1 or value < least:
        raise InputError(f"{name} must be a whole number from {least} up, not {term_text(value)}")
    return int(value)


def check_nodes(count: int) -> None:
    """Refuse to build a tree that is known to have at least this many nodes, if it is too many."""
    if count > MAX_NODES:
        about = f"{count:,}" if count < 10**15 else "10^15"
        raise InputError(f"the tree has at least {about} nodes, and the limit is {MAX_NODES:,}")
