"""The rows of an unfinished sweep, saved beside its output file so that it can resume."""

import hashlib
import json
import os
from contextlib import suppress

from exactgame.errors import InputError
from exactgame.games.base import point_text
from exactgame.loading.tables import request_table
from exactgame.running import note
from exactgame.sweeps.points import Point
from exactgame.sweeps.rows import Job, Record


class Progress:
    """One line for each solved row: a digest, and the record.

    The digest covers the job, the point and the record. So a line is used only if it is whole,
    unaltered, and about this very game.
    """

    def __init__(self, output: str, job: Job) -> None:
        self.path = f"{output}.progress"
        described = [request_table(job.request, ()), job.strategies, job.extreme, job.floats]
        self.job = hashlib.sha256(json.dumps(described).encode()).hexdigest()

    def _digest(self, text: str) -> str:
        return hashlib.sha256(f"{self.job} {text}".encode()).hexdigest()

    def saved(self) -> dict[str, Record]:
        """The records, by `point_text`."""
        try:
            with open(self.path, encoding="ascii", errors="replace") as file:
                lines = [line.strip().partition(" ") for line in file if line.strip()]
        except OSError:
            return {}
        records = dict(json.loads(text) for key, _, text in lines if key == self._digest(text))
        if len(lines) > len(records) + 1 or (lines and not records):
            note(f"{self.path}: some saved rows are from another sweep, and are not used")
        return records

    def add(self, point: Point, record: Record) -> None:
        text = json.dumps([point_text(point), record])
        try:
            with open(self.path, "a", encoding="ascii") as file:
                # The first line end closes a line that was cut short when a run was killed.
                file.write(f"\n{self._digest(text)} {text}")
        except OSError as error:
            raise InputError(f"{self.path}: cannot write it: {error.strerror}") from None

    def remove(self) -> None:
        with suppress(OSError):
            os.unlink(self.path)
