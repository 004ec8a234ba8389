"""Claims that a list holds all the extreme optimal strategies, and stored lists of them."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from typing import Any

from exactgame.answers import numeric
from exactgame.answers.base import Options
from exactgame.answers.extreme.display import describe, strategy_line
from exactgame.answers.extreme.listing import SHORT_LIST, Listing, listings
from exactgame.answers.extreme.solution import paired_data
from exactgame.checking.enumeration import all_rays
from exactgame.checking.optimal_set import Ray
from exactgame.checking.replies import NotAStrategyError
from exactgame.claims import stored
from exactgame.claims.model import Claim, Finding, proved, refuted, undecided
from exactgame.errors import CheckFailedError, UndecidedError
from exactgame.exact.numbers import Rational, number_text
from exactgame.exact.terms import Expr
from exactgame.formats.fields import Field
from exactgame.games.base import PLAYERS, FiniteGame
from exactgame.games.matrix import MatrixGame
from exactgame.kinds.registry import finite_kind_of
from exactgame.report.document import Document, Line, Paragraph, counted
from exactgame.running import progress, tick

_BATCH = 1_000


def judge(claim: Claim) -> Finding:
    game, player, items = claim.game, claim.player, claim.stated.items()
    assert isinstance(game, FiniteGame)
    listed = _List(listings(numeric.solve(game, Options()))[player], player, items)
    return listed.judge(complete=True, once=False)


def recheck(game: FiniteGame[Any], answer: Field) -> Iterator[tuple[str, Finding]]:
    """Judge the keys that `solve --all`, `kernels` and `explain` add to a plain answer."""
    if answer.entries().keys() & {"extreme", "complete", "dimensions", "extreme_kernels"}:
        yield from _recheck_lists(game, answer)
    yield from stored.recheck(game, answer)


def _recheck_lists(game: FiniteGame[Any], answer: Field) -> Iterator[tuple[str, Finding]]:
    fields, complete = answer["extreme"].items(2), answer["complete"].flag()
    pair = listings(numeric.solve(game, Options()))
    lists = [_List(pair[player], player, fields[player].items()) for player in PLAYERS]
    sound = True
    for player in PLAYERS:
        if not (player and sound and pair[0] is pair[1] and fields[0].data == fields[1].data):
            finding = lists[player].judge(complete, once=True)
            sound = sound and len(lists[player].rays) == len(lists[player].items)
        else:
            lists[1].rays = lists[0].rays
        yield f"player {player + 1}'s extreme strategies", finding
    if "dimensions" in answer:
        true = [listing.region.dimension for listing in pair]
        stated = [item.integer() for item in answer["dimensions"].items(2)]
        verdict = proved if stated == true else refuted
        yield "dimensions", verdict("The optimal sets have dimensions {} and {}.".format(*true))
    if sound and "extreme_kernels" in answer:
        mixtures = [each.listing.vectors(each.rays) for each in lists]
        value = pair[0].region.value
        yield "kernels", stored.judge_kernels(game, value, mixtures, answer["extreme_kernels"])
    if sound and not isinstance(game, MatrixGame) and all(each.rays for each in lists):
        kind = finite_kind_of(game)
        details = [kind.extreme_details(game, e.player, e.listing.vectors(e.rays)) for e in lists]
        yield from stored.compare(answer, paired_data(details))


class _List:
    """A player's stated list. `rays` holds its entries up to the first that is at fault."""

    def __init__(self, listing: Listing, player: int, items: Sequence[Field]) -> None:
        self.listing, self.player, self.items = listing, player, items
        self.game, self.region = listing.game, listing.region
        self.kind = finite_kind_of(self.game)
        self.rays: list[Ray] = []
        self._numbers: dict[str, Rational] = {}

    def judge(self, complete: bool, once: bool) -> Finding:
        """Whether each entry is extreme, and if asked, that none is missing or stands twice."""
        finding = self._fault() or (self._repeat() if once else None)
        finding = finding or (self._gap() if complete else None)
        if finding is None:
            count = counted(len(set(map(tuple, self.rays))), "strategy", "strategies")
            each = f"The list has {count}, each optimal and extreme"
            return proved(each, ", and there is no other." if complete else "; it may lack some.")
        if finding.verdict == "refuted":
            with suppress(UndecidedError):
                return replace(finding, details=self._right_answer())
        return finding

    def _fault(self) -> Finding | None:
        for start in range(0, len(self.items), _BATCH):
            progress(
                f"player {self.player + 1}: {start:,} of {len(self.items):,} strategies checked"
            )
            items = self.items[start : start + _BATCH]
            for item, ray in zip(items, self._in_bulk(items), strict=True):
                tick()
                outcome = ray or self._examine(item)
                if isinstance(outcome, Finding):
                    return outcome
                self.rays.append(outcome)
        return None

    def _read(self, item: Field) -> Any:
        """A strategy. In a long list of mixtures, each distinct number is parsed only once."""
        if not isinstance(self.game, MatrixGame):
            return self.kind.read_strategy(self.game, self.player, item)
        texts = item.data
        if isinstance(texts, list) and set(map(type, texts)) == {str}:
            for k, text in enumerate(texts):
                if text not in self._numbers:
                    self._numbers[text] = replace(
                        item, data=text, path=f"{item.path}[{k + 1}]"
                    ).number()
            return tuple(map(self._numbers.__getitem__, texts))
        mixture = self.kind.read_strategy(self.game, self.player, item)
        if Expr in map(type, mixture):
            raise item.error("the probabilities must be rational numbers")
        return mixture

    def _in_bulk(self, items: Sequence[Field]) -> Sequence[Ray | None]:
        """The mixtures that pass the vertex test at once. The others take a closer look."""
        if not isinstance(self.game, MatrixGame):
            return [None] * len(items)
        strategies = [self._read(item) for item in items]
        if set(map(len, strategies)) != {self.game.shape[self.player]}:
            return [None] * len(items)
        rays = [ray or [0] * (self.region.dimension + 1) for ray in self.region.locate(strategies)]
        passed = self.region.are_vertices(rays)
        return [ray if good else None for ray, good in zip(rays, passed, strict=True)]

    def _examine(self, item: Field) -> Ray | Finding:
        """The next entry's place in the optimal set if it is a vertex, and else its fault."""
        number, value = len(self.rays) + 1, self.region.value
        try:
            strategy = self._read(item)
            best = self.kind.best_reply(self.game, self.player, strategy)
        except NotAStrategyError as error:
            return refuted(f"Entry {number} is not a strategy: {error}.", entry=number)
        if reason := self.kind.open_question(self.game, self.player, strategy):
            return undecided(f"Entry {number}: ", reason)
        named = (f"Entry {number}, ", self._line(strategy), ", ")
        if best.payoff != value:
            verb = ("earns only", "concedes")[self.player]
            return refuted(
                (named, f"is not optimal: against {best.reply} it {verb} ", best.payoff),
                (", and the value is ", value, "."),
                entry=number,
                reply=best.reply,
                payoff=number_text(best.payoff),
                value=number_text(value),
            )
        ray = self.region.locate([self.game.vector_of(self.player, strategy)])[0]
        if ray is None:
            raise CheckFailedError("an optimal strategy lies outside the affine hull")
        ends = self.listing.search.segment_through(ray)
        if ends is None:
            self.listing.check([ray])
            return ray
        _require_between(*self.listing.vectors([ends[0], ray, ends[1]]))
        first, second = self.listing.strategies(ends)
        for end in (first, second):
            self.listing.check_optimal(end)
        return refuted(
            (named, "is optimal but not extreme: it is a mixture of the optimal strategies "),
            (self._line(first), " and ", self._line(second), "."),
            entry=number,
            between=[self.kind.write_strategy(self.game, self.player, s) for s in (first, second)],
        )

    def _repeat(self) -> Finding | None:
        places: dict[tuple[int, ...], int] = {}
        for number, ray in enumerate(self.rays, 1):
            if (first := places.setdefault(tuple(ray), number)) != number:
                return refuted(f"Entry {number} repeats entry {first}.", entry=number)
        return None

    def _gap(self) -> Finding | None:
        """Let the solver look for a missing vertex, and the checker confirm that there is none."""
        listed = set(map(tuple, self.rays))
        for rays in self.listing.search.vertices():
            for ray in rays:
                if tuple(ray) not in listed:
                    self.listing.check([ray])
                    (missing,) = self.listing.strategies([ray])
                    return refuted(
                        ("The list lacks the extreme optimal strategy ", self._line(missing), "."),
                        missing=self.kind.write_strategy(self.game, self.player, missing),
                    )
        confirmed = all_rays(self.region.dimension + 1, self.region.inequalities)
        if confirmed is None:
            return undecided(
                "Each entry is optimal and extreme, and the solver finds no other. But the "
                "checker's own enumeration is past its budget, so completeness is not proved."
            )
        if confirmed != listed:
            raise CheckFailedError("the two enumerations of the vertices differ")
        return None

    def _right_answer(self) -> Document:
        """The true list, if it is short."""
        listing = Listing(self.game, self.listing.search)
        for rays in listing.batches():
            if len(listing.found) + len(rays) > SHORT_LIST:
                return ()
            listing.keep(rays)
        listing.finish()
        count = counted(
            len(listing.found), "extreme optimal strategy", "extreme optimal strategies"
        )
        lead = Paragraph(f"Player {self.player + 1} has {count}:")
        return [lead, *describe(listing, self.player, ())]

    def _line(self, strategy: Any) -> Line:
        return strategy_line(self.game, self.player, strategy)


def _require_between(*points: Sequence[Fraction]) -> None:
    """The second point must lie strictly inside the segment from the first to the third."""
    steps = {(b - a, c - a) for a, b, c in zip(*points, strict=True)} - {(0, 0)}
    shares = {part / whole if whole else 0 for part, whole in steps}
    if len(shares) != 1 or not 0 < min(shares) < 1:
        raise CheckFailedError("a point does not lie between the two that were found")
