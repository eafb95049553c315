"""Rows at the foot of a table that are no cases: totals, means and footnotes."""

from collections.abc import Sequence

import numpy as np

from agreeport.core.ratings import MISSING, Flags
from agreeport.core.text import words
from agreeport.reading.numbers import looks_numeric, numbers_of, parse_either_mark
from agreeport.reading.roles import header_role
from agreeport.reading.sheet import Column
from agreeport.reading.vocabulary import CELLS

_MOST = 12
_SUMMARY_WORDS = CELLS["totals"] | CELLS["summaries"] | {"grand"}


def closing_rows(columns: Sequence[Column], filled: Flags) -> list[int]:
    offset = max(len(filled) - 3 * _MOST, 0)
    last = (offset + np.flatnonzero(filled[offset:])).tolist()[-_MOST:]
    if not last:
        return []
    gap = next((row for row in reversed(last) if row > 0 and not filled[row - 1]), None)
    # Where every case has an identifier, a closing row without one is suspect.
    body = slice(last[0] if len(last) == _MOST else (gap or last[-1]))
    identified = header_role(columns[0].name) == "case" and bool(
        (columns[0].codes[body] != MISSING)[filled[body]].all()
    )
    closing = []
    for row in reversed(last):
        apart = gap is not None and row >= gap
        unnamed = identified and not columns[0].cell(row)
        if not (
            _is_labelled(columns, row, apart)
            or (unnamed and apart and _only_numbers(columns, row))
            or ((unnamed or apart) and _aggregates(columns, row, filled, gap))
        ):
            break
        closing.append(row)
    return closing


def is_doubtful(columns: Sequence[Column], filled: Flags) -> bool:
    """Whether the last row alone lacks an identifier and holds a number seen nowhere above, as an SD would."""
    row = len(filled) - 1 - int(filled[::-1].argmax())
    if columns[0].cell(row) or header_role(columns[0].name) != "case" or not _only_numbers(columns, row):
        return False
    above = np.flatnonzero(filled[:row])
    return (
        len(above) > 3
        and bool((columns[0].codes[above] != MISSING).all())
        and any(column.cell(row) and (column.codes[above] != column.codes[row]).all() for column in columns)
    )


def _only_numbers(columns: Sequence[Column], row: int) -> bool:
    return all(looks_numeric(cell) for column in columns if (cell := column.cell(row)))


def _is_labelled(columns: Sequence[Column], row: int, apart: bool) -> bool:
    first = columns[0]
    label, others = first.cell(row), [cell for column in columns[1:] if (cell := column.cell(row))]
    if not label or looks_numeric(label) or len(columns) < 2 or (first.codes == first.codes[row]).sum() > 1:
        return False
    if not others:
        return apart or label.count(" ") > 1 or label == "```"
    parts, sample = words(label), first.values[:20]
    among_numbers = len(sample) > 4 and sum(map(looks_numeric, sample)) > len(sample) / 2
    # One letter, as in M or N, could as well name a case or a rater.
    known = bool(parts) and parts[0] in _SUMMARY_WORDS and parts[-1].isalpha() and (len(label) > 1 or among_numbers)
    return (known and all(map(looks_numeric, others))) or (apart and among_numbers and len(columns) > 2)


def _aggregates(columns: Sequence[Column], row: int, filled: Flags, gap: int | None) -> bool:
    """Whether each of the row's cells is the sum, or each the mean, of the numbers above it."""
    above = filled & (np.arange(len(filled)) < min(gap or row, row))
    if above.sum() < 4:
        return False
    sums, means = [], []
    for column in (column for column in columns if column.cell(row)):
        numbers = np.append(numbers_of(column.values, parse_either_mark), np.nan)
        own, earlier = numbers[column.codes[row]], numbers[column.codes[above]]
        earlier = earlier[~np.isnan(earlier)]
        if not earlier.size or not np.isfinite([own, *earlier[[earlier.argmin(), earlier.argmax()]]]).all():
            return False
        decimals = len(column.cell(row).replace(",", ".").partition(".")[2])
        rounding = max(0.51 * 10.0**-decimals, 1e-9 * abs(own)) if decimals else 1e-9
        sums.append(abs(own - earlier.sum()) <= rounding and own != earlier.max())
        means.append(
            abs(own - earlier.mean()) <= rounding and (decimals > 0 or not columns[0].cell(row)) and np.ptp(earlier) > 0
        )
    return all(sums) or all(means)
