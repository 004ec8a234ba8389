"""What every result can do: print itself, in each format."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import ClassVar

from exactgame.errors import InputError
from exactgame.formats.fields import Json
from exactgame.formats.json_text import json_text
from exactgame.report.document import Document, Table
from exactgame.report.render import render
from exactgame.report.view import View
from exactgame.running import unlimited
from exactgame.version import FORMAT, VERSION

MAX_LINES = 160


class Result(ABC):
    """Something that a command prints. Two results are equal if their JSON forms are.

    Subclasses are frozen dataclasses with `eq=False, repr=False`.
    """

    _type: ClassVar[str]
    """What the JSON form says that it is."""
    _lean: ClassVar[Callable[["Result"], str] | None] = None
    """Writes a proof for Lean. The public interface sets it, as that needs the layers above."""
    _opening: ClassVar[int] = 1
    """How many blocks name the result. A fragment leaves them to the paper."""

    @abstractmethod
    def _document(self) -> Document:
        """The result for people."""

    @abstractmethod
    def _data(self) -> dict[str, Json]:
        """The keys of the JSON form, apart from `format`, `type` and `version`."""

    def _brief(self) -> Document:
        """The opening of the document, with what matters most."""
        return self._document()

    def _rounded_keys(self, places: int | None) -> dict[str, Json]:
        return {}

    def _sheet(self) -> Table | None:
        """The CSV form, where one table says it better than the document's blocks do."""
        return None

    def _saved(self) -> None:  # noqa: B027
        """Called once the result is safely in its output file."""

    @property
    def exit_code(self) -> int:
        """0 if solved or proved, 1 if a claim is refuted, and 3 if something is undecided."""
        return 0

    def render(
        self,
        format: str = "text",
        *,
        brief: bool = False,
        decimals: int | None = None,
        fragment: bool = False,
        caption: str = "",
        label: str = "",
    ) -> str:
        """The result as `text`, `json`, `latex`, `markdown`, `csv`, `html` or `lean`.

        `brief` leaves out the strategies or the reasons, and `decimals` adds rounded figures.
        A `fragment` is LaTeX to `\\input`; with a `caption` or a `label` it is a numbered table.
        """
        view = View(brief, decimals, fragment, caption, label)
        if view.is_fragment and format != "latex":
            raise InputError("a fragment, a caption and a label are for the format latex")
        if format == "lean" and Result._lean:
            return Result._lean(self)
        with unlimited():
            if format == "json":
                head = {"format": FORMAT, "type": self._type, "version": VERSION}
                return json_text(head | self._data() | self._rounded_keys(decimals))
            sheet = self._sheet() if format == "csv" else None
            document = [sheet] if sheet else self._brief() if brief else self._document()
            if decimals is not None:
                from exactgame.report.decimals import with_decimals

                document = with_decimals(document, decimals)
            if view.is_fragment:
                from exactgame.report.latex import fragment_of

                return fragment_of(document[self._opening :], caption, label)
            return render(document, format)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Result) and self.render("json") == other.render("json")

    def __hash__(self) -> int:
        return hash(self.render("json"))

    def __str__(self) -> str:
        return self.render().rstrip("\n")

    def __repr__(self) -> str:
        return self._shortened(str(self), "print() shows them")

    def _shortened(self, text: str, cure: str) -> str:
        """The text, cut at the end of a block if it would flood a screen. The brief form stays."""
        lines = text.splitlines()
        if len(lines) <= MAX_LINES:
            return text
        keep = (
            len(self.render(brief=True).splitlines())
            if type(self)._brief is not Result._brief
            else 0
        )
        ends = [k for k in range(MAX_LINES // 4, MAX_LINES // 2) if not lines[k]]
        keep = max(keep, ends[-1] if ends else MAX_LINES // 2)
        if keep >= len(lines):
            return text
        return "\n".join([*lines[:keep], "", f"... {len(lines) - keep:,} more lines; {cure}."])

    def _repr_html_(self) -> str:
        return self.render("html")
