"""Lists, sets and texts as values: when two are equal, and where one stands in another.

A `list` is ordered. A `set` is not, and equals any list of as many items that has its members.
"""

from collections.abc import Hashable, Iterable, Sequence
from functools import lru_cache

from exactgame.errors import InputError, excerpt
from exactgame.exact.printing import term_text
from exactgame.exact.terms import Expr, Term, all_of, any_of, is_object


def text_value(name: str) -> Expr:
    """A label, such as that of a node."""
    if "\\" in name or ("'" in name and '"' in name):
        raise InputError(f"the label {excerpt(name)} has a backslash, or both kinds of quote")
    return Expr("text", name=name)


def listed(items: Iterable[Term]) -> Expr:
    return Expr("list", tuple(items))


@lru_cache(maxsize=1 << 16)
def outline(term: Term) -> Hashable | None:
    """What equal values share, if the term is made of rationals and texts alone; else None."""
    if not isinstance(term, Expr) or term.op == "text":
        return term
    if term.op not in ("list", "set"):
        return None
    parts = frozenset(map(outline, term.args))
    return None if None in parts else parts


def equal(left: Term, right: Term) -> Term:
    """The condition that two values are the same."""
    if not is_object(left) and not is_object(right):
        return Expr("==", (left, right)) if Expr in (type(left), type(right)) else left == right
    sorts = [each.op if isinstance(each, Expr) else "number" for each in (left, right)]
    if not {"list", "set", "text", "number"}.issuperset(sorts):
        return Expr("==", (left, right))
    if not (isinstance(left, Expr) and isinstance(right, Expr)) or "text" in sorts:
        return left == right
    if any(each.op == "set" and outline(each) is None for each in (left, right)):
        return Expr("==", (left, right))
    if len(left.args) != len(right.args):
        return False
    if "set" not in sorts:
        return all_of(*map(equal, left.args, right.args))
    own, other = (left, right) if left.op == "set" else (right, left)
    return all_of(*(any_of(*(equal(a, b) for b in other.args)) for a in own.args))


@lru_cache(maxsize=1 << 12)
def _by_outline(items: Expr, step: int) -> dict[Hashable, list[int]] | None:
    places: dict[Hashable, list[int]] = {}
    for k, item in enumerate(keys_of(items, step)):
        places.setdefault(outline(item), []).append(k)
    return None if None in places else places


def keys_of(items: Expr, step: int) -> Sequence[Term]:
    """The arguments; or with a step of 2, the keys of a table or the items of a guarded list."""
    return items.args[items.op == "guarded" :: step]


def places(items: Expr, value: Term, step: int = 1) -> list[int] | None:
    """Where the value stands among `keys_of`, from 0. None unless all of them are plain."""
    if (shape := outline(value)) is None or (known := _by_outline(items, step)) is None:
        return None
    start = items.op == "guarded"
    return [k for k in known.get(shape, ()) if equal(items.args[start + k * step], value) is True]


def place(items: Expr, value: Term) -> int | None:
    """Where the one item stands that the value names. A set may equal two lists, and names none."""
    found = places(items, value) or []
    same = [k for k in found if items.args[k] == value] or found
    return same[0] if len({items.args[k] for k in same}) == 1 else None


def _nesting(value: Term) -> int | None:
    """How many lists or sets deep its first item lies; None if it has none."""
    if not isinstance(value, Expr) or value.op not in ("list", "set"):
        return 0
    inner = _nesting(value.args[0]) if value.args else None
    return None if inner is None else inner + 1


def require_alike(value: Term, items: Sequence[Term]) -> None:
    """Refuse to look for a plain value among items of another sort, as for a node among edges."""
    own = _nesting(value)
    if own is not None and items and not any(_nesting(item) in (own, None) for item in items):
        raise InputError(
            f"{excerpt(label_of(value))} is looked for among items of another sort, such as "
            f"{excerpt(label_of(items[0]))}; a path is a set of edges, and a walk a list of nodes"
        )


def distinct(items: Iterable[Term]) -> tuple[Term, ...]:
    """The first of each run of equal plain values, in order."""
    seen: dict[Hashable, list[Term]] = {}
    kept = []
    for item in items:
        alike = seen.setdefault(outline(item), [])
        if not any(equal(item, other) is True for other in alike):
            alike.append(item)
            kept.append(item)
    return tuple(kept)


def label_of(value: Term) -> str:
    """A value as the label of a strategy, in which a text has no quotes."""
    if not isinstance(value, Expr) or value.op not in ("list", "set", "text"):
        return term_text(value)
    inner = ", ".join(map(label_of, value.args))
    return {"list": f"({inner})", "set": f"{{{inner}}}", "text": value.name}[value.op]


def python_value(value: Term) -> Hashable:
    """A plain value as a number, a string, a tuple or a frozen set."""
    if not isinstance(value, Expr):
        return value
    parts = map(python_value, value.args)
    return value.name if value.op == "text" else (frozenset if value.op == "set" else tuple)(parts)
