"""What to tell a user about the free names of a game, since each may be a slip of the pen."""

import re
from collections.abc import Collection, Mapping

from exactgame.running import note

_MOST_LISTED = 12
_LONGEST_PRODUCT = 40
_CONSTANTS = {"pi": "3.14159...", "π": "3.14159...", "e": "2.71828..."}


def factors_of(name: str, known: Collection[str]) -> tuple[str, ...]:
    """The known names that make this one when run together; none, unless there is just one way."""
    ways: list[list[tuple[str, ...]]] = [[()]]
    for end in range(1, min(len(name), _LONGEST_PRODUCT) + 1):
        parts = ((start, name[start:end]) for start in range(end))
        found = [(*way, part) for start, part in parts if part in known for way in ways[start]]
        ways.append(found[:3])
    whole = [way for way in ways[-1] if len(way) > 1 and "".join(way) == name]
    return whole[0] if len(whole) == 1 else ()


def note_names(source: str, places: Mapping[str, str], others: Collection[str] = ()) -> None:
    """List the names that nothing declares, with their places. The game also has `others`."""
    if not places:
        return
    shown = list(places)[:_MOST_LISTED]
    listed = "; ".join(f"{name} at {places[name]}" if places[name] else name for name in shown)
    more = f"; and {len(places) - len(shown):,} more" if len(places) > len(shown) else ""
    note(f"{source}: these names are read as free parameters: {listed}{more}")
    for name in filter(places.__contains__, _CONSTANTS):
        cure = f'; for that, a [game] table takes constants = ["{name}"]' * name.isascii()
        note(f"{source}: {name} is a parameter here, and not the number {_CONSTANTS[name]}{cure}")
    known = {*places, *others}
    for name in shown:
        # Textbooks write a coefficient before a variable, as in ax.
        coefficient = name[0] if re.fullmatch(r"[a-z]{2,3}", name) and name[1:] in others else ""
        if name not in _CONSTANTS and (parts := factors_of(name, known | {coefficient})):
            note(f"{source}: {name} is one name; for a product, write {'*'.join(parts)}")
