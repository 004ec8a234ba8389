"""The operations on lists, sets and graphs. Each is carried out as soon as its data are known.

| `op` | `args` |
|---|---|
| `list`, `set` | the items |
| `table` | keys and values by turns |
| `text` | none; the text is in `Expr.name` |
| `guarded` | conditions and items by turns: the list of the items whose conditions hold |
| `unordered` | a guarded list of distinct items, which will be a set |
| `for` | a list, an index (a name), a set: the lists at each member, joined |
| `item` | a list or table, and a position from 1 or a key |
| `count` | a list and a value: how often the value stands in it |
| `len total prod least greatest` | a list |
| `range compositions subsets permutations nodes edges paths walks` | as in `sets` |

A condition on a list, such as `k in S` or `any(...)`, is written as a comparison of a count. So
the methods that decide conditions meet no new connective.
"""

from collections.abc import Callable, Sequence
from functools import partial, reduce
from itertools import chain
from typing import cast

from exactgame.errors import InputError, UndefinedError, excerpt
from exactgame.exact.graphs import graph_of, make_graph
from exactgame.exact.printing import term_text
from exactgame.exact.sets import collection_of
from exactgame.exact.terms import (
    BUILDERS,
    OBJECTS,
    STRUCTURAL,
    Expr,
    Term,
    all_of,
    free_names,
    instances,
    is_condition,
    is_object,
    make,
    negation,
    substitute,
    subterms,
    wholeness,
)
from exactgame.exact.values import (
    distinct,
    equal,
    keys_of,
    label_of,
    listed,
    outline,
    places,
    require_alike,
)

Guarded = Sequence[tuple[Term, Term]]


def _parts(term: Term) -> Guarded | None:
    """The items of a list, each with the condition for it to be there; None if that is open."""
    if isinstance(term, Expr):
        if term.op == "unordered":
            return _parts(term.args[0])
        if term.op == "guarded":
            return list(zip(term.args[::2], term.args[1::2], strict=True))
        if term.op == "set" and outline(term) is None:
            return None
        if term.op != "list" and (term.names or term.op == "for"):
            return None
    return [(True, item) for item in collection_of(term).members()]


def _make_set(*items: Term) -> Term:
    return Expr("set", distinct(items) if None not in map(outline, items) else items)


def _make_unordered(items: Expr) -> Term:
    return Expr("set", items.args) if items.op == "list" else Expr("unordered", (items,))


def _make_guarded(*args: Term) -> Term:
    pairs = [pair for pair in zip(args[::2], args[1::2], strict=True) if pair[0] is not False]
    if all(guard is True for guard, _ in pairs):
        return listed(item for _, item in pairs)
    return Expr("guarded", tuple(chain.from_iterable(pairs)))


def _make_loop(body: Term, index: Expr, over: Term) -> Term:
    if (members := _parts(over)) is not None:
        lists = instances(body, index.name, (item for _, item in members), len(members))
        joined: list[Term] = []
        for (outer, _), parts in zip(members, map(_parts, lists), strict=True):
            if parts is None:
                break
            joined += chain.from_iterable((all_of(outer, guard), item) for guard, item in parts)
        else:
            return _make_guarded(*joined)
    return Expr("for", (body, index, over))


def _make_reduction(op: str, over: Term) -> Term:
    if (parts := _parts(over)) is None:
        return Expr(op, (over,))
    if op == "len":
        return make("+", *(make("if", guard, 1, 0) for guard, _ in parts))
    items = [as_number(item) for _, item in parts]
    guards = [guard for guard, _ in parts]
    if op in ("total", "prod"):
        unit = int(op == "prod")
        terms = (make("if", guard, item, unit) for guard, item in zip(guards, items, strict=True))
        return make("*" if unit else "+", *terms)
    if any(guard is not True for guard in guards):
        return Expr(op, (over,))
    if not items:
        raise UndefinedError(f"there is no {op} of no numbers")
    return make("min" if op == "least" else "max", *items) if len(items) > 1 else items[0]


