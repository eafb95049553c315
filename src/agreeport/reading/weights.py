"""The user's weights: a name, a power, or a matrix of costs or credits."""

import os
import re
from dataclasses import dataclass
from typing import Any

import numpy as np

from agreeport.core.ratings import Floats, Weighting
from agreeport.core.text import identity
from agreeport.messages.errors import InputError, quoted, suggestion
from agreeport.reading.arrays import sheet_from_python
from agreeport.reading.files import File
from agreeport.reading.formats import read_file
from agreeport.reading.numbers import numbers_of, parser_for
from agreeport.reading.sheet import Sheet
from agreeport.study.options import WEIGHTS

_BY_POWER = {0.5: "radical", 1.0: "linear", 2.0: "quadratic"}
_POWER = re.compile(r"(?:power\s*[=:( ]?\s*)?([0-9]*\.?[0-9]+)\)?")


@dataclass(frozen=True)
class Matrix:
    """Credits between labelled categories. Without labels, they follow the order of the scale."""

    source: str
    labels: tuple[str, ...]
    credits: Floats

    def weighting(self, places: list[int]) -> Weighting:
        return Weighting("custom", credits=self.credits[np.ix_(places, places)])


def names_a_file(value: object) -> bool:
    if not isinstance(value, str):
        return isinstance(value, os.PathLike)
    text = value.strip().lower()
    return text not in (*WEIGHTS, "unweighted") and not _POWER.fullmatch(text) and bool(re.search(r"[./\\]", text))


def parse_weights(value: Any) -> Weighting | Matrix | None:
    if value is None:
        return None
    if isinstance(value, File) or names_a_file(value):
        return _matrix(read_file(value if isinstance(value, File) else File.at(value))[0])
    if not isinstance(value, str | int | float):
        return _matrix(sheet_from_python(value, "table"))
    text = str(value).strip().lower().replace("unweighted", "none")
    if text in WEIGHTS:
        return Weighting(text)
    if (found := _POWER.fullmatch(text)) and 0.01 <= (power := float(found[1])) <= 10:
        return Weighting(_BY_POWER[power]) if power in _BY_POWER else Weighting("power", power)
    advice = suggestion(text, WEIGHTS)
    raise InputError(
        f"--weights cannot be '{value}'. {advice} A power from .01 to 10, or a file, also works.", option="weights"
    )


def _matrix(sheet: Sheet) -> Matrix:
    columns, k = list(sheet.columns), len(sheet)
    stub = columns.pop(0) if len(columns) == k + 1 else None
    if len(columns) != k or k < 2:
        raise InputError(f"The weights in {sheet.source} need a row and a column for each category.", option="weights")
    labels = (
        ()
        if sheet.bare and not stub
        else tuple(stub.cell(row) for row in range(k))
        if stub
        else tuple(c.name for c in columns)
    )
    if stub and not sheet.bare:
        by_name = {identity(column.name): column for column in columns}
        if len(by_name) < k or by_name.keys() != {identity(label) for label in labels}:
            message = f"The rows of {sheet.source} ({quoted(labels)}) and its columns must have the same labels."
            raise InputError(message, option="weights")
        columns = [by_name[identity(label)] for label in labels]
    parse = parser_for(columns, sheet)
    values = np.column_stack(
        [np.append(numbers_of(c.values, lambda text: _fraction(text, parse)), np.nan)[c.codes] for c in columns]
    )
    values = np.where(
        np.isnan(values) & np.column_stack([c.codes < 0 for c in columns]), values.T, values
    )  # one triangle will do
    if not (np.isfinite(values) & (values >= 0)).all():
        raise InputError(f"Every weight in {sheet.source} must be a number, zero or more.", option="weights")
    diagonal = np.diag(values)
    if (diagonal == 0).all() and values.max() > 0:
        return Matrix(sheet.source, labels, 1 - values / values.max())
    if (diagonal == 1).all() and values.max() == 1 and values.min() < 1:
        return Matrix(sheet.source, labels, values)
    raise InputError(
        f"The weights in {sheet.source} must be costs, with zeros on the diagonal, or credits from 0 to 1, with "
        "ones on the diagonal, and must not all be equal.",
        option="weights",
    )


def _fraction(text: str, parse: Any) -> float | None:
    top, slash, bottom = text.partition("/")
    above, below = parse(top), parse(bottom) if slash else 1
    return above / below if above is not None and below else None
