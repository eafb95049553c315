"""One request from any interface: its data and options, and what follows from them."""

import json
import os
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

from agreeport.analysis import summarise
from agreeport.analysis.summary import Summary
from agreeport.core.ratings import Dataset
from agreeport.messages.errors import InputError
from agreeport.reading import code_ratings, files_in, open_sheets
from agreeport.reading.arrangement import Arrangement
from agreeport.reading.files import File
from agreeport.reading.layouts import arrange
from agreeport.reading.sheet import Sheet
from agreeport.reading.weights import names_a_file
from agreeport.study.options import DEFAULTS, READING_GROUPS, SPECS, flag, parse_options


class Job:
    """A study file or a saved summary supplies options, and those in `given` override them."""

    def __init__(self, data: Any, given: Mapping[str, Any], planning: bool = False) -> None:
        given = {name: value for name, value in given.items() if value is not None}
        self.files = files_in(data) or []
        read_first = list(self.files)
        self._saved = _saved_summary(data, self.files)
        if any(file.suffix == ".toml" for file in self.files):
            from agreeport.study.reading import read_study

            if len(self.files) > 1:
                raise InputError("A study file names its own ratings files. Give it alone.")
            study = read_study(self.files[0])
            self.files, given = [File.at(path) for path in study.files], study.overridden_by(given)
        elif self._saved:
            given = _for_saved_summary(self._saved, given, planning)
        self.options = parse_options(given)
        for name in () if planning else given:
            if name in SPECS and SPECS[name].group == "Plan" and getattr(self.options, name) != getattr(DEFAULTS, name):
                raise InputError(f"{flag(name)} is an option of plan, not of a report.", option=name)
        self._data = self.files or data

        paths = [file.content for file in (*read_first, *self.files) if isinstance(file.content, Path)]
        named = [self.options.into, *(w for w in _all_weights(self.options) if names_a_file(w))]
        own = (str(Path(path).absolute()) for path in (*paths, *filter(None, named)))
        self.inputs = (*own, *(self._saved.inputs if self._saved else ()))

    @property
    def from_summary(self) -> bool:
        return self._saved is not None

    @cached_property
    def sheets(self) -> list[Sheet]:
        if self._saved:
            raise InputError("A saved summary does not hold the ratings. Give the ratings file.")
        return open_sheets(self._data, self.options)

    @cached_property
    def arrangement(self) -> Arrangement:
        return arrange(self.sheets, self.options)

    @cached_property
    def dataset(self) -> Dataset:
        return code_ratings(self.sheets, self.arrangement, self.options)

    @cached_property
    def summary(self) -> Summary:
        return self._saved or summarise(self.dataset, self.options, self.inputs)


def _all_weights(options: Any) -> list[str | os.PathLike[str]]:
    return [options.weights, *(own.get("weights") for own in options.item.values())]


def _saved_summary(data: Any, files: list[File]) -> Summary | None:
    if isinstance(data, Summary):
        return data
    if isinstance(data, dict) and "schema" in data and "items" in data:
        return Summary.from_dict(data)
    if len(files) == 1 and files[0].suffix in (".json", "") and b'"schema"' in files[0].read(2**16).replace(b"\0", b""):
        try:
            return Summary.from_dict(json.loads(files[0].text()))
        except (json.JSONDecodeError, RecursionError) as error:
            raise InputError(f"{files[0].name} is not whole JSON ({error}). Save the summary again.") from None
    return None


def _for_saved_summary(summary: Summary, given: Mapping[str, Any], planning: bool) -> dict[str, Any]:
    for name in given:
        fixed = name == "item" or (name in SPECS and SPECS[name].group in READING_GROUPS)
        if fixed and not (planning and name == "confidence"):
            raise InputError(f"{flag(name)} changes the analysis, so it needs the ratings, not a summary.", option=name)
    stored = {
        name: value for name, value in summary.wording.items() if name in SPECS and SPECS[name].group == "Wording"
    }
    return stored | dict(given)