def _make_count(over: Term, value: Term) -> Term:
    if isinstance(over, Expr) and over.op == "unordered":
        over = over.args[0]
    if isinstance(over, Expr) and over.op == "range":
        if is_object(value):
            require_alike(value, over.args)
            return 0
        first, last = over.args
        inside = all_of(make("<=", first, value), make("<=", value, last))
        return make("if", all_of(inside, wholeness(value)), 1, 0)
    if isinstance(over, Expr) and over.op in ("nodes", "edges") and not over.names:
        graph_of(graph := over.args[0])
        over = cast("Expr", graph).args[over.op == "nodes"]
    if isinstance(over, Expr) and over.op in ("list", "set", "guarded"):
        step = 1 + (over.op == "guarded")
        if (found := places(over, value, step)) is not None:
            if not found:
                require_alike(value, keys_of(over, step))
            guards = (step == 1 or over.args[2 * k] for k in found)
            return make("+", *(make("if", guard, 1, 0) for guard in guards))
    if free_names(value) or (parts := _parts(over)) is None:
        return Expr("count", (over, value))
    return make("+", *(make("if", all_of(guard, equal(x, value)), 1, 0) for guard, x in parts))


def _make_item(base: Term, key: Term, *more: Term) -> Term:
    if not isinstance(base, Expr) or base.op in ("text", "graph", "digraph"):
        raise InputError(f"{excerpt(term_text(base))} is no list, so it takes no [...]")
    if base.op == "table" and (found := places(base, key, 2)) is not None:
        if not found:
            raise InputError(f"a table has no entry for {excerpt(label_of(key))}")
        if len(entries := {base.args[2 * k + 1] for k in found}) > 1:
            raise InputError(f"a table has an entry for {excerpt(label_of(key))} both ways round")
        return substitute(entries.pop(), {})
    if base.op == "list" and isinstance(key, Expr) and key.op == "list" and key.args:
        return reduce(_make_item, key.args, cast("Term", base))
    if base.op == "list" or (base.op == "set" and outline(base) is not None):
        if isinstance(key, int) and 1 <= key <= len(base.args):
            return substitute(base.args[key - 1], {})
        if outline(key) is not None:
            raise UndefinedError(
                f"a list of {len(base.args)} has no item {label_of(key)}; items count from 1"
            )
    return Expr("item", (base, key, *more))


def _make_equality(left: Term, right: Term) -> Term:
    """`if S` is read as `S != 0`, which would be true of the empty set."""
    for items, other in ((left, right), (right, left)):
        is_set = isinstance(items, Expr) and (items.op == "set" or items == Expr("list"))
        if is_set and not isinstance(other, Expr):
            raise InputError(
                f"{excerpt(label_of(items))} stands where a number or a condition is needed; "
                "to ask whether S has an item, write len(S) > 0"
            )
    return equal(left, right)


def _make_inequality(left: Term, right: Term) -> Term:
    return negation(_make_equality(left, right))


def as_number(term: Term) -> Term:
    """A condition counts as 1 or 0."""
    if is_object(term):
        raise InputError(f"{excerpt(term_text(term))} stands where a number is needed")
    return make("if", term, 1, 0) if is_condition(term) else term


def require_number(term: Term) -> Term:
    """The term, unless it still holds a list, once all its indices have been put in."""
    for part in subterms(term):
        if part.op in OBJECTS and not part.names:
            raise InputError(f"{excerpt(term_text(part))} stands where a number is needed")
        if part.op in STRUCTURAL:
            name = min(part.names, default="")
            raise InputError(f"{excerpt(term_text(part))} cannot be worked out; set {name}")
    return term


_OPERATIONS: dict[str, Callable[..., Term]] = {
    "==": _make_equality,
    "!=": _make_inequality,
    "set": _make_set,
    "guarded": _make_guarded,
    "unordered": _make_unordered,
    "for": _make_loop,
    "count": _make_count,
    "item": _make_item,
    **{op: partial(make_graph, op) for op in ("graph", "digraph")},
    **{op: partial(_make_reduction, op) for op in ("len", "total", "prod", "least", "greatest")},
}
BUILDERS.update(_OPERATIONS)
